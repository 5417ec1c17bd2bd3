//! One request for an analysis, and the steps that every method shares.

use std::sync::Arc;

use dicerace_core::play::Race;
use dicerace_core::rules::{Move, Seat, Watch};

use crate::analysis::chain::Chain;
use crate::analysis::error::{AnalysisError, optional};
use crate::analysis::flow::ExtraMoves;
use crate::analysis::linear::{Factors, WorkLimit};
use crate::analysis::lone::lone_place;
use crate::analysis::options::Options;
use crate::analysis::result::{Analysis, Method, SeatMove};

#[derive(Clone, Copy)]
pub(super) struct AnalysisJob<'a> {
    pub race: &'a Race,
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
        let (game, is_brief) = (Arc::clone(self.race.game()), self.options.brief);
        Analysis {
            game,
            opening: self.race.position().tokens.iter().map(|token| token.state).collect(),
            is_brief,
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
        SeatMove { seat, action: self.race.game().action(moved.action()).name().to_owned(), moved }
    }

    /// Where a seat's token begins in its own chain.
    pub fn lone_start(&self, seat: Seat) -> Start {
        let token = self.race.position()[seat];
        Start { place: lone_place(self.race.game(), token.next()) as u32, delay: token.skip }
    }

    /// `None` if solving for a turn's extra moves would cost too much.
    pub fn extra_moves(&self, chain: &Chain) -> Result<Option<ExtraMoves>, AnalysisError> {
        if !chain.has_extra_moves() {
            return Ok(Some(ExtraMoves::Never));
        }
        let factors = Factors::new(&chain.within_turn(), WorkLimit::sparse(chain.edge_count()), self.watch);
        optional(factors.map(ExtraMoves::Settled))
    }
}
