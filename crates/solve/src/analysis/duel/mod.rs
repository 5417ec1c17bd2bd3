//! The `duel` strategy: play that looks at the rivals.
//!
//! Two `duel` seats play a zero-sum game for the difference of their chances. With any other rivals, one seat maximises
//! its own chance against fixed policies. `layered` solves most games of the first kind, and `listed` all the rest.

mod departures;
mod layered;
mod listed;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

pub use departures::{Departure, Departures, Manner};
use dicerace_core::play::{Choice, Chooser, Race, Strategy};
use dicerace_core::rules::{Game, Offer, Position, Seat, Watch};
pub(super) use layered::Odds;
pub use layered::{SolutionStore, has_kept_solution, keep_solutions_in, kept_bytes};
pub(super) use listed::Contest;

use self::layered::{Cache, Layered};
use self::listed::Listed;
use super::error::AnalysisError;
use super::hint::WinChance;

/// Choices within this of the best are tied.
const TIE: f64 = 1e-12;

pub(super) const STALLS: AnalysisError = AnalysisError::TooHard(
    "perfect play cannot be proved in this game, because a player can stall it for ever or because it is too long",
);

/// All that a [`Duel`] depends on besides its game and opening.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lineup {
    pub(super) strategies: Vec<Strategy>,
    /// The one seat that chooses freely, or `None` where there are two seats and both do.
    pub(super) free: Option<Seat>,
}

impl Lineup {
    pub(super) fn new(strategies: Vec<Strategy>, seat: Seat) -> Self {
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

/// What perfect play is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    BriefAnalysis,
    FullAnalysis,
    Sampling,
    Play,
}

/// The choices of the free seats, in every position that can follow the opening.
#[derive(Debug)]
pub struct Duel(Solved);

#[derive(Debug)]
enum Solved {
    Layered(Arc<Layered>),
    Listed(Box<Listed>),
}

impl Duel {
    pub(super) fn solve(
        game: &Game,
        opening: &Position,
        contest: &Contest<'_>,
        purpose: Purpose,
        budget: u64,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        // A list is quicker to read a choice from, and for one token it is cheap enough where very many are read.
        let reads_many = matches!(purpose, Purpose::FullAnalysis | Purpose::Sampling);
        let mut refusal = None;
        if contest.is_head_to_head() && (game.has_several_tokens() || !reads_many) {
            let wants_odds = matches!(purpose, Purpose::BriefAnalysis | Purpose::FullAnalysis);
            let (cache, fastest) = (Cache::installed(), contest.policies[0]);
            let kept = cache.filter(|_| !wants_odds).and_then(|cache| cache.find(game, fastest, watch));
            if let Some(kept) = kept.filter(|kept| kept.covers(opening)) {
                return Ok(Self(Solved::Layered(kept)));
            }
            match Layered::solve(game, opening, fastest, wants_odds, budget, watch) {
                Ok(Some(layered)) => {
                    cache.inspect(|cache| cache.keep(game, &layered));
                    return Ok(Self(Solved::Layered(Arc::new(layered))));
                }
                Ok(None) => {}
                // Play from this opening may reach so few positions that the list fits.
                Err(error @ AnalysisError::TooLarge { .. }) => refusal = Some(error),
                Err(error) => return Err(error),
            }
        }
        match Listed::solve(game, opening, contest, budget, watch) {
            Ok(listed) => Ok(Self(Solved::Listed(Box::new(listed)))),
            Err(error) => Err(refusal.into_iter().fold(error, AnalysisError::or_smaller)),
        }
    }

    /// The place of the mover's choice among its offers. The position must be one that can follow the opening.
    #[inline]
    pub(super) fn place(&self, game: &Game, position: &Position) -> usize {
        match &self.0 {
            Solved::Layered(layered) => layered.place(game, position),
            Solved::Listed(listed) => listed.place(position),
        }
    }

    /// How the game goes from its opening, where solving it has shown that too.
    pub(super) fn odds(&self) -> Option<Odds> {
        match &self.0 {
            Solved::Layered(layered) => layered.odds,
            Solved::Listed(_) => None,
        }
    }

    /// What each choice gives the seat to move, which must be a free one. `None` if it has no move, or if somebody
    /// could stall the game after one of them.
    pub fn chances(&self, race: &Race) -> Option<Vec<WinChance>> {
        let (game, position) = (race.game(), race.position());
        let (offers, best) = (position.needs(game).offers()?, self.place(game, position));
        let chances = match &self.0 {
            Solved::Layered(layered) => Cow::Owned(layered.chances(game, position)),
            Solved::Listed(listed) => Cow::Borrowed(listed.chances(position)),
        };
        let win_chance = |(place, (offer, chance)): (usize, (Offer<'_>, &f64))| WinChance {
            choice: offer.decision.into(),
            chance: chance.clamp(0.0, 1.0),
            is_best: place == best,
        };
        let is_known = chances.iter().all(|chance| !chance.is_nan());
        is_known.then(|| offers.zip(chances.iter()).enumerate().map(win_chance).collect())
    }

    /// Whether a position can follow the opening.
    pub fn covers(&self, position: &Position) -> bool {
        match &self.0 {
            Solved::Layered(layered) => layered.covers(position),
            Solved::Listed(listed) => listed.covers(position),
        }
    }

    pub fn bytes(&self) -> u64 {
        match &self.0 {
            Solved::Layered(layered) => layered.bytes(),
            Solved::Listed(listed) => listed.bytes(),
        }
    }
}

impl Chooser for &Duel {
    fn choose(&mut self, race: &Race) -> Choice {
        race.offers().at(self.place(race.game(), race.position())).decision.into()
    }
}
