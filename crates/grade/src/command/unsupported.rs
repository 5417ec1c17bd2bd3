//! Where there are no Unix terminals, no program is run. Transcripts and tables can still be graded.

use std::time::Duration;

use dicerace_shell::failure::{Failure, Verdict};

use super::invocation::Invocation;
use super::shims::Shims;
use crate::{Heard, Process};

const REFUSAL: &str = "running a program needs Linux, macOS or WSL; here, use --transcript or --table";

pub(super) enum Supervised {}

impl Supervised {
    pub fn start(_job: &Invocation, _shims: Option<&Shims>) -> Result<Self, String> {
        Err(REFUSAL.to_owned())
    }

    pub fn end_input(&mut self) {}
}

impl Process for Supervised {
    fn listen(&mut self, _patience: Duration) -> Option<Heard> {
        match *self {}
    }

    fn type_line(&mut self, _line: &str) {}

    fn supply(&mut self, _value: u32) {}
}

pub(super) fn supervise() -> Result<Verdict, Failure> {
    Err(Failure::new(REFUSAL))
}
