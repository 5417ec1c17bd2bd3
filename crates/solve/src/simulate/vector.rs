//! The sampler for small boards: 64 games at once, a byte of each array to a game.
//!
//! Every game offers the go to each seat in order, and a seat whose go it is not does nothing. So all games run the same
//! instructions, and everything but the table look-up compiles to vector code. [`GameLanes::advance`] is
//! `Position::advance` in that form, and is tested against it move by move.

use std::array;

use dicerace_core::play::Generator;
use dicerace_core::rules::{Cancelled, Game, Next, Occupied, Outcome, Position, Seat, State, Token};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u8x64};

use super::sampler::{Batch, Sampler};
use super::scenario::{BYTE, Scenario};
use super::tally::GameTally;

pub(super) const WIDTH: usize = 64;
const ROUNDS_BETWEEN_CHECKS: u64 = 16;

// An entry is the square in its low byte, and these in its high one.
const AGAIN: u8 = 0x80;
const HOLDS: u8 = 0x40;
const WINS: u8 = 0x20;
const SKIP: u8 = 0x1f;

// In place of the seat to move: a game just won by the seat in the low bits, and a lane with no game.
const WON_BY: u8 = 0x80;
const IDLE: u8 = 0x7f;

/// One byte for each game. As a mask, a byte is all ones or all zeros.
pub(super) type Bytes = [u8; WIDTH];
type EntryTable = [u16; BYTE * BYTE];

#[inline(always)]
fn mask(is_true: bool) -> u8 {
    u8::from(is_true).wrapping_neg()
}

#[inline(always)]
fn select(mask: u8, chosen: u8, other: u8) -> u8 {
    chosen & mask | other & !mask
}

#[inline(always)]
fn each(byte: impl Fn(usize) -> u8) -> Bytes {
    let mut bytes = [0; WIDTH];
    for (lane, place) in bytes.iter_mut().enumerate() {
        *place = byte(lane);
    }
    bytes
}

#[inline(always)]
fn blend(mask: &Bytes, usual: &Bytes, chosen: &Bytes) -> Bytes {
    each(|lane| select(mask[lane], chosen[lane], usual[lane]))
}

/// One seat's next move in every game: from its random bytes and squares to places in the table, and their entries.
#[repr(C, align(64))]
struct SeatLookup<'a> {
    random: Bytes,
    cells: [u16; WIDTH],
    entries: [u16; WIDTH],
    table: &'a EntryTable,
}

/// Out of line, so that it stays plain loads and stores. Picking lanes out of vectors takes twice as long. The loads
/// leave the arithmetic units idle, so the next round's random bytes are made here too.
#[inline(never)]
fn look_up(draws: &mut [SeatLookup<'_>], generator: &mut Generator) {
    let mut stream = generator.clone();
    for &mut SeatLookup { table, ref mut random, ref cells, ref mut entries } in draws {
        let lanes = entries.as_chunks_mut::<8>().0.iter_mut().zip(cells.as_chunks::<8>().0);
        for ((entries, cells), random) in lanes.zip(random.as_chunks_mut::<8>().0) {
            *random = stream.bits().to_le_bytes();
            entries.iter_mut().zip(cells).for_each(|(entry, &cell)| *entry = table[usize::from(cell)]);
        }
    }
    *generator = stream;
}

fn holds(game: &Game, state: State) -> bool {
    game.holds(game.square_of(state))
}

pub(super) fn entry(game: &Game, outcome: Outcome) -> Option<u16> {
    let (to, flags) = match outcome.next {
        Next::State(state) => (state.index(), mask(holds(game, state)) & HOLDS | mask(outcome.again) & AGAIN),
        Next::WON => (game.state_count(), WINS),
        Next::OUT => return None,
    };
    if outcome.swap.is_some() {
        return None;
    }
    let skip = u8::try_from(outcome.skip).ok().filter(|&skip| skip <= SKIP)?;
    Some(u16::from_le_bytes([to.try_into().ok()?, flags | skip]))
}

/// One seat's token in every game.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct TokenLanes {
    square: Bytes,
    skip: Bytes,
    /// A mask: whether that square is a holding one.
    on_hold: Bytes,
}

pub(super) struct GameLanes<'a> {
    game: &'a Game,
    seats: Vec<TokenLanes>,
    mover: Bytes,
}

