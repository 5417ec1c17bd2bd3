//! Loading and solving games for a request: from the caches, or else within its budget.

use std::sync::{Arc, Mutex, MutexGuard};

use dicerace_core::play::{Race, SaveError};
use dicerace_core::rules::{Game, LoadError, RulesError, Setting, Source, Watch};
use dicerace_solve::analysis::{AnalysisError, Bots, Lineup, has_kept_solution};

use super::budget::Budget;
use super::cache::{CacheKind, Caches, Loaded, Solved, lock};
use super::error::ApiError;
use super::input::{RulesText, check_fits, check_length};

/// Beyond this many, no budget holds a solution. The solver can take half a minute to find that out.
const MAX_TOKEN_POSITIONS: f64 = 2e8;

/// All that a route may use besides its request.
pub(super) struct Context<'a> {
    pub caches: &'a Caches,
    pub budget: &'a Budget,
    pub watch: &'a dyn Watch,
}

impl Context<'_> {
    pub fn load(&self, rules: &RulesText, kind: CacheKind) -> Result<Arc<Game>, ApiError> {
        self.load_with(Source::new(&rules.name, &rules.text), &[], kind)
    }

    pub fn load_with(&self, source: Source, settings: &[Setting], kind: CacheKind) -> Result<Arc<Game>, ApiError> {
        Ok(Arc::clone(&self.load_source(source, settings, kind, ApiError::from)?.game))
    }

    pub fn resume(&self, save: &str) -> Result<(Race, Arc<Loaded>), ApiError> {
        let mut loaded = None;
        let race = Race::resume_with(save, |source, settings| {
            let found = self.load_source(source, settings, CacheKind::Play, |error| SaveError::Rules(error).into())?;
            Ok::<_, ApiError>(Arc::clone(&loaded.insert(found).game))
        })?;
        Ok((race, loaded.expect("a race has a game")))
    }

    fn load_source(
        &self,
        source: Source,
        settings: &[Setting],
        kind: CacheKind,
        explain: fn(RulesError) -> ApiError,
    ) -> Result<Arc<Loaded>, ApiError> {
        let loaded = if let Some(loaded) = self.caches.find(&source, settings) {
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
            Loaded::new(game)
        };
        self.caches.keep(&loaded, kind);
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
        if let Err(refusal) = check_positions(race)
            && !(race.seats().len() == 2 && has_kept_solution(race.game()))
        {
            return Ok(Some(Err(refusal)));
        }
        if let Some(solved) = self.caches.duels.find(race, &lineup) {
            return Ok(Some(solved));
        }
        let is_last_resort = *self.budget == Budget::FULL;
        self.budget.allow_solving(race.game())?;
        match Bots::within(self.budget.joint_bytes).duel(race, self.watch) {
            Some(Err(error @ AnalysisError::Cancelled)) => Err(error.into()),
            Some(Err(error @ AnalysisError::TooLarge { .. })) if !is_last_resort => Err(error.into()),
            solved => Ok(solved.inspect(|solved| self.caches.duels.keep(race, lineup, solved.clone()))),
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
