//! The tokens of a game in progress: what they need next, and one function that advances them.

use std::ops::{Index, IndexMut};

use super::{
    BuiltIn, Counts, Ending, Game, Next, Occupied, Offers, Outcome, OwnStrategy, Scope, Seat, Square, Standings, State,
    Status, Swap, Token, TokenMove,
};

/// Why a seat misses its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It has turns to skip.
    Skipping,
    /// It is alone on a holding square.
    Held,
    /// A rule has put it out of the game.
    Out,
}

/// What a move did to other tokens, or they to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub(super) kind: Occupied,
    /// One bit for each seat that was on the square.
    pub(super) rivals: u64,
    pub(super) frees: bool,
}

impl Meeting {
    /// What happened. [`Occupied::Share`] means that the tokens simply stand together.
    pub fn kind(self) -> Occupied {
        self.kind
    }

    /// The seats whose tokens were on the square, or the one that a rule swapped with.
    pub fn rivals(self) -> impl Iterator<Item = Seat> {
        Seat::each_in(self.rivals)
    }

    /// Whether the rival was held until the mover came.
    pub fn frees(self) -> bool {
        self.frees
    }
}

/// The one thing that a position needs in order to go on. [`Position::advance`] applies it.
#[derive(Clone, Debug)]
pub enum PositionNeed<'a> {
    /// The mover's choice among these, and then the chance that follows it.
    Choice(Offers<'a>),
    /// For the mover to miss its turn.
    Pass(Miss),
    /// The game is won.
    Nothing(Standings),
}

impl<'a> PositionNeed<'a> {
    /// The choices, if one is needed.
    #[inline]
    pub fn offers(self) -> Option<Offers<'a>> {
        if let Self::Choice(offers) = self { Some(offers) } else { None }
    }
}

/// What a position holds beyond one token for each seat. In most games it is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rest {
    /// With several tokens: each seat's squares in turn, least first.
    pub squares: Vec<Square>,
    /// By kind: the cards that are left.
    pub cards: Vec<u32>,
    /// The throw for which a token must be chosen, and the moves that it allows. [`Position::throw`] sets both.
    pub(super) thrown: Option<u32>,
    pub(super) moves: Vec<TokenMove>,
}

impl Rest {
    pub fn thrown(&self) -> Option<u32> {
        self.thrown
    }
}

/// Where the tokens are, the turns that they must miss, and whose go it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub tokens: Vec<Token>,
    /// After a win, the winner, or the first seat if the round was finished.
    pub mover: Seat,
    pub rest: Rest,
}

impl Index<Seat> for Position {
    type Output = Token;

    #[inline]
    fn index(&self, seat: Seat) -> &Token {
        &self.tokens[seat.index()]
    }
}

impl IndexMut<Seat> for Position {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut Token {
        &mut self.tokens[seat.index()]
    }
}

impl Position {
    /// A token of each seat on these squares short of the goal, any others on `start`, and the first seat to move.
    pub fn new(game: &Game, squares: impl IntoIterator<Item = Square>) -> Self {
        Self::with_tokens(game, &Vec::from_iter(squares.into_iter().map(|square| vec![square])))
    }

    /// As [`Self::new`], with the squares of some or all of each seat's tokens.
    pub fn with_tokens(game: &Game, seats: &[Vec<Square>]) -> Self {
        let (board, mut position) = (game.board(), Self::of(Vec::new()));
        for (seat, squares) in seats.iter().enumerate() {
            let square = if game.has_several_tokens() { board.start } else { squares[0] };
            position.tokens.push(Token::new(game.opening_state(Seat::new(seat), square)));
            if game.has_several_tokens() {
                let mut own = squares.clone();
                own.resize(board.tokens, board.start);
                own.sort_unstable();
                position.rest.squares.extend(own);
            }
        }
        position.rest.cards.clone_from(&game.cards.copies);
        position
    }

    /// These tokens and nothing else, with the first to move.
    pub fn of(tokens: Vec<Token>) -> Self {
        Self { tokens, mover: Seat::FIRST, rest: Rest::default() }
    }

    /// The mover with no rivals, before any throw.
    pub fn alone(&self, game: &Game) -> Self {
        let squares = if game.has_several_tokens() { self.own(game, self.mover).to_vec() } else { Vec::new() };
        Self {
            rest: Rest { squares, cards: self.rest.cards.clone(), ..Rest::default() },
            ..Self::of(vec![self[self.mover]])
        }
    }

    /// Where a seat's tokens are shown, least first.
    pub fn squares(&self, game: &Game, seat: Seat) -> Vec<Square> {
        if game.has_several_tokens() { self.own(game, seat).to_vec() } else { vec![self[seat].square(game)] }
    }

    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + Clone + use<> {
        (0..self.tokens.len()).map(Seat::new)
    }

