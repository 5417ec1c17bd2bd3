//! What a solver of `duel` is asked: who chooses freely, and how the others do.

use std::ops::Range;

use dicerace_core::play::{Race, Strategy};
use dicerace_core::rules::Seat;

use crate::analysis::error::AnalysisError;
use crate::analysis::policy::Policy;

/// Choices within this of the best are tied.
pub(super) const TIE: f64 = 1e-12;

pub(in crate::analysis) const STALLS: AnalysisError = AnalysisError::TooHard(
    "perfect play cannot be proved in this game, because a player can stall it for ever or because it is too long",
);

/// The choice that is taken: `fastest`'s if it is tied with the best, and else the earliest that is.
#[inline]
pub(super) fn best_choice(
    choices: Range<usize>,
    worth: impl Fn(usize) -> f64,
    fastest: impl FnOnce() -> usize,
) -> usize {
    let best = choices.clone().map(&worth).fold(f64::NEG_INFINITY, f64::max);
    let is_tied = |&choice: &usize| worth(choice) >= best - TIE;
    let mut tied = choices.clone().filter(is_tied);
    let earliest = tied.next().unwrap_or(choices.start);
    tied.next().map(|_| fastest()).filter(is_tied).unwrap_or(earliest)
}

/// All that a [`Duel`](super::Duel) depends on besides its game and opening.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lineup {
    pub(in crate::analysis) strategies: Vec<Strategy>,
    /// The one seat that chooses freely, or `None` where there are two seats and both do.
    pub(in crate::analysis) free: Option<Seat>,
}

impl Lineup {
    pub(in crate::analysis) fn new(strategies: Vec<Strategy>, seat: Seat) -> Self {
        Self { free: (strategies != [Strategy::Duel; 2]).then_some(seat), strategies }
    }

    /// For the seat to move in a game that is being played, where a person is taken for a `duel` seat.
    /// `None` if there is no rival, or never a choice.
    pub fn in_play(race: &Race) -> Option<Self> {
        let strategy = |seat| match race.player(seat) {
            player if player.is_bot() && seat != race.mover() => player.strategy(),
            _ => Strategy::Duel,
        };
        (race.seats().len() > 1 && race.game().has_choices())
            .then(|| Self::new(race.seats().map(strategy).collect(), race.mover()))
    }
}

pub(in crate::analysis) struct Contest<'a> {
    pub lineup: &'a Lineup,
    /// By seat. A free seat's is `fastest`, which settles its ties.
    pub policies: Vec<&'a Policy>,
}

impl Contest<'_> {
    pub fn is_head_to_head(&self) -> bool {
        self.lineup.free.is_none()
    }

    pub fn is_free(&self, seat: Seat) -> bool {
        self.lineup.free.is_none_or(|free| free == seat)
    }

    /// Whether a seat is only taken to follow its policy, so that the game may go where that never would.
    pub fn may_deviate(&self, seat: Seat) -> bool {
        self.lineup.strategies[seat.index()] == Strategy::Duel && !self.is_free(seat)
    }
}
