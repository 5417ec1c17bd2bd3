//! The decks of a game in progress. A card leaves its deck as it is drawn, before the move is over.

use super::error::PlayError;
use super::race::Race;
use super::roll::Roll;
use crate::rules::{Deck, Dice};

impl Race {
    /// Each deck's action or rule by name, and how many cards of each face it has left.
    pub fn decks(&self) -> impl Iterator<Item = (&str, Vec<(i64, u32)>)> {
        let (game, left) = (&self.game, &self.position.rest.cards);
        let of_actions = game.actions().iter().filter_map(|action| Some((action.name(), action.deck?)));
        let of_rules = game.rules().iter().filter_map(|rule| Some((rule.name(), rule.roll.as_ref()?.deck?)));
        let faces = |deck: Deck| deck.kinds().map(|kind| (game.cards().face(kind), left[kind])).collect();
        of_actions.chain(of_rules).map(move |(name, deck)| (name, faces(deck)))
    }

    /// Throws dice, or picks one of the cards that are left without taking it.
    pub(super) fn draw(&mut self, dice: &Dice, deck: Option<Deck>) -> Roll {
        let left = deck.map(|deck| self.game.cards().as_dice(deck, &self.position.rest.cards));
        Roll::of_dice(left.as_ref().unwrap_or(dice), &mut self.dice)
    }

    /// The kind of card that a throw is, if there is a deck.
    pub(super) fn card(&self, deck: Option<Deck>, face: i64) -> Result<Option<usize>, PlayError> {
        let find = |deck| self.game.cards().kind_of(deck, face).filter(|&kind| self.position.rest.cards[kind] > 0);
        deck.map(|deck| find(deck).ok_or(PlayError::NoCard(face))).transpose()
    }

    pub(super) fn take_card(&mut self, kind: Option<usize>) {
        self.has_shuffled |= kind.is_some_and(|kind| self.game.cards().take(&mut self.position.rest.cards, kind));
    }
}
