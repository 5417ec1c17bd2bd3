//! Solving a game without sampling: how long it lasts, who wins, how best to play, and what is wrong with it.
//!
//! A [`Policy`] turns the move table into a Markov chain, over states for one token or over whole positions for
//! tokens that interact. The graph decides what can finish, `linear` solves for the rest, and a residual bounds the error.

mod bots;
mod chain;
mod dense;
mod duel;
mod error;
mod exact;
mod fastest;
mod findings;
mod flow;
mod hint;
mod impact;
mod joint;
mod json;
mod length;
mod linear;
mod lone;
mod method;
mod policy;
mod profile;
mod result;
mod rounds;
mod solution;
mod space;
mod tail;
mod usage;
mod visits;

pub use bots::Bots;
pub use error::AnalysisError;
pub use findings::{Finding, Level, check};
pub use hint::{Hint, WinChance};
pub use impact::{Impact, RuleImpact, impact};
pub use method::{Options, analyze};
pub use result::{Analysis, Turns};

#[cfg(feature = "cli")]
pub(crate) use duel::{Departure, Manner};
#[cfg(feature = "api")]
pub(crate) use duel::{Duel, Lineup};
#[cfg(feature = "api")]
pub(crate) use findings::unchained_jumps;
pub(crate) use joint::Deadlocks;
pub(crate) use length::Lengths;
#[cfg(feature = "api")]
pub(crate) use method::optional;
pub(crate) use policy::Policy;
pub(crate) use profile::Profile;
#[cfg(feature = "cli")]
pub(crate) use result::Method;
