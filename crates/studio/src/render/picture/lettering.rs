//! Fitting text into a drawing, whose reader's font can only be guessed at.

use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// How much wider bold type is.
const BOLD: f64 = 1.1;
/// The distance between lines of a caption or a title, in ems.
const LEADING: f64 = 1.05;

/// A little over the width in the usual sans-serif fonts.
fn ems(text: &str) -> f64 {
    let width = |letter: char| match letter {
        ' ' | 'i' | 'j' | 'l' | '.' | ',' | ';' | ':' | '!' | '\'' => 0.29,
        'f' | 'r' | 't' | 'I' | '(' | ')' | '-' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' => 0.88,
        '→' | '…' | '—' => 1.0,
        _ if letter.is_uppercase() => 0.72,
        _ if letter.is_ascii() => 0.55,
        _ => 0.6 * letter.width().unwrap_or(0) as f64,
    };
    text.chars().map(width).sum()
}

#[derive(Debug)]
struct MeasuredWord<'a> {
    text: &'a str,
    ends_word: bool,
}

impl Fragment for MeasuredWord<'_> {
    fn width(&self) -> f64 {
        ems(self.text)
    }

    fn whitespace_width(&self) -> f64 {
        if self.ends_word { ems(" ") } else { 0.0 }
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// `text` in lines of at most `room` ems. A word that no line could hold may break anywhere.
pub(super) fn lines(text: &str, room: f64) -> Vec<String> {
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        let is_long = ems(word) > room;
        words.extend(word.split_inclusive(|_| is_long).map(|text| MeasuredWord { text, ends_word: false }));
        words.last_mut().into_iter().for_each(|last| last.ends_word = true);
    }
    let joined = |line: &[MeasuredWord]| {
        let parts = line.iter().flat_map(|word| [word.text, if word.ends_word { " " } else { "" }]);
        String::from_iter(parts).trim_end().to_owned()
    };
    wrap_first_fit(&words, &[room]).into_iter().map(joined).collect()
}

/// The text cut to at most `max_width` columns, with an ellipsis if anything was lost.
pub(super) fn shortened(text: &str, max_width: usize) -> String {
    if text.width() <= max_width && text.len() <= 16 * max_width {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0).max(1);
        used < max_width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Bold lines of one size.
#[derive(Debug)]
pub(super) struct TextBlock {
    pub size: f64,
    pub lines: Vec<String>,
}

impl TextBlock {
    /// As large as fits one line of this width, up to `largest`.
    pub fn line(text: &str, width: f64, largest: f64) -> Self {
        Self { size: (width / (BOLD * ems(text))).min(largest).floor(), lines: vec![text.to_owned()] }
    }

    /// As large as fits a box without breaking a word. Only at the least size are words broken, and the end cut off.
    pub fn fitted(text: &str, (width, height): (f64, f64), sizes: std::ops::RangeInclusive<u32>) -> Self {
        let room = |size: f64| width / (BOLD * size);
        let at = |size: f64| Self { size, lines: lines(text, room(size)) };
        let (longest_word, least) = (text.split(' ').map(ems).fold(0.0, f64::max), f64::from(*sizes.start()));
        let mut whole = sizes.rev().map(f64::from).filter(|&size| longest_word <= room(size)).map(at);
        whole.find(|block| block.height() <= height).unwrap_or_else(|| {
            let (mut block, most) = (at(least), (height / (LEADING * least)) as usize);
            if block.lines.len() > most {
                let rest = block.lines.split_off(most - 1);
                block.lines.push(shortened(&rest.join(" "), rest[0].chars().count()));
            }
            block
        })
    }

    pub fn height(&self) -> f64 {
        self.size * LEADING * self.lines.len() as f64
    }

    /// Each line with its baseline, where the block begins at `top`.
    pub fn placed(&self, top: f64) -> impl Iterator<Item = (f64, &str)> {
        let baseline = move |line: u32| (top + self.size * (0.85 + LEADING * f64::from(line))).round();
        (0..).map(baseline).zip(self.lines.iter().map(String::as_str))
    }
}
