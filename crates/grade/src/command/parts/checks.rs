//! The checks of a part. Until it is marked, their weights are only shares of it.

use crate::report::Gap;
use crate::{Check, CheckStatus, Topic};

/// A check that passes unless it has a `fault`. Its `aspect` is empty if it is the part's only one.
pub(super) fn check(aspect: &str, share: f64, evidence: &str, fault: Option<String>) -> Check {
    let (status, summary) =
        if fault.is_some() { (CheckStatus::Failed, "wrong") } else { (CheckStatus::Passed, evidence) };
    Check {
        topic: Topic::Part,
        name: aspect.to_owned(),
        heading: aspect.to_owned(),
        status,
        gap: None,
        summary: summary.to_owned(),
        examples: Vec::from_iter(fault),
        requirement: String::new(),
        scored: true,
        weight: share,
    }
}

/// A check that the fault in another part keeps us from making.
pub(super) fn hidden(aspect: &str, share: f64, cause: &str) -> Check {
    let summary = format!("it cannot be tested without {cause}");
    Check { status: CheckStatus::Undecided, gap: Some(Gap::Forfeit), summary, ..check(aspect, share, "", None) }
}

/// Checks of moves and of play, with their shares: `moves` of the whole for the moves together, and the rest as is
/// usual for a program. Checks that nothing asked for are dropped.
pub(super) fn shared(mut checks: Vec<Check>, moves: f64) -> Vec<Check> {
    checks.retain(|check| check.weight > 0.0);
    let count = |is_kind: fn(Topic) -> bool| checks.iter().filter(|check| is_kind(check.topic)).count() as f64;
    let rules = count(|topic| matches!(topic, Topic::Rule(_) | Topic::PastGoal | Topic::Lowest));
    let overlaps = count(|topic| matches!(topic, Topic::Overlap(..)));
    for check in &mut checks {
        check.weight = match check.topic {
            Topic::Plain => 0.25 * moves,
            Topic::Rule(_) | Topic::PastGoal | Topic::Lowest => 0.6 * moves / rules,
            Topic::Overlap(..) => 0.15 * moves / overlaps,
            Topic::Range | Topic::Fairness | Topic::Winning | Topic::Turns | Topic::Meeting => 2.0,
            Topic::Distance | Topic::Running => 1.5,
            Topic::Quitting | Topic::Building | Topic::Part => 1.0,
        };
    }
    checks
}
