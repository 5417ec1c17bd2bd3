//! The result of grading, or the reason why there is none.

use dicerace_core::rules::text::capitalised;
use dicerace_core::rules::{Cancelled, Game};
use serde::Serialize;

use super::topic::Topic;

/// What a passed check earns, of its weight, in a program whose ordinary moves are mostly wrong.
const CREDIT_WITHOUT_MOVES: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckStatus {
    Passed,
    Failed,
    /// Too little was seen to say.
    Undecided,
}

/// Why a check is undecided, from the least costly reason to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// Nothing that was asked for can come to it, so it is left out of the score.
    Unreachable,
    /// The program has its own words, or leaves the dice to its user. Both are allowed, so it is left out too.
    Waived,
    /// It did not come up, or not often enough, so it earns nothing.
    Unseen,
    /// The program's own faults hid it or put it out of reach, so it earns nothing.
    Forfeit,
}

/// How a check has come out, before it is weighed.
#[derive(Clone)]
pub(crate) struct CheckResult {
    pub status: CheckStatus,
    pub summary: String,
    pub examples: Vec<String>,
}

impl CheckResult {
    pub fn passed(summary: impl Into<String>) -> Self {
        Self { status: CheckStatus::Passed, summary: summary.into(), examples: Vec::new() }
    }

    pub fn undecided(summary: impl Into<String>) -> Self {
        Self { status: CheckStatus::Undecided, ..Self::passed(summary) }
    }

    pub fn failed(summary: impl Into<String>, examples: Vec<String>) -> Self {
        Self { status: CheckStatus::Failed, summary: summary.into(), examples }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    #[serde(skip)]
    pub topic: Topic,
    pub name: String,
    pub heading: String,
    pub status: CheckStatus,
    #[serde(skip)]
    pub gap: Option<Gap>,
    /// The evidence, in a few words.
    pub summary: String,
    /// What went wrong, simplest first. Later lines of an example are the program's own output.
    pub examples: Vec<String>,
    /// What it asks of a part of an assignment, where its topic does not say.
    #[serde(skip)]
    pub requirement: String,
    /// Whether the check has a share in the score.
    pub scored: bool,
    pub weight: f64,
}

impl Check {
    pub fn new(game: &Game, topic: Topic, status: CheckStatus, summary: String, examples: Vec<String>) -> Self {
        let (name, heading) = (topic.name(game), topic.heading(game));
        let gap = (status == CheckStatus::Undecided).then_some(Gap::Unseen);
        let requirement = String::new();
        Self { topic, name, heading, status, gap, summary, examples, requirement, scored: true, weight: 1.0 }
    }

    /// Its heading at the start of a line. A name from the program keeps its own letters.
    pub(crate) fn title(&self) -> String {
        let is_code = self.heading.split(' ').next().is_some_and(|word| word.contains(['(', '.']));
        if is_code { self.heading.clone() } else { capitalised(&self.heading) }
    }

    /// Of two findings on one topic, the worse stands. One that counts comes before one that does not.
    fn severity(&self) -> (bool, bool, Option<Gap>) {
        (self.scored, self.status == CheckStatus::Failed, self.gap)
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub game: String,
    /// Whether no check failed, and every one that counts was made.
    pub passed: bool,
    /// The share of the scored checks' weight that was earned.
    pub score: f64,
    /// The moves that were judged.
    pub moves: u64,
    pub checks: Vec<Check>,
    /// The names of the checks that did not come up, or could not be made.
    pub unseen: Vec<String>,
    pub notes: Vec<String>,
    /// Options and their values that repeat what was typed, where that had to be found by trying.
    pub reading: Vec<String>,
    /// Whether most ordinary moves were wrong, so that the program is not yet playing the game.
    #[serde(skip)]
    pub lacks_moves: bool,
}

impl Report {
    pub fn new(game: &Game, moves: u64, checks: Vec<Check>, notes: Vec<String>, lacks_moves: bool) -> Self {
        Self { game: game.name().to_owned(), moves, checks, notes, lacks_moves, ..Self::default() }.scored()
    }

