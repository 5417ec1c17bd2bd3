//! `grade`: its arguments, and what becomes of the result.

mod build;
mod class;
mod confinement;
mod grader;
pub mod in_memory;
mod job;
mod languages;
mod machine;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod process;
mod scratch;
mod submission;
mod unpack;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ArgGroup;
use clap::builder::RangedU64ValueParser;
use dicerace_core::rules::Game;
use dicerace_shell::args::GameArgs;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Destination, Force, Format};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{self, WIDTH};
use dicerace_shell::progress::Progress;

use self::build::Build;
use self::confinement::Confinement;
use self::grader::{PlayArgs, explain};
use self::submission::Marker;
use crate::render::gradescope::Results;
use crate::render::text;
use crate::{Coverage, Report, Ungraded};

const UNFINISHED: &str = "grading was stopped before it finished, perhaps for want of time or memory";

#[derive(Debug, clap::Args)]
#[command(
    group(ArgGroup::new("subject").args(["command", "transcript"])),
    after_help = "Exit status: 0 if it passed, 1 if it did not, 2 if there is no grade.\n\
                  With --submission and --each, programs are confined to their own folders. Without, the program can \
                  do whatever you can."
)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The program and its arguments, run without a shell
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    /// Judge saved output instead; `-` is standard input
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// Judge CSV rows of from,move,to, alone or in one grade with the program; `-` is standard input
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Ask of a table only the rows that `table --cover` prints, and not every move
    #[arg(long, requires = "table")]
    cover: bool,
    /// Grade a copy of this folder, zip or source file; without COMMAND, find how to build and start it
    #[arg(long, value_name = "PATH", conflicts_with = "each")]
    submission: Option<PathBuf>,
    /// With --table, also find and play the program of each submission
    #[arg(long, requires = "table", conflicts_with = "subject")]
    find_program: bool,

    /// Print the result as JSON
    #[arg(long, help_heading = "Results")]
    json: bool,
    /// Also write Gradescope's results.json to this file
    #[arg(long, value_name = "FILE", conflicts_with = "each", help_heading = "Results")]
    gradescope: Option<PathBuf>,
    /// The marks for passing every check
    #[arg(long, value_name = "N", default_value = "100", value_parser = positive, help_heading = "Results")]
    points: f64,
    /// Count a check N times, as in winning=2; CHECK may be a rule's name, `rules`, `overlaps` or `dice` (repeatable)
    #[arg(long, value_name = "CHECK=N", help_heading = "Results")]
    weight: Vec<String>,
    #[command(flatten)]
    force: Force,

    /// Grade a download from Moodle, Canvas, Blackboard or Brightspace, or each student's folder; without COMMAND, find each program
    #[arg(long, value_name = "PATH", num_args = 1.., help_heading = "A class")]
    each: Vec<PathBuf>,
    /// Run this first, in a copy of the submission; `*`, `**` and `&&` work, but there is no shell
    #[arg(long, value_name = "COMMAND", help_heading = "A class")]
    build: Option<Build>,
    /// Write a row for each submission to this file, or bring its rows up to date
    #[arg(long, value_name = "FILE", requires = "each", help_heading = "A class")]
    csv: Option<PathBuf>,
    /// Write a file for each student in this folder
    #[arg(long, value_name = "DIR", requires = "each", help_heading = "A class")]
    feedback: Option<PathBuf>,
    /// Submissions to grade at once [default: one for each core, if memory allows]
    #[arg(long, value_name = "N", requires = "each", help_heading = "A class")]
    jobs: Option<NonZeroUsize>,
    /// Let submissions read this file or folder too, such as a library of yours (repeatable)
    #[arg(long, value_name = "PATH", help_heading = "A class")]
    allow_read: Vec<PathBuf>,
    /// Let submissions do whatever you can, where the system cannot confine them; for a container or virtual machine
    #[arg(long, help_heading = "A class")]
    unconfined: bool,

    #[command(flatten)]
    play: PlayArgs,
    /// The memory that a program's copies and their children may fill, on Linux [default: 1024, or less in a small container]
    #[arg(long, value_name = "MIB", value_parser = at_least_one(), help_heading = "Limits")]
    memory: Option<u64>,
    /// The longest that each command of a build may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, help_heading = "Limits")]
    build_timeout: Duration,

    /// Be the process that watches over one run of a program
    #[arg(long, hide = true)]
    supervise: bool,
}

fn at_least_one() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..)
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|number| (0.001..=1e6).contains(number))
        .ok_or("give a number from 0.001 to 1000000")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    positive(text.trim().trim_end_matches('s')).map(Duration::from_secs_f64)
}

