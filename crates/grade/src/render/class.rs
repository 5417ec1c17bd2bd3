//! A class's grades: what is said of each submission.

use dicerace_core::rules::Game;
use dicerace_core::rules::text::{counted, list, printable};
use dicerace_studio::render::lines::text_cell;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::student::Student;
use super::text::status_word;
use super::{feedback, scaled};
use crate::{Check, CheckStatus, Report, Topic};

/// The sheet's columns before those of the checks, and the ones after.
pub(crate) const OPENING: [&str; 4] = ["submission", "status", "score", "moves"];
pub(crate) const ENDING: [&str; 5] = ["findings", "not seen", "name", "id", "late"];

/// How one submission came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Standing {
    Passed,
    Failed,
    BuildFailed,
    /// It could not be run or understood, and needs a person's eye.
    Ungraded,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::BuildFailed => "build failed",
            Self::Ungraded => "ungraded",
        }
    }
}

/// One submission's result, in every form that it is written in.
#[derive(Clone, Serialize, Deserialize)]
pub struct StudentResult {
    pub student: Student,
    pub standing: Standing,
    /// Empty if there is no grade.
    pub score: String,
    /// What cost marks, or why there are none, in a line.
    why: String,
    /// Its row of the sheet, each cell with its heading.
    pub cells: Vec<(String, String)>,
    pub feedback: String,
    pub json: Value,
}

impl StudentResult {
    pub fn new(game: &Game, student: &Student, graded: &Result<Report, String>, points: f64) -> Self {
        let standing = match graded {
            Ok(report) if report.passed => Standing::Passed,
            Ok(report) if report.checks.iter().any(|check| check.topic == Topic::Building) => Standing::BuildFailed,
            Ok(_) => Standing::Failed,
            Err(_) => Standing::Ungraded,
        };
        let score = graded.as_ref().map_or(String::new(), |report| scaled(report.score, points).to_string());
        let why = match graded {
            Err(error) => printable(error.lines().next().unwrap_or_default().trim_end_matches(" in")),
            Ok(_) if standing == Standing::BuildFailed => String::new(),
            Ok(report) => {
                let failed = list(failures(report).map(|check| &check.heading), "and");
                let unseen = Vec::from_iter(report.unseen_checks().map(|check| check.heading.as_str())).join(", ");
                let unseen = if unseen.is_empty() { unseen } else { format!(" (not seen: {unseen})") };
                (failed + &unseen).trim_start().to_owned()
            }
        };
        let result = graded.as_ref().map_or_else(|error| json!({ "error": error }), |report| json!(report));
        let parts = [json!(student), json!({ "status": standing.word() }), result];
        let json = Value::Object(parts.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect());
        let (cells, feedback) =
            (cells(student, standing, &score, graded), feedback::write(game, student, graded, points));
        Self { student: student.clone(), standing, score, why, cells, feedback, json }
    }
}

fn failures(report: &Report) -> impl Iterator<Item = &Check> {
    report.checks.iter().filter(|check| check.status == CheckStatus::Failed)
}

fn cells(student: &Student, standing: Standing, score: &str, graded: &Result<Report, String>) -> Vec<(String, String)> {
    let finding = |check: &Check| format!("{}: {}", check.name, check.examples.first().unwrap_or(&check.summary));
    let (moves, findings, unseen) = match graded {
        Ok(report) => (
            report.moves.to_string(),
            Vec::from_iter(failures(report).map(finding)).join(" / "),
            report.unseen.join(" / "),
        ),
        Err(error) => (String::new(), error.clone(), String::new()),
    };
    let findings = findings.split_whitespace().collect::<Vec<_>>().join(" ");
    let opening: [&str; 4] = [&student.submission, standing.word(), score, &moves];
    let checks = graded.iter().flat_map(|report| &report.checks).filter(|check| check.topic != Topic::Building);
    let checks = checks.map(|check| (check.name.as_str(), status_word(check.status)));
    let ending: [&str; 5] = [&findings, &unseen, &student.name, &student.id, if student.late { "late" } else { "" }];
    let cells = OPENING.into_iter().zip(opening).chain(checks).chain(ENDING.into_iter().zip(ending));
    cells.map(|(heading, cell)| (text_cell(heading), text_cell(cell))).collect()
}

/// A line for each submission.
pub(crate) fn rows(class: &[StudentResult]) -> String {
    let name_width = class.iter().map(|one| printable(&one.student.submission).width()).max().unwrap_or(0);
    let row = |one: &StudentResult| {
        let name = printable(&one.student.submission);
        let (padding, status) = (" ".repeat(name_width - name.width()), one.standing.word());
        format!("{name}{padding}  {status:12}  {:>6}  {}", one.score, one.why).trim_end().to_owned() + "\n"
    };
    class.iter().map(row).collect()
}

pub fn text(class: &[StudentResult]) -> String {
    let passed = class.iter().filter(|one| one.standing == Standing::Passed).count();
    format!("{}\n{passed} of {} passed.\n", rows(class), counted(class.len() as u64, "submission"))
}
