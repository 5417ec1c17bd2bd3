//! Writing saved games without ever harming another file.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::failure::{Failure, warn};
use crate::cli::files::{folder_of, read_up_to, replace};
use crate::play::{MAX_SAVE_BYTES, Race, check_save};
use crate::rules::decode;

/// Saves the game, or says why not.
pub(super) fn save(path: &Path, race: &Race) -> Result<(), String> {
    check_target(path)?;
    replace(path, race.save().as_bytes()).map_err(|error| cannot_save(path, &error.to_string()))
}

fn cannot_save(path: &Path, cause: &str) -> String {
    format!("cannot save to {}: {cause}", path.display())
}

/// Only a save that this version can read, or an empty file, may be replaced.
fn check_target(path: &Path) -> Result<(), String> {
    let refuse = |cause: &str| Err(cannot_save(path, cause));
    match fs::metadata(path) {
        Err(_) if folder_of(path).is_dir() => Ok(()),
        Err(_) => refuse("its folder does not exist"),
        Ok(existing) if !existing.is_file() => refuse("it is not an ordinary file"),
        Ok(existing) if existing.len() == 0 => Ok(()),
        Ok(_) => match read_up_to(path, MAX_SAVE_BYTES).map(|bytes| check_save(&decode(&bytes))) {
            Ok(Ok(())) => Ok(()),
            Ok(Err(error)) => refuse(&format!("the file is left as it is, because {error}")),
            Err(error) => refuse(&error.to_string()),
        },
    }
}

/// The file of `--save`.
pub(super) struct Autosave {
    path: PathBuf,
    /// So that a full disk is reported once and not on every move.
    failing: bool,
}

impl Autosave {
    /// Refuses a hopeless path before play begins. An earlier save there stays until a move is made.
    pub fn begin(path: &Path, race: &Race, is_resumed: bool) -> Result<Self, Failure> {
        check_target(path).map_err(Failure::new)?;
        let mut autosave = Self { path: path.to_owned(), failing: false };
        if !fs::metadata(path).is_ok_and(|existing| existing.len() > 0) {
            autosave.write(race);
        } else if !is_resumed {
            warn(&format!(
                "warning: the first move will replace the game saved in {}; to carry that on, quit and use --resume",
                path.display()
            ));
        }
        Ok(autosave)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, race: &Race) {
        let result = save(&self.path, race);
        match &result {
            Err(cause) if !self.failing => {
                warn(&format!("warning: {cause}\nThe game goes on; type `save FILE` to keep it elsewhere."))
            }
            _ => {}
        }
        self.failing = result.is_err();
    }
}
