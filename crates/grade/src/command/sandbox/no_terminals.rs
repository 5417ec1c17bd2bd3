//! Where there are no Unix terminals, no program is run. Transcripts and tables can still be graded.

use dicerace_shell::failure::{Failure, Verdict};

use super::invocation::Invocation;
use super::shims::Shims;
use crate::Process;

const REFUSAL: &str = "running a program needs Linux, macOS or WSL; here, use --transcript or --table";

pub fn start(_invocation: Invocation, _shims: &Shims) -> Result<Box<dyn Process>, String> {
    Err(REFUSAL.to_owned())
}

pub fn supervise() -> Result<Verdict, Failure> {
    Err(Failure::new(REFUSAL))
}
