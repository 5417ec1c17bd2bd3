//! A move in a game of several tokens: the throw, the tokens that it lets move, and the move of one of them.

use super::{
    Advance, Counts, Ending, Game, Meeting, Occupied, Offers, Outcome, Position, Seat, Square, State, Token, TokenMove,
};

/// In place of a move's captures, once a wall has stopped it.
const STOPPED: u32 = 1 << 31;

impl Position {
    /// A seat's squares, least first, in a game of several tokens.
    #[inline]
    pub fn own(&self, game: &Game, seat: Seat) -> &[Square] {
        &self.rest.squares[seat.index() * game.board.tokens..][..game.board.tokens]
    }

    #[inline]
    fn own_mut(&mut self, game: &Game, seat: Seat) -> &mut [Square] {
        &mut self.rest.squares[seat.index() * game.board.tokens..][..game.board.tokens]
    }

    /// The moves that the mover must choose among, furthest ahead first. There are none until it has thrown.
    #[inline]
    pub fn token_moves(&self) -> &[TokenMove] {
        &self.rest.moves
    }

    /// The squares on which a seat's tokens stop its rivals.
    pub fn walls<'a>(&'a self, game: &'a Game, seat: Seat) -> impl Iterator<Item = Square> + 'a {
        let own = if game.has_several_tokens() { self.own(game, seat) } else { &[] };
        let stacks = own.chunk_by(Square::eq).filter(|stack| is_wall(game, stack, stack.len() - 1, stack[0]));
        stacks.map(|stack| stack[0]).filter(|&square| game.board.is_shared(square))
    }

    /// The place of the mover's state and context among those of one square.
    #[inline]
    fn row(&self, game: &Game) -> usize {
        let (board, count) = (&game.board, game.states.packing.count());
        let context = match game.states.packing.contexts() {
            1 => 0,
            _ => game.contexts.of_counts(board, Counts::of(board, self.own(game, self.mover))),
        };
        self[self.mover].state.index() - (board.index(board.start) * count) as usize + context as usize
    }

