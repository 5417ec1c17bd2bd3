//! Loading and solving games for a request: from the caches, or else within its budget.

use std::sync::{Arc, Mutex, MutexGuard};

use dicerace_core::play::{Race, SaveError, Setup};
use dicerace_core::rules::{Game, LoadError, RulesError, Setting, Source, Watch};
use dicerace_solve::analysis::{AnalysisError, Bots, Lineup, has_kept_solution};

use super::budget::{Budget, cached_bytes};
use super::cache::{Caches, Loaded, Lru, Solved, lock};
use super::catalog::Catalog;
use super::error::ApiError;
use super::request::{RulesText, check_fits, check_length};

/// Beyond this many, no budget holds a solution. The solver can take half a minute to find that out.
const MAX_TOKEN_POSITIONS: f64 = 2e8;

/// All that a route may use besides its request.
pub(super) struct Context<'a> {
    pub catalog: &'a Catalog,
    pub caches: &'a Caches,
    pub budget: &'a Budget,
    pub watch: &'a dyn Watch,
    pub entropy: u64,
}

impl Context<'_> {
    pub fn draft(&self, source: Source, settings: &[Setting]) -> Result<Arc<Game>, ApiError> {
        Ok(self.load(source, settings, &self.caches.drafts, ApiError::from)?.game)
    }

    /// A draft at its opening, with the file's own number of players.
    pub fn draft_race(&self, rules: &RulesText) -> Result<Race, ApiError> {
        Ok(Race::new(self.draft(rules.source(), &[])?, &Setup::new())?)
    }

    pub fn game_to_play(&self, rules: &RulesText) -> Result<Arc<Game>, ApiError> {
        Ok(self.load(rules.source(), &[], &self.caches.in_play, ApiError::from)?.game)
    }

    pub fn resume(&self, save: &str) -> Result<(Race, Loaded), ApiError> {
        let mut loaded = None;
        let race = Race::resume_with(save, |source, settings| {
            let found = self.load(source, settings, &self.caches.in_play, |error| SaveError::Rules(error).into())?;
            Ok::<_, ApiError>(Arc::clone(&loaded.insert(found).game))
        })?;
        Ok((race, loaded.expect("a race has a game")))
    }

    /// Takes the game from either cache if it is there, and keeps it in `cache`.
    fn load(
        &self,
        source: Source,
        settings: &[Setting],
        cache: &Lru<Loaded>,
        explain: fn(RulesError) -> ApiError,
    ) -> Result<Loaded, ApiError> {
        let is_wanted = |loaded: &Loaded| *loaded.game.source() == source && loaded.game.settings() == settings;
        if let Some(loaded) = cache.find(is_wanted) {
            return Ok(loaded);
        }
        let loaded =
            if let Some(loaded) = self.caches.in_play.find(is_wanted).or_else(|| self.caches.drafts.find(is_wanted)) {
                loaded
            } else {
                check_length(source.text())?;
                self.budget.allow_parsing(source.text())?;
                let game = Game::load_within(source, settings, &self.budget.loading, self.watch);
                let game = game.map_err(|error| match error {
                    LoadError::Faulty(error) => explain(error),
                    LoadError::OverLimits => ApiError::too_large_to_load(),
                })?;
                check_fits(&game)?;
                Loaded { game: Arc::new(game), bots: Arc::default() }
            };
        cache.insert(loaded.clone(), cached_bytes(&loaded.game));
        Ok(loaded)
    }

    /// Bots that have solved the game of a race that goes on. Only the first request solves it.
    pub fn solved_bots<'a>(&self, loaded: &'a Loaded, race: &Race) -> Result<MutexGuard<'a, Bots>, ApiError> {
        // Nothing is locked meanwhile, so that a request with a small budget is never stuck behind a long solve.
        // Perfect play has its own cache, so these bots get no memory for it and play `fastest` instead.
        let mut bots = Bots::within(0);
        if loaded.bots.get().is_none() {
            self.budget.allow_solving(race.game())?;
            bots.hints(race, self.watch)?;
        }
        Ok(lock(loaded.bots.get_or_init(|| Mutex::new(bots))))
    }

    /// Perfect play for the seat to move. `None` if there is no rival, or never a choice.
    pub fn duel(&self, race: &Race) -> Result<Option<Solved>, ApiError> {
        let Some(lineup) = Lineup::in_play(race) else { return Ok(None) };
        // The limit on positions is one of solving. A solution that the host has kept only has to be read.
        let is_kept = || race.seats().len() == 2 && has_kept_solution(race.game());
        if let Some(refusal) = check_positions(race).err().filter(|_| !is_kept()) {
            return Ok(Some(Err(refusal)));
        }
        let (duels, game) = (&self.caches.duels, Arc::downgrade(race.game()));
        let covers = |solved: &Solved| solved.as_ref().map_or(true, |duel| duel.covers(race.position()));
        if let Some((.., solved)) =
            duels.find(|(of, seats, solved)| of.ptr_eq(&game) && *seats == lineup && covers(solved))
        {
            return Ok(Some(solved));
        }
        self.budget.allow_solving(race.game())?;
        match Bots::within(self.budget.joint_bytes).duel(race, self.watch) {
            None => Ok(None),
            Some(Err(error @ AnalysisError::Cancelled)) => Err(error.into()),
            // A larger budget may yet solve it.
            Some(Err(error @ AnalysisError::TooLarge { .. })) if *self.budget != Budget::FULL => Err(error.into()),
            Some(solved) => {
                duels.retain(|(game, ..)| game.strong_count() > 0);
                duels.insert((game, lineup, solved.clone()), solved.as_ref().map_or(0, |duel| duel.bytes()));
                Ok(Some(solved))
            }
        }
    }
}

/// Refuses a game of several tokens that can stand in too many ways.
pub(super) fn check_positions(race: &Race) -> Result<(), AnalysisError> {
    if Bots::token_positions(race) > MAX_TOKEN_POSITIONS {
        return Err(AnalysisError::Unsuitable("this game has too many positions to work out"));
    }
    Ok(())
}
