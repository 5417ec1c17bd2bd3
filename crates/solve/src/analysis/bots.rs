//! Best play during a game: for bots, and as hints.

use std::sync::Arc;

use dicerace_core::play::{Choice, Chooser, Race, Strategy};
use dicerace_core::rules::{Game, Unwatched, Watch};
use rustc_hash::FxHashMap;

use super::duel::{Duel, Lineup, Purpose, STALLS};
use super::error::AnalysisError;
use super::hint::{Hint, WinChance};
use super::lookahead::Lookahead;
use super::policy::Policy;
use super::policy_cache::PolicyCache;
use super::profile::Profile;
use super::shortest::FewestTurns;
use super::space::RestCode;

/// Chooses for each seat by its [`Strategy`]. It solves the game only when it first needs to.
///
/// ```
/// use dicerace::{Bots, Game, Race, Setup, Square};
///
/// let mut race = Race::new(Game::built_in("hundred").unwrap(), &Setup::new().at([Square::new(94)]))?;
/// assert_eq!(race.make_move(&mut Bots::new())?.to(), Square::new(100)); // a step to 95, and the boost
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Bots {
    /// Of the game that the rest is about.
    cache: Option<PolicyCache>,
    fewest_turns: Option<FewestTurns>,
    duels: FxHashMap<Lineup, Result<Arc<Duel>, AnalysisError>>,
    duel_memory: u64,
}

impl Default for Bots {
    fn default() -> Self {
        // A player is waiting, so this is less than an analysis may take.
        Self::within(512 << 20)
    }
}

impl Bots {
    /// Bots that have solved nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Bots that play a [stand-in](Self::stand_in) for a `duel` that takes more than this many bytes to work out.
    pub fn within(duel_memory: u64) -> Self {
        Self { cache: None, fewest_turns: None, duels: FxHashMap::default(), duel_memory }
    }

    /// Perfect play for the seat to move, whatever its own strategy. `None` if there is no rival, or never a choice.
    #[doc(hidden)]
    pub fn duel(&mut self, race: &Race, watch: &dyn Watch) -> Option<Result<Arc<Duel>, AnalysisError>> {
        let (game, lineup, memory) = (race.game(), Lineup::in_play(race)?, self.duel_memory);
        self.cache(game);
        let is_stale = |known: &Result<Arc<Duel>, _>| match known {
            Ok(duel) => !duel.covers(race.position()),
            Err(error) => *error == AnalysisError::Cancelled,
        };
        if self.duels.get(&lineup).is_none_or(is_stale) {
            let solved = Profile::without_duels(self.cache(game), &lineup.strategies, watch).and_then(|profile| {
                let contest = profile.contest(&lineup);
                let solve = |opening| Duel::solve(game, opening, &contest, Purpose::Play, memory, watch);
                // From the opening it serves the whole game, and the next. A token may have been moved by hand since.
                let whole = solve(race.opening())?;
                if whole.covers(race.position()) { Ok(whole) } else { solve(race.position()) }
            });
            self.duels.insert(lineup.clone(), solved.map(Arc::new));
        }
        self.duels.get(&lineup).cloned()
    }

    /// As [`Self::duel`], if that is the strategy of the seat to move.
    fn own_duel(&mut self, race: &Race, watch: &dyn Watch) -> Option<Result<Arc<Duel>, AnalysisError>> {
        (race.player(race.mover()).strategy() == Strategy::Duel).then(|| self.duel(race, watch))?
    }

    /// Why the seat to move plays a stand-in though its strategy is `duel`, if it does.
    fn duel_refusal(&mut self, race: &Race, watch: &dyn Watch) -> Option<AnalysisError> {
        let counting = self.cache(race.game()).counting_cards(race, watch);
        counting.map_or_else(|| self.own_duel(race, watch)?.err(), Result::err)
    }

    /// What the seat to move plays where its own strategy is out of reach, and why: `lookahead` with several tokens, and
    /// otherwise `fastest` for `duel`.
    pub fn stand_in(&mut self, race: &Race, watch: &dyn Watch) -> Option<(Strategy, AnalysisError)> {
        let (game, strategy) = (race.game(), race.player(race.mover()).strategy());
        if !game.has_several_tokens() {
            return self.duel_refusal(race, watch).map(|refusal| (Strategy::Fastest, refusal));
        }
        let solves = matches!(strategy, Strategy::Fastest | Strategy::Duel);
        let alone = solves.then(|| self.cache(game).fastest_tokens(watch).err())?;
        alone.or_else(|| self.duel_refusal(race, watch)).map(|refusal| (Strategy::Lookahead, refusal))
    }

    /// What a strategy other than `duel` chooses for the seat to move, whatever its own is.
    #[doc(hidden)]
    pub fn choice_by(&mut self, strategy: Strategy, race: &Race) -> Choice {
        let game = race.game();
        match strategy {
            Strategy::Random => Choice::Random,
            Strategy::Own(own) => {
                race.offers().at(race.position().chosen_by(game, &game.strategies()[own])).decision.into()
            }
            _ => self.cache(game).policy(strategy, &Unwatched).map_or(Choice::Unable, |policy| chosen(&policy, race)),
        }
    }

