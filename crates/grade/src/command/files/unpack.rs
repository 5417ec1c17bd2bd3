//! Copying what was handed in to a scratch folder, and opening its zips there, within limits.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use dicerace_core::rules::text::{grouped, quoted};
use dicerace_shell::files::read_up_to;
use zip::ZipArchive;
use zip::result::ZipError;

use super::paths::{file_name, files_in, is_junk};
use super::scratch::Scratch;
use crate::language::ending;

const MAX_ZIP_DEPTH: usize = 4;
const MAX_MIB: u64 = 256;
const MAX_FILES: u64 = 10_000;

/// What a submission has unpacked to so far. Sizes are counted as they are written, since a zip can lie about its own.
#[derive(Default)]
struct UnpackedSize {
    bytes: u64,
    files: u64,
}

impl UnpackedSize {
    fn check(&self, bytes: u64, files: u64) -> io::Result<()> {
        if self.bytes.saturating_add(bytes) > MAX_MIB << 20 {
            Err(io::Error::other(format!("it unpacks to more than the limit of {MAX_MIB} MiB")))
        } else if self.files + files > MAX_FILES {
            Err(io::Error::other(format!("it has more than the limit of {} files", grouped(MAX_FILES))))
        } else {
            Ok(())
        }
    }

    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix marks a file as a program"))]
    fn write(&mut self, contents: impl Read, path: &Path, is_executable: bool) -> io::Result<()> {
        self.check(0, 1)?;
        let clashes = |other: &&Path| if *other == path { other.is_dir() } else { other.is_file() };
        if let Some(clash) = path.ancestors().find(clashes) {
            return Err(io::Error::other(format!("{} is both a file and a folder", quoted(&file_name(clash)))));
        }
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o755 } else { 0o644 });
        let mut file = options.write(true).create(true).truncate(true).open(path)?;
        self.bytes += io::copy(&mut contents.take((MAX_MIB << 20) - self.bytes + 1), &mut file)?;
        self.files += 1;
        self.check(0, 0)
    }
}

/// A file or folder that was handed in, and its place in the submission. An empty place is the submission itself.
#[derive(Clone, Debug)]
pub struct SubmissionPart {
    /// The file or folder itself, or the class's zip that holds it.
    pub path: PathBuf,
    pub place: PathBuf,
    /// Its files, if it is in a class's zip. They are unpacked only when it is graded, so a bad one harms no other.
    pub members: Option<Vec<ZipMember>>,
    /// Why it must not be graded.
    pub doubt: Option<String>,
}

/// An ordinary file in a zip.
#[derive(Clone, Debug)]
pub struct ZipMember {
    index: usize,
    /// Relative to the zip, or to the part that it belongs to. It is empty where the part is this file.
    pub place: PathBuf,
}

impl SubmissionPart {
    /// A folder as the whole submission, or a file under its own name.
    pub fn whole(path: &Path) -> Self {
        let place = if path.is_dir() { PathBuf::new() } else { unhidden(&file_name(path)) };
        Self { path: path.to_owned(), place, members: None, doubt: None }
    }

