//! Playing on for places once the game is won. A seat that has its place leaves the position, as one that is out does.

use super::race::Race;
use crate::rules::{Ending, Seat, Standings, Status};

impl Race {
    /// Has the others play on when a seat wins, until only one is left. The status is then the first winner's.
    pub fn play_for_places(&mut self) {
        self.places.resize(self.players.len(), None);
        self.give_places();
    }

    /// A seat's place from 1, once it has one in a game that is played for places. Seats that tie share the better one.
    pub fn place(&self, seat: Seat) -> Option<usize> {
        self.places.get(seat.index()).copied().flatten()
    }

    /// Gives the seats that have just won their place, and then the last seat left. Tells which those are.
    pub(super) fn give_places(&mut self) -> Vec<Seat> {
        let standings = self.position.standings(&self.game).filter(|_| !self.places.is_empty());
        let Some(standings) = standings else { return Vec::new() };
        let (mut placed, place) = (Vec::from_iter(standings.winners()), self.places.iter().flatten().count() + 1);
        for &seat in &placed {
            (self.places[seat.index()], self.position[seat].ending) = (Some(place), Some(Ending::Out));
        }
        if !self.game.board().finishes_round() {
            self.position.mover = self.position.seat_after(1);
        }
        if let [last] = Vec::from_iter(self.unplaced())[..] {
            self.places[last.index()] = Some(place + placed.len());
            placed.push(last);
        }
        placed
    }

    fn unplaced(&self) -> impl Iterator<Item = Seat> {
        self.seats().filter(|&seat| self.place(seat).is_none() && !self.position.is_out(seat))
    }

    /// The position's status, unless the game has a winner already and the race for places is over.
    pub(super) fn with_places(&self, status: Status) -> Status {
        let first = Standings::of(self.seats().filter(|&seat| self.place(seat) == Some(1)));
        first.filter(|_| status.is_over() || self.unplaced().next().is_none()).map_or(status, Standings::status)
    }
}
