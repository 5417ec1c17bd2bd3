//! What is left of each deck in a game that is being followed.

use dicerace_core::play::Generator;
use dicerace_core::rules::{Cards, Deck};

/// More cards of a kind have come than the deck has `copies`, among the `drawn` since it was shuffled.
pub(crate) struct Overdrawn {
    pub copies: u32,
    pub drawn: u32,
}

pub(crate) struct Decks<'g> {
    cards: &'g Cards,
    /// By kind: the cards that may be left, and whether any has come in any game.
    left: Vec<u32>,
    has_come: Vec<bool>,
    /// By a deck's first kind: the cards drawn since it was shuffled, and whether its order is known to be lost.
    drawn: Vec<u32>,
    is_miscounted: Vec<bool>,
    random: Generator,
}

impl<'g> Decks<'g> {
    pub fn new(cards: &'g Cards) -> Self {
        let (kinds, left) = (cards.copies.len(), cards.copies.clone());
        let (has_come, is_miscounted) = (vec![false; kinds], vec![false; kinds]);
        Self { cards, left, has_come, drawn: vec![0; kinds], is_miscounted, random: Generator::new(0) }
    }

    pub fn end_game(&mut self) {
        self.left.clone_from(&self.cards.copies);
        self.drawn.fill(0);
        self.is_miscounted.fill(false);
    }

    /// Takes a card, whose `face` may be unknown. Where all that was left is known, this gives the card's rank among
    /// those as a face of a die of so many `sides`. From a well shuffled deck, that die is fair.
    pub fn draw(&mut self, deck: Deck, face: Option<i64>, sides: u64) -> Result<Option<i64>, Overdrawn> {
        let (kinds, first) = (deck.kinds(), deck.kinds().start);
        let count = |cards: &[u32]| u64::from(cards.iter().sum::<u32>());
        let (size, left) = (u64::from(self.cards.size(deck)), count(&self.left[kinds]));
        let is_known = left + u64::from(self.drawn[first]) == size;
        let kind = face.and_then(|face| self.cards.kind_of(deck, face));
        kind.inspect(|&kind| self.has_come[kind] = true);
        self.drawn[first] += 1;
        let Some(kind) = kind.filter(|_| !self.is_miscounted[first]) else {
            self.shuffle_if_empty(deck, size);
            return Ok(None);
        };
        if self.left[kind] == 0 {
            self.is_miscounted[first] = true;
            return Err(Overdrawn { copies: self.cards.copies[kind], drawn: self.drawn[first] });
        }
        // Like cards share their ranks, so one is taken at random, and then a point within it.
        let point = sides * count(&self.left[first..kind]) + self.random.below(sides * u64::from(self.left[kind]));
        self.left[kind] -= 1;
        self.shuffle_if_empty(deck, size);
        Ok(is_known.then_some((point / left) as i64 + 1))
    }

    fn shuffle_if_empty(&mut self, deck: Deck, size: u64) {
        if u64::from(self.drawn[deck.kinds().start]) == size {
            self.drawn[deck.kinds().start] = 0;
            self.left[deck.kinds()].copy_from_slice(&self.cards.copies[deck.kinds()]);
        }
    }

    pub fn has_come(&self, deck: Deck, face: i64) -> bool {
        self.cards.kind_of(deck, face).is_some_and(|kind| self.has_come[kind])
    }
}

#[cfg(test)]
mod tests {
    use dicerace_core::rules::{Game, Source};

    use super::*;

    #[test]
    fn a_shuffled_deck_makes_a_fair_die_and_an_extra_card_is_seen() {
        let rules = "[board]\ngoal = 30\n[[actions]]\nname = 'draw'\nmove = { 1 = 3, 2 = 1, 5 = 1 }\ndeck = true";
        let game = Game::load(Source::new("game.toml", rules), &[]).unwrap();
        let (deck, mut decks) = (game.actions()[0].deck.unwrap(), Decks::new(game.cards()));
        let (mut random, mut times) = (Generator::new(1), [0; 6]);
        for _ in 0..12_000 {
            let mut cards = vec![1, 1, 1, 2, 5];
            while !cards.is_empty() {
                let card = cards.remove(random.below(cards.len() as u64) as usize);
                times[decks.draw(deck, Some(card), 6).ok().flatten().unwrap() as usize - 1] += 1;
            }
        }
        assert!(times.iter().all(|times| (9600..10_400).contains(times)), "{times:?}");

        assert!(decks.draw(deck, Some(5), 6).is_ok() && matches!(decks.draw(deck, None, 6), Ok(None)));
        assert!(matches!(decks.draw(deck, Some(1), 6), Ok(None)));
        assert!(matches!(decks.draw(deck, Some(5), 6), Err(Overdrawn { copies: 1, drawn: 4 })));
    }
}
