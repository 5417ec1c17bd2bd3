//! The track: its ends, and what happens at them and between tokens.

use super::ids::Square;

/// What happens to a token that goes past the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overshoot {
    /// It wins.
    #[default]
    Win,
    /// It stays where the hop began.
    Stay,
    /// It counts the rest backwards from the goal.
    Bounce,
    /// A rule must bring it back.
    Rules,
}

impl Overshoot {
    pub const WORDS: [(&str, Self); 4] =
        [("win", Self::Win), ("stay", Self::Stay), ("bounce", Self::Bounce), ("rules", Self::Rules)];
}

/// What happens when a move ends on another token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Occupied {
    /// Both stay.
    #[default]
    Share,
    /// The others go to the start.
    Bump,
    /// The others go to where the mover came from.
    Swap,
    /// The mover goes back to where it came from.
    Block,
}

impl Occupied {
    pub const WORDS: [(&str, Self); 4] =
        [("share", Self::Share), ("bump", Self::Bump), ("swap", Self::Swap), ("block", Self::Block)];
}

/// A game's track. `lowest <= start < goal` always holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub(super) lowest: Square,
    pub(super) start: Square,
    pub(super) goal: Square,
    pub(super) overshoot: Overshoot,
    pub(super) occupied: Occupied,
    pub(super) finishes_round: bool,
    pub(super) states_lowest: bool,
}

impl Board {
    pub const KEYS: [&str; 5] = ["goal", "start", "lowest", "overshoot", "occupied"];

    /// The square on which a token stops if it would go lower.
    pub fn lowest(&self) -> Square {
        self.lowest
    }

    /// Where tokens begin.
    pub fn start(&self) -> Square {
        self.start
    }

    /// The square that wins.
    pub fn goal(&self) -> Square {
        self.goal
    }

    /// What happens past the goal.
    pub fn overshoot(&self) -> Overshoot {
        self.overshoot
    }

    /// What happens on another token's square.
    pub fn occupied(&self) -> Occupied {
        self.occupied
    }

    /// Whether the later seats still take their turns once a token has reached the goal, so that several can tie.
    #[inline]
    pub fn finishes_round(&self) -> bool {
        self.finishes_round
    }

    /// Whether a move can begin on this square: it is on the board and is not the goal.
    pub fn can_move_from(&self, square: Square) -> bool {
        (self.lowest..self.goal).contains(&square)
    }

    /// Whether the square is on the board, the goal included.
    pub fn contains(&self, square: Square) -> bool {
        (self.lowest..=self.goal).contains(&square)
    }

    /// Whether the file or a setting gave `lowest`, so that stopping there is intended.
    pub fn states_lowest(&self) -> bool {
        self.states_lowest
    }

    /// The number of squares on which a move can begin, which is also the goal's index.
    pub fn size(&self) -> u32 {
        self.index(self.goal)
    }

    /// The dense index of a square of the board, counted from `lowest`.
    pub fn index(&self, square: Square) -> u32 {
        (square.0 - self.lowest.0) as u32
    }

    pub fn square(&self, index: u32) -> Square {
        Square(self.lowest.0 + i64::from(index))
    }

    /// The squares on which a move can begin, in order.
    pub fn squares(&self) -> impl DoubleEndedIterator<Item = Square> + use<> {
        (self.lowest.0..self.goal.0).map(Square)
    }
}
