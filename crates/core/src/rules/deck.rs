//! Faces that are cards. A position counts how many of each kind are left.

use std::ops::Range;

use super::Dice;

/// Of all a game's decks together.
pub(super) const MAX_CARDS: u64 = 10_000;

/// One deck, as the places of its kinds of card among the game's, by ascending face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deck {
    first: usize,
    kinds: usize,
}

impl Deck {
    pub fn kinds(self) -> Range<usize> {
        self.first..self.first + self.kinds
    }
}

/// Every kind of card in a game.
#[derive(Debug, Default)]
pub struct Cards {
    /// By kind: how many a whole deck has.
    pub copies: Vec<u32>,
    faces: Vec<i64>,
    decks: Vec<Deck>,
}

impl Cards {
    pub(super) fn add_deck(&mut self, faces: &[(i64, u64)]) -> Deck {
        let deck = Deck { first: self.copies.len(), kinds: faces.len() };
        self.copies.extend(faces.iter().map(|&(_, copies)| copies as u32));
        self.faces.extend(faces.iter().map(|&(face, _)| face));
        self.decks.extend(faces.iter().map(|_| deck));
        deck
    }

    pub fn decks(&self) -> impl Iterator<Item = Deck> {
        self.decks.chunk_by(|a, b| a == b).map(|alike| alike[0])
    }

    /// The cards of a whole deck.
    pub fn size(&self, deck: Deck) -> u32 {
        self.copies[deck.kinds()].iter().sum()
    }

    pub fn face(&self, kind: usize) -> i64 {
        self.faces[kind]
    }

    /// The kind of a deck's cards that show this face.
    pub fn kind_of(&self, deck: Deck, face: i64) -> Option<usize> {
        self.faces[deck.kinds()].binary_search(&face).ok().map(|place| deck.first + place)
    }

    /// What is left of a deck, as a die.
    pub fn as_dice(&self, deck: Deck, left: &[u32]) -> Dice {
        Dice::Faces(deck.kinds().map(|kind| (self.faces[kind], left[kind].into())).collect())
    }

    /// Takes a card that is left. If it was its deck's last, that is shuffled, and this is true.
    pub fn take(&self, left: &mut [u32], kind: usize) -> bool {
        left[kind] -= 1;
        let deck = self.decks[kind].kinds();
        let is_empty = left[kind] == 0 && left[deck.clone()].iter().all(|&count| count == 0);
        if is_empty {
            left[deck.clone()].copy_from_slice(&self.copies[deck]);
        }
        is_empty
    }
}
