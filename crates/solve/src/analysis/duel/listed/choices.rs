//! Choices as weighted edges, and what each is worth.

use std::ops::Range;

/// Set in a target whose value is the rival's, and so counts against the mover.
pub(super) const FLIPS: u32 = 1 << 31;

#[derive(Default)]
pub(super) struct Choices {
    /// Each one's first edge, and the place of its edges' chances in `chances`.
    list: Vec<(u32, u32)>,
    pub targets: Vec<u32>,
    pub chances: Vec<Box<[f64]>>,
}

impl Choices {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Makes a choice of the last targets, with the chances at this place.
    pub fn end_choice(&mut self, chances: u32) {
        self.list.push(((self.targets.len() - self.chances[chances as usize].len()) as u32, chances));
    }

    /// The edges of some choices of one node, which lie together.
    pub fn edges(&self, choices: Range<usize>) -> Range<usize> {
        let first_edge = |choice: usize| self.list.get(choice).map_or(self.targets.len(), |at| at.0 as usize);
        first_edge(choices.start)..first_edge(choices.end)
    }

    pub fn target(&self, edge: usize) -> usize {
        (self.targets[edge] & !FLIPS) as usize
    }

    /// A copy of some, in this order and with other targets.
    pub fn copied(&self, choices: impl Iterator<Item = usize>, mut renumbered: impl FnMut(u32) -> u32) -> Self {
        let mut copy = Self { chances: self.chances.clone(), ..Self::default() };
        for choice in choices {
            copy.targets.extend(self.targets[self.edges(choice..choice + 1)].iter().map(|&target| renumbered(target)));
            copy.end_choice(self.list[choice].1);
        }
        copy
    }

    /// Bounds on what a choice is worth, from bounds on each node. They are widened by all that rounding could do.
    #[inline(always)]
    pub fn worth(&self, choice: usize, bounds: &[[f64; 2]]) -> [f64; 2] {
        let (first_edge, chances) = self.list[choice];
        let chances = &self.chances[chances as usize];
        let rounding = (chances.len() + 2) as f64 * f64::EPSILON / 2.0;
        let (mut low, mut high) = (-rounding, rounding);
        for (chance, &target) in chances.iter().zip(&self.targets[first_edge as usize..]) {
            let [target_low, target_high] = worth_of(target, bounds);
            (low, high) = (low + chance * target_low, high + chance * target_high);
        }
        [low, high]
    }
}

/// Bounds on what a target is worth to the mover.
#[inline(always)]
pub(super) fn worth_of(target: u32, bounds: &[[f64; 2]]) -> [f64; 2] {
    let [low, high] = bounds[(target & !FLIPS) as usize];
    if target & FLIPS == 0 { [low, high] } else { [-high, -low] }
}
