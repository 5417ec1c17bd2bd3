//! The sign that shows what makes a square special.

use crate::render::special::Effect;

/// A sign on a tile. Each has a shape of its own as well as a colour.
#[derive(Clone, Copy, Debug)]
pub(super) struct TileSign {
    pub class: &'static str,
    /// An outline about 32 units across, centred on the origin.
    pub path: &'static str,
}

impl TileSign {
    pub const START: Self = Self { class: "start", path: "M-11 16v-31l25 9-25 9" };
    pub const GOAL: Self =
        Self { class: "goal", path: "M-9-14h18v9a9 9 0 0 1-18 0zM0 4v10m-8 0h16M-9-10h-7q0 10 8 10M9-10h7q0 10-8 10" };

    pub fn of(effect: Effect) -> Self {
        let (class, path) = match effect {
            Effect::Forward => ("forward", "M0-16l15 16h-8v14h-14v-14h-8z"),
            Effect::Back => ("back", "M0 16l15-16h-8v-14h-14v14h-8z"),
            Effect::Skip => ("skip", "M-11-15h22l-22 30h22z"),
            Effect::Hold => ("hold", "M-13-2h26v17h-26zM-8-2v-6a8 8 0 0 1 16 0v6h-1v-6a7 7 0 0 0-14 0v6M0 4v5"),
            Effect::Again => ("again", "M-5-15h10v10h10v10h-10v10h-10v-10h-10v-10h10z"),
            Effect::Lose => ("lose", "M-9-15l9 9 9-9 6 6-9 9 9 9-6 6-9-9-9 9-6-6 9-9-9-9z"),
            Effect::Swap => ("swap", "M-17 0l12-12v7h10v-7l12 12-12 12v-7h-10v7z"),
            Effect::Set => ("set", "M-8-13h16l8 9-16 19-16-19zM-16-4h32"),
            Effect::Safe => ("safe", "M0-16l14 5v9q0 13-14 18q-14-5-14-18v-9z"),
            Effect::Moves | Effect::Other => ("other", "M0-16l5 10 11 2-8 8 2 11-10-5-10 5 2-11-8-8 11-2z"),
        };
        Self { class, path }
    }
}
