//! Where a front end gets its throws.

use std::collections::VecDeque;

use super::race::Race;
use super::roll::Roll;
use super::roll::RollError;
use crate::rules::Labels;
use crate::rules::{ActionId, Input, Need};

/// It is kept with the race, so that it is saved too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum DiceSource {
    #[default]
    Generated,
    /// The throws still to come, as typed.
    Listed(VecDeque<String>),
    Asked,
}

impl Race {
    /// Throws an action's dice without moving.
    pub fn roll(&mut self, action: ActionId) -> Roll {
        Roll::random(&self.game, action, &mut self.dice)
    }

    /// Throws the dice of a rule, unless what it needs is an answer.
    pub fn roll_for(&mut self, need: Need) -> Option<Input> {
        let roll = Roll::of_dice(&need.dice(&self.game)?, &mut self.dice);
        Some(need.met_by(&self.game, roll.throw().total()))
    }

    /// The next throw from the race's source. `None` if it must be asked for, or if the list has run out.
    pub fn take_roll(&mut self, action: ActionId) -> Result<Option<Roll>, RollError> {
        if self.dice_source == DiceSource::Generated || self.game.action(action).dice.is_fixed() {
            return Ok(Some(self.roll(action)));
        }
        self.next_listed().map(|throw| self.read_roll(action, &throw)).transpose()
    }

    /// As [`Self::take_roll`], for the dice of a rule.
    pub fn take_roll_for(&mut self, need: Need) -> Result<Option<Input>, RollError> {
        if self.dice_source == DiceSource::Generated {
            return Ok(self.roll_for(need));
        }
        self.next_listed().map(|throw| self.read_roll_for(need, &throw)).transpose()
    }

    fn next_listed(&mut self) -> Option<String> {
        if let DiceSource::Listed(throws) = &mut self.dice_source { throws.pop_front() } else { None }
    }

    /// Reads a throw that was typed for the seat to move.
    pub fn read_roll(&self, action: ActionId, text: &str) -> Result<Roll, RollError> {
        Roll::parse_in(&self.game, Some(self.state()), action, text)
    }

    /// Reads a throw that was typed for the dice of a rule.
    pub fn read_roll_for(&self, need: Need, text: &str) -> Result<Input, RollError> {
        let (game, unlabelled) = (&self.game, Labels::default());
        let roll = game.rule(need.rule()).roll.as_ref().filter(|_| matches!(need, Need::Roll(_)));
        let dice = need.dice(game).expect("a question is not met by a throw");
        let total = Roll::read(&dice, roll.map_or(&unlabelled, |roll| &roll.labels), text)?.throw().total();
        Ok(need.met_by(game, total))
    }
}
