//! Grading a program that is no process, for the project's own tests and benchmarks.

use clap::Parser;
use dicerace_core::play::{Event, Race};
use dicerace_core::rules::{Game, Line, Unwatched};
use dicerace_studio::render::dialogue::Speaker;
use serde_json::Value;

use super::args::Args;
use super::grader::Grader;
use crate::render::text::explain;
use crate::{Coverage, grade_program};
pub use crate::{Draw, Exit, Heard, Process, Program, RunEnd, WORD};

#[derive(Parser)]
struct GradeCommand {
    #[command(flatten)]
    args: Args,
}

/// The report as `--json` prints it, or else why there is none. `options` are those of `dicerace grade`.
pub fn grade(game: &Game, options: &[&str], program: &mut dyn Program) -> Result<Value, String> {
    let words = ["grade", "game"].into_iter().chain(options.iter().copied());
    let args = GradeCommand::try_parse_from(words).map_err(|error| error.to_string())?.args;
    let coverage = Coverage::new(game, &Unwatched).map_err(|ungraded| explain(&ungraded))?;
    let grader = Grader::new(&args, &coverage, None).map_err(|failure| format!("{failure:?}"))?;
    let graded = grade_program(&coverage, &grader.wording, &grader.plan, &grader.rubric, program, &Unwatched);
    serde_json::to_value(graded.map_err(|ungraded| explain(&ungraded))?).map_err(|error| error.to_string())
}

/// What `play` prints of an event.
pub fn narrate(race: &Race, event: &Event) -> Vec<String> {
    Speaker::narrate(race, event)
}

/// What `play` prints before a move, with its menu if it `asks`, or else at the end of the game.
pub fn announce(race: &Race, asks: bool) -> Vec<String> {
    let speaker = Speaker::of_mover(race);
    match Speaker::ending(race) {
        Some(ending) => [ending].into_iter().chain(speaker.announce(Line::Bye)).collect(),
        None => speaker.tell(Line::Position).into_iter().chain(speaker.prompt().into_iter().filter(|_| asks)).collect(),
    }
}
