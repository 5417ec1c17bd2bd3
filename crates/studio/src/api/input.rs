//! What a request is about: a rules file or a saved game, sent whole.

use std::sync::Arc;

use dicerace_core::play::{Race, SaveError};
use dicerace_core::rules::text::grouped;
use dicerace_core::rules::{Game, LoadError, RulesError, Setting, Source};
use serde::{Deserialize, Serialize};

use super::Context;
use super::cache::{Loaded, Purpose};
use super::error::{ApiError, ErrorCode};
use crate::design::edit::with_settings;

/// Small enough that a save, which holds the rules, still fits in a request.
const MAX_RULES_BYTES: usize = 1 << 20;
/// JavaScript rounds whole numbers beyond this.
const MAX_SQUARE: u64 = (1 << 53) - 1;

/// The text of a rules file, as requests and answers carry it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RulesText {
    /// Only a label: no file of this name is ever opened.
    #[serde(default = "unnamed")]
    pub name: String,
    pub text: String,
}

impl RulesText {
    /// A game's file with its settings written in. The folders of its path are nobody's business.
    pub fn of(game: &Game) -> Self {
        let name = game.source().name().rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        Self { name, text: with_settings(game) }
    }
}

fn unnamed() -> String {
    "game.toml".to_owned()
}

impl Context<'_> {
    pub(super) fn load(&self, rules: &RulesText, purpose: Purpose) -> Result<Arc<Game>, ApiError> {
        self.load_with(Source::new(&rules.name, &rules.text), &[], purpose)
    }

    pub(super) fn load_with(
        &self,
        source: Source,
        settings: &[Setting],
        purpose: Purpose,
    ) -> Result<Arc<Game>, ApiError> {
        Ok(Arc::clone(&self.load_source(source, settings, purpose, ApiError::from)?.game))
    }

    pub(super) fn resume(&self, save: &str) -> Result<(Race, Arc<Loaded>), ApiError> {
        let mut loaded = None;
        let race = Race::resume_with(save, |source, settings| {
            let found = self.load_source(source, settings, Purpose::Play, |error| SaveError::Rules(error).into())?;
            Ok::<_, ApiError>(Arc::clone(&loaded.insert(found).game))
        })?;
        Ok((race, loaded.expect("a race has a game")))
    }

    fn load_source(
        &self,
        source: Source,
        settings: &[Setting],
        purpose: Purpose,
        explain: fn(RulesError) -> ApiError,
    ) -> Result<Arc<Loaded>, ApiError> {
        let loaded = if let Some(loaded) = self.caches.find(&source, settings) {
            loaded
        } else {
            check_length(source.text())?;
            self.budget.allow_parsing(source.text())?;
            let game = Game::load_within(source, settings, &self.budget.loading, self.watch);
            let game = game.map_err(|error| match error {
                LoadError::Faulty(error) => explain(error),
                LoadError::OverLimits => ApiError::too_large_to_load(),
            })?;
            check_fits(&game)?;
            Loaded::new(game)
        };
        self.caches.keep(&loaded, purpose);
        Ok(loaded)
    }
}

/// Refuses a game that loads but that the page could not carry.
pub(super) fn check_fits(game: &Game) -> Result<(), ApiError> {
    let board = game.board();
    if [board.lowest(), board.goal()].iter().any(|square| square.number().unsigned_abs() > MAX_SQUARE) {
        return Err(ApiError::refused(format!("the page cannot show squares beyond ±{}", grouped(MAX_SQUARE))));
    }
    check_length(game.source().text())
}

pub(super) fn check_length(text: &str) -> Result<(), ApiError> {
    if text.len() > MAX_RULES_BYTES {
        let message = format!("the rules file is over the page's limit of {} MiB", MAX_RULES_BYTES >> 20);
        return Err(ApiError::new(ErrorCode::TooLarge, message));
    }
    Ok(())
}
