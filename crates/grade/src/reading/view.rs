//! Other ways to look at a program's lines, for one that cannot be read as it stands.

use std::borrow::Cow;

use super::blanks::{Token, tokens};
use super::drawing::drawn_marks;
use super::is_art;
use crate::recording::{Entry, Recording};

/// Joins a mark on a drawn board to its square.
const DRAWN_ON: &str = " is drawn on ";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Plain,
    /// A list of numbers that ends a line counts for its last, as a token's trail does.
    LastNumber,
    /// Lines that differ only in their last number count for the last, as single steps or a tumbling die do.
    LastLine,
    /// A row of a numbered board says where its marks are.
    Drawings,
}

impl View {
    /// In the order in which they are tried, each with its name in `--pattern view=`.
    pub const ALL: [(Self, &str); 4] = [
        (Self::Plain, "plain"),
        (Self::LastNumber, "last-number"),
        (Self::LastLine, "last-line"),
        (Self::Drawings, "drawings"),
    ];

    /// The lines that are read in place of this one.
    pub(super) fn lines(self, line: &str) -> Vec<Cow<'_, str>> {
        match self {
            Self::LastNumber => vec![with_last_number(line).map_or(line.into(), Cow::from)],
            Self::Drawings if is_art(line) => {
                drawn_marks(line).into_iter().map(|(mark, square)| format!("{mark}{DRAWN_ON}{square}").into()).collect()
            }
            _ => vec![line.into()],
        }
    }

    /// Whether a line is passed over, because of the entry after it.
    pub(super) fn hides(self, line: &str, next: Option<&Entry>) -> bool {
        let (Self::LastLine, Some(Entry::Printed(next))) = (self, next) else { return false };
        let beside_last_number = |line| {
            let mut all: Vec<Token> = tokens(line).into_iter().map(|(token, _)| token).collect();
            all.remove(all.iter().rposition(|token| matches!(token, Token::Number(..)))?);
            Some(all)
        };
        beside_last_number(line).is_some_and(|rest| Some(rest) == beside_last_number(next))
    }

    /// The recording as this view has it.
    pub(super) fn of(self, recording: &Recording) -> Recording {
        let seen = |(place, entry): (usize, &Entry)| match entry {
            Entry::Printed(line) if self.hides(line, recording.entries.get(place + 1)) => Vec::new(),
            Entry::Printed(line) => self.lines(line).into_iter().map(|line| Entry::Printed(line.into())).collect(),
            Entry::Typed(..) => vec![entry.clone()],
        };
        Recording { entries: recording.entries.iter().enumerate().flat_map(seen).collect(), end: recording.end.clone() }
    }
}

/// The mark that a line of [`View::Drawings`] tells of.
pub(super) fn drawn_mark(line: &str) -> Option<&str> {
    Some(line.split_once(DRAWN_ON)?.0)
}

/// The line without all but the last of the numbers that follow its last word.
fn with_last_number(line: &str) -> Option<String> {
    let all = tokens(line);
    let word = all.iter().rposition(|(token, _)| matches!(token, Token::Word(_)))?;
    let [(_, first), .., (_, last)] = &all[word + 1..] else { return None };
    Some([&line[..first.start], &line[last.start..]].concat())
}
