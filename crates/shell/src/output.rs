//! Results on standard output.

use std::io::{self, BufWriter, Write};

pub use dicerace_studio::render::lines::WIDTH;
use serde::Serialize;

use super::failure::{Failure, Verdict};

pub fn print(text: &str) -> Result<Verdict, Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()?;
    Ok(Verdict::Done)
}

/// Prints a value as one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<Verdict, Failure> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut stdout, value).map_err(io::Error::from)?;
    writeln!(stdout)?;
    stdout.flush()?;
    Ok(Verdict::Done)
}
