//! The choices that `fastest` makes, and what each is worth.

use std::sync::Arc;

use dicerace_core::rules::{Decision, Game, Offer, Offers, State};

use crate::analysis::hint::Hint;
use crate::analysis::lone::lone_place;
use crate::analysis::policy::Policy;

/// Best play and its worth, for a lone token that is free to move in each state.
#[derive(Clone, Debug)]
pub(in crate::analysis) struct Fastest {
    /// By state: the place of the choice among those offered.
    pub(super) choices: Arc<[u32]>,
    pub(super) finish: Vec<f64>,
    /// Over the games that finish.
    pub(super) turns: Vec<f64>,
    /// The share by which better play could be shorter, hidden by rounding.
    pub doubt: f64,
}

impl Fastest {
    pub fn policy(&self) -> Policy {
        Policy::ByState(Arc::clone(&self.choices))
    }

    pub fn is(&self, policy: &Policy) -> bool {
        matches!(policy, Policy::ByState(choices) if Arc::ptr_eq(choices, &self.choices))
    }

    /// Each place's mean length, over the games that finish.
    pub fn means(&self) -> &[f64] {
        &self.turns
    }

    pub fn can_finish(&self, place: usize) -> bool {
        self.finish[place] > 0.0
    }

    /// A place's chance of finishing, and its mean length.
    pub fn worth(&self, place: usize) -> (f64, f64) {
        (self.finish[place], self.turns[place])
    }

    /// The place of its choice among a state's offers.
    pub fn place(&self, state: State) -> usize {
        self.choices[state.index()] as usize
    }

    /// Makes each choice the one that it would be with the rival on `start`, wherever that is offered.
    pub(super) fn ignoring_rival(self, game: &Game) -> Self {
        if game.beyond_lone_moves().is_none() {
            return self;
        }
        let place = |state| {
            let alone = game.without_context(state).map(|alone| self.decision(&game.table().offers(alone)));
            alone.and_then(|decision| game.table().offers(state).place_of(decision)).unwrap_or(self.place(state)) as u32
        };
        Self { choices: game.states().map(place).collect(), ..self }
    }

    pub fn decision(&self, offers: &Offers<'_>) -> Decision {
        offers.at(self.choices[offers.state().index()] as usize).decision
    }

    /// What comes of each choice, with best play afterwards.
    pub fn hints(&self, game: &Game, offers: Offers<'_>) -> impl Iterator<Item = Hint> {
        let best = self.decision(&offers);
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
        offers.map(hint)
    }
}
