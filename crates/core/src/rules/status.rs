//! Whether a game goes on, and who has won it.

use super::Seat;

/// Whether a game goes on, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Somebody is to move.
    Playing,
    /// This seat alone reached the goal.
    Won(Seat),
    /// Several seats reached the goal in the last round, in a game that has `finish_round`.
    Tied(Standings),
    /// Nobody wins: every seat is held.
    AllHeld,
    /// Nobody wins: some seats are out, and any others are held.
    AllOut,
    /// Nobody wins: no token has a path to the goal.
    NoPath,
}

impl Status {
    /// Whether no more moves will be made.
    pub fn is_over(self) -> bool {
        self != Self::Playing
    }

    /// Who has won, alone or in a tie. `None` while the game goes on, and if nobody wins it.
    pub fn standings(self) -> Option<Standings> {
        match self {
            Self::Won(seat) => Some(Standings(1 << seat.index())),
            Self::Tied(standings) => Some(standings),
            Self::Playing | Self::AllHeld | Self::AllOut | Self::NoPath => None,
        }
    }

    /// The seats that have won, in turn order.
    pub fn winners(self) -> impl Iterator<Item = Seat> {
        self.standings().into_iter().flat_map(Standings::winners)
    }
}

/// The seats that share first place in a game that has been won. There is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standings(pub(super) u64);

impl Standings {
    pub(crate) fn of(winners: impl Iterator<Item = Seat>) -> Option<Self> {
        Some(Self(winners.fold(0, |seats, seat| seats | 1 << seat.index()))).filter(|seats| seats.0 != 0)
    }

    pub(crate) fn status(self) -> Status {
        self.sole_winner().map_or(Status::Tied(self), Status::Won)
    }

    /// The winners in turn order.
    pub fn winners(self) -> impl Iterator<Item = Seat> {
        Seat::each_in(self.0)
    }

    /// The number of winners.
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The winner, unless there is a tie.
    pub fn sole_winner(self) -> Option<Seat> {
        self.winners().next().filter(|_| self.0.is_power_of_two())
    }

    /// A seat's part of the win: 1 for a sole winner, an equal share in a tie, and 0 for any other seat.
    pub fn share(self, seat: Seat) -> f64 {
        if self.winners().any(|winner| winner == seat) { 1.0 / self.count() as f64 } else { 0.0 }
    }
}
