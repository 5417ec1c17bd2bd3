//! Making games: editing a rules file, sweeping its settings, asking about a board and inventing one.

pub mod duration;
pub mod edit;
pub mod invent;
pub(crate) mod layout;
pub mod questions;
pub mod sweep;
