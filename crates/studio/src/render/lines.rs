//! Text in lines of a terminal, and in cells of a spreadsheet.

use dicerace_core::rules::text::printable;
use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

/// The width that prose is wrapped to.
pub const WIDTH: usize = 80;

/// `items` packed into lines no wider than `width`, where each item fits, with `gap` between them.
pub fn pack<'a>(items: impl IntoIterator<Item = &'a str>, gap: &str, width: usize) -> Vec<String> {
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
pub fn wrap(text: &str, width: usize, indent: usize) -> String {
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    // A number, a path or an option is never split.
    let options =
        Options::new(width.saturating_sub(indent)).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&words, options).join(&format!("\n{}", " ".repeat(indent)))
}

/// `text` wrapped to the usual width, with its line break.
pub fn paragraph(text: &str) -> String {
    wrap(text, WIDTH, 0) + "\n"
}

/// Text for a cell of CSV. An apostrophe keeps a spreadsheet from running it as a formula, in front and also after
/// each semicolon, where a spreadsheet that splits on those would begin a cell.
pub fn text_cell(text: &str) -> String {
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
