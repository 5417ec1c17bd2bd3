//! A token's state: all that its future depends on, rivals and turns to miss aside.

use super::chance::Input;
use super::ids::ActionId;
use super::variable::{Packed, Packing};

/// A square, a seat and its variables, or else a question left open in mid-move.
///
/// It is a dense index, in ascending order of square, with the questions last. In a game that has nothing but squares
/// it is the square's own, so such a game pays nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(u32);

impl State {
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A move that has come as far as an optional rule, or a rule's deck.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The state in which the move began.
    pub origin: State,
    pub action: ActionId,
    /// Its place among the action's throws.
    pub throw: u32,
    pub inputs: Box<[Input]>,
}

/// What each [`State`] stands for.
#[derive(Debug, Default)]
pub(super) struct States {
    pub packing: Packing,
    /// The states in which an action is chosen, which come before the questions.
    pub before_move: usize,
    /// Their squares, counted from the lowest, and the rest of them. While it is empty, every combination is a state.
    pub listed: Vec<(u32, Packed)>,
    /// By square and seat: what `each_turn` gives. Empty if no variable has it and there is one context.
    pub each_turn: Vec<Packed>,
    /// In ascending order of their origins.
    pub questions: Vec<Question>,
}

impl States {
    #[inline]
    pub fn question(&self, state: State) -> Option<&Question> {
        self.questions.get(state.index().checked_sub(self.before_move)?)
    }

    /// For a question, these are as they were when the move began.
    #[inline]
    pub fn parts(&self, state: State) -> (u32, Packed) {
        let State(index) = self.question(state).map_or(state, |question| question.origin);
        match self.packing.count() {
            1 => (index, Packed(0)),
            count if self.listed.is_empty() => (index / count, Packed(index % count)),
            _ => self.listed[index as usize],
        }
    }

    /// Out of line, so that games with nothing but squares keep their loops small.
    #[inline(never)]
    pub fn square(&self, state: State) -> u32 {
        self.parts(state).0
    }

    #[inline]
    pub fn find(&self, square: u32, packed: Packed) -> Option<State> {
        if self.listed.is_empty() {
            Some(State(square * self.packing.count() + packed.0))
        } else {
            self.listed.binary_search(&(square, packed)).ok().map(State::new)
        }
    }

    /// `packed` as a turn begins on this square.
    #[inline]
    pub fn refreshed(&self, square: u32, packed: Packed) -> Packed {
        if self.each_turn.is_empty() {
            return packed;
        }
        let place = (square * self.packing.seats) as usize + self.packing.seat(packed).index();
        self.packing.refreshed(packed, self.each_turn[place])
    }

    /// The state as a turn begins on this square. What lasts of any state's values is a state on every square.
    #[inline]
    pub fn waiting(&self, square: u32, packed: Packed) -> State {
        self.find(square, self.refreshed(square, packed)).expect("these values were listed for every square")
    }
}
