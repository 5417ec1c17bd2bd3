//! Moving jumps one at a time, towards a length and good looks.

use dicerace_core::play::Generator;

use super::looks::JumpLooks;
use super::surrogate::{IndexJump, Surrogate};

/// Places tried for a jump in one step of shaping.
const SAMPLES: usize = 100;
/// Moves after which the surrogate is built again, before rounding adds up.
const MOVES_BETWEEN_REBUILDS: usize = 64;
/// In tuning, moving one more jump is as bad as shifting one by this many boards.
const COST_OF_MOVING: f64 = 3.0;

/// One jump put somewhere else.
#[derive(Clone, Copy, Debug)]
pub(super) struct JumpChange {
    slot: usize,
    jump: IndexJump,
    pub mean: f64,
    /// How much worse it makes the board, its length aside.
    pub cost: f64,
}

/// What came of trying every place for every jump.
#[derive(Debug, Default)]
pub(super) struct Scan {
    /// The best of those that are near enough.
    pub hit: Option<JumpChange>,
    pub nearest: Option<JumpChange>,
    /// Whether some make the game too short and some too long.
    pub brackets: bool,
    pub tried: u64,
}

pub(super) struct JumpSearch {
    bare: Surrogate,
    surrogate: Surrogate,
    looks: JumpLooks,
    pub jumps: Vec<IndexJump>,
    goes_up: Vec<bool>,
    /// In tuning, where each jump was.
    original: Option<Vec<IndexJump>>,
    /// By square: whether a jump may end there.
    is_open: Vec<bool>,
    generator: Generator,
    moves: usize,
}

impl JumpSearch {
    /// With no jump placed yet, unless there are `original` ones.
    pub fn new(
        bare: Surrogate,
        looks: JumpLooks,
        goes_up: Vec<bool>,
        original: Option<Vec<IndexJump>>,
        is_open: Vec<bool>,
        seed: u64,
    ) -> Self {
        let jumps = original.clone().unwrap_or_else(|| vec![IndexJump { from: 0, to: 0 }; goes_up.len()]);
        let (surrogate, generator) = (bare.clone(), Generator::new(seed));
        let mut search = Self { bare, surrogate, looks, jumps, goes_up, original, is_open, generator, moves: 0 };
        search.rebuild();
        search
    }

    pub fn mean(&self) -> f64 {
        self.surrogate.mean()
    }

    pub fn is_complete(&self) -> bool {
        self.jumps.iter().all(|jump| jump.from != jump.to)
    }

    /// The jumps as they would be after a change.
    pub fn after(&self, change: JumpChange) -> Vec<IndexJump> {
        let mut jumps = self.jumps.clone();
        jumps[change.slot] = change.jump;
        jumps
    }

    pub fn apply(&mut self, JumpChange { slot, jump, .. }: JumpChange) {
        let old = std::mem::replace(&mut self.jumps[slot], jump);
        self.moves += 1;
        if self.moves.is_multiple_of(MOVES_BETWEEN_REBUILDS) {
            return self.rebuild();
        }
        self.surrogate.redirect(old.from, old.to, old.from);
        self.surrogate.redirect(jump.from, jump.from, jump.to);
    }

    /// Ladders go first, since one may be the only way past some chutes.
    fn rebuild(&mut self) {
        self.surrogate.clone_from(&self.bare);
        let (ladders, chutes): (Vec<IndexJump>, Vec<IndexJump>) =
            self.jumps.iter().partition(|jump| jump.to > jump.from);
        ladders.into_iter().chain(chutes).for_each(|IndexJump { from, to }| self.surrogate.redirect(from, from, to));
    }

    /// By square: whether this jump may have an end there.
    fn free_squares(&self, slot: usize) -> Vec<bool> {
        let mut is_free = self.is_open.clone();
        let others = self.jumps.iter().enumerate().filter(|&(place, jump)| place != slot && jump.from != jump.to);
        others.for_each(|(_, jump)| (is_free[jump.from], is_free[jump.to]) = (false, false));
        is_free
    }

    /// Tuning accepts any ugliness that meets the length, so it is kept from the worst outright.
    fn allows(&self, slot: usize, jump: IndexJump) -> bool {
        self.original
            .as_ref()
            .is_none_or(|original| original[slot] == jump || self.looks.is_drawable(&self.jumps, slot, jump))
    }

    fn cost(&self, slot: usize, jump: IndexJump) -> f64 {
        let ugliness = self.looks.ugliness(&self.jumps, slot, jump);
        let Some(was) = self.original.as_ref().map(|original| original[slot]) else { return ugliness };
        let shift = (was.from.abs_diff(jump.from) + was.to.abs_diff(jump.to)) as f64;
        if jump == was { 0.0 } else { COST_OF_MOVING * self.is_open.len() as f64 + shift + 3.0 * ugliness }
    }

