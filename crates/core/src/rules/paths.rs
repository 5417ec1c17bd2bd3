//! Where play can lead a token, and whether it can still win: what solvers need to know of rivals and holds.

use super::graph::{Reversed, reachable, spread_backwards};
use super::{Game, Next, Occupied, Outcome, Seat, State, Token};

#[doc(hidden)]
impl Game {
    /// Whether one token can change what happens to another.
    pub fn tokens_interact(&self) -> bool {
        let can_meet = self.board.occupied != Occupied::Share || self.has_holds() || !self.protected.is_empty();
        can_meet
            || self.tokens_exchange_squares()
            || self.contexts.rival
            || self.sends_rivals()
            || self.needs_positions()
    }

    pub fn sends_rivals(&self) -> bool {
        self.rules.iter().any(|rule| rule.rival_to.is_some())
    }

    /// Whether this many seats are evenly spaced on the board, so that passing the turn is as good as renumbering them.
    pub fn routes_are_alike(&self, seats: usize) -> bool {
        self.board.ring.is_none_or(|ring| (ring.arms as usize).is_multiple_of(seats))
    }

    /// Whether tokens can exchange squares, so that a square which one can reach is open to all.
    pub fn tokens_exchange_squares(&self) -> bool {
        self.board.occupied == Occupied::Swap || !self.rivals_matter_only_where_met()
    }

    /// Whether a move heeds only the rivals on the square where it begins or ends, and deals with each of them alike.
    pub fn rivals_matter_only_where_met(&self) -> bool {
        self.rules.iter().all(|rule| rule.swap.is_none())
    }

    /// Whether a rule can put a player out.
    pub fn can_lose(&self) -> bool {
        self.rules.iter().any(|rule| rule.lose)
    }

    /// Whether the rules have the means to stop this many tokens all at once.
    pub fn could_stop_all(&self, seats: usize) -> bool {
        self.can_lose() || self.holding.iter().filter(|&&holds| holds).count() >= seats
    }

    /// Whether the rules have any means to end a game with no winner.
    pub fn may_go_unwon(&self, seats: usize) -> bool {
        self.could_stop_all(seats) || self.states().any(|state| !self.has_path(state))
    }

    /// What a move comes to for a token with no rivals: nobody will free it from a holding square.
    #[inline]
    pub fn when_alone(&self, next: Next) -> Next {
        match next {
            Next::State(state) if self.has_holds() && self.holds(self.square_of(state)) => Next::OUT,
            _ => next,
        }
    }

    /// By state: whether `successors` lead to the goal.
    pub fn paths_to_goal<I: Iterator<Item = Next>>(&self, successors: impl Fn(State) -> I) -> Vec<bool> {
        let states = self.state_count();
        let mut has_path: Vec<bool> = (0..states + 2).map(|place| place == Next::WON.place(states)).collect();
        let onward = |place: u32| {
            let state = ((place as usize) < states).then(|| State::new(place as usize));
            state.into_iter().flat_map(&successors).map(|next| next.place(states) as u32)
        };
        spread_backwards(&mut has_path, onward);
        has_path.truncate(states);
        has_path
    }

    /// As [`Self::paths_to_goal`], with any help that rivals can give. While no token has one, nobody can win.
    pub fn paths_among_rivals<I: Iterator<Item = Next>>(&self, successors: impl Fn(State) -> I) -> Vec<bool> {
        let successors = |state| with_setbacks(self, state, successors(state));
        if !others_make_new_states(self) {
            return self.paths_to_goal(successors);
        }
        // Any token may come by any square that one can reach, so only squares can be ruled out.
        let (goal, square) = (self.board.size(), |state| self.board.index(self.square_of(state)));
        let edges = self.states().flat_map(|state| {
            let onward = successors(state).filter(|&next| next != Next::OUT);
            onward.map(move |next| (square(state), next.state().map_or(goal, square)))
        });
        let edges = Reversed::new(edges);
        let has_path = reachable(goal as usize + 1, [goal], |to| edges.sources(to));
        let sent_to = (0..self.table.len()).filter_map(|cell| self.table.outcome(cell).extra.rival_to.get());
        let is_helped = self.sends_rivals() && { sent_to }.any(|square| has_path[square as usize]);
        self.states().map(|state| is_helped || has_path[square(state) as usize]).collect()
    }

    /// Whether moves may lead from this state to the goal, holds aside. With no move table, none is ruled out.
    #[inline]
    pub fn has_path(&self, state: State) -> bool {
        let find = || match self.table.len() {
            0 => vec![true; self.state_count()],
            _ => self.paths_among_rivals(|state| self.table.successors(state)),
        };
        self.has_path.get_or_init(find)[state.index()]
    }

