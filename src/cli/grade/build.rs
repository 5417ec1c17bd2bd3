//! `--build`: the commands that make a submission ready to run.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use super::process::Process;
use crate::grade::{Exit, Heard, Lines, Program, Ungraded, with_lines};
use crate::rules::Watch;
use crate::rules::text::quoted;

/// A compiler's first errors are the ones that matter.
const LINES_SHOWN: usize = 8;
/// A build is the teacher's own command, and compilers are hungry.
const MEMORY_MIB: u64 = 8192;
const SHELL_OPERATORS: [&str; 8] = ["|", "||", ";", "&", "<", ">", ">>", "2>&1"];

/// Commands to run in order, each as its words.
#[derive(Clone, Debug)]
pub(super) struct Build(Vec<Vec<String>>);

impl FromStr for Build {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = shell_words::split(text).map_err(|error| error.to_string())?;
        if let Some(operator) = words.iter().find(|word| SHELL_OPERATORS.contains(&word.as_str())) {
            return Err(format!("{} needs a shell: write sh -c '…' around the command", quoted(operator)));
        }
        let commands: Vec<Vec<String>> = words.split(|word| word == "&&").map(<[String]>::to_vec).collect();
        if commands.iter().any(Vec::is_empty) { Err("a command is empty".to_owned()) } else { Ok(Self(commands)) }
    }
}

impl Build {
    /// Builds in `folder`, and gives the finding if that fails.
    pub fn run(&self, folder: &Path, timeout: Duration, watch: &dyn Watch) -> Result<Option<String>, Ungraded> {
        for words in &self.0 {
            let command: Vec<OsString> = words.iter().flat_map(|word| expand(folder, word)).collect();
            let mut process = Process::new(&command, folder, MEMORY_MIB);
            process.start().map_err(Ungraded::Refused)?;
            let (mut lines, mut shown) = (Lines::default(), Vec::new());
            let failure = loop {
                watch.check("building", None)?;
                match process.listen(Duration::from_millis(50)) {
                    Heard::Output(bytes) => {
                        shown.extend(lines.feed(&bytes).into_iter().take(LINES_SHOWN - shown.len()))
                    }
                    Heard::Ended(ending) => match ending.exit {
                        Exit::Status(0) => break None,
                        Exit::Status(status) => break Some(format!("failed with exit status {status}")),
                        Exit::Aborted(words) => break Some(words),
                        Exit::Unstarted(reason) => break Some(format!("failed: {reason}")),
                    },
                    Heard::Waiting => process.end_input(),
                    Heard::Silence => {}
                }
                if process.elapsed() > timeout {
                    break Some(format!("did not finish within {} seconds", timeout.as_secs_f64()));
                }
            };
            if let Some(failure) = failure {
                shown.extend(lines.take_partial());
                return Ok(Some(with_lines(&format!("the build {} {failure}", quoted(&words.join(" "))), &shown)));
            }
        }
        Ok(None)
    }
}

/// The files that a word with `*` in its last part matches, or else the word itself.
fn expand(folder: &Path, word: &str) -> Vec<OsString> {
    let (parent, pattern) = word.rsplit_once('/').unwrap_or((".", word));
    let entries = pattern.contains('*').then(|| fs::read_dir(folder.join(parent)).ok()).flatten();
    let names = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
    let is_match =
        |name: &OsString| !name.to_string_lossy().starts_with('.') && matches(pattern, &name.to_string_lossy());
    // With its folder in front, a file named like an option is still a file.
    let mut files: Vec<OsString> = names.filter(is_match).map(|name| Path::new(parent).join(name).into()).collect();
    files.sort();
    if files.is_empty() { vec![word.into()] } else { files }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((prefix, pattern)) = pattern.split_once('*') else { return pattern == name };
    let (middle, suffix) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = name.strip_prefix(prefix).and_then(|name| name.strip_suffix(suffix));
    between.and_then(|name| middle.split('*').try_fold(name, |name, part| Some(name.split_once(part)?.1))).is_some()
}
