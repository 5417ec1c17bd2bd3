//! The words and numbers of a line in any dialogue.

use std::ops::Range;

/// The zeros of Arabic, Persian, Devanagari, Bengali, Thai and full-width digits.
const ZEROS: [u32; 7] = [0x30, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LineItem {
    /// In lower case. An emoji is a word too.
    Word(String),
    Number(i64),
}

/// The words and numbers of a line, and where each stands.
pub(crate) fn items(line: &str) -> Vec<(LineItem, Range<usize>)> {
    let mut items: Vec<(LineItem, Range<usize>)> = Vec::new();
    let mut characters = line.char_indices().peekable();
    while let Some((start, first)) = characters.next() {
        let mut extend = |is_more: fn(char) -> bool| {
            while characters.next_if(|&(_, next)| is_more(next)).is_some() {}
            start..characters.peek().map_or(line.len(), |&(end, _)| end)
        };
        let item = if digit(first).is_some() {
            let span = extend(|next| digit(next).is_some());
            let digits = line[span.clone()].chars().filter_map(digit);
            let size = digits.fold(0i64, |size, digit| size.saturating_mul(10).saturating_add(digit));
            match minus_before(line, start) {
                Some(sign) => (LineItem::Number(-size), sign..span.end),
                None => (LineItem::Number(size), span),
            }
        } else if let '⚀'..='⚅' = first {
            (LineItem::Number(i64::from(first as u32 - '⚀' as u32) + 1), extend(|_| false))
        } else if first.is_alphabetic() {
            let span = extend(|next| next.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&next));
            (LineItem::Word(line[span.clone()].to_lowercase()), span)
        } else if is_emoji(first) {
            // A track of emoji changes its length at every move.
            if items.last().is_some_and(|(_, span)| line[span.clone()].starts_with(first)) {
                continue;
            }
            (LineItem::Word(first.to_string()), extend(|_| false))
        } else {
            continue;
        };
        items.push(item);
    }
    items
}

fn digit(character: char) -> Option<i64> {
    ZEROS.iter().find_map(|zero| (character as u32).checked_sub(*zero).filter(|&digit| digit < 10)).map(i64::from)
}

fn is_emoji(character: char) -> bool {
    matches!(character, '\u{2600}'..='\u{2793}' | '\u{2b1b}'..='\u{2b55}' | '\u{1f000}'..)
}

/// Where the sign of a number at `start` stands. A hyphen after a word, a colon or a dash is none.
fn minus_before(line: &str, start: usize) -> Option<usize> {
    let before = line[..start].strip_suffix(['-', '−'])?;
    let is_free = before.chars().next_back().is_none_or(|mark| mark.is_whitespace() || "([=,>|".contains(mark));
    (is_free && line[start..].starts_with(|next| digit(next).is_some())).then_some(before.len())
}

pub(crate) fn numbers_in(line: &str) -> impl Iterator<Item = i64> + use<> {
    items(line)
        .into_iter()
        .filter_map(|(item, _)| if let LineItem::Number(number) = item { Some(number) } else { None })
}

pub(crate) fn words_in(line: &str) -> impl DoubleEndedIterator<Item = String> + use<> {
    items(line).into_iter().filter_map(|(item, _)| if let LineItem::Word(word) = item { Some(word) } else { None })
}
