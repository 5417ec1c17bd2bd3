//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::interrupt::DeleteOnInterrupt;

const PREFIX: &str = ".dicerace-draft-";

/// Writes beside the file and then renames, so that a failure or a kill leaves the old contents whole.
pub(super) fn replace(file: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    // Declared first, so that it outlives the draft.
    let mut unfinished = DeleteOnInterrupt::default();
    let mut draft = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| unfinished.create(path))?;
    // Where there are no locks, no draft is ever taken for abandoned.
    let _ = draft.as_file().lock();
    if let Ok(existing) = fs::metadata(file) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    // This makes the rename outlast a power cut. Windows and some network drives cannot do it, which harms nothing.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Removes the drafts that killed runs left in a folder. A living run holds a lock on its own.
pub(super) fn clear_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_draft && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
