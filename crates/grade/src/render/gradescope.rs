//! Gradescope's `results.json`.

use dicerace_core::rules::Game;
use dicerace_core::rules::text::printable_lines;
use serde_json::{Value, json};

use super::scaled;
use super::text::verdict;
use crate::handout::rule_of;
use crate::{Check, CheckStatus, Report};

/// Stated wherever a format can be, so that nothing a program printed is taken for HTML.
const TEXT: &str = "text";

/// Gradescope knows no undecided test, so a check without a share in the score is only told of.
pub(crate) fn graded(game: &Game, report: &Report, points: f64) -> Value {
    let (scored, unscored): (Vec<&Check>, Vec<&Check>) = report.checks.iter().partition(|check| check.scored);
    let unscored = unscored.iter().map(|check| format!("Not scored: {} ({}).", check.heading, check.summary));
    let output: Vec<String> =
        [verdict(report, points)].into_iter().chain(unscored).chain(report.notes.clone()).collect();
    let tests: Vec<Value> = scored.into_iter().map(|check| test(game, report, check, points)).collect();
    json!({ "score": scaled(report.score, points), "output": output.join("\n"), "output_format": TEXT, "tests": tests })
}

/// Results that say why there is no grade, so that the student sees more than a broken autograder.
pub(crate) fn ungraded(reason: &str) -> Value {
    let output = format!("This has no grade, and the 0 is not a mark: {}", printable_lines(reason));
    json!({ "score": 0.0, "output": output, "output_format": TEXT, "tests": [] })
}

fn test(game: &Game, report: &Report, check: &Check, points: f64) -> Value {
    let rule = (check.status == CheckStatus::Failed).then(|| format!("The rule: {}", rule_of(game, check)));
    let summary = format!("{}: {}", check.title(), check.summary);
    let lines: Vec<String> = [summary].into_iter().chain(rule).chain(check.examples.clone()).collect();
    // Rounded no more than hides the error of floating point, so that the tests add up to the score.
    let marks = |share: f64| (share * points * 1e6).round() / 1e6;
    json!({
        "name": check.name,
        "name_format": TEXT,
        "score": marks(report.earned(check)),
        "max_score": marks(report.worth(check)),
        "status": if check.status == CheckStatus::Passed { "passed" } else { "failed" },
        "output": lines.join("\n"),
        "output_format": TEXT,
    })
}
