//! The games that come with dicerace.

use super::game::Game;
use super::source::Source;

/// The name and text of each file in `games/`. The first is played when no game is named.
pub const BUILT_INS: &[(&str, &str)] = &include!("../../games/index.rs");
const ALIASES: &[(&str, &str)] = &include!("../../games/aliases.rs");

impl Game {
    /// The built-in game with this name, as it comes.
    pub fn built_in(name: &str) -> Option<Self> {
        Self::load(Source::built_in(name)?, &[]).ok()
    }

    /// The names of the built-in games.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_INS.iter().map(|(name, _)| *name)
    }
}

impl Source {
    /// The rules file of the built-in game with this name.
    pub fn built_in(name: &str) -> Option<Self> {
        let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, known)| known);
        let (name, text) = BUILT_INS.iter().find(|(known, _)| *known == name)?;
        Some(Self::new(&format!("{name}.toml"), text))
    }
}
