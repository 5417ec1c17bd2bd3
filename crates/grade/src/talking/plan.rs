//! How a program is to be played: what to type, and for how long.

use std::time::Duration;

use dicerace_core::rules::text::{quoted, same_word, suggestion};
use dicerace_core::rules::{Action, ActionId, Game};

use crate::reading::Intent;

const QUIT: &str = "0";

#[derive(Clone, Debug)]
pub struct Plan {
    pub keys: Keys,
    /// Typed in order for the questions that come before the game.
    pub answers: Vec<String>,
    /// The longest wait for a move or a prompt.
    pub timeout: Duration,
    /// No move is begun after this long.
    pub time_limit: Duration,
    pub max_moves: u64,
    /// Whether the next run is started while one is played.
    pub starts_ahead: bool,
    /// Whether games are added for the sake of single moves, beyond those that reach every square.
    pub seeks_every_move: bool,
    /// The one game that is wanted in place of a grade.
    pub replay: Option<String>,
    /// What comes before and after `--replay THROWS` in a command.
    pub replay_command: (String, String),
}

/// What a player types for each action, and to quit: what the user has given, or else the numbers of the menu.
#[derive(Clone, Debug)]
pub struct Keys {
    actions: Vec<Option<String>>,
    quit: Option<String>,
    /// For no and for yes, to an optional rule.
    pub(crate) answers: [Option<String>; 2],
}

impl Keys {
    /// Each of `given` is written `NAME=KEY`.
    pub fn new(game: &Game, given: &[String]) -> Result<Self, String> {
        let mut keys = Self { actions: vec![None; game.actions().len()], quit: None, answers: [None, None] };
        for text in given {
            let form = || format!("a key is written ACTION=KEY, as in quit=q, and not {}", quoted(text));
            let (name, key) = text.split_once('=').ok_or_else(form)?;
            match game.action_named(name.trim()) {
                Some(action) => keys.actions[action.index()] = Some(key.to_owned()),
                None if same_word(name.trim(), "quit") => keys.quit = Some(key.to_owned()),
                None if same_word(name.trim(), "no") => keys.answers[0] = Some(key.to_owned()),
                None if same_word(name.trim(), "yes") => keys.answers[1] = Some(key.to_owned()),
                None => {
                    let known: Vec<&str> = game.actions().iter().map(Action::name).chain(["quit"]).collect();
                    let help = suggestion(name, &known);
                    return Err(format!("there is no action {} to give a key to; {help}", quoted(name)));
                }
            }
        }
        Ok(keys)
    }

    pub(crate) fn given(&self, action: ActionId) -> Option<&str> {
        self.actions[action.index()].as_deref()
    }

    pub(crate) fn of(&self, action: ActionId) -> String {
        self.given(action).map_or_else(|| (action.index() + 1).to_string(), str::to_owned)
    }

    pub(crate) fn quit(&self) -> &str {
        self.quit.as_deref().unwrap_or(QUIT)
    }

    pub(crate) fn is_quit_given(&self) -> bool {
        self.quit.is_some()
    }

    /// What a line of a transcript chose. With no choice to make, it may only have asked the program to go on.
    pub(crate) fn meaning(&self, key: &str) -> Option<Intent> {
        let action = (0..self.actions.len()).map(ActionId::new).find(|&action| same_word(&self.of(action), key));
        action.map(Intent::Action).or(same_word(self.quit(), key).then_some(Intent::Quit))
    }
}
