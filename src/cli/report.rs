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

pub(super) fn write(path: &Path, race: &Race, analysis: &Analysis) -> Result<(), Failure> {
    let cannot_write = |cause: &dyn std::fmt::Display| Failure::file("write the report to", path, cause);
    if let Some(reason) = reason_to_keep(path, race.game().source()) {
        return Err(cannot_write(&format!("{reason}, so it is left as it is")));
    }
    let findings = check(race.game(), &Progress::new())?;
    replace(path, report(race, analysis, &findings).as_bytes()).map_err(|error| cannot_write(&error))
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
