//! What only the command prints: text in lines of a terminal's width.

pub(crate) mod analysis;
mod departures;
pub(crate) mod hint;
mod histogram;
pub(crate) mod impact;
pub(crate) mod recap;
pub(crate) mod sample;
pub(crate) mod sweep;
pub(crate) mod track;
