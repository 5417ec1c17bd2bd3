//! `analyze --report`.

use std::path::Path;

use super::failure::Failure;
use crate::analysis::Analysis;
use crate::play::Race;

pub(super) fn write(_: &Path, _: &Race, _: &Analysis) -> Result<(), Failure> {
    Err(Failure::new("not available yet"))
}
