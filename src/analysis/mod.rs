//! Solving a game without sampling: how long it lasts, who wins, how best to play, and what is wrong with it.
//!
//! A [`Plan`] turns the move table into a Markov chain, over squares for one token or over whole positions for
//! tokens that interact. The graph decides what can finish, `linear` solves for the rest, and a residual bounds the error.

mod advice;
mod chain;
mod error;
mod exact;
mod fastest;
mod findings;
mod flow;
mod joint;
mod length;
mod linear;
mod method;
mod model;
mod plan;
mod result;
mod rounds;
mod solution;

pub use advice::Bots;
pub use error::AnalysisError;
pub use findings::{Finding, Level, check};
pub use method::{Options, analyze};
pub use result::{Analysis, Turns};

pub(crate) use advice::Prospect;
pub(crate) use joint::Deadlocks;
pub(crate) use length::Lengths;
pub(crate) use plan::{Plan, Plans};
pub(crate) use result::{Leg, Method};
