//! What each choice is worth to a player.

use dicerace_core::play::Choice;

/// What comes of one choice for a lone player who plays `fastest` afterwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hint {
    pub(super) choice: Choice,
    pub(super) is_best: bool,
    pub(super) finish_chance: f64,
    pub(super) turns: Option<f64>,
    pub(super) fewest_turns: Option<u64>,
}

impl Hint {
    /// The choice that this is about.
    pub fn choice(&self) -> Choice {
        self.choice
    }

    /// Whether `fastest` makes this choice, and can finish by it.
    pub fn is_best(&self) -> bool {
        self.is_best
    }

    /// The chance of finishing.
    pub fn finish_chance(&self) -> f64 {
        self.finish_chance
    }

    /// The mean turns left, this one included, over the games that finish.
    pub fn turns(&self) -> Option<f64> {
        self.turns
    }

    /// The turns left with the best of luck, this one included. Only [`Bots::hints`](super::Bots::hints) finds them.
    pub fn fewest_turns(&self) -> Option<u64> {
        self.fewest_turns
    }
}

/// What comes of one choice among the rivals, for a player who plays `duel` afterwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WinChance {
    pub(super) choice: Choice,
    pub(super) chance: f64,
    pub(super) is_best: bool,
}

impl WinChance {
    /// The choice that this is about.
    pub fn choice(&self) -> Choice {
        self.choice
    }

    /// The chance of winning by it, right to 10⁻⁹.
    pub fn chance(&self) -> f64 {
        self.chance
    }

    /// Whether `duel` makes this choice.
    pub fn is_best(&self) -> bool {
        self.is_best
    }
}
