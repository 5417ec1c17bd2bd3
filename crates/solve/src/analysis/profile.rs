//! A strategy profile: the policy of every seat.

use std::sync::Arc;

use dicerace_core::play::{Race, Strategy};
use dicerace_core::rules::{ActionId, Game, Offers, Outcome, Position, Seat, State, Watch};

use super::distinct::place_in;
use super::duel::{Contest, Departures, Duel, Lineup, Odds, Purpose};
use super::error::{AnalysisError, optional};
use super::fastest::Fastest;
use super::policy::Policy;
use super::policy_cache::PolicyCache;
use super::space::RestCode;

#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Each distinct policy once.
    pub policies: Vec<Policy>,
    /// Each seat's place in `policies`.
    of_seat: Vec<usize>,
    /// By seat, and empty if none plays `duel`. Such a seat has `fastest` as its policy, and this overrules it.
    duels: Vec<Option<Arc<Duel>>>,
    /// Best play, if a seat needed it.
    pub(super) fastest: Option<Fastest>,
    /// Whether a quick guess stands in for `fastest`.
    pub(crate) guesses_fastest: bool,
}

impl Profile {
    /// `memory` is what finding `duel`, or `fastest` for several tokens, may use.
    pub(crate) fn new(race: &Race, purpose: Purpose, memory: u64, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let (game, strategies) = (race.game(), Vec::from_iter(race.players().iter().map(|player| player.strategy())));
        let mut cache = PolicyCache::new(game, memory);
        if let Some(policy) = cache.counting_cards(race, watch) {
            return Ok(Self::shared(policy?, 1));
        }
        // Any game can be sampled with `fastest`, if only by a guess.
        let may_guess = purpose == Purpose::Sampling && strategies.contains(&Strategy::Fastest);
        cache.guesses_fastest =
            may_guess && game.has_several_tokens() && optional(cache.fastest_tokens(watch))?.is_none();
        let refusal = |error| if purpose.is_analysis() { for_all_seats(race, error) } else { error };
        let mut profile = Self::without_duels(&mut cache, &strategies, watch).map_err(refusal)?;
        profile.fastest = cache.into_fastest();
        if !strategies.contains(&Strategy::Duel) || strategies.len() == 1 || !game.has_choices() {
            return Ok(profile);
        }
        let mut duels: Vec<Option<Arc<Duel>>> = Vec::new();
        for seat in race.seats() {
            let lineup = Lineup::new(strategies.clone(), seat);
            let contest = profile.contest(&lineup);
            let solve = || Duel::solve(game, race.position(), &contest, purpose, memory, watch).map(Arc::new);
            duels.push(match duels.first() {
                Some(shared) if lineup.free.is_none() => shared.clone(),
                _ => (strategies[seat.index()] == Strategy::Duel).then(solve).transpose()?,
            });
        }
        profile.duels = duels;
        Ok(profile)
    }

    /// The seat to move by itself, in a game and by a strategy that the move table holds all of.
    pub fn alone(race: &Race, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let (game, strategy) = (race.game(), race.player(race.mover()).strategy());
        let solve = || Self::without_duels(&mut PolicyCache::new(game, 0), &[strategy], watch);
        let profile = (!game.needs_positions()).then(solve).transpose()?;
        profile.filter(|profile| !profile.needs_positions()).ok_or(AnalysisError::Unsuitable(
            "this cannot be worked out with several `tokens` or a `deck`, or for a strategy that watches the rivals",
        ))
    }

    /// The profile in which every `duel` seat plays `fastest`, as they take each other to.
    pub(super) fn without_duels(
        cache: &mut PolicyCache,
        strategies: &[Strategy],
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let mut profile = Self { guesses_fastest: cache.guesses_fastest, ..Self::default() };
        let mut distinct = Vec::new();
        for &strategy in strategies {
            let strategy = if strategy == Strategy::Duel { Strategy::Fastest } else { strategy };
            let strategy = if cache.game.has_choices() { strategy } else { Strategy::Always(ActionId::FIRST) };
            profile.of_seat.push(place_in(&mut distinct, strategy));
        }
        for strategy in distinct {
            profile.policies.push(cache.policy(strategy, watch)?);
        }
        Ok(profile)
    }

