//! Playing a program, or reading its transcript or table, as the arguments say.

use std::ffi::OsString;
use std::time::Duration;

use dicerace_core::rules::text::grouped;
use dicerace_core::rules::{Game, Watch};
use dicerace_shell::failure::Failure;

use super::job::Place;
use super::process::Copies;
use super::{Args, at_least_one, seconds};
use crate::render::text;
use crate::{
    Coverage, Keys, OwnPattern, Plan, Program, Report, Rubric, TableTask, Ungraded, Wording, grade_program,
    grade_table, grade_transcript,
};

/// A terminal drops the rest of a longer line.
const LONGEST_TYPED: usize = 4095;

/// How a program is read and played.
#[derive(Debug, clap::Args)]
pub(super) struct PlayArgs {
    /// Describe a line, as in 'position=Square {square}'; KIND is turn, position, throw, jump or won, or else line,
    /// names, players or view as a report prints them (repeatable)
    #[arg(long, value_name = "KIND=TEXT", help_heading = "A program's own wording")]
    pattern: Vec<OwnPattern>,
    /// What to type for an action or for `quit`, in place of what is found by trying (repeatable)
    #[arg(long, value_name = "ACTION=KEY", value_parser = typable, help_heading = "A program's own wording")]
    key: Vec<String>,
    /// A line to type before the game begins, such as a name (repeatable)
    #[arg(long, value_name = "TEXT", value_parser = typable, help_heading = "A program's own wording")]
    answer: Vec<String>,

    /// The longest wait for a move or a prompt; twice this for the very first
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds, help_heading = "Limits")]
    timeout: Duration,
    /// The longest that a program is played; most need a small part of it
    #[arg(long, value_name = "SECONDS", default_value = "54", value_parser = seconds, help_heading = "Limits")]
    time_limit: Duration,
    /// Stop playing a program after about this many moves
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = at_least_one(), help_heading = "Limits")]
    max_moves: u64,
    /// The most copies of a program that run at once; only one that sleeps gets more than two
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = at_least_one(), help_heading = "Limits")]
    copies: u64,
}

fn typable(text: &str) -> Result<String, String> {
    match text.len() {
        ..=LONGEST_TYPED => Ok(text.to_owned()),
        _ => Err(format!("a terminal takes no more than {} bytes in a line", grouped(LONGEST_TYPED as u64))),
    }
}

pub(super) struct Grader<'a> {
    args: &'a Args,
    coverage: &'a Coverage<'a>,
    wording: Wording,
    plan: Plan,
    rubric: Rubric,
}

impl<'a> Grader<'a> {
    pub fn new(args: &'a Args, game: &'a Game, coverage: &'a Coverage<'a>) -> Result<Self, Failure> {
        let play = &args.play;
        let plan = Plan {
            keys: Keys::new(game, &play.key).map_err(Failure::new)?,
            answers: play.answer.clone(),
            timeout: play.timeout,
            time_limit: play.time_limit,
            most_moves: play.max_moves,
            most_copies: usize::try_from(play.copies).unwrap_or(usize::MAX),
        };
        let rubric = Rubric::new(coverage, &args.weight).map_err(Failure::new)?;
        Ok(Self { args, coverage, rubric, wording: Wording::new(game, &play.pattern).map_err(Failure::new)?, plan })
    }

    pub fn program(&self, command: &[OsString], place: &Place<'_>, watch: &dyn Watch) -> Result<Report, Ungraded> {
        self.play(&mut Copies::new(place.job(command, self.args.memory_mib())), watch)
    }

    pub fn play(&self, program: &mut dyn Program, watch: &dyn Watch) -> Result<Report, Ungraded> {
        grade_program(self.coverage, &self.wording, &self.plan, &self.rubric, program, watch)
    }

    pub fn transcript(&self, text: &str) -> Result<Report, Ungraded> {
        grade_transcript(self.coverage, &self.wording, &self.plan.keys, &self.rubric, text)
    }

    pub fn table(&self, text: &str) -> Result<Report, Ungraded> {
        let is_alone = self.args.command.is_empty() && self.args.transcript.is_none() && !self.args.find_program;
        grade_table(self.coverage, TableTask { rubric: &self.rubric, is_cover: self.args.cover, is_alone }, text)
    }
}

pub(super) fn explain(ungraded: &Ungraded) -> String {
    match ungraded {
        Ungraded::Unreadable(unreadable) => text::unreadable(unreadable),
        Ungraded::Refused(reason) => reason.clone(),
        Ungraded::Cancelled => "stopped".to_owned(),
    }
}
