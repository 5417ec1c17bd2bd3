//! `grade`: one submission or a class, and where the result is written.
//!
//! `roster` finds the students in a download, and `class` keeps their marks. Each `submission` is copied by `files`,
//! `languages` finds its program, and `sandbox` builds and runs that. `parts` calls what an assignment asks for.

mod args;
mod class;
mod files;
mod grader;
pub mod in_memory;
mod languages;
mod parts;
mod roster;
mod sandbox;
mod submission;

use dicerace_core::rules::Game;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Destination, Format};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{self, WIDTH};
use dicerace_shell::progress::Progress;
use serde_json::Value;

pub use self::args::Args;
use self::grader::Grader;
use crate::render::{gradescope, text};
use crate::{Coverage, Report, Ungraded, assignment};

const UNFINISHED: &str = "grading was stopped before it finished, perhaps for want of time or memory";

pub fn run(args: &Args) -> Result<Verdict, Failure> {
    if args.supervise {
        return sandbox::supervise();
    }
    files::scratch::clear_abandoned(&std::env::temp_dir());
    if !args.each.is_empty() {
        return class::grade(args);
    }
    let results = args.gradescope.as_ref().map(|path| Destination::new(path, Format::Json, args.inputs(), args.force));
    let results = results.transpose()?;
    let save = |contents: Value| results.as_ref().map_or(Ok(()), |file| Ok(file.write(format!("{contents:#}\n"))?));
    // Should the grader be killed, Gradescope must find neither no results nor an earlier run's.
    if results.as_ref().is_some_and(Destination::is_replaced) {
        save(gradescope::ungraded(UNFINISHED))?;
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
            return save(gradescope::ungraded(&reason)).and(Err(failure));
        }
    };
    let saved = save(gradescope::graded(&game, &report, points));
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
    let (grader, sandbox) = (Grader::new(args, &coverage, assignment.as_ref())?, args.sandbox()?);
    if args.runs_commands() || args.submission.is_some() {
        catch_interrupts();
    }
    let points = args.points(assignment.as_ref());
    match grader.grade_one(&sandbox, &Progress::new()) {
        Err(Ungraded::Replayed(text)) => Ok((game, points, Err(text))),
        graded => Ok((game, points, Ok(graded?))),
    }
}

impl From<Ungraded> for Failure {
    fn from(ungraded: Ungraded) -> Self {
        if matches!(ungraded, Ungraded::Cancelled) { Self::Interrupted } else { Self::new(text::explain(&ungraded)) }
    }
}
