//! Reading a file within a limit, and writing one without harming another.

mod draft;
mod format;
mod record;
mod solutions;

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;

pub use self::format::Format;
pub use self::record::{cache_folder, hash_file, recall, remember};
pub use self::solutions::{keep_solutions, read_solutions};
use super::failure::Failure;

/// The file's bytes, or one more than `limit` of them if it is longer.
pub fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The option of every command that writes a file.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Force {
    /// Replace an output file even if dicerace did not write it, or it has been changed since
    #[arg(long = "force")]
    pub is_given: bool,
}

/// A path that a result may be written to. Every file that a command writes goes through one.
#[derive(Debug)]
pub struct Destination {
    path: PathBuf,
    format: Format,
    inputs: Vec<PathBuf>,
    guard: Guard,
    /// The checksum of what was last written here, in case the cache folder cannot keep it.
    written: Mutex<Option<u64>>,
}

/// What keeps a file that is already there from being lost.
#[derive(Clone, Copy, Debug)]
enum Guard {
    /// It must be as dicerace wrote it.
    Record(Force),
    /// The caller reads it before each write.
    Caller,
}

/// How the bytes reach a destination.
enum WriteMode {
    /// The path leads to where our own output goes, so they join it.
    Stdout,
    Stderr,
    /// A device, a pipe, or a file that the shell opened for us.
    Append,
    /// An ordinary file, named here without links.
    Replace(PathBuf),
}

/// Why a destination was refused, or writing to it failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot {} {}: {cause}", if *format == Format::Save { "save to" } else { "write" }, path.display())]
pub struct WriteError {
    path: PathBuf,
    format: Format,
    pub cause: io::Error,
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        if error.cause.kind() == ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::new(error) }
    }
}

impl Destination {
    /// Call this before the work, so that a refusal wastes none. `inputs` are the files that the command reads,
    /// with `-` for standard input.
    pub fn new(
        path: &Path,
        format: Format,
        inputs: impl IntoIterator<Item = PathBuf>,
        force: Force,
    ) -> Result<Self, WriteError> {
        Self::guarded(path, format, Vec::from_iter(inputs), Guard::Record(force))
    }

    /// For a file that the caller brings up to date, keeping whatever of [`Self::contents`] must not be lost.
    pub fn to_update(
        path: &Path,
        format: Format,
        inputs: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Self, WriteError> {
        Self::guarded(path, format, Vec::from_iter(inputs), Guard::Caller)
    }

    fn guarded(path: &Path, format: Format, inputs: Vec<PathBuf>, guard: Guard) -> Result<Self, WriteError> {
        let destination = Self { path: path.to_owned(), format, inputs, guard, written: Mutex::default() };
        if let WriteMode::Replace(file) = destination.decide().map_err(|cause| destination.error(cause))? {
            file.parent().into_iter().for_each(draft::clear_abandoned);
        }
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes that a write would replace, if they are no more than `limit`.
    pub fn contents(&self, limit: usize) -> Result<Vec<u8>, WriteError> {
        if !self.is_replaced() || !self.path.exists() {
            return Ok(Vec::new());
        }
        let bytes = read_up_to(&self.path, limit).map_err(|cause| self.error(cause))?;
        if bytes.len() > limit { Err(self.kept(&format!("it is over {} MiB", limit >> 20))) } else { Ok(bytes) }
    }

    /// The refusal to replace a file for this reason.
    pub fn kept(&self, reason: &str) -> WriteError {
        self.error(unforced(reason))
    }

    /// Whether a second write takes the place of the first, as in an ordinary file and not in a stream.
    pub fn is_replaced(&self) -> bool {
        matches!(self.decide(), Ok(WriteMode::Replace(_)))
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), WriteError> {
        self.write_with(|out| out.write_all(contents.as_ref()))
    }

    /// Writes what `fill` gives, as it comes. An ordinary file is replaced whole or not at all.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        let fill = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            fill(&mut out).and_then(|()| out.flush())
        };
        // It is decided afresh, since the work may have taken minutes.
        let written = self.decide().and_then(|mode| match mode {
            WriteMode::Stdout => fill(&mut io::stdout().lock()),
            WriteMode::Stderr => fill(&mut io::stderr().lock()),
            WriteMode::Append => fill(&mut File::options().append(true).open(&self.path)?),
            WriteMode::Replace(file) => draft::replace(&file, fill).map(|()| self.remember(&file)),
        });
        written.map_err(|cause| self.error(cause))
    }

