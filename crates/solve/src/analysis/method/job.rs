//! One request for an analysis, and the steps that every method shares.

use std::sync::Arc;

use dicerace_core::play::Race;
use dicerace_core::rules::{Move, Seat, Watch};

use crate::analysis::lone::lone_place;
use crate::analysis::options::Options;
use crate::analysis::profile::Profile;
use crate::analysis::result::{Analysis, Method, SeatMove};

#[derive(Clone, Copy)]
pub(super) struct AnalysisJob<'a> {
    pub race: &'a Race,
    pub profile: &'a Profile,
    pub options: Options,
    pub watch: &'a dyn Watch,
}

/// Where a token's chain begins, and the turns that it must miss first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Start {
    pub place: u32,
    pub delay: u32,
}

impl AnalysisJob<'_> {
    pub fn blank(&self, method: Method, finish_chance: f64, wins: Vec<f64>) -> Analysis {
        Analysis {
            game: Arc::clone(self.race.game()),
            opening: self.race.position().tokens.iter().map(|token| token.state).collect(),
            is_brief: self.options.brief,
            method,
            positions: None,
            finish_chance,
            wins,
            tie_chance: 0.0,
            turns: None,
            alone: None,
            fastest: None,
            departures: None,
            counts: None,
            exact: None,
            notes: Vec::new(),
        }
    }

    /// Values that are counted on from the mover, in seat order.
    pub fn by_seat(&self, mut from_mover: Vec<f64>) -> Vec<f64> {
        from_mover.rotate_right(self.race.mover().index());
        from_mover
    }

    /// A move of the shortest game, which is made once this many turns have gone by.
    pub fn seat_move(&self, turns_before: u64, moved: Move) -> SeatMove {
        let seat = self.race.position().seat_after((turns_before % self.race.seats().len() as u64) as usize);
        let action = self.race.game().action(moved.action()).name().to_owned();
        SeatMove {
            seat: seat.number(),
            action,
            from: moved.from(),
            total: moved.throw().total(),
            to: moved.to(),
            moved,
        }
    }

    /// Where a seat's token begins in its own chain.
    pub fn lone_start(&self, seat: Seat) -> Start {
        let token = self.race.position()[seat];
        Start { place: lone_place(self.race.game(), token.next()) as u32, delay: token.skip }
    }
}
