//! Holding the moves that calls have made against the rules.

use std::collections::{BTreeMap, BTreeSet};

use super::caller::Breakdown;
use super::scheme::Scheme;
use crate::assignment::move_of;
use crate::coverage::may_end_on;
use crate::evidence::{Evidence, size};
use crate::findings::should_end;
use crate::{Check, Coverage, Rubric, Topic};

/// The share of the moves, beside that of winning.
const MOVES: f64 = 16.0;

/// Where each square and number led, and what was wrong with that.
pub(super) struct Moves<'m> {
    evidence: Evidence<'m>,
    /// The last end of each.
    pub ends: BTreeMap<(i64, i64), i64>,
    /// The checks in which a call has hung or ended the program. Their other moves are not tried.
    fatal: BTreeSet<Topic>,
}

impl<'m> Moves<'m> {
    pub fn new(coverage: &'m Coverage<'m>) -> Self {
        Self { evidence: Evidence::new(coverage), ends: BTreeMap::new(), fatal: BTreeSet::new() }
    }

    /// Whether there is such a move, and it is worth a call.
    pub fn wants(&self, from: i64, total: i64) -> bool {
        let coverage = self.evidence.coverage;
        let is_safe = |moved| coverage.topics_of(&moved).last().is_some_and(|topic| !self.fatal.contains(topic));
        move_of(coverage.game, from, total).is_some_and(is_safe)
    }

    /// Each move's end, and whether that is right.
    pub fn judged(&self) -> BTreeMap<(i64, i64), (i64, bool)> {
        let game = self.evidence.coverage.game;
        let is_right = |from, total, end| move_of(game, from, total).is_some_and(|moved| may_end_on(game, &moved, end));
        self.ends.iter().map(|(&(from, total), &end)| ((from, total), (end, is_right(from, total, end)))).collect()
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
    pub fn checks(&mut self, scheme: Scheme<'_>, topics: BTreeSet<Topic>) -> Vec<Check> {
        let coverage = self.evidence.coverage;
        let mut evidence = std::mem::replace(&mut self.evidence, Evidence::new(coverage));
        evidence.is_cut_short = evidence.has_faults();
        scheme.shared(evidence.report(&Rubric::default().for_table(coverage, topics, false)).checks, MOVES)
    }
}
