//! The tokens of a game in progress, and one function that advances them.

use super::board::Occupied;
use super::game::Game;
use super::ids::{Seat, Square};
use super::table::Outcome;

/// One seat's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Token {
    /// The square's dense index.
    pub square: u32,
    /// Turns still to miss.
    pub skip: u32,
}

/// Why a seat misses its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Miss {
    /// It has turns to skip.
    Skipping,
    /// It is alone on a holding square.
    Held,
}

/// What a move did to other tokens, or they to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    kind: Occupied,
    /// One bit for each seat that was on the square.
    rivals: u64,
}

impl Meeting {
    /// What happened. [`Occupied::Share`] means that the tokens simply stand together.
    pub fn kind(self) -> Occupied {
        self.kind
    }

    /// The seats whose tokens were on the square.
    pub fn rivals(self) -> impl Iterator<Item = Seat> {
        (0..u64::BITS as usize).filter(move |seat| self.rivals >> seat & 1 == 1).map(Seat::new)
    }
}

/// Whether a game goes on, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Somebody is to move.
    Playing,
    /// This seat reached the goal.
    Won(Seat),
    /// Nobody wins: every seat is held.
    AllHeld,
    /// Nobody wins: no token has a path to the goal.
    NoPath,
}

impl Status {
    /// Whether no more moves will be made.
    pub fn is_over(self) -> bool {
        self != Self::Playing
    }
}

/// Where the tokens are, the turns that they must miss, and whose go it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub tokens: Vec<Token>,
    /// After a win, the winner.
    pub mover: usize,
}

impl Position {
    /// Tokens on these squares of the board, with the first seat to move.
    pub fn new(game: &Game, squares: impl IntoIterator<Item = Square>) -> Self {
        let tokens = squares.into_iter().map(|square| Token { square: game.board().index(square), skip: 0 });
        Self { tokens: tokens.collect(), mover: 0 }
    }

    pub fn seats(&self) -> usize {
        self.tokens.len()
    }

    /// The seats other than `seat` whose tokens are on this square, one bit each.
    #[inline]
    fn others_on(&self, square: u32, seat: usize) -> u64 {
        let there = self.tokens.iter().enumerate().map(|(other, token)| u64::from(token.square == square) << other);
        there.fold(0, |seats, bit| seats | bit) & !(1 << seat)
    }

    #[inline]
    pub fn is_held(&self, game: &Game, seat: usize) -> bool {
        let square = self.tokens[seat].square;
        game.holds(square) && self.others_on(square, seat) == 0
    }

    /// Why the mover must miss this turn, if it must.
    #[inline]
    pub fn miss(&self, game: &Game) -> Option<Miss> {
        if self.is_held(game, self.mover) {
            Some(Miss::Held)
        } else {
            (self.tokens[self.mover].skip > 0).then_some(Miss::Skipping)
        }
    }

    /// Puts a seat's token where its move ends and settles things with the tokens there: step 5 of a move.
    #[inline]
    pub fn place(&mut self, game: &Game, seat: usize, outcome: Outcome) -> Option<Meeting> {
        let (board, from) = (game.board(), self.tokens[seat].square);
        let rivals = if outcome.to == from { 0 } else { self.others_on(outcome.to, seat) };
        let kind = if rivals == 0 || game.holds(outcome.to) { Occupied::Share } else { board.occupied };
        if let Occupied::Bump | Occupied::Swap = kind {
            let refuge = if kind == Occupied::Bump { board.index(board.start) } else { from };
            self.tokens.iter_mut().filter(|token| token.square == outcome.to).for_each(|token| token.square = refuge);
        }
        if kind != Occupied::Block {
            self.tokens[seat] = Token { square: outcome.to, skip: self.tokens[seat].skip.saturating_add(outcome.skip) };
        }
        (rivals != 0).then_some(Meeting { kind, rivals })
    }

    /// Plays one move of the mover, or its missed turn where `outcome` is `None` (see [`Self::miss`]).
    #[inline]
    pub fn advance(&mut self, game: &Game, outcome: Option<Outcome>) -> Advance {
        let mut advance = Advance { meeting: None, turn_over: true, won: false };
        match outcome {
            None => self.tokens[self.mover].skip = self.tokens[self.mover].skip.saturating_sub(1),
            Some(outcome) => {
                advance.meeting = self.place(game, self.mover, outcome);
                advance.won = outcome.to == game.board().size();
                advance.turn_over =
                    !outcome.again || advance.meeting.is_some_and(|meeting| meeting.kind == Occupied::Block);
            }
        }
        if advance.turn_over && !advance.won {
            self.mover = if self.mover + 1 == self.seats() { 0 } else { self.mover + 1 };
        }
        advance
    }

    pub fn status(&self, game: &Game) -> Status {
        let board = game.board();
        if let Some(winner) = self.tokens.iter().position(|token| token.square == board.size()) {
            return Status::Won(Seat::new(winner));
        }
        let bumped_to = (board.occupied == Occupied::Bump).then(|| board.index(board.start));
        if (0..self.seats()).all(|seat| self.is_held(game, seat)) {
            Status::AllHeld
        } else if self.tokens.iter().map(|token| token.square).chain(bumped_to).any(|square| game.has_path(square)) {
            Status::Playing
        } else {
            Status::NoPath
        }
    }
}

/// What one call of [`Position::advance`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Advance {
    pub meeting: Option<Meeting>,
    /// Also true of a winning turn.
    pub turn_over: bool,
    pub won: bool,
}
