//! What messages are made of: English lists and numbers, text that is safe to print, and guesses at a misspelt word.

use std::fmt::Display;

/// "a, b and c", with the given last conjunction.
pub fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Ascending numbers as "4, 34, 92–94 and 96–99", with at most `most` stretches spelt out.
pub fn stretches(numbers: impl IntoIterator<Item = i64>, most: usize) -> String {
    let mut runs: Vec<(i64, i64)> = Vec::new();
    for number in numbers {
        match runs.last_mut() {
            Some((_, last)) if last.checked_add(1) == Some(number) => *last = number,
            _ => runs.push((number, number)),
        }
    }
    let mut parts = Vec::new();
    for &(first, last) in runs.iter().take(most) {
        match last - first {
            0 => parts.push(first.to_string()),
            1 => parts.extend([first.to_string(), last.to_string()]),
            _ if first < 0 => parts.push(format!("{first} to {last}")),
            _ => parts.push(format!("{first}–{last}")),
        }
    }
    let left_out: u64 = runs.iter().skip(most).map(|(first, last)| last.abs_diff(*first) + 1).sum();
    if left_out > 0 {
        parts.push(format!("{} more", grouped(left_out)));
    }
    list(parts, "and")
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 turn", "2 turns".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Whether a terminal would obey this character instead of showing it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// The text on one line, with every control character replaced.
pub fn printable(text: &str) -> String {
    let shown = |character| match character {
        '\t' | '\n' | '\r' => ' ',
        other if is_unprintable(other) => char::REPLACEMENT_CHARACTER,
        other => other,
    };
    text.chars().map(shown).collect()
}

/// As [`printable`], but line breaks stay.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// The text in backticks, printable and cut short, for a message.
pub fn quoted(text: &str) -> String {
    const MAX_LENGTH: usize = 60;
    match text.char_indices().nth(MAX_LENGTH) {
        Some((end, _)) => format!("`{}…`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_read_as_a_person_would_say_them() {
        assert_eq!(stretches([4, 34, 92, 93, 94, 96, 97], 9), "4, 34, 92–94, 96 and 97");
        assert_eq!(stretches([-3, -2, -1, 5, 7, 8], 2), "-3 to -1, 5 and 2 more");
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([0u64, 999, 1000, 1234567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
    }

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(printable("a\u{1b}[2J\u{9b}\tb\u{202e}"), "a\u{fffd}[2J\u{fffd} b\u{fffd}");
    }
}
