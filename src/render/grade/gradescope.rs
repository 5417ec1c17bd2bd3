//! Gradescope's `results.json`.

use serde::Serialize;

use super::marks;
use super::text::{status_word, verdict};
use crate::grade::{Check, Report, Status};

/// Stated wherever a format can be, so that nothing a program printed is taken for HTML.
const TEXT: &str = "text";

#[derive(Debug, Serialize)]
pub(crate) struct Results {
    score: f64,
    output: String,
    output_format: &'static str,
    tests: Vec<Test>,
}

#[derive(Debug, Serialize)]
struct Test {
    name: String,
    name_format: &'static str,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
    output_format: &'static str,
}

impl Results {
    /// Gradescope knows no undecided test, so a check without a share in the score is only told of.
    pub fn of(report: &Report, points: f64) -> Self {
        let (scored, unscored): (Vec<&Check>, Vec<&Check>) = report.checks.iter().partition(|check| check.scored);
        let worth = points / scored.len() as f64;
        let undecided =
            unscored.iter().map(|check| format!("Undecided, and not scored: {} ({}).", check.name, check.summary));
        let output: Vec<String> =
            [verdict(report, points)].into_iter().chain(undecided).chain(report.notes.clone()).collect();
        let tests = scored.into_iter().map(|check| Test::of(check, worth)).collect();
        Self { score: marks(report.score, points), output: output.join("\n"), output_format: TEXT, tests }
    }

    /// Results that say why there is no grade, so that the student sees more than a broken autograder.
    pub fn ungraded(reason: String) -> Self {
        Self { score: 0.0, output: reason, output_format: TEXT, tests: Vec::new() }
    }
}

impl Test {
    fn of(check: &Check, worth: f64) -> Self {
        let passed = check.status == Status::Passed;
        let heading = match check.status {
            Status::Undecided => format!("not shown to be right before the program broke down: {}", check.summary),
            _ => check.summary.clone(),
        };
        Self {
            name: check.name.clone(),
            name_format: TEXT,
            score: if passed { worth } else { 0.0 },
            max_score: worth,
            status: status_word(if passed { Status::Passed } else { Status::Failed }),
            output: check.examples.iter().fold(heading, |text, example| format!("{text}\n{example}")),
            output_format: TEXT,
        }
    }
}