    /// By state: whether `successors` lead there from `starts`.
    pub fn reachable_alone<I: Iterator<Item = Next>>(
        &self,
        starts: impl IntoIterator<Item = State>,
        successors: impl Fn(State) -> I,
    ) -> Vec<bool> {
        let node = |state: State| state.index() as u32;
        reachable(self.state_count(), starts.into_iter().map(node), |from| {
            successors(State::new(from as usize)).filter_map(Next::state).map(node)
        })
    }

    /// By state: whether any choices and throws lead there from the start, or from `others`.
    pub fn reachable_from_start(&self, others: &[State]) -> Vec<bool> {
        let starts = (0..self.seat_kinds()).map(|seat| self.opening_state(Seat::new(seat), self.board.start));
        let starts = starts.chain(others.iter().copied());
        reachable_states(self, starts, |state| self.table.successors(state))
    }

    /// By state: the most turns that a token there can have to miss, or `None` if no token can be there.
    pub fn reachable_tokens<I: Iterator<Item = Outcome>>(
        &self,
        opening: &[Token],
        outcomes: impl Fn(State) -> I,
    ) -> Vec<Option<u32>> {
        // A move that is open may yet be blocked, or swap a rival to where it began.
        let starts =
            opening.iter().flat_map(|token| [token.state, self.placed(token.state, self.square_of(token.state))]);
        let reached = reachable_states(self, starts, |state| outcomes(state).map(|outcome| outcome.next));
        let mut max_skip: Vec<Option<u32>> = reached.iter().map(|&reached| reached.then_some(0)).collect();
        let arrivals = (self.states().filter(|state| reached[state.index()] && self.table.has_effects()))
            .flat_map(&outcomes)
            .map(|outcome| (outcome.next.state(), outcome.skip));
        let mut longest = 0;
        for (state, skip) in arrivals.chain(opening.iter().map(|token| (Some(token.state), token.skip))) {
            if let Some(state) = state {
                max_skip[state.index()] = max_skip[state.index()].max(Some(skip));
            }
            longest = longest.max(skip);
        }
        // A displaced token takes its turns to miss along.
        let goes_anywhere = self.tokens_exchange_squares() || self.sends_rivals() || self.has_several_tokens();
        for state in self.states().filter(|state| reached[state.index()] && longest > 0) {
            if goes_anywhere && self.is_waiting(state) || bumped(self, state) == Some(state) {
                max_skip[state.index()] = Some(longest);
            }
        }
        if self.beyond_lone_moves.is_some() {
            self.states().filter(|&state| !self.can_be_left_in(state)).for_each(|state| max_skip[state.index()] = None);
        }
        max_skip
    }

    /// Whether a position's token can have this state. Other rows of the table serve only within a move.
    pub fn can_be_left_in(&self, state: State) -> bool {
        let is_seat = !self.has_several_tokens() || self.square_of(state) == self.board.start;
        self.question_of(state).is_some() || is_seat && self.context_of(state) == 0
    }
}

/// The state that a rival can bump a token to.
fn bumped(game: &Game, state: State) -> Option<State> {
    (game.board.occupied == Occupied::Bump).then(|| game.placed(state, game.board.start))
}

/// `successors`, and where else rivals can leave a token without exchanging squares: bumped, or blocked with the
/// variables that its move has set.
fn with_setbacks(game: &Game, state: State, successors: impl Iterator<Item = Next>) -> impl Iterator<Item = Next> {
    let is_blockable =
        (game.board.occupied == Occupied::Block || !game.protected.is_empty()) && !game.has_only_squares();
    let blocked = move |next: Next| Some(game.placed(next.state().filter(|_| is_blockable)?, game.square_of(state)));
    let moved = successors.flat_map(move |next| [next].into_iter().chain(blocked(next).map(Next::State)));
    moved.chain(bumped(game, state).map(Next::State))
}

/// Whether other tokens can lead one to a state that its own moves would not, beyond the setbacks.
fn others_make_new_states(game: &Game) -> bool {
    let keeps_turn = game.board.capture_again && game.variables.iter().any(|variable| variable.each_turn.is_some());
    let heeds_others = game.contexts.rival || game.sends_rivals() || game.has_several_tokens();
    heeds_others || keeps_turn || !game.has_only_squares() && game.tokens_exchange_squares()
}

/// As [`Game::reachable_alone`], and wherever rivals can put a token. It may allow more, but never less.
fn reachable_states<I: Iterator<Item = Next>>(
    game: &Game,
    starts: impl IntoIterator<Item = State>,
    successors: impl Fn(State) -> I,
) -> Vec<bool> {
    if others_make_new_states(game) {
        return vec![true; game.state_count()];
    }
    game.reachable_alone(starts, |state| with_setbacks(game, state, successors(state)))
}
