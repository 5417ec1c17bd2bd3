//! The sheet of marks, as CSV. Its rows are brought up to date, and whatever the teacher has added stays as it is.

use std::collections::BTreeMap;

use dicerace_core::rules::Game;
use dicerace_core::rules::text::quoted;
use dicerace_studio::render::lines::text_cell;

use super::spreadsheet::{self, BYTE_ORDER_MARK, place_of};
use crate::Topic;
use crate::assignment::PartKind;
use crate::render::class::{ENDING, OPENING, StudentResult};
use crate::render::student::Student;

/// What a check's cell may hold.
const STATUSES: [&str; 3] = ["passed", "failed", "undecided"];

pub(super) struct Marks {
    delimiter: u8,
    /// Any rows above the headings.
    titles: Vec<Vec<String>>,
    headings: Vec<String>,
    /// Each as wide as the headings.
    rows: Vec<Vec<String>>,
}

impl Default for Marks {
    fn default() -> Self {
        let headings = OPENING.into_iter().chain(ENDING).map(str::to_owned).collect();
        Self { delimiter: b',', titles: Vec::new(), headings, rows: Vec::new() }
    }
}

impl Marks {
    /// An earlier sheet of this game, or else why the text is not one.
    pub fn read(text: &str, game: &Game) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let marks = spreadsheet::readings(text).find_map(Self::split);
        let marks = marks.ok_or("it is not a sheet of marks, with the columns `submission`, `status` and `score`")?;
        let rules: Vec<String> = game.rule_ids().map(|id| text_cell(&Topic::Rule(id).name(game))).collect();
        let is_check = |place: usize| marks.rows.iter().any(|row| STATUSES.contains(&&*row[place]));
        let is_foreign = |(place, heading): &(usize, &String)| {
            // An assignment's checks begin with their part.
            let name = heading.split_once(": rule ").map_or(heading.to_string(), |(_, rule)| format!("rule {rule}"));
            let is_known = rules.iter().any(|rule| rule == heading.trim() || rule == name.trim());
            name.starts_with("rule ") && !is_known && is_check(*place)
        };
        match marks.headings.iter().enumerate().find(is_foreign) {
            Some((_, heading)) => Err(format!("it has the marks of another game, with {}", quoted(heading))),
            None => Ok(marks),
        }
    }

    fn split((delimiter, mut titles): (u8, Vec<Vec<String>>)) -> Option<Self> {
        let is_headings = |row: &Vec<String>| OPENING[..3].iter().all(|heading| place_of(row, heading).is_some());
        let mut rows = titles.split_off(titles.iter().position(is_headings)?);
        let width = rows.iter().map(Vec::len).max()?;
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        Some(Self { delimiter, titles, headings: rows.remove(0), rows })
    }

    /// The score that a student has so far, if they have one.
    pub fn score_of(&self, student: &Student, class: &[Student]) -> Option<&str> {
        Some(self.cell(&self.rows[self.row_of(student, class)?], "score")).filter(|score| !score.trim().is_empty())
    }

    /// Enters one outcome of a `class`. One without a grade changes only the status and the findings.
    pub fn enter(&mut self, outcome: &StudentResult, class: &[Student], keeps_score: bool, game: &Game) {
        // Where the teacher has columns of her own, nothing is moved, since her formulas name cells by their places.
        let is_ours = |heading: &String| {
            OPENING.contains(&&**heading) || ENDING.contains(&&**heading) || is_check_name(heading, game)
        };
        let may_insert = self.headings.iter().all(is_ours);
        for (heading, _) in &outcome.cells {
            if place_of(&self.headings, heading).is_none() {
                let place = place_of(&self.headings, ENDING[0]).filter(|_| may_insert).unwrap_or(self.headings.len());
                self.headings.insert(place, heading.clone());
                self.rows.iter_mut().for_each(|row| row.insert(place, String::new()));
            }
        }
        let place = self.row_of(&outcome.student, class).unwrap_or_else(|| {
            let place = self.first_row_after(&outcome.student, class).filter(|_| may_insert).unwrap_or(self.rows.len());
            self.rows.insert(place, vec![String::new(); self.headings.len()]);
            place
        });
        let has_decimal_commas = self.rows.iter().any(|row| self.cell(row, "score").contains(','));
        let is_kept = |own: &str, cell: &str| match own {
            "status" | "findings" => false,
            "score" => keeps_score,
            "submission" | "name" | "id" | "late" => !cell.is_empty(),
            _ => outcome.score.is_empty(),
        };
        for (column, (heading, cell)) in self.headings.iter().zip(&mut self.rows[place]).enumerate() {
            let is_first = place_of(&self.headings, heading) == Some(column);
            match outcome.cells.iter().find(|(own, _)| is_first && heading.trim().eq_ignore_ascii_case(own)) {
                Some((own, _)) if is_kept(own, cell) => {}
                Some((own, score)) if own == "score" && has_decimal_commas => *cell = score.replace('.', ","),
                Some((_, new)) => cell.clone_from(new),
                None if is_check_name(heading, game) && STATUSES.contains(&&**cell) && !is_kept(heading, cell) => {
                    cell.clear()
                }
                None => {}
            }
        }
    }

    /// One student may be graded again by another path than the whole class was.
    fn row_of(&self, student: &Student, class: &[Student]) -> Option<usize> {
        let is_own = |student: &Student, row: &[String]| self.cell(row, "submission") == text_cell(&student.submission);
        let may_be_own = |student: &Student, row: &[String]| {
            let path = self.cell(row, "submission");
            match student.id.as_str() {
                // The teacher may have typed an id in, which a download would also have put in the first column.
                "" if !self.cell(row, "id").is_empty() && path.ends_with(self.cell(row, "id")) => false,
                "" => self.cell(row, "name") == text_cell(&student.name) && student.may_be_at(path),
                id => self.cell(row, "id") == text_cell(id),
            }
        };
        self.rows.iter().position(|row| is_own(student, row)).or_else(|| {
            let mut fitting = (0..self.rows.len()).filter(|&place| may_be_own(student, &self.rows[place]));
            let is_anothers =
                |row| class.iter().any(|other| other != student && (is_own(other, row) || may_be_own(other, row)));
            fitting.next().filter(|&place| fitting.next().is_none() && !is_anothers(&self.rows[place]))
        })
    }

    /// Submissions finish in any order, and the sheet keeps that of the class.
    fn first_row_after(&self, student: &Student, class: &[Student]) -> Option<usize> {
        let order: BTreeMap<String, usize> = class.iter().map(|one| text_cell(&one.submission)).zip(0..).collect();
        let own = order.get(&text_cell(&student.submission));
        self.rows.iter().position(|row| order.get(self.cell(row, "submission")) > own)
    }

    fn cell<'r>(&self, row: &'r [String], heading: &str) -> &'r str {
        place_of(&self.headings, heading).map_or("", |place| &row[place])
    }

    pub fn to_csv(&self) -> Result<Vec<u8>, csv::Error> {
        let rows = self.titles.iter().chain([&self.headings]).chain(&self.rows);
        let bytes = spreadsheet::write(rows, self.delimiter, false)?;
        // Excel takes a file for UTF-8 only if it has this mark. ASCII needs none, and scripts may trip on it.
        Ok(if bytes.is_ascii() { bytes } else { [BYTE_ORDER_MARK, &bytes].concat() })
    }
}

/// Whether this game, or a variant or an assignment of it, may have a check of this name.
fn is_check_name(heading: &str, game: &Game) -> bool {
    heading.starts_with("rule ")
        || heading.starts_with("overlap of ")
        || PartKind::ALL.iter().any(|(key, _)| heading.split(": ").next() == Some(key))
        || Topic::COMMON.iter().any(|topic| topic.name(game) == heading)
}
