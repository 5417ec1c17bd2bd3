//! The arguments of `grade`, and what follows from them.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ArgGroup;
use clap::builder::RangedU64ValueParser;
use dicerace_core::rules::text::grouped;
use dicerace_shell::args::GameArgs;
use dicerace_shell::failure::Failure;
use dicerace_shell::files::Force;

use super::sandbox::build::Build;
use super::sandbox::{Confinement, Sandbox, Shims, limits, named_paths};
use crate::OwnPattern;
use crate::assignment::Assignment;

/// A terminal drops the rest of a longer line.
const MAX_TYPED_BYTES: usize = 4095;

#[derive(Debug, clap::Args)]
#[command(
    group(ArgGroup::new("subject").args(["command", "transcript"])),
    after_help = "Exit status: 0 if it passed, 1 if it did not, 2 if there is no grade.\n\
                  With --submission and --each, programs are confined to their own folders. Without, the program can \
                  do whatever you can."
)]
#[command(mut_args(crate::assignment::widen_help))]
pub struct Args {
    #[command(flatten)]
    pub(super) game: GameArgs,
    /// The program and its arguments, run without a shell
    #[arg(last = true, value_name = "COMMAND")]
    pub(super) command: Vec<OsString>,
    /// Judge saved output instead; `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub(super) transcript: Option<PathBuf>,
    /// Judge CSV rows of from,move,to, alone or in one grade with the program; `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub(super) table: Option<PathBuf>,
    /// Ask of a table only the rows that `table --cover` prints, and not every move
    #[arg(long, requires = "table")]
    pub(super) cover: bool,
    /// Grade a copy of this folder, zip, jar or source file; without COMMAND, find how to build and start it
    #[arg(long, value_name = "PATH", conflicts_with = "each")]
    pub(super) submission: Option<PathBuf>,
    /// With --table, also find and play the program of each submission
    #[arg(long, requires = "table", conflicts_with = "subject")]
    pub(super) find_program: bool,
    /// Show one game with these throws and choices, as a finding gives them, and no grade
    #[arg(long, value_name = "THROWS", allow_hyphen_values = true, conflicts_with_all = ["each", "transcript", "table", "json", "gradescope"])]
    pub(super) replay: Option<String>,

    /// Print the result as JSON
    #[arg(long, help_heading = "Results")]
    pub(super) json: bool,
    /// Also write Gradescope's results.json to this file
    #[arg(long, value_name = "FILE", conflicts_with = "each", help_heading = "Results")]
    pub(super) gradescope: Option<PathBuf>,
    /// The marks for passing every check [default: the gradebook's or the assignment's, or else 100]
    #[arg(long, value_name = "N", value_parser = positive, help_heading = "Results")]
    pub(super) points: Option<f64>,
    /// Count a check N times, as in winning=2; CHECK may be a rule's name, `rules`, `overlaps` or `dice` (repeatable)
    #[arg(long, value_name = "CHECK=N", help_heading = "Results")]
    pub(super) weight: Vec<String>,
    #[command(flatten)]
    pub(super) force: Force,