impl<'a> GameLanes<'a> {
    pub fn new(game: &'a Game, seats: usize) -> Self {
        Self {
            game,
            seats: vec![TokenLanes { square: [0; WIDTH], skip: [0; WIDTH], on_hold: [0; WIDTH] }; seats],
            mover: [IDLE; WIDTH],
        }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, position: &Position) {
        for (tokens, token) in self.seats.iter_mut().zip(&position.tokens) {
            (tokens.square[lane], tokens.skip[lane], tokens.on_hold[lane]) =
                (token.state.index() as u8, token.skip as u8, mask(holds(self.game, token.state)));
        }
        self.mover[lane] = position.mover.index() as u8;
    }

    pub fn get(&self, lane: usize, position: &mut Position) {
        for (tokens, token) in self.seats.iter().zip(&mut position.tokens) {
            *token = Token { skip: tokens.skip[lane].into(), ..Token::new(State::new(tokens.square[lane].into())) };
        }
        position.mover = self.mover_of(lane);
    }

    /// After a win, the winner.
    fn mover_of(&self, lane: usize) -> Seat {
        Seat::new((self.mover[lane] & !WON_BY).into())
    }

    /// A mask of the games in which a token other than this seat's is on the given square.
    #[inline(always)]
    fn has_other(&self, seat: usize, squares: &Bytes) -> Bytes {
        // Counting every token and leaving out its own makes one loop, of the same length for each seat.
        let is_there = |tokens: &TokenLanes| each(|lane| mask(tokens.square[lane] == squares[lane]));
        let others =
            self.seats.iter().map(is_there).fold(is_there(&self.seats[seat]), |count, is_there| {
                each(|lane| count[lane].wrapping_sub(is_there[lane]))
            });
        each(|lane| mask(others[lane] != 0))
    }

    /// Where it is this seat's go, makes the move in `entries` or misses the turn. Gives a mask of the turns that ended.
    #[inline(always)]
    pub fn advance(&mut self, seat: usize, entries: &[u16; WIDTH]) -> Bytes {
        let (board, own) = (self.game.board(), self.seats[seat]);
        let (to, flags) = (each(|lane| entries[lane] as u8), each(|lane| (entries[lane] >> 8) as u8));
        let has = |flag: u8, lane: usize| mask(flags[lane] & flag != 0);

        let is_mover = each(|lane| mask(self.mover[lane] == seat as u8));
        let mut moves = each(|lane| is_mover[lane] & mask(own.skip[lane] == 0));
        if self.game.has_holds() {
            let has_rival = self.has_other(seat, &own.square);
            moves = each(|lane| moves[lane] & (!own.on_hold[lane] | has_rival[lane]));
        }
        let can_meet = each(|lane| moves[lane] & mask(to[lane] != own.square[lane]) & !has(HOLDS, lane));
        match board.occupied() {
            Occupied::Share => {}
            Occupied::Block => {
                let is_taken = self.has_other(seat, &to);
                moves = each(|lane| moves[lane] & !(can_meet[lane] & is_taken[lane]));
            }
            Occupied::Swap => self.displace(&can_meet, &to, &own.square, &own.on_hold),
            Occupied::Bump => {
                let start = board.index(board.start());
                self.displace(&can_meet, &to, &[start as u8; WIDTH], &[mask(self.game.holds(board.start())); WIDTH]);
            }
        }

        self.seats[seat] = TokenLanes {
            square: each(|lane| select(moves[lane], to[lane], own.square[lane])),
            skip: each(|lane| own.skip[lane].saturating_sub(is_mover[lane] & 1) | moves[lane] & flags[lane] & SKIP),
            on_hold: each(|lane| select(moves[lane], has(HOLDS, lane), own.on_hold[lane])),
        };
        let turn_over = each(|lane| is_mover[lane] & !(moves[lane] & has(AGAIN, lane)));
        let next_seat = if seat + 1 == self.seats.len() { 0 } else { seat as u8 + 1 };
        self.mover = each(|lane| {
            select(
                turn_over[lane],
                select(moves[lane] & has(WINS, lane), WON_BY | seat as u8, next_seat),
                self.mover[lane],
            )
        });
        turn_over
    }

    /// In the games of the mask, sends the tokens on `square` to `destination`.
    #[inline(always)]
    fn displace(&mut self, games: &Bytes, square: &Bytes, destination: &Bytes, destination_holds: &Bytes) {
        for tokens in &mut self.seats {
            let is_hit = each(|lane| games[lane] & mask(tokens.square[lane] == square[lane]));
            tokens.square = each(|lane| select(is_hit[lane], destination[lane], tokens.square[lane]));
            tokens.on_hold = each(|lane| select(is_hit[lane], destination_holds[lane], tokens.on_hold[lane]));
        }
    }

