//! The rules file, positions and moves, and a game in progress with its saved form. Nothing here does I/O.

pub mod play;
pub mod rules;
