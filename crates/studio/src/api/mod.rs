//! Version 1 of the JSON interface: a route and a request in, an answer out.
//!
//! Every request carries the rules or the save that it is about. Nothing here does I/O, reads a clock or draws on the
//! system's randomness, so the same code can stand behind HTTP or run in a browser.

mod budget;
mod cache;
mod catalog;
mod context;
mod description;
mod design;
mod error;
mod hints;
mod invent;
mod outlook;
mod play;
mod request;
mod routes;
mod standing;
mod strategies;

use dicerace_core::rules::{Game, Watch};

pub use self::budget::Budget;
use self::cache::Caches;
use self::catalog::Catalog;
use self::context::Context;
pub use self::error::{ApiError, ErrorCode};
pub use self::request::JsonAnswer;
pub use self::routes::{JobKind, Route};

/// The interface. It remembers the games that it has loaded and solved, which changes no answer but its cost.
pub struct Api {
    catalog: Catalog,
    caches: Caches,
}

impl Api {
    /// An interface that offers `featured` and the built-ins. Fails, saying why, if the page cannot take that game.
    pub fn new(featured: Option<&Game>) -> Result<Self, String> {
        Ok(Self { catalog: Catalog::new(featured).map_err(|error| error.message)?, caches: Caches::new() })
    }

    /// Answers a request, which is JSON. `entropy` is random bits, for a game that is started without a seed.
    pub fn answer(&self, route: Route, request: &[u8], budget: &Budget, watch: &dyn Watch, entropy: u64) -> JsonAnswer {
        (route.handler)(request, &Context { catalog: &self.catalog, caches: &self.caches, budget, watch, entropy })
    }
}
