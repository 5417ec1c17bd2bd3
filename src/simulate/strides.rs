//! The sampler for a lone token: one random byte and one look-up make several moves.
//!
//! A square's 256 entries are shared out evenly among its throws, each share among the next square's throws, and so on
//! while they last: with a d6, 216 make three moves, 36 make two and 4 make none. So the dice stay exactly fair.
//! Eight games are interleaved without branches, which hides the wait for each look-up.

use super::Sampler;
use super::course::{BYTE, Course};
use super::plain::Plain;
use super::tally::Tally;
use crate::play::Generator;
use crate::rules::{Cancelled, Outcome, Position, Token, Watch};

const GAMES: usize = 8;
const BLOCK: usize = 512;

// A game is one word: flags in the low byte, then its square, then its turns. An entry is added to that word.
const ENDED: u64 = 1;
const LOST: u64 = 2;
const SQUARE_SHIFT: u32 = 8;
const TURNS_SHIFT: u32 = 20;
const CELLS: usize = 1 << TURNS_SHIFT;
const MOST_MOVES: usize = 8;

pub(super) struct Strides<'a> {
    course: &'a Course<'a>,
    plain: &'a Plain<'a>,
    /// Of a fixed size, so that no index needs checking. The pages that no square uses are never touched.
    table: Box<[i32; CELLS]>,
    opening: u64,
}

/// Part of a square's entries while they are being laid out: `width` bytes that all lead to the same `word`.
#[derive(Clone, Copy)]
struct Run {
    word: u64,
    width: usize,
    moves: usize,
}

fn square_of(word: u64) -> u32 {
    (word as u32 % CELLS as u32) >> SQUARE_SHIFT
}

fn word_of(square: u32, turns: u64) -> u64 {
    turns << TURNS_SHIFT | u64::from(square) << SQUARE_SHIFT
}

impl<'a> Strides<'a> {
    /// `None` unless there is one seat, on at most 4,096 squares, with dice that fit in a byte.
    pub fn new(course: &'a Course<'a>, plain: &'a Plain<'a>) -> Option<Self> {
        let (size, &[token]) = (course.game.board().size(), course.opening.tokens.as_slice()) else { return None };
        if size as usize > CELLS / BYTE {
            return None;
        }
        let outcomes: Vec<Vec<Outcome>> =
            (0..size).map(|square| course.equally_likely(course.plan(0), square)).collect::<Option<_>>()?;
        let mut table: Box<[i32; CELLS]> = vec![0; CELLS].into_boxed_slice().try_into().ok()?;
        for (square, row) in (0..size).zip(table.chunks_exact_mut(BYTE)) {
            let from = word_of(square, 0);
            for (entry, word) in row.iter_mut().zip(lay_out(course, &outcomes, from)) {
                *entry = i32::try_from(word as i64 - from as i64).ok()?;
            }
        }
        Some(Self { course, plain, table, opening: word_of(token.square, token.skip.into()) })
    }

    /// Advances every game `steps` times, and gives the words of those that ended.
    #[inline(never)]
    fn stride<'b>(
        &self,
        games: &mut [u64; GAMES],
        steps: usize,
        generator: &mut Generator,
        ended: &'b mut [u64; GAMES * BLOCK],
    ) -> &'b [u64] {
        let mut bytes = [[0; GAMES]; BLOCK];
        bytes[..steps].fill_with(|| generator.bits().to_le_bytes());
        let (mut words, mut count) = (*games, 0);
        for bytes in &bytes[..steps] {
            for (word, &byte) in words.iter_mut().zip(bytes) {
                let next = word.wrapping_add_signed(self.table[(*word as usize + usize::from(byte)) % CELLS].into());
                ended[count % (GAMES * BLOCK)] = next;
                count += (next & ENDED) as usize;
                *word = std::hint::select_unpredictable(next & ENDED == 0, next, self.opening);
            }
        }
        *games = words;
        &ended[..count]
    }
}

/// The word that each value of a byte leads to from the word `from`.
///
/// A run is shared out evenly among the outcomes of its next move, and the bytes left over stop where they are.
fn lay_out(course: &Course<'_>, outcomes: &[Vec<Outcome>], from: u64) -> Vec<u64> {
    let mut words = Vec::with_capacity(BYTE);
    let mut runs = vec![Run { word: from, width: BYTE, moves: 0 }];
    while let Some(Run { word, width, moves }) = runs.pop() {
        let onward =
            if word & ENDED == 0 && moves < MOST_MOVES { outcomes[square_of(word) as usize].as_slice() } else { &[] };
        let each = width.checked_div(onward.len()).unwrap_or(0);
        words.extend(std::iter::repeat_n(word, width - each * onward.len()));
        let follow = |outcome: &Outcome| {
            let turns = (word >> TURNS_SHIFT) + u64::from(outcome.turns());
            let word = match outcome.to {
                to if to == course.game.board().size() => word_of(0, turns) | ENDED,
                to if course.has_hope(0, to) => word_of(to, turns),
                _ => word_of(0, turns) | ENDED | LOST,
            };
            Run { word, width: each, moves: moves + 1 }
        };
        runs.extend(onward.iter().filter(|_| each > 0).map(follow));
    }
    words
}

impl Sampler for Strides<'_> {
    fn play(
        &self,
        games: u64,
        generator: &mut Generator,
        tally: &mut Tally,
        watch: &dyn Watch,
    ) -> Result<(), Cancelled> {
        let Some(mut unstarted) = games.checked_sub(GAMES as u64) else {
            return self.plain.play(games, generator, tally, watch);
        };
        let mut words = [self.opening; GAMES];
        let mut ended = [0; GAMES * BLOCK];
        let mut idle_steps = 0;
        // Every game that is begun is played out, or the sample would favour short ones.
        while unstarted > GAMES as u64 && idle_steps < self.course.max_moves {
            if watch.cancelled() {
                return Err(Cancelled);
            }
            let steps = BLOCK.min((unstarted / GAMES as u64) as usize);
            let ended = self.stride(&mut words, steps, generator, &mut ended);
            for &word in ended {
                match word >> TURNS_SHIFT {
                    turns if word & LOST != 0 && turns <= self.course.max_turns => tally.no_winner += 1,
                    turns => tally.win(0, turns),
                }
            }
            unstarted -= ended.len() as u64;
            idle_steps = if ended.is_empty() { idle_steps + steps as u64 } else { 0 };
            for word in
                words.iter_mut().filter(|word| **word >> TURNS_SHIFT >= self.course.max_turns).take(unstarted as usize)
            {
                (*word, idle_steps) = (self.opening, 0);
                tally.cut_off += 1;
                unstarted -= 1;
            }
        }
        for word in words {
            let mut position = Position { tokens: vec![Token { square: square_of(word), skip: 0 }], mover: 0 };
            self.plain.play_on(&mut position, word >> TURNS_SHIFT, generator, tally, watch)?;
        }
        self.plain.play(unstarted, generator, tally, watch)
    }
}
