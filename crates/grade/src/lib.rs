//! Test tables, and judging a program, a transcript or a table of moves by a game's rules.
//!
//! `talking` runs a program and answers its prompts. Where we can choose its dice, `experiment` seeks rules that predict
//! it. Otherwise `watching` plays it, `reading` turns its lines into a story by the game's [`Wording`], and `judging`
//! follows that by the rules. Either way, the evidence is held against the [`Coverage`] in a [`Report`], and `mutants`
//! of the game give the causes of faults.
//! An [`assignment`] adds parts, whose code `command/parts` calls directly.

pub mod archive;
pub mod assignment;
mod checks;
pub mod command;
mod completeness;
mod cover;
mod coverage;
mod dice;
mod evidence;
mod experiment;
mod extras;
mod findings;
pub mod handout;
mod judging;
mod language;
mod mutants;
mod playing;
mod positions;
mod reading;
pub mod render;
mod report;
mod rows;
mod rubric;
mod sheet;
mod talking;
mod topic;
mod transcript;
mod watching;

pub(crate) use cover::worked_moves;
pub use cover::{cover, table_moves};
pub use coverage::{Coverage, check_one_token};
pub(crate) use extras::{COLUMNS, ExtraColumn};
pub use language::Language;
pub(crate) use playing::grade_program;
pub use reading::Wording;
pub(crate) use reading::{Lines, OwnPattern, with_lines};
pub use report::{Check, CheckStatus, Report, Ungraded, Unreadable};
pub use rows::{TableTask, grade_table};
pub use rubric::Rubric;
pub(crate) use talking::Plan;
pub use talking::{Draw, Exit, Heard, Keys, Process, Program, RunEnd, WORD};
pub(crate) use topic::Topic;
pub use transcript::grade_transcript;
