//! Grading one submission: its build, and then its program, transcript and table.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use dicerace_core::rules::text::{list, quoted};
use dicerace_core::rules::{Game, Watch};
use dicerace_shell::failure::Failure;
use dicerace_shell::files::read_up_to;
use dicerace_shell::text::read_text;

use super::confinement::{self, Confinement};
use super::grader::Grader;
use super::invocation::WorkDir;
use super::languages::{Candidate, Project, SourceFile};
use super::scratch::Scratch;
use super::shims::Shims;
use super::unpack::{self, SubmissionPart, file_name, is_junk};
use super::{Args, build, parts};
use crate::assignment::{Assignment, Kind};
use crate::{Coverage, Report, Status, Ungraded};

const MAX_FILE_MIB: usize = 64;
/// Of the programs in one submission, no more than this many are tried.
const MAX_PROGRAMS: usize = 3;
const MAX_STUB_BYTES: usize = 1000;

/// Gives each submission its marks.
pub(super) struct Marker<'a> {
    args: &'a Args,
    game: &'a Game,
    /// Its parts are what is marked, if there is one.
    pub assignment: Option<&'a Assignment>,
    grader: Grader<'a>,
    confinement: Option<Confinement>,
    shims: Shims,
}

impl<'a> Marker<'a> {
    pub fn new(
        args: &'a Args,
        coverage: &'a Coverage<'a>,
        assignment: Option<&'a Assignment>,
    ) -> Result<Self, Failure> {
        if assignment.is_some() && !args.weight.is_empty() {
            return Err(Failure::new(
                "an assignment has its own weights\n  help: change the `marks` in its file, and leave out --weight",
            ));
        }
        // A table, a transcript or a single game has no parts to mark.
        let is_whole = args.table.is_none() && args.transcript.is_none() && args.replay.is_none();
        let (game, assignment) = (coverage.game, assignment.filter(|_| is_whole));
        let (mut grader, confinement) = (Grader::new(args, game, coverage)?, args.confinement()?);
        // Calls to a function try every move far more quickly.
        grader.plan.seeks_every_move = assignment.is_none_or(|assignment| assignment.part(Kind::Move).is_none());
        Ok(Self { args, game, assignment, grader, confinement, shims: Shims::new()? })
    }

    /// Grades a copy of a folder, zip or file, so that what was handed in stays as it is.
    pub fn grade_path(&self, path: &Path, watch: &dyn Watch) -> Result<Report, Ungraded> {
        self.grade_copy(&unpack::gather(&[SubmissionPart::whole(path)]).map_err(Ungraded::Refused)?, watch)
    }

    pub fn grade_copy(&self, copy: &Scratch, watch: &dyn Watch) -> Result<Report, Ungraded> {
        let (root, confinement) = (copy.path().to_owned(), self.confinement.as_ref());
        let folder = if self.args.has_submissions() { unwrapped(&root) } else { root.clone() };
        self.grade_at(&WorkDir { root, folder, confinement, shims: &self.shims }, watch)
    }

    /// Grades the user's own work, in the current folder.
    pub fn grade_here(&self, watch: &dyn Watch) -> Result<Report, Ungraded> {
        if self.args.build.is_some() || self.assignment.is_some() {
            return self.grade_path(Path::new("."), watch);
        }
        let unreadable = |error| Ungraded::Refused(format!("cannot read this folder: {error}"));
        self.grade_at(&WorkDir::here(&self.args.command, &self.shims).map_err(unreadable)?, watch)
    }

