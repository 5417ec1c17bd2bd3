//! Saving the current game without losing another.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use dicerace_core::play::{MAX_SAVE_BYTES, Race, check_save};
use dicerace_core::rules::decode;
use dicerace_core::rules::text::capitalised;
use dicerace_shell::failure::{Failure, warn};
use dicerace_shell::files::{Destination, Force, Format, WriteError};

/// Where a game is saved: after every move, and on request.
pub(super) struct Store {
    /// The rules file, which no save replaces.
    input: Option<PathBuf>,
    force: Force,
    /// The file of `--save`.
    automatic: Option<PathBuf>,
    /// What was last saved there, which spares reading it as a game after every move.
    last_saved: String,
    /// So that a full disk is reported once and not on every move.
    failing: bool,
    /// Another game's file, which a second request replaces.
    asked_once: Option<PathBuf>,
}

/// What is in a file that the game is to be saved to.
enum Existing {
    Nothing,
    ThisGame,
    AnotherGame,
    /// No save that can be read, for this reason.
    Other(String),
}

impl Store {
    pub fn new(input: Option<PathBuf>, force: Force) -> Self {
        Self { input, force, automatic: None, last_saved: String::new(), failing: false, asked_once: None }
    }

    /// Refuses a bad path before play begins. An earlier save of a resumed game stays until a move is made.
    pub fn keep_saving(&mut self, path: &Path, race: &Race, is_resumed: bool) -> Result<(), Failure> {
        self.automatic = Some(path.to_owned());
        match self.open(path, race) {
            Ok((_, Existing::ThisGame)) if is_resumed => return Ok(()),
            // A new game with the same seed would take the saved one back to its beginning.
            Ok((file, Existing::ThisGame | Existing::AnotherGame)) => {
                return Err(file.kept("it holds another game, which --resume carries on").into());
            }
            Ok((file, Existing::Other(reason))) => return Err(file.kept(&reason).into()),
            // A save that is only locked is no reason not to play.
            Err(error) if error.cause.kind() != ErrorKind::PermissionDenied => return Err(error.into()),
            Ok((_, Existing::Nothing)) | Err(_) => self.after_move(race),
        }
        Ok(())
    }

    pub fn after_move(&mut self, race: &Race) {
        let Some(path) = &self.automatic else { return };
        let result = self.open(path, race).and_then(|(file, existing)| write(&file, existing, race));
        if let (Err(cause), false) = (&result, self.failing) {
            warn(&format!("warning: {}\nThe game goes on; type `save FILE` to keep it elsewhere.", first_line(cause)));
        }
        self.failing = result.is_err();
        self.last_saved = result.unwrap_or_default();
    }

    /// Does what `save` at the prompt asks, and gives the reply.
    pub fn on_request(&mut self, path: Option<&Path>, race: &Race) -> String {
        let Some(path) = path.or(self.automatic.as_deref()) else {
            return "Say where to save it, as in: save game.json".to_owned();
        };
        let is_confirmed = self.asked_once.take().is_some_and(|asked| asked == path);
        let result = match self.open(path, race) {
            Ok((file, Existing::AnotherGame)) if is_confirmed => write(&file, Existing::Nothing, race),
            Ok((_, Existing::AnotherGame)) => {
                self.asked_once = Some(path.to_owned());
                return format!(
                    "Not saved: {} holds another game. Choose another name, or type the same again to replace it.",
                    path.display()
                );
            }
            opened => opened.and_then(|(file, existing)| write(&file, existing, race)),
        };
        match result {
            Ok(_) => {
                format!("Saved. To go on later: dicerace play --resume {}", shell_words::quote(&path.to_string_lossy()))
            }
            Err(cause) => format!("{}. The game goes on.", capitalised(&first_line(&cause))),
        }
    }

    fn open(&self, path: &Path, race: &Race) -> Result<(Destination, Existing), WriteError> {
        let file = Destination::to_update(path, Format::Save, self.input.clone())?;
        let is_forced = self.force.is_given && self.automatic.as_deref() == Some(path);
        let text = if is_forced { String::new() } else { decode(&file.contents(MAX_SAVE_BYTES)?) };
        let existing = if text.trim().is_empty() {
            Existing::Nothing
        } else if text == self.last_saved || race.is_saved_in(&text) {
            Existing::ThisGame
        } else {
            check_save(&text).map_or_else(|reason| Existing::Other(reason.to_string()), |()| Existing::AnotherGame)
        };
        Ok((file, existing))
    }
}

/// Gives what it wrote.
fn write(file: &Destination, existing: Existing, race: &Race) -> Result<String, WriteError> {
    match existing {
        Existing::Nothing | Existing::ThisGame => {
            let save = race.save();
            file.write(&save).map(|()| save)
        }
        Existing::AnotherGame => Err(file.kept("it holds another game")),
        Existing::Other(reason) => Err(file.kept(&reason)),
    }
}

/// Advice on options is of no use in the middle of a game.
fn first_line(error: &WriteError) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}
