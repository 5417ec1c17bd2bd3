//! The blanks of a line: its numbers and names, each known by the text around it.

use std::ops::Range;

/// A line with more blanks than this is a drawing or a list, and the rest of it is not read.
const MOST_BLANKS: usize = 24;
/// The greatest number that can be part of a name, as in `Player 2`.
pub(super) const GREATEST_LABEL: i64 = 8;
/// Stands for any name where a pattern is cut into blanks.
pub(super) const ANY_NAME: char = '\u{e000}';
/// The zeros of Arabic, Persian, Devanagari, Bengali, Thai and full-width digits.
const ZEROS: [u32; 7] = [0x30, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// In lower case. An emoji is a word too.
    Word(String),
    /// With the last punctuation before it.
    Number(i64, Option<char>),
}

/// The words and numbers of a line, and where each stands.
pub(crate) fn tokens(line: &str) -> Vec<(Token, Range<usize>)> {
    let mut tokens: Vec<(Token, Range<usize>)> = Vec::new();
    let (mut characters, mut mark) = (line.char_indices().peekable(), None);
    while let Some((start, first)) = characters.next() {
        let mut extend = |is_more: fn(char) -> bool| {
            while characters.next_if(|&(_, next)| is_more(next)).is_some() {}
            start..characters.peek().map_or(line.len(), |&(end, _)| end)
        };
        let token = if digit(first).is_some() {
            let span = extend(|next| digit(next).is_some());
            let digits = line[span.clone()].chars().filter_map(digit);
            let size = digits.fold(0i64, |size, digit| size.saturating_mul(10).saturating_add(digit));
            match minus_before(line, start) {
                Some(sign) => (Token::Number(-size, mark), sign..span.end),
                None => (Token::Number(size, mark), span),
            }
        } else if let '⚀'..='⚅' = first {
            (Token::Number(i64::from(first as u32 - '⚀' as u32) + 1, mark), extend(|_| false))
        } else if first.is_alphabetic() {
            let span = extend(|next| next.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&next));
            (Token::Word(line[span.clone()].to_lowercase()), span)
        } else if is_emoji(first) {
            // A track of emoji changes its length at every move.
            if tokens.last().is_some_and(|(_, span)| line[span.clone()].starts_with(first) && first != ANY_NAME) {
                continue;
            }
            (Token::Word(first.to_string()), extend(|_| false))
        } else {
            let is_sign = minus_before(line, start + first.len_utf8()).is_some();
            if !first.is_whitespace() && !is_sign && !('\u{fe00}'..='\u{fe0f}').contains(&first) {
                mark = Some(first);
            }
            continue;
        };
        tokens.push(token);
        mark = None;
    }
    tokens
}

fn digit(character: char) -> Option<i64> {
    ZEROS.iter().find_map(|zero| (character as u32).checked_sub(*zero).filter(|&digit| digit < 10)).map(i64::from)
}

fn is_emoji(character: char) -> bool {
    matches!(character, '\u{2600}'..='\u{2793}' | '\u{2b1b}'..='\u{2b55}' | '\u{1f000}'.. | ANY_NAME)
}

/// Where the sign of a number at `start` stands. A hyphen after a word, a colon or a dash is none.
fn minus_before(line: &str, start: usize) -> Option<usize> {
    let before = line[..start].strip_suffix(['-', '−'])?;
    let is_free = before.chars().next_back().is_none_or(|mark| mark.is_whitespace() || "([=,>|".contains(mark));
    (is_free && line[start..].starts_with(|next| digit(next).is_some())).then_some(before.len())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Number(i64),
    /// A place in [`Lexicon::names`].
    Name(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Blank {
    /// All the words and blanks before it in its line, and the word after it.
    pub key: String,
    /// Only the word before it, so that lines which differ elsewhere can pool their evidence.
    pub family: String,
    pub value: Value,
    pub span: Range<usize>,
    /// Where the text that its key depends on ends.
    pub key_end: usize,
}

/// The words of a dialogue that are not just text.
#[derive(Clone, Debug, Default)]
pub(super) struct Lexicon {
    /// Words whose number is part of them, as in `Player 2` or `Die 1`.
    pub labels: Vec<String>,
    pub names: Vec<String>,
}

impl Lexicon {
    /// As [`tokens`], with each label and its number as one word.
    pub fn tokens(&self, line: &str) -> Vec<(Token, Range<usize>)> {
        let mut joined: Vec<(Token, Range<usize>)> = Vec::new();
        for (token, span) in tokens(line) {
            match (joined.last_mut(), token) {
                (Some((Token::Word(word), last)), Token::Number(number @ 0..=GREATEST_LABEL, _))
                    if self.labels.contains(word) =>
                {
                    (*word, last.end) = (format!("{word} {number}"), span.end);
                }
                (_, token) => joined.push((token, span)),
            }
        }
        joined
    }

    pub fn blanks(&self, line: &str) -> Vec<Blank> {
        let tokens = self.tokens(line);
        let value = |token: &Token| match token {
            Token::Number(number, _) => Some(Value::Number(*number)),
            Token::Word(word) if word.starts_with(ANY_NAME) => Some(Value::Name(0)),
            Token::Word(word) => self.names.iter().position(|name| name == word).map(Value::Name),
        };
        let shape = |token: &'_ Token| match (token, value(token)) {
            (Token::Word(word), None) => word.clone(),
            (Token::Word(_), Some(_)) => "@".to_owned(),
            (Token::Number(..), _) => "#".to_owned(),
        };
        let (mut blanks, mut prefix, mut since_word) = (Vec::new(), String::new(), String::new());
        for (place, (token, span)) in tokens.iter().enumerate() {
            let own = shape(token);
            if let Some(value) = value(token).filter(|_| blanks.len() < MOST_BLANKS) {
                let next = tokens.get(place + 1);
                let after = next.map(|(next, _)| shape(next)).unwrap_or_default();
                let mark = if let Token::Number(_, Some(mark)) = token { *mark } else { ' ' };
                let family = format!("{since_word}{mark}{own}{}", if place == 0 { &after } else { "" });
                let key_end = next.map_or(span.end, |(_, next)| next.end);
                blanks.push(Blank {
                    key: format!("{prefix}{mark}{own}{after}"),
                    family,
                    value,
                    span: span.clone(),
                    key_end,
                });
            }
            prefix = format!("{prefix} {own}");
            since_word = if own == "#" { since_word + "#" } else { own };
        }
        blanks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_any_script_and_a_dash_is_not_always_a_sign() {
        let numbers = |line| -> Vec<i64> {
            let number = |(token, _)| if let Token::Number(number, _) = token { Some(number) } else { None };
            tokens(line).into_iter().filter_map(number).collect()
        };
        assert_eq!(numbers("⚂⚄ ４２ ٧ 3\u{fe0f}\u{20e3}"), [3, 5, 42, 7, 3]);
        assert_eq!(numbers("Dice:-4 P-1 --7 5-6 at -3 (−8)"), [4, 1, 7, 5, 6, -3, -8]);
    }

    #[test]
    fn a_blank_is_the_same_whatever_fills_its_line() {
        let lexicon = Lexicon { labels: vec!["p".into()], names: vec!["p 1".into(), "ann".into()] };
        let keys = |line| lexicon.blanks(line).into_iter().map(|blank| blank.key).collect::<Vec<_>>();
        assert_eq!(keys("P1 [##..] 🎲 4 to 12"), keys("ANN [#...] 🎲🎲 6 to -3"));
        assert_ne!(keys("🎲 4"), keys("📍 4"));
        assert_ne!(keys("4 pips"), keys("4 left"));
    }
}
