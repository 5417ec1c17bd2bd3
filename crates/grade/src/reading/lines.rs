//! A stream of output cut into lines of plain text.

use anstream::adapter::strip_str;
use dicerace_core::rules::text::printable;

/// The rest of a longer line is dropped. Colours count, and a row of a coloured board has many.
const LONGEST_LINE: usize = 4000;
const LONGEST_SHOWN: usize = 160;

/// Gathers bytes into lines, without colours or other escape sequences.
#[derive(Debug, Default)]
pub struct Lines {
    partial: Vec<u8>,
}

impl Lines {
    /// The lines that these bytes complete, but for blank ones.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut lines = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' | b'\r' => lines.extend(self.take_partial()),
                _ => self.partial.extend((self.partial.len() < LONGEST_LINE).then_some(byte)),
            }
        }
        lines
    }

    /// The line that has begun and not ended, such as a prompt.
    pub fn take_partial(&mut self) -> Option<String> {
        let line = strip_str(&String::from_utf8_lossy(&self.partial)).to_string();
        self.partial.clear();
        Some(line.trim_end().to_owned()).filter(|line| !line.is_empty())
    }
}

/// A sentence with lines of a program's output under it, each made printable, cut short and marked as a quotation.
pub fn with_lines(sentence: &str, lines: &[impl AsRef<str>]) -> String {
    let quote = |line: &str| match line.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("\n  | {}…", printable(&line[..end])),
        None => format!("\n  | {}", printable(line)),
    };
    lines.iter().fold(sentence.to_owned(), |text, line| text + &quote(line.as_ref()))
}

/// Whether a line is part of a drawing: a border, or a row of a board's squares.
pub(crate) fn is_art(line: &str) -> bool {
    let numbers: Vec<i64> = line.split(|mark: char| !mark.is_ascii_digit()).filter_map(|n| n.parse().ok()).collect();
    let steps = |step: i64| numbers.windows(2).filter(|pair| pair[1] - pair[0] == step).count();
    // Other numbers may come between a row's own, as the labels of its jumps.
    let in_series = || numbers.iter().filter(|number| numbers.contains(&number.saturating_add(1))).count();
    let is_row = numbers.len() >= 4 && 2 * steps(1).max(steps(-1)) >= numbers.len()
        || (8..64).contains(&numbers.len()) && 3 * in_series() >= 2 * numbers.len();
    let (marks, written) = line
        .chars()
        .filter(|mark| !mark.is_whitespace())
        .fold((0, 0), |(all, written), mark| (all + 1, written + usize::from(mark.is_alphanumeric())));
    is_row || (marks >= 5 && written == 0) || (marks >= 12 && numbers.is_empty() && 5 * written < marks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_dropped_even_when_split_between_reads() {
        let mut lines = Lines::default();
        assert_eq!(lines.feed(b"\x1b]0;title\x07one \x1b[1;3"), [""; 0]);
        assert_eq!(lines.feed(b"2m8\x1b(B\x1b[m\r\n\r\ntwo\n> "), ["one 8", "two"]);
        assert_eq!(lines.take_partial().as_deref(), Some(">"));
    }

    #[test]
    fn drawings_are_told_from_talk() {
        for line in [
            "+----+----+",
            "| 43 | 44^|  X | 46 | 47v| 48 |",
            "20 19 AB 17 16 15",
            "21 L2 22 23 S4 24 25 L3 26 27 S1 28 29",
            "|....A.....B......|",
        ] {
            assert!(is_art(line), "{line}");
        }
        for line in ["> ", "7 | Ann | 3 | 12 | 15", "A=4  B=5", "Ann rolls 3 + 4 = 7"] {
            assert!(!is_art(line), "{line}");
        }
    }
}
