//! The rules of a game: its file, the checked [`Game`], one move and one turn.

mod action;
mod board;
mod chance;
mod concern;
mod dice;
mod expr;
mod failure;
mod fault;
mod file;
mod game;
pub(crate) mod graph;
mod ids;
mod labels;
mod load;
mod movement;
mod outcome;
mod part;
mod paths;
mod position;
mod resolve;
mod rule;
mod setting;
mod source;
mod state;
mod story;
mod table;
mod template;
pub(crate) mod text;
mod variable;
mod watch;
mod wording;

pub use action::Action;
pub use board::{Board, Occupied, Overshoot};
pub use dice::Throw;
pub use fault::{Fault, Place, RulesError};
pub use game::Game;
pub use ids::{ActionId, RuleId, Seat, Square};
pub use position::{Meeting, Miss, Status};
pub use resolve::MoveError;
pub use rule::Rule;
pub use setting::{Setting, SettingError};
pub use source::Source;
pub use story::{Move, Step};
pub use variable::Variable;
pub use watch::{Unwatched, Watch};

pub(crate) use chance::{Input, Need};
pub(crate) use concern::Concern;
#[cfg(feature = "grade")]
pub(crate) use dice::Detail;
pub(crate) use dice::{Dice, MAX_WEIGHT, common_multiple};
pub(crate) use expr::Values;
#[cfg(feature = "cli")]
pub(crate) use game::BUILT_INS;
pub(crate) use game::MAX_PLAYERS;
pub(crate) use labels::{Labels, typed_numbers};
#[cfg(feature = "cli")]
pub(crate) use load::constant_names;
#[cfg(feature = "api")]
pub(crate) use load::{Limits, LoadError};
pub(crate) use outcome::{Ending, Next, Outcome};
pub(crate) use part::Part;
pub(crate) use position::{Advance, Position, Token};
#[cfg(feature = "cli")]
pub(crate) use source::{MAX_FILE_BYTES, decode, unmarked_utf16};
pub(crate) use state::State;
pub(crate) use table::{Decision, Distribution, Offer};
#[cfg(feature = "grade")]
pub(crate) use template::Piece;
#[cfg(feature = "api")]
pub(crate) use template::{Field, Template};
pub(crate) use watch::{Cancelled, Quiet};
#[cfg(feature = "api")]
pub(crate) use wording::Line;
#[cfg(feature = "api")]
pub(crate) use {
    expr::{BuiltIn, Expr, Function, List, Node, Operator},
    file::keys,
    outcome::Swap,
    variable::Assignments,
};
