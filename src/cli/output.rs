//! Results on standard output.

use std::io::{self, Write};

use serde::Serialize;

use super::failure::{Failure, Verdict};

/// The width that prose is wrapped to.
pub(super) const WIDTH: usize = 80;

pub(super) fn print(text: &str) -> Result<Verdict, Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()?;
    Ok(Verdict::Done)
}

/// Prints a value as one line of JSON.
pub(super) fn print_json(value: &impl Serialize) -> Result<Verdict, Failure> {
    print(&(serde_json::to_string(value).map_err(Failure::new)? + "\n"))
}
