//! `--each`: many submissions, side by side.

mod attempts;
mod canvas;
mod download;
mod layout;
mod listing;
mod roster;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde_json::json;

use self::roster::{Entry, Roster};
use super::grader::explain;
use super::submission::Marker;
use super::{Args, machine};
use crate::cli::failure::{Failure, Verdict, warn};
use crate::cli::files::{Destination, Kind};
use crate::cli::interrupt::catch_interrupts;
use crate::cli::output;
use crate::cli::progress::Progress;
use crate::grade::Ungraded;
use crate::render::grade::class::{self, Standing, Submission};
use crate::render::grade::feedback;
use crate::rules::text::{is_unprintable, printable};
use crate::rules::{Game, Watch};

/// In characters, which keeps a name under the 255 bytes that file systems allow.
const LONGEST_FILE_NAME: usize = 60;

pub(super) fn grade(args: &Args, game: &Game, marker: &Marker<'_>) -> Result<Verdict, Failure> {
    let sheet = args.destination(args.csv.as_deref(), Kind::Marks)?;
    // From here on, Ctrl-C leaves time to remove the scratch folders.
    catch_interrupts();
    let outputs: Vec<&PathBuf> = args.csv.iter().chain(&args.feedback).collect();
    let roster = Roster::read(&args.each, args.finds_programs(), &outputs)?;
    let letters =
        args.feedback.as_ref().map_or(Ok(Vec::new()), |folder| feedback_files(args, folder, &roster.entries))?;
    let class = grade_all(args, marker, &roster.entries)?;

    let mut saved =
        sheet.map_or(Ok(()), |file| Ok(file.write(class::csv(&class, args.points).map_err(Failure::new)?)?));
    for (file, one) in letters.iter().zip(&class) {
        saved = saved.and(file.write(feedback::write(game, one, args.points)).map_err(Failure::from));
    }
    let passed = class.iter().all(|one| one.status == Standing::Passed);
    let printed = if args.json {
        output::print_json(&json!({ "passed": passed, "submissions": class }))
    } else {
        output::print(&class::text(&class, args.points))
    };
    Verdict::after(saved.and(printed), passed)
}

fn grade_all(args: &Args, marker: &Marker<'_>, entries: &[Entry]) -> Result<Vec<Submission>, Failure> {
    let jobs = args.jobs.map_or_else(|| machine::jobs(args.memory_mib()), NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(entries.len())).build().map_err(Failure::new)?;
    let progress = ClassProgress { progress: Progress::new(), done: AtomicUsize::new(0), size: entries.len() };
    let grade = |entry: &Entry| {
        let graded = match &entry.parts[..] {
            _ if progress.cancelled() => return None,
            [folder] if entry.is_named_folder && !args.finds_programs() => marker.grade_in(&folder.path, &progress),
            parts => marker.grade_copy(parts, &progress),
        };
        if progress.cancelled() || matches!(graded, Err(Ungraded::Cancelled)) {
            return None;
        }
        let submission = Submission::new(entry.student.clone(), graded.map_err(|ungraded| explain(&ungraded)));
        progress.tick(&submission);
        Some(submission)
    };
    pool.install(|| entries.par_iter().with_max_len(1).map(grade).collect::<Option<_>>()).ok_or(Failure::Interrupted)
}

/// A file in `folder` for each student, named so that no two are alike on any system.
fn feedback_files(args: &Args, folder: &Path, entries: &[Entry]) -> Result<Vec<Destination>, Failure> {
    fs::create_dir_all(folder).map_err(|error| Failure::file("make the folder", folder, error))?;
    let (mut taken, mut files) = (BTreeSet::new(), Vec::new());
    for Entry { student, .. } in entries {
        let tidy = |text: &str| -> String {
            let is_unsafe = |character| is_unprintable(character) || "<>:\"/\\|?*".contains(character);
            text.replace(is_unsafe, "_").trim_start_matches(['.', '-', ' ']).chars().take(LONGEST_FILE_NAME).collect()
        };
        let parts: Vec<String> =
            [tidy(&student.name), tidy(&student.id)].into_iter().filter(|part| !part.is_empty()).collect();
        let stem = if parts.is_empty() { "student".to_owned() } else { parts.join("_") };
        let mut names = [format!("{stem}.txt")].into_iter().chain((2..).map(|number| format!("{stem}-{number}.txt")));
        let path = names.find(|name| taken.insert(name.to_lowercase())).map(|name| folder.join(name));
        files.extend(args.destination(path.as_deref(), Kind::Feedback)?);
    }
    Ok(files)
}

/// A live line on a terminal, and a line for each submission in a log.
struct ClassProgress {
    progress: Progress,
    done: AtomicUsize,
    size: usize,
}

impl ClassProgress {
    fn tick(&self, one: &Submission) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if !io::stderr().is_terminal() {
            let (name, status) = (printable(&one.student.submission), <&str>::from(one.status));
            warn(&format!("[{done}/{}] {name}: {status}", self.size));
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
