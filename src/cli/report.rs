//! `analyze --report`.

use std::fs;
use std::path::Path;

use super::failure::Failure;
use super::files::{read_up_to, replace};
use super::progress::Progress;
use crate::analysis::{Analysis, check};
use crate::play::Race;
use crate::render::picture::report;
use crate::rules::{Source, decode};

/// Enough of a file to tell what kind it is.
const OPENING_BYTES: usize = 512;
const WRITE: &str = "write the report to";

/// Refuses a file that must not be replaced, before any time is spent on solving.
pub(super) fn check_target(path: &Path, race: &Race) -> Result<(), Failure> {
    let refusal = |reason| Failure::file(WRITE, path, format!("{reason}, so it is left as it is"));
    reason_to_keep(path, race.game().source()).map(refusal).map_or(Ok(()), Err)
}

pub(super) fn write(path: &Path, race: &Race, analysis: &Analysis) -> Result<(), Failure> {
    let findings = check(race.game(), &Progress::new())?;
    replace(path, report(race, analysis, &findings).as_bytes()).map_err(|error| Failure::file(WRITE, path, error))
}

/// Only a web page may be replaced, so that a slip of the keyboard costs nobody a rules file or a save.
fn reason_to_keep(path: &Path, rules: &Source) -> Option<&'static str> {
    fs::metadata(path).ok().filter(|existing| existing.is_file() && existing.len() > 0)?;
    let target = fs::canonicalize(path).ok()?;
    if fs::canonicalize(rules.name()).is_ok_and(|source| source == target) {
        return Some("it is the rules file");
    }
    let is_named_as_page =
        target.extension().is_some_and(|end| ["html", "htm"].iter().any(|page| end.eq_ignore_ascii_case(page)));
    let opening = read_up_to(path, OPENING_BYTES).map(|bytes| decode(&bytes)).unwrap_or_default();
    match opening.trim_start().chars().next() {
        Some('<') => None,
        Some('{') => Some("it looks like a saved game"),
        _ => (!is_named_as_page).then_some("it is not a web page"),
    }
}
