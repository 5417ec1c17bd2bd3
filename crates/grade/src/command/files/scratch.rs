//! Scratch folders, and clearing away those that killed runs left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

const PREFIX: &str = "dicerace-scratch-";
const LOCK: &str = "lock";
const FILES: &str = "files";

/// A private folder that is removed when this is dropped.
pub struct Scratch {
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
        loop {
            let root = builder.prefix(PREFIX).tempdir_in(env::temp_dir().canonicalize()?)?.keep();
            match Self::claim(root) {
                // Another run took the folder for abandoned in the moment before it was locked.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                outcome => return outcome,
            }
        }
    }

    fn claim(root: PathBuf) -> io::Result<Self> {
        let lock = File::create_new(root.join(LOCK))?;
        // Where files cannot be locked, no run can clear the folder either.
        let _ = lock.lock();
        let scratch = Self { files: root.join(FILES), root, _lock: lock };
        fs::create_dir(&scratch.files).map(|()| scratch)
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

pub fn clear_abandoned(temporary: &Path) {
    for entry in fs::read_dir(temporary).into_iter().flatten().flatten() {
        let (root, lock) = (entry.path(), entry.path().join(LOCK));
        if !entry.file_name().to_string_lossy().starts_with(PREFIX) || !entry.file_type().is_ok_and(|it| it.is_dir()) {
            continue;
        }
        if !lock.symlink_metadata().is_ok_and(|lock| lock.is_file()) {
            // A run was killed before it made the lock or after it removed it, so the folder is empty.
            let _ = fs::remove_dir(root);
        } else if let Ok(lock) = File::open(lock)
            && lock.try_lock().is_ok()
        {
            remove(&root);
        }
    }
}

/// A program's output without the scratch folders in its paths, which differ from run to run and mean nothing to a student.
#[cfg(unix)]
pub fn without_folders(output: Vec<u8>) -> Vec<u8> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_killed_at_any_moment_leaves_nothing_that_the_next_does_not_clear() {
        let temporary = tempfile::TempDir::new().unwrap();
        let folder = |name: &str| {
            let root = temporary.path().join(format!("{PREFIX}{name}"));
            fs::create_dir(&root).map(|()| root).unwrap()
        };
        folder("just-made");
        File::create(folder("not-yet-locked").join(LOCK)).unwrap();
        let in_use = Scratch::claim(folder("in-use")).unwrap();
        let not_ours = folder("not-ours").join("notes.txt");
        File::create(&not_ours).unwrap();

        clear_abandoned(temporary.path());
        assert!(in_use.path().exists() && not_ours.exists());
        assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 2);
    }
}
