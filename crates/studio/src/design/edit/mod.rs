//! Changes to a rules file that keep its comments and layout.

mod document;
mod error;
mod jumps;
mod squares;
mod trim;
mod values;

pub use error::EditError;
pub(crate) use error::reload;
pub(crate) use jumps::{NewJump, add_jump, chains, is_movable, remove_jump, replace_jumps, set_chains};
pub(crate) use squares::{SquareDesign, set_square, with_catch_all};
pub(crate) use trim::trim;
pub use values::with_settings;
pub(crate) use values::{TextKey, lists, set_deck, set_dice, set_text, set_value, text_of};
