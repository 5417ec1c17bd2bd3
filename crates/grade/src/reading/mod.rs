//! Reading a program's output by the game's [`Wording`]: from bytes to lines, from lines to what they say, and from that
//! to a [`Story`].

mod glyphs;
mod lines;
mod pattern;
mod recording;
mod story;
mod story_builder;
mod wording;
mod words;

use std::rc::Rc;

use dicerace_core::rules::{ActionId, Game};
pub(super) use lines::is_art;
pub use lines::{Lines, with_lines};
pub(super) use recording::{End, Intent, RecordedLine, Recording};
use rustc_hash::FxHashMap;
pub(super) use story::{Story, StoryEvent, Told, ToldMove};
pub(super) use story_builder::StoryBuilder;
pub use wording::{OwnPattern, Wording};
pub(super) use words::{LineItem, items, numbers_in, words_in};

/// A dialogue repeats itself, so the meaning of this many lines is remembered.
const MAX_REMEMBERED: usize = 20_000;
/// In a transcript, everything after one of these is commentary.
const COMMENT_MARKS: [&str; 7] = ["//", "/*", "# ", "<-", "<=", "←", " -- "];
/// So are lines that begin with one of these.
const COMMENT_OPENINGS: [&str; 5] = ["#", "(", "note", "comment", "todo"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum LineKind {
    /// Whose turn it is, and where they stand.
    Position,
    /// A throw or a step, with its action where the wording shows it.
    Move(Option<ActionId>),
    /// More of the latest move: where a rule took the token.
    Jump,
    Chose(ActionId),
    Missed,
    Won,
    /// The game has ended with no winner.
    Over,
    Bye,
    Menu,
    /// The entry of the menu that offers to quit.
    MenuQuit,
    /// A line of the game's wording that tells nothing of the play.
    #[default]
    Aside,
}

/// What a line, or a part of one, says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Said {
    pub kind: LineKind,
    /// In lower case.
    pub player: Option<String>,
    pub square: Option<i64>,
    pub from: Option<i64>,
    pub total: Option<i64>,
    pub faces: Vec<i64>,
    /// What a rule threw or drew.
    pub rolled: Option<i64>,
    /// Where the throw took the token. Rules may have taken it further.
    pub landed: Option<i64>,
    pub to: Option<i64>,
    pub distance: Option<i64>,
    /// The number of words before it in its sentence.
    pub preamble: usize,
}

/// Reads one program's lines.
pub(super) struct LineReader<'w> {
    pub wording: &'w Wording,
    /// Whether the lines may hold commentary, and choices may have gone unrecorded.
    pub is_transcript: bool,
    remembered: FxHashMap<String, Rc<[Said]>>,
}

impl<'w> LineReader<'w> {
    pub fn new(wording: &'w Wording, is_transcript: bool) -> Self {
        Self { wording, is_transcript, remembered: FxHashMap::default() }
    }

    pub fn story(&mut self, game: &Game, recording: &Recording) -> Story {
        let mut builder = StoryBuilder::new(game);
        builder.catch_up(self, recording);
        builder.finish(&recording.end)
    }

    /// The kinds of the wording's lines that this one holds.
    pub fn kinds(&mut self, line: &str) -> Vec<LineKind> {
        self.read(line).iter().map(|said| said.kind).collect()
    }

    fn read(&mut self, line: &str) -> Rc<[Said]> {
        if let Some(known) = self.remembered.get(line) {
            return known.clone();
        }
        let mut all = self.wording.read(if self.is_transcript { without_comment(line) } else { line });
        // Commentary may quote the wording in the middle of a sentence.
        let is_quoted = |said: &Said| said.preamble > usize::from(said.kind == LineKind::Won) && said.player.is_none();
        all.retain(|said| !(self.is_transcript && is_quoted(said)));
        let meaning: Rc<[Said]> = all.into();
        if self.remembered.len() < MAX_REMEMBERED {
            self.remembered.insert(line.to_owned(), meaning.clone());
        }
        meaning
    }
}

pub(super) fn without_comment(line: &str) -> &str {
    let opening = line.trim_start_matches(['[', '*', ' ']).to_lowercase();
    if COMMENT_OPENINGS.iter().any(|mark| opening.starts_with(mark)) {
        return "";
    }
    &line[..COMMENT_MARKS.iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len())]
}
