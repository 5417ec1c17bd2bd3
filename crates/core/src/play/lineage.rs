//! Whether two states belong to one game.

use std::sync::Arc;

use super::{Generator, Player, Race, SaveError};

/// Far more than anyone throws between two saves, and a few milliseconds' work.
const MAX_DRAWS: usize = 1 << 22;

#[doc(hidden)]
impl Race {
    /// Whether `save` is this game at some earlier or later move: its rules, its players and its stream of dice.
    pub fn is_saved_in(&self, save: &str) -> bool {
        let game = self.game();
        let saved = Self::resume_with(save, |source, settings| {
            let is_same = source.text() == game.source().text() && settings == game.settings();
            is_same.then(|| Arc::clone(game)).ok_or(SaveError::Foreign)
        });
        saved.is_ok_and(|saved| {
            saved.players().iter().map(Player::name).eq(self.players().iter().map(Player::name))
                && (leads_to(&saved.dice, &self.dice) || leads_to(&self.dice, &saved.dice))
        })
    }
}

fn leads_to(earlier: &Generator, later: &Generator) -> bool {
    let mut generator = earlier.clone();
    (0..MAX_DRAWS).any(|_| {
        let is_there = generator == *later;
        generator.bits();
        is_there
    })
}
