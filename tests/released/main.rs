//! What the manual of a released version shows, which must go on working: its commands, fields and seeded games.
#![cfg(feature = "cli")]

mod commands;
#[path = "../common/mod.rs"]
mod common;
