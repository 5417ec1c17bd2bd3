//! Where every move of a game ends: the one form that solvers and samplers read.

use std::ops::Range;

/// How a move ends for a token that is alone on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Outcome {
    /// The square's dense index; the board's size for the goal.
    pub to: u32,
    pub skip: u32,
    pub again: bool,
}

impl Outcome {
    /// The turns that a lone player uses up: none while the turn goes on, and the missed ones too.
    pub fn turns(self) -> u32 {
        if self.again { 0 } else { 1 + self.skip }
    }
}

/// One row for each square, holding every throw of every action in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct MoveTable {
    width: usize,
    destinations: Vec<u32>,
    /// `skip << 1 | again`. Left empty by the many games that have neither, which halves the table.
    effects: Vec<u32>,
}

impl MoveTable {
    pub(super) fn new(squares: u32, width: usize) -> Self {
        Self { width, destinations: Vec::with_capacity(squares as usize * width), effects: Vec::new() }
    }

    pub(super) fn push(&mut self, outcome: Outcome) {
        if outcome.skip > 0 || outcome.again {
            self.effects.resize(self.destinations.len(), 0);
            self.effects.push(outcome.skip << 1 | u32::from(outcome.again));
        }
        self.destinations.push(outcome.to);
    }

    /// The number of moves in the whole table.
    pub fn len(&self) -> usize {
        self.destinations.len()
    }

    /// Whether any move skips a turn or moves again.
    pub fn has_effects(&self) -> bool {
        !self.effects.is_empty()
    }

    /// Where the given columns of a square's row lie in the table.
    #[inline]
    pub fn cells(&self, square: u32, columns: Range<usize>) -> Range<usize> {
        let row = square as usize * self.width;
        row + columns.start..row + columns.end
    }

    #[inline]
    pub fn outcome(&self, cell: usize) -> Outcome {
        let effects = self.effects.get(cell).copied().unwrap_or(0);
        Outcome { to: self.destinations[cell], skip: effects >> 1, again: effects & 1 == 1 }
    }

    #[inline]
    pub fn destinations(&self, cells: Range<usize>) -> &[u32] {
        &self.destinations[cells]
    }

    /// Where any move from this square can end.
    #[inline]
    pub fn row(&self, square: u32) -> &[u32] {
        self.destinations(self.cells(square, 0..self.width))
    }
}
