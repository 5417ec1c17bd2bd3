//! The rows that a table is asked for, and those that it lacks. A row that is left out may be the one that was wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use dicerace_core::rules::text::{counted, quoted};
use dicerace_core::rules::{Detail, Game, Move};
use rustc_hash::FxHashSet;

use super::cover::{cover, table_moves};
use super::coverage::{Coverage, may_end_on};
use super::extras::ExtraColumn;
use super::findings::the_move;
use super::topic::Topic;

pub(crate) struct Completeness<'c> {
    coverage: &'c Coverage<'c>,
    /// The moves that are asked for, where not all are.
    cover: Option<Vec<Move>>,
    /// The game's further columns that the table does not have.
    absent: &'c [ExtraColumn],
    shown: FxHashSet<u64>,
}

impl<'c> Completeness<'c> {
    pub fn new(coverage: &'c Coverage<'c>, is_cover: bool, absent: &'c [ExtraColumn]) -> Self {
        Self { coverage, cover: is_cover.then(|| cover(coverage.game)), absent, shown: FxHashSet::default() }
    }

    /// What the rows that are asked for test.
    pub fn topics(&self) -> BTreeSet<Topic> {
        match &self.cover {
            Some(moves) => moves.iter().flat_map(|moved| self.coverage.topics_of(moved)).collect(),
            None => self.coverage.cases.iter().flatten().copied().collect(),
        }
    }

    /// Notes a row that ends on `end` and may stand for any of `readings`. False if it is not one that is asked for.
    pub fn enter(&mut self, readings: &[Move], end: i64) -> bool {
        let game = self.coverage.game;
        let is_right = readings.iter().any(|moved| may_end_on(game, moved, end));
        let shown = readings.iter().filter(|moved| !is_right || may_end_on(game, moved, end));
        let keys: Vec<u64> = shown.map(|moved| key(game, moved)).collect();
        self.shown.extend(&keys);
        self.cover.as_ref().is_none_or(|cover| cover.iter().any(|moved| keys.contains(&key(game, moved))))
    }

    /// For each check that the table does not let us make, what it lacks; and how many ordinary moves it lacks.
    pub fn missing(&self) -> (BTreeMap<Topic, String>, u64) {
        let game = self.coverage.game;
        let all = self.cover.is_none().then(|| table_moves(game)).into_iter().flatten();
        let (mut rows, mut missing) = (BTreeMap::<Topic, (u64, String)>::new(), BTreeMap::new());
        for moved in all.chain(self.cover.iter().flatten().cloned()) {
            let column = self.absent.iter().find(|extra| extra.is_changed_by(game, &moved));
            if column.is_some() || !self.shown.contains(&key(game, &moved)) {
                let topic = self.coverage.topics_of(&moved).pop().unwrap_or(Topic::Plain);
                match column {
                    Some(extra) => _ = missing.insert(topic, format!("no column {}", quoted(&extra.heading(game)))),
                    None => rows.entry(topic).or_insert_with(|| (0, the_move(game, &moved))).0 += 1,
                }
            }
        }
        // An ordinary move is what shows that a rule is not applied where it does not fit.
        let ordinary = rows.get(&Topic::Plain).map_or(0, |(count, _)| *count);
        if ordinary > 0 {
            let rules = self.topics().into_iter().filter(|topic| matches!(topic, Topic::Rule(_)));
            missing.extend(
                rules.map(|rule| (rule, format!("no row for {} where it must not apply", counted(ordinary, "move")))),
            );
        }
        let words = |(count, first)| format!("no row for {}, such as: {first}", counted(count, "move"));
        missing.extend(rows.into_iter().map(|(topic, rows)| (topic, words(rows))));
        (missing, ordinary)
    }
}

/// The same for two moves that the rules cannot tell apart.
fn key(game: &Game, moved: &Move) -> u64 {
    let (throw, mut hasher) = (moved.throw(), DefaultHasher::new());
    let dice = match game.detail() {
        Detail::Total => (0, 0),
        Detail::Doubles => (throw.doubles().into(), 0),
        Detail::Extremes => (throw.low(), throw.high()),
    };
    (moved.state(), moved.action(), throw.total(), dice, moved.inputs()).hash(&mut hasher);
    hasher.finish()
}
