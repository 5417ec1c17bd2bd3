//! Where there are no Unix terminals, no program is run. Transcripts and tables can still be graded.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use crate::cli::failure::{Failure, Verdict};
use crate::grade::{Heard, Program};

const REFUSAL: &str = "running a program needs Linux, macOS or WSL; here, use --transcript or --table";

pub(super) struct Process;

impl Process {
    pub fn new(_command: &[OsString], _folder: &Path, _memory_mib: u64) -> Self {
        Self
    }

    pub fn end_input(&mut self) {}
}

impl Program for Process {
    fn start(&mut self) -> Result<(), String> {
        Err(REFUSAL.to_owned())
    }

    fn listen(&mut self, _patience: Duration) -> Heard {
        Heard::Silence
    }

    fn type_line(&mut self, _line: &str) {}

    fn stop(&mut self) {}

    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn rest(&mut self, _time: Duration) {}
}

pub(super) fn keep(_command: &[OsString], _memory_mib: u64) -> Result<Verdict, Failure> {
    Err(Failure::new(REFUSAL))
}
