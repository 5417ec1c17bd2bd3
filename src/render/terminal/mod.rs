//! What only the command prints: text in lines of a terminal's width.

pub(crate) mod analysis;
mod departures;
pub(crate) mod hint;
mod histogram;
pub(crate) mod impact;
mod lines;
pub(crate) mod recap;
pub(crate) mod sample;
pub(crate) mod sweep;
pub(crate) mod track;

pub(crate) use lines::{WIDTH, paragraph, wrap};
