//! What the arguments and the assignment ask of every submission.

use std::time::{Duration, Instant};

use dicerace_shell::failure::Failure;

use super::args::Args;
use super::sandbox::Executable;
use crate::assignment::{Assignment, PartKind};
use crate::{Coverage, Keys, Plan, Process, Program, Report, Rubric, Ungraded, Wording, grade_program};

pub(super) struct Grader<'a> {
    pub args: &'a Args,
    pub coverage: &'a Coverage<'a>,
    /// Its parts are what is marked, if there is one.
    pub assignment: Option<&'a Assignment>,
    pub wording: Wording,
    pub plan: Plan,
    pub rubric: Rubric,
}

impl<'a> Grader<'a> {
    pub fn new(args: &'a Args, coverage: &'a Coverage<'a>, given: Option<&'a Assignment>) -> Result<Self, Failure> {
        if given.is_some() && !args.weight.is_empty() {
            return Err(Failure::new(
                "an assignment has its own weights\n  help: change the `marks` in its file, and leave out --weight",
            ));
        }
        // A table, a transcript or a single game has no parts to mark.
        let assignment = given.filter(|_| args.table.is_none() && args.transcript.is_none() && args.replay.is_none());
        let plan = Plan {
            keys: Keys::new(coverage.game, &args.key).map_err(Failure::new)?,
            answers: args.answer.clone(),
            timeout: args.timeout,
            time_limit: args.time_limit,
            max_moves: args.max_moves,
            starts_ahead: args.copies > 1,
            // Calls to a function try every move far more quickly.
            seeks_every_move: assignment.is_none_or(|assignment| assignment.part(PartKind::Move).is_none()),
            replay: args.replay.clone(),
            replay_command: args.replay_command(),
        };
        let rubric = Rubric::new(coverage, &args.weight).map_err(Failure::new)?;
        Ok(Self { args, coverage, assignment, wording: Wording::new(coverage.game, &args.pattern), plan, rubric })
    }

    pub fn play(&self, executable: &Executable<'_>) -> Result<Report, Ungraded> {
        let mut program = TimedProgram { executable, began: Instant::now() };
        grade_program(self.coverage, &self.wording, &self.plan, &self.rubric, &mut program, executable.work_dir.watch)
    }
}

struct TimedProgram<'e> {
    executable: &'e Executable<'e>,
    began: Instant,
}

impl Program for TimedProgram<'_> {
    fn start(&mut self) -> Result<Box<dyn Process>, String> {
        self.executable.start(&[])
    }

    fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }
}
