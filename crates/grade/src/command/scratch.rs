//! Scratch folders, and clearing away those that killed runs left behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, process};

const PREFIX: &str = "dicerace-scratch-";
const LOCK: &str = "lock";
const FILES: &str = "files";

/// A private folder that is removed when this is dropped.
pub(super) struct Scratch {
    root: PathBuf,
    files: PathBuf,
    /// Held for as long as the folder is in use. The system releases it however the process ends.
    _lock: File,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(env::temp_dir().canonicalize()?)?;
        let mut lock = File::create_new(folder.path().join(LOCK))?;
        // The file is empty until it is locked, so a folder that is still being made is never taken for abandoned.
        if lock.lock().is_ok() {
            writeln!(lock, "{}", process::id())?;
        }
        fs::create_dir(folder.path().join(FILES))?;
        let root = folder.keep();
        Ok(Self { files: root.join(FILES), root, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.files
    }

    /// A folder beside [`Self::path`], for a program's temporary files.
    #[cfg(unix)]
    pub fn temporary(&self) -> io::Result<PathBuf> {
        let folder = self.root.join("tmp");
        fs::create_dir(&folder).map(|()| folder)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.root);
    }
}

pub(super) fn clear_abandoned() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        let (name, lock) = (entry.file_name(), entry.path().join(LOCK));
        let is_scratch = name.to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && lock.symlink_metadata().is_ok_and(|lock| lock.is_file() && lock.len() > 0);
        if is_scratch && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            remove(&entry.path());
        }
    }
}

/// A program's output without the scratch folders in its paths, which differ from run to run and mean nothing to a student.
#[cfg(unix)]
pub(super) fn without_folders(output: Vec<u8>) -> Vec<u8> {
    let Some(text) = str::from_utf8(&output).ok().filter(|text| text.contains(PREFIX)) else { return output };
    let opening = env::temp_dir().canonicalize().unwrap_or_default().join(PREFIX);
    let opening = opening.to_string_lossy();
    let mut parts = text.split(&*opening);
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(&format!("/{FILES}/")).map_or(part, |(_, inner)| inner));
    [first].into_iter().chain(rest).collect::<String>().into_bytes()
}

/// The lock goes last, so that a removal that is itself killed is finished by the next run.
fn remove(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten().filter(|entry| entry.file_name() != LOCK) {
        if fs::remove_dir_all(entry.path()).is_err() {
            make_removable(&entry.path());
        }
    }
    let _ = fs::remove_dir_all(root);
}

/// A program may have made folders that even their owner cannot open.
fn make_removable(path: &Path) {
    if path.symlink_metadata().is_ok_and(|entry| entry.is_dir()) {
        #[cfg(unix)]
        let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        fs::read_dir(path).into_iter().flatten().flatten().for_each(|entry| make_removable(&entry.path()));
    }
}
