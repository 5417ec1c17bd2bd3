//! The `duel` strategy: play that looks at the rivals.
//!
//! Two `duel` seats play a zero-sum game for the difference of their chances. With any other rivals, one seat maximises
//! its own chance against fixed policies. `layered` solves most games of the first kind, and `listed` all the rest.

mod cache;
mod contest;
mod departures;
mod layered;
mod listed;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

pub use cache::{SolutionStore, has_kept_solution, keep_solutions_in};
pub use contest::Lineup;
pub(super) use contest::{Contest, STALLS};
pub use departures::{Departure, Departures, Manner};
use dicerace_core::play::{Choice, Chooser, Race};
use dicerace_core::rules::{Game, Offer, Position, Watch};
pub(super) use layered::Odds;
pub use layered::kept_bytes;

use self::cache::SolutionCache;
use self::layered::{Layered, Layout};
use self::listed::Listed;
use super::error::{AnalysisError, optional};
use super::hint::WinChance;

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
pub struct Duel(DuelSolution);

#[derive(Debug)]
enum DuelSolution {
    Layered(Arc<Layered>),
    Listed(Box<Listed>),
}

enum DuelSolver {
    /// A solution from an earlier run.
    Kept(Arc<Layered>),
    Layered(Box<Layout>),
    /// With the layered solver's refusal, if the game suits that but is too large for it.
    List(Option<AnalysisError>),
}

impl Purpose {
    pub(super) fn is_analysis(self) -> bool {
        matches!(self, Self::BriefAnalysis | Self::FullAnalysis)
    }
}

fn choose_solver(
    game: &Game,
    opening: &Position,
    contest: &Contest<'_>,
    purpose: Purpose,
    budget: u64,
    watch: &dyn Watch,
) -> DuelSolver {
    // A list is quicker to read a choice from, and for one token it is cheap enough where very many are read.
    let reads_many = matches!(purpose, Purpose::FullAnalysis | Purpose::Sampling);
    if !contest.is_head_to_head() || reads_many && !game.has_several_tokens() {
        return DuelSolver::List(None);
    }
    let cache = SolutionCache::installed().filter(|_| !purpose.is_analysis());
    if let Some(kept) = cache.and_then(|cache| cache.find(game, contest.policies[0], watch))
        && kept.covers(opening)
    {
        return DuelSolver::Kept(kept);
    }
    match Layered::lay_out(game, opening, purpose.is_analysis(), budget) {
        Ok(Some(layout)) => DuelSolver::Layered(Box::new(layout)),
        // Even if it is too large, play from this opening may reach so few positions that the list fits.
        unsuited => DuelSolver::List(unsuited.err()),
    }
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
        let list = || Ok(Self(DuelSolution::Listed(Box::new(Listed::solve(game, opening, contest, budget, watch)?))));
        match choose_solver(game, opening, contest, purpose, budget, watch) {
            DuelSolver::Kept(kept) => Ok(Self(DuelSolution::Layered(kept))),
            DuelSolver::List(refusal) => {
                list().map_err(|error| refusal.into_iter().fold(error, AnalysisError::or_smaller))
            }
            DuelSolver::Layered(layout) => {
                let odds_from = purpose.is_analysis().then_some(opening);
                let layered = Layered::solve(game, *layout, contest.policies[0], odds_from, watch);
                // Only sweeping shows whether the values settle. The list can still solve a game in which they do not.
                let Some(layered) = optional(layered)? else { return list() };
                SolutionCache::installed().inspect(|cache| cache.keep(game, &layered));
                Ok(Self(DuelSolution::Layered(Arc::new(layered))))
            }
        }
    }

    pub(super) fn listed(&self) -> Option<&Listed> {
        match &self.0 {
            DuelSolution::Layered(_) => None,
            DuelSolution::Listed(listed) => Some(listed),
        }
    }

    /// The place of the mover's choice among its offers. The position must be one that can follow the opening.
    #[inline]
    pub(super) fn place(&self, game: &Game, position: &Position) -> usize {
        match &self.0 {
            DuelSolution::Layered(layered) => layered.place(game, position),
            DuelSolution::Listed(listed) => listed.place(position),
        }
    }

    /// How the game goes from its opening, where solving it has shown that too.
    pub(super) fn odds(&self) -> Option<Odds> {
        match &self.0 {
            DuelSolution::Layered(layered) => layered.odds,
            DuelSolution::Listed(_) => None,
        }
    }

    /// What each choice gives the seat to move, which must be a free one. `None` if it has no move, or if somebody
    /// could stall the game after one of them.
    pub fn chances(&self, race: &Race) -> Option<Vec<WinChance>> {
        let (game, position) = (race.game(), race.position());
        let (offers, best) = (position.needs(game).offers()?, self.place(game, position));
        let chances = match &self.0 {
            DuelSolution::Layered(layered) => Cow::Owned(layered.chances(game, position)),
            DuelSolution::Listed(listed) => Cow::Borrowed(listed.chances(position)),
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
            DuelSolution::Layered(layered) => layered.covers(position),
            DuelSolution::Listed(listed) => listed.covers(position),
        }
    }

    pub fn bytes(&self) -> u64 {
        match &self.0 {
            DuelSolution::Layered(layered) => layered.bytes(),
            DuelSolution::Listed(listed) => listed.bytes(),
        }
    }
}

impl Chooser for &Duel {
    fn choose(&mut self, race: &Race) -> Choice {
        race.offers().at(self.place(race.game(), race.position())).decision.into()
    }
}
