//! The commands that make a submission ready to run.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::time::{Duration, Instant};

use dicerace_core::rules::text::quoted;
use glob::{MatchOptions, Pattern, glob_with};

use super::invocation::Invocation;
use super::process;
use super::work_dir::{Executable, WorkDir};
use crate::command::languages::{Project, SourceFile};
use crate::{Exit, Heard, Lines, Ungraded, with_lines};

/// A compiler's first errors are the ones that matter.
const LINES_SHOWN: usize = 8;
/// Compilers need far more memory than the programs that they build.
const MEMORY_MIB: u64 = 8192;
/// A shell's exit status for a command that it cannot find.
const NOT_FOUND: i32 = 127;
const SHELL_OPERATORS: [&str; 8] = ["|", "||", ";", "&", "<", ">", ">>", "2>&1"];

/// The outer error ends the grading, and the inner one is the compiler's complaint.
pub type Compiled<T> = Result<Result<T, String>, Ungraded>;

/// `--build`: commands to run in order, each as its words.
#[derive(Clone, Debug)]
pub struct Build(Vec<Vec<String>>);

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

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().map(shell_words::join).collect::<Vec<_>>().join(" && ").fmt(f)
    }
}

impl Build {
    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flatten()
    }

    /// Builds, and gives the finding if that fails.
    pub fn run(&self, work_dir: &WorkDir<'_>) -> Result<Option<String>, Ungraded> {
        for words in &self.0 {
            let command: Vec<OsString> = words.iter().flat_map(|word| expand(&work_dir.folder, word)).collect();
            if let Some(failure) = run(&command, work_dir)? {
                return Ok(Some(format!("the build {} {failure}", quoted(&words.join(" ")))));
            }
        }
        Ok(None)
    }
}

/// Builds the program that starts at `main`.
pub fn program<'s>(project: &Project, main: &SourceFile, work_dir: &WorkDir<'s>) -> Compiled<Executable<'s>> {
    let recipe = project.recipe(main).map_err(|error| Ungraded::Refused(error.to_string()))?;
    if let Some(step) = &recipe.build
        && let Some(failure) = run(&step.command, &work_dir.inside(&step.folder))?
    {
        return Ok(Err(format!("{} {failure}", quoted(&step.command[0].to_string_lossy()))));
    }
    Ok(Ok(work_dir.inside(&recipe.run.folder).executable(&recipe.run.command)))
}

/// Runs one command of a build. If it fails, this says how, with its first lines. If it cannot be run at all, that
/// is no fault of the submission's.
fn run(command: &[OsString], work_dir: &WorkDir<'_>) -> Result<Option<String>, Ungraded> {
    let failure = follow(command, work_dir)?;
    if let Some(confinement) = &work_dir.sandbox.confinement {
        let cleared = confinement.remove_unsafe_links(&work_dir.root);
        cleared.map_err(|error| Ungraded::Refused(format!("cannot read what was built: {error}")))?;
    }
    Ok(failure)
}

fn follow(command: &[OsString], work_dir: &WorkDir<'_>) -> Result<Option<String>, Ungraded> {
    let invocation = Invocation { is_build: true, memory_mib: MEMORY_MIB, ..work_dir.invocation(command) };
    let mut process = process::start(invocation, &work_dir.sandbox.shims).map_err(Ungraded::Refused)?;
    let (began, timeout) = (Instant::now(), work_dir.sandbox.build_timeout);
    let (mut lines, mut shown) = (Lines::default(), Vec::new());
    let failure = loop {
        work_dir.watch.check("building", None)?;
        match process.listen(Duration::from_millis(50)) {
            Some(Heard::Output(bytes)) => shown.extend(lines.feed(&bytes).into_iter().take(LINES_SHOWN - shown.len())),
            Some(Heard::Ended(ending)) => match ending.exit {
                Exit::Status(0) => return Ok(None),
                Exit::Status(NOT_FOUND) => {
                    let reason = with_lines("the build needs a command that this machine lacks", &shown);
                    return Err(Ungraded::Refused(reason));
                }
                Exit::Status(status) => break format!("failed with exit status {status}"),
                Exit::Aborted(words) => break words,
                Exit::Unstarted(reason) => return Err(Ungraded::Refused(reason)),
            },
            _ => {}
        }
        if began.elapsed() > timeout {
            break format!("did not finish within {} seconds", timeout.as_secs_f64());
        }
    };
    shown.extend(lines.take_partial());
    Ok(Some(with_lines(&failure, &shown)))
}

/// The files that a word with `*` or `**` in it matches, or else the word itself.
fn expand(folder: &Path, word: &str) -> Vec<OsString> {
    let matching = || {
        let folder = word.contains('*').then_some(folder)?;
        let pattern = word.split('*').map(Pattern::escape).collect::<Vec<_>>().join("*");
        let pattern = Path::new(&Pattern::escape(folder.to_str()?)).join(pattern);
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        let files = glob_with(pattern.to_str()?, options).ok()?.flatten();
        // With its folder in front, a file named like an option is still a file.
        Some(files.map(|file| Path::new(".").join(file.strip_prefix(folder).unwrap_or(&file)).into()).collect())
    };
    matching().filter(|files: &Vec<OsString>| !files.is_empty()).unwrap_or_else(|| vec![word.into()])
}
