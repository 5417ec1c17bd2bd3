//! How a command ends, and its exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use dicerace_core::play::{PlayError, RollError, SetupError};
use dicerace_core::rules::RulesError;
use dicerace_core::rules::text::printable_lines;
use dicerace_solve::analysis::AnalysisError;

use super::interrupt;

/// How a command that did its work came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Done,
    /// The game or the program under test is at fault.
    Negative,
}

impl Verdict {
    /// The verdict stands even if nobody was left to read about it.
    pub fn after(printed: Result<Self, Failure>, passed: bool) -> Result<Self, Failure> {
        match printed {
            Ok(_) | Err(Failure::ClosedPipe) => Ok(if passed { Self::Done } else { Self::Negative }),
            Err(failure) => Err(failure),
        }
    }
}

impl From<Verdict> for ExitCode {
    fn from(verdict: Verdict) -> Self {
        Self::from(u8::from(verdict == Verdict::Negative))
    }
}

/// Why a command did not do its work.
#[derive(Debug)]
pub enum Failure {
    /// Bad input or a refusal.
    Refused(String),
    Rules(RulesError),
    /// Whoever read our output has gone, which is no fault.
    ClosedPipe,
    Interrupted,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Refused(message.to_string())
    }

    /// "cannot `verb` `path`: `cause`".
    pub fn file(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// Says what went wrong on standard error, and gives the exit status.
    pub fn report(self) -> ExitCode {
        const REFUSED: u8 = 2;
        let (message, status) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Refused(message) => (format!("error: {message}"), REFUSED),
            Self::Rules(error) => (error.to_string(), REFUSED),
            Self::Interrupted => ("stopped".to_owned(), interrupt::STATUS),
        };
        warn(&message);
        ExitCode::from(status)
    }
}

/// Writes a line to standard error. If even that is closed, there is nobody left to tell.
pub fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(message));
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::new(error) }
    }
}

impl From<RulesError> for Failure {
    fn from(error: RulesError) -> Self {
        Self::Rules(error)
    }
}

impl From<AnalysisError> for Failure {
    fn from(error: AnalysisError) -> Self {
        if error == AnalysisError::Cancelled { Self::Interrupted } else { Self::new(error) }
    }
}

macro_rules! refusals {
    ($($error:ty),*) => {
        $(impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        })*
    };
}

refusals!(SetupError, RollError, PlayError);