    /// Other outputs can be made again, but a rules file is somebody's work from the moment that it is written.
    fn remember(&self, file: &Path) {
        if matches!(self.guard, Guard::Record(_))
            && self.format != Format::Rules
            && let Ok(checksum) = record::checksum(file, self.format)
        {
            *self.written.lock().unwrap_or_else(PoisonError::into_inner) = Some(checksum);
            record::remember(file, checksum);
        }
    }

    fn is_as_written(&self, file: &Path) -> io::Result<bool> {
        let written = *self.written.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(written) = written.or_else(|| record::recall(file)) else { return Ok(false) };
        Ok(record::checksum(file, self.format)? == written)
    }

    fn error(&self, cause: io::Error) -> WriteError {
        WriteError { path: self.path.clone(), format: self.format, cause }
    }

    /// Whether the path may be written, and how.
    fn decide(&self) -> io::Result<WriteMode> {
        let refuse = |cause: String| Err(io::Error::other(cause));
        let existing = match fs::metadata(&self.path) {
            Ok(existing) if existing.is_dir() => return refuse("it is a folder".to_owned()),
            Ok(existing) if !existing.is_file() && self.format == Format::Save => {
                return refuse("it is not an ordinary file".to_owned());
            }
            Ok(existing) if !existing.is_file() => return Ok(WriteMode::Append),
            Ok(existing) => Some(existing),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let file = without_links(&self.path)?;

        if let Some(existing) = &existing {
            let ours = Handle::from_path(&self.path)?;
            let is = |other: io::Result<Handle>| other.is_ok_and(|other| other == ours);
            if self.inputs.iter().any(|input| is(open_input(input))) {
                return refuse("this command reads it, so it is left as it is".to_owned());
            }
            let stream = match () {
                () if is(Handle::stdout()) => Some(WriteMode::Stdout),
                () if is(Handle::stderr()) => Some(WriteMode::Stderr),
                () => is_descriptor(&file).then_some(WriteMode::Append),
            };
            match stream {
                Some(_) if self.format == Format::Save => return refuse("it is already open for output".to_owned()),
                Some(stream) => return Ok(stream),
                None => {}
            }
            let is_guarded = matches!(self.guard, Guard::Record(Force { is_given: false })) && existing.len() > 0;
            if is_guarded && !self.is_as_written(&file)? {
                return Err(unforced("it may hold somebody's work"));
            }
            if existing.permissions().readonly() {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
        }
        self.format.misnamed(&self.path).map_or(Ok(WriteMode::Replace(file)), refuse)
    }
}

fn unforced(reason: &str) -> io::Error {
    io::Error::other(format!(
        "{reason}, so it is left as it is\n  help: choose another name, or replace it with --force"
    ))
}

/// Only an ordinary file is opened, since opening a pipe may wait for ever.
fn open_input(input: &Path) -> io::Result<Handle> {
    match input {
        _ if input == Path::new("-") => Handle::stdin(),
        _ if input.is_file() => Handle::from_path(input),
        _ => Err(ErrorKind::NotFound.into()),
    }
}

/// Where the path's symbolic links lead, whether or not anything is there yet. It stops at an open descriptor.
fn without_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let name = path.file_name().filter(|_| !path.to_string_lossy().ends_with(std::path::is_separator));
        let name = name.ok_or_else(|| io::Error::other("it does not name a file"))?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = folder.canonicalize().map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::other(format!("there is no folder {}", folder.display())),
            _ => error,
        })?;
        path = folder.join(name);
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path = folder.join(target),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("it leads through too many links"))
}

/// Whether this is `/dev/fd/3`, or the place in `/proc` that Linux links that to.
fn is_descriptor(path: &Path) -> bool {
    (path.starts_with("/dev") || path.starts_with("/proc"))
        && path.parent().is_some_and(|folder| folder.ends_with("fd"))
}
