//! What grading needs of the program under test.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A program of which many copies can run at once, and the clock that they run by.
pub trait Program {
    /// Starts a copy.
    fn start(&mut self) -> Result<CopyId, String>;

    /// What the copies have done, as soon as any has done something, or nothing once `patience` is up.
    fn listen(&mut self, patience: Duration) -> Vec<(CopyId, Heard)>;

    /// Types a line, and Enter.
    fn type_line(&mut self, copy: CopyId, line: &str);

    /// Ends a copy and everything that it started.
    fn stop(&mut self, copy: CopyId);

    /// Whether a copy is doing nothing, without waiting for a line.
    fn is_asleep(&self, copy: CopyId) -> bool;

    /// The number of copies that there is memory for.
    fn capacity(&mut self) -> usize;

    /// The time since grading began.
    fn elapsed(&self) -> Duration;
}

/// Tells the copies of one program apart.
pub type CopyId = u64;

/// Something that a copy has done.
#[derive(Debug)]
pub enum Heard {
    /// It has printed these bytes.
    Output(Vec<u8>),
    /// It has taken all that was typed, and waits for more.
    Waiting,
    /// The run is over and all its output has been heard.
    Ended(Ending),
}

/// The end of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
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
