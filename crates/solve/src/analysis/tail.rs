//! How slowly the longest games die out, which tells beforehand what following them would cost.

use super::chain::Chain;
use super::linear::Solver;
use super::solution::{accumulate, turn_costs};

/// The turns in which the chance of a game from `start` still going on falls by a factor of e, in the long run.
///
/// It is an estimate, by inverse iteration: each solve gives the next moment of the length, and their ratios tend to
/// it. `None` if they do not settle, as when a game's length is bounded.
pub(super) fn time_constant(chain: &Chain, finish: &[f64], start: usize, solver: &Solver<'_>) -> Option<f64> {
    const MAX_SOLVES: usize = 8;
    const SETTLED: f64 = 0.03;
    const TOLERANCE: f64 = 1e-6;
    let (mut moments, mut last_ratio) = (finish.to_vec(), f64::INFINITY);
    for _ in 0..MAX_SOLVES {
        let next = accumulate(chain, &turn_costs(chain, &moments), solver, TOLERANCE).ok()?;
        let ratio = next[start] / moments[start];
        if (ratio - last_ratio).abs() < SETTLED * ratio {
            return Some(ratio);
        }
        (moments, last_ratio) = (next.iter().map(|moment| moment / ratio).collect(), ratio);
    }
    None
}
