//! The work and the faults of trying every move, and when to stop.

use std::collections::HashSet;

use super::{Limits, LoadError};
use crate::rules::expr::{Expr, Scope};
use crate::rules::failure::GUARD;
use crate::rules::fault::{Problem, Problems};
use crate::rules::game::Game;
use crate::rules::movement::Cause;
use crate::rules::text::grouped;
use crate::rules::watch::Watch;

const STEPS_BETWEEN_REPORTS: u64 = 4_000_000;
/// Once a file is known to be broken, this many more steps are spent looking for its other faults.
const STEPS_AFTER_A_FAULT: u64 = 100_000_000;

/// The trial must stop, for a reason that its [`Tally`] holds.
pub(super) struct Abandoned;

/// A fault that is told once, however often it is met.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum FaultKind {
    Move(Cause),
    /// Of the expression that begins here in the file.
    Expression(usize),
    NoAction,
    Weight,
}

/// The work and the faults so far.
pub(super) struct Tally<'a> {
    limits: &'a Limits,
    watch: &'a dyn Watch,
    pub steps: u64,
    budget: u64,
    next_report: u64,
    pub problems: Problems,
    told: HashSet<FaultKind>,
    is_too_large: bool,
}

impl<'a> Tally<'a> {
    pub fn new(limits: &'a Limits, watch: &'a dyn Watch) -> Self {
        let (budget, next_report) = (limits.steps, STEPS_BETWEEN_REPORTS.min(limits.steps));
        let (problems, told) = Default::default();
        Self { limits, watch, steps: 0, budget, next_report, problems, told, is_too_large: false }
    }

    #[cold]
    pub fn fault(&mut self, kind: FaultKind, problem: impl FnOnce() -> Problem) {
        if self.told.insert(kind) {
            self.problems.add(problem());
            self.budget = self.budget.min(self.steps + STEPS_AFTER_A_FAULT);
        }
    }

    /// The value of an expression that is read before any throw, or 0 once its fault is noted.
    pub fn value(&mut self, expression: &Expr, key: &str, scope: &Scope, place: impl FnOnce() -> String) -> i64 {
        expression.evaluate(scope, &mut self.steps).unwrap_or_else(|error| {
            let message = || format!("`{key}` {error} on square {}{}", scope.square(), place());
            self.fault(FaultKind::Expression(expression.span.start), || {
                Problem::at(&expression.span, message()).help(GUARD)
            });
            0
        })
    }

    /// `share` is how much of the work is over.
    #[inline]
    pub fn go_on(&mut self, share: impl FnOnce() -> f64) -> Result<(), Abandoned> {
        if self.steps < self.next_report {
            return Ok(());
        }
        self.next_report = self.steps + STEPS_BETWEEN_REPORTS;
        if self.watch.check("Trying every move", Some(share())).is_err() {
            self.problems = Problem::unplaced("loading was stopped").into();
            return Err(Abandoned);
        }
        if self.steps > self.budget { Err(Abandoned) } else { Ok(()) }
    }

    pub fn hold(&mut self, cells: usize) -> Result<(), Abandoned> {
        // The format's limit is on throws, and chance may add as much again.
        let room = self.limits.moves * if *self.limits == Limits::FORMAT { 2 } else { 1 };
        self.is_too_large = cells as u64 > room;
        if self.is_too_large { Err(Abandoned) } else { Ok(()) }
    }

    pub fn verdict(&mut self, game: &Game) -> Result<(), LoadError<Problems>> {
        if !self.problems.is_empty() {
            return Err(std::mem::take(&mut self.problems).into());
        }
        let (message, help) = if self.is_too_large {
            let limit = grouped(2 * Limits::FORMAT.moves);
            let message =
                format!("the ways that chance and choice can go take more room than the limit of {limit} moves");
            (message, "use a shorter board, or fewer rules with `chance`, `roll` or `optional`")
        } else if self.steps > self.budget {
            let message =
                format!("trying every move takes more than the limit of {} steps", grouped(Limits::FORMAT.steps));
            (message, "use a shorter board, fewer or simpler rules, or shorter chains")
        } else {
            return Ok(());
        };
        let problem = Problems::from(Problem::at(&game.goal_span, message).help(help));
        let is_fault =
            if self.is_too_large { *self.limits == Limits::FORMAT } else { self.limits.steps == Limits::FORMAT.steps };
        Err(if is_fault { problem.into() } else { LoadError::OverLimits })
    }
}