    /// What `lookahead` chooses for the seat to move, with no memory spent on solving the game.
    #[doc(hidden)]
    pub fn unsolved_choice(race: &Race) -> Choice {
        Lookahead::unsolved(race.game()).choice(race)
    }

    /// The ways in which seats with several tokens can stand and have thrown, counted at once. It is 1 for one token.
    #[doc(hidden)]
    pub fn token_positions(race: &Race) -> f64 {
        RestCode::new(race.game(), race.seats().len(), false).count
    }

    /// Each choice's chance of winning for the seat to move, in menu order. People are taken to play `duel`.
    ///
    /// ```
    /// use dicerace::{Bots, Game, Race, Setup, Square, Unwatched};
    ///
    /// let setup = Setup::new().seats(2).at([Square::new(93), Square::new(99)]);
    /// let race = Race::new(Game::built_in("hundred").unwrap(), &setup)?;
    /// let [step, roll] = Bots::new().win_chances(&race, &Unwatched)?[..] else { panic!() };
    /// assert!(step.chance() < 1e-9 && roll.is_best()); // the rival is about to step home
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the seat has no rival or nothing to choose, or perfect play cannot be worked out.
    pub fn win_chances(&mut self, race: &Race, watch: &dyn Watch) -> Result<Vec<WinChance>, AnalysisError> {
        const NO_CONTEST: AnalysisError = AnalysisError::Unsuitable("this seat has no rival, or nothing to choose");
        if race.status().is_over() || race.must_miss().is_some() {
            return Err(NO_CONTEST);
        }
        self.duel(race, watch).ok_or(NO_CONTEST)??.chances(race).ok_or(STALLS)
    }

    fn cache(&mut self, game: &Arc<Game>) -> &mut PolicyCache {
        if !self.cache.as_ref().is_some_and(|known| Arc::ptr_eq(&known.game, game)) {
            *self = Self::within(self.duel_memory);
        }
        self.cache.get_or_insert_with(|| PolicyCache::new(game, self.duel_memory))
    }

    /// Solves what the seat to move needs for its choice, with `watch` following.
    ///
    /// # Errors
    ///
    /// If the seat plays `fastest`, `duel` or `lookahead` and the game is too hard to solve. Its choice is then [`Choice::Unable`].
    pub fn prepare(&mut self, race: &Race, watch: &dyn Watch) -> Result<(), AnalysisError> {
        let (game, strategy) = (race.game(), race.player(race.mover()).strategy());
        if game.has_choices() && strategy.needs_solving() {
            let stand_in = game.has_several_tokens().then(|| self.stand_in(race, watch)).flatten();
            self.cache(game).policy(stand_in.map_or(strategy, |(stand_in, _)| stand_in), watch)?;
        }
        Ok(())
    }

    /// What each choice is worth to the seat to move, in menu order.
    ///
    /// ```
    /// use dicerace::{Bots, Game, Race, Setup, Square, Unwatched};
    ///
    /// let race = Race::new(Game::built_in("hundred").unwrap(), &Setup::new().at([Square::new(94)]))?;
    /// let step = Bots::new().hints(&race, &Unwatched)?[0];
    /// assert_eq!((step.is_best(), step.turns(), step.fewest_turns()), (true, Some(1.0), Some(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the game is over, the seat is out, or the game is too hard to solve.
    pub fn hints(&mut self, race: &Race, watch: &dyn Watch) -> Result<Vec<Hint>, AnalysisError> {
        if race.status().is_over() || race.position().is_out(race.mover()) {
            return Err(AnalysisError::Unsuitable("the game is over for this seat"));
        }
        let game = race.game();
        if game.has_several_tokens() {
            return Ok(self.cache(game).fastest_tokens(watch)?.hints(game, race.position()));
        }
        let hints: Vec<Hint> = self.cache(game).fastest(watch)?.hints(game, race.offers()).collect();
        let fewest = self.fewest_turns.take().map_or_else(|| FewestTurns::find(game, watch), Ok)?;
        let fewest = self.fewest_turns.insert(fewest);
        let with_fewest = |(hint, offer)| Hint { fewest_turns: fewest.after(game, offer), ..hint };
        Ok(hints.into_iter().zip(race.offers()).map(with_fewest).collect())
    }
}

fn chosen(policy: &Policy, race: &Race) -> Choice {
    let offer = policy.taken_at(race.game(), race.position(), race.offers()).next();
    offer.map_or(Choice::Unable, |offer| offer.decision.into())
}

impl Chooser for Bots {
    fn choose(&mut self, race: &Race) -> Choice {
        if let Some(Ok(duel)) = self.own_duel(race, &Unwatched) {
            return duel.as_ref().choose(race);
        } else if let Some(Ok(policy)) = self.cache(race.game()).counting_cards(race, &Unwatched) {
            return chosen(&policy, race);
        }
        let stand_in = self.stand_in(race, &Unwatched).map(|(stand_in, _)| stand_in);
        self.choice_by(stand_in.unwrap_or(race.player(race.mover()).strategy()), race)
    }
}
