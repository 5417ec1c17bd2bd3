//! A lone player's decision process, worked out once as the game loads.
//!
//! A state offers choices, and a choice has outcomes with whole weights. Each outcome is a cell of the table.

mod builder;

use std::ops::Range;
use std::sync::Arc;

pub(super) use builder::TableBuilder;

use super::{ActionId, Extra, Next, Outcome, State, Swap};

const WON: u32 = u32::MAX;
const OUT: u32 = u32::MAX - 1;

/// Something that a player can choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Decision {
    Action(ActionId),
    /// To an optional rule.
    Answer(bool),
    /// The move at this place among those that several tokens may make.
    Token(usize),
    /// A card from a rule's deck. It is never one of several, but its chances depend on the position.
    Draw,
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

/// A choice that is offered, and the chance that follows it: outcomes with whole weights.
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

    /// The outcome at this place among the weights.
    #[inline(always)]
    pub fn outcome(self, place: usize) -> Outcome {
        self.table.outcome(self.first_cell + place)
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

/// The choices that a mover is offered, in menu order, or some of them.
#[derive(Clone, Debug)]
pub struct Offers<'a> {
    table: &'a MoveTable,
    state: State,
    first_cell: usize,
    slots: &'a [Slot],
    places: Range<usize>,
}

impl<'a> Offers<'a> {
    /// The mover's state.
    #[inline]
    pub fn state(&self) -> State {
        self.state
    }

    /// Their places among all that are offered.
    #[inline]
    pub fn places(&self) -> Range<usize> {
        self.places.clone()
    }

    /// The offer at this place among all that are offered.
    #[inline]
    pub fn at(&self, place: usize) -> Offer<'a> {
        let Slot { decision, first_column, ref distribution } = self.slots[place];
        Offer { table: self.table, first_cell: self.first_cell + first_column, decision, distribution }
    }

    /// Just the offer at this place.
    #[inline]
    pub fn only(self, place: usize) -> Self {
        Self { places: place..place + 1, ..self }
    }

    #[inline]
    pub fn place_of(&self, decision: Decision) -> Option<usize> {
        self.slots.iter().position(|slot| slot.decision == decision)
    }

    /// Offers that have the same cells are the same choices, with the same outcomes.
    #[inline]
    pub fn cells(&self) -> Range<usize> {
        self.at(self.places.start).cells().start..self.at(self.places.end - 1).cells().end
    }

    /// How a move by any of them can end.
    #[inline]
    pub fn outcomes(self) -> impl Iterator<Item = Outcome> + 'a {
        self.cells().map(|cell| self.table.outcome(cell))
    }

    #[inline]
    pub fn successors(self) -> impl Iterator<Item = Next> + 'a {
        self.table.successors_in(self.cells())
    }
}

impl<'a> Iterator for Offers<'a> {
    type Item = Offer<'a>;

    #[inline]
    fn next(&mut self) -> Option<Offer<'a>> {
        self.places.next().map(|place| self.at(place))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.places.size_hint()
    }
}

impl ExactSizeIterator for Offers<'_> {}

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
    /// By cell: a place in `extras` plus one, or 0. Likewise left empty.
    extra_of: Vec<u32>,
    extras: Vec<Extra>,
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

    /// The choices in a state. There is at least one.
    #[inline(always)]
    pub fn offers(&self, state: State) -> Offers<'_> {
        let (first_cell, slots) = match self.rows.get(state.index()) {
            Some(row) => (row.first_cell as usize, &self.layouts[row.layout as usize]),
            None => (state.index() * self.width, &self.layouts[0]),
        };
        Offers { table: self, state, first_cell, slots, places: 0..slots.len() }
    }

    /// The cells of all a state's offers.
    #[inline]
    pub fn cells(&self, state: State) -> Range<usize> {
        self.offers(state).cells()
    }

    #[inline(always)]
    pub fn outcome(&self, cell: usize) -> Outcome {
        let effects = self.effects.get(cell).copied().unwrap_or(0);
        let swap = (effects & 6 != 0).then_some(if effects & 2 != 0 { Swap::Leader } else { Swap::Last });
        let extra = self.extra_of.get(cell).and_then(|&place| self.extras.get((place as usize).wrapping_sub(1)));
        let extra = extra.copied().unwrap_or_default();
        Outcome { next: unpack(self.successors[cell]), skip: effects >> 3, again: effects & 1 == 1, swap, extra }
    }

    #[inline]
    fn successors_in(&self, cells: Range<usize>) -> impl Iterator<Item = Next> {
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
