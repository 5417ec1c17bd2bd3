//! Positions as single numbers.
//!
//! Tokens are listed from the mover on. Seats that play alike then need no record of whose go it is,
//! which divides the positions by the number of seats.

use dicerace_core::rules::{Ending, Game, Position, Seat, State, Token};

use super::rest::RestCode;

/// Squares to a side. For four tokens, 4 measured faster than 8 or 16.
const TILE: u64 = 4;

/// The digit of a token that is out, in a game that has `lose`.
const OUT: u64 = 0;

/// A token whose race is over. Its digit keeps no state.
#[inline]
pub(super) fn ended(ending: Ending) -> Token {
    Token { ending: Some(ending), ..Token::new(State::new(0)) }
}

#[derive(Debug)]
pub(crate) struct Encoding {
    seats: usize,
    /// The number of seats, or 1 if they all play alike.
    pub movers: usize,
    /// By state: the digit of a token there with no turns to miss.
    first_digits: Vec<u64>,
    /// For each kind of seat, which has digits of its own: its states, by ascending digit.
    states: Vec<Vec<State>>,
    /// The ways that a token can be between its turns.
    pub base: u64,
    /// Those, and then the states in the middle of a turn, which only the mover can be in.
    pub mover_base: u64,
    /// For each such further digit of each kind: the digit with which a turn would begin on its square.
    turn_starts: Vec<Vec<u64>>,
    pub can_lose: bool,
    /// The higher digits of a key, and the keys that the lower ones make.
    rest: RestCode,
    token_keys: u64,
    blank: Position,
    /// The last digit between turns, for a token that waits at the goal while the round is finished.
    at_goal: Option<u64>,
}

impl Encoding {
    /// `max_skip` is by state, and `None` where no token can be.
    pub fn new(game: &Game, max_skip: &[Option<u32>], opening: &Position, choose_alike: bool) -> Self {
        let (seats, kinds, finishes_round) = (opening.tokens.len(), game.seat_kinds(), game.board().finishes_round());
        // A seat that has taken its place is out too.
        let can_lose = game.can_lose() || opening.seats().any(|seat| opening.is_out(seat));
        let (mut first_digits, mut states) = (vec![0; max_skip.len()], vec![Vec::new(); kinds]);
        let mut base = u64::from(can_lose);
        let [base, mover_base] = [true, false].map(|is_waiting| {
            let mut next_digits = vec![base; kinds];
            for (state, max_skip) in
                game.states().zip(max_skip).filter(|&(state, _)| game.is_waiting(state) == is_waiting)
            {
                let Some(max_skip) = max_skip else { continue };
                let kind = game.seat_of(state).index();
                first_digits[state.index()] = next_digits[kind];
                next_digits[kind] += u64::from(*max_skip) + 1;
                states[kind].push(state);
            }
            base = next_digits.into_iter().max().unwrap_or(base) + u64::from(is_waiting && finishes_round);
            base
        });
        let turn_starts = |states: &Vec<State>| {
            let further = states.iter().filter(|state| first_digits[state.index()] >= base);
            further.map(|&state| first_digits[game.placed(state, game.square_of(state)).index()]).collect()
        };
        let (turn_starts, at_goal) = (states.iter().map(turn_starts).collect(), finishes_round.then(|| base - 1));
        let movers =
            if choose_alike && kinds == 1 && !finishes_round && game.routes_are_alike(seats) { 1 } else { seats };
        let token_keys = base.saturating_pow(seats as u32 - 1).saturating_mul(mover_base * movers as u64);
        let (rest, blank) = (RestCode::new(game, seats, true), Position::new(game, vec![game.board().start(); seats]));
        Self {
            seats,
            movers,
            first_digits,
            states,
            base,
            mover_base,
            turn_starts,
            can_lose,
            rest,
            token_keys,
            blank,
            at_goal,
        }
    }

    /// An upper bound on the positions that play can reach, and on their keys.
    pub fn positions(&self) -> f64 {
        (self.base as f64).powi(self.seats as i32 - 1) * self.mover_base as f64 * self.movers as f64 * self.rest.count
    }

