//! Games, boards and results as text, SVG and HTML.

pub(crate) mod beats;
pub mod dialogue;
pub mod duel;
pub mod invention;
pub mod lines;
mod lost_throw;
pub mod numbers;
pub mod picture;
pub(crate) mod preview;
pub mod questions;
pub mod route;
pub mod schema;
pub mod special;
mod story;
pub mod strategy;
pub mod summary;
pub mod words;
