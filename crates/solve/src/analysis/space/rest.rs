//! What a position holds beyond one token for each seat, as one number: where several tokens are, the throw for which
//! one must be chosen, and the cards that are left.
//!
//! A seat's squares are ranked among all the ways to place its tokens, in an order that every forward move raises.

use dicerace_core::rules::{Board, Game, Position, Square};

#[derive(Debug)]
pub(crate) struct RestCode {
    board: Board,
    /// The seats that have several tokens: all, or none.
    seats: usize,
    /// By a number of tokens and a square from the lowest: the ways to place them below it.
    below: Vec<Vec<u64>>,
    /// The ways to place a seat's tokens. With one seat, the keys below this are those with no throw.
    pub placings: u64,
    /// No throw, and each of them.
    throws: u64,
    /// By kind of card, if they are counted.
    copies: Vec<u32>,
    /// An upper bound on the keys. Only if it is below 2⁶³ are there any.
    pub count: f64,
}

/// From the ways to place each number of tokens below a square, to the ways with that square too.
fn add_square<N: Copy>(board: &Board, square: Square, ways: &mut [N], plus: fn(N, N) -> N) {
    // Going down, each sum reads the ways without the square, so at most one token is put there.
    for step in 1..ways.len() {
        let tokens = if board.is_for_one(square) { ways.len() - step } else { step };
        ways[tokens] = plus(ways[tokens], ways[tokens - 1]);
    }
}

impl RestCode {
    pub fn new(game: &Game, seats: usize, counts_cards: bool) -> Self {
        let (board, several) = (*game.board(), game.has_several_tokens());
        let squares = || board.squares().chain([board.goal()]).take_while(move |_| several);
        let none_placed = || (0..=board.tokens()).map(|tokens| u64::from(tokens == 0));
        let mut estimate = Vec::from_iter(none_placed().map(|ways| ways as f64));
        squares().for_each(|square| add_square(&board, square, &mut estimate, |a, b| a + b));

        let (seats, throws) = match several {
            true => (seats, 1 + game.actions().iter().map(|action| action.throws().len() as u64).sum::<u64>()),
            false => (0, 1),
        };
        let copies = if counts_cards { game.cards().copies.clone() } else { Vec::new() };
        let decks: f64 = copies.iter().map(|&copies| f64::from(copies + 1)).product();
        let count = (estimate[board.tokens()].powi(seats as i32) * throws as f64 * decks).min(1e200);

        let (mut below, mut ways) = (vec![Vec::new(); board.tokens() + 1], Vec::from_iter(none_placed()));
        for square in squares().take_while(|_| count < 2f64.powi(63)) {
            below.iter_mut().zip(&ways).for_each(|(below, &ways)| below.push(ways));
            add_square(&board, square, &mut ways, u64::saturating_add);
        }
        Self { board, seats, below, placings: ways[board.tokens()].max(1), throws, copies, count }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.seats == 0 && self.copies.is_empty()
    }

    /// Seats are listed from the mover on.
    pub fn key(&self, position: &Position) -> u64 {
        let cards = self.copies.iter().zip(&position.rest.cards);
        let cards = cards.fold(0, |key, (&copies, &left)| key * u64::from(copies + 1) + u64::from(left));
        let mut key = cards * self.throws + position.rest.thrown().map_or(0, |throw| u64::from(throw) + 1);
        for turns in 0..self.seats {
            let own = &position.rest.squares[position.seat_after(turns).index() * self.board.tokens()..];
            key = key * self.placings + self.rank(own);
        }
        key
    }

    /// The place of one seat's squares, least first, among its placings.
    #[inline]
    pub fn rank(&self, squares: &[Square]) -> u64 {
        self.below[1..].iter().zip(squares).map(|(below, &square)| below[self.board.index(square) as usize]).sum()
    }

    /// A placing's squares, counted from the lowest and furthest first.
    fn squares(&self, mut rank: u64) -> impl Iterator<Item = u32> {
        self.below[1..].iter().rev().map(move |below| {
            let square = below.partition_point(|&ways| ways <= rank) - 1;
            rank -= below[square];
            square as u32
        })
    }

    /// Writes the squares and cards of a position that has its mover, and gives the throw.
    pub fn read(&self, mut key: u64, position: &mut Position) -> Option<u32> {
        let mut digit = |radix: u64| {
            let digit = key % radix;
            key /= radix;
            digit
        };
        for turns in (0..self.seats).rev() {
            let first = position.seat_after(turns).index() * self.board.tokens();
            let own = position.rest.squares[first..][..self.board.tokens()].iter_mut().rev();
            own.zip(self.squares(digit(self.placings))).for_each(|(own, square)| *own = self.board.square(square));
        }
        let thrown = (digit(self.throws) as u32).checked_sub(1);
        for (&copies, left) in self.copies.iter().zip(&mut position.rest.cards).rev() {
            *left = digit(u64::from(copies + 1)) as u32;
        }
        thrown
    }

    /// How far all of several tokens have come, and then whether there is a throw. `None` if seats have one token.
    pub fn progress(&self, mut key: u64) -> Option<(u64, u32)> {
        let mut distance = 0;
        for _ in 0..self.seats {
            distance += self.squares(key % self.placings).map(u64::from).sum::<u64>();
            key /= self.placings;
        }
        (self.seats > 0).then_some((distance, u32::from(!key.is_multiple_of(self.throws))))
    }
}
