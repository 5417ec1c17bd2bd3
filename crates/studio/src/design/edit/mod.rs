//! Changes to a rules file that keep its comments and layout.

mod document;
mod jumps;
mod squares;
mod trim;
mod values;

use dicerace_core::rules::text::quoted;
use dicerace_core::rules::{Fault, Game, Source, Square, Watch};
pub use jumps::{Jump, add_jump, is_movable, remove_jump, replace_jumps};
pub use squares::{SquareDesign, set_square, with_catch_all};
pub use trim::trim;
pub use values::{TextKey, lists, set_dice, set_text, set_value, text_of, with_settings};

/// Why a change cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("the file cannot be edited this way until its syntax is mended")]
    Syntax,
    #[error("{} takes a whole number", quoted(.0))]
    NotANumber(String),
    #[error("{} takes whole numbers with commas between them", quoted(.0))]
    NotAList(String),
    #[error("this game has no constant {}", quoted(.0))]
    NoConstant(String),
    #[error("this game has no action {}", quoted(.0))]
    NoAction(String),
    #[error("square {0} is off the board")]
    OffBoard(Square),
    #[error("no jump can leave the goal, where the game has already ended")]
    FromGoal,
    #[error("nothing can happen on the goal, where the game has already ended")]
    OnGoal,
    #[error("a jump needs two different squares")]
    SameSquare,
    #[error("square {square} already has the rule {}", quoted(rule))]
    Taken { square: Square, rule: String },
    #[error("no listed jump leaves square {0}")]
    NoJump(Square),
    #[error("a chance square needs from 2 to 20 cards")]
    Cards,
    #[error("nothing lies off the board")]
    NothingToDrop,
    #[error("that would break the game: {0}")]
    Breaks(String),
}

/// The game in an edited version of `game`'s file.
pub(crate) fn reload(game: &Game, text: &str, watch: &dyn Watch) -> Result<Game, EditError> {
    Game::load_watched(Source::new(game.source().name(), text), &[], watch)
        .map_err(|error| EditError::Breaks(error.faults().first().map_or("", Fault::message).to_owned()))
}
