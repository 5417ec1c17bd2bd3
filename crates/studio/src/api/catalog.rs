//! The games that the page offers.

use std::sync::OnceLock;

use dicerace_core::rules::{Game, Introduction, MAX_PLAYERS, Source, introduction};
use serde_json::{Value, json};

use super::description::looks;
use super::error::ApiError;
use super::request::{RulesText, check_fits};
use crate::design::invent::blank;

/// The built-ins, and the game that the server was started with: before them, or in place of its namesake.
pub(super) struct Catalog {
    games: Vec<RulesText>,
    /// The index of the game that was asked for.
    featured: Option<usize>,
    json: OnceLock<String>,
}

impl Catalog {
    pub fn new(game: Option<&Game>) -> Result<Self, ApiError> {
        let mut games: Vec<_> = Game::built_in_names().filter_map(Source::built_in).map(file).collect();
        game.map_or(Ok(()), check_fits)?;
        let featured = game.map(RulesText::of).map(|rules| {
            let namesake = games.iter().position(|built_in| built_in.name == rules.name);
            match namesake {
                Some(index) => games[index] = rules,
                None => games.insert(0, rules),
            }
            namesake.unwrap_or(0)
        });
        Ok(Self { games, featured, json: OnceLock::new() })
    }

    /// It reads every built-in, so it is made once, and only when it is asked for.
    pub fn json(&self) -> &str {
        self.json.get_or_init(|| {
            let built_ins = self.games.iter().enumerate().filter(|&(index, _)| Some(index) != self.featured);
            let covers = Value::from_iter(built_ins.filter_map(|(_, rules)| Some((&rules.name, cover(rules)?))));
            json!({ "games": self.games, "featured": self.featured, "blank": file(blank()), "covers": covers })
                .to_string()
        })
    }
}

fn file(source: Source) -> RulesText {
    RulesText { name: source.name().to_owned(), text: source.text().to_owned() }
}

/// What the lobby needs of a built-in game of scores. It has no board to draw, so it is not loaded until it is played.
fn cover(rules: &RulesText) -> Option<Value> {
    let Introduction { name, about, players, looks: own, actions, strategies } = introduction(&rules.source())?;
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
