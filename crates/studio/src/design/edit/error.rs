//! Why an edit fails.

use dicerace_core::rules::text::quoted;
use dicerace_core::rules::{Fault, Game, Source, Square, Watch};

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

/// Loads an edited version of `game`'s file, and fails if the edit has broken it.
pub(crate) fn reload(game: &Game, text: &str, watch: &dyn Watch) -> Result<Game, EditError> {
    Game::load_watched(Source::new(game.source().name(), text), &[], watch)
        .map_err(|error| EditError::Breaks(error.faults().first().map_or("", Fault::message).to_owned()))
}
