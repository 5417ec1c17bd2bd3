//! Comparing many theories on one run. Most differ only in a patch on a move that the run never made, and need not be
//! followed through it again.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::hints::worth;
use super::theory::{Followed, PatchScope, Prediction, Theory};
use super::trace::RunTrace;

/// What one theory makes of a run.
pub(super) struct Baseline<'b> {
    theory: &'b Theory,
    trace: &'b RunTrace,
    pub is_predicted: bool,
    /// Those of the run's moves.
    scopes: FxHashSet<PatchScope>,
    worth: OnceCell<i64>,
}

impl<'b> Baseline<'b> {
    pub fn new(theory: &'b Theory, trace: &'b RunTrace) -> Self {
        let Followed { prediction, steps, .. } = theory.follow(trace);
        let scopes = steps.iter().flat_map(|step| PatchScope::of(&step.moved)).collect();
        Self { theory, trace, is_predicted: prediction == Prediction::Right, scopes, worth: OnceCell::new() }
    }

    pub fn is_predicted_by(&self, other: &Theory) -> bool {
        if self.holds_for(other) { self.is_predicted } else { other.predicts(self.trace) }
    }

    pub fn worth_to(&self, other: &Theory) -> i64 {
        let worth = || worth(other, self.trace);
        if self.holds_for(other) { *self.worth.get_or_init(worth) } else { worth() }
    }

    fn holds_for(&self, other: &Theory) -> bool {
        let Theory { dice_sites, models, seats, first, computer, restarts, variant, patches, habit } = self.theory;
        let is_alike = |scope| !self.scopes.contains(scope) || patches.get(scope) == other.patches.get(scope);
        Rc::ptr_eq(variant, &other.variant)
            && Rc::ptr_eq(models, &other.models)
            && (*dice_sites, *seats, *first) == (other.dice_sites, other.seats, other.first)
            && (*computer, *restarts, *habit) == (other.computer, other.restarts, other.habit)
            && patches.keys().chain(other.patches.keys()).all(is_alike)
    }
}
