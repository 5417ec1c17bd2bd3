//! The evidence about one program: each move that it made, and each fault.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::{ActionId, Move, State};

use super::coverage::{Coverage, may_end_on};
use super::dice::DiceLog;
use super::report::Gap;
use super::topic::Topic;

/// Past this many different moves, those that differ only in where they ended are counted together.
const MAX_DISTINCT_MOVES: usize = 200_000;

/// What it costs that a check cannot be made, and the reason.
pub(crate) type Obstacle = (Gap, &'static str);
pub(crate) const OWN_WORDS: Obstacle = (Gap::Waived, "the program has its own words");
pub(crate) const ONE_PLAYER: Obstacle = (Gap::Unseen, "the program has only one player");
pub(crate) const TYPED_DICE: Obstacle = (Gap::Waived, "the program's user throws the dice");

/// A move as the program made it.
pub(crate) struct SeenMove {
    pub moved: Move,
    pub end: i64,
    pub is_right: bool,
    /// Whether it tests nothing but an ordinary move.
    pub is_plain: bool,
    pub times: u64,
    /// What follows the finding on a wrong move, such as the program's own lines.
    pub proof: String,
}

/// The evidence for one check.
#[derive(Default)]
pub(crate) struct CheckTally {
    pub right: u64,
    pub wrong: u64,
    /// Moves that are counted as right for where they ended, and as wrong for what was said.
    pub both: u64,
    /// The simplest example of each kind of fault, with its size.
    pub examples: BTreeMap<String, (Size, String)>,
    /// Its wrong moves that are filed under another check, and that check.
    pub excused: u64,
    pub excused_by: Option<Topic>,
}

/// Orders examples: by square, then by throw.
pub(crate) type Size = (u64, u64);

pub fn size(moved: &Move) -> Size {
    (moved.from().number().unsigned_abs(), moved.throw().total().unsigned_abs())
}

impl CheckTally {
    pub fn add_fault(&mut self, kind: &str, size: Size, times: u64, example: impl FnOnce() -> String) {
        self.wrong += times;
        if self.examples.get(kind).is_none_or(|(least, _)| size < *least) {
            self.examples.insert(kind.to_owned(), (size, example()));
        }
    }
}

pub(crate) struct Evidence<'s> {
    pub coverage: &'s Coverage<'s>,
    /// The checks of the report. A fault adds its own.
    pub tallies: BTreeMap<Topic, CheckTally>,
    /// Each distinct move by its state and action, and then its throw and end.
    pub seen: BTreeMap<(State, ActionId, [i64; 4]), SeenMove>,
    /// The topics of the wrong moves, which are filed under a check only at the end.
    pub tested_wrongly: BTreeSet<Topic>,
    /// For each cell of the move table, whether the program has made its move.
    pub is_tried: Vec<bool>,
    pub dice: DiceLog<'s>,
    pub moves: u64,
    pub off_board: u64,
    pub went_below: bool,
    pub stopped_on_lowest: bool,
    /// Whether the program's own fault kept the checks from being finished.
    pub broke_down: bool,
    /// Whether such a fault left most of its moves unjudged.
    pub is_cut_short: bool,
    /// The checks that this kind of program does not let us make.
    pub out_of_sight: BTreeMap<Topic, Obstacle>,
    /// The checks that a table lacks some rows for, in words.
    pub missing_rows: BTreeMap<Topic, String>,
    pub missing_ordinary_moves: u64,
    pub notes: Vec<String>,
}

impl<'s> Evidence<'s> {
    pub fn new(coverage: &'s Coverage<'s>) -> Self {
        Self {
            coverage,
            tallies: coverage.move_topics().into_iter().map(|topic| (topic, CheckTally::default())).collect(),
            seen: BTreeMap::new(),
            tested_wrongly: BTreeSet::new(),
            is_tried: vec![false; coverage.case_of_cell.len()],
            dice: DiceLog::new(coverage),
            moves: 0,
            off_board: 0,
            went_below: false,
            stopped_on_lowest: false,
            broke_down: false,
            is_cut_short: false,
            out_of_sight: BTreeMap::new(),
            missing_rows: BTreeMap::new(),
            missing_ordinary_moves: 0,
            notes: Vec::new(),
        }
    }

