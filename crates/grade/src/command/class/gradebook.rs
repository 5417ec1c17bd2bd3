//! Moodle's offline grading worksheet and Canvas's gradebook export: whose row is whose, and where a mark goes.

use std::collections::BTreeSet;

use dicerace_core::rules::text::{list, quoted};

use super::spreadsheet::{self, place_of};
use crate::command::roster::{Platform, is_number};
use crate::render::student::Student;

const CANVAS_MAXIMUMS: &str = "Points Possible";
const MAX_LISTED: usize = 12;

pub(super) struct Gradebook {
    pub platform: Platform,
    /// The marks for full credit.
    pub maximum: f64,
    /// With the headings first.
    rows: Vec<Vec<String>>,
    id_column: usize,
    mark_column: usize,
    delimiter: u8,
    has_decimal_comma: bool,
    has_crlf: bool,
}

fn as_maximum(cell: &str) -> Option<f64> {
    spreadsheet::number(cell).filter(|number| *number > 0.0 && number.is_finite())
}

/// The same for a name whatever its order, case and punctuation.
fn name_words(name: &str) -> BTreeSet<String> {
    name.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The 71 of Moodle's `Participant 71`, whose word depends on the language.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim().trim_end_matches(|mark: char| mark.is_ascii_digit());
    Some(&cell.trim()[word.len()..]).filter(|number| !number.is_empty() && word.contains(char::is_alphabetic))
}

impl Gradebook {
    /// `column` is the heading that the teacher has named, and `title` is the game's.
    pub fn read(text: &str, column: Option<&str>, title: &str) -> Result<Self, String> {
        let recognise = |(delimiter, mut rows): (u8, Vec<Vec<String>>)| {
            rows.retain(|row| row.len() > 1 || !row.concat().trim().is_empty());
            rows.iter().all(|row| row.len() == rows[0].len()).then_some(())?;
            let is_canvas =
                |id: &usize| rows[0][*id].trim() == "ID" && rows[0].iter().any(|heading| heading.trim() == "Section");
            let canvas = (1..rows.first()?.len().min(3)).find(is_canvas).map(|id| (Platform::Canvas, id));
            let is_moodle = rows.len() > 1
                && rows[0].len() > 3
                && rows[1..].iter().all(|row| participant(&row[0]).is_some() || row.concat().is_empty());
            Some((canvas.or(is_moodle.then_some((Platform::Moodle, 0)))?, delimiter, rows))
        };
        let ((platform, id_column), delimiter, rows) = spreadsheet::readings(text).find_map(recognise).ok_or(
            "it is neither Moodle's grading worksheet nor Canvas's gradebook export, or its rows differ in length\n  \
             help: give the CSV file as it was downloaded",
        )?;
        let (mark_column, maximum) = match platform {
            Platform::Moodle => moodle_column(&rows, column)?,
            _ => canvas_column(&rows, column, title)?,
        };
        let (has_decimal_comma, has_crlf) = (maximum.contains(','), text.contains("\r\n"));
        let heading = quoted(&rows[0][mark_column]);
        let maximum = as_maximum(maximum)
            .ok_or_else(|| format!("{heading} has no greatest mark\n  help: have the assignment graded in points"))?;
        Ok(Self { platform, maximum, rows, id_column, mark_column, delimiter, has_decimal_comma, has_crlf })
    }

    /// The id by which the system knows the student of a row.
    pub fn id(&self, row: usize) -> Option<&str> {
        let cell = self.rows[row][self.id_column].trim();
        if self.platform == Platform::Moodle { participant(cell) } else { Some(cell).filter(|id| is_number(id)) }
    }

