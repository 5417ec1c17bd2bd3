//! Test tables and grades as text, CSV and JSON.

pub(crate) mod class;
pub(crate) mod feedback;
pub(crate) mod gradescope;
pub(crate) mod marks;
pub(crate) mod table;
pub(crate) mod text;

use crate::rules::text::printable;

/// Text for a cell of CSV. An apostrophe keeps a spreadsheet from running it as a formula, in front and also after
/// each semicolon, where a spreadsheet that splits on those would begin a cell.
pub(super) fn text_cell(text: &str) -> String {
    let guard = |part: &str| {
        let opening = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        if opening.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    printable(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// A share of `points`, to two decimals.
fn marks(share: f64, points: f64) -> f64 {
    (share * points * 100.0).round() / 100.0
}
