//! The sampler for a lone token: one random byte and one look-up make several moves.
//!
//! A state's 256 entries are shared out evenly among its throws, each share among the next state's throws, and so on
//! while they last: with a d6, 216 make three moves, 36 make two and 4 make none. So the dice stay exactly fair.
//! Many games go side by side, which hides the wait for each look-up and leaves the rest to vector instructions.

use dicerace_core::play::Generator;
use dicerace_core::rules::{Cancelled, Next, Outcome, Position, Seat, State, Token};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, i32x16};

use super::plain::PlainSampler;
use super::sampler::{Batch, Sampler};
use super::scenario::{BYTE, Scenario};
use super::tally::GameTally;

const GAMES: usize = 64;
/// Look-ups between checks for games that have gone on too long.
const BLOCK: usize = 64;

// An entry is its turns in the low byte, then the state that it leads to, which for a game that ends is the opening.
const TURNS: u32 = 0xff;
const STATE_SHIFT: u32 = 8;
const CELLS: usize = 1 << 20;
const STATE: u32 = CELLS as u32 - 1 - TURNS;
const LOST: u32 = 1 << 30;
const ENDED: u32 = 1 << 31;
/// A game's turns share a word with those flags, so one that gets this far is left to the plain sampler.
const MAX_TURNS: u64 = 1 << 29;
const MAX_MOVES: usize = 8;

type Words = [u32; GAMES];

pub(super) struct LoneSampler<'a> {
    scenario: &'a Scenario<'a>,
    plain: &'a PlainSampler<'a>,
    /// Of a fixed size, so that no index needs checking. The pages that no state uses are never touched.
    table: Box<[u32; CELLS]>,
    opening: Token,
}

/// Part of a state's entries while they are being laid out: `width` bytes that all lead to the same place.
#[derive(Clone, Copy)]
struct EntryRun {
    next: Next,
    turns: u32,
    width: usize,
    moves: usize,
}

/// The games in progress.
#[derive(Clone, Copy)]
struct LoneGames {
    /// Each one's last entry.
    entries: Words,
    turns: Words,
    /// One bit for each game that counts. The others go round idly once none is left to start.
    running: u64,
    unstarted: u64,
}

impl LoneGames {
    /// Begins another game in place of one that has ended, if any is left.
    #[inline(always)]
    fn replace(&mut self, game: usize) {
        match self.unstarted.checked_sub(1) {
            Some(unstarted) => self.unstarted = unstarted,
            None => self.running &= !(1 << game),
        }
    }
}

fn entry_for(state: State) -> u32 {
    (state.index() as u32) << STATE_SHIFT
}

impl<'a> LoneSampler<'a> {
    /// `None` unless there is one seat, on at most 4,096 states, with dice and a few moves' turns that fit in a byte.
    pub fn new(scenario: &'a Scenario<'a>, plain: &'a PlainSampler<'a>) -> Option<Self> {
        let (game, &[token]) = (scenario.game, scenario.opening.tokens.as_slice()) else { return None };
        if game.state_count() > CELLS / BYTE {
            return None;
        }
        let outcomes = |state| scenario.equally_likely(scenario.profile.policy(Seat::FIRST), state);
        let outcomes: Vec<Vec<Outcome>> = game.states().map(outcomes).collect::<Option<_>>()?;
        let mut table: Box<[u32; CELLS]> = vec![0; CELLS].into_boxed_slice().try_into().ok()?;
        for (state, row) in game.states().zip(table.chunks_exact_mut(BYTE)) {
            for (entry, (next, turns)) in row.iter_mut().zip(lay_out(scenario, &outcomes, state)) {
                let flags = [(Next::WON, ENDED), (Next::OUT, ENDED | LOST)].into_iter().find(|(end, _)| *end == next);
                let place = entry_for(next.state().unwrap_or(token.state)) | flags.map_or(0, |(_, flags)| flags);
                *entry = place | Some(turns).filter(|&turns| turns <= TURNS)?;
            }
        }
        (u64::from(token.skip) < MAX_TURNS).then_some(Self { scenario, plain, table, opening: token })
    }

