//! The `fastest` strategy: the greatest chance of finishing alone, and then the fewest turns.

mod estimate;
mod improve;
mod reachability;
mod strategy;

use dicerace_core::rules::{Game, Watch};
pub(super) use reachability::can_finish_alone;
pub(super) use strategy::Fastest;

use self::improve::PolicyIteration;
use self::reachability::Reachability;
use super::error::AnalysisError;
use super::linear::Wide;
use super::solution::ACCURACY;

impl Fastest {
    /// For a game of one token.
    pub fn find(game: &Game, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        Self::iterate(game, watch).map(|fastest| fastest.ignoring_rival(game))
    }

    fn iterate(game: &Game, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let reachability = Reachability::new(game, watch)?;
        let plain = PolicyIteration::<f64>::new(game, &reachability, watch).run();
        match &plain {
            Ok(fastest) if fastest.doubt <= ACCURACY => return plain,
            Err(AnalysisError::Cancelled) => return plain,
            _ => {}
        }
        match PolicyIteration::<Wide>::new(game, &reachability, watch).run() {
            Err(AnalysisError::TooHard(_)) if plain.as_ref().is_ok_and(|fastest| fastest.doubt < 1e-3) => plain,
            wide => wide,
        }
    }
}
