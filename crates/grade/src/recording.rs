//! One run of a program, or one transcript, as plain values: what it printed, what was typed, and how it ended.

use dicerace_core::rules::ActionId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Recording {
    pub entries: Vec<Entry>,
    pub end: End,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    /// A line of plain text that is not blank. It keeps its indent, which may be a token's place on a track.
    Printed(String),
    Typed(String, Input),
}

/// What a typed line means for the game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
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
    pub fn printed(&self, entries: std::ops::Range<usize>) -> impl DoubleEndedIterator<Item = &str> {
        let end = entries.end.min(self.entries.len());
        self.entries[entries.start.min(end)..end].iter().filter_map(|entry| match entry {
            Entry::Printed(line) => Some(line.trim_start()),
            Entry::Typed(..) => None,
        })
    }

    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = (&str, &Input)> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Typed(text, input) => Some((text.as_str(), input)),
            Entry::Printed(_) => None,
        })
    }
}
