//! One run as an experiment sees it: all that the program was given, in order, and how it ended.
//!
//! The numbers that it printed are kept as hints. They only suggest which rules to try, and never decide a mark.

use std::ops::Range;

use dicerace_core::rules::Decision;
use rustc_hash::FxHashMap;

use crate::reading::{RecordedLine, Recording};
use crate::reading::{is_art, numbers_in, words_in};

/// A line with more numbers is a list or a row of a board.
const MAX_NUMBERS: usize = 12;
/// A line is a track if it is this long, and has no more than so many different marks.
const MIN_TRACK: usize = 8;
const MAX_MARKS: usize = 8;
/// The fewest ticks that a game is expected to take.
const MIN_GAME: usize = 4;
const HINTS: usize = 512;

/// A place in the program that draws, with those that call it. Sites that differ only in their callers share an origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub id: u8,
    pub origin: u8,
    /// The number of values that it draws from.
    pub count: u32,
}

impl Site {
    /// That of a game which is only imagined. Every real one has a lower number.
    pub const IMAGINED: Self = Self { id: 127, origin: 127, count: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Supplied {
    Draw { site: Site, value: u32, count: u32 },
    Key(Decision),
}

/// One thing that the program was given, and what it did until the next.
#[derive(Clone, Debug)]
pub(super) struct TraceTick {
    pub given: Supplied,
    /// The first entry of the recording after it.
    pub entry: usize,
    /// Whether it wanted the next without a word.
    pub is_silent: bool,
    /// Of the questions that followed, how many ticks had passed when the least recent had last come.
    pub asks_since: usize,
    /// One bit for each.
    hints: [u64; HINTS / 64],
}

impl TraceTick {
    pub fn new(given: Supplied, entry: usize) -> Self {
        Self { given, entry, is_silent: false, asks_since: usize::MAX, hints: [0; _] }
    }

    fn has(&self, place: usize) -> bool {
        self.hints[place / 64] >> (place % 64) & 1 == 1
    }
}

#[derive(Default)]
pub(super) struct RunTrace {
    pub recording: Recording,
    pub ticks: Vec<TraceTick>,
    /// How many of the ticks followed a plan. The rest were at random.
    pub planned: usize,
    /// Whether the program had finished, and was not just cut off.
    pub is_over: bool,
    pub has_broken_down: bool,
    pub seeds: usize,
    /// The ticks that are surely of one game, since they come before any late question such as "Play again?".
    pub horizon: usize,
    /// For each word that came seldom, the ticks that it followed.
    pub rare_words: Vec<Vec<usize>>,
    /// For each hint, the share of the ticks that have it.
    pub frequencies: Vec<f64>,
}

/// A number that was printed, or how far a number or a mark on a track has moved since its last line.
#[derive(Clone, Copy)]
pub(super) enum PrintedHint {
    Number(i64),
    Shift(i64),
}

impl PrintedHint {
    /// Its place among [`HINTS`]. Numbers 256 apart share one.
    fn place(self) -> usize {
        match self {
            Self::Number(number) => number as u8 as usize,
            Self::Shift(shift) => 256 + shift as u8 as usize,
        }
    }
}

impl RunTrace {
    /// The entries of the recording that followed these ticks.
    pub fn entries(&self, ticks: Range<usize>) -> Range<usize> {
        let entry = |tick: usize| self.ticks.get(tick).map_or(self.recording.entries.len(), |tick| tick.entry);
        entry(ticks.start)..entry(ticks.end)
    }

    pub fn has(&self, hint: PrintedHint, ticks: Range<usize>) -> bool {
        self.ticks[ticks].iter().any(|tick| tick.has(hint.place()))
    }

    /// 1 if these ticks have the hint and else 0, less what they would have by chance.
    pub fn surprise(&self, hint: PrintedHint, ticks: Range<usize>) -> f64 {
        let by_chance = self.frequencies[hint.place()] * ticks.len() as f64;
        f64::from(self.has(hint, ticks)) - by_chance.min(1.0)
    }

    pub fn numbers(&self, ticks: Range<usize>) -> impl Iterator<Item = i64> {
        let lines = self.recording.printed(self.entries(ticks)).filter(|line| !is_art(line));
        lines.map(|line| Vec::from_iter(numbers_in(line))).filter(|numbers| numbers.len() <= MAX_NUMBERS).flatten()
    }

    /// The site of each draw.
    pub fn draws(&self) -> impl Iterator<Item = Site> {
        self.ticks
            .iter()
            .filter_map(|tick| if let Supplied::Draw { site, .. } = tick.given { Some(site) } else { None })
    }

    /// Fills in the hints and the rare words, once the run has ended.
    pub fn index(&mut self) {
        let (mut words, mut columns) = (FxHashMap::<String, Vec<usize>>::default(), FxHashMap::default());
        let mut last_numbers = FxHashMap::default();
        for tick in 0..self.ticks.len() {
            let mut hints = Vec::new();
            for entry in &self.recording.entries[self.entries(tick..tick + 1)] {
                let RecordedLine::Printed(line) = entry else { continue };
                let (numbers, said) = (Vec::from_iter(numbers_in(line)), Vec::from_iter(words_in(line)));
                if (1..=MAX_NUMBERS).contains(&numbers.len()) && !is_art(line) {
                    hints.extend(numbers.iter().copied().map(PrintedHint::Number));
                    let last = last_numbers.insert(said.concat(), numbers.clone()).unwrap_or_default();
                    hints.extend(
                        numbers.iter().zip(last).map(|(number, last)| PrintedHint::Shift(number.wrapping_sub(last))),
                    );
                }
                for word in said {
                    let ticks = words.entry(word).or_default();
                    ticks.extend((ticks.last() != Some(&tick)).then_some(tick));
                }
                for (mark, column) in marks_on_track(line) {
                    let shift = column - columns.insert(mark, column).unwrap_or(column);
                    // A square may be up to three characters wide.
                    hints.extend(
                        (1..=3).filter(|width| shift % width == 0).map(|width| PrintedHint::Shift(shift / width)),
                    );
                }
            }
            for place in hints.into_iter().map(PrintedHint::place) {
                self.ticks[tick].hints[place / 64] |= 1 << (place % 64);
            }
        }
        let share =
            |place| self.ticks.iter().filter(|tick| tick.has(place)).count() as f64 / self.ticks.len().max(1) as f64;
        self.frequencies = (0..HINTS).map(share).collect();
        let is_closing = |&tick: &usize| self.ticks[tick].asks_since <= MIN_GAME.min(tick - 1);
        self.horizon = (MIN_GAME..self.ticks.len()).find(is_closing).map_or(usize::MAX, |tick| tick + 1);
        self.rare_words = words.into_values().filter(|ticks| ticks.len() <= 2 + self.ticks.len() / 8).collect();
    }
}

/// The marks that come once in a line which looks like a track, each with its column.
fn marks_on_track(line: &str) -> Vec<(char, i64)> {
    let mut marks: FxHashMap<char, (usize, i64)> = FxHashMap::default();
    (0..).zip(line.chars()).for_each(|(column, mark)| marks.entry(mark).or_insert((0, column)).0 += 1);
    let filling = marks.values().map(|(times, _)| *times).max().unwrap_or(0);
    let is_track = (marks.len() <= MAX_MARKS / 2 && !line.contains(|mark: char| mark.is_ascii_digit()))
        || (filling >= MIN_TRACK && 2 * filling > line.chars().count() && marks.len() <= 2 * MAX_MARKS);
    let single = marks.into_iter().filter(|(mark, (times, _))| is_track && *times == 1 && !mark.is_whitespace());
    single.map(|(mark, (_, column))| (mark, column)).collect()
}