    /// The start of a part that is one file.
    pub fn read_up_to(&self, limit: usize) -> io::Result<Vec<u8>> {
        let Some([member, ..]) = self.members.as_deref() else { return read_up_to(&self.path, limit) };
        let mut bytes = Vec::new();
        open_zip(&self.path)?.by_index(member.index)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// A place for a file that is a whole submission, and so must not be skipped as a hidden file.
pub fn unhidden(name: &str) -> PathBuf {
    if name.starts_with('.') { format!("_{name}").into() } else { name.into() }
}

/// A copy of a submission, with each zip in it replaced by a folder.
pub fn gather(parts: &[SubmissionPart]) -> Result<Scratch, String> {
    let scratch = Scratch::new().map_err(|error| format!("cannot make a scratch folder: {error}"))?;
    let mut usage = UnpackedSize::default();
    for SubmissionPart { path, place, members, doubt } in parts {
        let to = inside(scratch.path(), place);
        match (doubt, members) {
            (Some(doubt), _) => return Err(doubt.clone()),
            _ if is_junk(place) => {}
            (None, Some(members)) => unzip(path, members, &to, &mut usage)?,
            (None, None) => copy(path, &to, &mut usage)?,
        }
    }
    for depth in 0.. {
        let files = files_in(scratch.path()).map_err(|error| format!("cannot list its files: {error}"))?;
        let zips: Vec<PathBuf> =
            files.iter().filter(|file| ending(file) == "zip").map(|zip| scratch.path().join(zip)).collect();
        let Some(first) = zips.first() else { break };
        if depth == MAX_ZIP_DEPTH {
            return Err(failure(first, format!("zips are nested past the limit of {depth}")));
        }
        for zip in zips {
            replace_by_folder(&zip, &mut usage)?;
        }
    }
    Ok(scratch)
}

/// Opens each of these jars in a folder beside it, and gives those folders. The jars go, since a library of the same
/// classes would stand in for any whose source is missing.
pub fn open_jars(root: &Path, jars: &[&PathBuf]) -> Result<Vec<PathBuf>, String> {
    let mut usage = UnpackedSize::default();
    jars.iter().map(|jar| replace_by_folder(&root.join(jar), &mut usage)).collect()
}

fn replace_by_folder(zip: &Path, usage: &mut UnpackedSize) -> Result<PathBuf, String> {
    let mut folder = zip.with_extension("");
    while folder.exists() || ending(&folder) == "zip" {
        folder.as_mut_os_string().push("_");
    }
    let members = members_of(zip).map_err(|error| failure(zip, error))?;
    unzip(zip, &members, &folder, usage).map_err(|cause| failure(zip, cause))?;
    fs::remove_file(zip).map_err(|error| failure(zip, error))?;
    Ok(folder)
}

fn failure(path: &Path, cause: impl Display) -> String {
    format!("cannot open {}: {cause}", quoted(&file_name(path)))
}

/// As `join`, but an empty place adds no slash.
fn inside(folder: &Path, place: &Path) -> PathBuf {
    folder.iter().chain(place).collect()
}

fn copy(from: &Path, to: &Path, usage: &mut UnpackedSize) -> Result<(), String> {
    if from.is_dir() {
        let files = files_in(from).map_err(|error| failure(from, error))?;
        return files.iter().try_for_each(|file| copy(&from.join(file), &to.join(file), usage));
    }
    let copied = fs::metadata(from).and_then(|metadata| {
        usage.check(metadata.len(), 1)?;
        #[cfg(unix)]
        let is_executable = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0;
        #[cfg(not(unix))]
        let is_executable = false;
        usage.write(File::open(from)?, to, is_executable)
    });
    copied.map_err(|error| failure(from, error))
}

fn open_zip(zip: &Path) -> io::Result<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(zip)?)).map_err(|error| match error {
        ZipError::InvalidArchive(_) => io::Error::other("it is not a zip, or is damaged or cut short"),
        other => other.into(),
    })
}

/// A zip's ordinary files, each with a place inside it, whatever its name says.
pub fn members_of(zip: &Path) -> io::Result<Vec<ZipMember>> {
    let (archive, mut members) = (open_zip(zip)?, Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        let place = place_inside(&entry.name().unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw())));
        if entry.is_file() && place.file_name().is_some() {
            members.push(ZipMember { index, place });
        }
    }
    Ok(members)
}

/// Writes these files of a zip at `to`, without the junk. It makes no links.
fn unzip(zip: &Path, members: &[ZipMember], to: &Path, usage: &mut UnpackedSize) -> Result<(), String> {
    let mut archive = open_zip(zip).map_err(|error| failure(zip, error))?;
    let wanted: Vec<&ZipMember> = members.iter().filter(|member| !is_junk(&member.place)).collect();
    let sizes = wanted.iter().filter_map(|member| Some(archive.by_index_data(member.index).ok()?.size()));
    usage.check(sizes.fold(0, u64::saturating_add), wanted.len() as u64).map_err(|error| error.to_string())?;
    for member in wanted {
        let path = inside(to, &member.place);
        let written = archive.by_index(member.index).map_err(io::Error::from).and_then(|file| {
            let is_executable = file.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            usage.write(file, &path, is_executable)
        });
        written.map_err(|error| format!("cannot unpack {}: {error}", quoted(&file_name(&path))))?;
    }
    Ok(())
}

/// An entry's name without whatever could lead out of a folder. Windows tools part names with backslashes.
fn place_inside(name: &str) -> PathBuf {
    let parts = name.split(['/', '\\']).filter(|part| !part.trim_matches(['.', ' ']).is_empty());
    parts.map(|part| part.replace([':', '\0'], "_")).collect()
}
