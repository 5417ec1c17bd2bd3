//! Lists that are cut short in a sentence.

use dicerace_core::rules::text::{grouped, list};

/// Squares or jumps spelt out in one sentence before the rest are only counted.
pub(super) const MAX_LISTED: usize = 20;

/// The first few items, and a count of the rest.
pub(super) fn short_list(items: impl ExactSizeIterator<Item = String>, conjunction: &str) -> String {
    let rest = items.len().checked_sub(MAX_LISTED + 1).map(|rest| format!("{} more", grouped(rest as u64 + 1)));
    list(items.take(MAX_LISTED).chain(rest), conjunction)
}
