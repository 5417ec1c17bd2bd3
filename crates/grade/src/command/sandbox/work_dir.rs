//! Where a submission's commands run, and within what bounds.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;
use std::{env, fs, io};

use dicerace_core::rules::Watch;

use super::confinement::Confinement;
use super::invocation::Invocation;
use super::process;
use super::shims::Shims;
use crate::command::files::scratch::Scratch;
use crate::{Process, Report, Topic, Ungraded};

/// A program can also see the folders above the current one, up to the first that has more entries than this.
const MAX_NEIGHBOURS: usize = 200;
/// How the runtimes of the usual languages say that the system refused them something.
const REFUSALS: [&str; 4] = ["Permission denied", "permission denied", "AccessDeniedException", "EACCES"];

/// The bounds that are the same for every submission.
pub struct Sandbox {
    pub confinement: Option<Confinement>,
    pub shims: Shims,
    pub memory_mib: u64,
    pub build_timeout: Duration,
}

impl Sandbox {
    /// A program that breaks down on being refused something may be right on the student's own machine.
    pub fn check_breakdown(&self, output: &str) -> Result<(), Ungraded> {
        if self.confinement.is_some() && REFUSALS.iter().any(|words| output.contains(words)) {
            return Err(Ungraded::Refused(format!(
                "it was refused something outside its own folder, so there is no grade: {output}\n  \
                 help: if it may read that, name it with --allow-read"
            )));
        }
        Ok(())
    }

    /// The report, unless confinement may explain one of its breakdowns.
    pub fn unless_refused(&self, report: Report) -> Result<Report, Ungraded> {
        let breakdowns = report.checks.iter().filter(|check| matches!(check.topic, Topic::Building | Topic::Running));
        breakdowns.flat_map(|check| &check.examples).try_for_each(|example| self.check_breakdown(example))?;
        Ok(report)
    }
}

#[derive(Clone)]
pub struct WorkDir<'s> {
    /// All that the commands are meant to see.
    pub root: PathBuf,
    /// Their working folder, inside `root`.
    pub folder: PathBuf,
    pub sandbox: &'s Sandbox,
    pub watch: &'s dyn Watch,
    /// Keeps a `root` that is a copy from being removed.
    _copy: Option<Rc<Scratch>>,
}

impl<'s> WorkDir<'s> {
    pub fn of_copy(copy: Scratch, sandbox: &'s Sandbox, watch: &'s dyn Watch) -> Self {
        let root = copy.path().to_owned();
        Self { folder: root.clone(), root, sandbox, watch, _copy: Some(Rc::new(copy)) }
    }

    /// The current folder, for the user's own program.
    pub fn here(command: &[OsString], sandbox: &'s Sandbox, watch: &'s dyn Watch) -> io::Result<Self> {
        let folder = env::current_dir()?;
        let looks_up = command.iter().any(|word| word.to_string_lossy().contains("../"));
        let is_small =
            |above: &&Path| fs::read_dir(above).is_ok_and(|mut entries| entries.nth(MAX_NEIGHBOURS).is_none());
        let root = folder.ancestors().skip(1).take_while(|above| looks_up || is_small(above)).last();
        Ok(Self { root: root.unwrap_or(&folder).to_owned(), folder, sandbox, watch, _copy: None })
    }

    pub fn inside(&self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self.clone() }
    }

    pub fn executable(&self, command: &[OsString]) -> Executable<'s> {
        self.sandbox.shims.compile_for(command, &self.folder);
        Executable { invocation: self.invocation(command), work_dir: self.clone() }
    }

    pub(super) fn invocation(&self, command: &[OsString]) -> Invocation {
        let Sandbox { confinement, shims, memory_mib, .. } = self.sandbox;
        let readable = |own: &Confinement| own.readable().chain([shims.folder()]).map(OsString::from).collect();
        Invocation {
            command: command.to_vec(),
            root: self.root.clone().into(),
            folder: self.folder.clone().into(),
            is_build: false,
            memory_mib: *memory_mib,
            readable: confinement.as_ref().map(readable),
            variables: shims.for_builds(),
        }
    }
}

/// A program that is ready to run, any number of times.
pub struct Executable<'s> {
    pub work_dir: WorkDir<'s>,
    invocation: Invocation,
}

impl Executable<'_> {
    /// Starts it with these numbers in its environment.
    pub fn start(&self, variables: &[(String, i64)]) -> Result<Box<dyn Process>, String> {
        let mut invocation = self.invocation.clone();
        invocation.variables.extend(variables.iter().map(|(name, value)| (name.clone(), value.to_string().into())));
        process::start(invocation, &self.work_dir.sandbox.shims)
    }
}
