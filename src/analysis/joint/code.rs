//! Positions as single numbers.
//!
//! Tokens are listed from the mover on. Seats that play alike then need no record of whose go it is,
//! which divides the positions by the number of seats.

use std::collections::BTreeSet;

use crate::analysis::plan::{Plan, Plans};
use crate::rules::reach::reachable;
use crate::rules::{Game, Occupied, Position, Token};

/// Squares to a side. For four tokens, 4 measured faster than 8 or 16.
const TILE: u64 = 4;

pub(super) struct Code {
    seats: usize,
    /// The number of seats, or 1 if they all play alike.
    movers: usize,
    /// The squares that a token can be on.
    squares: Vec<u32>,
    /// By dense index, and one more: the digit of a token there with no turns to miss.
    first_digits: Vec<u64>,
}

impl Code {
    pub fn new(game: &Game, plans: &Plans, opening: &Position) -> Self {
        let board = game.board();
        let (size, start) = (board.size(), board.index(board.start()));
        let starts = opening
            .tokens
            .iter()
            .map(|token| token.square)
            .chain((board.occupied() == Occupied::Bump).then_some(start));
        let reached = reachable(size as usize + 1, starts, |square| plans.destinations(game, square));
        let squares: Vec<u32> = (0..size).filter(|&square| reached[square as usize]).collect();

        let mut most_skip = vec![0; size as usize + 1];
        let arrivals = squares
            .iter()
            .filter(|_| game.table().has_effects())
            .flat_map(|&square| plans.distinct.iter().flat_map(move |plan| plan.draws(game, square)));
        for token in arrivals
            .map(|draw| Token { square: draw.outcome.to, skip: draw.outcome.skip })
            .chain(opening.tokens.iter().copied())
        {
            most_skip[token.square as usize] = token.skip.max(most_skip[token.square as usize]);
        }
        // A displaced token takes its turns to miss along.
        let anywhere = most_skip.iter().copied().max().unwrap_or(0);
        match board.occupied() {
            Occupied::Bump => most_skip[start as usize] = anywhere,
            Occupied::Swap => most_skip.fill(anywhere),
            Occupied::Share | Occupied::Block => {}
        }

        let mut first_digits = vec![0];
        for square in 0..size as usize {
            first_digits
                .push(first_digits[square] + if reached[square] { u64::from(most_skip[square]) + 1 } else { 0 });
        }
        let seats = opening.seats();
        Self { seats, movers: if plans.distinct.len() == 1 { 1 } else { seats }, squares, first_digits }
    }

    /// The states that one token can be in.
    fn base(&self) -> u64 {
        self.first_digits[self.first_digits.len() - 1]
    }

    /// An upper bound on the positions that play can reach, and on their keys.
    pub fn positions(&self) -> f64 {
        (self.base() as f64).powi(self.seats as i32) * self.movers as f64
    }

    /// The moves from a square that end differently, on average; from a sample of the squares on a huge board.
    pub fn mean_branches(&self, game: &Game, plans: &Plans) -> f64 {
        let sample = self.squares.iter().step_by(self.squares.len().div_ceil(1000));
        let branches = |&square: &u32| {
            let distinct =
                |plan: &Plan| plan.draws(game, square).map(|draw| draw.outcome).collect::<BTreeSet<_>>().len();
            plans.distinct.iter().map(distinct).max().unwrap_or(1)
        };
        sample.clone().map(branches).sum::<usize>() as f64 / sample.len() as f64
    }

    /// The key of a position whose first token belongs to `first_seat`.
    #[inline]
    pub fn key(&self, position: &Position, first_seat: usize) -> u64 {
        let (earlier, later) = position.tokens.split_at(position.mover);
        let digits =
            later.iter().chain(earlier).map(|token| self.first_digits[token.square as usize] + u64::from(token.skip));
        let mover = if self.movers == 1 { 0 } else { (first_seat + position.mover) % self.seats };
        digits.fold(mover as u64, |key, digit| key * self.base() + digit)
    }

    pub fn blank(&self) -> Position {
        Position { tokens: vec![Token { square: 0, skip: 0 }; self.seats], mover: 0 }
    }

    #[inline]
    fn take_token(&self, key: &mut u64) -> Token {
        let digit = *key % self.base();
        *key /= self.base();
        let square = self.first_digits.partition_point(|&first| first <= digit) - 1;
        Token { square: square as u32, skip: (digit - self.first_digits[square]) as u32 }
    }

    /// Writes the key's tokens into `position`, the mover's first, and gives the mover's seat.
    #[inline]
    pub fn read(&self, mut key: u64, position: &mut Position) -> usize {
        position.mover = 0;
        position.tokens.iter_mut().rev().for_each(|token| *token = self.take_token(&mut key));
        key as usize
    }

    /// An order that every forward move raises, and that is close for positions that share their successors.
    ///
    /// Positions are grouped into tiles of a few squares for each token, so that a sweep works within the cache. A tile
    /// goes by the greatest rotation of its numbers, which passing the turn leaves alone; within it, by total distance.
    pub fn rank(&self, mut key: u64) -> (u64, u32) {
        let (base, seats) = (self.base(), self.seats as u32);
        let tiles = base.div_ceil(TILE);
        let (mut tile, mut distance) = (0, 0);
        for place in 0..seats {
            (tile, distance) = (tile + key % base / TILE * tiles.pow(place), distance + key % base % TILE);
            key /= base;
        }
        let top = tiles.pow(seats - 1);
        let rotations = std::iter::successors(Some(tile), |tile| Some(tile % top * tiles + tile / top));
        (rotations.take(self.seats).max().unwrap_or(tile), distance as u32)
    }
}
