//! One program's grade, for a person to read.

use unicode_width::UnicodeWidthStr;

use super::marks;
use crate::grade::{Check, Report, Status, Unreadable, with_lines};
use crate::render::words::wrap;
use crate::rules::text::{counted, printable};

const STATUS_WIDTH: usize = 11;

pub(super) fn status_word(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Undecided => "undecided",
    }
}

pub(crate) fn report(report: &Report, points: f64, width: usize) -> String {
    let name_width = report.checks.iter().map(|check| check.name.width()).max().unwrap_or(0);
    let checks: String = report.checks.iter().map(|check| check_lines(check, name_width)).collect();
    let notes: String = report.notes.iter().map(|note| wrap(&format!("note: {note}"), width, 6) + "\n").collect();
    let gap = if notes.is_empty() { "" } else { "\n" };
    format!(
        "{}: {} judged\n\n{checks}\n{notes}{gap}{}\n",
        report.game,
        counted(report.moves, "move"),
        verdict(report, points)
    )
}

fn check_lines(check: &Check, name_width: usize) -> String {
    let status = match check.status {
        Status::Failed => "FAILED",
        other => status_word(other),
    };
    let padding = " ".repeat(name_width - check.name.width());
    let heading = format!("{status:STATUS_WIDTH$}{}{padding}  {}\n", check.name, check.summary);
    // A finding stays on one line, so that it can be searched for and pasted.
    let examples = check.examples.iter().flat_map(|example| example.lines());
    examples.fold(heading, |text, line| format!("{text}{:STATUS_WIDTH$}  {line}\n", ""))
}

/// "9 passed, 2 failed. Score: 81.82 of 100."
pub(super) fn verdict(report: &Report, points: f64) -> String {
    let counts = [Status::Passed, Status::Failed, Status::Undecided]
        .into_iter()
        .filter(|&status| report.count(status) > 0)
        .map(|status| format!("{} {}", report.count(status), status_word(status)));
    format!("{}. Score: {} of {points}.", counts.collect::<Vec<_>>().join(", "), marks(report.score, points))
}

/// What could not be understood, what was tried, and what to do.
pub(crate) fn unreadable(unreadable: &Unreadable) -> String {
    let Unreadable { wanted, kind, patterns, lines } = unreadable;
    let heading = format!("cannot understand the output, so it has no grade: looked for {wanted}");
    let heading =
        if lines.is_empty() { heading + ", but there is no output" } else { with_lines(&(heading + " in"), lines) };
    let tried: String = patterns.iter().map(|pattern| format!("\n  pattern tried: {}", printable(pattern))).collect();
    let example = match *kind {
        "turn" => "Next is {player}",
        "position" => "Square {square}",
        "throw" => "Threw {move}",
        _ => "Well done",
    };
    format!("{heading}{tried}\n  help: describe the program's own wording, as in --pattern '{kind}={example}'")
}
