//! The rest of a game, bounded from the turns that were followed.
//!
//! The last round took the chances `x` to `c·x + e`. A round is a linear map that makes no new chance, so to take every
//! later round for `c` times the one before misplaces at most `‖e‖ / (1 − c)` of the games. How late those can end is
//! bounded too: no position kept more than `h < 1` of its chance, so none will, and `|e| ≤ x` dies out at least as fast.

use rayon::prelude::*;

use super::grid::{NEGLIGIBLE, Quad};

/// A position this unlikely may have lost much of its chance to [`NEGLIGIBLE`], so its rate of decay is not used.
const MIN_TRUSTED: f64 = NEGLIGIBLE * 1e50;
const CELLS_PER_TASK: usize = 1 << 16;

/// What one round did to the positions from which someone can still win.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decay {
    /// `‖x‖`.
    before: f64,
    /// `c`.
    pub factor: f64,
    /// `h`.
    slowest: f64,
    /// `‖e‖`.
    residual: f64,
    /// Whether some games have come to a position that nobody can win from.
    pub has_dead_ends: bool,
}

impl Decay {
    /// `None` if the chance of some position has not fallen. `rounding` is the share by which a round can be wrong.
    pub fn between(
        before: &[Quad],
        after: &[Quad],
        rounding: f64,
        is_dead: impl Fn(usize) -> bool + Sync,
    ) -> Option<Self> {
        let chunks = || {
            let (before, after) = (before.as_flattened(), after.as_flattened());
            let cells = |(first, (before, after)): (usize, (_, _))| cells(first * CELLS_PER_TASK, before, after);
            before.par_chunks(CELLS_PER_TASK).zip(after.par_chunks(CELLS_PER_TASK)).enumerate().map(cells)
        };
        let survey = |cells| {
            let (mut sums, mut slowest, mut has_dead_ends) = ([0.0; 2], 0.0, false);
            for (cell, before, after) in cells {
                if is_dead(cell) {
                    has_dead_ends = true;
                    continue;
                }
                sums = [sums[0] + before, sums[1] + after];
                if after > slowest * before {
                    slowest = Some(after / before * (1.0 + rounding)).filter(|&kept: &f64| kept < 1.0)?;
                }
            }
            Some((sums, slowest, has_dead_ends))
        };
        let parts: Vec<([f64; 2], f64, bool)> = chunks().map(survey).collect::<Option<_>>()?;
        let [before, after] = [0, 1].map(|side| parts.iter().map(|(sums, ..)| sums[side]).sum::<f64>());
        let (factor, has_dead_ends) = (if after > 0.0 { after / before } else { 0.0 }, parts.iter().any(|part| part.2));
        let residual = |(cell, before, after): (usize, f64, f64)| {
            if has_dead_ends && is_dead(cell) { 0.0 } else { (after - factor * before).abs() }
        };
        let residuals: Vec<f64> = chunks().map(|cells| cells.map(residual).sum()).collect();
        let slowest = parts.iter().map(|part| part.1).fold(factor, f64::max) * (1.0 + rounding);
        let residual = residuals.iter().sum::<f64>() + rounding * before;
        (slowest < 1.0).then_some(Self { before, factor, slowest, residual, has_dead_ends })
    }
}

/// Each cell above [`MIN_TRUSTED`], with its chance before and after.
fn cells<'a>(first: usize, before: &'a [f64], after: &'a [f64]) -> impl Iterator<Item = (usize, f64, f64)> + 'a {
    let cells = (first..).zip(before.iter().zip(after)).map(|(cell, (&before, &after))| (cell, before, after));
    cells.filter(|&(_, before, after)| before + after > MIN_TRUSTED)
}

/// Sums over all turns, in which each round after the last one followed is `factor` times the one before.
#[derive(Clone, Debug)]
pub(in crate::analysis) struct Moments {
    /// The chance of a win, by seat from the first to move.
    pub wins: Vec<f64>,
    /// Of each turn's chance times its number, and times the square of that.
    pub turns: f64,
    pub squares: f64,
}

impl Moments {
    /// `chances` is by turn from 0, and ends with a whole round.
    pub fn new(chances: &[f64], seats: usize, factor: f64) -> Self {
        let (mut moments, round) = (Self { wins: vec![0.0; seats], turns: 0.0, squares: 0.0 }, seats as f64);
        // Σ factor^k, Σ k factor^k and Σ k² factor^k, from k = 0.
        let rest = 1.0 - factor;
        let series = [1.0 / rest, factor / (rest * rest), factor * (1.0 + factor) / (rest * rest * rest)];
        for (turn, &chance) in chances.iter().enumerate().skip(1) {
            let [plain, once, twice] = if turn + seats >= chances.len() { series } else { [1.0, 0.0, 0.0] };
            let number = turn as f64;
            moments.wins[(turn - 1) % seats] += chance * plain;
            moments.turns += chance * (number * plain + round * once);
            moments.squares += chance * (number * number * plain + 2.0 * number * round * once + round * round * twice);
        }
        moments
    }

    pub fn finish(&self) -> f64 {
        self.wins.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.turns / self.finish()
    }

    pub fn sd(&self) -> f64 {
        (self.squares / self.finish() - self.mean() * self.mean()).max(0.0).sqrt()
    }
}

/// How far [`Moments`] can be from the truth.
#[derive(Clone, Copy, Debug)]
pub(super) struct MomentErrors {
    pub chance: f64,
    pub mean: f64,
}

impl MomentErrors {
    /// After `turns` turns, each of whose arithmetic can be wrong by the share `rounding`.
    pub fn new(moments: &Moments, turns: usize, decay: Decay, rounding: f64) -> Self {
        let Decay { before, factor, slowest, residual, .. } = decay;
        let misplaced = residual / (1.0 - factor);
        let outlasting = if residual > 0.0 { ((residual / before).ln() / slowest.ln()).max(0.0) } else { 0.0 };
        let rounds = 1.0 / (1.0 - factor) + outlasting + 1.0 / (1.0 - slowest);
        let latest = turns as f64 + moments.wins.len() as f64 * rounds;
        // A chance on turn n has n turns' rounding in it, and the sums have one more rounding for each turn.
        let summing = (turns + 16) as f64 * f64::EPSILON;
        let chance = misplaced + rounding * moments.turns + summing * moments.finish();
        let length = misplaced * latest + rounding * moments.squares + summing * moments.turns;
        let min_finish = moments.finish() - chance;
        let mean = if min_finish > 0.0 { (length + moments.mean() * chance) / min_finish } else { f64::INFINITY };
        // The margin covers the rounding of the bounds themselves.
        Self { chance: 1.001 * chance, mean: 1.001 * mean }
    }
}
