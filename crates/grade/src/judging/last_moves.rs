//! Where throws are not printed, a throw past the goal that wins looks like an exact one. Only their number shows it.

use dicerace_core::rules::{Game, Move, Overshoot};

use super::account::Followed;
use crate::coverage::{Topic, is_home};
use crate::evidence::Evidence;
use crate::positions;

#[derive(Default)]
pub(super) struct LastMoves {
    /// The moves from which some throw passes the goal, those that won, and how many would have if none had passed it.
    moves: u64,
    wins: u64,
    expected: f64,
    /// How many would have won if passing the goal did.
    if_passing_won: f64,
}

impl LastMoves {
    pub fn enter(&mut self, game: &Game, followed: &Followed<'_>) {
        let is_unprinted = followed.told.is_none_or(|told| told.thrown.total.or(told.thrown.size).is_none());
        let Some(moved) = followed.made.moves.first().filter(|_| is_unprinted && followed.end.is_some()) else {
            return;
        };
        let (goal, throws) = (game.board().goal(), game.action(moved.action()).throws());
        let passes =
            throws.last().is_some_and(|most| moved.from().number().saturating_add(most.total()) > goal.number());
        if !passes
            || followed.is_wrong(game)
            || !matches!(game.board().overshoot(), Overshoot::Stay | Overshoot::Bounce)
        {
            return;
        }
        let within: Vec<Move> =
            positions::alternatives(game, moved).into_iter().filter(|other| other.landed() <= goal).collect();
        let weight = |other: &Move| other.throw().weight() as f64;
        let (winning, all) = (
            within.iter().filter(|other| other.won()).map(weight).sum::<f64>(),
            within.iter().map(weight).sum::<f64>(),
        );
        let total = game.action(moved.action()).total_weight() as f64;
        self.moves += 1;
        self.if_passing_won += (winning + total - all) / total;
        self.wins += u64::from(followed.end.is_some_and(|end| is_home(game, end)));
        self.expected += if all > 0.0 { winning / all } else { 0.0 };
    }

    /// By Hoeffding's bound, a count lies so far from its mean with a chance below e⁻¹⁸.
    pub fn judge(&self, evidence: &mut Evidence<'_>) {
        let &Self { moves, wins, expected, if_passing_won } = self;
        let is_far = |excess: f64| excess > 3.0 * (moves as f64).sqrt();
        if evidence.has_evidence(Topic::PastGoal) {
            return;
        }
        if is_far(wins as f64 - expected) {
            let example = || {
                format!(
                    "of {moves} moves from near the goal, {wins} won, where exact throws win about {expected:.0}, as if going past the goal won"
                )
            };
            evidence.fault(Topic::PastGoal, "wins", (0, 0), example);
        } else if is_far(if_passing_won - wins as f64) && evidence.coverage.game.board().overshoot() == Overshoot::Stay
        {
            // A lone token that stays without a word leaves no other trace.
            evidence.include(Topic::PastGoal).right += moves;
        }
    }
}