    /// Grade a download from Moodle, Canvas, Blackboard or Brightspace, or each student's folder; without COMMAND, find each program
    #[arg(long, value_name = "PATH", num_args = 1.., help_heading = "A class")]
    pub(super) each: Vec<PathBuf>,
    /// Run this first, in a copy of the submission; `*`, `**` and `&&` work, but there is no shell
    #[arg(long, value_name = "COMMAND", help_heading = "A class")]
    pub(super) build: Option<Build>,
    /// Write a row for each submission to this file, or bring its rows up to date
    #[arg(long, value_name = "FILE", requires = "each", help_heading = "A class")]
    pub(super) csv: Option<PathBuf>,
    /// Write a file for each student in this folder
    #[arg(long, value_name = "DIR", requires = "each", help_heading = "A class")]
    pub(super) feedback: Option<PathBuf>,
    /// Fill in the marks in a copy of Moodle's grading worksheet or Canvas's gradebook export, and zip the feedback
    #[arg(long, value_name = "FILE", requires = "each", help_heading = "A class")]
    pub(super) gradebook: Option<PathBuf>,
    /// The heading of the gradebook's column for these marks, where that is in doubt
    #[arg(long, value_name = "HEADING", requires = "gradebook", help_heading = "A class")]
    pub(super) column: Option<String>,
    /// The folder for that copy and that zip [default: upload]
    #[arg(long, value_name = "DIR", requires = "gradebook", help_heading = "A class")]
    upload: Option<PathBuf>,
    /// Submissions to grade at once [default: one for each core, if memory allows]
    #[arg(long, value_name = "N", requires = "each", help_heading = "A class")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Let submissions read this file or folder too, such as a library of yours (repeatable)
    #[arg(long, value_name = "PATH", help_heading = "A class")]
    pub(super) allow_read: Vec<PathBuf>,
    /// Let submissions do whatever you can, where the system cannot confine them; for a container or virtual machine
    #[arg(long, help_heading = "A class")]
    pub(super) unconfined: bool,

    /// Describe a line, as in 'position=Square {square}'; KIND is turn, position, throw, jump or won (repeatable)
    #[arg(long, value_name = "KIND=TEXT", help_heading = "A program's own wording")]
    pub(super) pattern: Vec<OwnPattern>,
    /// What to type for an action, `yes`, `no` or `quit`, in place of what is found by trying (repeatable)
    #[arg(long, value_name = "ACTION=KEY", value_parser = typable, help_heading = "A program's own wording")]
    pub(super) key: Vec<String>,
    /// A line to type before the game begins, such as a name (repeatable)
    #[arg(long, value_name = "TEXT", value_parser = typable, help_heading = "A program's own wording")]
    pub(super) answer: Vec<String>,

    /// The longest wait for a move or a prompt; twice this for the very first
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds, help_heading = "Limits")]
    pub(super) timeout: Duration,
    /// The longest that a program is played; most need a small part of it
    #[arg(long, value_name = "SECONDS", default_value = "54", value_parser = seconds, help_heading = "Limits")]
    pub(super) time_limit: Duration,
    /// Stop playing a program after about this many moves
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = at_least_one(), help_heading = "Limits")]
    pub(super) max_moves: u64,
    /// With 1, the next run of a program is not started until the last has ended
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = at_least_one(), help_heading = "Limits")]
    pub(super) copies: u64,
    /// The memory that a run and its children may fill, on Linux [default: 1024, or less in a small container]
    #[arg(long, value_name = "MIB", value_parser = at_least_one(), help_heading = "Limits")]
    pub(super) memory: Option<u64>,
    /// The longest that each command of a build may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, help_heading = "Limits")]
    pub(super) build_timeout: Duration,

    /// Be the process that watches over one run of a program
    #[arg(long, hide = true)]
    pub(super) supervise: bool,
}

fn at_least_one() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..)
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok();
    number.filter(|number| (0.001..=1e6).contains(number)).ok_or("give a number from 0.001 to 1000000")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    positive(text.trim().trim_end_matches('s')).map(Duration::from_secs_f64)
}

fn typable(text: &str) -> Result<String, String> {
    match text.len() {
        ..=MAX_TYPED_BYTES => Ok(text.to_owned()),
        _ => Err(format!("a terminal takes no more than {} bytes in a line", grouped(MAX_TYPED_BYTES as u64))),
    }
}

impl Args {
    pub(super) fn points(&self, assignment: Option<&Assignment>) -> f64 {
        self.points.or(assignment.map(Assignment::total)).unwrap_or(100.0)
    }

    pub(super) fn upload_folder(&self) -> &Path {
        self.upload.as_deref().unwrap_or(Path::new("upload"))
    }

