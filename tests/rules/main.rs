//! Rules files: what they mean, and how their faults are told.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod faults;
mod files;
mod findings;
mod keys;
mod mechanics;
mod moves;
mod recipes;
mod tokens;
mod words;
