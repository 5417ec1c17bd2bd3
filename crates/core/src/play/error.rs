//! What can go wrong in setting up a game, and in playing it.

use crate::rules::{MoveError, Seat};

/// A [`Setup`](super::Setup) that does not fit its game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

#[doc(hidden)]
impl SetupError {
    pub fn new(message: String) -> Self {
        Self(message)
    }
}

/// Something that cannot be done as the game stands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The game has ended.
    #[error("the game is over")]
    Over,
    /// The seat to move must miss its turn.
    #[error("this seat must miss its turn")]
    MustMiss,
    /// The game has fewer seats.
    #[error("there is no seat {}", .0.number())]
    NoSuchSeat(Seat),
    /// The [`Chooser`](super::Chooser) gave [`Choice::Unable`](super::Choice::Unable), or an answer to no question. `Bots::prepare` tells why bots do.
    #[error("no choice could be worked out for this seat")]
    NoChoice,
    /// A move has begun, and must end before another can.
    #[error("a move has begun and is waiting for an answer or a throw")]
    MoveOpen,
    /// An answer was given, but nothing was asked.
    #[error("no question is open")]
    NoQuestion,
    /// What was given is not what the game needs next.
    #[error("the game does not need that now")]
    NotNeeded,
    /// The seat is out of the game, or is at the goal while the round is finished.
    #[error("seat {} is out of the game", .0.number())]
    Out(Seat),
    /// The deck has no card of this face left.
    #[error("no {0} is left in the deck")]
    NoCard(i64),
    /// With several tokens, a seat moves only in its turn and by its dice's own throws.
    #[error("with several tokens, a seat moves only in its turn, by a throw of an action that is offered")]
    SeveralTokens,
    /// The action is not offered, or the rules break down on a number that their dice cannot throw.
    #[error(transparent)]
    Move(#[from] MoveError),
}