    /// Adds a check to the report, undecided until there is evidence.
    pub fn include(&mut self, topic: Topic) -> &mut CheckTally {
        self.tallies.entry(topic).or_default()
    }

    pub fn cannot_check(&mut self, topics: &[Topic], obstacle: Obstacle) {
        self.out_of_sight.extend(topics.iter().map(|&topic| (topic, obstacle)));
    }

    pub fn credit(&mut self, topic: Topic) {
        self.include(topic).right += 1;
    }

    /// Records a fault. Of all that share a `kind`, only the smallest is shown.
    pub fn fault(&mut self, topic: Topic, kind: &str, size: Size, example: impl FnOnce() -> String) {
        self.include(topic).add_fault(kind, size, 1, example);
    }

    /// Records a fault in what was said of a move that ended on the right square.
    pub fn overrule(&mut self, topic: Topic, kind: &str, moved: &Move, example: impl FnOnce() -> String) {
        self.fault(topic, kind, size(moved), example);
        self.include(topic).both += 1;
    }

    pub fn has_evidence(&self, topic: Topic) -> bool {
        self.tallies.get(&topic).is_some_and(|tally| tally.right + tally.wrong > 0)
    }

    pub fn has_fault(&self, topic: Topic) -> bool {
        self.tallies.get(&topic).is_some_and(|tally| tally.wrong > 0)
    }

    pub fn wrong_moves(&self) -> u64 {
        self.seen.values().filter(|seen| !seen.is_right).map(|seen| seen.times).sum()
    }

    pub fn has_faults(&self) -> bool {
        self.tallies.values().any(|tally| tally.wrong > 0) || self.wrong_moves() > 0
    }

    /// Judges a move that ended on `end`. It is right if any of its `readings` may end there. `proof` is asked
    /// only if it is wrong.
    pub fn judge(&mut self, readings: &[Move], end: i64, proof: impl FnOnce() -> String) {
        let game = self.coverage.game;
        let mut fitting = readings.iter().filter(|moved| may_end_on(game, moved, end));
        let right = fitting.next();
        let Some(moved) = right.or_else(|| readings.iter().min_by_key(|moved| moved.steps().len())) else {
            self.off_board += 1;
            return;
        };
        self.moves += 1;
        let (is_right, mut topics) = (right.is_some(), self.coverage.topics_of(moved));
        let is_plain = topics == [Topic::Plain];
        if is_right {
            // Where the dice were not shown, only what every fitting reading tests has been tested.
            for other in fitting.map(|other| self.coverage.topics_of(other)) {
                topics.retain(|topic| other.contains(topic));
            }
            topics.into_iter().for_each(|topic| self.credit(topic));
            if moved.off_board().is_some() && !game.board().states_lowest() {
                *(if end == moved.to().number() { &mut self.stopped_on_lowest } else { &mut self.went_below }) = true;
            }
        } else {
            self.tested_wrongly.extend(topics);
        }
        for cell in readings.iter().filter_map(|moved| self.coverage.cell_of(moved)) {
            self.is_tried[cell] = true;
        }
        let throw = moved.throw();
        let ending = if self.seen.len() < MAX_DISTINCT_MOVES { end } else { i64::MIN + i64::from(is_right) };
        let key = (moved.state(), moved.action(), [throw.total(), throw.low(), throw.high(), ending]);
        let first_time = || {
            let proof = if is_right { String::new() } else { proof() };
            SeenMove { moved: moved.clone(), end, is_right, is_plain, times: 0, proof }
        };
        self.seen.entry(key).or_insert_with(first_time).times += 1;
    }
}
