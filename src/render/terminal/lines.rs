//! Breaking prose into lines.

use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

/// The width that prose is wrapped to.
pub(crate) const WIDTH: usize = 80;

/// `items` packed into lines no wider than `width`, where each item fits, with `gap` between them.
pub(super) fn pack<'a>(items: impl IntoIterator<Item = &'a str>, gap: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.width() + gap.width() + item.width() <= width => *line += &format!("{gap}{item}"),
            _ => lines.push(item.to_owned()),
        }
    }
    lines
}

/// `text` broken between words to fit `width`, with later lines indented by `indent`.
pub(crate) fn wrap(text: &str, width: usize, indent: usize) -> String {
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    // A number, a path or an option is never split.
    let options =
        Options::new(width.saturating_sub(indent)).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&words, options).join(&format!("\n{}", " ".repeat(indent)))
}

/// `text` wrapped to the usual width, with its line break.
pub(crate) fn paragraph(text: &str) -> String {
    wrap(text, WIDTH, 0) + "\n"
}
