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
pub mod graph;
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
pub mod text;
mod variable;
mod watch;
mod wording;

pub use action::Action;
pub use board::{Board, Occupied, Overshoot};
pub use chance::{Input, Need};
pub use concern::Concern;
pub use dice::Detail;
pub use dice::Throw;
pub use dice::{Dice, MAX_WEIGHT, common_multiple};
pub use expr::Values;
pub use fault::{Fault, Place, RulesError};
pub use game::BUILT_INS;
pub use game::Game;
pub use game::MAX_PLAYERS;
pub use ids::{ActionId, RuleId, Seat, Square};
pub use labels::{Labels, typed_numbers};
pub use load::constant_names;
pub use load::{Limits, LoadError};
pub use outcome::{Ending, Next, Outcome};
pub use part::Part;
pub use position::{Advance, Position, Token};
pub use position::{Meeting, Miss, Status};
pub use resolve::MoveError;
pub use rule::Rule;
pub use setting::{Setting, SettingError};
pub use source::Source;
pub use source::{MAX_FILE_BYTES, decode, unmarked_utf16};
pub use state::State;
pub use story::{Move, Step};
pub use table::{Decision, Distribution, Offer};
pub use template::Piece;
pub use template::{Field, Template};
pub use variable::Variable;
pub use watch::{Cancelled, Quiet};
pub use watch::{Unwatched, Watch};
pub use wording::Line;
pub use {
    expr::{BuiltIn, Expr, Function, List, Node, Operator},
    file::keys,
    outcome::Swap,
    variable::Assignments,
};
