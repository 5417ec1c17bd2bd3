//! The result of grading, or the reason why there is none.

use serde::Serialize;

use crate::rules::Cancelled;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    Failed,
    /// Too little was seen to say.
    Undecided,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Check {
    pub name: String,
    pub status: Status,
    /// The evidence, in a few words.
    pub summary: String,
    /// What went wrong, simplest first. Later lines of an example are the program's own output.
    pub examples: Vec<String>,
    /// Whether the check has a share in the score.
    pub scored: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Report {
    pub game: String,
    /// Whether no check failed.
    pub passed: bool,
    /// The share of the scored checks that passed.
    pub score: f64,
    /// The moves that were judged.
    pub moves: u64,
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
}

impl Report {
    pub fn new(game: &str, moves: u64, checks: Vec<Check>, notes: Vec<String>) -> Self {
        let mut report = Self { game: game.to_owned(), passed: false, score: 0.0, moves, checks, notes };
        let scored = report.checks.iter().filter(|check| check.scored).count();
        report.passed = report.count(Status::Failed) == 0;
        report.score = report.count(Status::Passed) as f64 / scored.max(1) as f64;
        report
    }

    /// The report on a program that never came to be run.
    pub fn unbuilt(game: &str, finding: String) -> Self {
        let (name, summary) = ("building".to_owned(), "the program was not run".to_owned());
        let check = Check { name, status: Status::Failed, summary, examples: vec![finding], scored: true };
        Self::new(game, 0, vec![check], Vec::new())
    }

    pub fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

/// Output that could not be understood, which is not a wrong answer.
#[derive(Clone, Debug)]
pub(crate) struct Unreadable {
    /// What was looked for, such as "a line that gives the throw".
    pub wanted: &'static str,
    /// The name under which the user can give a pattern for it.
    pub kind: &'static str,
    pub patterns: Vec<String>,
    pub lines: Vec<String>,
}

/// Why there is no report.
#[derive(Clone, Debug)]
pub(crate) enum Ungraded {
    Unreadable(Unreadable),
    Refused(String),
    Cancelled,
}

impl From<Cancelled> for Ungraded {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
