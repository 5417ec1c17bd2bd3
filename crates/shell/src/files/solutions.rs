//! Solutions that took long, kept in the user's cache folder.
//!
//! A file holds its key, the solution, and a checksum of both. Any of them may be deleted at any time.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dicerace_solve::analysis::{SolutionStore, keep_solutions_in};

use super::draft;
use super::record::{cache_folder, cache_path, hashed_name};
use crate::failure::warn;

const FOLDER: &str = "solutions";
/// Past this, the solutions that were used longest ago are deleted. The newest always stays.
const MAX_BYTES: u64 = 4 << 30;

/// Lets this process play by the solutions in the cache, and add its own.
pub fn keep_solutions() {
    install(true);
}

/// For a server, whose visitors should not fill the disk.
pub fn read_solutions() {
    install(false);
}

fn install(saves: bool) {
    if let Ok(folder) = cache_path(FOLDER) {
        keep_solutions_in(SolutionFiles { folder, max_bytes: MAX_BYTES, saves });
    }
}

struct SolutionFiles {
    folder: PathBuf,
    max_bytes: u64,
    saves: bool,
}

impl SolutionStore for SolutionFiles {
    fn has(&self, key: &str) -> bool {
        self.path(key).is_file()
    }

    /// A file that proves damaged or foreign is deleted, so that it is not read again.
    fn load(&self, key: &str, read: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>) -> bool {
        let path = self.path(key);
        let Ok(file) = File::open(&path) else { return false };
        let result = read_checked(&file, key, read);
        match result.as_ref().map_err(io::Error::kind) {
            Ok(()) => drop(file.set_modified(SystemTime::now())),
            Err(io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) => drop(fs::remove_file(path)),
            Err(_) => {}
        }
        result.is_ok()
    }

    fn save(&self, key: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        if self.saves {
            let folder = self.folder.display();
            match cache_folder(FOLDER).and_then(|_| self.write(key, write)) {
                Ok(()) => warn(&format!("Perfect play is kept for later games, in {folder}")),
                Err(error) => warn(&format!("warning: perfect play cannot be kept in {folder}: {error}")),
            }
        }
    }
}

impl SolutionFiles {
    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(hashed_name(key) + ".duel")
    }

    fn write(&self, key: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let path = self.path(key);
        draft::clear_abandoned(&self.folder);
        draft::replace(&path, |file| {
            let mut summed = Summed { inner: file, sum: crc32fast::Hasher::new() };
            summed.write_all(&header(key))?;
            write(&mut summed)?;
            summed.inner.write_all(&summed.sum.finalize().to_le_bytes())
        })?;
        self.make_room(&path);
        Ok(())
    }

    fn make_room(&self, newest: &Path) {
        let mut files = Vec::new();
        for path in fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let metadata = fs::metadata(&path).ok().filter(|_| path.extension() == newest.extension());
            files.extend(metadata.map(|metadata| (path == newest, metadata.modified().ok(), metadata.len(), path)));
        }
        files.sort();
        let mut used = 0;
        for (is_newest, _, bytes, path) in files.into_iter().rev() {
            used += bytes;
            if used > self.max_bytes && !is_newest {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn header(key: &str) -> Vec<u8> {
    format!("dicerace solution {}\n{key}", key.len()).into_bytes()
}

fn read_checked(file: &File, key: &str, read: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>) -> io::Result<()> {
    let (mut summed, expected) = (Summed { inner: file, sum: crc32fast::Hasher::new() }, header(key));
    let mut found = vec![0; expected.len()];
    summed.read_exact(&mut found)?;
    if found != expected {
        return Err(io::ErrorKind::InvalidData.into());
    }
    read(&mut summed)?;
    let (sum, mut rest) = (summed.sum.finalize().to_le_bytes(), Vec::new());
    file.take(sum.len() as u64 + 1).read_to_end(&mut rest)?;
    if rest == sum { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
}

/// Sums the bytes that pass through it.
struct Summed<T> {
    inner: T,
    sum: crc32fast::Hasher,
}

impl<T: Read> Read for Summed<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.inner.read(bytes).inspect(|&length| self.sum.update(&bytes[..length]))
    }
}

impl<T: Write> Write for Summed<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&length| self.sum.update(&bytes[..length]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save(files: &SolutionFiles, key: &str) {
        files.write(key, &|file| file.write_all(b"values")).unwrap();
    }

    fn load(files: &SolutionFiles, key: &str) -> Option<[u8; 6]> {
        let mut values = [0; 6];
        files.load(key, &mut |file| file.read_exact(&mut values)).then_some(values)
    }

    #[test]
    fn a_damaged_or_foreign_file_is_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let files = SolutionFiles { folder: folder.path().to_owned(), max_bytes: MAX_BYTES, saves: true };
        ["ours", "else"].into_iter().for_each(|key| save(&files, key));
        assert_eq!(load(&files, "ours"), Some(*b"values"));

        let [whole, foreign] = ["ours", "else"].map(|key| fs::read(files.path(key)).unwrap());
        let mut damaged = vec![foreign, [&whole[..], b"!"].concat()];
        for place in 0..whole.len() {
            damaged.push(whole[..place].to_vec());
            damaged.push([&whole[..place], &[whole[place] ^ 1], &whole[place + 1..]].concat());
        }
        for bytes in damaged {
            fs::write(files.path("ours"), bytes).unwrap();
            assert!(load(&files, "ours").is_none() && !files.path("ours").exists());
        }
    }

    #[test]
    fn the_solution_used_longest_ago_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let files = SolutionFiles { folder: folder.path().to_owned(), max_bytes: 70, saves: true };
        ["a", "b"].into_iter().for_each(|key| save(&files, key));
        File::options().write(true).open(files.path("b")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        save(&files, "c");
        assert_eq!(["a", "b", "c"].map(|key| load(&files, key).is_some()), [true, false, true]);
    }
}
