//! What grading needs of the program under test.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How many values a draw has if it is a fraction, or a whole word as C's `rand` gives.
pub const WORD: u32 = 1 << 31;

/// A program that can be started any number of times, and the clock that it runs by.
pub trait Program {
    fn start(&mut self) -> Result<Box<dyn Process>, String>;

    /// The time since grading began.
    fn elapsed(&self) -> Duration;
}

/// One run of a program. Dropping it ends the run and everything that it started.
pub trait Process {
    /// The next thing that it does, if it does anything within `patience`.
    fn listen(&mut self, patience: Duration) -> Option<Heard>;

    /// Types a line, and Enter.
    fn type_line(&mut self, line: &str);

    /// Gives the value of the draw that it waits for.
    fn supply(&mut self, value: u32);
}

/// Something that a run has done.
#[derive(Debug, PartialEq, Eq)]
pub enum Heard {
    /// It has printed these bytes.
    Output(Vec<u8>),
    /// It has taken all that was typed, and waits for more.
    Waiting,
    Draws(Draw),
    /// It has given its generator a seed.
    Seeds,
    /// The run is over and all its output has been heard.
    Ended(RunEnd),
}

/// A request for a random number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    /// It wants a number below this.
    pub count: u32,
    /// The place in the program that asks, and those that called it.
    pub callers: Vec<String>,
}

/// The end of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunEnd {
    /// How the program itself ended.
    pub exit: Exit,
    /// The processes that it left running.
    pub strays: usize,
}

/// How a program ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// By itself, with this status.
    Status(i32),
    /// It broke down or had to be stopped. The words follow "the program".
    Aborted(String),
    /// The command could not be run at all, for this reason.
    Unstarted(String),
}
