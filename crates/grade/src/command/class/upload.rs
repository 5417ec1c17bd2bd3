//! The two files that go back to Moodle or Canvas: the gradebook with its marks, and a zip of the feedback.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use dicerace_core::rules::Game;
use dicerace_core::rules::text::{counted, printable};
use dicerace_shell::failure::{Failure, warn};
use dicerace_shell::files::{Destination, Format, read_up_to};
use dicerace_shell::text::read_text;

use super::gradebook::Gradebook;
use super::records::Records;
use super::spreadsheet::BYTE_ORDER_MARK;
use crate::archive::zipped;
use crate::command::args::Args;
use crate::command::roster::{Platform, Submission};
use crate::render::class::StudentResult;

const MAX_MIB: usize = 16;

pub(super) struct Upload {
    pub gradebook: Gradebook,
    has_byte_order_mark: bool,
    /// For each submission, its rows.
    rows: Vec<Vec<usize>>,
    marks: Destination,
    feedback: Destination,
}

impl Upload {
    /// Refuses, before any work, a gradebook that is not this class's.
    pub fn open(args: &Args, path: &Path, game: &Game, roster: &[Submission]) -> Result<Self, Failure> {
        let refusal = |cause: String| Failure::file("fill in", path, cause);
        let bytes = read_up_to(path, MAX_MIB << 20).map_err(|error| refusal(error.to_string()))?;
        if bytes.len() > MAX_MIB << 20 {
            return Err(refusal(format!("it is over the limit of {MAX_MIB} MiB")));
        }
        let text = read_text(&path.to_string_lossy(), &bytes);
        let gradebook = Gradebook::read(&text, args.column.as_deref(), game.name()).map_err(refusal)?;
        let own = gradebook.platform;
        if let Some(other) = roster.iter().filter_map(|entry| entry.platform).find(|&other| other != own) {
            return Err(refusal(format!("it is from {own:?}, and the submissions are from {other:?}")));
        }
        let mut rows: Vec<Vec<usize>> = roster.iter().map(|entry| gradebook.rows_of(&entry.student)).collect();
        // A row that two submissions could have is given to neither.
        let mut claims = BTreeMap::new();
        rows.iter().flatten().for_each(|&row| *claims.entry(row).or_insert(0) += 1);
        rows.iter_mut().for_each(|own| own.retain(|row| claims[row] == 1));
        if rows.iter().all(Vec::is_empty) {
            return Err(refusal("none of these students is in it\n  help: give the one for this assignment".into()));
        }
        let folder = args.upload_folder();
        fs::create_dir_all(folder).map_err(|error| Failure::file("make the folder", folder, error))?;
        let file = |name: &str, format| Destination::new(&folder.join(name), format, args.inputs(), args.force);
        let (marks, feedback) = (file("marks.csv", Format::Csv)?, file("feedback.zip", Format::Zip)?);
        Ok(Self { gradebook, has_byte_order_mark: bytes.starts_with(BYTE_ORDER_MARK), rows, marks, feedback })
    }

    /// `class` has a result for each of the `roster`. Those with no grade are left for the teacher.
    pub fn write(
        mut self,
        roster: &[Submission],
        class: &[StudentResult],
        records: &Records<'_>,
    ) -> Result<(), Failure> {
        let (mut files, mut entered) = (Vec::new(), 0);
        for (place, (entry, result)) in roster.iter().zip(class).enumerate() {
            let note = |words: &str| warn(&printable(&format!("note: {} {words}", entry.student.submission)));
            let Some(share) = result.json["score"].as_f64() else {
                note("has no grade, so nothing is uploaded for them");
                continue;
            };
            if self.rows[place].is_empty() {
                note("has no row of their own in the gradebook, so their mark is not in it");
            }
            for &row in &self.rows[place] {
                match self.gradebook.enter(row, share) {
                    Some([old, new]) => {
                        note(&format!("keeps the gradebook's {old}; empty that cell to take {new} instead"))
                    }
                    None => entered += 1,
                }
            }
            // The teacher may have added to the feedback file.
            let text = records.feedback_of(place)?.unwrap_or_else(|| result.feedback.clone());
            files.extend(self.feedback_names(entry, &self.rows[place]).into_iter().map(|name| (name, text.clone())));
        }
        let mark = if self.has_byte_order_mark { BYTE_ORDER_MARK } else { &[] };
        self.marks.write([mark, &self.gradebook.to_csv().map_err(Failure::new)?].concat())?;
        let (marks, feedback) = (counted(entered, "mark"), counted(files.len() as u64, "file"));
        self.feedback.write(zipped(files)?)?;
        let [sheet, zip] = [&self.marks, &self.feedback].map(|file| file.path().display());
        warn(&format!("To upload: {sheet} has {marks}, and {zip} has {feedback}."));
        Ok(())
    }

    /// Both systems split a name at its underscores. Moodle takes the second word for the participant, and Canvas takes
    /// the first two numbers for the student and a file that they handed in.
    fn feedback_names(&self, entry: &Submission, rows: &[usize]) -> Vec<String> {
        let letters: String = entry.student.name.chars().filter(|letter| letter.is_alphabetic()).take(60).collect();
        let name = if letters.is_empty() { "student" } else { &letters };
        match self.gradebook.platform {
            Platform::Canvas => Vec::from_iter(
                entry.file_id.as_ref().map(|file| format!("{name}_{}_{file}_feedback.txt", entry.student.id)),
            ),
            _ => {
                let ids = rows.iter().filter_map(|&row| self.gradebook.id(row));
                ids.map(|id| format!("{name}_{id}_assignsubmission_file_/feedback.txt")).collect()
            }
        }
    }
}
