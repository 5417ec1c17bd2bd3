//! Where there are no Unix terminals, no program is run. Transcripts and tables can still be graded.

use std::time::Duration;

use dicerace_shell::failure::{Failure, Verdict};

use super::invocation::Invocation;
use crate::{CopyId, Heard, Program};

const REFUSAL: &str = "running a program needs Linux, macOS or WSL; here, use --transcript or --table";

pub(super) enum Process {}

impl Process {
    pub fn start(_job: &Invocation) -> Result<Self, String> {
        Err(REFUSAL.to_owned())
    }

    pub fn listen(&mut self, _patience: Duration) -> Option<Heard> {
        match *self {}
    }

    pub fn end_input(&mut self) {}
}

pub(super) struct Copies;

impl Copies {
    pub fn new(_job: Invocation) -> Self {
        Self
    }
}

impl Program for Copies {
    fn start(&mut self) -> Result<CopyId, String> {
        Err(REFUSAL.to_owned())
    }

    fn listen(&mut self, _patience: Duration) -> Vec<(CopyId, Heard)> {
        Vec::new()
    }

    fn type_line(&mut self, _copy: CopyId, _line: &str) {}

    fn stop(&mut self, _copy: CopyId) {}

    fn is_asleep(&self, _copy: CopyId) -> bool {
        false
    }

    fn capacity(&mut self) -> usize {
        0
    }

    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }
}

pub(super) fn supervise() -> Result<Verdict, Failure> {
    Err(Failure::new(REFUSAL))
}
