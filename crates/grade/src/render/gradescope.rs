//! Gradescope's `results.json`.

use dicerace_core::rules::Game;
use dicerace_core::rules::text::printable_lines;
use serde::Serialize;

use super::scaled;
use super::text::{status_word, verdict};
use crate::handout::rule_of;
use crate::{Check, Report, Status};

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
    pub fn of(game: &Game, report: &Report, points: f64) -> Self {
        let (scored, unscored): (Vec<&Check>, Vec<&Check>) = report.checks.iter().partition(|check| check.scored);
        let unscored = unscored.iter().map(|check| format!("Not scored: {} ({}).", check.heading, check.summary));
        let output: Vec<String> =
            [verdict(report, points)].into_iter().chain(unscored).chain(report.notes.clone()).collect();
        let tests = scored.into_iter().map(|check| Test::of(game, report, check, points)).collect();
        Self { score: scaled(report.score, points), output: output.join("\n"), output_format: TEXT, tests }
    }

    /// Results that say why there is no grade, so that the student sees more than a broken autograder.
    pub fn ungraded(reason: &str) -> Self {
        let output = format!("This has no grade, and the 0 is not a mark: {}", printable_lines(reason));
        Self { score: 0.0, output, output_format: TEXT, tests: Vec::new() }
    }
}

impl Test {
    fn of(game: &Game, report: &Report, check: &Check, points: f64) -> Self {
        let rule = (check.status == Status::Failed).then(|| format!("The rule: {}", rule_of(game, check)));
        let summary = format!("{}: {}", check.title(), check.summary);
        let lines: Vec<String> = [summary].into_iter().chain(rule).chain(check.examples.clone()).collect();
        // Rounded no more than hides the error of floating point, so that the tests add up to the score.
        let marks = |share: f64| (share * points * 1e6).round() / 1e6;
        Self {
            name: check.name.clone(),
            name_format: TEXT,
            score: marks(report.earned(check)),
            max_score: marks(report.worth(check)),
            status: status_word(if check.status == Status::Passed { Status::Passed } else { Status::Failed }),
            output: lines.join("\n"),
            output_format: TEXT,
        }
    }
}
