//! Dice races along a numbered track: load a rules file, then play it, solve it or sample it.
//!
//! A [`Game`] is checked rules, and a [`Race`] is a game in progress. [`analyze`], [`check`] and [`simulate()`] answer a
//! designer's questions. Nothing here does I/O, and all randomness comes from a seed.
//!
//! ```
//! use dicerace::{Bots, Game, Options, Race, Setup, Source, Unwatched, analyze};
//!
//! let rules = r#"
//!     [board]
//!     goal = 20
//!
//!     [[rules]]
//!     name = "ladder"
//!     jumps = { 3 = 11 }
//! "#;
//! let game = Game::load(Source::new("ladder.toml", rules), &[])?;
//! let mut race = Race::new(game, &Setup::new().seats(2).seed(7))?;
//!
//! let odds = analyze(&race, &Options::new(), &Unwatched)?;
//! assert!(odds.wins()[0] > odds.wins()[1]);
//!
//! let mut bots = Bots::new();
//! while !race.status().is_over() {
//!     let event = race.make_move(&mut bots)?;
//!     println!("seat {} is on {}", event.seat().number(), event.to());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(feature = "cli")]
mod web;

pub use dicerace_core::play::{
    AtRandom, Choice, Chooser, Event, Generator, PlayError, Race, Roll, SaveError, Setup, SetupError,
};
pub use dicerace_core::rules::{
    ActionId, Fault, Game, Move, MoveError, Place, RuleId, RulesError, Seat, Setting, Source, Square, Standings,
    Status, Throw, TokenMove, Unwatched, Watch,
};
pub use dicerace_solve::analysis::{
    Analysis, AnalysisError, Bots, Finding, Hint, Impact, Level, Options, RuleImpact, Turns, WinChance, analyze, check,
    final_values, impact,
};
pub use dicerace_solve::simulate::{Drama, Estimate, Sample, Sampling, simulate};

/// The manual's examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
