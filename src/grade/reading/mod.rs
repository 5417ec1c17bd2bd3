//! Reading a program's output: from bytes to lines, and from lines to what they say.

mod glyphs;
mod guess;
mod lines;
mod pattern;
mod wording;

pub(crate) use lines::{Lines, with_lines};
pub(crate) use wording::{OwnPattern, Wording};

pub(super) use wording::Wanted;

use rustc_hash::FxHashMap;

use self::guess::Guesser;
use crate::rules::ActionId;

/// A dialogue repeats itself, so the meaning of this many lines is remembered.
const MOST_REMEMBERED: usize = 20_000;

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
    /// A line of the game's wording that tells the referee nothing.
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
    /// A square named before `landed` on a line that is guessed at, where either may be the end.
    pub earlier: Option<i64>,
    /// How far a rule took the token, where that is all that is said.
    pub by: Option<i64>,
    pub distance: Option<i64>,
    /// The number of words before it in its sentence.
    pub preamble: usize,
}

/// Reads one program's lines in order.
pub(super) struct Reader<'w> {
    wording: &'w Wording,
    remembered: FxHashMap<String, Vec<Said>>,
    guesser: Guesser,
    /// Whether a move has been told in the known wording. From then on, no move is guessed at.
    is_fluent: bool,
    /// Whether a move has been guessed at.
    pub has_guessed: bool,
}

impl<'w> Reader<'w> {
    pub fn new(wording: &'w Wording) -> Self {
        let guesser = Guesser::new(wording.dice_count);
        Self { wording, remembered: FxHashMap::default(), guesser, is_fluent: false, has_guessed: false }
    }

    pub fn read(&mut self, line: &str) -> Vec<Said> {
        let mut known = self.remembered.get(line).cloned().unwrap_or_else(|| {
            let known = self.wording.read(line);
            if self.remembered.len() < MOST_REMEMBERED {
                self.remembered.insert(line.to_owned(), known.clone());
            }
            known
        });
        let is_move = |said: &Said| matches!(said.kind, Kind::Move(_));
        if !self.wording.is_open {
            return known;
        }
        self.guesser.meet(known.iter().filter(|said| is_move(said)));
        self.is_fluent |= known.iter().any(|said| is_move(said) && said.total.is_some());
        if self.is_fluent && !known.is_empty() {
            return known;
        }
        let mut guessed = self.guesser.guess(line);
        if self.is_fluent {
            guessed.retain(|said| said.kind == Kind::Won);
        }
        if guessed.iter().any(is_move) {
            self.guesser.meet(guessed.iter());
            self.has_guessed = true;
            known.clear();
        }
        if known.is_empty() { guessed } else { known }
    }
}
