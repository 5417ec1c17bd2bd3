//! Solving and sampling: `analyze`, `check`, `sweep` and `simulate`.

#![cfg(feature = "cli")]

mod advice;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod dense;
mod duel;
mod hard_games;
mod invent;
mod naive;
mod properties;
mod questions;
mod ties;
mod tokens;
