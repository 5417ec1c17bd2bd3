//! The throw that a game needs: at random, from its own source of dice, or as somebody typed it.

use std::sync::Arc;

use super::dice_source::DiceSource;
use super::race::Race;
use super::roll::{Roll, RollError};
use super::turn::Needs;
use crate::rules::text::quoted;
use crate::rules::{ActionId, Labels, RuleNeed};

impl Race {
    /// Throws an action's dice without moving. A card is one of those left, and stays in its deck until it is played.
    pub fn roll(&mut self, action: ActionId) -> Roll {
        let game = Arc::clone(&self.game);
        self.draw(&game.action(action).dice, game.action(action).deck)
    }

    /// A throw of the dice that the game needs, if it needs any.
    #[doc(hidden)]
    pub fn random_roll(&mut self) -> Option<Roll> {
        match self.needs() {
            Needs::Throw(action) => Some(self.roll(action)),
            Needs::RuleThrow(need) => Some(self.draw(&need.dice(&self.game)?, need.deck(&self.game))),
            _ => None,
        }
    }

    /// The next throw from the race's source. `None` if it must be asked for, or if the list has run out.
    #[doc(hidden)]
    pub fn take_roll(&mut self) -> Result<Option<Roll>, RollError> {
        let is_fixed = matches!(self.needs(), Needs::Throw(action) if self.game.action(action).dice.is_fixed());
        match &mut self.dice_source {
            DiceSource::Listed(throws) if !is_fixed => {
                throws.pop_front().map(|throw| self.read_roll(&throw)).transpose()
            }
            DiceSource::Asked if !is_fixed => Ok(None),
            _ => Ok(self.random_roll()),
        }
    }

    /// Reads a throw that was typed. The game must need one.
    #[doc(hidden)]
    pub fn read_roll(&self, text: &str) -> Result<Roll, RollError> {
        let (game, unlabelled) = (&self.game, Labels::default());
        let (roll, deck) = if let Needs::Throw(action) = self.needs() {
            (Roll::parse_in(game, Some(self.state()), action, text)?, game.action(action).deck)
        } else {
            let need = self.need().and_then(|need| Some((need, need.dice(game)?)));
            let (need, dice) = need.expect("the game needs a throw");
            let roll = game.rule(need.rule()).roll.as_ref().filter(|_| matches!(need, RuleNeed::Roll(_)));
            (Roll::read(&dice, roll.map_or(&unlabelled, |roll| &roll.labels), text)?, need.deck(game))
        };
        let is_gone = |_| RollError(format!("no card {} is left in the deck", quoted(text.trim())));
        self.card(deck, roll.throw().total()).map(|_| roll).map_err(is_gone)
    }
}
