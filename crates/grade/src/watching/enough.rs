//! When the evidence is in.

use std::time::Duration;

use dicerace_core::rules::Square;
use rustc_hash::FxHashMap;

use crate::coverage::Coverage;
use crate::judging::Judgement;
use crate::report::CheckStatus;
use crate::topic::Topic;

/// The share of the time limit after which play goes on only for what a grade cannot do without.
const USUAL_SHARE: f64 = 0.11;
/// A lower limit only cuts play short, and does not make less evidence do.
const LEAST_LIMIT: Duration = Duration::from_secs(54);
/// Each square is to be landed on twice, since a fault may depend on the way there.
const LANDINGS: u32 = 2;
/// A game that ends on the wrong squares does so only now and then.
const WINS: u64 = 8;
/// A program that has shown a fault has this many moves to show others.
const MOVES_WHEN_FAULTY: u64 = 5000;
/// In a larger game than this, no play could land on every square.
const MAX_MOVES_LISTED: usize = 100_000;

pub(super) struct Enough {
    /// The squares that play can land on, and whether a rule may apply there.
    landings: FxHashMap<Square, bool>,
    time_limit: Duration,
}

impl Enough {
    pub fn new(coverage: &Coverage<'_>, time_limit: Duration) -> Self {
        let (game, mut landings) = (coverage.game, FxHashMap::default());
        let moves = game.moves().take_while(|_| game.table().len() <= MAX_MOVES_LISTED);
        for moved in moves.filter(|moved| coverage.can_reach(moved) && moved.landed() <= game.board().goal()) {
            *landings.entry(moved.landed()).or_default() |= moved.rules().next().is_some();
        }
        Self { landings, time_limit: time_limit.max(LEAST_LIMIT) }
    }

    /// A program that `is_steered` is to show every move, and seldom wins.
    pub fn is_met(&self, judgement: &Judgement<'_>, elapsed: Duration, is_steered: bool, is_repeating: bool) -> bool {
        let share = elapsed.div_duration_f64(self.time_limit);
        let evidence = &judgement.evidence;
        let (coverage, dice) = (evidence.coverage, &evidence.dice);
        let (range, fairness) = (dice.range().status, dice.fairness().status);
        let is_faulty = evidence.has_faults() || range == CheckStatus::Failed || fairness == CheckStatus::Failed;
        let has_dice = evidence.tallies.contains_key(&Topic::Fairness);
        let has_wrong_throws = evidence.has_fault(Topic::Range) || evidence.has_fault(Topic::Fairness);
        let is_decided =
            !has_dice || range == CheckStatus::Failed || has_wrong_throws || fairness != CheckStatus::Undecided;
        if is_faulty && evidence.moves >= MOVES_WHEN_FAULTY && is_decided {
            return true;
        }
        let has_landed = |square: &Square| judgement.landings.get(square).is_some_and(|&times| times >= LANDINGS);
        let has_rules = self.landings.iter().filter(|(_, has_rule)| **has_rule).all(|(square, _)| has_landed(square));
        let is_tested = |topic: &Topic| evidence.has_evidence(*topic) || evidence.tested_wrongly.contains(topic);
        let has_topics = coverage.reachable_topics.iter().all(is_tested);
        let wins = evidence.tallies.get(&Topic::Winning).map_or(0, |tally| tally.right + tally.wrong);
        let has_wins =
            wins >= if is_steered { 2 } else { WINS } || !coverage.reachable_topics.contains(&Topic::Winning);
        let has_all = self.landings.keys().all(has_landed)
            && (!has_dice || !coverage.dice_actions().any(|action| dice.wants_more(action)))
            && (!is_steered || coverage.reachable_cells().all(|cell| evidence.is_tried[cell]));
        let is_sound = has_rules && has_wins && has_topics && is_decided;
        let will_do = (is_faulty || (has_rules && has_wins)) && (is_decided || is_repeating);
        judgement.doubt.is_none()
            && ((is_sound && (has_all || share >= USUAL_SHARE)) || (will_do && share >= 2.0 * USUAL_SHARE))
    }
}
