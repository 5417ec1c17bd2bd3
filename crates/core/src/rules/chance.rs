//! Chance and choice inside a move. Both are passed to the move as inputs, so running it again gives the same result.

use serde::{Deserialize, Serialize};

use super::{Deck, Dice, Labels, RuleId, Throw};

/// A rule's `chance`: a die of `sides` is thrown, and the rule goes on at `at_most` or less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance {
    pub at_most: i64,
    pub sides: i64,
}

impl Chance {
    pub fn die(self) -> Dice {
        Dice::Sum { count: 1, sides: self.sides, bonus: 0 }
    }
}

/// A rule's `roll`.
#[derive(Clone, Debug)]
pub struct RuleRoll {
    pub dice: Dice,
    pub labels: Labels,
    /// If its faces are cards.
    pub deck: Option<Deck>,
    /// One for each total.
    pub(super) throws: Vec<Throw>,
}

/// What a move waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleNeed {
    Chance(RuleId),
    Answer(RuleId),
    Roll(RuleId),
}

/// What meets a [`RuleNeed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Whether the rule goes on.
    Chance(bool),
    Answer(bool),
    Rolled(i64),
}

impl RuleNeed {
    pub fn rule(self) -> RuleId {
        let (Self::Chance(rule) | Self::Answer(rule) | Self::Roll(rule)) = self;
        rule
    }
}
