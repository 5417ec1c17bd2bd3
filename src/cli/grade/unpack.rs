//! Copying what was handed in to a scratch folder, and opening its zips there, within limits.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::scratch::Scratch;
use crate::rules::text::{grouped, quoted};

const MOST_NESTED_ZIPS: usize = 4;

/// What may still be written. Sizes are counted as they are written, since a zip can lie about its own.
pub(super) struct Allowance {
    mib: u64,
    files: u64,
    bytes_used: u64,
    files_used: u64,
}

impl Allowance {
    pub const CLASS: Self = Self { mib: 2048, files: 200_000, bytes_used: 0, files_used: 0 };
    pub const SUBMISSION: Self = Self { mib: 256, files: 10_000, bytes_used: 0, files_used: 0 };

    fn check(&self, bytes: u64, files: u64) -> io::Result<()> {
        if self.bytes_used.saturating_add(bytes) > self.mib << 20 {
            Err(io::Error::other(format!("it unpacks to more than the limit of {} MiB", grouped(self.mib))))
        } else if self.files_used + files > self.files {
            Err(io::Error::other(format!("it has more than the limit of {} files", grouped(self.files))))
        } else {
            Ok(())
        }
    }

    fn write(&mut self, contents: impl Read, path: &Path, is_executable: bool) -> io::Result<()> {
        self.check(0, 1)?;
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o755 } else { 0o644 });
        let mut file = options.write(true).create(true).truncate(true).open(path)?;
        self.bytes_used += io::copy(&mut contents.take((self.mib << 20) - self.bytes_used + 1), &mut file)?;
        self.files_used += 1;
        self.check(0, 0)
    }
}

/// A file or folder that was handed in, and its place in the submission. An empty place is the submission itself.
#[derive(Debug)]
pub(super) struct Part {
    pub path: PathBuf,
    pub place: PathBuf,
}

impl Part {
    /// A folder as the whole submission, or a file under its own name.
    pub fn whole(path: &Path) -> Self {
        let place = if path.is_dir() { PathBuf::new() } else { path.file_name().unwrap_or_default().into() };
        Self { path: path.to_owned(), place }
    }
}

/// A copy of a submission, with each zip in it replaced by a folder.
pub(super) fn gather(parts: &[Part]) -> Result<Scratch, String> {
    let failure = |path: &Path, error| format!("cannot open {}: {error}", quoted(&file_name(path)));
    let scratch = Scratch::new().map_err(|error| format!("cannot make a scratch folder: {error}"))?;
    let mut allowance = Allowance::SUBMISSION;
    for Part { path, place } in parts {
        copy(path, &scratch.path().join(place), &mut allowance).map_err(|error| failure(path, error))?;
    }
    for depth in 0.. {
        let files = files_in(scratch.path()).map_err(|error| failure(scratch.path(), error))?;
        let zips: Vec<PathBuf> = files.iter().filter(|file| is_zip(file)).map(|zip| scratch.path().join(zip)).collect();
        match zips.first() {
            None => break,
            Some(zip) if depth == MOST_NESTED_ZIPS => {
                return Err(failure(zip, io::Error::other(format!("zips are nested past the limit of {depth}"))));
            }
            Some(_) => {}
        }
        for zip in zips {
            let mut folder = zip.with_extension("");
            while folder.exists() || is_zip(&folder) {
                folder.as_mut_os_string().push("_");
            }
            let opened = unzip(&zip, &folder, &mut allowance).and_then(|()| fs::remove_file(&zip));
            opened.map_err(|error| failure(&zip, error))?;
        }
    }
    Ok(scratch)
}

fn copy(from: &Path, to: &Path, allowance: &mut Allowance) -> io::Result<()> {
    if from.is_dir() {
        return files_in(from)?.iter().try_for_each(|file| copy(&from.join(file), &to.join(file), allowance));
    }
    let metadata = fs::metadata(from)?;
    allowance.check(metadata.len(), 1)?;
    #[cfg(unix)]
    let is_executable = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0;
    #[cfg(not(unix))]
    let is_executable = false;
    allowance.write(File::open(from)?, to, is_executable)
}

/// Writes a zip's ordinary files inside `folder`, whatever their names say. It makes no links.
pub(super) fn unzip(zip: &Path, folder: &Path, allowance: &mut Allowance) -> io::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?)).map_err(|error| match error {
        ZipError::InvalidArchive(_) => io::Error::other("it is not a zip, or is damaged or cut short"),
        other => other.into(),
    })?;
    let (mut wanted, mut bytes) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        let place = place_inside(&entry.name()?);
        if entry.is_file() && place.file_name().is_some() && !is_litter(&place) {
            bytes = bytes.saturating_add(entry.size());
            wanted.push((index, place, entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0)));
        }
    }
    allowance.check(bytes, wanted.len() as u64)?;
    fs::create_dir_all(folder)?;
    for (index, place, is_executable) in wanted {
        allowance.write(archive.by_index(index)?, &folder.join(place), is_executable)?;
    }
    Ok(())
}

/// An entry's name without whatever could lead out of a folder. Windows tools part names with backslashes.
fn place_inside(name: &str) -> PathBuf {
    let parts = name.split(['/', '\\']).filter(|part| !part.trim_matches(['.', ' ']).is_empty());
    parts.map(|part| part.replace([':', '\0'], "_")).collect()
}

/// Whether a path leads into what editors, systems and build tools leave about.
pub(super) fn is_litter(path: &Path) -> bool {
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    names
        .iter()
        .any(|name| name.starts_with('.') || ["__MACOSX", "__pycache__", "site-packages"].contains(&name.as_ref()))
        || names.windows(2).any(|pair| pair[0] == "target" && (pair[1] == "debug" || pair[1] == "release"))
}

/// The ordinary files below a folder, relative to it and in order. Links and litter are left out.
pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(inner) = pending.pop() {
        for entry in fs::read_dir(folder.join(&inner))? {
            let entry = entry?;
            let (place, kind) = (inner.join(entry.file_name()), entry.file_type()?);
            if !is_litter(&place) && (kind.is_dir() || kind.is_file()) {
                if kind.is_dir() { &mut pending } else { &mut files }.push(place);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// What is directly in a folder, in order and without litter.
pub(super) fn entries_of(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.retain(|path| !is_litter(file_name(path).as_ref()) && (path.is_dir() || path.is_file()));
    entries.sort();
    Ok(entries)
}

pub(super) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
