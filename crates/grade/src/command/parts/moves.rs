//! Holding the moves that calls have made against the rules.

use std::collections::{BTreeMap, BTreeSet};

use super::caller::Breakdown;
use super::checks::shared;
use crate::assignment::move_of;
use crate::evidence::{Evidence, size};
use crate::findings::should_end;
use crate::{Check, Coverage, Rubric, Topic};

/// The share of the moves, beside that of winning.
const MOVES: f64 = 16.0;

/// Where each square and number last led.
pub(super) type MoveEnds = BTreeMap<(i64, i64), i64>;

/// The moves so far, and what was wrong with them.
pub(super) struct CalledMoves<'m> {
    evidence: Evidence<'m>,
    pub ends: MoveEnds,
    /// The checks in which a call has hung or ended the program. Their other moves are not tried.
    fatal: BTreeSet<Topic>,
}

impl<'m> CalledMoves<'m> {
    pub fn new(coverage: &'m Coverage<'m>) -> Self {
        Self { evidence: Evidence::new(coverage), ends: BTreeMap::new(), fatal: BTreeSet::new() }
    }

    /// Whether there is such a move, and it is worth a call.
    pub fn wants(&self, from: i64, total: i64) -> bool {
        let coverage = self.evidence.coverage;
        let is_safe = |moved| coverage.topics_of(&moved).last().is_some_and(|topic| !self.fatal.contains(topic));
        move_of(coverage.game, from, total).is_some_and(is_safe)
    }

    /// `call` is what made the move, and `verb` comes between it and the end.
    pub fn enter(&mut self, from: i64, total: i64, end: &Result<i64, Breakdown>, call: &str, verb: &str) {
        let coverage = self.evidence.coverage;
        let Some(moved) = move_of(coverage.game, from, total) else { return };
        match end {
            Ok(end) => {
                self.ends.insert((from, total), *end);
                self.evidence.judge(&[moved], *end, || format!("\n  | {call} {verb} {end}"));
            }
            Err(Breakdown { words, is_fatal }) => {
                let topics = coverage.topics_of(&moved);
                let topic = topics[topics.len() - 1];
                let example = || format!("{}; {call} {words}", should_end(coverage.game, &moved));
                self.evidence.fault(topic, "breakdown", size(&moved), example);
                self.evidence.tested_wrongly.extend(topics);
                self.fatal.extend(is_fatal.then_some(topic));
            }
        }
    }

    pub fn count(&self) -> u64 {
        self.evidence.moves
    }

    /// A check for each of `topics`, with its share.
    pub fn checks(mut self, topics: BTreeSet<Topic>) -> Vec<Check> {
        let (coverage, rubric) = (self.evidence.coverage, Rubric::default());
        self.evidence.is_cut_short = self.evidence.has_faults();
        shared(self.evidence.report(&rubric.for_table(coverage, topics, false)).checks, MOVES)
    }
}
