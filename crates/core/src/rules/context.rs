//! What a move's rules read of the other tokens: the rival's square, or how many of the mover's are waiting and finished.
//!
//! It is the lowest digit of a state, so that the move table has a row for each. No token is ever left in such a
//! state: a position adds the context as a move begins, and every move ends in context 0, where the rival is on `start`.

use super::{Board, Square};

/// How many of a seat's tokens are on `start`, and on `home` or beyond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub waiting: u32,
    pub finished: u32,
}

impl Counts {
    #[inline]
    pub fn of(board: &Board, squares: &[Square]) -> Self {
        let count = |is_counted: &dyn Fn(Square) -> bool| squares.iter().map(|&on| u32::from(is_counted(on))).sum();
        Self { waiting: count(&|square| square == board.start), finished: count(&|square| square >= board.home) }
    }

    /// The nearest that a seat of several tokens can have before it has won, with one of them on `square` if that is given.
    pub fn possible(self, board: &Board, square: Option<Square>) -> Self {
        let (known, tokens) = (Self::of(board, square.as_slice()), board.tokens as u32);
        let on_the_way = square.iter().len() as u32 - known.waiting - known.finished;
        let finished = self.finished.clamp(known.finished, tokens - 1);
        Self { waiting: self.waiting.clamp(known.waiting, tokens - finished - on_the_way), finished }
    }

    /// All that are [`Self::possible`].
    pub fn all(board: &Board, square: Option<Square>) -> impl Iterator<Item = Self> {
        let tokens = board.tokens as u32;
        let all = (0..=tokens).flat_map(move |waiting| (0..tokens).map(move |finished| Self { waiting, finished }));
        all.filter(move |counts| counts.possible(board, square) == *counts)
    }
}

/// Which of these names a game's actions and rules read. The counts matter only with several tokens.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contexts {
    pub rival: bool,
    pub waiting: bool,
    pub finished: bool,
}

impl Contexts {
    pub fn count(self, board: &Board) -> u128 {
        let (squares, tokens) = (board.goal.0.abs_diff(board.lowest.0).into(), board.tokens as u128);
        let digits = [(self.rival, squares), (self.waiting, tokens + 1), (self.finished, tokens)];
        digits.into_iter().filter(|&(is_read, _)| is_read).map(|(_, values)| values).product()
    }

    pub fn of_rival(board: &Board, square: Square) -> u32 {
        (board.index(square) + board.size() - board.index(board.start)) % board.size()
    }

    pub fn rival_in(board: &Board, context: u32) -> Square {
        if context == 0 { board.start } else { board.square((context + board.index(board.start)) % board.size()) }
    }

    #[inline]
    pub fn of_counts(self, board: &Board, Counts { waiting, finished }: Counts) -> u32 {
        let waiting = if self.waiting { waiting } else { 0 };
        if self.finished { waiting * board.tokens as u32 + finished } else { waiting }
    }

    pub fn counts_in(self, board: &Board, context: u32) -> Counts {
        let radix = if self.finished { board.tokens as u32 } else { 1 };
        Counts { waiting: context / radix, finished: context % radix }
    }
}