    /// Makes the games of the mask what they are in `other`.
    #[inline(always)]
    fn copy_from(&mut self, other: &GameLanes<'_>, games: &Bytes) {
        for (own, other) in self.seats.iter_mut().zip(&other.seats) {
            *own = TokenLanes {
                square: blend(games, &own.square, &other.square),
                skip: blend(games, &own.skip, &other.skip),
                on_hold: blend(games, &own.on_hold, &other.on_hold),
            };
        }
        self.mover = blend(games, &self.mover, &other.mover);
    }

    /// One bit for each game that has just been won.
    #[inline(always)]
    pub fn won(&self, simd: impl Simd) -> u64 {
        u8x64::load_array(simd, self.mover).simd_ge(WON_BY).to_bitmask()
    }
}

pub(super) struct VectorSampler<'a> {
    scenario: &'a Scenario<'a>,
    /// By policy: from a square and a random byte to an entry.
    tables: Vec<Box<EntryTable>>,
    can_become_hopeless: bool,
}

impl<'a> VectorSampler<'a> {
    /// `None` unless states and dice each fit in a byte, and no move loses, swaps or skips over 31 turns.
    pub fn new(scenario: &'a Scenario<'a>) -> Option<Self> {
        let game = scenario.game;
        let fits = |token: &Token| token.skip <= SKIP.into() && token.ending.is_none();
        // Meetings here compare states, so they need a game in which those are squares, and no safe ones.
        let has_plain_meetings =
            game.states_are_squares() && game.safe_squares().is_empty() && game.beyond_lone_moves().is_none();
        if game.tokens_interact() && !has_plain_meetings {
            return None;
        }
        if game.state_count() >= BYTE || !scenario.opening.tokens.iter().all(fits) {
            return None;
        }
        let table_of = |policy| {
            let mut table: Box<EntryTable> = vec![0; BYTE * BYTE].into_boxed_slice().try_into().ok()?;
            for (state, row) in game.states().zip(table.chunks_exact_mut(BYTE)) {
                let outcomes = scenario.equally_likely(policy, state)?;
                // The bytes that cannot be shared out evenly throw again.
                let rethrow = std::iter::repeat(Outcome::onward(state));
                let fair = outcomes.iter().copied().cycle().take(BYTE - BYTE % outcomes.len());
                for (cell, outcome) in row.iter_mut().zip(fair.chain(rethrow)) {
                    *cell = entry(game, outcome)?;
                }
            }
            Some(table)
        };
        let tables = scenario.profile.policies.iter().map(table_of).collect::<Option<_>>()?;
        Some(Self { scenario, tables, can_become_hopeless: scenario.can_become_hopeless() })
    }

    /// Offers the go to every seat once, and gives the turns that ended in each game.
    #[inline(always)]
    fn round(&self, games: &mut GameLanes<'_>, draws: &mut [SeatLookup<'_>], generator: &mut Generator) -> Bytes {
        // Looking up several seats' moves together lets the stores settle, but a displaced token's would be stale.
        let displaces = matches!(self.scenario.game.board().occupied(), Occupied::Bump | Occupied::Swap);
        let (mut turns, together) = ([0; WIDTH], if displaces { 1 } else { draws.len() });
        for (group, draws) in draws.chunks_mut(together).enumerate() {
            let seats = group * together..;
            for (seat, draw) in seats.clone().zip(&mut *draws) {
                let squares = &games.seats[seat].square;
                draw.cells = array::from_fn(|lane| u16::from_le_bytes([draw.random[lane], squares[lane]]));
            }
            look_up(draws, generator);
            for (seat, draw) in seats.zip(&*draws) {
                let turn_over = games.advance(seat, &draw.entries);
                turns = each(|lane| turns[lane] + (turn_over[lane] & 1));
            }
        }
        turns
    }
}

/// The games of a batch that are in the lanes.
struct RunningGames<'a> {
    games: GameLanes<'a>,
    opening: &'a Position,
    unstarted: u64,
    running: usize,
    /// A game's turns are these together. The recent ones are narrow, so that adding to them is cheap.
    turns: [u64; WIDTH],
    recent_turns: [u16; WIDTH],
    first_round: [u64; WIDTH],
}

