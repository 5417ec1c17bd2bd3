//! What grading needs of the program under test.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A program that can be run again and again, and the clock that it runs by.
pub(crate) trait Program {
    /// Begins a fresh run, ending any that is under way.
    fn start(&mut self) -> Result<(), String>;

    /// The next thing that happens, if anything does within `patience`.
    fn listen(&mut self, patience: Duration) -> Heard;

    fn type_line(&mut self, line: &str);

    /// Ends the run and everything that it started.
    fn stop(&mut self);

    /// The time since grading began.
    fn elapsed(&self) -> Duration;

    fn rest(&mut self, time: Duration);
}

#[derive(Debug)]
pub(crate) enum Heard {
    Output(Vec<u8>),
    /// It is known to be waiting for a line. Where that cannot be known there is only silence.
    Waiting,
    Silence,
    /// The run is over and all its output has been heard.
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub exit: Exit,
    /// The processes that it left running.
    pub strays: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Status(i32),
    /// It broke down or had to be stopped. The words follow "the program".
    Aborted(String),
    /// The command could not be run at all, for this reason.
    Unstarted(String),
}
