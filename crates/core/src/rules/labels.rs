//! Names for throws, which are shown and typed in place of their numbers.

use super::text::same_word;

/// In ascending order of total. No two are alike, and none reads as a throw.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels(pub(super) Vec<(i64, String)>);

impl Labels {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (i64, &str)> {
        self.0.iter().map(|(total, label)| (*total, label.as_str()))
    }

    pub fn of(&self, total: i64) -> Option<&str> {
        self.0.binary_search_by_key(&total, |&(total, _)| total).ok().map(|found| self.0[found].1.as_str())
    }

    /// The label of a total, or else its number.
    pub fn shown(&self, total: i64) -> String {
        self.of(total).map_or_else(|| total.to_string(), str::to_owned)
    }

    pub fn total_named(&self, text: &str) -> Option<i64> {
        self.iter().find(|(_, label)| same_word(label, text.trim())).map(|(total, _)| total)
    }
}

/// The one or more numbers of a typed throw such as `9` or `3+6`, unless it is something else.
pub fn typed_numbers(text: &str) -> Option<Vec<i64>> {
    let parts = text.split(|next: char| next == '+' || next == ',' || next.is_whitespace());
    let numbers = parts.filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    numbers.collect::<Option<Vec<i64>>>().filter(|numbers| !numbers.is_empty())
}
