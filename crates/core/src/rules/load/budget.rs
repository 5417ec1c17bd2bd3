//! What loading may cost, what it has cost so far, and when it must stop.

use std::collections::HashSet;

use crate::rules::text::grouped;
use crate::rules::{Cause, Expr, GUARD, Game, Problem, Problems, RulesError, Scope, Watch};

const STEPS_BETWEEN_REPORTS: u64 = 4_000_000;
/// Once a file is known to be broken, this many more steps are spent looking for its other faults.
const STEPS_AFTER_A_FAULT: u64 = 100_000_000;

/// Bounds on the memory and time of loading. They are counted, not timed, so a file loads everywhere or nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Cells of the move table, of 4 to 8 bytes each.
    pub moves: u64,
    /// Hops, rules tried and operators, of a few nanoseconds each.
    pub steps: u64,
}

impl Limits {
    /// The limits of the rules format. A file that is past them is at fault.
    pub const FORMAT: Self = Self { moves: 50_000_000, steps: 2_000_000_000 };
}

/// Why there is no game.
#[derive(Debug)]
pub enum LoadError {
    Faulty(RulesError),
    /// The game may be sound, but it is past limits that are tighter than the format's.
    OverLimits,
}

impl LoadError {
    /// The fault, where the limits were [`Limits::FORMAT`].
    pub(super) fn into_fault(self) -> RulesError {
        let Self::Faulty(error) = self else { unreachable!("being past the format's limits is a fault") };
        error
    }
}

/// Why the trying of moves stops early.
pub(super) enum LoadStop {
    Faulty,
    TooManySteps,
    TooManyCells,
}

/// A fault that is told once, however often it is met.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum FaultKind {
    Move(Cause),
    /// Of the expression that begins here in the file.
    Expression(usize),
    NoAction,
    Weight,
}

/// The work and the faults of trying every move.
pub(super) struct LoadBudget<'a> {
    limits: &'a Limits,
    watch: &'a dyn Watch,
    pub steps: u64,
    max_steps: u64,
    next_report: u64,
    pub problems: Problems,
    told: HashSet<FaultKind>,
}

impl<'a> LoadBudget<'a> {
    pub fn new(limits: &'a Limits, watch: &'a dyn Watch) -> Self {
        let (max_steps, next_report) = (limits.steps, STEPS_BETWEEN_REPORTS.min(limits.steps));
        Self { limits, watch, steps: 0, max_steps, next_report, problems: Problems::default(), told: HashSet::new() }
    }

    #[cold]
    pub fn fault(&mut self, kind: FaultKind, problem: impl FnOnce() -> Problem) {
        if self.told.insert(kind) {
            self.problems.add(problem());
            self.max_steps = self.max_steps.min(self.steps + STEPS_AFTER_A_FAULT);
        }
    }

    /// The value of an expression that is read before any throw, or 0 once its fault is noted.
    pub fn value(&mut self, expression: &Expr, key: &str, scope: &Scope, place: impl FnOnce() -> String) -> i64 {
        expression.evaluate(scope, &mut self.steps).unwrap_or_else(|error| {
            let message = || format!("`{key}` {error} on square {}{}", scope.square(), place());
            let span = &expression.span;
            self.fault(FaultKind::Expression(span.start), || Problem::at(span, message()).help(GUARD));
            0
        })
    }

    /// Now and then reports the `share` of the work that is over, and stops if the steps are used up.
    #[inline]
    pub fn check_steps(&mut self, share: impl FnOnce() -> f64) -> Result<(), LoadStop> {
        if self.steps < self.next_report {
            return Ok(());
        }
        self.next_report = self.steps + STEPS_BETWEEN_REPORTS;
        if self.watch.check("Trying every move", Some(share())).is_err() {
            self.problems = Problem::unplaced("loading was stopped").into();
            return Err(LoadStop::Faulty);
        }
        if self.steps > self.max_steps { Err(LoadStop::TooManySteps) } else { Ok(()) }
    }

    pub fn check_cells(&self, cells: usize) -> Result<(), LoadStop> {
        // The format's limit is on throws, and chance may add as much again.
        let room = self.limits.moves * if *self.limits == Limits::FORMAT { 2 } else { 1 };
        if cells as u64 > room { Err(LoadStop::TooManyCells) } else { Ok(()) }
    }

    /// Each stage of loading relies on those before it, so none begins after a fault.
    pub fn end_stage(&self) -> Result<(), LoadStop> {
        match self.problems.is_empty() {
            false => Err(LoadStop::Faulty),
            true if self.steps > self.max_steps => Err(LoadStop::TooManySteps),
            true => Ok(()),
        }
    }

    /// The faults that were found, or else the limit that stopped loading.
    pub fn into_error(mut self, stop: LoadStop, game: &Game) -> LoadError {
        match stop {
            _ if !self.problems.is_empty() => {}
            LoadStop::TooManyCells if *self.limits == Limits::FORMAT => {
                let limit = grouped(2 * Limits::FORMAT.moves);
                let message =
                    format!("the ways that chance and choice can go take more room than the limit of {limit} moves");
                let help = "use a shorter board, or fewer rules with `chance`, `roll` or `optional`";
                self.problems.report(&game.goal_span, message, help);
            }
            LoadStop::TooManySteps if self.limits.steps == Limits::FORMAT.steps => {
                let limit = grouped(Limits::FORMAT.steps);
                let message = format!("trying every move takes more than the limit of {limit} steps");
                let help = "use a shorter board, fewer or simpler rules, or shorter chains";
                self.problems.report(&game.goal_span, message, help);
            }
            _ => return LoadError::OverLimits,
        }
        LoadError::Faulty(self.problems.into_error(&game.source))
    }
}
