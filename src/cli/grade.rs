//! `grade`.

use super::failure::{Failure, Verdict};

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: &Args) -> Result<Verdict, Failure> {
    Err(Failure::new("not available yet"))
}
