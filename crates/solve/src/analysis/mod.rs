//! Solving a game without sampling: how long it lasts, who wins, how best to play, and what is wrong with it.
//!
//! A [`Policy`] turns the move table into a Markov chain, over states for one token or over whole positions for
//! tokens that interact. The graph decides what can finish, `linear` solves for the rest, and a residual bounds the error.

mod bots;
mod chain;
mod deadlocks;
mod dense;
mod distinct;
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
mod lone_positions;
mod lookahead;
mod method;
mod options;
mod policy;
mod policy_cache;
mod profile;
mod result;
mod rounds;
mod shortest;
mod solution;
mod space;
mod usage;
mod visits;

pub use bots::Bots;
pub(crate) use deadlocks::Deadlocks;
pub(crate) use duel::Purpose;
pub use duel::{Departure, Duel, Lineup, Manner, SolutionStore, has_kept_solution, keep_solutions_in, kept_bytes};
pub use error::{AnalysisError, optional};
pub use findings::{Finding, Level, check, unchained_jumps};
pub use hint::{Hint, WinChance};
pub use impact::{Impact, RuleImpact, impact};
pub use length::Lengths;
pub use lookahead::Lookahead;
pub use method::analyze;
pub use options::Options;
pub use policy::Policy;
pub use profile::Profile;
pub use result::{Analysis, Method, Turns};
pub use visits::final_values;
