//! Reading a request and writing its answer.

use serde::de::DeserializeOwned;

use super::error::{ApiError, ErrorCode};

/// JSON text, or why there is none.
pub type Answer = Result<String, ApiError>;

pub(super) fn read<Request: DeserializeOwned>(request: &[u8]) -> Result<Request, ApiError> {
    serde_json::from_slice(request).map_err(|error| {
        let fault = if error.is_data() { "does not have this route's fields" } else { "is not JSON" };
        ApiError::new(ErrorCode::BadRequest, format!("the request {fault}: {error}"))
    })
}

pub(super) fn written(answer: &impl serde::Serialize) -> Answer {
    serde_json::to_string(answer).map_err(|error| ApiError::new(ErrorCode::Internal, error))
}
