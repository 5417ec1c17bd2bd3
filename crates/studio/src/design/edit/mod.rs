//! Changes to a rules file that keep its comments and layout.

mod document;
mod error;
mod jumps;
mod squares;
mod trim;
mod values;

pub use error::EditError;
pub(crate) use error::reload;
pub use jumps::{Jump, add_jump, is_movable, remove_jump, replace_jumps};
pub use squares::{SquareDesign, set_square, with_catch_all};
pub use trim::trim;
pub use values::{TextKey, lists, set_dice, set_text, set_value, text_of, with_settings};
