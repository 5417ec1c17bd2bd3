//! The rules of a game: its file, the checked [`Game`], one move and one turn.

mod action;
mod board;
mod chance;
mod context;
mod deck;
mod dice;
mod expr;
mod failure;
mod fault;
mod file;
mod game;
pub mod graph;
mod ids;
mod load;
mod looks;
mod movement;
mod outcome;
mod position;
mod rule;
mod setting;
mod source;
mod state;
mod status;
mod story;
mod strategy;
mod table;
mod template;
pub mod text;
mod token_moves;
mod token_table;
mod unfolded;
mod variable;
mod watch;
mod wording;

pub use action::Action;
pub use board::{Board, Occupied, Overshoot, Ring, RouteView};
pub use chance::{Input, RuleNeed};
pub use deck::{Cards, Deck};
pub use dice::{Detail, Dice, Labels, MAX_WEIGHT, Throw, common_multiple, typed_numbers};
pub use expr::{BuiltIn, Expr, Function, List, Node, Operator, Values};
pub use fault::{Fault, Place, RulesError};
pub use file::{Faults, keys};
pub use game::{Game, MAX_PLAYERS, MoveError};
pub use ids::{ActionId, RuleId, Seat, Square};
pub use load::{Introduction, Limits, LoadError, constant_names, introduction};
pub use looks::Looks;
pub use outcome::{Ending, Extra, Next, Outcome, Swap};
pub use position::{Advance, Meeting, Miss, Position, PositionNeed, Rest, Token};
pub use rule::{Concern, Part, Rule};
pub use setting::{Setting, SettingError};
pub use source::{BUILT_INS, MAX_FILE_BYTES, Source, Span, decode, unmarked_utf16};
pub use state::State;
pub use status::{Standings, Status};
pub use story::{Move, Step};
pub use strategy::OwnStrategy;
pub(crate) use strategy::STRATEGY_WORDS;
pub use table::{Decision, Distribution, Offer, Offers};
pub use template::{Field, Piece, Template};
pub use token_table::{MAX_TOKENS, TokenMove};
pub use unfolded::Unfolding;
pub use variable::{Assignments, Variable};
pub use watch::{Cancelled, Quiet, Unwatched, Watch};
pub use wording::Line;

// For the files of this folder alone.
use action::PROMPT_WORDS;
use chance::{Chance, RuleRoll};
use context::{Contexts, Counts};
use deck::MAX_CARDS;
use dice::{MAX_DICE, common_divisor};
use expr::{
    Arithmetic, ExprContext, Kind, Meaning, Names, Scope, evaluate, is_name, is_reserved, lex_name, parse_expression,
    search_cost,
};
use failure::{GUARD, describe_failure};
use fault::{LineFix, Problem, Problems};
use movement::{Attempt, Cause, ExprKey, MAX_HOPS, MAX_INPUTS, MoveFailure, Stop, run_move, trace_move};
use outcome::MaybeIndex;
use state::{Packed, Packing, Question, States};
use story::Trace;
use table::{MoveTable, TableBuilder};
use template::fill_constants;
use token_table::{Hop, TokenTable};
