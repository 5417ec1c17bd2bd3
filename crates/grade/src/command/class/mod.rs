//! `--each`: many submissions, side by side.

mod gradebook;
mod journal;
mod marks;
mod records;
mod spreadsheet;
mod upload;

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use dicerace_core::rules::Watch;
use dicerace_core::rules::text::{counted, printable};
use dicerace_shell::failure::{Failure, Verdict, warn};
use dicerace_shell::files::{Destination, Format};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output;
use dicerace_shell::progress::Progress;
use rayon::prelude::*;
use serde_json::json;

use self::journal::Journal;
use self::records::Records;
use self::upload::Upload;
use super::args::Args;
use super::files::unpack;
use super::grader::Grader;
use super::roster::{self, Submission};
use super::sandbox::{Sandbox, limits};
use crate::render::class::{self, Standing, StudentResult};
use crate::render::student::Student;
use crate::render::text::explain;
use crate::{Coverage, Ungraded, assignment};

pub(super) fn grade(args: &Args) -> Result<Verdict, Failure> {
    let mut files = args.table.iter().chain(&args.transcript);
    if let Some(file) = files.find(|file| file.is_absolute() || file.as_os_str() == "-") {
        let help = "help: give the name that it has in each submission, such as moves.csv";
        return Err(Failure::file("grade a class by", file, format!("it is the same file for everyone\n  {help}")));
    }
    let (game, assignment) = &assignment::load(&args.game)?;
    let coverage = Coverage::new(game, &Progress::new())?;
    let (grader, sandbox) = (&Grader::new(args, &coverage, assignment.as_ref())?, &args.sandbox()?);
    let sheet = args.csv.as_ref().map(|path| Destination::to_update(path, Format::Csv, args.inputs())).transpose()?;
    // From here on, Ctrl-C leaves time to remove the scratch folders.
    catch_interrupts();
    let roster = roster::read(&args.each, args.finds_programs(), &args.records())?;
    let upload = args.gradebook.as_ref().map(|path| Upload::open(args, path, game, &roster)).transpose()?;
    let points = args.points.or(upload.as_ref().map(|upload| upload.gradebook.maximum));
    let points = points.unwrap_or_else(|| args.points(grader.assignment));
    let students: Vec<Student> = roster.iter().map(|entry| entry.student.clone()).collect();
    let records = Records::open(args, sheet, game, &students)?;
    let journal = Journal::open(game, &args.named_files());
    let journal =
        journal.inspect_err(|error| warn(&format!("warning: if this is stopped, it cannot carry on: {error}"))).ok();
    let (progress, done, saved) = (Progress::new(), AtomicUsize::new(0), Mutex::new(Ok(())));
    let class = Class { grader, sandbox, points, records, journal, progress, done, size: students.len(), saved };

    let jobs = args.jobs.map_or_else(|| limits::jobs(sandbox.memory_mib), NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(students.len())).build().map_err(Failure::new)?;
    let entries = roster.iter().enumerate().par_bridge();
    let outcomes: BTreeMap<usize, StudentResult> =
        pool.install(|| entries.filter_map(|(place, entry)| Some((place, class.grade(place, entry)?))).collect());
    let outcomes = Vec::from_iter(outcomes.into_values());
    // A class that was stopped halfway is not for uploading.
    let upload = upload.filter(|_| outcomes.len() == roster.len());
    let uploaded = upload.map_or(Ok(()), |upload| upload.write(&roster, &outcomes, &class.records));
    class.finish(&outcomes, uploaded)
}

/// A class that is being graded.
struct Class<'c> {
    grader: &'c Grader<'c>,
    sandbox: &'c Sandbox,
    points: f64,
    records: Records<'c>,
    journal: Option<Journal>,
    progress: Progress,
    done: AtomicUsize,
    size: usize,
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
            let graded =
                copy.map_err(Ungraded::Refused).and_then(|copy| self.grader.grade_copy(copy, self.sandbox, self));
            let is_stopped = self.progress.cancelled() || matches!(graded, Err(Ungraded::Cancelled));
            let graded = graded.map_err(|ungraded| explain(&ungraded));
            (!is_stopped).then(|| StudentResult::new(self.grader.coverage.game, &entry.student, &graded, self.points))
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
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        // A terminal has a live line instead.
        if !io::stderr().is_terminal() {
            let (name, status) = (printable(&outcome.student.submission), outcome.standing.word());
            let score = if outcome.score.is_empty() { String::new() } else { format!(", {}", outcome.score) };
            let when = if earlier.is_some() { " (graded before)" } else { "" };
            warn(&format!("[{done}/{}] {name}: {status}{score}{when}", self.size));
        }
        Some(outcome)
    }

    fn finish(self, class: &[StudentResult], uploaded: Result<(), Failure>) -> Result<Verdict, Failure> {
        let saved = self.saved.into_inner().unwrap_or_else(PoisonError::into_inner);
        let saved = saved.and(self.records.finish(class)).and(uploaded);
        if class.len() < self.size {
            let (rows, size) = (class::rows(class), counted(self.size as u64, "submission"));
            warn(&format!("{rows}Graded {} of {size}. The same command carries on from here.", class.len()));
            return saved.and(Err(Failure::Interrupted));
        }
        self.journal.filter(|_| saved.is_ok()).into_iter().for_each(Journal::remove);
        let passed = class.iter().all(|one| one.standing == Standing::Passed);
        let submissions = Vec::from_iter(class.iter().map(|one| &one.json));
        let printed = match self.grader.args.json {
            true => output::print_json(&json!({ "passed": passed, "submissions": submissions })),
            false => output::print(&class::text(class)),
        };
        Verdict::after(saved.and(printed), passed)
    }
}

impl Watch for Class<'_> {
    fn progress(&self, _stage: &str, _share: Option<f64>) {
        self.progress.progress(&format!("graded {} of {}", self.done.load(Ordering::Relaxed), self.size), None);
    }

    fn cancelled(&self) -> bool {
        self.progress.cancelled()
    }
}
