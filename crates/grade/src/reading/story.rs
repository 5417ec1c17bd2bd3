//! What a recording tells, as plain values: what reading hands to judging.

use crate::positions::Thrown;

/// What was said of one move. Anything may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ToldMove {
    /// In lower case.
    pub player: Option<String>,
    pub thrown: Thrown,
    pub from: Option<i64>,
    /// Where the throw itself took the token.
    pub landed: Option<i64>,
    /// Squares that were named on the way. The last may be the end.
    pub via: Vec<i64>,
    pub to: Option<i64>,
    pub distance: Option<i64>,
}

impl ToldMove {
    /// The last square that was named.
    pub fn last_square(&self) -> Option<i64> {
        self.to.or(self.via.last().copied())
    }

    /// Whether the program has said anything of it.
    pub fn is_answered(&self) -> bool {
        self.last_square().is_some() || self.thrown.total.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Told {
    Move(ToldMove),
    /// Where a named player's token is, between moves.
    Stands(String, i64),
    MissedTurn,
    /// The game's menu: another move is wanted.
    Menu,
    /// With the winner's name.
    Won(Option<String>),
    /// The user has chosen to quit.
    Quit,
    /// Whatever follows belongs to another game.
    Break,
    /// The program has ended by itself. It is `silent` if nothing but the game's lines came after the last move.
    Exit {
        silent: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct StoryEvent {
    pub told: Told,
    /// The entry of the recording where it was first told.
    pub entry: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Story {
    pub events: Vec<StoryEvent>,
    /// Whether any square was read.
    pub has_squares: bool,
    /// The wins that were announced.
    pub wins: usize,
    /// Whether a square was given with no player to it, as in a game for one.
    pub has_nameless_square: bool,
    pub offers_quit: bool,
}

impl Story {
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = &ToldMove> {
        self.events.iter().filter_map(|event| if let Told::Move(told) = &event.told { Some(told) } else { None })
    }
}
