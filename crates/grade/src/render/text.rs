//! One program's grade, for a person to read.

use dicerace_core::rules::text::{counted, printable};
use dicerace_studio::render::lines::wrap;
use unicode_width::UnicodeWidthStr;

use super::scaled;
use crate::{Check, CheckStatus, Report, Ungraded, Unreadable, with_lines};

const STATUS_WIDTH: usize = 11;

pub(super) fn status_word(status: CheckStatus) -> &'static str {
    match status {
        CheckStatus::Passed => "passed",
        CheckStatus::Failed => "failed",
        CheckStatus::Undecided => "undecided",
    }
}

pub fn report(report: &Report, points: f64, width: usize) -> String {
    let (moves, notes) = (counted(report.moves, "move"), notes(report, width));
    let (checks, gap) = (check_lines(report, points, true), if notes.is_empty() { "" } else { "\n" });
    let unseen = match report.unseen.len() {
        0 => String::new(),
        count => format!(", {} not seen", counted(count as u64, "check")),
    };
    let reading = match &report.reading[..] {
        [] => String::new(),
        words => format!("What to type was found by trying. These options repeat it:{}\n\n", options(words)),
    };
    format!("{}: {moves} judged{unseen}\n\n{checks}\n{reading}{notes}{gap}{}\n", report.game, verdict(report, points))
}

/// A line for each check, with its marks.
pub(super) fn check_lines(report: &Report, points: f64, with_examples: bool) -> String {
    let marks_of = |check: &Check| match check.scored {
        true => format!("{}/{}", scaled(report.earned(check), points), scaled(report.worth(check), points)),
        false => "-".to_owned(),
    };
    let heading_width = report.checks.iter().map(|check| check.heading.width()).max().unwrap_or(0);
    let marks_width = report.checks.iter().map(|check| marks_of(check).len()).max().unwrap_or(0);
    let lines = |check: &Check| {
        let status = if check.status == CheckStatus::Failed { "FAILED" } else { status_word(check.status) };
        let (heading, padding) = (&check.heading, " ".repeat(heading_width - check.heading.width()));
        let first =
            format!("{status:STATUS_WIDTH$}{heading}{padding}  {:>marks_width$}  {}\n", marks_of(check), check.summary);
        // A finding stays on one line, so that it can be searched for and pasted.
        let examples = check.examples.iter().filter(|_| with_examples).flat_map(|example| example.lines());
        examples.fold(first, |text, line| format!("{text}{:STATUS_WIDTH$}  {line}\n", ""))
    };
    report.checks.iter().map(lines).collect()
}

pub(super) fn notes(report: &Report, width: usize) -> String {
    report.notes.iter().map(|note| wrap(&format!("note: {note}"), width, 6) + "\n").collect()
}

/// "9 passed, 2 failed. Score: 81.82 of 100.", and whatever must be known to read that rightly.
pub(super) fn verdict(report: &Report, points: f64) -> String {
    let counts = [CheckStatus::Passed, CheckStatus::Failed, CheckStatus::Undecided]
        .into_iter()
        .filter(|&status| report.count(status) > 0)
        .map(|status| format!("{} {}", report.count(status), status_word(status)));
    let mut verdict =
        format!("{}. Score: {} of {points}", counts.collect::<Vec<_>>().join(", "), scaled(report.score, points));
    if report.credit() < 1.0 && report.score > 0.0 {
        verdict += ". Most ordinary moves are wrong or missing, so each passed check earns only a quarter of its marks";
    }
    for (is_scored, words) in [(true, "Not seen, so no marks for"), (false, "Not checked, and left out of the score")] {
        let checks = report.unseen_checks().filter(|check| check.scored == is_scored);
        let headings: Vec<&str> = checks.map(|check| check.heading.as_str()).collect();
        if !headings.is_empty() {
            verdict += &format!(". {words}: {}", headings.join(", "));
        }
    }
    verdict + "."
}

/// Why there is no grade.
pub(crate) fn explain(ungraded: &Ungraded) -> String {
    match ungraded {
        Ungraded::Unreadable(output) => unreadable(output),
        Ungraded::Refused(text) | Ungraded::Replayed(text) => text.clone(),
        Ungraded::Cancelled => "stopped".to_owned(),
    }
}

/// What could not be understood, what was tried, and what to do.
pub fn unreadable(unreadable: &Unreadable) -> String {
    let Unreadable { reason, lines, tried, help } = unreadable;
    let reason = if lines.is_empty() { "there is no output" } else { reason };
    let heading = with_lines(&format!("cannot understand the output, so it has no grade: {reason}"), lines);
    let tried: String = tried.iter().map(|tried| format!("\n  {}", printable(tried))).collect();
    format!("{heading}{tried}\n  help: {help}")
}

/// Each option and its value on a line of their own, ready to be pasted into a shell.
fn options(words: &[String]) -> String {
    let option = |pair: &[String]| format!("\n    {}", shell_words::join(pair.iter().map(|word| printable(word))));
    words.chunks(2).map(option).collect::<Vec<_>>().join(" \\")
}
