//! One student's feedback: their marks, and for each fault the rule and their program's own lines.
//!
//! It ends with a checksum, which tells our text from the teacher's when the student is graded again.

use dicerace_core::rules::Game;
use dicerace_core::rules::text::{capitalised, printable, printable_lines};
use dicerace_studio::render::lines::{WIDTH, wrap};

use super::student::Student;
use super::text::{check_lines, notes, verdict};
use crate::handout::rule_of;
use crate::{Check, CheckStatus, Report};

const TITLE: &str = "Feedback for ";
const SUBMISSION: &str = "Submission: ";
const END: &str = "End of the automatic feedback, ";
const CHECKS: &str = "All the checks";
const EARLIER: &str = "Earlier feedback, which the above replaces:";
/// Longer text is not searched for a comment inside it.
const MAX_LINES_SEARCHED: usize = 300;

pub(super) fn write(game: &Game, student: &Student, graded: &Result<Report, String>, points: f64) -> String {
    let id = if student.id.is_empty() { String::new() } else { format!(" ({})", student.id) };
    let title = printable(&format!("{TITLE}{}{id} on {}", student.name, game.name()));
    let body = match graded {
        Ok(report) => marks(game, report, points),
        Err(reason) => {
            // Advice on options is for the teacher.
            let reason = printable_lines(reason.split("\n  help:").next().unwrap_or_default());
            format!("This has no mark yet: a person has to look at it. That is not a fail.\n\n{reason}")
        }
    };
    let text = format!("{title}\n{SUBMISSION}{}\n\n{}\n\n", printable(&student.submission), body.trim_end());
    format!("{text}{}\n", last_line(text.lines()))
}

pub(crate) fn is_feedback(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(TITLE))
}

pub fn has_mark(text: &str) -> bool {
    text.lines().any(|line| line == CHECKS)
}

/// The submission that some feedback is about.
pub(crate) fn submission(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix(SUBMISSION))
}

/// A file with the `new` feedback in place of the old, and all that the teacher wrote in it. Where her words cannot be
/// told from ours, the old feedback stays too, and this says so.
pub(crate) fn updated(old: &str, new: &str) -> (String, bool) {
    let lines: Vec<&str> = old.lines().collect();
    let joined = |lines: &[&str]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    let Some(first) = lines.iter().position(|line| Some(line.trim_end()) == new.lines().next().map(str::trim_end))
    else {
        return (if lines.is_empty() { new.to_owned() } else { format!("{new}\n{old}") }, false);
    };
    let (above, rest) = lines.split_at(first);
    let comments = rest
        .iter()
        .position(|line| line.starts_with(END))
        .and_then(|end| Some(joined(comment_in(&rest[..end], rest[end])?) + &joined(&rest[end + 1..])));
    match comments {
        Some(comments) => (joined(above) + new + &comments, false),
        None => (format!("{}{new}\n{EARLIER}\n\n{}", joined(above), joined(rest)), true),
    }
}

/// The run of lines, perhaps empty, without which `lines` have the checksum that `last` gives.
fn comment_in<'l>(lines: &'l [&'l str], last: &str) -> Option<&'l [&'l str]> {
    let longest = if lines.len() <= MAX_LINES_SEARCHED { lines.len() } else { 0 };
    let runs = (1..=longest).flat_map(|length| (0..=lines.len() - length).map(move |at| at..at + length));
    let is_comment = |run: &std::ops::Range<usize>| {
        last_line(lines[..run.start].iter().chain(&lines[run.end..]).copied()) == last.trim_end()
    };
    std::iter::once(0..0).chain(runs).find(is_comment).map(|run| &lines[run])
}

/// Editors change blank space, so it does not count. The sum is FNV-1a, which is the same in every version.
fn last_line<'l>(lines: impl Iterator<Item = &'l str>) -> String {
    let bytes = lines.flat_map(str::bytes).filter(|byte| !byte.is_ascii_whitespace());
    let sum = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{END}{sum:016x}.")
}

fn marks(game: &Game, report: &Report, points: f64) -> String {
    let failed = report.checks.iter().filter(|check| check.status == CheckStatus::Failed);
    let faults: String = failed.enumerate().map(|(index, check)| fault(game, index + 1, check)).collect();
    let faults = if faults.is_empty() { faults } else { format!("What to mend\n\n{faults}") };
    let (verdict, checks) = (verdict(report, points), check_lines(report, points, false));
    format!("{}\n\n{faults}{CHECKS}\n\n{checks}\n{}", wrap(&verdict, WIDTH, 0), notes(report, WIDTH))
}

fn fault(game: &Game, number: usize, check: &Check) -> String {
    let rule = wrap(&format!("The rule: {}", rule_of(game, check)), WIDTH, 3);
    let examples = check.examples.iter().map(|example| capitalised(example).replace('\n', "\n   "));
    let examples: String = examples.map(|example| format!("   {example}\n")).collect();
    format!("{number}. {}: {}\n   {rule}\n{examples}\n", check.title(), check.summary)
}
