//! A stream of output cut into lines of plain text.

use crate::rules::text::printable;

/// The rest of a longer line is dropped.
const LONGEST_LINE: usize = 2000;
const LONGEST_SHOWN: usize = 160;
const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

/// Where the stream is in a terminal's escape sequence.
#[derive(Clone, Copy, Debug, Default)]
enum Sequence {
    #[default]
    None,
    Begun,
    /// After `ESC [`, as for a colour.
    Control,
    /// After `ESC ]`, as for a window's title.
    Command,
}

/// Gathers bytes into lines, without colours or other escape sequences.
#[derive(Debug, Default)]
pub(crate) struct Lines {
    partial: Vec<u8>,
    sequence: Sequence,
}

impl Lines {
    /// The lines that these bytes complete, but for blank ones.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut lines = Vec::new();
        for &byte in bytes {
            self.sequence = match (self.sequence, byte) {
                (_, b'\n' | b'\r') => {
                    lines.extend(self.take_partial());
                    Sequence::None
                }
                (_, ESCAPE) => Sequence::Begun,
                (Sequence::Begun, b'[') => Sequence::Control,
                (Sequence::Begun, b']') => Sequence::Command,
                (Sequence::Begun, 0x20..=0x2f) | (Sequence::Control, 0x20..=0x3f) => self.sequence,
                (Sequence::Begun | Sequence::Control, _) | (Sequence::Command, BELL) => Sequence::None,
                (Sequence::Command, _) => Sequence::Command,
                (Sequence::None, _) => {
                    self.partial.extend((self.partial.len() < LONGEST_LINE).then_some(byte));
                    Sequence::None
                }
            };
        }
        lines
    }

    /// The line that has begun and not ended, such as a prompt.
    pub fn partial(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.partial).trim().to_owned()).filter(|line| !line.is_empty())
    }

    pub fn take_partial(&mut self) -> Option<String> {
        let line = self.partial();
        self.partial.clear();
        line
    }
}

/// A sentence with lines of a program's output under it, each made printable, cut short and marked as a quotation.
pub(crate) fn with_lines(sentence: &str, lines: &[impl AsRef<str>]) -> String {
    let quote = |line: &str| match line.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("\n  | {}…", printable(&line[..end])),
        None => format!("\n  | {}", printable(line)),
    };
    lines.iter().fold(sentence.to_owned(), |text, line| text + &quote(line.as_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_dropped_even_when_split_between_reads() {
        let mut lines = Lines::default();
        assert_eq!(lines.feed(b"\x1b]0;title\x07one \x1b[1;3"), [""; 0]);
        assert_eq!(lines.feed(b"2m8\x1b(B\x1b[m\r\n\r\ntwo\n> "), ["one 8", "two"]);
        assert_eq!(lines.partial().as_deref(), Some(">"));
    }
}
