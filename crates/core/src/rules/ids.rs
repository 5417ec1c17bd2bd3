//! Small names for the things of a game, so that no bare integer is mistaken for another.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A numbered place on the track. It may be negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Square(pub(crate) i64);

impl Square {
    /// The square with this number.
    pub const fn new(number: i64) -> Self {
        Self(number)
    }

    /// The number printed on the square.
    pub const fn number(self) -> i64 {
        self.0
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A player's place in the order of turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(usize);

impl Seat {
    pub const FIRST: Self = Self(0);

    /// The seat at this index, counted from 0.
    pub const fn new(index: usize) -> Self {
        Self(index)
    }

    /// The seat counted from 0.
    pub const fn index(self) -> usize {
        self.0
    }

    /// The seat counted from 1, as people see it.
    pub const fn number(self) -> usize {
        self.0 + 1
    }

    /// The seats of a set that has one bit for each.
    #[inline]
    pub(super) fn each_in(set: u64) -> impl Iterator<Item = Self> {
        let sets = std::iter::successors(Some(set), |&seats| Some(seats & seats.wrapping_sub(1)));
        sets.take_while(|&seats| seats != 0).map(|seats| Self(seats.trailing_zeros() as usize))
    }
}

/// One of a game's actions. It has meaning only for the game that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActionId(pub(crate) u32);

impl ActionId {
    /// The first in the menu, which every game has.
    pub const FIRST: Self = Self(0);

    /// The one at this place in the file.
    #[doc(hidden)]
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The action's place in [`Game::actions`](super::Game::actions).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One of a game's rules. It has meaning only for the game that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub(crate) u32);

impl RuleId {
    /// The one at this place in the file.
    #[doc(hidden)]
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The rule's place in [`Game::rules`](super::Game::rules).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
