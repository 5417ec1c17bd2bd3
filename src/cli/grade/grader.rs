//! Grading one submission: its build, and then its program, transcript or table.

use std::io::{self, Read};
use std::path::Path;

use super::Args;
use super::process::Process;
use crate::cli::failure::Failure;
use crate::cli::files::read_up_to;
use crate::grade::{Keys, Plan, Report, Syllabus, Ungraded, Wording, grade_program, grade_table, grade_transcript};
use crate::render::grade::text;
use crate::rules::{Game, Watch, decode};

const MOST_FILE_MIB: usize = 64;

pub(super) struct Grader<'a> {
    args: &'a Args,
    game: &'a Game,
    syllabus: &'a Syllabus<'a>,
    wording: Wording,
    plan: Plan,
}

pub(super) struct Graded {
    pub report: Report,
    pub was_built: bool,
}

impl<'a> Grader<'a> {
    pub fn new(args: &'a Args, game: &'a Game, syllabus: &'a Syllabus<'a>) -> Result<Self, Failure> {
        let plan = Plan {
            keys: Keys::new(game, &args.key).map_err(Failure::new)?,
            answers: args.answer.clone(),
            timeout: args.timeout,
            time_limit: args.time_limit,
            most_moves: args.max_moves,
        };
        Ok(Self { args, game, syllabus, wording: Wording::new(game, &args.pattern), plan })
    }

    /// Grades what is in `folder`, which is empty for the current one.
    pub fn grade(&self, folder: &Path, watch: &dyn Watch) -> Result<Graded, Ungraded> {
        let args = self.args;
        if let Some(build) = &args.build
            && let Some(finding) = build.run(folder, args.build_timeout, watch)?
        {
            return Ok(Graded { report: Report::unbuilt(self.game.name(), finding), was_built: false });
        }
        let report = if let Some(file) = &args.table {
            read(folder, file, |text| grade_table(self.syllabus, text))
        } else if let Some(file) = &args.transcript {
            read(folder, file, |text| grade_transcript(self.syllabus, &self.wording, &self.plan.keys, text))
        } else {
            let mut process = Process::new(&args.command, folder, args.memory);
            grade_program(self.syllabus, &self.wording, &self.plan, &mut process, watch)
        };
        report.map(|report| Graded { report, was_built: true })
    }
}

/// Grades a file's text, and names the file in any refusal.
fn read(folder: &Path, file: &Path, grade: impl FnOnce(&str) -> Result<Report, Ungraded>) -> Result<Report, Ungraded> {
    let (path, limit) = (folder.join(file), MOST_FILE_MIB << 20);
    let is_piped = path == Path::new("-");
    let name = if is_piped { "standard input".into() } else { path.to_string_lossy() };
    let refusal = |cause: String| Ungraded::Refused(format!("cannot read {name}: {cause}"));
    let piped = || {
        let mut bytes = Vec::new();
        io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes =
        if is_piped { piped() } else { read_up_to(&path, limit) }.map_err(|error| refusal(error.to_string()))?;
    if bytes.len() > limit {
        return Err(refusal(format!("it is over the limit of {MOST_FILE_MIB} MiB")));
    }
    grade(&decode(&bytes)).map_err(|ungraded| match ungraded {
        Ungraded::Refused(cause) => refusal(cause),
        other => other,
    })
}

pub(super) fn explain(ungraded: &Ungraded) -> String {
    match ungraded {
        Ungraded::Unreadable(unreadable) => text::unreadable(unreadable),
        Ungraded::Refused(reason) => reason.clone(),
        Ungraded::Cancelled => "stopped".to_owned(),
    }
}
