//! Reading a request, which carries a whole rules file or saved game, and writing its answer.

use dicerace_core::rules::text::grouped;
use dicerace_core::rules::{Game, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::{ApiError, ErrorCode};
use crate::design::edit::with_settings;

/// Small enough that a save, which holds the rules, still fits in a request.
const MAX_RULES_BYTES: usize = 1 << 20;
/// JavaScript rounds whole numbers beyond this.
const MAX_SQUARE: u64 = (1 << 53) - 1;

/// JSON text, or why there is none.
pub type JsonAnswer = Result<String, ApiError>;

pub(super) fn read<Request: DeserializeOwned>(request: &[u8]) -> Result<Request, ApiError> {
    serde_json::from_slice(request).map_err(|error| {
        let fault = if error.is_data() { "does not have this route's fields" } else { "is not JSON" };
        ApiError::new(ErrorCode::BadRequest, format!("the request {fault}: {error}"))
    })
}

pub(super) fn written(answer: &impl Serialize) -> JsonAnswer {
    serde_json::to_string(answer).map_err(|error| ApiError::new(ErrorCode::Internal, error))
}

/// The text of a rules file, as requests and answers carry it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RulesText {
    /// Only a label: no file of this name is ever opened.
    #[serde(default = "unnamed")]
    pub name: String,
    pub text: String,
}

impl RulesText {
    /// A game's file with its settings written in. Its folders are left out of the name, since they may be private.
    pub fn of(game: &Game) -> Self {
        let name = game.source().name().rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        Self { name, text: with_settings(game) }
    }

    pub fn source(&self) -> Source {
        Source::new(&self.name, &self.text)
    }
}

fn unnamed() -> String {
    "game.toml".to_owned()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RulesRequest {
    pub rules: RulesText,
}

/// A game in progress, and perhaps a choice in it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChoiceRequest {
    pub save: String,
    pub action: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SaveRequest {
    pub save: String,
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
