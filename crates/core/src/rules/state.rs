//! A token's state: all that its future depends on, rivals and turns to miss aside.

use super::chance::Question;
use super::expr::{Scope, Values};
use super::game::Game;
use super::ids::{Seat, Square};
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

/// What each [`State`] stands for.
#[derive(Debug, Default)]
pub(super) struct States {
    pub packing: Packing,
    /// The states in which an action is chosen, which come before the questions.
    pub before_move: usize,
    /// Their squares, counted from the lowest, and the rest of them. While it is empty, every combination is a state.
    pub listed: Vec<(u32, Packed)>,
    /// By square and seat: what `each_turn` gives. Empty if no variable has it.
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
    fn square(&self, state: State) -> u32 {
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

impl Game {
    pub fn state_count(&self) -> usize {
        self.states.before_move + self.states.questions.len()
    }

    pub fn states(&self) -> impl DoubleEndedIterator<Item = State> + ExactSizeIterator + Clone + use<> {
        (0..self.state_count()).map(State::new)
    }

    /// The states in which an action is chosen on a square short of the goal.
    pub fn states_on(&self, square: Square) -> impl Iterator<Item = State> + use<> {
        let first_on = |index: u32| match &self.states.listed[..] {
            [] => index as usize * self.states.packing.count() as usize,
            listed => listed.partition_point(|&(on, _)| on < index),
        };
        let index = self.board.index(square);
        (first_on(index)..first_on(index + 1)).map(State::new)
    }

    /// Whether a token's square is all there is to know of it between moves.
    #[inline]
    pub fn has_only_squares(&self) -> bool {
        self.states.packing.count() == 1
    }

    /// Whether it is all there is to know at any time.
    #[inline]
    pub fn states_are_squares(&self) -> bool {
        self.has_only_squares() && self.states.questions.is_empty()
    }

    /// The number of seats that the rules tell apart: 1 unless they read `seat`. Further seats repeat them.
    pub fn seat_kinds(&self) -> usize {
        self.states.packing.seats as usize
    }

    /// Where a token in this state stands. While a question is open, that is where its move began.
    #[inline]
    pub fn square_of(&self, state: State) -> Square {
        let is_square = self.has_only_squares() && state.index() < self.states.before_move;
        self.board.square(if is_square { state.0 } else { self.states.square(state) })
    }

    /// The first seat whose token can be in this state.
    pub fn seat_of(&self, state: State) -> Seat {
        self.states.packing.seat(self.states.parts(state).1)
    }

    pub fn values_of(&self, state: State) -> Values {
        self.states.packing.values(self.states.parts(state).1)
    }

    pub fn question_of(&self, state: State) -> Option<&Question> {
        self.states.question(state)
    }

    /// Whether a token can be in this state between its turns.
    pub fn is_waiting(&self, state: State) -> bool {
        self.placed(state, self.square_of(state)) == state
    }

    #[inline]
    pub(super) fn scope_of(&self, state: State) -> Scope {
        match self.has_only_squares() && self.variables.is_empty() {
            true => Scope::standing(self.square_of(state), Seat::FIRST, Values::new()),
            false => Scope::standing(self.square_of(state), self.seat_of(state), self.values_of(state)),
        }
    }

    pub(super) fn start_values(&self) -> Values {
        self.variables.iter().map(|variable| variable.start).collect()
    }

    /// The state of a seat's token that begins the game on a square short of the goal.
    pub fn opening_state(&self, seat: Seat, square: Square) -> State {
        self.states.waiting(self.board.index(square), self.states.packing.pack(seat, &self.start_values()))
    }

    /// The state with these parts, if play can lead to it.
    pub fn state_with(&self, square: Square, seat: Seat, values: &[i64]) -> Option<State> {
        let in_range = self.variables.iter().zip(values).all(|(variable, &value)| variable.clamp(value) == value);
        let is_sound = in_range && values.len() == self.variables.len() && self.board.can_move_from(square);
        is_sound.then(|| self.states.find(self.board.index(square), self.states.packing.pack(seat, values)))?
    }

    /// The state in which a token waits for its next turn, once it is put on a square short of the goal.
    #[inline]
    pub fn placed(&self, state: State, square: Square) -> State {
        self.states.waiting(self.board.index(square), self.states.parts(state).1)
    }

    /// The values of a token on this square as its turn begins.
    pub(crate) fn values_as_turn_begins(&self, square: Square, seat: Seat, values: &[i64]) -> Values {
        let packing = &self.states.packing;
        packing.values(self.states.refreshed(self.board.index(square), packing.pack(seat, values)))
    }
}
