//! Every route, and the function that answers it. `docs/web-api.md` has their fields.

use dicerace_solve::analysis::AnalysisError;
use serde_json::json;

use self::JobKind::{Move, Open, Solve};
use super::context::Context;
use super::request::{JsonAnswer, read, written};
use super::{design, hints, invent, outlook, play};
use crate::render::schema::key_help;

/// The kind of work that a route does, by which a server can queue it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    /// Moves and hints, which a player is waiting for.
    Move,
    /// Loading, drawing and editing.
    Open,
    /// Solving, sampling and inventing.
    Solve,
}

type Handler = fn(&[u8], &Context) -> JsonAnswer;

#[derive(Clone, Copy)]
pub struct Route {
    pub name: &'static str,
    pub kind: JobKind,
    pub takes_request: bool,
    pub(super) handler: Handler,
}

impl Route {
    pub const ALL: [Self; 19] = [
        get("games", |_, context| Ok(context.catalog.json().to_owned())),
        get("keys", |_, _| written(&json!({ "keys": key_help() }))),
        post("describe", Open, |body, context| design::describe(read(body)?, context)),
        post("edit", Open, |body, context| design::edit(read(body)?, context)),
        post("square", Open, |body, context| design::square(read(body)?, context)),
        post("rules", Open, |body, context| design::rules(read(body)?, context)),
        post("start", Open, |body, context| play::start(read(body)?, context)),
        post("resume", Open, |body, context| play::resume(read(body)?, context)),
        post("restart", Open, |body, context| play::restart(read(body)?, context)),
        post("move", Move, |body, context| play::make_move(read(body)?, context)),
        post("hint", Move, |body, context| hints::hint(read(body)?, context)),
        post("duel", Solve, |body, context| hints::duel(read(body)?, context)),
        post("check", Solve, |body, context| outlook::check(read(body)?, context)),
        post("analyze", Solve, |body, context| outlook::analyze(read(body)?, context)),
        post("simulate", Solve, |body, context| unless_stopped(outlook::simulate(read(body)?, context), context)),
        post("questions", Solve, |body, context| unless_stopped(outlook::questions(read(body)?, context), context)),
        post("report", Solve, |body, context| unless_stopped(outlook::report(read(body)?, context), context)),
        post("sheet", Solve, |body, context| unless_stopped(design::sheet(read(body)?, context), context)),
        post("invent", Solve, |body, context| unless_stopped(invent::invent(read(body)?, context), context)),
    ];
}

const fn get(name: &'static str, handler: Handler) -> Route {
    Route { name, kind: Open, takes_request: false, handler }
}

const fn post(name: &'static str, kind: JobKind, handler: Handler) -> Route {
    Route { name, kind, takes_request: true, handler }
}

/// A sample that is stopped gives the games so far, which would pass for a whole answer.
fn unless_stopped(answer: JsonAnswer, context: &Context) -> JsonAnswer {
    if context.watch.cancelled() { Err(AnalysisError::Cancelled.into()) } else { answer }
}
