//! Best play during a game: for bots, and as hints.

use std::sync::Arc;

use dicerace_core::play::{Choice, Chooser, Race, Strategy};
use dicerace_core::rules::{Game, Unwatched, Watch};
use rustc_hash::FxHashMap;

use super::duel::{Duel, Lineup, STALLS};
use super::error::AnalysisError;
use super::fastest::Fastest;
use super::hint::{FewestTurns, Hint, WinChance};
use super::policy::Policy;
use super::profile::Profile;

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
    /// The game that the rest is about.
    game: Option<Arc<Game>>,
    fastest: Option<Result<Fastest, AnalysisError>>,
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

    /// Bots that play `fastest` in place of a `duel` that takes more than this many bytes to work out.
    pub fn within(duel_memory: u64) -> Self {
        Self { game: None, fastest: None, fewest_turns: None, duels: FxHashMap::default(), duel_memory }
    }

    /// Perfect play for the seat to move, whatever its own strategy. `None` if there is no rival, or never a choice.
    #[doc(hidden)]
    pub fn duel(&mut self, race: &Race, watch: &dyn Watch) -> Option<Result<Arc<Duel>, AnalysisError>> {
        let (game, lineup, memory) = (race.game(), Lineup::in_play(race)?, self.duel_memory);
        let fastest = self.fastest(game, watch).map(drop);
        let is_stale = |known: &Result<Arc<Duel>, _>| match known {
            Ok(duel) => !duel.covers(race.position()),
            Err(error) => *error == AnalysisError::Cancelled,
        };
        if self.duels.get(&lineup).is_none_or(is_stale) {
            let solved = fastest.and_then(|()| {
                let fastest = || self.fastest.clone().expect("it was just found");
                let profile = Profile::without_duels(game, &lineup.strategies, fastest)?;
                // From the opening it serves the whole game, and the next. A token may have been moved by hand since.
                let whole = profile.duel(game, race.opening(), &lineup, memory, watch)?;
                if whole.covers(race.position()) {
                    Ok(whole)
                } else {
                    profile.duel(game, race.position(), &lineup, memory, watch)
                }
            });
            self.duels.insert(lineup.clone(), solved.map(Arc::new));
        }
        self.duels.get(&lineup).cloned()
    }

    /// As [`Self::duel`], if that is the strategy of the seat to move.
    fn own_duel(&mut self, race: &Race, watch: &dyn Watch) -> Option<Result<Arc<Duel>, AnalysisError>> {
        (race.player(race.mover()).strategy() == Strategy::Duel).then(|| self.duel(race, watch))?
    }

    /// Why the seat to move plays `fastest` though its strategy is `duel`, if it does.
    pub fn duel_refusal(&mut self, race: &Race, watch: &dyn Watch) -> Option<AnalysisError> {
        self.own_duel(race, watch)?.err()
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

    fn fastest(&mut self, game: &Arc<Game>, watch: &dyn Watch) -> Result<&Fastest, AnalysisError> {
        if !self.game.as_ref().is_some_and(|known| Arc::ptr_eq(known, game)) {
            *self = Self { game: Some(Arc::clone(game)), ..Self::within(self.duel_memory) };
        }
        self.fastest.take_if(|result| matches!(result, Err(AnalysisError::Cancelled)));
        self.fastest.get_or_insert_with(|| Fastest::find(game, watch)).as_ref().map_err(Clone::clone)
    }

    /// Solves what the seat to move needs for its choice, with `watch` following.
    ///
    /// # Errors
    ///
    /// If the seat plays `fastest` or `duel` and the game is too hard to solve. Its choice is then [`Choice::Unable`].
    pub fn prepare(&mut self, race: &Race, watch: &dyn Watch) -> Result<(), AnalysisError> {
        if race.game().has_choices() && race.player(race.mover()).strategy().needs_solving() {
            self.fastest(race.game(), watch)?;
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
        if race.status().is_over() || race.is_out(race.mover()) {
            return Err(AnalysisError::Unsuitable("the game is over for this seat"));
        }
        let game = race.game();
        let hints: Vec<Hint> = self.fastest(game, watch)?.hints(game, race.offers()).collect();
        let fewest = self.fewest_turns.take().map_or_else(|| FewestTurns::find(game, watch), Ok)?;
        let fewest = self.fewest_turns.insert(fewest);
        let with_fewest = |(hint, offer)| Hint { fewest_turns: fewest.after(game, offer), ..hint };
        Ok(hints.into_iter().zip(race.offers()).map(with_fewest).collect())
    }
}

impl Chooser for Bots {
    fn choose(&mut self, race: &Race) -> Choice {
        let game = race.game();
        if let Some(Ok(duel)) = self.own_duel(race, &Unwatched) {
            return duel.as_ref().choose(race);
        }
        let policy = match race.player(race.mover()).strategy() {
            Strategy::Random => return Choice::Random,
            Strategy::Always(action) => Ok(Policy::Always(action)),
            Strategy::Fastest | Strategy::Duel => self.fastest(game, &Unwatched).map(Fastest::policy),
        };
        let offer = policy.ok().and_then(|policy| policy.taken(race.offers()).next());
        offer.map_or(Choice::Unable, |offer| offer.decision.into())
    }
}
