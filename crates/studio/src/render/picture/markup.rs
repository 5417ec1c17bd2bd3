//! The style sheets and the filling of templates, which all drawings share.

use askama::Template;

/// How the drawings look on paper and on a light screen.
pub const STYLE: &str = include_str!("templates/picture.css");
/// What changes on a dark screen.
pub const DARK_STYLE: &str = include_str!("templates/picture-dark.css");

/// Fills a template. Two characters that a name may hold are not allowed in XML, even escaped.
pub(super) fn markup(template: &impl Template) -> String {
    template.to_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
