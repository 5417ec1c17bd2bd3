//! Matching a typed word against the known ones.

use super::english::list;
use super::printable::quoted;

/// Whether two words are the same but for letter case.
pub fn same_word(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_LENGTH: usize = 64;
    const MAX_TRIED: usize = 200;
    if word.len() > MAX_LENGTH {
        return None;
    }
    let word = word.to_lowercase();
    known
        .into_iter()
        .take(MAX_TRIED)
        .filter(|candidate| candidate.len() <= MAX_LENGTH)
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(likeness, _)| likeness > 0.78)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, candidate)| candidate)
}

/// Advice for an unknown word: the nearest known one, or else the choice there is.
pub fn suggestion(word: &str, known: &[&str]) -> String {
    const MAX_LISTED: usize = 24;
    match nearest(word, known.iter().copied()) {
        Some(near) => format!("did you mean {}?", quoted(near)),
        None => format!("use {}", list(known.iter().take(MAX_LISTED).map(|word| quoted(word)), "or")),
    }
}

/// The known word that `word` is another way of saying, by a table of words and what people write for them.
pub fn synonym<'a>(word: &str, synonyms: &[(&'a str, &[&str])], known: &[&str]) -> Option<&'a str> {
    let fitting = synonyms.iter().filter(|(meant, _)| known.contains(meant));
    fitting.into_iter().find(|(_, others)| others.iter().any(|other| same_word(other, word))).map(|(meant, _)| *meant)
}
