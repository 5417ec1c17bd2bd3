//! Keeping a submission to its own folder: what else it may read. The kernel does the rest.

#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod kernel;
mod toolchains;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use dicerace_shell::failure::Failure;
use walkdir::WalkDir;

#[cfg(unix)]
pub(super) use self::kernel::confine_thread;
pub use self::toolchains::named_paths;
use crate::command::files::walk_error;

pub struct Confinement {
    readable: Vec<PathBuf>,
}

impl Confinement {
    /// Submissions may read the toolchains, the paths among the teacher's `words`, and `allowed`; but never what is
    /// `private`, nor each other's scratch folders, even where those lie inside.
    pub fn new(words: &[String], allowed: &[PathBuf], private: &[&PathBuf]) -> Result<Self, Failure> {
        kernel::probe().map_err(|cause| {
            Failure::new(format!(
                "this system cannot confine submissions: {cause}\n  help: --unconfined goes on without that, and lets \
                 each submission do whatever you can. Give it only in a container or a virtual machine"
            ))
        })?;
        let mut wanted = toolchains::paths(words);
        for path in allowed {
            wanted.push(path.canonicalize().map_err(|error| Failure::file("let submissions read", path, error))?);
        }
        let private = private.iter().map(|path| path.to_path_buf()).chain([env::temp_dir()]);
        let private: Vec<PathBuf> = private.filter_map(|path| real(&path)).collect();
        let mut readable = Vec::new();
        wanted.iter().filter_map(|path| path.canonicalize().ok()).for_each(|path| add(path, &private, &mut readable));
        readable.sort();
        readable.dedup_by(|inner, outer| inner.starts_with(outer));
        Ok(Self { readable })
    }

    pub fn readable(&self) -> impl Iterator<Item = &Path> {
        self.readable.iter().map(PathBuf::as_path)
    }

    /// Removes a build's special files, and its links to what it may not read, since the grader opens them unconfined.
    pub fn remove_unsafe_links(&self, root: &Path) -> io::Result<()> {
        let is_allowed = |target: PathBuf| {
            (target.is_file() || target.is_dir())
                && !target.starts_with("/proc")
                && (target.starts_with(root) || self.readable.iter().any(|path| target.starts_with(path)))
        };
        for entry in WalkDir::new(root) {
            let entry = entry.map_err(walk_error)?;
            let is_ordinary = entry.file_type().is_file() || entry.file_type().is_dir();
            if !is_ordinary && !entry.path().canonicalize().is_ok_and(is_allowed) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

/// A path without links, though it may not be there yet.
fn real(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}

/// The kernel grants a folder whole, so one that holds something private is granted entry by entry.
fn add(path: PathBuf, private: &[PathBuf], readable: &mut Vec<PathBuf>) {
    if !private.iter().any(|private| private.starts_with(&path)) {
        readable.push(path);
    } else if !private.contains(&path) {
        let entries = fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path());
        entries.filter(|entry| !entry.is_symlink()).for_each(|entry| add(entry, private, readable));
    }
}