    fn grade_at(&self, work_dir: &WorkDir<'_>, watch: &dyn Watch) -> Result<Report, Ungraded> {
        let args = self.args;
        if let Some(build) = &args.build
            && let Some(finding) = build.run(work_dir, args.build_timeout, watch)?
        {
            return self.unless_set_up_wrongly(self.unless_confined(Report::unbuilt(self.game, finding))?, work_dir);
        }
        if let Some(assignment) = self.assignment {
            return parts::grade(assignment, &self.grader, work_dir, watch);
        }
        let table = args.table.as_ref().map(|file| read(&work_dir.folder, file, |text| self.grader.table(text)));
        let table = table.transpose()?;
        let played = match &args.transcript {
            Some(file) => Some(read(&work_dir.folder, file, |text| self.grader.transcript(text))?),
            None if args.finds_programs() => Some(self.find_and_play(work_dir, watch)?),
            None if args.command.is_empty() => None,
            None => {
                let report = self.unless_confined(self.grader.program(&args.command, work_dir, watch)?)?;
                Some(self.unless_set_up_wrongly(report, work_dir)?)
            }
        };
        match played.into_iter().chain(table).reduce(Report::with_table) {
            Some(report) if report.checks.iter().any(|check| check.scored) => Ok(report),
            _ => Err(Ungraded::Refused("there is no score, since every check has weight 0".to_owned())),
        }
    }

    fn unless_confined(&self, report: Report) -> Result<Report, Ungraded> {
        confinement::unless_confined(self.confinement.as_ref(), report)
    }

    /// The teacher's own commands may fail through no fault of the student's: they name a file of hers that is not
    /// there in the copy, or this machine's toolchain is too old.
    fn unless_set_up_wrongly(&self, report: Report, work_dir: &WorkDir<'_>) -> Result<Report, Ungraded> {
        if report.moves > 0 || !self.args.has_submissions() {
            return Ok(report);
        }
        let is_left_behind = |word: &String| {
            word.contains(['.', '/']) && Path::new(word).exists() && !work_dir.folder.join(word).exists()
        };
        if let Some(word) = self.args.words().into_iter().find(is_left_behind) {
            return Err(Ungraded::Refused(format!(
                "the command names {}, which is not in the submission\n  help: give a file of your own by its full path",
                quoted(&word)
            )));
        }
        let project = Project::read(&work_dir.root).ok();
        let refusal = project.and_then(|project| project.recipe(project.programs(self.game).first()?.source).err());
        match refusal.filter(|error| error.kind() == io::ErrorKind::Unsupported) {
            Some(error) => Err(Ungraded::Refused(error.to_string())),
            None => Ok(report),
        }
    }

    /// Plays the program that the student meant. How well each does never decides which that is.
    fn find_and_play(&self, work_dir: &WorkDir<'_>, watch: &dyn Watch) -> Result<Report, Ungraded> {
        // It is sought in the whole submission, since a folder around its files may be its package.
        let project =
            Project::read(&work_dir.root).map_err(|error| Ungraded::Refused(format!("cannot read it: {error}")))?;
        let all = project.programs(self.game);
        let (mut results, mut first_failure) = (Vec::<(&SourceFile, Result<Report, Ungraded>)>::new(), None);
        for (tried, candidate) in all.iter().enumerate() {
            let is_outranked = !results.is_empty() && !candidate.has_main_name && all[tried - 1].has_main_name;
            if is_outranked || (tried >= MAX_PROGRAMS && candidate.clues == 0) {
                break;
            } else if tried >= MAX_PROGRAMS {
                return Err(which_of(all.iter().map(|candidate| candidate.source)));
            }
            match self.build_and_play(&project, candidate.source, work_dir, watch) {
                Err(stopped @ (Ungraded::Cancelled | Ungraded::Replayed(_))) => return Err(stopped),
                // It neither plays the game nor speaks of it, so it is some other exercise.
                Err(failure) if candidate.clues == 0 && (!candidate.has_main_name || is_stub(candidate, &failure)) => {
                    _ = first_failure.get_or_insert(failure)
                }
                result => results.push((candidate.source, result)),
            }
        }
        let score =
            |(_, result): &(&SourceFile, Result<Report, Ungraded>)| result.as_ref().ok().map(|report| report.score);
        if results.iter().any(|result| score(result) != score(&results[0])) {
            return Err(which_of(results.iter().map(|(source, _)| *source)));
        }
        let Some((chosen, result)) = results.into_iter().next() else {
            return Err(first_failure.unwrap_or_else(|| Ungraded::Refused(project.why_no_program())));
        };
        let mut report = result?;
        let is_other = |other: &&Candidate<'_>| other.source.path != chosen.path;
        let rest = all.iter().filter(is_other).take(MAX_PROGRAMS).map(|other| other.source.shown());
        report.notes.push(match list(rest, "and").as_str() {
            "" => format!("Started from {}.", chosen.shown()),
            rest => format!("Started from {}, in preference to {rest}.", chosen.shown()),
        });
        Ok(report)
    }

