//! Results on standard output, or in the file of `--output`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

pub use dicerace_studio::render::lines::WIDTH;
use serde::Serialize;

use super::failure::{Failure, Verdict};
use super::files::{Destination, Force, Format, WriteError};

#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    /// Write to this file, as UTF-8 whatever the shell
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl OutputArgs {
    /// The file, if one was asked for. `input` is what the command reads.
    pub fn file(&self, format: Format, input: Option<PathBuf>) -> Result<Option<Destination>, WriteError> {
        self.output.as_ref().map(|path| Destination::new(path, format, input, self.force)).transpose()
    }
}

/// Writes the text to the file, or prints it if there is none.
pub fn write_or_print(file: Option<Destination>, text: &str) -> Result<Verdict, Failure> {
    let Some(file) = file else { return print(text) };
    file.write(text)?;
    Ok(Verdict::Done)
}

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
