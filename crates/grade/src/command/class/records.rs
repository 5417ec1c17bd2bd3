//! The sheet of marks and the feedback files, brought up to date as each submission is graded.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use dicerace_core::rules::text::{is_unprintable, printable};
use dicerace_core::rules::{Game, decode};
use dicerace_shell::failure::{Failure, warn};
use dicerace_shell::files::{Destination, Format, recall, remember};

use super::marks::Marks;
use super::spreadsheet;
use crate::command::args::Args;
use crate::render::class::StudentResult;
use crate::render::feedback;
use crate::render::student::Student;

const MAX_FILE_BYTES: usize = 64 << 20;
/// In bytes, which keeps a name and an id under the 255 that file systems allow.
const MAX_NAME: usize = 100;

pub(super) struct Records<'r> {
    game: &'r Game,
    students: &'r [Student],
    is_forced: bool,
    sheet: Option<Destination>,
    /// One for each student, or none.
    feedback: Vec<Destination>,
}

impl<'r> Records<'r> {
    /// Refuses, before any work, files that cannot be brought up to date.
    pub fn open(
        args: &Args,
        sheet: Option<Destination>,
        game: &'r Game,
        students: &'r [Student],
    ) -> Result<Self, Failure> {
        let mut records = Self { game, students, is_forced: args.force.is_given, sheet, feedback: Vec::new() };
        records.sheet.iter().try_for_each(|sheet| records.marks_in(sheet).map(drop))?;
        if let Some(folder) = &args.feedback {
            fs::create_dir_all(folder).map_err(|error| Failure::file("make the folder", folder, error))?;
            let mut taken = BTreeSet::new();
            for student in students {
                records.feedback.push(records.feedback_file(args, folder, student, &mut taken)?);
            }
        }
        Ok(records)
    }

    /// Enters the outcome of the student in this place.
    pub fn enter(&self, place: usize, outcome: &StudentResult) -> Result<(), Failure> {
        let sheet = self.sheet.iter().filter(|sheet| sheet.is_replaced());
        let entered = sheet.into_iter().try_for_each(|sheet| self.enter_rows(sheet, [outcome]));
        let Some(file) = self.feedback.get(place) else { return entered };
        let old = self.feedback_in(file)?;
        // As in the sheet, a mark is not given up for the lack of one.
        if outcome.score.is_empty() && feedback::has_mark(&old) {
            return entered;
        }
        let (text, is_edited) = feedback::updated(&old, &outcome.feedback);
        file.write(text)?;
        if is_edited {
            let path = file.path().display();
            warn(&format!("note: {path} had been edited, so the earlier feedback is kept under the new"));
        }
        entered
    }

    /// The text of the feedback file of the student in this place, if they have one.
    pub fn feedback_of(&self, place: usize) -> Result<Option<String>, Failure> {
        self.feedback.get(place).map(|file| self.feedback_in(file)).transpose()
    }

    /// A sheet that goes to a stream can be written only once, at the end.
    pub fn finish(&self, class: &[StudentResult]) -> Result<(), Failure> {
        self.sheet.iter().filter(|sheet| !sheet.is_replaced()).try_for_each(|sheet| self.enter_rows(sheet, class))
    }

    /// The sheet is read afresh each time, since the teacher may be working on it.
    fn enter_rows<'o>(
        &self,
        sheet: &Destination,
        outcomes: impl IntoIterator<Item = &'o StudentResult>,
    ) -> Result<(), Failure> {
        let mut marks = self.marks_in(sheet)?;
        let path = sheet.path().canonicalize().or_else(|_| std::path::absolute(sheet.path()))?;
        let mut given = Vec::new();
        for outcome in outcomes {
            let (student, new) = (&outcome.student, &outcome.score);
            // The record of the score that was last given tells it from one that the teacher has typed since.
            let record = path.join(format!("{} {}", student.name, student.id));
            let old = marks.score_of(student, self.students).map(str::to_owned);
            let is_typed = old.as_deref().is_some_and(|old| recall(&record).is_some_and(|last| last != number(old)));
            let keeps_score = is_typed || new.is_empty();
            marks.enter(outcome, self.students, keeps_score, self.game);
            given.extend((!new.is_empty() || old.is_none()).then(|| (record, number(new))));
            let change = match old.filter(|old| number(old) != number(new)) {
                Some(old) if new.is_empty() => format!("keeps the score of {old}, though there is no grade this time"),
                Some(old) if is_typed => format!("keeps your score of {old}; empty that cell to take {new} instead"),
                Some(old) => format!("had a score of {old}, and now has {new}"),
                None => continue,
            };
            warn(&printable(&format!("note: {} {change}", student.submission)));
        }
        sheet.write(marks.to_csv().map_err(Failure::new)?)?;
        given.into_iter().for_each(|(record, score)| _ = remember(&record, score));
        Ok(())
    }

    fn marks_in(&self, sheet: &Destination) -> Result<Marks, Failure> {
        match Marks::read(&decode(&sheet.contents(MAX_FILE_BYTES)?), self.game) {
            Err(_) if self.is_forced => Ok(Marks::default()),
            marks => Ok(marks.map_err(|reason| sheet.kept(&reason))?),
        }
    }

    fn feedback_in(&self, file: &Destination) -> Result<String, Failure> {
        let text = decode(&file.contents(MAX_FILE_BYTES)?);
        match text.trim().is_empty() || feedback::is_feedback(&text) {
            true => Ok(text),
            false if self.is_forced => Ok(String::new()),
            false => Err(file.kept("it is not feedback from dicerace").into()),
        }
    }

    /// A file named so that no two are alike on any system, and that is not a namesake's from an earlier run.
    fn feedback_file(
        &self,
        args: &Args,
        folder: &Path,
        student: &Student,
        taken: &mut BTreeSet<String>,
    ) -> Result<Destination, Failure> {
        let tidy = |text: &str| -> String {
            let is_unsafe = |character| is_unprintable(character) || "<>:\"/\\|?*".contains(character);
            let text = text.replace(is_unsafe, "_");
            let letters = text.trim_start_matches(['.', '-', ' ']).char_indices();
            letters.take_while(|(at, _)| *at < MAX_NAME).map(|(_, letter)| letter).collect()
        };
        let parts: Vec<String> =
            [tidy(&student.name), tidy(&student.id)].into_iter().filter(|part| !part.is_empty()).collect();
        let stem = if parts.is_empty() { "student".to_owned() } else { parts.join("_") };
        let mut number = 0;
        loop {
            number += 1;
            let name = if number == 1 { format!("{stem}.txt") } else { format!("{stem}-{number}.txt") };
            if !taken.contains(&name.to_lowercase()) {
                let file = Destination::to_update(&folder.join(&name), Format::Text, args.inputs())?;
                let text = self.feedback_in(&file)?;
                if !student.id.is_empty() || feedback::submission(&text).is_none_or(|label| student.may_be_at(label)) {
                    taken.insert(name.to_lowercase());
                    return Ok(file);
                }
            }
        }
    }
}

/// The same for a score however a spreadsheet has written it, and for all that are no number.
fn number(score: &str) -> u64 {
    spreadsheet::number(score).map_or(u64::MAX, f64::to_bits)
}
