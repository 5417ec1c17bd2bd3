//! Games, boards and results as text, SVG and HTML.

pub(crate) mod dialogue;
pub(crate) mod duel;
#[cfg(feature = "cli")]
pub(crate) mod grade;
#[cfg(feature = "cli")]
pub(crate) mod handout;
pub(crate) mod invention;
pub(crate) mod keys;
pub(crate) mod numbers;
pub(crate) mod picture;
pub(crate) mod questions;
pub(crate) mod route;
#[cfg(feature = "cli")]
pub(crate) mod schema;
pub(crate) mod special;
pub(crate) mod strategy;
mod summary;
#[cfg(feature = "cli")]
pub(crate) mod terminal;
pub(crate) mod words;
