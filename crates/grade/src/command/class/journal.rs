//! The results so far of a class that is being graded, so that the same command can carry on after it is stopped.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use dicerace_core::rules::Game;
use dicerace_shell::files::{cache_folder, hash_file};
use walkdir::WalkDir;

use crate::Language;
use crate::command::files::files_in;
use crate::language::ending;
use crate::render::class::StudentResult;
use crate::render::student::Student;

/// Of a folder that the teacher names, which may be a whole toolchain.
const MAX_FILES_COMPARED: usize = 1000;
/// A run that nobody has carried on for this long has been given up.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 3600);

/// A line of JSON for each submission, in the user's cache folder. It is removed once the class is done.
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    earlier: BTreeMap<u64, StudentResult>,
}

impl Journal {
    /// Opens the journal of this command line, folder and game. A change to one of the `named` files begins a new one.
    pub fn open(game: &Game, named: &[PathBuf]) -> io::Result<Self> {
        let mut hasher = DefaultHasher::new();
        let command: Vec<_> = env::args_os().skip(1).collect();
        (env!("CARGO_PKG_VERSION"), command, env::current_dir()?, game.source().text()).hash(&mut hasher);
        // A folder that holds the marks as well changes by itself, so its code alone is compared.
        let entries = named
            .iter()
            .flat_map(|path| WalkDir::new(path).sort_by_file_name().into_iter().flatten().take(MAX_FILES_COMPARED));
        let is_code = |file: &Path| Language::of(file).is_some() || matches!(&*ending(file), "jar" | "class");
        for entry in entries.filter(|entry| entry.path().is_file() && (entry.depth() == 0 || is_code(entry.path()))) {
            hash_file(entry.path(), &mut hasher)?;
        }

        let folder = cache_folder("unfinished")?;
        let is_old = |entry: &fs::DirEntry| Some(entry.metadata().ok()?.modified().ok()?.elapsed().ok()? > MAX_AGE);
        for entry in fs::read_dir(&folder)?.flatten().filter(|entry| is_old(entry) == Some(true)) {
            let _ = fs::remove_file(entry.path());
        }
        let path = folder.join(format!("{:016x}.jsonl", hasher.finish()));
        let file = File::options().create(true).append(true).open(&path)?;
        // A kill may have cut the last line short.
        let lines = fs::read(&path)?;
        let earlier = lines.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect();
        Ok(Self { path, file, earlier })
    }

    pub fn earlier(&self, key: u64) -> Option<&StudentResult> {
        self.earlier.get(&key)
    }

    pub fn add(&self, key: u64, outcome: &StudentResult) -> io::Result<()> {
        (&self.file).write_all(format!("\n{}", serde_json::to_string(&(key, outcome))?).as_bytes())
    }

    pub fn remove(self) {
        let _ = fs::remove_file(self.path);
    }
}

/// A checksum of a student and the copy of their work, so that work which has changed is graded again.
pub(super) fn key(student: &Student, copy: &Path) -> io::Result<u64> {
    let (mut hasher, files) = (DefaultHasher::new(), files_in(copy)?);
    (student, &files).hash(&mut hasher);
    files.iter().try_for_each(|file| hash_file(&copy.join(file), &mut hasher))?;
    Ok(hasher.finish())
}