    /// Gives every jump a step of [`Self::shape`], in which it may stay.
    pub fn shape_all(&mut self, aim: f64, weight: f64, noise: f64) {
        (0..self.jumps.len()).for_each(|slot| self.shape(slot, aim, weight, noise, true));
    }

    /// Moves some jump, so that the next scan meets other lengths.
    pub fn perturb(&mut self, aim: f64) {
        let slot = self.generator.below(self.jumps.len() as u64) as usize;
        self.shape(slot, aim, 30.0, 2.0, false);
    }

    /// Puts one jump in the best of some random places. Missing `aim` by all of itself costs `weight`.
    fn shape(&mut self, slot: usize, aim: f64, weight: f64, noise: f64, may_stay: bool) {
        let (old, is_free, mut generator) = (self.jumps[slot], self.free_squares(slot), self.generator.clone());
        let Some(lifted) = self.surrogate.without(old) else { return };
        let miss = |mean: f64| weight * (mean - aim).abs() / mean.min(aim);
        let is_placed = old.from != old.to;
        let mut least = if may_stay && is_placed { self.cost(slot, old) + miss(self.mean()) } else { f64::INFINITY };
        let mut best = None;
        let mut below = |bound: usize| generator.below(bound as u64) as usize;
        for sample in 0..if is_placed { SAMPLES } else { 20 * SAMPLES } {
            // Half are near where it is, and half anywhere.
            let mut near = |square: usize, reach: usize| (square + below(2 * reach + 1)).saturating_sub(reach);
            let (from, to) = match is_placed && sample % 2 == 0 {
                true => (near(old.from, 4), near(old.to, 12)),
                false => (below(is_free.len()), below(is_free.len())),
            };
            let (low, high) = (from.min(to), from.max(to));
            let jump =
                if self.goes_up[slot] { IndexJump { from: low, to: high } } else { IndexJump { from: high, to: low } };
            let fits = high < is_free.len() && is_free[low] && is_free[high] && jump != old && self.allows(slot, jump);
            if !fits || !self.looks.reach(jump.from, self.goes_up[slot]).contains(&jump.to) {
                continue;
            }
            let Some(mean) = lifted.means_from(jump.from)(jump.to).filter(|&mean| miss(mean) < least + noise) else {
                continue;
            };
            let cost = self.cost(slot, jump) + miss(mean) - noise * below(1024) as f64 / 1024.0;
            if cost < least {
                (least, best) = (cost, Some(JumpChange { slot, jump, mean, cost }));
            }
        }
        self.generator = generator;
        best.into_iter().for_each(|change| self.apply(change));
    }

    /// Tries every place for every jump. A hit is within `window` of `aim`, and is a board that `is_new`.
    pub fn scan(&self, aim: f64, window: f64, is_new: impl Fn(&[IndexJump]) -> bool) -> Scan {
        let (mut scan, mut least_miss) = (Scan::default(), f64::INFINITY);
        let (mut has_shorter, mut has_longer) = (false, false);
        for (slot, &old) in self.jumps.iter().enumerate() {
            let Some(lifted) = self.surrogate.without(old) else { continue };
            let (is_free, old_cost) = (self.free_squares(slot), self.cost(slot, old));
            for from in (0..is_free.len()).filter(|&from| is_free[from]) {
                let (mean_to, reach) = (lifted.means_from(from), self.looks.reach(from, self.goes_up[slot]));
                scan.tried += reach.len() as u64;
                for (to, mean) in reach.filter(|&to| is_free[to]).filter_map(|to| Some((to, mean_to(to)?))) {
                    (has_shorter, has_longer) = (has_shorter | (mean <= aim), has_longer | (mean >= aim));
                    let miss = (mean - aim).abs();
                    if miss > window && miss >= least_miss || !self.allows(slot, IndexJump { from, to }) {
                        continue;
                    }
                    let change = JumpChange { slot, jump: IndexJump { from, to }, mean, cost: 0.0 };
                    if miss < least_miss {
                        (least_miss, scan.nearest) = (miss, Some(change));
                    }
                    if miss <= window {
                        let change = JumpChange { cost: self.cost(slot, change.jump) - old_cost, ..change };
                        if scan.hit.is_none_or(|hit| change.cost < hit.cost) && is_new(&self.after(change)) {
                            scan.hit = Some(change);
                        }
                    }
                }
            }
        }
        Scan { brackets: has_shorter && has_longer, ..scan }
    }
}
