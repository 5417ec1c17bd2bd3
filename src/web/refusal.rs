//! Why a request gets no answer, in the one form that every route uses.

use std::fmt::Display;

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::json;

use super::MAX_REQUEST_BYTES;
use crate::analysis::AnalysisError;
use crate::play::{PlayError, RollError, SaveError, SetupError};
use crate::rules::{Fault, RulesError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Code {
    BadRequest,
    Forbidden,
    NotFound,
    WrongMethod,
    TooLarge,
    /// The rules file does not load.
    BadRules,
    /// The request is well formed, but cannot be done with this game.
    Refused,
    TooSlow,
    Internal,
}

impl Code {
    fn status(self) -> StatusCode {
        match self {
            Self::BadRequest => StatusCode::BAD_REQUEST,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::BadRules | Self::Refused => StatusCode::UNPROCESSABLE_ENTITY,
            Self::TooSlow => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Refusal {
    pub code: Code,
    pub message: String,
    faults: Vec<Fault>,
}

impl Refusal {
    pub fn new(code: Code, message: impl Display) -> Self {
        Self { code, message: message.to_string(), faults: Vec::new() }
    }

    pub fn refused(message: impl Display) -> Self {
        Self::new(Code::Refused, message)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.code.status(), Json(json!({ "error": self }))).into_response()
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Self {
        if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE {
            Self::new(Code::TooLarge, format!("the request is over the limit of {} MiB", MAX_REQUEST_BYTES >> 20))
        } else {
            Self::new(Code::BadRequest, rejection.body_text())
        }
    }
}

impl From<RulesError> for Refusal {
    fn from(error: RulesError) -> Self {
        let first = error.faults().first().map_or("", Fault::message);
        Self { code: Code::BadRules, message: format!("the rules do not load: {first}"), faults: error.faults().into() }
    }
}

impl From<SaveError> for Refusal {
    fn from(error: SaveError) -> Self {
        Self::refused(format!("cannot resume this game: {error}"))
    }
}

macro_rules! refused {
    ($($error:ty),*) => {
        $(impl From<$error> for Refusal {
            fn from(error: $error) -> Self {
                Self::refused(error)
            }
        })*
    };
}

refused!(AnalysisError, SetupError, PlayError, RollError);
