//! Dice races along a numbered track.

// The command uses parts of the engine that the library does not export.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod grade;
mod play;
#[cfg(feature = "cli")]
mod render;
mod rules;
mod simulate;
#[cfg(feature = "cli")]
mod web;

pub use analysis::{Analysis, AnalysisError, Bots, Finding, Level, Options, Turns, analyze, check};
pub use play::{
    AtRandom, Choice, Chooser, Event, Generator, PlayError, Player, Race, Roll, RollError, SaveError, Setup,
    SetupError, Strategy,
};
pub use rules::{
    Action, ActionId, Board, Fault, Game, Meeting, Miss, Move, MoveError, Occupied, Overshoot, Place, Rule, RuleId,
    RulesError, Seat, Setting, SettingError, Source, Square, Status, Step, Throw, Unwatched, Watch,
};
pub use simulate::{Sample, Sampling, simulate};
