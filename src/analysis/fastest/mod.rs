//! The `fastest` strategy: the greatest chance of finishing alone, and then the fewest turns.

mod improve;
mod prospects;

use std::sync::Arc;

use self::improve::Search;
use super::advice::Prospect;
use super::error::AnalysisError;
use super::linear::Wide;
use super::plan::{Plan, lone_target};
use super::solution::ACCURACY;
use crate::rules::{ActionId, Game, Watch};

pub(super) use prospects::{Prospects, can_finish_alone};

/// Best play and its worth, for a lone token that is free to move on each square.
#[derive(Clone, Debug)]
pub(super) struct Fastest {
    actions: Arc<[ActionId]>,
    finish: Vec<f64>,
    /// Over the games that finish.
    turns: Vec<f64>,
    /// The share by which better play could be shorter, hidden by rounding.
    pub doubt: f64,
}

impl Fastest {
    pub fn find(game: &Game, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let prospects = Prospects::new(game, watch)?;
        let plain = Search::<f64>::new(game, &prospects, watch).run();
        match &plain {
            Ok(fastest) if fastest.doubt <= ACCURACY => return plain,
            Err(AnalysisError::Cancelled) => return plain,
            _ => {}
        }
        match Search::<Wide>::new(game, &prospects, watch).run() {
            Err(AnalysisError::TooHard(_)) if plain.as_ref().is_ok_and(|fastest| fastest.doubt < 1e-3) => plain,
            wide => wide,
        }
    }

    pub fn plan(&self) -> Plan {
        Plan::BySquare(Arc::clone(&self.actions))
    }

    /// Each place's mean length, over the games that finish.
    pub fn means(&self) -> &[f64] {
        &self.turns
    }

    pub fn action(&self, square: u32) -> ActionId {
        self.actions[square as usize]
    }

    /// What comes of taking `action` now and playing best afterwards.
    pub fn prospect(&self, game: &Game, square: u32, action: ActionId) -> Prospect {
        let (mut finish, mut turns) = (0.0, 0.0);
        for (throw, outcome) in game.outcomes(square, action) {
            let place = place(game, lone_target(game, outcome.to));
            let share = throw.weight() as f64 * self.finish[place];
            finish += share;
            turns += share * (f64::from(outcome.turns()) + self.turns[place]);
        }
        Prospect {
            action,
            finish_chance: finish / game.action(action).total_weight() as f64,
            turns: Some(turns / finish).filter(|turns| turns.is_finite()),
        }
    }
}

/// The place of a lone token's target in a vector of values.
#[inline]
fn place(game: &Game, target: u32) -> usize {
    let size = game.board().size();
    (if target < size { target } else { size + (u32::MAX - target) }) as usize
}
