//! A folder of its own for each running copy of a program, so that no copy finds the files that another has written.
//!
//! A program is started hundreds of times, perhaps in a large project, so only small files are copied. The rest are links.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::command::files::entries_of;

const MAX_COPIED_FILES: usize = 100;
const MAX_COPIED_BYTES: u64 = 2 << 20;

/// Makes `to` look like `root`, and gives the place there of `folder`, which is inside `root`.
pub(super) fn mirror(root: &Path, folder: &Path, to: &Path) -> io::Result<PathBuf> {
    let place = |path: &Path| to.join(path.strip_prefix(root).unwrap_or(Path::new("")));
    fs::create_dir_all(place(folder))?;
    for (outer, inner) in
        folder.ancestors().skip(1).zip(folder.ancestors()).filter(|(outer, _)| outer.starts_with(root))
    {
        for entry in fs::read_dir(outer).into_iter().flatten().flatten().filter(|entry| entry.path() != inner) {
            symlink(entry.path(), place(&entry.path()))?;
        }
    }
    let mut entries = entries_of(folder)?;
    // The files that a game is kept in are small, and lie at the top.
    entries.sort_by_cached_key(|entry| (entry.is_dir(), entry.metadata().map_or(0, |file| file.len()), entry.clone()));
    let mut room = (MAX_COPIED_FILES, MAX_COPIED_BYTES);
    for entry in entries {
        let mirrored = match contents_within(&entry, &mut room) {
            Some(contents) => contents.iter().try_for_each(|path| copy(path, &place(path))),
            None => symlink(&entry, place(&entry)),
        };
        // Other programs may be removing their own files from a shared folder meanwhile.
        mirrored.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    }
    Ok(place(folder))
}

/// A file, or a folder and all that is in it, if there is room for that many files and bytes.
fn contents_within(entry: &Path, room: &mut (usize, u64)) -> Option<Vec<PathBuf>> {
    let is_hidden = entry.file_name()?.as_encoded_bytes().starts_with(b".");
    if entry.is_symlink() || (is_hidden && entry.is_dir()) {
        return None;
    }
    let ((mut files, mut bytes), mut contents) = (*room, Vec::new());
    for inner in WalkDir::new(entry) {
        let inner = inner.ok()?;
        let length = if inner.file_type().is_file() { inner.metadata().ok()?.len() } else { 0 };
        (files, bytes) = (files.checked_sub(1)?, bytes.checked_sub(length)?);
        contents.push(inner.into_path());
    }
    *room = (files, bytes);
    Some(contents)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    match from.symlink_metadata() {
        Ok(entry) if entry.is_dir() => fs::create_dir(to),
        // With its own time, so that `make` and Cargo find nothing to build again.
        Ok(entry) if entry.is_file() && fs::copy(from, to).is_ok() => File::open(to)?.set_modified(entry.modified()?),
        entry => entry.and_then(|_| symlink(from, to)),
    }
}
