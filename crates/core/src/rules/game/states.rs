//! What a token's [`State`] stands for in a game, and the state that has given parts.

use serde_json::{Map, Value};

use super::Game;
use crate::rules::text::list;
use crate::rules::{
    ActionId, BuiltIn, Contexts, Input, Outcome, OwnStrategy, Question, Scope, Seat, Square, State, Throw, Values,
};

#[doc(hidden)]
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

    /// Whether it is also all there is to know in mid-move, because no move stops at a question.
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
        self.board.square(if is_square { state.index() as u32 } else { self.states.square(state) })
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

    /// What the rules read of other tokens in this state. It is 0 for a token that is alone.
    #[inline]
    pub fn context_of(&self, state: State) -> u32 {
        match self.states.packing.contexts() {
            1 => 0,
            contexts => self.states.parts(state).1.0 % contexts,
        }
    }

    /// A state that is no question, in another context. A state's contexts lie together.
    #[inline]
    pub(crate) fn with_context(&self, state: State, context: u32) -> State {
        State::new(state.index() - self.context_of(state) as usize + context as usize)
    }

    /// Whether a move depends on where the leading rival is.
    pub fn reads_rival(&self) -> bool {
        self.contexts.rival
    }

    /// The state from which a lone token moves while the leading rival is on this square.
    #[inline]
    pub fn facing(&self, state: State, rival: Square) -> State {
        if !self.contexts.rival || self.question_of(state).is_some() {
            return state;
        }
        let (lowest, last) = (self.board.lowest, Square(self.board.goal.0 - 1));
        self.with_context(state, Contexts::of_rival(&self.board, rival.clamp(lowest, last)))
    }

    /// What the rules take for `rival` in a lone token's state.
    pub fn rival_in(&self, state: State) -> Square {
        Contexts::rival_in(&self.board, self.context_of(state))
    }

    /// Where an outcome's `rival_to` sends the leading rival.
    #[inline]
    pub fn sends_to(&self, outcome: Outcome) -> Option<Square> {
        outcome.extra.rival_to.get().map(|index| self.board.square(index))
    }

    #[inline]
    pub(crate) fn scope_of(&self, state: State) -> Scope {
        let (board, square, context) = (&self.board, self.square_of(state), self.context_of(state));
        let mut scope = match self.has_only_squares() && self.variables.is_empty() {
            true => Scope::standing(square, Seat::FIRST, Values::new()),
            false => Scope::standing(square, self.seat_of(state), self.values_of(state)),
        };
        if !self.has_several_tokens() {
            scope.set(BuiltIn::Rival, Contexts::rival_in(board, context).0);
            scope.set(BuiltIn::Waiting, (square == board.start).into());
        } else if self.states.packing.contexts() > 1 {
            // A row for counts that cannot occur is never used, and must not make a fault.
            scope.set_counts(self.contexts.counts_in(board, context).possible(board, Some(square)));
        }
        scope
    }

    /// The state of a seat's token that begins the game on a square short of the goal.
    pub fn opening_state(&self, seat: Seat, square: Square) -> State {
        let values: Values =
            self.variables.iter().map(|variable| variable.starts[seat.index() % variable.starts.len()]).collect();
        self.states.waiting(self.board.index(square), self.states.packing.pack(seat, &values))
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

    /// The seat, variables and context of a state, as a clause to follow its square. Empty if there are none.
    pub fn beyond_square(&self, state: State) -> String {
        let seat = (self.seat_kinds() > 1).then(|| format!("seat = {}", self.seat_of(state).number()));
        let values = self.variables.iter().zip(self.values_of(state));
        let values = values.map(|(of, value)| format!("{} = {value}", of.name));
        let (scope, Contexts { rival, waiting, finished }) = (self.scope_of(state), self.contexts);
        let context = [
            (rival, "rival", BuiltIn::Rival),
            (waiting, "waiting", BuiltIn::Waiting),
            (finished, "finished", BuiltIn::Finished),
        ];
        let context = context.into_iter().filter(|&(is_read, ..)| is_read);
        let context = context.map(|(_, name, built_in)| format!("{name} = {}", scope.get(built_in)));
        let parts = list(seat.into_iter().chain(values).chain(context), "and");
        if parts.is_empty() { parts } else { format!(" with {parts}") }
    }

    /// The place among a lone token's offers of the one that a strategy chooses, if it does not read `rival`.
    pub fn chosen_by(&self, state: State, strategy: &OwnStrategy) -> usize {
        strategy.taken(&self.scope_of(state), self.table.offers(state))
    }

    /// One player's values by their variables' names, for JSON.
    pub fn named_values(&self, values: &[i64]) -> Map<String, Value> {
        self.variables.iter().zip(values).map(|(variable, &value)| (variable.name.clone(), value.into())).collect()
    }

    /// The state of a move that has come as far as a question, if its throw is one of the action's own.
    pub(crate) fn question_state(
        &self,
        origin: State,
        action: ActionId,
        throw: Throw,
        inputs: &[Input],
    ) -> Option<State> {
        let throw = self.action(action).place_of(throw, self.detail)? as u32;
        let questions = &self.states.questions;
        let first = questions
            .partition_point(|question| (question.origin, question.action, question.throw) < (origin, action, throw));
        let mut alike =
            questions[first..].iter().take_while(|at| (at.origin, at.action, at.throw) == (origin, action, throw));
        alike
            .position(|question| *question.inputs == *inputs)
            .map(|at| State::new(self.states.before_move + first + at))
    }
}
