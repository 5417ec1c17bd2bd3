//! The games that the page offers.

use dicerace_core::rules::{Game, Introduction, MAX_PLAYERS, Source, introduction};
use serde_json::{Value, json};

use super::design::looks;
use super::input::{RulesText, check_fits};
use crate::design::invent::blank;

/// The built-ins, and the game that the server was started with: before them, or in place of its namesake.
#[derive(Clone, Debug)]
pub struct Catalog {
    games: Vec<RulesText>,
    /// The index of the game that was asked for.
    featured: Option<usize>,
}

impl Catalog {
    /// Fails, saying why, if the page cannot take the featured game.
    pub fn new(featured: Option<&Game>) -> Result<Self, String> {
        let mut games: Vec<_> = Game::built_in_names().filter_map(Source::built_in).map(file).collect();
        let Some(game) = featured else { return Ok(Self { games, featured: None }) };
        check_fits(game).map_err(|error| error.message)?;

        let featured = RulesText::of(game);
        let namesake = games.iter().position(|built_in| built_in.name == featured.name);
        match namesake {
            Some(index) => games[index] = featured,
            None => games.insert(0, featured),
        }
        Ok(Self { games, featured: namesake.or(Some(0)) })
    }

    pub(super) fn to_json(&self) -> Value {
        let built_ins = self.games.iter().enumerate().filter(|&(index, _)| Some(index) != self.featured);
        let covers = Value::from_iter(built_ins.filter_map(|(_, rules)| Some((&rules.name, cover(rules)?))));
        json!({ "games": self.games, "featured": self.featured, "blank": file(blank()), "covers": covers })
    }
}

fn file(source: Source) -> RulesText {
    RulesText { name: source.name().to_owned(), text: source.text().to_owned() }
}

/// What the lobby needs of a built-in game of scores. It has no board to draw, so it is not loaded until it is played.
fn cover(rules: &RulesText) -> Option<Value> {
    let Introduction { name, about, players, looks: own, actions, strategies } =
        introduction(&Source::new(&rules.name, &rules.text))?;
    (own.scores && own.switches.is_empty()).then(|| {
        json!({
            "name": name,
            "about": about,
            "players": players,
            "max_players": MAX_PLAYERS,
            "looks": looks(&own, None),
            "has_choices": actions > 1,
            "strategies": strategies,
        })
    })
}
