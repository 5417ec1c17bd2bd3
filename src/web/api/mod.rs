//! Version 1 of the JSON interface. Every request carries the rules or the save that it is about.

mod design;
mod outlook;
mod play;
mod shelf;
mod subject;

use std::sync::Arc;

use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::header;
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use shelf::Shelf;

use super::refusal::Refusal;
use super::work::{Lane, Workers};
use crate::rules::Watch;

type Answer = Result<Value, Refusal>;

pub(super) fn routes(shelf: Shelf, workers: Workers) -> Router {
    Router::new()
        .route("/games", get(async move || Json(shelf)))
        .route("/describe", job(Lane::Play, design::describe))
        .route("/edit", job(Lane::Play, design::edit))
        .route("/start", job(Lane::Play, play::start))
        .route("/resume", job(Lane::Play, play::resume))
        .route("/restart", job(Lane::Play, play::restart))
        .route("/move", job(Lane::Play, play::make_move))
        .route("/hint", job(Lane::Solve, outlook::hint))
        .route("/check", job(Lane::Solve, outlook::check))
        .route("/analyze", job(Lane::Solve, outlook::analyze))
        .route("/simulate", job(Lane::Sample, outlook::simulate))
        .with_state(Arc::new(workers))
}

/// A route that reads a JSON request and has it answered by a worker.
fn job<Request: DeserializeOwned + Send + 'static>(
    lane: Lane,
    answer: fn(Request, &dyn Watch) -> Answer,
) -> MethodRouter<Arc<Workers>> {
    post(async move |State(workers): State<Arc<Workers>>, request: Result<Json<Request>, JsonRejection>| {
        let Json(request) = request?;
        let body = workers.run(lane, move |watch| Ok(answer(request, watch)?.to_string())).await?;
        Ok::<_, Refusal>(([(header::CONTENT_TYPE, "application/json")], body))
    })
}
