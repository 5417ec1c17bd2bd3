//! One run of a command: what to start, where, and within what bounds.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::confinement::Confinement;
use super::shims::Shims;

/// A program can also see the folders above the current one, up to the first that has more entries than this.
const MAX_NEIGHBOURS: usize = 200;

/// Where a submission's commands run.
#[derive(Clone)]
pub(super) struct WorkDir<'c> {
    /// All that the commands are meant to see.
    pub root: PathBuf,
    /// Their working folder, inside `root`.
    pub folder: PathBuf,
    pub confinement: Option<&'c Confinement>,
    pub shims: &'c Shims,
}

/// What the grader sends to a supervisor. Paths are `OsString`s, which need not be UTF-8 to be sent.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Invocation {
    pub command: Vec<OsString>,
    pub root: OsString,
    pub folder: OsString,
    /// Whether it changes `root` itself, as a build does, and not a copy of its own.
    pub is_build: bool,
    pub memory_mib: u64,
    /// What it may read beside `root`, if it is confined.
    pub readable: Option<Vec<OsString>>,
    /// What to add to its environment.
    pub variables: Vec<(String, OsString)>,
}

impl<'c> WorkDir<'c> {
    /// The current folder, for the user's own program.
    pub fn here(command: &[OsString], shims: &'c Shims) -> std::io::Result<Self> {
        let folder = std::env::current_dir()?;
        let looks_up = command.iter().any(|word| word.to_string_lossy().contains("../"));
        let is_small =
            |above: &&Path| fs::read_dir(above).is_ok_and(|mut entries| entries.nth(MAX_NEIGHBOURS).is_none());
        let root = folder.ancestors().skip(1).take_while(|above| looks_up || is_small(above)).last();
        Ok(Self { root: root.unwrap_or(&folder).to_owned(), folder, confinement: None, shims })
    }

    pub fn inside(&self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self.clone() }
    }

    pub fn invocation(&self, command: &[OsString], memory_mib: u64) -> Invocation {
        let readable = self.confinement.map(|confinement| {
            confinement.readable().iter().map(OsString::from).chain([self.shims.folder().into()]).collect()
        });
        let variables = self.shims.for_builds();
        let (root, folder) = (self.root.clone().into(), self.folder.clone().into());
        Invocation { command: command.to_vec(), root, folder, is_build: false, memory_mib, readable, variables }
    }
}