    /// Advances every game by a block of look-ups.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        mut games: LoneGames,
        generator: &mut Generator,
        tally: &mut GameTally,
    ) -> LoneGames {
        let (mut random, mut cells, mut totals) = ([[0; GAMES]; BLOCK], [0; GAMES], [0; GAMES]);
        generator.fill(random.as_flattened_mut());
        for bytes in &random {
            for game in 0..GAMES {
                cells[game] = games.entries[game] & STATE | u32::from(bytes[game]);
            }
            look_up(&self.table, &cells, &mut games.entries);
            // The last look-up's games are counted now, while this one's stores settle.
            self.count_ended(simd, &totals, &mut games, tally);
            for ((total, turns), entry) in totals.iter_mut().zip(&mut games.turns).zip(&games.entries) {
                *total = (*turns + (entry & (TURNS | LOST | ENDED))) as i32;
                *turns = if *total < 0 { self.opening.skip } else { *total as u32 };
            }
        }
        self.count_ended(simd, &totals, &mut games, tally);
        games
    }

    /// `totals` are turns with the flags of an entry.
    #[inline(always)]
    fn count_ended<S: Simd>(&self, simd: S, totals: &[i32; GAMES], games: &mut LoneGames, tally: &mut GameTally) {
        let mut ended = 0;
        for &totals in totals.as_chunks::<16>().0.iter().rev() {
            ended = ended << 16 | i32x16::load_array(simd, totals).simd_lt(0).to_bitmask();
        }
        ended &= games.running;
        while ended != 0 {
            let game = ended.trailing_zeros() as usize % GAMES;
            ended &= ended - 1;
            games.replace(game);
            match (u64::from(totals[game] as u32 % LOST), totals[game] as u32 & LOST != 0) {
                (turns, true) if turns <= self.scenario.max_turns => tally.no_winner += 1,
                (turns, _) => tally.win(Seat::FIRST, turns),
            }
        }
    }

    /// Plays one of the games to its end a move at a time.
    fn finish(&self, games: &LoneGames, game: usize, batch: &mut Batch<'_>) -> Result<(), Cancelled> {
        let state = State::new(((games.entries[game] & STATE) >> STATE_SHIFT) as usize);
        let mut position = Position::of(vec![Token::new(state)]);
        self.plain.play_on(&mut position, games.turns[game].into(), batch, |_| {}).map(drop)
    }
}

/// Out of line, so that it stays plain loads and stores. Picking lanes out of vectors takes twice as long.
#[inline(never)]
fn look_up(table: &[u32; CELLS], cells: &Words, entries: &mut Words) {
    entries.iter_mut().zip(cells).for_each(|(entry, &cell)| *entry = table[cell as usize % CELLS]);
}

/// Where each value of a byte leads from a state, and in how many turns. A token that cannot finish is out.
///
/// A run is shared out evenly among the outcomes of its next move, and the bytes left over stop where they are.
fn lay_out(scenario: &Scenario<'_>, outcomes: &[Vec<Outcome>], from: State) -> Vec<(Next, u32)> {
    let mut entries = Vec::with_capacity(BYTE);
    let mut runs = vec![EntryRun { next: Next::State(from), turns: 0, width: BYTE, moves: 0 }];
    while let Some(EntryRun { next, turns, width, moves }) = runs.pop() {
        let onward = next.state().filter(|_| moves < MAX_MOVES).map_or(&[][..], |state| &outcomes[state.index()]);
        let each = width.checked_div(onward.len()).unwrap_or(0);
        entries.extend(std::iter::repeat_n((next, turns), width - each * onward.len()));
        let follow = |outcome: &Outcome| {
            let next = match scenario.game.when_alone(outcome.next) {
                Next::State(state) if !scenario.has_path(Seat::FIRST, state) => Next::OUT,
                next => next,
            };
            EntryRun { next, turns: turns.saturating_add(outcome.turns()), width: each, moves: moves + 1 }
        };
        runs.extend(onward.iter().filter(|_| each > 0).map(follow));
    }
    entries
}

impl Sampler for LoneSampler<'_> {
    fn play(&self, games: u64, batch: &mut Batch<'_>) -> Result<(), Cancelled> {
        let Some(unstarted) = games.checked_sub(GAMES as u64) else {
            return self.plain.play(games, batch);
        };
        let (opening, delay) = (entry_for(self.opening.state), self.opening.skip);
        let mut games = LoneGames { entries: [opening; GAMES], turns: [delay; GAMES], running: u64::MAX, unstarted };
        let mut idle_steps = 0;
        // Every game that is begun is played out, or the sample would favour short ones.
        while games.running != 0 {
            batch.check_cancelled()?;
            let before = games;
            games = dispatch!(Level::new(), simd => self.advance(simd, before, &mut batch.generator, &mut batch.tally));
            let any_ended = (games.running, games.unstarted) != (before.running, before.unstarted);
            idle_steps = if any_ended { 0 } else { idle_steps + BLOCK as u64 };
            let max_turns =
                if idle_steps < self.scenario.max_moves { self.scenario.max_turns.min(MAX_TURNS) } else { 0 };
            for game in 0..GAMES {
                if u64::from(games.turns[game]) >= max_turns {
                    if games.running & 1 << game != 0 {
                        self.finish(&games, game, batch)?;
                        games.replace(game);
                    }
                    (games.entries[game], games.turns[game]) = (opening, delay);
                }
            }
        }
        Ok(())
    }
}
