//! `--each`: many submissions, side by side.

mod attempts;
mod canvas;
mod download;
mod gradebook;
mod journal;
mod layout;
mod listing;
mod named;
mod records;
mod roster;
mod upload;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use dicerace_core::rules::text::{counted, printable};
use dicerace_core::rules::{Game, Watch};
use dicerace_shell::failure::{Failure, Verdict, warn};
use dicerace_shell::files::{Destination, Format};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output;
use dicerace_shell::progress::Progress;
use rayon::prelude::*;
use serde_json::json;

use self::journal::Journal;
use self::records::Records;
use self::roster::Submission;
use self::upload::Upload;
use super::grader::explain;
use super::submission::Marker;
use super::{Args, machine, unpack};
use crate::Ungraded;
use crate::render::class::{self, Standing, StudentResult};
use crate::render::student::Student;

pub(super) fn grade(args: &Args, game: &Game, marker: &Marker<'_>) -> Result<Verdict, Failure> {
    let sheet = args.csv.as_ref().map(|path| Destination::to_update(path, Format::Csv, args.inputs())).transpose()?;
    // From here on, Ctrl-C leaves time to remove the scratch folders.
    catch_interrupts();
    let roster = roster::read(&args.each, args.finds_programs(), &args.records())?;
    let upload = args.gradebook.as_ref().map(|path| Upload::open(args, path, game, &roster)).transpose()?;
    let points = args.points.or(upload.as_ref().map(|upload| upload.gradebook.maximum));
    let points = points.unwrap_or_else(|| args.points(marker.assignment));
    let students: Vec<Student> = roster.iter().map(|entry| entry.student.clone()).collect();
    let records = Records::open(args, sheet, game, &students)?;
    let journal = Journal::open(game, &args.named_files());
    let journal =
        journal.inspect_err(|error| warn(&format!("warning: if this is stopped, it cannot carry on: {error}"))).ok();
    let progress = ClassProgress { progress: Progress::new(), done: AtomicUsize::new(0), size: students.len() };
    let class = Class { args, game, marker, points, records, journal, progress, saved: Mutex::new(Ok(())) };

    let jobs = args.jobs.map_or_else(|| machine::jobs(args.memory_mib()), NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(students.len())).build().map_err(Failure::new)?;
    let entries = roster.iter().enumerate().par_bridge();
    let mut outcomes: Vec<(usize, StudentResult)> =
        pool.install(|| entries.filter_map(|(place, entry)| Some((place, class.grade(place, entry)?))).collect());
    outcomes.sort_by_key(|(place, _)| *place);
    let outcomes = Vec::from_iter(outcomes.into_iter().map(|(_, outcome)| outcome));
    // A class that was stopped halfway is not for uploading.
    let upload = upload.filter(|_| outcomes.len() == roster.len());
    let uploaded = upload.map_or(Ok(()), |upload| upload.write(&roster, &outcomes, &class.records));
    class.finish(&outcomes, uploaded)
}

/// A class that is being graded.
struct Class<'c> {
    args: &'c Args,
    game: &'c Game,
    marker: &'c Marker<'c>,
    points: f64,
    records: Records<'c>,
    journal: Option<Journal>,
    progress: ClassProgress,
    /// The first failure to write a result. Results are written under this lock, one at a time.
    saved: Mutex<Result<(), Failure>>,
}

impl Class<'_> {
    /// Grades a submission and writes its result at once, unless grading is stopped first.
    fn grade(&self, place: usize, entry: &Submission) -> Option<StudentResult> {
        if self.progress.cancelled() {
            return None;
        }
        let copy = unpack::gather(&entry.parts);
        let key = copy.as_ref().ok().and_then(|copy| journal::key(&entry.student, copy.path()).ok());
        let journal = self.journal.as_ref().zip(key);
        let earlier = journal.and_then(|(journal, key)| journal.earlier(key));
        let outcome = earlier.cloned().or_else(|| {
            let graded = copy.map_err(Ungraded::Refused).and_then(|copy| self.marker.grade_copy(&copy, &self.progress));
            let is_stopped = self.progress.cancelled() || matches!(graded, Err(Ungraded::Cancelled));
            let graded = graded.map_err(|ungraded| explain(&ungraded));
            (!is_stopped).then(|| StudentResult::new(self.game, &entry.student, &graded, self.points))
        })?;
        let mut saved = self.saved.lock().unwrap_or_else(PoisonError::into_inner);
        // What has no grade is tried again, since the teacher may have stopped to install what it lacked.
        if let Some((journal, key)) = journal.filter(|_| earlier.is_none() && outcome.standing != Standing::Ungraded) {
            // Should this fail, the submission is only graded again.
            let _ = journal.add(key, &outcome);
        }
        let entered = self.records.enter(place, &outcome);
        if saved.is_ok() {
            *saved = entered;
        }
        self.progress.tick(&outcome, earlier.is_some());
        Some(outcome)
    }

    fn finish(self, class: &[StudentResult], uploaded: Result<(), Failure>) -> Result<Verdict, Failure> {
        let saved = self
            .saved
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .and(self.records.finish(class))
            .and(uploaded);
        if class.len() < self.progress.size {
            let (rows, size) = (class::rows(class), counted(self.progress.size as u64, "submission"));
            warn(&format!("{rows}Graded {} of {size}. The same command carries on from here.", class.len()));
            return saved.and(Err(Failure::Interrupted));
        }
        self.journal.filter(|_| saved.is_ok()).into_iter().for_each(Journal::remove);
        let passed = class.iter().all(|one| one.standing == Standing::Passed);
        let printed = if self.args.json {
            output::print_json(
                &json!({ "passed": passed, "submissions": Vec::from_iter(class.iter().map(|one| &one.json)) }),
            )
        } else {
            output::print(&class::text(class))
        };
        Verdict::after(saved.and(printed), passed)
    }
}

/// A live line on a terminal, and a line for each submission in a log.
struct ClassProgress {
    progress: Progress,
    done: AtomicUsize,
    size: usize,
}

impl ClassProgress {
    fn tick(&self, one: &StudentResult, is_earlier: bool) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if !io::stderr().is_terminal() {
            let (name, status) = (printable(&one.student.submission), <&str>::from(one.standing));
            let score = if one.score.is_empty() { String::new() } else { format!(", {}", one.score) };
            let when = if is_earlier { " (graded before)" } else { "" };
            warn(&format!("[{done}/{}] {name}: {status}{score}{when}", self.size));
        }
    }
}

impl Watch for ClassProgress {
    fn progress(&self, _stage: &str, _share: Option<f64>) {
        self.progress.progress(&format!("graded {} of {}", self.done.load(Ordering::Relaxed), self.size), None);
    }

    fn cancelled(&self) -> bool {
        self.progress.cancelled()
    }
}
