//! The joint game as a space of positions, each with the mover's choices and their successors. No strategy is in it.

mod encoding;
mod nodes;
mod rest;

use dicerace_core::rules::{Ending, Game, Outcome, Position, Seat, Standings, State, Token};
pub(super) use encoding::Encoding;
pub(super) use nodes::Nodes;
pub(super) use rest::RestCode;

/// An estimate is only an upper bound, so a game that seems too large is explored this far before it is refused.
pub(super) const PROBE_EDGES: usize = 1_000_000;

pub(super) struct Space<'a> {
    pub game: &'a Game,
    pub encoding: Encoding,
    /// The states that a token can be in.
    pub states: Vec<State>,
    /// By state: the most turns that a token there can have to miss.
    max_skip: Vec<Option<u32>>,
    /// The key of the position where play begins.
    pub opening: u64,
}

impl<'a> Space<'a> {
    /// The positions of tokens that begin at `opening` and move by `outcomes`, which may leave out choices that
    /// nobody makes. With `choose_alike`, what a seat chooses does not depend on which seat it is.
    pub fn new<I: Iterator<Item = Outcome>>(
        game: &'a Game,
        opening: &Position,
        outcomes: impl Fn(State) -> I,
        choose_alike: bool,
    ) -> Self {
        let max_skip = game.reachable_tokens(&opening.tokens, outcomes);
        let states = game.states().filter(|state| max_skip[state.index()].is_some()).collect();
        let encoding = Encoding::new(game, &max_skip, opening, choose_alike);
        // Keys overflow in a space that is too large to explore, which is for the caller to refuse.
        let opening = if encoding.has_keys() { encoding.key(opening) } else { 0 };
        Self { game, encoding, states, max_skip, opening }
    }

    /// Every token that a seat can have.
    pub fn tokens(&self, seat: Seat) -> impl Iterator<Item = Token> {
        let game = self.game;
        let own =
            self.states.iter().filter(move |&&state| game.seat_of(state).index() == seat.index() % game.seat_kinds());
        let skipping = |&state: &State| {
            (0..=self.max_skip[state.index()].unwrap_or(0)).map(move |skip| Token { skip, ..Token::new(state) })
        };
        own.flat_map(skipping).chain(self.encoding.can_lose.then_some(encoding::ended(Ending::Out)))
    }

    pub fn digit(&self, token: Token) -> usize {
        self.encoding.digit(&token) as usize
    }

    pub fn cursor(&self, key: u64) -> Cursor<'_> {
        let mut position = self.encoding.blank();
        self.encoding.read(self.game, key, &mut position);
        Cursor { space: self, next: position.clone(), position }
    }
}

/// One position of a space at a time, so that exploring allocates nothing.
pub(super) struct Cursor<'a> {
    space: &'a Space<'a>,
    /// Wherever seats play alike, its mover is the first seat.
    pub position: Position,
    next: Position,
}

/// Where a move or a missed turn leads.
pub(super) struct Successor {
    /// The next position's key, or how the game has been won.
    pub key: Result<u64, Standings>,
    pub turn_over: bool,
}

impl Cursor<'_> {
    #[inline]
    pub fn go_to(&mut self, key: u64) {
        self.space.encoding.read(self.space.game, key, &mut self.position);
    }

    /// What follows an outcome of the mover's choice, or the missed turn.
    #[inline]
    pub fn successor(&mut self, outcome: Option<Outcome>) -> Successor {
        self.next.copy_from(&self.position);
        let advance = self.next.advance(self.space.game, outcome);
        let standings = if advance.won { self.next.standings(self.space.game) } else { None };
        let key = standings.map_or_else(|| Ok(self.space.encoding.key(&self.next)), Err);
        Successor { key, turn_over: advance.turn_over }
    }
}