    /// A lineup whose seats have these policies.
    pub(super) fn contest<'a>(&'a self, lineup: &'a Lineup) -> Contest<'a> {
        Contest { lineup, policies: self.of_seat.iter().map(|&place| &self.policies[place]).collect() }
    }

    /// Where its `duel` seats leave `fastest`, if it has any.
    pub(super) fn departures(&self, game: &Game) -> Option<Departures> {
        let (fastest, mut departures) = (self.fastest.as_ref().filter(|_| self.has_duels())?, Departures::default());
        let mut duels = Vec::from_iter(self.duels.iter().flatten());
        duels.dedup_by(|a, b| Arc::ptr_eq(a, b));
        // A full analysis of one token always has the list.
        duels.into_iter().filter_map(|duel| duel.listed()).for_each(|duel| departures.add(game, duel, fastest));
        Some(departures)
    }

    /// This profile with a seat playing `fastest` in place of `duel`, if that is what it plays.
    pub(super) fn without_duel_of(&self, seat: Seat) -> Option<Self> {
        let mut profile = self.clone();
        profile.duels.get_mut(seat.index())?.take()?;
        if profile.duels.iter().all(Option::is_none) {
            profile.duels.clear();
        }
        Some(profile)
    }

    /// How the game goes, if finding perfect play for both seats has shown that.
    pub(super) fn odds(&self) -> Option<Odds> {
        self.duels.first()?.as_ref()?.odds()
    }

    pub(crate) fn has_duels(&self) -> bool {
        !self.duels.is_empty()
    }

    /// Whether some seat chooses by more than its own state.
    pub(crate) fn needs_positions(&self) -> bool {
        self.has_duels() || self.policies.iter().any(Policy::needs_positions)
    }

    /// Whether what a seat chooses does not depend on which seat it is.
    pub(crate) fn is_alike(&self) -> bool {
        self.policies.len() == 1 && matches!(&self.duels[..], [] | [Some(_), Some(_)])
    }

    /// Those of a position's offers that its mover takes, each as often.
    #[inline(always)]
    pub(crate) fn taken<'a>(&self, game: &Game, position: &Position, offers: Offers<'a>) -> Offers<'a> {
        match self.duels.get(position.mover.index()) {
            Some(Some(duel)) => offers.only(duel.place(game, position)),
            _ => self.policy(position.mover).taken_at(game, position, offers),
        }
    }

    /// As [`Self::taken`], unless the position needs no choice.
    #[inline]
    pub(crate) fn chosen<'a>(&self, game: &'a Game, position: &Position) -> Option<Offers<'a>> {
        Some(self.taken(game, position, position.needs(game).offers()?))
    }

    pub(crate) fn shared(policy: Policy, seats: usize) -> Self {
        Self { policies: vec![policy], of_seat: vec![0; seats], ..Self::default() }
    }

    /// The place of a seat's policy in `policies`.
    #[inline]
    pub(crate) fn place_of(&self, seat: Seat) -> usize {
        self.of_seat[seat.index()]
    }

    #[inline]
    pub(crate) fn policy(&self, seat: Seat) -> &Policy {
        &self.policies[self.place_of(seat)]
    }

    /// A policy's mean length from each place, if finding the policy gave that too.
    pub(super) fn known_means(&self, policy: &Policy) -> Option<&[f64]> {
        self.fastest.as_ref().filter(|fastest| fastest.is(policy)).map(Fastest::means)
    }

    /// How any seat's moves from this state can end.
    pub(crate) fn outcomes(&self, game: &Game, state: State) -> impl Iterator<Item = Outcome> {
        let policies = if self.has_duels() { &[Policy::Uniform] } else { &self.policies[..] };
        policies.iter().flat_map(move |policy| policy.offers(game, state).outcomes())
    }
}

/// `fastest` for several tokens is refused by the size of one seat's game, but the joint game would need far more.
fn for_all_seats(race: &Race, mut error: AnalysisError) -> AnalysisError {
    if let AnalysisError::TooLarge { positions, bytes, .. } = &mut error
        && race.game().has_several_tokens()
    {
        let joint = RestCode::new(race.game(), race.position().tokens.len(), false).count.max(*positions);
        (*positions, *bytes) = (joint, *bytes / *positions * joint);
    }
    error
}
