//! Games that have been loaded lately, so that a move neither loads nor solves its game again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dicerace_core::play::Race;
use dicerace_core::rules::{Game, Setting, Source};
use dicerace_solve::analysis::Bots;

use super::Context;
use super::budget::Size;
use super::duel::Duels;
use super::error::ApiError;

const MOST_GAMES: usize = 256;

/// A game, and its best play once a bot or a hint has needed that.
#[derive(Debug)]
pub(super) struct Loaded {
    pub game: Arc<Game>,
    bots: OnceLock<Mutex<Bots>>,
    bytes: u64,
}

impl Loaded {
    pub fn new(game: Game) -> Arc<Self> {
        Arc::new(Self { bytes: Size::of(&game).cached_bytes(), game: Arc::new(game), bots: OnceLock::new() })
    }
}

impl Context<'_> {
    /// Bots that have solved the game of a race that goes on. Only the first request solves it.
    pub(super) fn solved_bots<'a>(&self, loaded: &'a Loaded, race: &Race) -> Result<MutexGuard<'a, Bots>, ApiError> {
        // Nothing is locked meanwhile, so that a request with a small budget is never stuck behind a long solve.
        // `duel` is solved and kept apart from them, so they take it for `fastest`.
        let mut bots = Bots::within(0);
        if loaded.bots.get().is_none() {
            self.budget.allow_solving(race.game())?;
            bots.hints(race, self.watch)?;
        }
        Ok(lock(loaded.bots.get_or_init(|| Mutex::new(bots))))
    }
}

/// Why a game is wanted. Each purpose has its own room, so that no stream of drafts pushes out a game in play.
#[derive(Clone, Copy, Debug)]
pub(super) enum Purpose {
    Play,
    Design,
}

#[derive(Debug)]
pub(super) struct Caches {
    play: Cache,
    design: Cache,
    pub duels: Duels,
}

impl Caches {
    pub fn new() -> Self {
        Self { play: Cache::new(256 << 20), design: Cache::new(32 << 20), duels: Duels::default() }
    }

    pub fn find(&self, source: &Source, settings: &[Setting]) -> Option<Arc<Loaded>> {
        self.play.find(source, settings).or_else(|| self.design.find(source, settings))
    }

    pub fn keep(&self, loaded: &Arc<Loaded>, purpose: Purpose) {
        match purpose {
            Purpose::Play => self.play.keep(loaded),
            Purpose::Design => self.design.keep(loaded),
        }
    }
}

/// The latest games that fit in its bytes, newest first.
#[derive(Debug)]
struct Cache {
    games: Mutex<VecDeque<Arc<Loaded>>>,
    most_bytes: u64,
}

impl Cache {
    fn new(most_bytes: u64) -> Self {
        Self { games: Mutex::default(), most_bytes }
    }

    fn find(&self, source: &Source, settings: &[Setting]) -> Option<Arc<Loaded>> {
        let is_wanted = |loaded: &&Arc<Loaded>| loaded.game.source() == source && loaded.game.settings() == settings;
        lock(&self.games).iter().find(is_wanted).cloned()
    }

    fn keep(&self, loaded: &Arc<Loaded>) {
        if loaded.bytes > self.most_bytes {
            return;
        }
        let mut games = lock(&self.games);
        games.retain(|other| !Arc::ptr_eq(other, loaded));
        games.push_front(Arc::clone(loaded));
        games.truncate(MOST_GAMES);
        let mut room = self.most_bytes;
        games.retain(|game| room.checked_sub(game.bytes).map(|left| room = left).is_some());
    }
}

/// A panic in one request must not fail all later ones, and it can leave nothing here half changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_games_least_lately_used_make_room() {
        let sources = [1000, 1001, 1002, 9000].map(|goal| Source::new("a.toml", &format!("[board]\ngoal = {goal}")));
        let games = sources.clone().map(|source| Loaded::new(Game::load(source, &[]).unwrap()));
        let cache = Cache::new(games[0].bytes * 5 / 2);
        [0, 1, 0, 2, 3].into_iter().for_each(|used| cache.keep(&games[used]));
        assert_eq!(sources.each_ref().map(|source| cache.find(source, &[]).is_some()), [true, false, true, false]);
        assert!(cache.find(&sources[0], &[Setting::new("goal", 9)]).is_none());
    }
}
