//! How the marks of a part are shared among its checks.

use dicerace_core::rules::Game;

use crate::assignment::Part;
use crate::handout::part_requirement;
use crate::report::Gap;
use crate::{Check, Language, Status, Topic};

/// Makes the checks of one part. Their weights are shares until [`Self::marked`] turns them into marks.
#[derive(Clone, Copy)]
pub(super) struct Scheme<'s> {
    pub game: &'s Game,
    pub part: &'s Part,
    pub language: Language,
}

impl Scheme<'_> {
    /// A check that passes unless it has a `fault`. Its `aspect` is empty if it is the part's only one.
    pub fn check(&self, aspect: &str, share: f64, evidence: &str, fault: Option<String>) -> Check {
        let (status, summary) = if fault.is_some() { (Status::Failed, "wrong") } else { (Status::Passed, evidence) };
        let check = Check::new(self.game, Topic::Part, status, summary.to_owned(), Vec::from_iter(fault));
        let requirement = part_requirement(self.game, self.part, self.language);
        Check { name: aspect.to_owned(), heading: aspect.to_owned(), weight: share, requirement, ..check }
    }

    /// A check that the fault in another part keeps us from making.
    pub fn hidden(&self, aspect: &str, share: f64, cause: &str) -> Check {
        let summary = format!("it cannot be tested without {cause}");
        Check { status: Status::Undecided, gap: Some(Gap::Forfeit), summary, ..self.check(aspect, share, "", None) }
    }

    /// The whole part, lost for this reason.
    pub fn lost(&self, summary: &str, finding: String) -> Vec<Check> {
        self.marked(vec![Check { summary: summary.to_owned(), ..self.check("", 1.0, "", Some(finding)) }])
    }

    /// The whole part, lost because what was `found` is not what was asked for.
    pub fn missing(&self, found: &str) -> Vec<Check> {
        self.lost("not found", format!("looked for {}; {found}", self.part.described(self.language)))
    }

    /// Checks of moves and of play, with their shares: `moves` of the whole for the moves together, and the rest as is
    /// usual for a program. Checks that nothing asked for are dropped.
    pub fn shared(&self, mut checks: Vec<Check>, moves: f64) -> Vec<Check> {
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

    /// The part's checks under its name, with its marks shared among them.
    pub fn marked(&self, mut checks: Vec<Check>) -> Vec<Check> {
        let whole: f64 = checks.iter().filter(|check| check.scored).map(|check| check.weight).sum();
        let (key, title) = (self.part.kind.key(), self.part.title(self.language));
        for check in &mut checks {
            (check.name, check.heading) = match check.name.is_empty() {
                true => (key.to_owned(), title.clone()),
                false => (format!("{key}: {}", check.name), format!("{title}: {}", check.heading)),
            };
            check.weight *= self.part.marks / whole.max(f64::MIN_POSITIVE);
            check.scored &= self.part.marks > 0.0;
        }
        checks
    }
}
