//! The games that the page offers.

use dicerace_core::rules::{Game, NOT_ON_PAGE, Source};
use serde::Serialize;

use super::input::{RulesText, check_fits};
use crate::design::invent::blank;

/// The built-ins that suit it, and the game that the server was started with: before them, or in place of its namesake.
#[derive(Clone, Debug, Serialize)]
pub struct Catalog {
    games: Vec<RulesText>,
    /// The index of the game that was asked for.
    featured: Option<usize>,
    /// What a new board begins as.
    blank: RulesText,
}

impl Catalog {
    /// Fails, saying why, if the page cannot take the featured game.
    pub fn new(featured: Option<&Game>) -> Result<Self, String> {
        let file = |source: Source| RulesText { name: source.name().to_owned(), text: source.text().to_owned() };
        let mut games: Vec<_> = Game::built_in_names()
            .filter(|name| !NOT_ON_PAGE.contains(name))
            .filter_map(Source::built_in)
            .map(file)
            .collect();
        let blank = file(blank());
        let Some(game) = featured else { return Ok(Self { games, featured: None, blank }) };
        check_fits(game).map_err(|error| error.message)?;

        let featured = RulesText::of(game);
        let namesake = games.iter().position(|built_in| built_in.name == featured.name);
        match namesake {
            Some(index) => games[index] = featured,
            None => games.insert(0, featured),
        }
        Ok(Self { games, featured: namesake.or(Some(0)), blank })
    }
}
