//! Boards and results as SVG and HTML. The report and the browser page share every drawing here.

mod board;
mod charts;
mod lettering;
mod link;
mod report;
mod shading;
mod sheet;
mod sign;

use askama::Template;
pub use board::BoardPicture;
pub use charts::{length_chart, wins_chart};
pub use report::report;
pub use shading::Shading;
pub use sheet::Sheet;

/// How the drawings look on paper and on a light screen.
pub const STYLE: &str = include_str!("templates/picture.css");
/// What changes on a dark screen.
pub const DARK_STYLE: &str = include_str!("templates/picture-dark.css");

/// Fills a template. Two characters that a name may hold are not allowed in XML, even escaped.
fn markup(template: &impl Template) -> String {
    template.to_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// The text cut to at most `most` columns, with an ellipsis if anything was lost.
fn shortened(text: &str, most: usize) -> String {
    use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
    if text.width() <= most && text.len() <= 16 * most {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0).max(1);
        used < most
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
