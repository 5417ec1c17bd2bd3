//! What happened in one move or missed turn.

use serde::Serialize;
use serde_json::{Map, Value};

use super::roll::Roll;
use crate::rules::{ActionId, Advance, Game, Meeting, Miss, Move, Seat, Square, State, Status, Values};

/// What a seat did with its go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Played {
    Move(Box<Move>, Roll),
    /// A throw that none of several tokens could use.
    Lost(ActionId, Roll),
    Miss(Miss),
}

/// One move or one missed turn, and how things stood afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub(super) seat: Seat,
    pub(super) played: Played,
    pub(super) advance: Advance,
    /// The seat's, as the move began.
    pub(super) state: Option<State>,
    pub(super) sent: Option<(Seat, Square)>,
    pub(super) has_shuffled: bool,
    pub(super) squares: Vec<Square>,
    pub(super) tokens: Vec<Vec<Square>>,
    /// By seat, in a game that is played for places.
    pub(super) places: Vec<Option<usize>>,
    pub(super) placed: Vec<Seat>,
    pub(super) variables: Values,
    pub(super) out: Vec<Seat>,
    pub(super) status: Status,
}

/// An [`Event`] as `play --json` prints it.
#[derive(Debug, Serialize)]
pub struct Record<'a> {
    seat: usize,
    action: Option<&'a str>,
    from: Option<Square>,
    #[serde(rename = "move")]
    total: Option<i64>,
    dice: &'a [i64],
    to: Option<Square>,
    rules: Vec<&'a str>,
    squares: &'a [Square],
    tokens: &'a [Vec<Square>],
    won: bool,
    winners: Vec<usize>,
    over: bool,
    variables: Map<String, Value>,
    out: Vec<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    places: &'a [Option<usize>],
}

impl Event {
    /// The seat that moved or missed.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The move as it would go with no rivals, unless the turn was missed or the throw was lost.
    pub fn moved(&self) -> Option<&Move> {
        if let Played::Move(moved, _) = &self.played { Some(moved) } else { None }
    }

    /// What was thrown, unless the turn was missed.
    pub fn roll(&self) -> Option<&Roll> {
        if let Played::Move(_, roll) | Played::Lost(_, roll) = &self.played { Some(roll) } else { None }
    }

    /// The action taken, unless the turn was missed.
    pub fn action(&self) -> Option<ActionId> {
        if let Played::Lost(action, _) = self.played { Some(action) } else { self.moved().map(Move::action) }
    }

    /// The turns that the seat must miss for this move. A blocked move earns none.
    pub fn skip(&self) -> u32 {
        self.advance.skip
    }

    /// Whether this ended the seat's turn.
    pub fn turn_over(&self) -> bool {
        self.advance.turn_over
    }

    /// Where the seat's token is afterwards: of several, the one that moved, or else the last.
    pub fn to(&self) -> Square {
        let moved = self.moved().filter(|_| self.tokens[0].len() > 1);
        moved.map_or(self.squares[self.seat.index()], Move::to)
    }

    /// The squares of every seat's tokens afterwards, least first.
    pub fn tokens(&self) -> &[Vec<Square>] {
        &self.tokens
    }

    /// Every seat's least square afterwards.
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
}

#[doc(hidden)]
impl Event {
    /// Whether none of the seat's several tokens could use the throw.
    pub fn is_lost_throw(&self) -> bool {
        matches!(self.played, Played::Lost(..))
    }

    /// Why the turn was missed, if it was.
    pub fn missed(&self) -> Option<Miss> {
        if let Played::Miss(miss) = self.played { Some(miss) } else { None }
    }

    /// What happened if the move ended on other tokens.
    pub fn meeting(&self) -> Option<Meeting> {
        self.advance.meeting
    }

    /// The rival that a rule's `rival_to` moved, and where to.
    pub fn sent(&self) -> Option<(Seat, Square)> {
        self.sent
    }

    /// Whether the move used up a deck, which was then shuffled.
    pub fn has_shuffled(&self) -> bool {
        self.has_shuffled
    }

    /// The seats that took their places by this move, each with its place, in a game that is played for places.
    pub fn placed(&self) -> impl Iterator<Item = (Seat, usize)> {
        self.placed.iter().filter_map(|&seat| Some((seat, self.places[seat.index()]?)))
    }

    /// The mover's as its move began, unless the turn was missed.
    pub fn state(&self) -> Option<State> {
        self.state
    }

    pub fn record<'a>(&'a self, game: &'a Game) -> Record<'a> {
        let (moved, to) = (self.moved(), Some(self.to()).filter(|_| !self.is_lost_throw()));
        Record {
            seat: self.seat.number(),
            action: self.action().map(|action| game.action(action).name()),
            from: moved.map(Move::from).or(to),
            total: self.roll().map(|roll| roll.throw().total()),
            dice: self.roll().map_or(&[], Roll::dice),
            to,
            tokens: &self.tokens,
            places: &self.places,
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