    /// A student's row, or those of a group's members. Moodle numbers its groups apart from its participants, so there
    /// an id counts only beside the right name.
    pub fn rows_of(&self, student: &Student) -> Vec<usize> {
        let (name, headings) = (name_words(&student.name), &self.rows[0]);
        let students = || (1..self.rows.len()).filter(|&row| self.id(row).is_some());
        let is_named = |&row: &usize| {
            let cells = &self.rows[row];
            let has_name = match self.platform {
                // With anonymous marking, only the first cell has a name.
                Platform::Moodle => {
                    name_words(&cells[0]).is_superset(&name) || cells[1..3].iter().any(|cell| name_words(cell) == name)
                }
                _ => name_words(&cells[..self.id_column].join(" ")) == name,
            };
            has_name && !name.is_empty()
        };
        let group = headings.iter().position(|heading| heading.trim() == "Group");
        let is_member = |&row: &usize| group.is_some_and(|group| name_words(&self.rows[row][group]) == name);
        let is_own =
            |row: &usize| self.id(*row) == Some(&student.id) && (self.platform == Platform::Canvas || is_named(row));
        let (members, namesakes): (Vec<usize>, Vec<usize>) =
            (students().filter(is_member).collect(), students().filter(is_named).collect());
        match () {
            () if !members.is_empty() && !name.is_empty() => members,
            () if !student.id.is_empty() => students().filter(is_own).collect(),
            () if namesakes.len() == 1 => namesakes,
            () => Vec::new(),
        }
    }

    /// Enters a share of the greatest mark. If the row has another mark already, that stays, and is given with ours.
    pub fn enter(&mut self, row: usize, share: f64) -> Option<[String; 2]> {
        let mark = crate::render::scaled(share, self.maximum).min(self.maximum);
        let written =
            if self.has_decimal_comma { format!("{mark:.2}").replace('.', ",") } else { format!("{mark:.2}") };
        let cell = &mut self.rows[row][self.mark_column];
        if cell.trim().is_empty() {
            *cell = written;
            return None;
        }
        (spreadsheet::number(cell) != Some(mark)).then(|| [cell.clone(), written])
    }

    pub fn to_csv(&self) -> Result<Vec<u8>, csv::Error> {
        spreadsheet::write(self.rows.iter(), self.delimiter, self.has_crlf)
    }
}

/// The grade's column comes before that of the greatest grade. In another language than English, the latter is known by
/// having one number in every row.
fn moodle_column<'r>(rows: &'r [Vec<String>], named: Option<&str>) -> Result<(usize, &'r str), String> {
    let (headings, width) = (&rows[0], rows[0].len());
    let is_maximum = |&column: &usize| {
        let cell = &rows[1][column + 1];
        as_maximum(cell).is_some()
            && cell.contains(['.', ','])
            && rows[1..].iter().all(|row| row[column + 1] == *cell || row[0].is_empty())
    };
    let column = match named {
        Some(name) => place_of(headings, name).ok_or_else(|| format!("it has no column {}", quoted(name)))?,
        None => place_of(headings, "Grade")
            .or((1..width - 1).rfind(is_maximum))
            .ok_or("it does not show which column is the grade\n  help: give its heading with --column")?,
    };
    Ok((column, rows[1].get(column + 1).map_or("", String::as_str)))
}

/// An assignment's column is headed `TITLE (ID)`.
fn canvas_column<'r>(rows: &'r [Vec<String>], named: Option<&str>, title: &str) -> Result<(usize, &'r str), String> {
    let maximums = rows.iter().take(4).find(|row| row[0].contains(CANVAS_MAXIMUMS));
    let maximums = maximums.ok_or_else(|| format!("it has no row of `{CANVAS_MAXIMUMS}`"))?;
    let assignment = |(column, heading): (usize, &'r String)| {
        let (name, id) = heading.trim().strip_suffix(')')?.rsplit_once(" (")?;
        (is_number(id) && !maximums[column].contains("read only")).then_some((column, name, heading.trim()))
    };
    let all: Vec<(usize, &str, &str)> = rows[0].iter().enumerate().filter_map(assignment).collect();
    let is_meant = |(_, name, heading): &&(usize, &str, &str)| match named {
        Some(named) => [name, heading].iter().any(|own| own.eq_ignore_ascii_case(named.trim())),
        None => all.len() == 1 || name_words(name).is_superset(&name_words(title)),
    };
    match all.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [&(column, ..)] => Ok((column, &maximums[column])),
        _ if all.is_empty() => Err("it has no assignment's column".to_owned()),
        _ => Err(format!(
            "it does not show which assignment this is\n  help: give --column one of {}",
            list(all.iter().take(MAX_LISTED).map(|(.., heading)| quoted(heading)), "or")
        )),
    }
}
