//! Talking to a program: starting it, hearing what it wants, and finding what to type.

mod offers;
mod plan;
mod program;
mod responder;
mod runner;

pub(crate) use self::offers::Answer;
pub use self::plan::{Keys, Plan};
pub use self::program::{Draw, Exit, Heard, Process, Program, RunEnd, WORD};
pub(crate) use self::responder::{Conversation, PromptId, Responder};
pub(crate) use self::runner::{Run, Runner, Wants};
