//! From evidence to checks: which passed, which failed, and what an undecided one costs.

use std::collections::BTreeSet;

use dicerace_core::rules::text::{counted, grouped, list, quoted};

use super::dice::repetition_note;
use super::evidence::{CheckTally, Evidence};
use super::findings;
use super::report::{Check, CheckResult, CheckStatus, Gap, Report};
use super::rubric::Checklist;
use super::topic::Topic;

/// Begins the note on how many of the moves were played.
pub(crate) const MOVES_SEEN: &str = "Seen:";
const MAX_EXAMPLES: usize = 3;
/// Fewer wrong moves than this do not show that a program cannot move.
const MIN_WRONG_MOVES: u64 = 3;

impl Evidence<'_> {
    /// The names of any checks that count and are still undecided, though nothing about the program explains that.
    pub fn unreached(&self, checklist: &Checklist<'_>) -> Option<String> {
        let is_open = |&topic: &Topic| checklist.weight(topic) > 0.0 && !self.is_tested(topic);
        let mut open: Vec<Topic> = checklist.topics.iter().copied().filter(is_open).collect();
        open.retain(|topic| !self.out_of_sight.contains_key(topic));
        if !open.is_empty() {
            let blocked = self.blocked(checklist);
            open.retain(|topic| !blocked.contains(topic));
        }
        (!open.is_empty()).then(|| list(open.iter().map(|topic| quoted(&topic.name(self.coverage.game))), "or"))
    }

    fn is_tested(&self, topic: Topic) -> bool {
        match topic {
            Topic::Range | Topic::Fairness if self.has_wrong_range() => true,
            Topic::Range => self.dice.range().status != CheckStatus::Undecided,
            Topic::Fairness => self.has_fault(topic) || self.dice.fairness().status != CheckStatus::Undecided,
            _ => self.has_evidence(topic) || self.tested_wrongly.contains(&topic),
        }
    }

    fn has_wrong_range(&self) -> bool {
        self.has_fault(Topic::Range) || self.dice.range().status == CheckStatus::Failed
    }

    /// Whether most of the different ordinary moves were wrong or missing, or most of all where none was ordinary. Moves that go
    /// nowhere do not count, since a token that never moves gets those right.
    fn lacks_moves(&self) -> bool {
        let moving = self.seen.values().filter(|seen| seen.moved.to() != seen.moved.from());
        let has_plain = moving.clone().any(|seen| seen.is_plain);
        let (right, wrong): (Vec<_>, Vec<_>) =
            moving.filter(|seen| seen.is_plain == has_plain).partition(|seen| seen.is_right);
        let missing = self.missing_ordinary_moves;
        let right = if has_plain || missing == 0 { right.len() } else { 0 };
        wrong.len() + missing as usize > right
            && wrong.iter().map(|seen| seen.times).sum::<u64>() + missing >= MIN_WRONG_MOVES
    }

    /// The checks that, if they never came up, were kept away by the program's own faults.
    fn blocked(&self, checklist: &Checklist<'_>) -> BTreeSet<Topic> {
        let has_wrong_moves = !self.tested_wrongly.is_empty() || self.has_fault(Topic::Winning);
        // Play that keeps making the same moves has gone wherever it can go.
        let is_exhausted = self.moves >= 2 * self.seen.len() as u64 && !self.dice.repeats.are_common();
        if self.broke_down
            || self.is_cut_short
            || (has_wrong_moves && self.lacks_moves())
            || (self.has_wrong_range() && is_exhausted)
        {
            checklist.topics.clone()
        } else if has_wrong_moves && is_exhausted {
            &self.coverage.reachable_topics - &self.coverage.topics_beside(|cell| self.is_tried[cell])
        } else {
            BTreeSet::new()
        }
    }

    pub fn report(mut self, checklist: &Checklist<'_>) -> Report {
        let (coverage, game) = (self.coverage, self.coverage.game);
        let (blocked, lacks_moves) = (self.blocked(checklist), self.lacks_moves());
        findings::file(coverage, self.seen.values(), &mut self.tallies);
        checklist.topics.iter().for_each(|&topic| _ = self.include(topic));
        // Where the game has no turns or meetings to check, a program that makes some up has moved a token wrongly.
        for topic in [Topic::Meeting, Topic::Turns].into_iter().filter(|topic| !checklist.topics.contains(topic)) {
            if let Some(tally) = self.tallies.remove(&topic).filter(|tally| tally.wrong > 0) {
                let plain = self.include(Topic::Plain);
                plain.wrong += tally.wrong;
                plain.examples.extend(tally.examples);
            }
        }
        let check = |(&topic, tally): (&Topic, &CheckTally)| {
            let CheckResult { status, summary, examples } = self.result_of(topic, tally);
            let (gap, summary) = match (self.out_of_sight.get(&topic), self.hidden_by(topic, tally)) {
                _ if status != CheckStatus::Undecided => (None, summary),
                _ if !checklist.topics.contains(&topic) => (Some(Gap::Unreachable), "play cannot reach it".to_owned()),
                (Some((_, reason)), _) if checklist.insists_on(topic) => {
                    (Some(Gap::Unseen), format!("not checked: {reason}"))
                }
                (Some((gap, reason)), _) => (Some(*gap), format!("not checked: {reason}")),
                (_, Some(cause)) => (Some(Gap::Forfeit), format!("hidden by the fault in {}", cause.heading(game))),
                _ if self.broke_down => (Some(Gap::Forfeit), format!("{summary} before the program broke down")),
                _ if self.missing_rows.contains_key(&topic) => (Some(Gap::Unseen), summary),
                _ if blocked.contains(&topic) || self.tested_wrongly.contains(&topic) => {
                    (Some(Gap::Forfeit), format!("{summary}, because of other faults"))
                }
                _ => (Some(Gap::Unseen), summary),
            };
            let weight = checklist.weight(topic);
            let scored = weight > 0.0 && gap != Some(Gap::Waived);
            Check { gap, weight, scored, ..Check::new(game, topic, status, summary, examples) }
        };
        let checks = self.tallies.iter().map(check).collect();
        Report::new(game, self.moves, checks, self.remarks().into_iter().chain(self.notes).collect(), lacks_moves)
    }

    /// The check whose fault leaves too little to judge this one by.
    fn hidden_by(&self, topic: Topic, tally: &CheckTally) -> Option<Topic> {
        if topic == Topic::Fairness {
            return self.has_wrong_range().then_some(Topic::Range);
        } else if topic == Topic::Running {
            // A program that gives up every game has not shown that it can run to the end of one.
            let never_wins = self.tallies.get(&Topic::Winning).is_some_and(|wins| wins.right == 0 && wins.wrong > 0);
            return (self.broke_down && never_wins).then_some(Topic::Winning);
        }
        // Ordinary moves test nothing else, so they need more to their credit than one right move.
        let enough = if topic == Topic::Plain { tally.excused } else { 0 };
        tally.excused_by.filter(|_| tally.right <= enough)
    }

    fn result_of(&self, topic: Topic, tally: &CheckTally) -> CheckResult {
        match topic {
            Topic::Range if tally.wrong > 0 => count(tally, "throw"),
            Topic::Fairness if tally.wrong > 0 => count(tally, "card"),
            _ if tally.wrong == 0 && self.hidden_by(topic, tally).is_some() => CheckResult::undecided(""),
            _ if tally.wrong == 0 && self.missing_rows.contains_key(&topic) => {
                CheckResult::undecided(&self.missing_rows[&topic])
            }
            Topic::Range => self.dice.range(),
            Topic::Fairness => self.dice.fairness(),
            Topic::Quitting | Topic::Running => count(tally, "run"),
            _ => count(tally, "move"),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let lowest = self.coverage.game.board().lowest();
        let mut notes = Vec::new();
        let seen = self.coverage.reachable_cells().filter(|&cell| self.is_tried[cell]).count() as u64;
        let all = self.coverage.reachable_cells().count() as u64;
        // Moves are counted by their throws, which is too few where rules have dice or questions of their own.
        let is_countable = self.coverage.game.rules().iter().all(|rule| rule.is_certain() && rule.roll.is_none());
        if is_countable && (1..all).contains(&seen) {
            let (seen, all) = (grouped(seen), grouped(all));
            notes.push(format!("{MOVES_SEEN} {seen} of the {all} different moves that play can reach."));
        }
        if self.went_below || self.stopped_on_lowest {
            let habit = if self.went_below { "lets it go there" } else { "stops it" };
            notes.push(format!("Where a token would go below {lowest}, the program {habit}. Either is accepted."));
        }
        if self.off_board > 0 {
            notes.push(format!("Not judged: {} from off the board.", counted(self.off_board, "move")));
        }
        if self.dice.repeats.are_common() {
            notes.push(repetition_note("throws"));
        }
        notes
    }
}

/// The judgement on a check that is decided by counting what went right and wrong.
fn count(tally: &CheckTally, noun: &str) -> CheckResult {
    let mut examples: Vec<_> = tally.examples.values().collect();
    examples.sort();
    let examples = examples.into_iter().take(MAX_EXAMPLES).map(|(_, example)| example.clone()).collect();
    let seen = counted((tally.right + tally.wrong - tally.both).max(tally.wrong), noun);
    match (tally.wrong, tally.right) {
        (0, 0) => CheckResult::undecided("never reached"),
        (0, _) => CheckResult::passed(format!("right in {seen}")),
        (wrong, _) => CheckResult::failed(format!("wrong in {} of {seen}", grouped(wrong)), examples),
    }
}