pub fn run(args: &Args) -> Result<Verdict, Failure> {
    if args.supervise {
        return process::supervise();
    }
    scratch::clear_abandoned();
    let results = args.gradescope.as_ref().map(|path| Destination::new(path, Format::Json, args.inputs(), args.force));
    let results = results.transpose()?;
    let save = |contents: Results| {
        let text = serde_json::to_string_pretty(&contents).map_err(Failure::new)? + "\n";
        results.as_ref().map_or(Ok(()), |file| Ok(file.write(text)?))
    };
    // Should the grader be killed, Gradescope must find neither no results nor an earlier run's.
    if results.as_ref().is_some_and(Destination::is_replaced) {
        save(Results::ungraded(UNFINISHED))?;
    }
    if !args.each.is_empty() {
        let game = args.game.load()?;
        return class::grade(args, &game, &Marker::new(args, &game, &Coverage::new(&game, &Progress::new())?)?);
    }
    let (game, report) = match grade_one(args) {
        Ok(graded) => graded,
        Err(failure) => {
            let reason = match &failure {
                Failure::Refused(reason) => reason.clone(),
                Failure::Rules(error) => format!("the assignment's rules file does not load\n{error}"),
                _ => UNFINISHED.to_owned(),
            };
            return save(Results::ungraded(&reason)).and(Err(failure));
        }
    };
    let saved = save(Results::of(&game, &report, args.points));
    let printed =
        if args.json { output::print_json(&report) } else { output::print(&text::report(&report, args.points, WIDTH)) };
    Verdict::after(saved.and(printed), report.passed)
}

fn grade_one(args: &Args) -> Result<(Game, Report), Failure> {
    if args.find_program && args.submission.is_none() {
        return Err(Failure::new("--find-program needs somewhere to look\n  help: give --submission or --each"));
    } else if args.finds_programs() && args.submission.is_none() {
        return Err(Failure::new(
            "there is nothing to grade\n  help: end with the program, as in `-- java Game`, or give --submission, --each, \
             --transcript or --table",
        ));
    }
    let game = args.game.load()?;
    let coverage = Coverage::new(&game, &Progress::new())?;
    let marker = Marker::new(args, &game, &coverage)?;
    if args.runs_commands() || args.submission.is_some() {
        catch_interrupts();
    }
    let report = match &args.submission {
        Some(path) => marker.grade_path(path, &Progress::new())?,
        None => marker.grade_here(&Progress::new())?,
    };
    Ok((game, report))
}

impl Args {
    fn memory_mib(&self) -> u64 {
        self.memory.unwrap_or_else(machine::memory_mib)
    }

    /// Whether the program is to be found in the submission, as it is when nothing says what to run or read.
    fn finds_programs(&self) -> bool {
        self.command.is_empty() && self.transcript.is_none() && (self.table.is_none() || self.find_program)
    }

    fn has_submissions(&self) -> bool {
        self.submission.is_some() || !self.each.is_empty()
    }

    fn runs_commands(&self) -> bool {
        self.finds_programs() || !self.command.is_empty() || self.build.is_some()
    }

    /// The words of the teacher's own commands.
    fn words(&self) -> Vec<String> {
        let command = self.command.iter().map(|word| word.to_string_lossy().into_owned());
        command.chain(self.build.iter().flat_map(Build::words).cloned()).collect()
    }

    /// The teacher's own files that a submission's result may depend on.
    fn named_files(&self) -> Vec<PathBuf> {
        confinement::named_paths(&self.words()).chain(self.allow_read.iter().cloned()).collect()
    }

    /// What submissions may reach, unless none is run or they are to run free.
    fn confinement(&self) -> Result<Option<Confinement>, Failure> {
        let outputs = self.csv.iter().chain(&self.feedback).chain(&self.gradescope);
        let private: Vec<&PathBuf> = self.each.iter().chain(&self.submission).chain(outputs).collect();
        let is_needed = self.has_submissions() && self.runs_commands() && !self.unconfined;
        is_needed.then(|| Confinement::new(&self.words(), &self.allow_read, &private)).transpose()
    }

    /// The files that grading reads, which no output may replace.
    fn inputs(&self) -> Vec<PathBuf> {
        let named = self.table.iter().chain(&self.transcript).cloned().chain(self.command.iter().map(PathBuf::from));
        let given = self.each.iter().chain(&self.submission);
        let folders = given.clone().map(PathBuf::as_path).chain([Path::new("")]);
        let files = folders.flat_map(|folder| named.clone().map(|file| folder.join(file)));
        files.chain(given.cloned()).chain(self.game.input()).collect()
    }
}

impl From<Ungraded> for Failure {
    fn from(ungraded: Ungraded) -> Self {
        if matches!(ungraded, Ungraded::Cancelled) { Self::Interrupted } else { Self::new(explain(&ungraded)) }
    }
}
