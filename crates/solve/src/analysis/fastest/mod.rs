//! The `fastest` strategy: the greatest chance of finishing alone, and then the fewest turns.

mod estimate;
mod improve;
mod reachability;

use std::sync::Arc;

use dicerace_core::rules::{Decision, Game, Offer, State, Watch};
pub(super) use reachability::can_finish_alone;

use self::improve::Search;
use self::reachability::Reachability;
use super::error::AnalysisError;
use super::hint::Hint;
use super::linear::Wide;
use super::lone::lone_place;
use super::policy::Policy;
use super::solution::ACCURACY;

/// Best play and its worth, for a lone token that is free to move in each state.
#[derive(Clone, Debug)]
pub(super) struct Fastest {
    /// By state: the place of the choice among those offered.
    choices: Arc<[u32]>,
    finish: Vec<f64>,
    /// Over the games that finish.
    turns: Vec<f64>,
    /// The share by which better play could be shorter, hidden by rounding.
    pub doubt: f64,
}

impl Fastest {
    pub fn find(game: &Game, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let reachability = Reachability::new(game, watch)?;
        let plain = Search::<f64>::new(game, &reachability, watch).run();
        match &plain {
            Ok(fastest) if fastest.doubt <= ACCURACY => return plain,
            Err(AnalysisError::Cancelled) => return plain,
            _ => {}
        }
        match Search::<Wide>::new(game, &reachability, watch).run() {
            Err(AnalysisError::TooHard(_)) if plain.as_ref().is_ok_and(|fastest| fastest.doubt < 1e-3) => plain,
            wide => wide,
        }
    }

    pub fn policy(&self) -> Policy {
        Policy::ByState(Arc::clone(&self.choices))
    }

    /// Each place's mean length, over the games that finish.
    pub fn means(&self) -> &[f64] {
        &self.turns
    }

    pub fn can_finish(&self, place: usize) -> bool {
        self.finish[place] > 0.0
    }

    pub fn decision(&self, game: &Game, state: State) -> Decision {
        game.table().offer(state, self.choices[state.index()] as usize).decision
    }

    /// What comes of each choice in a state, with best play afterwards.
    pub fn hints(&self, game: &Game, state: State) -> impl Iterator<Item = Hint> {
        let best = self.decision(game, state);
        let hint = move |offer: Offer<'_>| {
            let (mut finish, mut turns) = (0.0, 0.0);
            for (weight, outcome) in offer.outcomes() {
                let place = lone_place(game, outcome.next);
                let share = weight as f64 * self.finish[place];
                finish += share;
                turns += share * (f64::from(outcome.turns()) + self.turns[place]);
            }
            let turns = Some(turns / finish).filter(|turns| turns.is_finite());
            Hint {
                choice: offer.decision.into(),
                is_best: offer.decision == best && turns.is_some(),
                finish_chance: finish / offer.distribution.total as f64,
                turns,
                fewest_turns: None,
            }
        };
        game.table().offers(state).map(hint)
    }
}
