//! A checksum of each file that dicerace wrote, kept in the user's cache folder. Losing one only costs a `--force`.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use etcetera::{BaseStrategy, choose_base_strategy};

use super::format::Format;

pub(super) fn cache_path(name: &str) -> io::Result<PathBuf> {
    Ok(choose_base_strategy().map_err(io::Error::other)?.cache_dir().join("dicerace").join(name))
}

/// A folder of ours in the user's cache, which nobody else may read. It is made if need be.
pub fn cache_folder(name: &str) -> io::Result<PathBuf> {
    let folder = cache_path(name)?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).map(|()| folder)
}

/// Adds a file's contents to a checksum.
pub fn hash_file(file: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    let mut reader = BufReader::new(File::open(file)?);
    while let length @ 1.. = reader.fill_buf().inspect(|bytes| hasher.write(bytes))?.len() {
        reader.consume(length);
    }
    Ok(())
}

pub(super) fn checksum(file: &Path, format: Format) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    format.hash(&mut hasher);
    hash_file(file, &mut hasher).map(|()| hasher.finish())
}

/// The number that was last remembered of a file, or of a named part of one.
pub fn recall(file: &Path) -> Option<u64> {
    fs::read_to_string(entry(file)?).ok()?.parse().ok()
}

pub fn remember(file: &Path, checksum: u64) -> Option<()> {
    fs::write(entry(file)?, checksum.to_string()).ok()
}

fn entry(file: &Path) -> Option<PathBuf> {
    Some(cache_folder("written").ok()?.join(hashed_name(file)))
}

/// The name of the file in the cache that is about `key`.
pub(super) fn hashed_name(key: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
