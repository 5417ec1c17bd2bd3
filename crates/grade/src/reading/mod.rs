//! Reading a program's output: from bytes to lines, from lines to what they say, and from that to a [`Story`].
//!
//! A line is read by the game's [`Wording`], or by the [`Dialogue`] that has been learned from the program's numbers.

mod blanks;
mod dialogue;
mod drawing;
mod glyphs;
mod learning;
mod lines;
mod narrator;
mod pattern;
mod story;
mod view;
mod wording;

use std::rc::Rc;

pub(super) use blanks::{Token, tokens};
pub(super) use dialogue::Dialogue;
use dicerace_core::rules::{ActionId, Game};
pub(super) use learning::{Learned, Miscount, learn};
pub(super) use lines::is_art;
pub use lines::{Lines, with_lines};
pub(super) use narrator::Narrator;
use rustc_hash::FxHashMap;
pub(super) use story::{Event, Story, Told, ToldMove, Who};
pub(super) use view::View;
pub use wording::{OwnPattern, Wording};

use self::dialogue::Claim;
use super::recording::Recording;

/// A dialogue repeats itself, so the meaning of this many lines is remembered.
const MOST_REMEMBERED: usize = 20_000;
/// In a transcript, everything after one of these is commentary.
const COMMENT_MARKS: [&str; 7] = ["//", "/*", "# ", "<-", "<=", "←", " -- "];
/// So are lines that begin with one of these.
const COMMENT_OPENINGS: [&str; 5] = ["#", "(", "note", "comment", "todo"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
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
    pub kind: Kind,
    /// In lower case.
    pub player: Option<String>,
    pub square: Option<i64>,
    pub from: Option<i64>,
    pub total: Option<i64>,
    pub faces: Vec<i64>,
    /// Where the throw took the token. Rules may have taken it further.
    pub landed: Option<i64>,
    pub to: Option<i64>,
    pub distance: Option<i64>,
    /// The number of words before it in its sentence.
    pub preamble: usize,
}

enum Meaning {
    Worded(Vec<Said>),
    /// The `winner` is known only where the end is announced in the game's own wording.
    Learned {
        claims: Vec<Claim>,
        is_ending: bool,
        winner: Option<String>,
    },
}

/// Reads one program's lines, by its own dialogue if that is given, and else by the wording.
pub(super) struct Reader<'w> {
    wording: &'w Wording,
    pub dialogue: Option<Dialogue>,
    /// Whether the lines may hold commentary, and choices may have gone unrecorded.
    pub is_transcript: bool,
    remembered: FxHashMap<String, Rc<Meaning>>,
}

impl<'w> Reader<'w> {
    pub fn new(wording: &'w Wording, dialogue: Option<Dialogue>, is_transcript: bool) -> Self {
        Self { wording, dialogue, is_transcript, remembered: FxHashMap::default() }
    }

    pub fn story(&mut self, game: &Game, recording: &Recording) -> Story {
        let mut narrator = Narrator::new(game);
        narrator.catch_up(self, recording);
        narrator.finish(&recording.end)
    }

    /// The kinds of the wording's lines that this one holds.
    pub fn kinds(&mut self, line: &str) -> Vec<Kind> {
        match &*self.read(line) {
            Meaning::Worded(all) => all.iter().map(|said| said.kind).collect(),
            Meaning::Learned { .. } => Vec::new(),
        }
    }

    pub fn seats(&self) -> usize {
        self.dialogue.as_ref().map_or(1, |dialogue| dialogue.seats)
    }

    pub fn view(&self) -> View {
        self.dialogue.as_ref().map_or(View::Plain, |dialogue| dialogue.view)
    }

    /// The actions that can be taken with no trace in the recording.
    fn unrecorded_actions(&self) -> &[ActionId] {
        if self.is_transcript { &self.wording.silent_actions } else { &[] }
    }

    fn read(&mut self, line: &str) -> Rc<Meaning> {
        if let Some(known) = self.remembered.get(line) {
            return known.clone();
        }
        let meaning = Rc::new(match &self.dialogue {
            Some(dialogue) => {
                let (claims, is_ending) = dialogue.read(line);
                Meaning::Learned { claims, is_ending, winner: is_ending.then(|| self.wording.winner(line)).flatten() }
            }
            None if self.is_transcript => {
                let mut all = self.wording.read(without_comment(line));
                // Commentary may quote the wording in the middle of a sentence.
                all.retain(|said| said.preamble <= usize::from(said.kind == Kind::Won) || said.player.is_some());
                Meaning::Worded(all)
            }
            None => Meaning::Worded(self.wording.read(line)),
        });
        if self.remembered.len() < MOST_REMEMBERED {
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
