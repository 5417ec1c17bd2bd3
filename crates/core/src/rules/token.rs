//! One seat's part of a position.

use super::{Ending, Game, Next, Square, State};

/// One seat's piece. Where a seat has several, this stays on `start` and holds the seat's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token {
    /// After an ending, the state in which its last move began, unless a race has put it where it came home.
    pub state: State,
    /// Turns still to miss.
    pub skip: u32,
    pub ending: Option<Ending>,
}

impl Token {
    pub fn new(state: State) -> Self {
        Self { state, skip: 0, ending: None }
    }

    /// Its state, or how its race has ended.
    pub fn next(self) -> Next {
        self.ending.map_or(Next::State(self.state), Next::End)
    }

    /// Where it is shown.
    pub fn square(self, game: &Game) -> Square {
        let square = game.square_of(self.state);
        if self.ending == Some(Ending::Won) && square < game.board().home { game.board().goal } else { square }
    }

    /// Where it can meet others, if it is still in the race.
    #[inline]
    pub(super) fn standing_on(self, game: &Game) -> Option<Square> {
        self.ending.is_none().then(|| game.square_of(self.state))
    }
}
