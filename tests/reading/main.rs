//! Grading programs in memory, which costs far less than running them.
#![cfg(feature = "cli")]

mod changes;
mod decks;
mod dialogues;
mod experiments;
mod fake;
mod faults;
mod rivals;
mod student;
mod trials;
mod watching;
