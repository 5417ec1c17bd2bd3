//! The commands that make a submission ready to run.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::time::{Duration, Instant};

use dicerace_core::rules::Watch;
use dicerace_core::rules::text::quoted;
use glob::{MatchOptions, Pattern, glob_with};

use super::invocation::{Invocation, WorkDir};
use super::languages::{Project, RecipeStep, SourceFile};
use super::process::Supervised;
use crate::{Exit, Heard, Lines, Process, Ungraded, with_lines};

/// A compiler's first errors are the ones that matter.
const LINES_SHOWN: usize = 8;
/// Compilers need far more memory than the programs that they build.
const MEMORY_MIB: u64 = 8192;
/// A shell's exit status for a command that it cannot find.
const NOT_FOUND: i32 = 127;
const SHELL_OPERATORS: [&str; 8] = ["|", "||", ";", "&", "<", ">", ">>", "2>&1"];

/// `--build`: commands to run in order, each as its words.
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
    pub fn run(
        &self,
        work_dir: &WorkDir<'_>,
        timeout: Duration,
        watch: &dyn Watch,
    ) -> Result<Option<String>, Ungraded> {
        for words in &self.0 {
            let command: Vec<OsString> = words.iter().flat_map(|word| expand(&work_dir.folder, word)).collect();
            if let Some(failure) = run(&command, work_dir, timeout, watch)? {
                return Ok(Some(format!("the build {} {failure}", quoted(&words.join(" ")))));
            }
        }
        Ok(None)
    }
}

/// Builds the program that starts at `main`, and gives the way to start it, or else the compiler's complaint.
pub(super) fn program(
    project: &Project,
    main: &SourceFile,
    work_dir: &WorkDir<'_>,
    timeout: Duration,
    watch: &dyn Watch,
) -> Result<Result<RecipeStep, String>, Ungraded> {
    let recipe = project.recipe(main).map_err(|error| Ungraded::Refused(error.to_string()))?;
    let Some(step) = &recipe.build else { return Ok(Ok(recipe.run)) };
    Ok(match run(&step.command, &work_dir.inside(&step.folder), timeout, watch)? {
        Some(failure) => Err(format!("{} {failure}", quoted(&step.command[0].to_string_lossy()))),
        None => Ok(recipe.run),
    })
}

/// Runs one command of a build. If it fails, this says how, with its first lines. If it cannot be run at all, that
/// is no fault of the submission's.
fn run(
    command: &[OsString],
    work_dir: &WorkDir<'_>,
    timeout: Duration,
    watch: &dyn Watch,
) -> Result<Option<String>, Ungraded> {
    let failure = follow(&Invocation { is_build: true, ..work_dir.invocation(command, MEMORY_MIB) }, timeout, watch)?;
    let cleared = work_dir.confinement.map_or(Ok(()), |confinement| confinement.remove_unsafe_links(&work_dir.root));
    cleared.map(|()| failure).map_err(|error| Ungraded::Refused(format!("cannot read what was built: {error}")))
}

fn follow(invocation: &Invocation, timeout: Duration, watch: &dyn Watch) -> Result<Option<String>, Ungraded> {
    let (mut process, began) = (Supervised::start(invocation, None).map_err(Ungraded::Refused)?, Instant::now());
    let (mut lines, mut shown) = (Lines::default(), Vec::new());
    let failure = loop {
        watch.check("building", None)?;
        match process.listen(Duration::from_millis(50)) {
            Some(Heard::Output(bytes)) => shown.extend(lines.feed(&bytes).into_iter().take(LINES_SHOWN - shown.len())),
            Some(Heard::Ended(ending)) => match ending.exit {
                Exit::Status(0) => return Ok(None),
                Exit::Status(NOT_FOUND) => {
                    return Err(Ungraded::Refused(with_lines(
                        "the build needs a command that this machine lacks",
                        &shown,
                    )));
                }
                Exit::Status(status) => break format!("failed with exit status {status}"),
                Exit::Aborted(words) => break words,
                Exit::Unstarted(reason) => return Err(Ungraded::Refused(reason)),
            },
            Some(Heard::Waiting) => process.end_input(),
            Some(Heard::Draws(_) | Heard::Seeds) | None => {}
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
