//! Solving a chain's equations: each live node's value is its cost plus the weighted mean of its targets' values.

mod elimination;
mod iteration;
mod number;
mod residual;

use std::sync::atomic::{AtomicBool, Ordering};

use dicerace_core::rules::Watch;
pub(super) use elimination::{Factors, WorkLimit};
#[cfg(test)]
pub(super) use number::Number;
pub(super) use number::{Modular, PRIME_BITS, Real, Wide};
pub(super) use residual::{Certificate, LinearSystem};

use self::elimination::FILLS_IN;
use super::error::AnalysisError;

/// Solves systems of one shape, by elimination while that stays sparse and by iteration once it does not.
pub(super) struct Solver<'a> {
    pub watch: &'a dyn Watch,
    fills_in: AtomicBool,
}

impl<'a> Solver<'a> {
    pub fn new(watch: &'a dyn Watch) -> Self {
        Self { watch, fills_in: AtomicBool::new(false) }
    }

    /// For chains that are known to fill in.
    pub fn iterative(watch: &'a dyn Watch) -> Self {
        Self { watch, fills_in: AtomicBool::new(true) }
    }

    pub fn is_iterating(&self) -> bool {
        self.fills_in.load(Ordering::Relaxed)
    }

    /// Overwrites the live places of `values`, which iteration takes as its first guess. It may leave a residual of
    /// `tolerance` for each unit of weight; with 0 it goes as far as rounding allows. The caller checks the result
    /// with a [`Certificate`].
    pub fn solve<N: Real>(
        &self,
        system: &LinearSystem<'_, N>,
        values: &mut [N],
        tolerance: f64,
    ) -> Result<(), AnalysisError> {
        let edges = system.chain.edge_count() * system.seats;
        let (Some(costs), Some(floats)) = (N::as_floats(system.costs), N::as_floats_mut(values)) else {
            return self.eliminate(system, values, WorkLimit::WIDE);
        };
        let system = LinearSystem { chain: system.chain, seats: system.seats, costs };
        if !self.is_iterating() {
            match self.eliminate(&system, floats, WorkLimit::sparse(edges)) {
                Err(error) if error == FILLS_IN => self.fills_in.store(true, Ordering::Relaxed),
                other => return other,
            }
        }
        if iteration::solve(&system, floats, tolerance, self.watch)? {
            return Ok(());
        }
        self.eliminate(&system, floats, WorkLimit::LAST_RESORT)
    }

    fn eliminate<N: Real>(
        &self,
        system: &LinearSystem<'_, N>,
        values: &mut [N],
        budget: WorkLimit,
    ) -> Result<(), AnalysisError> {
        if system.chain.edge_count() * system.seats > budget.entries {
            return Err(FILLS_IN);
        }
        let unrolled = (system.seats > 1).then(|| system.chain.unrolled(system.seats));
        elimination::solve(unrolled.as_ref().unwrap_or(system.chain), system.costs, values, budget, self.watch)
    }
}
