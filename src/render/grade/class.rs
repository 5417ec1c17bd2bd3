//! A class's grades: one row for each submission.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::text::status_word;
use super::{marks, text_cell};
use crate::grade::{Check, Report, Status};
use crate::rules::text::{counted, list, printable};

/// How one submission came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub(crate) enum Standing {
    Passed,
    Failed,
    BuildFailed,
    /// It could not be run or understood, and needs a person's eye.
    Ungraded,
}

impl From<Standing> for &str {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Passed => "passed",
            Standing::Failed => "failed",
            Standing::BuildFailed => "build failed",
            Standing::Ungraded => "ungraded",
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Submission {
    pub submission: String,
    pub status: Standing,
    #[serde(flatten)]
    pub report: Option<Report>,
    /// Why there is no report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Submission {
    fn checks(&self) -> &[Check] {
        self.report.as_ref().map_or(&[], |report| &report.checks)
    }

    fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks().iter().filter(|check| check.status == Status::Failed)
    }

    fn score(&self, points: f64) -> String {
        self.report.as_ref().map_or(String::new(), |report| marks(report.score, points).to_string())
    }

    /// The first example of each failed check, on one line.
    fn findings(&self) -> String {
        let finding = |check: &Check| format!("{}: {}", check.name, check.examples.first().unwrap_or(&check.summary));
        let findings: Vec<String> = self.failures().map(finding).chain(self.error.clone()).collect();
        findings.join(" / ").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

pub(crate) fn csv(class: &[Submission], points: f64) -> Result<Vec<u8>, csv::Error> {
    // The longest list first, so that the columns come in the order of a report.
    let mut built: Vec<&Submission> = class.iter().filter(|one| one.status != Standing::BuildFailed).collect();
    built.sort_by_key(|one| std::cmp::Reverse(one.checks().len()));
    let mut names: Vec<&str> = Vec::new();
    for check in built.iter().flat_map(|one| one.checks()) {
        if !names.contains(&check.name.as_str()) {
            names.push(&check.name);
        }
    }
    let mut bytes = Vec::new();
    let mut sheet = csv::Writer::from_writer(&mut bytes);
    let headings = ["submission", "status", "score", "moves"].into_iter().chain(names.iter().copied());
    sheet.write_record(headings.chain(["findings"]).map(text_cell))?;
    for one in class {
        let moves = one.report.as_ref().map_or(String::new(), |report| report.moves.to_string());
        let opening = [text_cell(&one.submission), <&str>::from(one.status).to_owned(), one.score(points), moves];
        let status = |name: &&str| {
            one.checks().iter().find(|check| check.name == *name).map_or("", |check| status_word(check.status))
        };
        sheet.write_record(
            opening.into_iter().chain(names.iter().map(status).map(str::to_owned)).chain([text_cell(&one.findings())]),
        )?;
    }
    sheet.flush()?;
    drop(sheet);
    Ok(bytes)
}

pub(crate) fn text(class: &[Submission], points: f64) -> String {
    let name_width = class.iter().map(|one| printable(&one.submission).width()).max().unwrap_or(0);
    let row = |one: &Submission| {
        let name = printable(&one.submission);
        let why = match (&one.error, one.status) {
            (Some(error), _) => printable(error.lines().next().unwrap_or_default().trim_end_matches(" in")),
            (None, Standing::Failed) => list(one.failures().map(|check| &check.name), "and"),
            (None, _) => String::new(),
        };
        let (padding, status) = (" ".repeat(name_width - name.width()), <&str>::from(one.status));
        format!("{name}{padding}  {status:12}  {:>6}  {why}", one.score(points)).trim_end().to_owned() + "\n"
    };
    let passed = class.iter().filter(|one| one.status == Standing::Passed).count();
    format!(
        "{}\n{passed} of {} passed.\n",
        class.iter().map(row).collect::<String>(),
        counted(class.len() as u64, "submission")
    )
}
