//! The numbers of a game that a program should name, and what changing each one does.

use std::collections::BTreeSet;

use dicerace_core::rules::{Game, Move, Overshoot, Setting};

use super::moves::{die_of, move_of, totals};
use crate::mutants::reload;

/// Each is tried in a build of its own.
const MAX_AMOUNTS: usize = 12;

#[derive(Debug)]
pub(crate) struct NamedAmount {
    pub name: String,
    pub value: i64,
    /// What is added to it for the test, and the game that this gives.
    pub change: i64,
    pub changed: Game,
}

impl NamedAmount {
    pub fn is_goal(&self) -> bool {
        self.name == "goal"
    }

    pub fn changes_die(&self, game: &Game) -> bool {
        die_of(&self.changed).len() != die_of(game).len()
    }

    /// Whether the change alters where a move ends. It is `None` for a move on which right programs may differ, since
    /// the change brings a case that the real game does not have, such as one rule leading on to another.
    pub fn alters(&self, game: &Game, from: i64, total: i64) -> Option<bool> {
        let is_clear = |game: &Game, moved: &Move| {
            let is_past_goal = moved.landed() >= game.board().goal() && game.board().overshoot() == Overshoot::Win;
            let may_chain = moved.to() != moved.landed() && game.rule_on(moved.to()).is_some();
            !is_past_goal
                && !may_chain
                && !moved.won()
                && moved.off_board().is_none()
                && game.overlaps(moved).is_empty()
        };
        let (old, new) = (move_of(game, from, total)?, move_of(&self.changed, from, total)?);
        (is_clear(game, &old) && is_clear(&self.changed, &new)).then(|| old.to() != new.to())
    }

    fn alters_any(&self, game: &Game) -> bool {
        game.moves().any(|moved| self.alters(game, moved.from().number(), moved.throw().total()) == Some(true))
    }
}

/// The goal, and each constant that shows in the moves or the die.
pub(super) fn amounts(game: &Game) -> Vec<NamedAmount> {
    let with_change = |name: &str, value: i64, change: i64| {
        let changed = reload(game, game.source().text(), &[Setting::new(name, value.checked_add(change)?)])?;
        Some(NamedAmount { name: name.to_owned(), value, change, changed })
    };
    // So far on that no winner of the real game gets there.
    let far = 2 * totals(game).last().copied().unwrap_or(0).clamp(1, 1000) + 10;
    let goal = with_change("goal", game.board().goal().number(), far);
    let shows = |amount: &NamedAmount| amount.changes_die(game) || amount.alters_any(game);
    let constants = game.constants().take(MAX_AMOUNTS).filter_map(|(name, value)| {
        [1, -1, 2].into_iter().filter_map(|change| with_change(name, value, change)).find(shows)
    });
    let mut names = BTreeSet::new();
    goal.into_iter().chain(constants).filter(|amount| names.insert(amount.name.clone())).collect()
}
