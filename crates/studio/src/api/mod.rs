//! Version 1 of the JSON interface: a route and a request in, an answer out.
//!
//! Every request carries the rules or the save that it is about. Nothing here does I/O, reads a clock or draws on the
//! system's randomness, so the same code can stand behind HTTP or run in a browser.

mod budget;
mod cache;
mod catalog;
mod context;
mod design;
mod duel;
mod error;
mod good_bot;
mod hint;
mod input;
mod invent;
mod json;
mod odds;
mod outlook;
mod paper;
mod play;
mod standing;

pub use budget::Budget;
pub use catalog::Catalog;
use dicerace_core::rules::Watch;
use dicerace_solve::analysis::AnalysisError;
pub use error::{ApiError, ErrorCode};
pub use json::Answer;
use serde_json::json;

use self::cache::Caches;
use self::context::Context;
use self::json::{read, written};
use crate::render::keys;

/// Something that can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The games on offer. Like [`Self::Keys`], it reads no request.
    Games,
    /// A game's rules in words, and its board.
    Describe,
    /// One change to a rules file.
    Edit,
    /// The rules file inside a saved game.
    Rules,
    /// A new game.
    Start,
    /// A saved game.
    Resume,
    /// A saved game, from its beginning.
    Restart,
    /// One move or missed turn.
    Move,
    /// What each action is worth.
    Hint,
    /// Each choice's chance of winning under perfect play.
    Duel,
    /// Faults of design.
    Check,
    /// How a game will go, solved.
    Analyze,
    /// How a game will go, sampled.
    Simulate,
    /// Help on each key of a rules file.
    Keys,
    /// What one square does.
    Square,
    /// A board of a wanted length.
    Invent,
    /// What each rule does to the length, how exciting the game is, and what would make it fair.
    Questions,
    /// The report, as a page of HTML.
    Report,
    /// The board to print.
    Sheet,
}

impl Route {
    /// Every route, with its name in an address.
    pub const ALL: [(&str, Self); 19] = [
        ("games", Self::Games),
        ("describe", Self::Describe),
        ("edit", Self::Edit),
        ("rules", Self::Rules),
        ("start", Self::Start),
        ("resume", Self::Resume),
        ("restart", Self::Restart),
        ("move", Self::Move),
        ("hint", Self::Hint),
        ("duel", Self::Duel),
        ("check", Self::Check),
        ("analyze", Self::Analyze),
        ("simulate", Self::Simulate),
        ("keys", Self::Keys),
        ("square", Self::Square),
        ("invent", Self::Invent),
        ("questions", Self::Questions),
        ("report", Self::Report),
        ("sheet", Self::Sheet),
    ];

    /// Whether it has a request to read.
    pub fn takes_request(self) -> bool {
        !matches!(self, Self::Games | Self::Keys)
    }

    fn may_sample(self) -> bool {
        matches!(self, Self::Simulate | Self::Questions | Self::Invent | Self::Report | Self::Sheet)
    }
}

/// What the host provides for one request.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    /// What the work may cost.
    pub budget: &'a Budget,
    /// Stops the work.
    pub watch: &'a dyn Watch,
    /// Random bits, for a game that is started without a seed.
    pub entropy: u64,
}

/// The interface. It remembers the games that it has loaded and solved, which changes no answer but its cost.
#[derive(Debug)]
pub struct Api {
    catalog: Catalog,
    caches: Caches,
}

impl Api {
    /// An interface that offers these games.
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, caches: Caches::new() }
    }

    /// Answers a request, which is JSON.
    ///
    /// # Errors
    ///
    /// If the request is malformed, cannot be done with its game, is over the budget or is stopped.
    pub fn answer(&self, route: Route, request: &[u8], Resources { budget, watch, entropy }: Resources) -> Answer {
        let context = &Context { caches: &self.caches, budget, watch };
        let answer = match route {
            Route::Games => written(&self.catalog.to_json()),
            Route::Describe => design::describe(read(request)?, context),
            Route::Edit => design::edit(read(request)?, context),
            Route::Rules => design::rules(read(request)?, context),
            Route::Start => play::start(read(request)?, entropy, context),
            Route::Resume => play::resume(read(request)?, context),
            Route::Restart => play::restart(read(request)?, context),
            Route::Move => play::make_move(read(request)?, context),
            Route::Hint => hint::hint(read(request)?, context),
            Route::Duel => duel::chances(read(request)?, context),
            Route::Check => outlook::check(read(request)?, context),
            Route::Analyze => outlook::analyze(read(request)?, context),
            Route::Simulate => outlook::simulate(read(request)?, context),
            Route::Keys => written(&json!({ "keys": keys::help() })),
            Route::Square => design::square(read(request)?, context),
            Route::Invent => invent::invent(read(request)?, entropy, context),
            Route::Questions => outlook::questions(read(request)?, context),
            Route::Report => paper::report(read(request)?, context),
            Route::Sheet => paper::sheet(read(request)?, context),
        };
        // A sample that is stopped gives the games so far, which would pass for a whole answer.
        if route.may_sample() && watch.cancelled() { Err(AnalysisError::Cancelled.into()) } else { answer }
    }
}

#[cfg(test)]
mod tests;
