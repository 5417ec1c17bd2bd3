//! Lists, numbers and plurals as English writes them.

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
}
