//! The sign that shows what makes a square special.

use crate::render::special::Effect;

/// A sign on a tile. Each has a shape of its own as well as a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TileSign {
    Start,
    Goal,
    Forward,
    Back,
    Skip,
    Hold,
    Again,
    Lose,
    Swap,
    Set,
    Safe,
    Other,
}

impl TileSign {
    pub fn class(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Goal => "goal",
            Self::Forward => "forward",
            Self::Back => "back",
            Self::Skip => "skip",
            Self::Hold => "hold",
            Self::Again => "again",
            Self::Lose => "lose",
            Self::Swap => "swap",
            Self::Set => "set",
            Self::Safe => "safe",
            Self::Other => "other",
        }
    }

    /// An outline about 32 units across, centred on the origin.
    pub fn path(self) -> &'static str {
        match self {
            Self::Start => "M-11 16v-31l25 9-25 9",
            Self::Goal => "M-9-14h18v9a9 9 0 0 1-18 0zM0 4v10m-8 0h16M-9-10h-7q0 10 8 10M9-10h7q0 10-8 10",
            Self::Forward => "M0-16l15 16h-8v14h-14v-14h-8z",
            Self::Back => "M0 16l15-16h-8v-14h-14v14h-8z",
            Self::Skip => "M-11-15h22l-22 30h22z",
            Self::Hold => "M-13-2h26v17h-26zM-8-2v-6a8 8 0 0 1 16 0v6h-1v-6a7 7 0 0 0-14 0v6M0 4v5",
            Self::Again => "M-5-15h10v10h10v10h-10v10h-10v-10h-10v-10h10z",
            Self::Lose => "M-9-15l9 9 9-9 6 6-9 9 9 9-6 6-9-9-9 9-6-6 9-9-9-9z",
            Self::Swap => "M-17 0l12-12v7h10v-7l12 12-12 12v-7h-10v7z",
            Self::Set => "M-8-13h16l8 9-16 19-16-19zM-16-4h32",
            Self::Safe => "M0-16l14 5v9q0 13-14 18q-14-5-14-18v-9z",
            Self::Other => "M0-16l5 10 11 2-8 8 2 11-10-5-10 5 2-11-8-8 11-2z",
        }
    }
}

impl From<Effect> for TileSign {
    fn from(effect: Effect) -> Self {
        match effect {
            Effect::Forward => Self::Forward,
            Effect::Back => Self::Back,
            Effect::Skip => Self::Skip,
            Effect::Hold => Self::Hold,
            Effect::Again => Self::Again,
            Effect::Lose => Self::Lose,
            Effect::Swap => Self::Swap,
            Effect::Set => Self::Set,
            Effect::Safe => Self::Safe,
            Effect::Moves | Effect::Other => Self::Other,
        }
    }
}
