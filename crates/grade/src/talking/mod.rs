//! Talking to a program: starting it, hearing what it wants, and finding what to type.

mod offers;
mod plan;
mod runner;
mod typist;

pub(crate) use self::offers::Answer;
pub use self::plan::{Keys, Plan};
pub(crate) use self::runner::{Run, Runner, Wants};
pub(crate) use self::typist::{Conversation, PromptId, Typist};
