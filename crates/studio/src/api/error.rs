//! Why a request gets no answer, in the one form that every route uses.

use std::fmt::Display;

use dicerace_core::play::{PlayError, RollError, SaveError, SetupError};
use dicerace_core::rules::{Fault, RulesError};
use dicerace_solve::analysis::AnalysisError;
use serde::Serialize;
use serde_json::json;

use crate::design::edit::EditError;

/// The kind of an error, for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    /// Not JSON, or not this route's fields.
    BadRequest,
    /// From another site, or to another host name.
    Forbidden,
    /// No such route.
    NotFound,
    /// A GET for a POST, or the like.
    WrongMethod,
    /// Over a limit on size.
    TooLarge,
    /// The rules file does not load.
    BadRules,
    /// The request is well formed, but cannot be done with this game.
    Refused,
    /// Over the time limit.
    TooSlow,
    /// A fault of dicerace.
    Internal,
}

/// Why a request gets no answer.
#[derive(Debug, Serialize)]
pub struct ApiError {
    pub code: ErrorCode,
    pub(super) message: String,
    faults: Vec<Fault>,
    /// Whether a larger [`Budget`](super::Budget) might get an answer.
    #[serde(skip)]
    pub is_over_budget: bool,
}

impl ApiError {
    /// An error with no faults of a rules file.
    pub fn new(code: ErrorCode, message: impl Display) -> Self {
        Self { code, message: message.to_string(), faults: Vec::new(), is_over_budget: false }
    }

    pub(super) fn refused(message: impl Display) -> Self {
        Self::new(ErrorCode::Refused, message)
    }

    pub(super) fn over_budget(message: impl Display) -> Self {
        Self { is_over_budget: true, ..Self::refused(message) }
    }

    pub(super) fn too_large_to_load() -> Self {
        Self::over_budget(
            "this game needs more memory to load than the page may use; the `dicerace` command has no such limit",
        )
    }

    /// The JSON to send in place of an answer.
    pub fn to_json(&self) -> String {
        json!({ "error": self }).to_string()
    }
}

impl From<RulesError> for ApiError {
    fn from(error: RulesError) -> Self {
        let first = error.faults().first().map_or("", Fault::message);
        Self {
            faults: error.faults().into(),
            ..Self::new(ErrorCode::BadRules, format!("the rules do not load: {first}"))
        }
    }
}

impl From<SaveError> for ApiError {
    fn from(error: SaveError) -> Self {
        Self::refused(format!("cannot resume this game: {error}"))
    }
}

impl From<AnalysisError> for ApiError {
    fn from(error: AnalysisError) -> Self {
        Self { is_over_budget: matches!(error, AnalysisError::TooLarge { .. }), ..Self::refused(error) }
    }
}

macro_rules! refused {
    ($($error:ty),*) => {
        $(impl From<$error> for ApiError {
            fn from(error: $error) -> Self {
                Self::refused(error)
            }
        })*
    };
}

refused!(EditError, SetupError, PlayError, RollError);
