//! Playing a program, or reading its transcript or table, as the arguments say.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use dicerace_core::rules::{Game, Watch};
use dicerace_shell::failure::Failure;

use super::args::Args;
use super::invocation::{Invocation, WorkDir};
use super::process::Supervised;
use super::shims::Shims;
use crate::render::text;
use crate::{
    Coverage, Keys, Plan, Process, Program, Report, Rubric, TableTask, Ungraded, Wording, grade_program, grade_table,
    grade_transcript,
};

pub(super) struct Grader<'a> {
    pub args: &'a Args,
    pub coverage: &'a Coverage<'a>,
    pub wording: Wording,
    pub plan: Plan,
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
            max_moves: play.max_moves,
            starts_ahead: play.copies > 1,
            seeks_every_move: true,
            replay: args.replay.clone(),
            replay_command: args.replay_command(),
        };
        let rubric = Rubric::new(coverage, &args.weight).map_err(Failure::new)?;
        Ok(Self { args, coverage, rubric, wording: Wording::new(game, &play.pattern), plan })
    }

    pub fn program(&self, command: &[OsString], work_dir: &WorkDir<'_>, watch: &dyn Watch) -> Result<Report, Ungraded> {
        let invocation = work_dir.invocation(command, self.args.memory_mib());
        work_dir.shims.compile_for(command, &work_dir.folder);
        self.play(&mut Command { invocation, shims: work_dir.shims, began: Instant::now() }, watch)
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

struct Command<'s> {
    invocation: Invocation,
    shims: &'s Shims,
    began: Instant,
}

impl Program for Command<'_> {
    fn start(&mut self) -> Result<Box<dyn Process>, String> {
        Ok(Box::new(Supervised::start(&self.invocation, Some(self.shims))?))
    }

    fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }
}

pub(super) fn explain(ungraded: &Ungraded) -> String {
    match ungraded {
        Ungraded::Unreadable(unreadable) => text::unreadable(unreadable),
        Ungraded::Refused(text) | Ungraded::Replayed(text) => text.clone(),
        Ungraded::Cancelled => "stopped".to_owned(),
    }
}