    /// The files and folders that hold a class's marks.
    pub(super) fn records(&self) -> Vec<PathBuf> {
        let upload = self.gradebook.iter().flat_map(|gradebook| [gradebook, self.upload_folder()]);
        self.csv.iter().chain(&self.feedback).map(PathBuf::as_path).chain(upload).map(Path::to_owned).collect()
    }

    /// Whether the program is to be found in the submission, as it is when nothing says what to run or read.
    pub(super) fn finds_programs(&self) -> bool {
        self.command.is_empty() && self.transcript.is_none() && (self.table.is_none() || self.find_program)
    }

    pub(super) fn has_submissions(&self) -> bool {
        self.submission.is_some() || !self.each.is_empty()
    }

    pub(super) fn runs_commands(&self) -> bool {
        self.finds_programs() || !self.command.is_empty() || self.build.is_some()
    }

    /// The words of the teacher's own commands.
    pub(super) fn words(&self) -> Vec<String> {
        let command = self.command.iter().map(|word| word.to_string_lossy().into_owned());
        command.chain(self.build.iter().flat_map(Build::words).cloned()).collect()
    }

    /// What to type before and after `--replay THROWS`. Students who are sent it run it in their own folder.
    pub(super) fn replay_command(&self) -> (String, String) {
        let is_for_students = !self.each.is_empty() || self.gradescope.is_some();
        let game = self.game.game.file_name().filter(|_| is_for_students).map_or(&*self.game.game, Path::new);
        let mut words = vec!["dicerace".to_owned(), "grade".to_owned(), game.to_string_lossy().into_owned()];
        let settings = self.game.settings.set.iter().map(|set| ("--set", format!("{}={}", set.name(), set.value())));
        let answers = self.answer.iter().map(|answer| ("--answer", answer.clone()));
        let keys = self.key.iter().map(|key| ("--key", key.clone()));
        let build = self.build.iter().map(|build| ("--build", build.to_string()));
        words.extend(
            settings.chain(answers).chain(keys).chain(build).flat_map(|(name, value)| [name.to_owned(), value]),
        );
        let given = self.submission.as_deref().filter(|_| !is_for_students);
        let submission = given.or(self.command.is_empty().then_some(Path::new(".")));
        let mut program =
            Vec::from_iter(submission.into_iter().flat_map(|path| ["--submission".into(), path.to_string_lossy()]));
        program.extend((!self.command.is_empty()).then(|| "--".into()));
        program.extend(self.command.iter().map(|word| word.to_string_lossy()));
        (shell_words::join(words), shell_words::join(program))
    }

    /// The teacher's own files that a submission's result may depend on.
    pub(super) fn named_files(&self) -> Vec<PathBuf> {
        named_paths(&self.words()).chain(self.allow_read.iter().cloned()).chain(self.game.input()).collect()
    }

    /// Submissions are confined, unless none is run or `--unconfined` is given.
    pub(super) fn sandbox(&self) -> Result<Sandbox, Failure> {
        let records = self.records();
        let outputs = records.iter().chain(&self.gradescope);
        let private: Vec<&PathBuf> = self.each.iter().chain(&self.submission).chain(outputs).collect();
        let is_needed = self.has_submissions() && self.runs_commands() && !self.unconfined;
        let confinement = is_needed.then(|| Confinement::new(&self.words(), &self.allow_read, &private)).transpose()?;
        let memory_mib = self.memory.unwrap_or_else(limits::memory_mib);
        Ok(Sandbox { confinement, shims: Shims::new()?, memory_mib, build_timeout: self.build_timeout })
    }

    /// The files that grading reads, which no output may replace.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        let named = self.table.iter().chain(&self.transcript).cloned().chain(self.command.iter().map(PathBuf::from));
        let given = self.each.iter().chain(&self.submission);
        let folders = given.clone().map(PathBuf::as_path).chain([Path::new("")]);
        let files = folders.flat_map(|folder| named.clone().map(|file| folder.join(file)));
        files.chain(given.chain(&self.gradebook).cloned()).chain(self.game.input()).collect()
    }
}
