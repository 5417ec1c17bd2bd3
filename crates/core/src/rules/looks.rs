//! The `[looks]` of a file: how the game is drawn and offered. No move depends on any of it.

/// How a game is drawn and offered. Each word is one of those that [`Looks`] lists for its key.
#[derive(Clone, Debug, Default)]
pub struct Looks {
    pub theme: Option<&'static str>,
    /// What a listed jump forward is drawn as, and one back.
    pub up: Option<&'static str>,
    pub down: Option<&'static str>,
    /// Of the plain squares in turn, from the one after the start.
    pub colours: Vec<&'static str>,
    /// By seat.
    pub creatures: Vec<&'static str>,
    /// Whether a player's square is a score.
    pub scores: bool,
    /// The place among the variables of the one that holds points not yet banked.
    pub pot: Option<usize>,
    /// The constants that are house rules, each with its label.
    pub switches: Vec<(String, String)>,
}

impl Looks {
    pub const THEMES: [&str; 8] = ["plain", "jungle", "playground", "pond", "track", "sweets", "wood", "clay"];
    pub const UP: [&str; 2] = ["ladder", "arrow"];
    pub const DOWN: [&str; 3] = ["chute", "snake", "arrow"];
    pub const COLOURS: [&str; 7] = ["red", "orange", "yellow", "green", "blue", "purple", "white"];
    pub const CREATURES: [&str; 10] =
        ["cat", "bear", "frog", "rabbit", "chick", "monster", "mouse", "robot", "tortoise", "hare"];
}
