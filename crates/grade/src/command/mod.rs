//! `grade`: one submission or a class, and where the result is written.

mod args;
mod build;
mod class;
mod confinement;
mod grader;
pub mod in_memory;
mod invocation;
mod languages;
mod machine;
mod parts;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod process;
mod scratch;
mod shims;
mod submission;
mod unpack;

use dicerace_core::rules::Game;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Destination, Format};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{self, WIDTH};
use dicerace_shell::progress::Progress;

pub use self::args::Args;
use self::grader::explain;
use self::submission::Marker;
use crate::render::gradescope::Results;
use crate::render::text;
use crate::{Coverage, Report, Ungraded, assignment};

const UNFINISHED: &str = "grading was stopped before it finished, perhaps for want of time or memory";

pub fn run(args: &Args) -> Result<Verdict, Failure> {
    if args.supervise {
        return process::supervise();
    }
    scratch::clear_abandoned(&std::env::temp_dir());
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
        if let Some(file) =
            args.table.iter().chain(&args.transcript).find(|file| file.is_absolute() || file.as_os_str() == "-")
        {
            let help = "help: give the name that it has in each submission, such as moves.csv";
            return Err(Failure::file("grade a class by", file, format!("it is the same file for everyone\n  {help}")));
        }
        let (game, assignment) = assignment::load(&args.game)?;
        let coverage = Coverage::new(&game, &Progress::new())?;
        return class::grade(args, &game, &Marker::new(args, &coverage, assignment.as_ref())?);
    }
    let (game, points, report) = match grade_one(args) {
        Ok((.., Err(game))) => return output::print(&game),
        Ok((game, points, Ok(report))) => (game, points, report),
        Err(failure) => {
            let reason = match &failure {
                Failure::Refused(reason) => reason.clone(),
                Failure::Rules(error) => format!("the assignment or its rules file does not load\n{error}"),
                _ => UNFINISHED.to_owned(),
            };
            return save(Results::ungraded(&reason)).and(Err(failure));
        }
    };
    let saved = save(Results::of(&game, &report, points));
    let printed =
        if args.json { output::print_json(&report) } else { output::print(&text::report(&report, points, WIDTH)) };
    Verdict::after(saved.and(printed), report.passed)
}

/// The marks that the grade is out of, and the report, or else the game that `--replay` asks for.
fn grade_one(args: &Args) -> Result<(Game, f64, Result<Report, String>), Failure> {
    if args.find_program && args.submission.is_none() {
        return Err(Failure::new("--find-program needs somewhere to look\n  help: give --submission or --each"));
    } else if args.finds_programs() && args.submission.is_none() {
        return Err(Failure::new(
            "there is nothing to grade\n  help: end with the program, as in `-- java Game`, or give --submission, --each, \
             --transcript or --table",
        ));
    }
    let (game, assignment) = assignment::load(&args.game)?;
    let coverage = Coverage::new(&game, &Progress::new())?;
    let (marker, points) = (Marker::new(args, &coverage, assignment.as_ref())?, args.points(assignment.as_ref()));
    if args.runs_commands() || args.submission.is_some() {
        catch_interrupts();
    }
    let graded = match &args.submission {
        Some(path) => marker.grade_path(path, &Progress::new()),
        None => marker.grade_here(&Progress::new()),
    };
    match graded {
        Err(Ungraded::Replayed(text)) => Ok((game, points, Err(text))),
        graded => Ok((game, points, Ok(graded?))),
    }
}

impl From<Ungraded> for Failure {
    fn from(ungraded: Ungraded) -> Self {
        if matches!(ungraded, Ungraded::Cancelled) { Self::Interrupted } else { Self::new(explain(&ungraded)) }
    }
}
