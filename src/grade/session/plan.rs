//! How a program is to be played: what to type, and for how long.

use std::time::Duration;

use crate::rules::text::{quoted, same_word, suggestion};
use crate::rules::{Action, ActionId, Game};

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub keys: Keys,
    /// Typed in order for the questions that come before the game.
    pub answers: Vec<String>,
    /// The longest wait for a move or a prompt.
    pub timeout: Duration,
    /// No move is begun after this long.
    pub time_limit: Duration,
    pub most_moves: u64,
}

/// What a player types for each action, and to quit.
#[derive(Clone, Debug)]
pub(crate) struct Keys {
    actions: Vec<String>,
    pub(in crate::grade) quit: String,
}

impl Keys {
    /// The numbers of the menu, but where `own` gives a key as `NAME=KEY`.
    pub fn new(game: &Game, own: &[String]) -> Result<Self, String> {
        let actions = (1..=game.actions().len()).map(|number| number.to_string()).collect();
        let mut keys = Self { actions, quit: "0".to_owned() };
        for text in own {
            let form = || format!("a key is written ACTION=KEY, as in quit=q, and not {}", quoted(text));
            let (name, key) = text.split_once('=').ok_or_else(form)?;
            match game.action_named(name.trim()) {
                Some(action) => keys.actions[action.index()] = key.to_owned(),
                None if same_word(name.trim(), "quit") => keys.quit = key.to_owned(),
                None => {
                    let known: Vec<&str> = game.actions().iter().map(Action::name).chain(["quit"]).collect();
                    return Err(format!(
                        "there is no action {} to give a key to; {}",
                        quoted(name),
                        suggestion(name, &known)
                    ));
                }
            }
        }
        Ok(keys)
    }

    pub(super) fn of(&self, action: ActionId) -> &str {
        &self.actions[action.index()]
    }

    pub(in crate::grade) fn action(&self, key: &str) -> Option<ActionId> {
        self.actions.iter().position(|known| same_word(known, key)).map(|index| ActionId(index as u32))
    }

    pub(in crate::grade) fn is_quit(&self, key: &str) -> bool {
        same_word(&self.quit, key)
    }
}
