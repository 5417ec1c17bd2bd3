//! Where choices come from.

use super::race::Race;
use crate::rules::{ActionId, Decision, Game};

/// What a [`Chooser`] decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Take this action. To an optional rule's question, it means yes, and among tokens, the one furthest ahead.
    Action(ActionId),
    /// Let the race draw one, from a stream that is saved with it and is apart from the dice.
    Random,
    /// There is no telling which is meant, as when `Bots` cannot solve the game. No move is made.
    Unable,
    /// Say yes or no to the open [`Race::question`].
    Answer(bool),
    /// Make the move at this place among the [`Race::token_moves`].
    Token(usize),
}

#[doc(hidden)]
impl Choice {
    /// As [`Self::name`], with a token's move told by its squares.
    pub fn name_in(self, race: &Race) -> String {
        let moved = if let Self::Token(place) = self { race.token_moves().get(place) } else { None };
        moved.map_or(self.name(race.game()).to_owned(), |moved| format!("{} to {}", moved.from(), moved.to()))
    }

    /// What it is called in menus and JSON.
    pub fn name(self, game: &Game) -> &str {
        match self {
            Self::Action(action) => game.action(action).name(),
            Self::Answer(true) => "yes",
            Self::Answer(false) => "no",
            Self::Token(_) => "token",
            Self::Random => "random",
            Self::Unable => "none",
        }
    }
}

impl From<Decision> for Choice {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Action(action) => Self::Action(action),
            Decision::Answer(yes) => Self::Answer(yes),
            Decision::Token(place) => Self::Token(place),
            Decision::Draw => Self::Unable,
        }
    }
}

/// Chooses for the seat to move. It is asked only when several actions are offered, several tokens can move, or a
/// question is open.
///
/// A closure from `&Race` to [`ActionId`] is a chooser.
pub trait Chooser {
    /// The choice of the seat whose go it is.
    fn choose(&mut self, race: &Race) -> Choice;
}

impl<F: FnMut(&Race) -> ActionId> Chooser for F {
    fn choose(&mut self, race: &Race) -> Choice {
        Choice::Action(self(race))
    }
}

/// A choice that has been made already.
impl Chooser for Choice {
    fn choose(&mut self, _: &Race) -> Choice {
        *self
    }
}

/// Chooses every action or token that is offered equally often, and says yes half of the time.
#[derive(Clone, Copy, Debug, Default)]
pub struct AtRandom;

impl Chooser for AtRandom {
    fn choose(&mut self, _: &Race) -> Choice {
        Choice::Random
    }
}