    #[inline]
    pub(super) fn offers_of_tokens<'a>(&self, game: &'a Game) -> Offers<'a> {
        let row = match self.rest.moves.len() {
            0 => self.row(game),
            moves => game.states.packing.count() as usize + moves - 1,
        };
        game.token_table.offers.offers(State::new(row))
    }

    /// Applies a throw, or the choice of a token. A throw that leaves no choice is played out at once.
    #[inline]
    pub(super) fn go_on_with_tokens(&mut self, game: &Game, outcome: Outcome) -> Advance {
        let pick = outcome.extra.pick.get().unwrap_or(0);
        if self.rest.thrown.is_some() {
            return self.move_token(game, self.rest.moves[pick as usize]);
        }
        self.throw(game, Some(pick));
        match self.rest.moves[..] {
            [] => {
                let mover = self.mover;
                (self.rest.thrown, self[mover].state) = (None, outcome.next.state().unwrap_or(self[mover].state));
                Advance::after(outcome)
            }
            [only] => self.move_token(game, only),
            _ => Advance { turn_over: false, ..Advance::TURN_OVER },
        }
    }

    /// The token's move that [`Self::advance`] would make with this outcome, if it would make any.
    pub fn token_move_by(&self, game: &Game, outcome: Outcome) -> Option<TokenMove> {
        let pick = outcome.extra.pick.get()?;
        if self.rest.thrown.is_some() {
            return Some(self.rest.moves[pick as usize]);
        }
        let mut thrown = self.clone();
        thrown.throw(game, Some(pick));
        if let [only] = thrown.rest.moves[..] { Some(only) } else { None }
    }

    /// Notes a throw, by its place among all the actions' throws, and lists the moves that it allows.
    pub fn throw(&mut self, game: &Game, throw: Option<u32>) {
        self.rest.thrown = throw;
        self.rest.moves.clear();
        let Some(throw) = throw else { return };
        let (board, row, mut moves) = (&game.board, self.row(game), std::mem::take(&mut self.rest.moves));
        let (own, mut last) = (self.own(game, self.mover), board.goal);
        for &from in own.iter().rev().filter(|&&from| std::mem::replace(&mut last, from) != from) {
            let state = State::new((board.index(from) * game.states.packing.count()) as usize + row);
            let hop = game.token_table.hop(state, throw);
            if hop.to != from && !(board.is_for_one(hop.to) && own.contains(&hop.to)) {
                moves.push(TokenMove { from, to: hop.to, landed: hop.landed, captures: 0, state, throw });
            }
        }
        if !moves.is_empty() {
            self.meet_rivals(game, &mut moves);
        }
        if let Some(must) = game.must.as_ref().filter(|_| moves.len() > 1) {
            let mut scope = self.scope(game);
            let mut meets = |&moved: &TokenMove| must.value(game.token_table.scope_of_move(&mut scope, moved)) != 0;
            if moves.iter().any(&mut meets) {
                moves.retain(meets);
            }
        }
        self.rest.moves = moves;
    }

    /// Counts each move's captures, and drops those that rivals stop.
    #[inline]
    fn meet_rivals(&self, game: &Game, moves: &mut Vec<TokenMove>) {
        let (board, mut met) = (&game.board, 0);
        for rival in self.seats().filter(|&seat| seat != self.mover && self[seat].ending.is_none()) {
            let (view, squares) = (board.view(self.mover, rival, self.tokens.len()), self.own(game, rival));
            for (place, &theirs) in squares.iter().enumerate() {
                let Some(square) = view.of(theirs).filter(|_| board.is_meeting_square(theirs)) else { continue };
                let is_wall = is_wall(game, squares, place, square);
                for moved in moves.iter_mut() {
                    moved.captures += u32::from(moved.to == square);
                    if is_wall && (moved.to == square || moved.from < square && square <= moved.landed) {
                        moved.captures |= STOPPED;
                    }
                    met |= moved.captures;
                }
            }
        }
        if met == 0 {
            return;
        }
        moves.retain_mut(|moved| {
            let is_met = moved.captures > 0 && board.is_meeting_square(moved.to);
            let occupied = if is_met { game.occupied_on(moved.to) } else { Occupied::Share };
            let is_allowed = moved.captures < STOPPED && occupied != Occupied::Block;
            moved.captures *= u32::from(occupied == Occupied::Bump);
            is_allowed
        });
    }

    /// Makes one of the mover's moves, and leaves the passing of the turn to [`Self::advance`].
    pub fn move_token(&mut self, game: &Game, moved: TokenMove) -> Advance {
        let (board, mover, hop) = (&game.board, self.mover, game.token_table.hop(moved.state, moved.throw));
        self.throw(game, None);
        let rivals = if moved.captures > 0 { self.bump(game, moved.to) } else { 0 };
        let meeting = (rivals != 0).then_some(Meeting { kind: Occupied::Bump, rivals, frees: false });

        let own = self.own_mut(game, mover);
        own.iter_mut().rfind(|square| **square == moved.from).into_iter().for_each(|square| *square = moved.to);
        own.sort_unstable();
        if own[0] >= board.home {
            return Advance { meeting, ..self.end(game, mover, Ending::Won) };
        }
        let again = hop.again || board.capture_again && rivals != 0 && hop.skip == 0;
        self[mover] = Token { skip: hop.skip, ..Token::new(if again { hop.onward } else { hop.rested }) };
        Advance { meeting, skip: hop.skip, turn_over: !again, won: false }
    }

    /// Sends every rival token on the mover's `square` to its start, and gives their seats, one bit each.
    fn bump(&mut self, game: &Game, square: Square) -> u64 {
        let (board, mover, seats, mut rivals) = (&game.board, self.mover, self.tokens.len(), 0);
        for rival in self.seats().filter(|&seat| seat != mover) {
            let (view, is_racing) = (board.view(mover, rival, seats), self[rival].ending.is_none());
            let is_hit =
                |theirs: Square| is_racing && board.is_meeting_square(theirs) && view.of(theirs) == Some(square);
            let squares = self.own_mut(game, rival);
            for theirs in squares.iter_mut().filter(|theirs| is_hit(**theirs)) {
                (*theirs, rivals) = (board.start, rivals | 1 << rival.index());
            }
            squares.sort_unstable();
        }
        rivals
    }
}

/// Whether the token at `place` among a seat's `squares` completes a wall, for a rival who calls its square `seen`.
#[inline]
fn is_wall(game: &Game, squares: &[Square], place: usize, seen: Square) -> bool {
    let wall = game.board.wall.unwrap_or(usize::MAX);
    place + 1 >= wall
        && squares[place + 1 - wall] == squares[place]
        && game.board.is_meeting_square(seen)
        && !game.is_safe(seen)
}
