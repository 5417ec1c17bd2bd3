//! What happened in one move or missed turn.

use serde::Serialize;
use serde_json::{Map, Value};

use super::roll::Roll;
use crate::rules::Game;
use crate::rules::{Advance, Meeting, Miss, Move, Seat, Square, Status, Values};

/// What a seat did with its go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Played {
    Move(Box<Move>, Roll),
    Miss(Miss),
}

/// One move or one missed turn, and how things stood afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub(super) seat: Seat,
    pub(super) played: Played,
    pub(super) advance: Advance,
    pub(super) squares: Vec<Square>,
    pub(super) variables: Values,
    pub(super) out: Vec<Seat>,
    pub(super) status: Status,
}

/// An [`Event`] as `play --json` prints it.
#[derive(Debug, Serialize)]
pub struct Record<'a> {
    seat: usize,
    action: Option<&'a str>,
    from: Square,
    #[serde(rename = "move")]
    total: Option<i64>,
    dice: &'a [i64],
    to: Square,
    rules: Vec<&'a str>,
    squares: &'a [Square],
    won: bool,
    winners: Vec<usize>,
    over: bool,
    variables: Map<String, Value>,
    out: Vec<usize>,
}

impl Event {
    /// The seat that moved or missed.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The move as it would go with no rivals, unless the turn was missed.
    pub fn moved(&self) -> Option<&Move> {
        if let Played::Move(moved, _) = &self.played { Some(moved) } else { None }
    }

    /// What was thrown, unless the turn was missed.
    pub fn roll(&self) -> Option<&Roll> {
        if let Played::Move(_, roll) = &self.played { Some(roll) } else { None }
    }

    /// Why the turn was missed, if it was.
    pub fn missed(&self) -> Option<Miss> {
        if let Played::Miss(miss) = self.played { Some(miss) } else { None }
    }

    /// What happened if the move ended on other tokens.
    pub fn meeting(&self) -> Option<Meeting> {
        self.advance.meeting
    }

    /// The turns that the seat must miss for this move. A blocked move earns none.
    pub fn skip(&self) -> u32 {
        self.advance.skip
    }

    /// Whether this ended the seat's turn.
    pub fn turn_over(&self) -> bool {
        self.advance.turn_over
    }

    /// Where the seat's token is afterwards.
    pub fn to(&self) -> Square {
        self.squares[self.seat.index()]
    }

    /// Every seat's square afterwards.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// The seat's values of [`Game::variables`] as its move ends.
    pub fn variables(&self) -> &[i64] {
        &self.variables
    }

    /// The seats that are out afterwards.
    pub fn out(&self) -> &[Seat] {
        &self.out
    }

    /// How the game stands afterwards.
    pub fn status(&self) -> Status {
        self.status
    }

    #[doc(hidden)]
    pub fn record<'a>(&'a self, game: &'a Game) -> Record<'a> {
        let moved = self.moved();
        Record {
            seat: self.seat.number(),
            action: moved.map(|moved| game.action(moved.action()).name()),
            from: moved.map_or(self.to(), Move::from),
            total: moved.map(|moved| moved.throw().total()),
            dice: self.roll().map_or(&[], Roll::dice),
            to: self.to(),
            rules: moved.into_iter().flat_map(Move::rules).map(|id| game.rule(id).name()).collect(),
            squares: &self.squares,
            won: self.status.standings().is_some(),
            winners: self.status.winners().map(Seat::number).collect(),
            over: self.status.is_over(),
            variables: game.named_values(&self.variables),
            out: self.out.iter().map(|seat| seat.number()).collect(),
        }
    }
}
