//! One student's feedback: their marks, and for each fault the rule and their program's own lines.

use super::class::Submission;
use super::text::{check_lines, notes, verdict};
use crate::grade::{Check, Status};
use crate::render::handout::requirement;
use crate::render::terminal::{WIDTH, wrap};
use crate::rules::Game;
use crate::rules::text::{capitalised, printable, printable_lines};

pub(crate) fn write(game: &Game, one: &Submission, points: f64) -> String {
    let id = if one.student.id.is_empty() { String::new() } else { format!(" ({})", one.student.id) };
    let title = printable(&format!("Feedback for {}{id} on {}", one.student.name, game.name()));
    let Some(report) = &one.report else {
        let reason = printable_lines(one.error.as_deref().unwrap_or_default());
        // Advice on options is for the teacher.
        let reason = reason.split("\n  help:").next().unwrap_or_default();
        return format!(
            "{title}\n\nThis has no mark yet: a person has to look at it. That is not a fail.\n\n{reason}\n"
        );
    };
    let failed = report.checks.iter().filter(|check| check.status == Status::Failed);
    let faults: String = failed.enumerate().map(|(index, check)| fault(game, index + 1, check)).collect();
    let faults = if faults.is_empty() { faults } else { format!("What to mend\n\n{faults}") };
    let (verdict, checks) = (verdict(report, points), check_lines(report, points, false));
    let text = format!(
        "{title}\n\n{}\n\n{faults}All the checks\n\n{checks}\n{}",
        wrap(&verdict, WIDTH, 0),
        notes(report, WIDTH)
    );
    text.trim_end().to_owned() + "\n"
}

fn fault(game: &Game, number: usize, check: &Check) -> String {
    let rule = wrap(&format!("The rule: {}", requirement(game, check.topic)), WIDTH, 3);
    let examples = check.examples.iter().map(|example| capitalised(example).replace('\n', "\n   "));
    let examples: String = examples.map(|example| format!("   {example}\n")).collect();
    format!("{number}. {}: {}\n   {rule}\n{examples}\n", capitalised(&check.heading), check.summary)
}
