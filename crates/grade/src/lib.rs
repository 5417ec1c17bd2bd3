//! Test tables, and judging a program, a transcript or a table of moves by a game's rules.
//!
//! A program is graded by three parts that share plain values. `talking` runs it and answers its prompts, which gives
//! recordings. `reading` turns a recording into a story of moves, by the game's [`Wording`] or by a dialogue that it has
//! learned. `judging` follows a story by the rules, and the evidence is held against the [`Coverage`] in a [`Report`].

mod assessment;
mod checks;
pub mod command;
mod completeness;
mod cover;
mod coverage;
mod dice;
mod evidence;
mod extras;
mod fairness;
mod findings;
pub mod handout;
mod judging;
mod mutants;
mod positions;
mod program;
mod reading;
mod recording;
pub mod render;
mod report;
mod rows;
mod rubric;
mod sheet;
mod talking;
mod topic;
mod transcript;

pub(crate) use cover::worked_moves;
pub use cover::{cover, table_moves};
pub use coverage::Coverage;
pub(crate) use extras::{COLUMNS, Extra};
pub use program::{CopyId, Ending, Exit, Heard, Program};
pub use reading::Wording;
pub(crate) use reading::{Lines, OwnPattern, with_lines};
pub use report::{Check, Report, Status, Ungraded, Unreadable};
pub use rows::{TableTask, grade_table};
pub use rubric::Rubric;
pub use talking::Keys;
pub(crate) use talking::{Plan, grade_program};
pub(crate) use topic::Topic;
pub use transcript::grade_transcript;
