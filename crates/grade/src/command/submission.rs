//! Grading one submission: its build, and then its program, transcript and table.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use dicerace_core::rules::Watch;
use dicerace_core::rules::text::{list, quoted};
use dicerace_shell::files::read_up_to;
use dicerace_shell::text::read_text;

use super::files::scratch::Scratch;
use super::files::unpack::{self, SubmissionPart};
use super::files::{entries_of, file_name, is_junk};
use super::grader::Grader;
use super::languages::{Candidate, MAX_PROGRAMS, Project, SourceFile, which_of};
use super::parts;
use super::sandbox::{Sandbox, WorkDir, build};
use crate::{CheckStatus, Report, TableTask, Ungraded, grade_table, grade_transcript};

const MAX_FILE_MIB: usize = 64;
const MAX_STUB_BYTES: usize = 1000;

impl Grader<'_> {
    /// Grades `--submission`, or else the user's own work in the current folder.
    pub fn grade_one(&self, sandbox: &Sandbox, watch: &dyn Watch) -> Result<Report, Ungraded> {
        let args = self.args;
        // A build changes files, so it is made in a copy.
        if args.submission.is_some() || args.build.is_some() || self.assignment.is_some() {
            let whole = SubmissionPart::whole(args.submission.as_deref().unwrap_or(Path::new(".")));
            return self.grade_copy(unpack::gather(&[whole]).map_err(Ungraded::Refused)?, sandbox, watch);
        }
        let unreadable = |error| Ungraded::Refused(format!("cannot read this folder: {error}"));
        self.grade_at(&WorkDir::here(&args.command, sandbox, watch).map_err(unreadable)?)
    }

    pub fn grade_copy(&self, copy: Scratch, sandbox: &Sandbox, watch: &dyn Watch) -> Result<Report, Ungraded> {
        let folder = if self.args.has_submissions() { unwrapped(copy.path()) } else { copy.path().to_owned() };
        self.grade_at(&WorkDir::of_copy(copy, sandbox, watch).inside(&folder))
    }

    fn grade_at(&self, work_dir: &WorkDir<'_>) -> Result<Report, Ungraded> {
        let Self { args, coverage, wording, plan, rubric, .. } = self;
        if let Some(build) = &args.build
            && let Some(finding) = build.run(work_dir)?
        {
            return self.unless_set_up_wrongly(Report::unbuilt(coverage.game, finding), work_dir);
        }
        if let Some(assignment) = self.assignment {
            return parts::grade(assignment, self, work_dir);
        }
        let is_alone = args.command.is_empty() && args.transcript.is_none() && !args.find_program;
        let table = |text: &str| grade_table(coverage, TableTask { rubric, is_cover: args.cover, is_alone }, text);
        let table = args.table.as_ref().map(|file| read(&work_dir.folder, file, table)).transpose()?;
        let transcript = |text: &str| grade_transcript(coverage, wording, &plan.keys, rubric, text);
        let played = match &args.transcript {
            Some(file) => Some(read(&work_dir.folder, file, transcript)?),
            None if args.finds_programs() => Some(self.find_and_play(work_dir)?),
            None if args.command.is_empty() => None,
            None => Some(self.unless_set_up_wrongly(self.play(&work_dir.executable(&args.command))?, work_dir)?),
        };
        match played.into_iter().chain(table).reduce(Report::with_table) {
            Some(report) if report.checks.iter().any(|check| check.scored) => Ok(report),
            _ => Err(Ungraded::Refused("there is no score, since every check has weight 0".to_owned())),
        }
    }

    /// The teacher's own commands may fail through no fault of the student's: they are refused something, they
    /// name a file of hers that is not there in the copy, or this machine's toolchain is too old.
    fn unless_set_up_wrongly(&self, report: Report, work_dir: &WorkDir<'_>) -> Result<Report, Ungraded> {
        let (report, game) = (work_dir.sandbox.unless_refused(report)?, self.coverage.game);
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
        let refusal = project.and_then(|project| project.recipe(project.programs(game).first()?.source).err());
        match refusal.filter(|error| error.kind() == io::ErrorKind::Unsupported) {
            Some(error) => Err(Ungraded::Refused(error.to_string())),
            None => Ok(report),
        }
    }

    /// Plays the program that the student meant. How well each does never decides which that is.
    fn find_and_play(&self, work_dir: &WorkDir<'_>) -> Result<Report, Ungraded> {
        // It is sought in the whole submission, since a folder around its files may be its package.
        let project = Project::of_submission(&work_dir.root)?;
        let all = project.programs(self.coverage.game);
        let (mut results, mut first_failure) = (Vec::<(&SourceFile, Result<Report, Ungraded>)>::new(), None);
        for (tried, candidate) in all.iter().enumerate() {
            let is_outranked = !results.is_empty() && !candidate.has_main_name && all[tried - 1].has_main_name;
            if is_outranked || (tried >= MAX_PROGRAMS && candidate.clues == 0) {
                break;
            } else if tried >= MAX_PROGRAMS {
                return Err(which_of(all.iter().map(|candidate| candidate.source)));
            }
            match self.build_and_play(&project, candidate.source, work_dir) {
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
    fn build_and_play(&self, project: &Project, main: &SourceFile, work_dir: &WorkDir<'_>) -> Result<Report, Ungraded> {
        let refusal = |cause: String| Ungraded::Refused(format!("cannot start {}: {cause}", main.shown()));
        let unstarted = |cause| {
            refusal(main.toolchain_warning().into_iter().fold(cause, |cause, warning| format!("{cause}\n  {warning}")))
        };
        let executable = match build::program(project, main, work_dir) {
            Err(Ungraded::Refused(cause)) => return Err(refusal(cause)),
            built => built?.map_err(unstarted)?,
        };
        let report = work_dir.sandbox.unless_refused(self.play(&executable)?)?;
        match report.checks.iter().find(|check| check.status == CheckStatus::Failed).filter(|_| report.moves == 0) {
            Some(check) => Err(unstarted(check.examples.first().unwrap_or(&check.summary).clone())),
            None => Ok(report),
        }
    }
}

/// Whether it is the few lines that an editor begins a project with, and not a game that went wrong.
fn is_stub(candidate: &Candidate<'_>, failure: &Ungraded) -> bool {
    matches!(failure, Ungraded::Unreadable(_)) && candidate.source.text.len() <= MAX_STUB_BYTES
}

/// The folder that holds the files, where a zip has wrapped them in others.
fn unwrapped(folder: &Path) -> PathBuf {
    let mut entries = entries_of(folder).unwrap_or_default();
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
