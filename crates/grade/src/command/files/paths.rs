//! Which of a submission's files count, and what they are called.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

/// Whether a path is hidden, or is in a folder that a system or a build tool makes.
pub fn is_junk(path: &Path) -> bool {
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    names
        .iter()
        .any(|name| name.starts_with('.') || ["__MACOSX", "__pycache__", "site-packages"].contains(&name.as_ref()))
        || names.windows(2).any(|pair| pair[0] == "target" && (pair[1] == "debug" || pair[1] == "release"))
}

/// The ordinary files below a folder, relative to it and in order. Links and junk are left out.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| !is_junk(entry.relative_path())) {
        let entry = entry.map_err(walk_error)?;
        files.extend(entry.file_type().is_file().then(|| entry.relative_path().to_owned()));
    }
    files.sort();
    Ok(files)
}

/// The system's own error, since walkdir's message names a scratch path and leaves out the cause.
pub fn walk_error(error: walkdir::Error) -> io::Error {
    error.into_io_error().unwrap_or_else(|| io::Error::other("its links go round in a circle"))
}

/// All that is directly in a folder, in no order.
pub fn entries_of(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
