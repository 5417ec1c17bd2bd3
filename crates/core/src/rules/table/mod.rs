//! A lone player's decision process: the one form of the rules that solvers and samplers read.
//!
//! A state offers choices, and a choice has outcomes with whole weights. Each outcome is a cell of the table.

mod builder;

use std::ops::Range;
use std::sync::Arc;

pub(super) use builder::TableBuilder;

use super::ids::ActionId;
use super::outcome::{Next, Outcome, Swap};
use super::state::State;

const WON: u32 = u32::MAX;
const OUT: u32 = u32::MAX - 1;

/// Something that a player can choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Decision {
    Action(ActionId),
    /// To an optional rule.
    Answer(bool),
}

/// The weights of a choice's outcomes. Choices share a few of these.
#[derive(Debug)]
pub struct Distribution {
    /// Its place in the table's list of them, where the actions' own throws come first.
    pub id: usize,
    pub weights: Arc<[u64]>,
    /// At most 2⁵³.
    pub total: u64,
}

/// One choice's part of a row.
#[derive(Debug)]
struct Slot {
    decision: Decision,
    first_column: usize,
    distribution: Arc<Distribution>,
}

/// A choice that a state offers.
#[derive(Clone, Copy, Debug)]
pub struct Offer<'a> {
    table: &'a MoveTable,
    first_cell: usize,
    pub decision: Decision,
    pub distribution: &'a Distribution,
}

impl<'a> Offer<'a> {
    #[inline]
    pub fn cells(self) -> Range<usize> {
        self.first_cell..self.first_cell + self.distribution.weights.len()
    }

    /// Each outcome after its weight.
    #[inline]
    pub fn outcomes(self) -> impl Iterator<Item = (u64, Outcome)> + 'a {
        self.distribution.weights.iter().copied().zip(self.cells().map(|cell| self.table.outcome(cell)))
    }

    #[inline]
    pub fn successors(self) -> impl Iterator<Item = Next> + 'a {
        self.table.successors_in(self.cells())
    }
}

#[derive(Clone, Copy, Debug)]
struct Row {
    first_cell: u32,
    layout: u32,
}

#[derive(Debug, Default)]
pub struct MoveTable {
    distributions: Vec<Arc<Distribution>>,
    /// The kinds of row. The first offers every action with its own throws, and is `width` cells wide.
    layouts: Vec<Box<[Slot]>>,
    width: usize,
    /// By state. Left empty while every row has the first layout.
    rows: Vec<Row>,
    /// By cell: a state's index, [`WON`] or [`OUT`].
    successors: Vec<u32>,
    /// By cell: `skip << 3 | swap << 1 | again`. Left empty by the many games that have none, which halves the table.
    effects: Vec<u32>,
    has_choices: bool,
}

impl MoveTable {
    /// Whether any state offers more than one choice.
    pub fn has_choices(&self) -> bool {
        self.has_choices
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.successors.len()
    }

    /// Whether any move skips a turn, moves again or swaps.
    pub fn has_effects(&self) -> bool {
        !self.effects.is_empty()
    }

    pub fn distributions(&self) -> impl Iterator<Item = &Distribution> {
        self.distributions.iter().map(Arc::as_ref)
    }

    #[inline]
    fn row(&self, state: State) -> (usize, &[Slot]) {
        match self.rows.get(state.index()) {
            Some(row) => (row.first_cell as usize, &self.layouts[row.layout as usize]),
            None => (state.index() * self.width, &self.layouts[0]),
        }
    }

    #[inline]
    fn offer_in<'a>(&'a self, row: usize, slot: &'a Slot) -> Offer<'a> {
        let Slot { decision, first_column, ref distribution } = *slot;
        Offer { table: self, first_cell: row + first_column, decision, distribution }
    }

    /// The choices in a state, in menu order. There is at least one.
    #[inline]
    pub fn offers(&self, state: State) -> impl ExactSizeIterator<Item = Offer<'_>> + Clone {
        let (row, slots) = self.row(state);
        slots.iter().map(move |slot| self.offer_in(row, slot))
    }

    /// One of [`Self::offers`], by its place among them.
    #[inline]
    pub fn offer(&self, state: State, place: usize) -> Offer<'_> {
        let (row, slots) = self.row(state);
        self.offer_in(row, &slots[place])
    }

    /// The place of a decision among a state's offers, if it is there.
    #[inline]
    pub fn place_of(&self, state: State, decision: Decision) -> Option<usize> {
        self.row(state).1.iter().position(|slot| slot.decision == decision)
    }

    /// The cells of all a state's offers.
    #[inline]
    pub fn cells(&self, state: State) -> Range<usize> {
        let (row, slots) = self.row(state);
        row..slots.last().map_or(row, |slot| self.offer_in(row, slot).cells().end)
    }

    #[inline(always)]
    pub fn outcome(&self, cell: usize) -> Outcome {
        let effects = self.effects.get(cell).copied().unwrap_or(0);
        let swap = (effects & 6 != 0).then_some(if effects & 2 != 0 { Swap::Leader } else { Swap::Last });
        Outcome { next: unpack(self.successors[cell]), skip: effects >> 3, again: effects & 1 == 1, swap }
    }

    #[inline]
    pub fn successors_in(&self, cells: Range<usize>) -> impl Iterator<Item = Next> {
        self.successors[cells].iter().copied().map(unpack)
    }

    /// What any choice in this state can lead to.
    #[inline]
    pub fn successors(&self, state: State) -> impl Iterator<Item = Next> {
        self.successors_in(self.cells(state))
    }
}

#[inline]
fn unpack(successor: u32) -> Next {
    match successor {
        WON => Next::WON,
        OUT => Next::OUT,
        index => Next::State(State::new(index as usize)),
    }
}
