//! Test tables and grades as text, CSV and JSON.

pub(crate) mod class;
pub(crate) mod gradescope;
pub(crate) mod table;
pub(crate) mod text;

use crate::rules::text::printable;

/// Text for a cell of CSV. An apostrophe in front keeps a spreadsheet from running it as a formula.
fn text_cell(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text }
}

/// A share of `points`, to two decimals.
fn marks(share: f64, points: f64) -> f64 {
    (share * points * 100.0).round() / 100.0
}