impl RunningGames<'_> {
    /// Puts the next game in a lane, or leaves it idle if there is none.
    #[inline]
    fn restart(&mut self, lane: usize, round: u64) {
        (self.turns[lane], self.recent_turns[lane], self.first_round[lane]) = (0, 0, round);
        if self.unstarted > 0 {
            self.unstarted -= 1;
            self.games.set(lane, self.opening);
        } else {
            self.running -= 1;
            self.games.mover[lane] = IDLE;
        }
    }

    /// Counts the games that have just been won, and restarts their lanes: all at once while enough games are left.
    #[inline(always)]
    fn replace_won(&mut self, simd: impl Simd, openings: &GameLanes<'_>, round: u64, tally: &mut GameTally) {
        let (mut won, has_plenty) = (self.games.won(simd), self.unstarted >= WIDTH as u64);
        self.unstarted -= if has_plenty { won.count_ones().into() } else { 0 };
        while won != 0 {
            let lane = won.trailing_zeros() as usize % WIDTH;
            won &= won - 1;
            tally.win(self.games.mover_of(lane), self.turns[lane] + u64::from(self.recent_turns[lane]));
            if has_plenty {
                (self.turns[lane], self.first_round[lane]) = (0, round);
            } else {
                self.restart(lane, round);
            }
        }
        let is_won = each(|lane| mask(self.games.mover[lane] >= WON_BY));
        self.games.copy_from(openings, &is_won);
        for (recent, is_won) in self.recent_turns.iter_mut().zip(is_won) {
            *recent = if is_won == 0 { *recent } else { 0 };
        }
    }
}

impl Sampler for VectorSampler<'_> {
    fn play(&self, games: u64, batch: &mut Batch<'_>) -> Result<(), Cancelled> {
        dispatch!(Level::new(), simd => self.play_batch(simd, games, batch))
    }
}

impl VectorSampler<'_> {
    /// Inlined with all that it calls, so that it is compiled for each width of vector. Whole numbers come out the same in all.
    #[inline(always)]
    fn play_batch(&self, simd: impl Simd, games: u64, batch: &mut Batch<'_>) -> Result<(), Cancelled> {
        let (scenario, opening) = (self.scenario, &self.scenario.opening);
        let mut lanes = RunningGames {
            games: GameLanes::new(scenario.game, scenario.seats()),
            opening,
            unstarted: games,
            running: WIDTH,
            turns: [0; WIDTH],
            recent_turns: [0; WIDTH],
            first_round: [0; WIDTH],
        };
        (0..WIDTH).for_each(|lane| lanes.restart(lane, 0));
        let mut openings = GameLanes::new(scenario.game, scenario.seats());
        (0..WIDTH).for_each(|lane| openings.set(lane, opening));
        let (mut position, mut round) = (opening.clone(), 0);
        let draw = |seat| {
            let table = &self.tables[scenario.profile.place_of(seat)];
            SeatLookup { random: [0; WIDTH], cells: [0; WIDTH], entries: [0; WIDTH], table }
        };
        let mut draws = Vec::from_iter(opening.seats().map(draw));
        draws.iter_mut().for_each(|draw| batch.generator.fill(&mut draw.random));
        while lanes.running > 0 {
            for _ in 0..ROUNDS_BETWEEN_CHECKS {
                round += 1;
                let turns = self.round(&mut lanes.games, &mut draws, &mut batch.generator);
                lanes.recent_turns.iter_mut().zip(turns).for_each(|(recent, turns)| *recent += u16::from(turns));
                lanes.replace_won(simd, &openings, round, &mut batch.tally);
            }
            batch.check_cancelled()?;
            for (turns, recent) in lanes.turns.iter_mut().zip(&mut lanes.recent_turns) {
                *turns += u64::from(std::mem::take(recent));
            }
            // A bitwise OR is at least the maximum, and is far cheaper than checking each game.
            let max_turns = lanes.turns.iter().fold(0, |bound, turns| bound | turns);
            let max_rounds = lanes.first_round.iter().fold(0, |bound, first| bound | (round - first));
            if !self.can_become_hopeless && max_turns < scenario.max_turns && max_rounds <= scenario.max_moves {
                continue;
            }
            for lane in 0..WIDTH {
                let is_too_long =
                    lanes.turns[lane] >= scenario.max_turns || round - lanes.first_round[lane] > scenario.max_moves;
                if (is_too_long || self.can_become_hopeless) && lanes.games.mover[lane] != IDLE {
                    lanes.games.get(lane, &mut position);
                    let is_hopeless = scenario.is_hopeless(&position);
                    if is_hopeless || is_too_long {
                        batch.tally.give_up(is_hopeless);
                        lanes.restart(lane, round);
                    }
                }
            }
        }
        Ok(())
    }
}
