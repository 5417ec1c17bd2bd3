//! The keys for a game's other actions, in a program whose menu is its own: each is tried, and kept if its moves fit.

use dicerace_core::rules::{ActionId, Game};

use super::plan::Keys;
use crate::judging::Judgement;
use crate::positions::has_choices;
use crate::recording::{Input, Recording};

/// A key is kept on this many right moves, and dropped after this many tries without them.
const MOVES_TO_KEEP: u64 = 12;
const TRIES_TO_DROP: usize = 40;
const MOST_KEYS_TRIED: usize = 10;

pub(super) struct Menu {
    /// By action.
    keys: Vec<Option<String>>,
    /// The action whose key is on trial.
    on_trial: Option<ActionId>,
    tried: Vec<String>,
    has_ended_a_run: bool,
}

pub(super) enum Finding {
    Nothing,
    /// The runs in which this action was chosen are of no use.
    WrongKey(ActionId),
    NoKey(ActionId),
}

impl Menu {
    pub fn new(game: &Game, keys: &Keys) -> Self {
        // Where there is never a choice, the one key serves for every action.
        let actions = game.action_ids().take(if has_choices(game) { usize::MAX } else { 0 });
        let keys = actions.map(|action| keys.given(action).map(str::to_owned)).collect();
        Self { keys, on_trial: None, tried: Vec::new(), has_ended_a_run: false }
    }

    pub fn key(&self, action: ActionId) -> Option<&str> {
        self.keys.get(action.index())?.as_deref()
    }

    pub fn on_trial(&self) -> Option<ActionId> {
        self.on_trial
    }

    /// Whether every action but `main` has a key that can be trusted.
    pub fn is_complete(&self, main: ActionId) -> bool {
        self.on_trial.is_none()
            && self.keys.iter().enumerate().all(|(action, key)| key.is_some() || action == main.index())
    }

    /// Notes that a run ended straight after this input, and says whether its key was on trial.
    pub fn ended_after(&mut self, input: &Input) -> bool {
        let was_on_trial = self.on_trial.is_some_and(|action| *input == Input::Action(action));
        self.has_ended_a_run |= was_on_trial;
        was_on_trial
    }

    /// Decides the key on trial, where the moves allow, and puts the next of `offered` on trial.
    pub fn review(
        &mut self,
        main: ActionId,
        offered: &[String],
        judgement: Option<&Judgement<'_>>,
        recordings: &[&Recording],
    ) -> Finding {
        let mut finding = Finding::Nothing;
        if let Some(action) = self.on_trial {
            let (right, wrong) =
                judgement.and_then(|judgement| judgement.by_action.get(&action).copied()).unwrap_or_default();
            let tries = recordings
                .iter()
                .flat_map(|recording| recording.inputs())
                .filter(|(_, input)| **input == Input::Action(action));
            if right >= MOVES_TO_KEEP && right >= 2 * wrong {
                self.tried.clear();
            } else if tries.count() >= TRIES_TO_DROP || (self.has_ended_a_run && right == 0) {
                (self.keys[action.index()], finding) = (None, Finding::WrongKey(action));
            } else {
                return finding;
            }
            (self.on_trial, self.has_ended_a_run) = (None, false);
        }
        let unkeyed = (0..self.keys.len()).find(|&action| self.keys[action].is_none() && action != main.index());
        let Some(action) = unkeyed.map(ActionId::new) else { return finding };
        let is_new = |key: &&String| !self.tried.contains(key) && !self.keys.iter().flatten().any(|own| own == *key);
        let number = (action.index() + 1).to_string();
        match offered
            .iter()
            .filter(is_new)
            .min_by_key(|key| **key != number)
            .filter(|_| self.tried.len() < MOST_KEYS_TRIED)
        {
            Some(key) => {
                self.tried.push(key.clone());
                (self.keys[action.index()], self.on_trial) = (Some(key.clone()), Some(action));
                finding
            }
            None => Finding::NoKey(action),
        }
    }
}