    /// Whether every position has a key of 64 bits.
    pub fn has_keys(&self) -> bool {
        self.positions() < 2f64.powi(63)
    }

    #[inline]
    pub fn digit(&self, token: &Token) -> u64 {
        match token.ending {
            Some(Ending::Out) => OUT,
            Some(Ending::Won) => self.base - 1,
            None => self.first_digits[token.state.index()] + u64::from(token.skip),
        }
    }

    /// The key of a position at the start of a turn, from its tokens' digits as one number.
    pub fn key_of_digits(&self, digits: u64, mover: Seat) -> u64 {
        (mover.index() % self.movers) as u64 * self.mover_base * self.base.pow(self.seats as u32 - 1) + digits
    }

    #[inline]
    pub fn key(&self, position: &Position) -> u64 {
        let (earlier, later) = position.tokens.split_at(position.mover.index());
        let mover = if self.movers == 1 { 0 } else { position.mover.index() };
        let first = mover as u64 * self.mover_base + self.digit(&later[0]);
        let key = later[1..].iter().chain(earlier).fold(first, |key, token| key * self.base + self.digit(token));
        if self.rest.is_empty() { key } else { self.rest.key(position) * self.token_keys + key }
    }

    pub fn blank(&self) -> Position {
        self.blank.clone()
    }

    #[inline]
    fn token(&self, kind: usize, digit: u64) -> Token {
        if self.can_lose && digit == OUT {
            return ended(Ending::Out);
        } else if self.at_goal == Some(digit) {
            return ended(Ending::Won);
        }
        let (states, first) = (&self.states[kind], |state: &State| self.first_digits[state.index()]);
        let state = &states[states.partition_point(|state| first(state) <= digit) - 1];
        Token { skip: (digit - first(state)) as u32, ..Token::new(*state) }
    }

    /// The mover's seat and digit, and the digits of the others as one number.
    #[inline]
    fn split(&self, key: u64) -> (usize, u64, u64) {
        let key = if self.rest.is_empty() { key } else { key % self.token_keys };
        let others = self.base.pow(self.seats as u32 - 1);
        let (first, others) = (key / others, key % others);
        if self.movers == 1 {
            (0, first, others)
        } else {
            ((first / self.mover_base) as usize, first % self.mover_base, others)
        }
    }

    /// Writes the key's position. Where seats play alike, its mover is the first seat.
    #[inline]
    pub fn read(&self, game: &Game, key: u64, position: &mut Position) {
        self.read_tokens(key, position);
        if !self.rest.is_empty() {
            let thrown = self.rest.read(key / self.token_keys, position);
            position.throw(game, thrown);
        }
    }

    /// Writes only its mover and one token for each seat.
    #[inline]
    pub fn read_tokens(&self, key: u64, position: &mut Position) {
        let (mover, digit, mut others) = self.split(key);
        let kind = |seat: usize| if self.states.len() == 1 { 0 } else { seat % self.states.len() };
        position.mover = Seat::new(mover);
        for seat in (0..mover).rev().chain((mover + 1..self.seats).rev()) {
            position.tokens[seat] = self.token(kind(seat), others % self.base);
            others /= self.base;
        }
        position.tokens[mover] = self.token(kind(mover), digit);
    }

    /// An order that every forward move raises, and that is close for positions that share their successors.
    ///
    /// Positions are grouped into tiles of a few squares for each token, so that a sweep works within the cache. A tile
    /// goes by the greatest rotation of its numbers, which passing the turn leaves alone; within it, by total distance.
    pub fn rank(&self, key: u64) -> (u64, u32) {
        if let Some(progress) = self.rest.progress(key / self.token_keys) {
            return progress;
        }
        let (base, seats) = (self.base, self.seats as u32);
        let (mover, digit, others) = self.split(key);
        // In the middle of a turn, the mover ranks with its square, and the key then puts it after the turn's start.
        let further =
            digit.checked_sub(base).map(|further| self.turn_starts[mover % self.states.len()][further as usize]);
        let mut key = further.unwrap_or(digit) * base.pow(seats - 1) + others;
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
