//! The JSON interface over HTTP: reading a request, having it answered and sending the answer.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Bytes, HttpBody};
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use dicerace_core::rules::Watch;
use dicerace_core::rules::text::counted;
use dicerace_studio::api::{Api, ApiError, ErrorCode, JsonAnswer, Route};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::connection::BODY_TIMEOUT;
use super::scheduler::Scheduler;

const MAX_REQUEST_BYTES: usize = 4 << 20;
/// A body up to this size counts against no quota, since the limit on connections already bounds their total.
const SMALL_BODY_BYTES: usize = 32 << 10;
/// The larger requests of each route share this much memory, so that a flood on one route holds up no other.
const REQUEST_QUOTA_BYTES: usize = 2 * MAX_REQUEST_BYTES;
/// The larger answers that clients have not read yet share this much memory.
const ANSWER_QUOTA_BYTES: usize = 96 << 20;

struct Server {
    api: Api,
    scheduler: Scheduler,
    answer_quota: Arc<Semaphore>,
    time_limit: Duration,
}

pub(super) fn routes(api: Api, time_limit: Duration) -> Router {
    let answer_quota = Arc::new(Semaphore::new(ANSWER_QUOTA_BYTES));
    let server = Arc::new(Server { api, scheduler: Scheduler::new(), answer_quota, time_limit });
    let mut router = Router::new();
    for route in Route::ALL {
        let (server, quota) = (Arc::clone(&server), Arc::new(Semaphore::new(REQUEST_QUOTA_BYTES)));
        let method = if route.takes_request { MethodFilter::POST } else { MethodFilter::GET };
        let handler = async move |request| respond(server, route, quota, request).await.unwrap_or_else(refusal);
        router = router.route(&format!("/{}", route.name), on(method, handler));
    }
    router.layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
}

async fn respond(
    server: Arc<Server>,
    route: Route,
    quota: Arc<Semaphore>,
    request: Request,
) -> Result<Response, ApiError> {
    if route.takes_request && !is_json(request.headers()) {
        return Err(ApiError::new(ErrorCode::BadRequest, "a request needs `Content-Type: application/json`"));
    }
    let answer = timeout(server.time_limit, answer(&server, route, quota, request)).await.map_err(|_| {
        let limit = counted(server.time_limit.as_secs(), "second");
        ApiError::new(ErrorCode::TooSlow, format!("this took over the limit of {limit}; --time-limit raises it"))
    })?;
    // An error can be large too, since it may quote the request.
    let (status, text) = answer.map_or_else(|error| (status(&error), error.to_json()), |text| (StatusCode::OK, text));

    let busy = |_| ApiError::new(ErrorCode::TooSlow, "the server has no room to send so large an answer");
    let quota = Arc::clone(&server.answer_quota).try_acquire_many_owned(permits_for(text.len())).map_err(busy)?;
    Ok(json_response(status, Bytes::from_owner(ReservedBytes { bytes: text.into(), _permit: quota })))
}

async fn answer(server: &Arc<Server>, route: Route, quota: Arc<Semaphore>, request: Request) -> JsonAnswer {
    let (shared, body) = (Arc::clone(server), read_body(request, quota).await?);
    let entropy =
        getrandom::u64().map_err(|error| ApiError::new(ErrorCode::Internal, format!("cannot pick a seed: {error}")))?;
    let job = move |budget: &_, watch: &dyn Watch| shared.api.answer(route, body.as_ref(), budget, watch, entropy);
    server.scheduler.run(route.kind, Arc::new(job)).await
}

/// A body that holds its share of a quota until it is dropped.
struct ReservedBytes {
    bytes: Bytes,
    _permit: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for ReservedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

fn permits_for(bytes: usize) -> u32 {
    if bytes > SMALL_BODY_BYTES { bytes.try_into().unwrap_or(u32::MAX) } else { 0 }
}

async fn read_body(request: Request, quota: Arc<Semaphore>) -> Result<ReservedBytes, ApiError> {
    let announced = request.body().size_hint().upper().unwrap_or(u64::MAX).min(MAX_REQUEST_BYTES as u64);
    let quota = quota.acquire_many_owned(permits_for(announced as usize)).await.expect("the semaphore is never closed");
    match timeout(BODY_TIMEOUT, Bytes::from_request(request, &())).await {
        Ok(Ok(bytes)) => Ok(ReservedBytes { bytes, _permit: quota }),
        Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            let message = format!("the request is over the limit of {} MiB", MAX_REQUEST_BYTES >> 20);
            Err(ApiError::new(ErrorCode::TooLarge, message))
        }
        Ok(Err(rejection)) => Err(ApiError::new(ErrorCode::BadRequest, rejection.body_text())),
        Err(_) => {
            let message = format!("the request did not arrive within {} seconds", BODY_TIMEOUT.as_secs());
            Err(ApiError::new(ErrorCode::TooSlow, message))
        }
    }
}

/// Another site cannot send this type without a CORS preflight, which the server never grants.
fn is_json(headers: &HeaderMap) -> bool {
    let media_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()?.parse().ok());
    media_type.is_some_and(|media_type: mime::Mime| {
        media_type.type_() == mime::APPLICATION && media_type.suffix().unwrap_or(media_type.subtype()) == mime::JSON
    })
}

fn json_response(status: StatusCode, body: Bytes) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body).into_response()
}

fn status(error: &ApiError) -> StatusCode {
    match error.code {
        ErrorCode::BadRequest => StatusCode::BAD_REQUEST,
        ErrorCode::Forbidden => StatusCode::FORBIDDEN,
        ErrorCode::NotFound => StatusCode::NOT_FOUND,
        ErrorCode::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
        ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        ErrorCode::BadRules | ErrorCode::Refused => StatusCode::UNPROCESSABLE_ENTITY,
        ErrorCode::TooSlow => StatusCode::SERVICE_UNAVAILABLE,
        ErrorCode::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

pub(super) fn refusal(error: ApiError) -> Response {
    json_response(status(&error), error.to_json().into())
}
