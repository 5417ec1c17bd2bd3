//! One run of a program, or one transcript, as plain values: what it printed, what was typed, and how it ended.

use std::ops::Range;

use dicerace_core::rules::ActionId;

use super::lines::is_art;

const LINES_QUOTED: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Recording {
    pub entries: Vec<RecordedLine>,
    pub end: End,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RecordedLine {
    /// A line of plain text that is not blank. It keeps its indent, which may be a token's place on a track.
    Printed(String),
    Typed(String, Intent),
}

/// What a typed line means for the game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Intent {
    Action(ActionId),
    Quit,
    Other,
}

/// Why a recording stops. A run that we cut short must not be taken for a game that ended early.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum End {
    /// We stopped it, it is still running, or it ended on an answer that was only a guess.
    #[default]
    Cut,
    /// It ended by itself with status 0, and left this many processes running.
    Exited { strays: usize },
    /// It ended by itself with another status.
    Failed(i32),
    /// It broke down. The words follow "the program".
    Crashed(String),
    /// It printed nothing for this long, which is given in words.
    Hung(String),
    /// It printed all that a run may print without asking anything.
    Overflowed,
    /// It went on asking, whatever we typed.
    Asking,
}

impl End {
    pub fn is_breakdown(&self) -> bool {
        !matches!(self, Self::Cut | Self::Exited { .. } | Self::Asking)
    }
}

impl Recording {
    /// The printed lines among these entries.
    pub fn printed(&self, entries: Range<usize>) -> impl DoubleEndedIterator<Item = &str> {
        let end = entries.end.min(self.entries.len());
        self.entries[entries.start.min(end)..end].iter().filter_map(|entry| match entry {
            RecordedLine::Printed(line) => Some(line.trim_start()),
            RecordedLine::Typed(..) => None,
        })
    }

    /// The first few lines among these entries that are worth quoting.
    pub fn first_lines(&self, entries: Range<usize>) -> Vec<&str> {
        self.printed(entries).filter(|line| !is_art(line)).take(LINES_QUOTED).collect()
    }

    /// Likewise the last few.
    pub fn last_lines(&self, entries: Range<usize>) -> Vec<&str> {
        let mut lines: Vec<&str> =
            self.printed(entries).rev().filter(|line| !is_art(line)).take(LINES_QUOTED).collect();
        lines.reverse();
        lines
    }

    /// A few lines from the middle, where its moves must be if it has any.
    pub fn sample_lines(&self) -> Vec<String> {
        let length = self.entries.len();
        let lines = if length < 40 { self.last_lines(0..length) } else { self.first_lines(length / 4..length) };
        lines.into_iter().map(str::to_owned).collect()
    }

    /// What was typed to quit, if anything.
    pub fn quit_key(&self) -> Option<&str> {
        self.inputs().find(|(_, intent)| **intent == Intent::Quit).map(|(key, _)| key)
    }

    /// How many lines have been typed since the one to quit, if that was one of the last two.
    pub fn lines_since_quit(&self) -> Option<usize> {
        self.inputs().rev().take(2).position(|(_, intent)| *intent == Intent::Quit)
    }

    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = (&str, &Intent)> {
        self.entries.iter().filter_map(|entry| match entry {
            RecordedLine::Typed(text, input) => Some((text.as_str(), input)),
            RecordedLine::Printed(_) => None,
        })
    }
}