    /// The report on a program that never came to be run.
    pub fn unbuilt(game: &Game, finding: String) -> Self {
        let summary = "the program was not run".to_owned();
        let check = Check::new(game, Topic::Building, CheckStatus::Failed, summary, vec![finding]);
        Self::new(game, 0, vec![check], Vec::new(), false)
    }

    fn scored(mut self) -> Self {
        let is_lacking = |check: &Check| check.scored && check.status == CheckStatus::Undecided;
        self.passed = self.count(CheckStatus::Failed) == 0 && !self.checks.iter().any(is_lacking);
        self.unseen = self.unseen_checks().map(|check| check.name.clone()).collect();
        let earned = self.checks.iter().filter(|check| check.status == CheckStatus::Passed).map(|check| check.weight);
        self.score = self.share(earned.fold(0.0, |sum, weight| sum + weight)) * self.credit();
        self
    }

    /// This report with that on the same submission's table. A check passes only if it passes in both.
    pub fn with_table(mut self, table: Self) -> Self {
        for mut check in table.checks {
            check.summary = format!("table: {}", check.summary);
            match self.checks.iter_mut().find(|known| known.topic == check.topic) {
                Some(known) if check.severity() > known.severity() => *known = check,
                Some(known) if known.status == check.status && check.gap.is_none() => {
                    known.summary += &format!("; {}", check.summary);
                }
                Some(_) => {}
                None => self.checks.push(check),
            }
        }
        self.checks.sort_by_key(|check| check.topic);
        let notes: Vec<String> = table.notes.into_iter().filter(|note| !self.notes.contains(note)).collect();
        self.notes.extend(notes);
        self.moves += table.moves;
        self.lacks_moves |= table.lacks_moves;
        self.scored()
    }

    pub fn count(&self, status: CheckStatus) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }

    pub fn unseen_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| matches!(check.gap, Some(Gap::Unseen | Gap::Waived)))
    }

    /// The share of the whole score that a check is worth.
    pub fn worth(&self, check: &Check) -> f64 {
        if check.scored { self.share(check.weight) } else { 0.0 }
    }

    /// The share of the whole score that a check has earned.
    pub fn earned(&self, check: &Check) -> f64 {
        if check.status == CheckStatus::Passed { self.worth(check) * self.credit() } else { 0.0 }
    }

    fn share(&self, weight: f64) -> f64 {
        let whole: f64 = self.checks.iter().filter(|check| check.scored).map(|check| check.weight).sum();
        if whole > 0.0 { weight / whole } else { 0.0 }
    }

    /// What a passed check earns of its worth. A teacher who gives ordinary moves no weight does not ask for them.
    pub fn credit(&self) -> f64 {
        let asks_for_moves = self.checks.iter().all(|check| check.topic != Topic::Plain || check.weight > 0.0);
        if self.lacks_moves && asks_for_moves { CREDIT_WITHOUT_MOVES } else { 1.0 }
    }
}

/// Output that could not be understood, which is not a wrong answer.
#[derive(Clone, Debug)]
pub struct Unreadable {
    /// These words follow "because".
    pub reason: String,
    /// The few lines that show it.
    pub lines: Vec<String>,
    /// What was tried, and what the user can do about it.
    pub tried: Vec<String>,
    pub help: &'static str,
}

/// Why there is no report.
#[derive(Clone, Debug)]
pub enum Ungraded {
    Unreadable(Unreadable),
    Refused(String),
    /// A game was asked for in place of a grade, and this is how it went.
    Replayed(String),
    Cancelled,
}

impl Ungraded {
    pub(crate) fn no_grade(reason: &str, help: &str) -> Self {
        Self::Refused(format!("there is no grade: {reason}\n  help: {help}"))
    }
}

impl From<Cancelled> for Ungraded {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
