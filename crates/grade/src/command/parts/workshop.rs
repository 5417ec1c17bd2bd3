//! Building copies of a submission, each with a driver added or a few words changed.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use dicerace_core::rules::Watch;

use super::caller::Caller;
use super::drivers::driver;
use crate::assignment::Part;
use crate::command::invocation::{Invocation, WorkDir};
use crate::command::languages::{Project, SourceFile};
use crate::command::process::Supervised;
use crate::command::scratch::Scratch;
use crate::command::unpack::{self, SubmissionPart};
use crate::command::{Args, build};
use crate::{Language, Ungraded};

/// The text that a file has in a copy.
pub(super) type Edit = (PathBuf, String);
/// The inner error is the compiler's.
pub(super) type Compiled<T> = Result<Result<T, String>, Ungraded>;

#[derive(Clone, Copy)]
pub(super) struct Workshop<'w> {
    pub args: &'w Args,
    pub work_dir: &'w WorkDir<'w>,
    pub watch: &'w dyn Watch,
}

/// A program that is ready to run.
pub(super) struct Built<'w> {
    pub command: Vec<std::ffi::OsString>,
    pub work_dir: WorkDir<'w>,
    invocation: Invocation,
    _copy: Scratch,
}

impl<'w> Workshop<'w> {
    /// Builds the program that starts at `main`.
    pub fn program(&self, main: &Path, edits: &[Edit]) -> Compiled<Built<'w>> {
        self.build(main, None, edits)
    }

    /// Builds a driver for the class or module `owner` in `source`.
    pub fn caller(
        &self,
        source: &SourceFile,
        owner: &str,
        functions: &[&Part],
        edits: &[Edit],
    ) -> Compiled<Caller<'w>> {
        let driver = driver(source, owner, functions);
        let module = (source.language == Language::JavaScript).then_some(&*source.path);
        let built = self.build(&driver.0.clone(), module, &[edits, &[driver]].concat())?;
        Ok(built.map(|built| Caller::new(built, self.timeout(), self.watch)))
    }

    pub fn timeout(&self) -> Duration {
        self.args.play.timeout
    }

    /// `module` is one that `main` loads by name, and that must be made ready as well.
    fn build(&self, main: &Path, module: Option<&Path>, edits: &[Edit]) -> Compiled<Built<'w>> {
        let refusal = |error: io::Error| Ungraded::Refused(format!("cannot build it: {error}"));
        let copy = unpack::gather(&[SubmissionPart::whole(&self.work_dir.root)]).map_err(Ungraded::Refused)?;
        edits.iter().try_for_each(|(path, text)| fs::write(copy.path().join(path), text)).map_err(refusal)?;
        let project = Project::read(copy.path()).map_err(refusal)?;
        let source = |path| project.source(path).ok_or_else(|| refusal(io::ErrorKind::FileTooLarge.into()));
        if let Some(module) = module {
            project.recipe(source(module)?).map_err(refusal)?;
        }
        let root = copy.path().to_owned();
        let work_dir = WorkDir { folder: root.clone(), root, ..self.work_dir.clone() };
        let step = match build::program(&project, source(main)?, &work_dir, self.args.build_timeout, self.watch)? {
            Ok(step) => step,
            Err(failure) => return Ok(Err(failure)),
        };
        let work_dir = work_dir.inside(&step.folder);
        work_dir.shims.compile_for(&step.command, &work_dir.folder);
        let invocation = work_dir.invocation(&step.command, self.args.memory_mib());
        Ok(Ok(Built { command: step.command, work_dir, invocation, _copy: copy }))
    }
}

impl Built<'_> {
    /// Starts it with these numbers in its environment.
    pub fn start(&self, variables: &[(&str, i64)]) -> Result<Supervised, Ungraded> {
        let mut invocation = self.invocation.clone();
        invocation.variables.extend(variables.iter().map(|(name, value)| (name.to_string(), value.to_string().into())));
        Supervised::start(&invocation, Some(self.work_dir.shims)).map_err(Ungraded::Refused)
    }

    pub fn may_be_for_confinement(&self, failure: &str) -> bool {
        self.work_dir.confinement.is_some_and(|confinement| confinement.may_explain(failure))
    }
}
