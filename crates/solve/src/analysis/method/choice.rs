//! Which method a race needs, and which solver a joint game gets. Both are chosen once, before any solving.

use dicerace_core::rules::Next;

use super::job::AnalysisJob;
use crate::analysis::dense::{Dense, MAX_TURNS};
use crate::analysis::error::{AnalysisError, optional};
use crate::analysis::joint::JointGame;
use crate::analysis::result::Method;

/// Listing a game that fits in this takes a few hundredths of a second, however long or sparse it is.
const SMALL_BYTES: u64 = 4 << 20;

pub(super) enum JointSolver<'a> {
    Dense(Dense<'a>),
    /// With the bytes that the dense solver needs, if those are more than it may use.
    List(Option<f64>),
}

impl AnalysisJob<'_> {
    pub fn method(&self) -> Method {
        let (game, tokens) = (self.race.game(), &self.race.position().tokens);
        // With a token at the goal, only the rest of a round is left to list.
        let is_last_round = tokens.iter().any(|token| token.next() == Next::WON);
        match tokens.len() {
            _ if game.needs_positions() || self.profile.needs_positions() => Method::Joint,
            1 => Method::Solo,
            _ if game.tokens_interact() || is_last_round => Method::Joint,
            _ => Method::Independent,
        }
    }

    pub fn joint_solver<'a>(&self, joint: &'a JointGame<'a>) -> Result<JointSolver<'a>, AnalysisError> {
        let (seats, memory) = (self.race.seats().len(), self.options.memory);
        let Some(dense_bytes) = Dense::bytes_needed(joint) else { return Ok(JointSolver::List(None)) };
        if dense_bytes > memory.min(isize::MAX as u64) as f64 {
            return Ok(JointSolver::List(Some(dense_bytes)));
        }
        // Only the list can count landings over just the games that someone wins. Such a game can also be slow to
        // settle, and with two seats the dense solver has too little to gain by trying.
        let favours_list = (!self.options.brief || seats == 2) && self.race.game().may_go_unwon(seats);
        let list_bytes = if favours_list { memory } else { memory.min(SMALL_BYTES) };
        // The estimate is an upper bound. A short exploration shows whether play reaches far fewer positions.
        let is_small = joint.surely_fits(list_bytes) || optional(joint.list(list_bytes, self.watch))?.is_some();
        if is_small || !self.should_settle()? {
            return Ok(JointSolver::List(None));
        }
        Ok(Dense::new(joint, !self.options.brief).map_or(JointSolver::List(None), JointSolver::Dense))
    }

    /// Games settle in about four times the rounds that a lone token takes.
    fn should_settle(&self) -> Result<bool, AnalysisError> {
        let rounds = self.alone()?.map(|alone| alone.turns.map_or(0.0, |turns| turns.mean));
        Ok(rounds.is_some_and(|rounds| 4.0 * rounds * self.race.seats().len() as f64 <= MAX_TURNS as f64))
    }
}