    /// How to build and start it is our own guess, so a program that never comes to move has no grade.
    fn build_and_play(
        &self,
        project: &Project,
        main: &SourceFile,
        work_dir: &WorkDir<'_>,
        watch: &dyn Watch,
    ) -> Result<Report, Ungraded> {
        let refusal = |cause: String| Ungraded::Refused(format!("cannot start {}: {cause}", main.shown()));
        let unstarted = |cause| {
            refusal(main.toolchain_warning().into_iter().fold(cause, |cause, warning| format!("{cause}\n  {warning}")))
        };
        let step = match build::program(project, main, work_dir, self.args.build_timeout, watch) {
            Err(Ungraded::Refused(cause)) => return Err(refusal(cause)),
            built => built?.map_err(unstarted)?,
        };
        let report = self.grader.program(&step.command, &work_dir.inside(&step.folder), watch)?;
        let report = self.unless_confined(report)?;
        match report.checks.iter().find(|check| check.status == Status::Failed).filter(|_| report.moves == 0) {
            Some(check) => Err(unstarted(check.examples.first().unwrap_or(&check.summary).clone())),
            None => Ok(report),
        }
    }
}

/// Whether it is the few lines that an editor begins a project with, and not a game that went wrong.
fn is_stub(candidate: &Candidate<'_>, failure: &Ungraded) -> bool {
    matches!(failure, Ungraded::Unreadable(_)) && candidate.source.text.len() <= MAX_STUB_BYTES
}

pub(super) fn which_of<'s>(programs: impl Iterator<Item = &'s SourceFile>) -> Ungraded {
    Ungraded::Refused(format!(
        "it does not show which program is meant: {}\n  help: grade that one alone, with --submission",
        list(programs.take(MAX_PROGRAMS + 1).map(SourceFile::shown), "or")
    ))
}

/// The folder that holds the files, where a zip has wrapped them in others.
fn unwrapped(folder: &Path) -> PathBuf {
    let mut entries = unpack::entries_of(folder).unwrap_or_default();
    entries.retain(|path| !is_junk(file_name(path).as_ref()) && (path.is_dir() || path.is_file()));
    match &entries[..] {
        [only] if only.is_dir() => unwrapped(only),
        _ => folder.to_owned(),
    }
}

/// Grades a file's text, and names the file in any refusal.
fn read(folder: &Path, file: &Path, grade: impl FnOnce(&str) -> Result<Report, Ungraded>) -> Result<Report, Ungraded> {
    let (is_piped, limit) = (file == Path::new("-"), MAX_FILE_MIB << 20);
    let name = if is_piped { "standard input".into() } else { file.to_string_lossy() };
    let refusal = |cause: String| Ungraded::Refused(format!("cannot read {name}: {cause}"));
    let piped = || {
        let mut bytes = Vec::new();
        io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if is_piped { piped() } else { read_up_to(&folder.join(file), limit) };
    let bytes = bytes.map_err(|error| refusal(error.to_string()))?;
    if bytes.len() > limit {
        return Err(refusal(format!("it is over the limit of {MAX_FILE_MIB} MiB")));
    }
    grade(&read_text(&name, &bytes)).map_err(|ungraded| match ungraded {
        Ungraded::Refused(cause) => refusal(cause),
        other => other,
    })
}