    /// The seat whose go comes this many turns after the mover's.
    #[inline]
    pub fn seat_after(&self, turns: usize) -> Seat {
        let index = self.mover.index() + turns;
        Seat::new(if index < self.tokens.len() { index } else { index % self.tokens.len() })
    }

    /// As `clone_from`, for a position of as many seats, without allocating.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.tokens.copy_from_slice(&other.tokens);
        self.mover = other.mover;
        if !(other.rest.squares.is_empty() && other.rest.cards.is_empty()) {
            self.rest.squares.copy_from_slice(&other.rest.squares);
            self.rest.cards.copy_from_slice(&other.rest.cards);
            self.rest.moves.clone_from(&other.rest.moves);
            self.rest.thrown = other.rest.thrown;
        }
    }

    /// The seats other than `seat` whose tokens are on this square, one bit each.
    #[inline]
    fn others_on(&self, game: &Game, square: Square, seat: Seat) -> u64 {
        if game.board().shared.is_some() || game.board().ring.is_some() {
            return self.others_on_route(game, square, seat);
        }
        let there = self.tokens.iter().map(|token| u64::from(token.standing_on(game) == Some(square)));
        there.enumerate().fold(0, |seats, (other, bit)| seats | bit << other) & !(1 << seat.index())
    }

    #[inline(never)]
    fn others_on_route(&self, game: &Game, square: Square, seat: Seat) -> u64 {
        let seen = |other: Seat| game.board().view(seat, other, self.tokens.len()).of(self[other].standing_on(game)?);
        let there = self.seats().filter(|&other| other != seat && seen(other) == Some(square));
        there.fold(0, |seats, other| seats | 1 << other.index())
    }

    #[inline]
    pub fn is_held(&self, game: &Game, seat: Seat) -> bool {
        game.has_holds() && self.is_alone_on_a_hold(game, seat)
    }

    fn is_alone_on_a_hold(&self, game: &Game, seat: Seat) -> bool {
        self[seat].standing_on(game).is_some_and(|square| game.holds(square) && self.others_on(game, square, seat) == 0)
    }

    #[inline]
    pub fn is_out(&self, seat: Seat) -> bool {
        self[seat].ending == Some(Ending::Out)
    }

    /// The rival that is furthest ahead or behind, and its square. Of several, it is the first after `seat`.
    fn furthest_rival(&self, game: &Game, seat: Seat, end: Swap) -> Option<(Seat, Square)> {
        let rivals = self.seats().cycle().skip(seat.index() + 1).take(self.tokens.len() - 1);
        let standing = rivals.filter_map(|rival| Some((rival, self[rival].standing_on(game)?)));
        standing.reduce(|first, next| if end.is_further(next.1, first.1) { next } else { first })
    }

    /// The rival furthest ahead, and its square, in a game of one token.
    pub fn rival(&self, game: &Game, seat: Seat) -> Option<(Seat, Square)> {
        self.furthest_rival(game, seat, Swap::Leader)
    }

    pub fn rival_square(&self, game: &Game, seat: Seat) -> Square {
        self.rival(game, seat).map_or(game.board.start, |(_, square)| square)
    }

    /// The state from which a seat's one token moves: its own, with the context that the rules read.
    pub fn state_of(&self, game: &Game, seat: Seat) -> State {
        let state = self[seat].state;
        if game.contexts.rival { game.facing(state, self.rival_square(game, seat)) } else { state }
    }

    /// The rival that an outcome's `rival_to` moves, and where to.
    pub fn sent_by(&self, game: &Game, seat: Seat, outcome: Outcome) -> Option<(Seat, Square)> {
        let square = game.sends_to(outcome)?;
        Some((self.rival(game, seat)?.0, square))
    }

    /// How many cards like the one that an outcome draws are left, and how many a whole deck has.
    #[inline]
    pub fn copies_left(&self, game: &Game, outcome: Outcome) -> Option<(u64, u64)> {
        let kind = outcome.extra.card.get()? as usize;
        Some((self.rest.cards[kind].into(), game.cards.copies[kind].into()))
    }

    /// Whether any card that an outcome draws is left.
    pub fn is_possible(&self, game: &Game, outcome: Outcome) -> bool {
        self.copies_left(game, outcome).is_none_or(|(left, _)| left > 0)
    }

    /// The weight that an outcome has here, from the one that it has with whole decks. It is 0 for a card that is gone.
    #[inline]
    pub fn weight(&self, game: &Game, weight: u64, outcome: Outcome) -> u64 {
        self.copies_left(game, outcome).map_or(weight, |(left, copies)| weight / copies * left)
    }

    /// What the mover's expressions read before it throws.
    #[inline]
    pub(super) fn scope(&self, game: &Game) -> Scope {
        let mut scope = game.scope_of(self[self.mover].state);
        if game.has_several_tokens() {
            scope.set_counts(Counts::of(&game.board, self.own(game, self.mover)));
        } else {
            scope.set(BuiltIn::Rival, self.rival_square(game, self.mover).0);
        }
        scope
    }

    /// The place among the mover's offers of the one that this strategy chooses.
    pub fn chosen_by(&self, game: &Game, strategy: &OwnStrategy) -> usize {
        match (self.token_moves(), &strategy.prefer) {
            ([], _) => strategy.taken(&self.scope(game), self.offers(game)),
            (_, None) => 0,
            (moves, Some(prefer)) => {
                let mut scope = self.scope(game);
                let values = moves
                    .iter()
                    .map(|&moved| prefer.value(game.token_table.scope_of_move(&mut scope, moved)))
                    .enumerate();
                values.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(0, |(place, _)| place)
            }
        }
    }

    /// A game that nobody can win goes on for ever here. [`Self::status`] is what finds that out.
    #[inline(always)]
    pub fn needs<'a>(&self, game: &'a Game) -> PositionNeed<'a> {
        // A winner stays the mover unless the round is finished, which spares samplers a look at every token.
        let may_be_won = self[self.mover].ending.is_some() || game.board().finishes_round();
        if may_be_won && let Some(standings) = self.standings(game) {
            return PositionNeed::Nothing(standings);
        }
        match self.miss(game) {
            Some(miss) => PositionNeed::Pass(miss),
            None => PositionNeed::Choice(self.offers(game)),
        }
    }

    /// What the mover is offered, or would be if it were free to move.
    #[inline(always)]
    pub fn offers<'a>(&self, game: &'a Game) -> Offers<'a> {
        match game.beyond_lone_moves {
            None => game.table.offers(self[self.mover].state),
            Some(_) if game.has_several_tokens() => self.offers_of_tokens(game),
            Some(_) => game.table.offers(self.state_of(game, self.mover)),
        }
    }

    /// Why the mover must miss this turn, if it must.
    #[inline]
    pub fn miss(&self, game: &Game) -> Option<Miss> {
        if self.is_out(self.mover) {
            Some(Miss::Out)
        } else if self.is_held(game, self.mover) {
            Some(Miss::Held)
        } else {
            (self[self.mover].skip > 0).then_some(Miss::Skipping)
        }
    }

    /// Puts a seat's token where its move ends and settles things with the tokens there: step 5 of a move.
    #[inline(always)]
    pub fn place(&mut self, game: &Game, seat: Seat, outcome: Outcome) -> Advance {
        if game.beyond_lone_moves.is_some() {
            return self.place_beyond_lone_moves(game, seat, outcome);
        }
        let state = match outcome.next {
            Next::State(state) => state,
            Next::End(ending) => return self.end(game, seat, ending),
        };
        // Where states are squares, most moves are seen at a glance to meet nobody.
        let is_apart = |token: &Token| token.state != state;
        if outcome.swap.is_none()
            && (self.tokens.len() == 1 || game.states_are_squares() && self.tokens.iter().all(is_apart))
        {
            self.arrive(seat, state, outcome);
            return Advance::after(outcome);
        }
        self.place_among_rivals(game, seat, state, outcome)
    }

    #[inline]
    pub(super) fn end(&mut self, game: &Game, seat: Seat, ending: Ending) -> Advance {
        self[seat].ending = Some(ending);
        Advance { won: ending == Ending::Won && !game.board().finishes_round(), ..Advance::TURN_OVER }
    }

    /// Out of line, so that other games keep their loops small.
    #[inline(never)]
    fn place_beyond_lone_moves(&mut self, game: &Game, seat: Seat, outcome: Outcome) -> Advance {
        if let Some(kind) = outcome.extra.card.get() {
            game.cards.take(&mut self.rest.cards, kind as usize);
        }
        if game.has_several_tokens() {
            return self.go_on_with_tokens(game, outcome);
        }
        if let Some((rival, square)) = self.sent_by(game, seat, outcome) {
            self[rival].state = game.placed(self[rival].state, square);
        }
        let advance = match outcome.next {
            Next::State(state) => self.place_among_rivals(game, seat, state, outcome),
            Next::End(ending) => self.end(game, seat, ending),
        };
        let bumps = advance.meeting.is_some_and(|meeting| meeting.kind == Occupied::Bump);
        let Some(state) = outcome.extra.onward().filter(|_| bumps) else { return advance };
        self[seat].state = state;
        Advance { turn_over: false, ..advance }
    }

    #[inline(always)]
    fn place_among_rivals(&mut self, game: &Game, seat: Seat, state: State, outcome: Outcome) -> Advance {
        let (from, to) = (game.square_of(self[seat].state), game.square_of(state));
        let partner = |end| self.furthest_rival(game, seat, end).filter(|&(_, square)| end.is_further(square, to));
        if let Some((rival, square)) = outcome.swap.and_then(partner) {
            let meeting = Meeting { kind: Occupied::Swap, rivals: 1 << rival.index(), frees: false };
            self.displace(game, meeting, to);
            self.arrive(seat, game.placed(state, square), outcome);
            return Advance { meeting: Some(meeting), turn_over: true, ..Advance::after(outcome) };
        }
        let rivals = if to == from { 0 } else { self.others_on(game, to, seat) };
        let meeting = (rivals != 0).then(|| Meeting {
            kind: game.occupied_on(to),
            rivals,
            frees: game.holds(to) && rivals.is_power_of_two(),
        });
        if let Some(meeting) = meeting {
            match meeting.kind {
                Occupied::Share => {}
                Occupied::Bump => self.displace(game, meeting, game.board().start),
                Occupied::Swap => self.displace(game, meeting, from),
                Occupied::Block => {
                    self[seat].state = game.placed(state, from);
                    return Advance { meeting: Some(meeting), ..Advance::TURN_OVER };
                }
            }
        }
        self.arrive(seat, state, outcome);
        Advance { meeting, ..Advance::after(outcome) }
    }

    #[inline]
    fn arrive(&mut self, seat: Seat, state: State, outcome: Outcome) {
        self[seat] = Token { state, skip: self[seat].skip.saturating_add(outcome.skip), ending: None };
    }

    fn displace(&mut self, game: &Game, meeting: Meeting, square: Square) {
        meeting.rivals().for_each(|rival| self[rival].state = game.placed(self[rival].state, square));
    }

    /// Plays one move of the mover, or its missed turn where `outcome` is `None` (see [`Self::needs`]).
    #[inline(always)]
    pub fn advance(&mut self, game: &Game, outcome: Option<Outcome>) -> Advance {
        let mover = self.mover;
        let advance = match outcome {
            Some(outcome) => self.place(game, mover, outcome),
            None => {
                self[mover].skip = self[mover].skip.saturating_sub(1);
                Advance::TURN_OVER
            }
        };
        if advance.turn_over && !advance.won {
            self.mover = self.seat_after(1);
            if game.board().finishes_round() {
                return Advance { won: self.mover == Seat::FIRST && self.on_goal() != 0, ..advance };
            }
        }
        advance
    }

    /// The seats whose tokens have reached the goal, one bit each.
    #[inline]
    fn on_goal(&self) -> u64 {
        self.tokens.iter().rev().fold(0, |seats, token| seats << 1 | u64::from(token.ending == Some(Ending::Won)))
    }

    /// Who has won, if anybody has. Where the round is finished, nobody has while a later seat is still to move.
    #[inline]
    pub fn standings(&self, game: &Game) -> Option<Standings> {
        let on_goal = self.on_goal();
        let is_mid_round = game.board().finishes_round() && on_goal >> self.mover.index() == 0;
        (on_goal != 0 && !is_mid_round).then_some(Standings(on_goal))
    }

    pub fn status(&self, game: &Game) -> Status {
        self.status_by(game, |_, state| game.has_path(state))
    }

    /// The status where `has_path` tells which tokens might still reach the goal.
    pub fn status_by(&self, game: &Game, has_path: impl Fn(Seat, State) -> bool) -> Status {
        let has_path = |seat: Seat, state| match game.has_several_tokens() {
            true => {
                self.own(game, seat).iter().all(|&on| on >= game.board().home || has_path(seat, game.placed(state, on)))
            }
            false => has_path(seat, state),
        };
        if let Some(standings) = self.standings(game) {
            standings.status()
        } else if self.on_goal() != 0 {
            Status::Playing
        } else if self.seats().all(|seat| self.is_out(seat) || self.is_held(game, seat)) {
            if self.seats().any(|seat| self.is_out(seat)) { Status::AllOut } else { Status::AllHeld }
        } else if self.seats().any(|seat| !self.is_out(seat) && has_path(seat, self[seat].state)) {
            Status::Playing
        } else {
            Status::NoPath
        }
    }
}

/// What one call of [`Position::advance`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advance {
    pub meeting: Option<Meeting>,
    /// The turns to miss that the mover gained.
    pub skip: u32,
    /// Also true of a winning turn.
    pub turn_over: bool,
    /// Whether the game is now won, and so has [`Position::standings`]. The mover need not be among the winners.
    pub won: bool,
}

impl Advance {
    pub(super) const TURN_OVER: Self = Self { meeting: None, skip: 0, turn_over: true, won: false };

    /// After a move that meets nobody, and does not end the token's race.
    #[inline]
    pub(super) fn after(outcome: Outcome) -> Self {
        Self { meeting: None, skip: outcome.skip, turn_over: !outcome.again, won: false }
    }
}
