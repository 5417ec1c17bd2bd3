//! The games and solutions that were used lately, so that a move neither loads nor solves its game again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use dicerace_core::play::Race;
use dicerace_core::rules::{Game, Setting, Source};
use dicerace_solve::analysis::{AnalysisError, Bots, Duel, Lineup};

use super::budget::MemoryEstimate;

const MAX_GAMES: usize = 256;
const MAX_DUEL_BYTES: u64 = 80 << 20;
/// Every solution counts as at least this large, which limits how many are kept.
const MIN_DUEL_BYTES: u64 = 256 << 10;

/// A game, and its best play once a bot or a hint has needed that.
#[derive(Debug)]
pub(super) struct Loaded {
    pub game: Arc<Game>,
    pub bots: OnceLock<Mutex<Bots>>,
    bytes: u64,
}

impl Loaded {
    pub fn new(game: Game) -> Arc<Self> {
        Arc::new(Self { bytes: MemoryEstimate::of(&game).cached_bytes(), game: Arc::new(game), bots: OnceLock::new() })
    }
}

/// Why a game is wanted. Each kind has its own cache, so that many drafts cannot push out a game in play.
#[derive(Clone, Copy, Debug)]
pub(super) enum CacheKind {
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

    pub fn keep(&self, loaded: &Arc<Loaded>, kind: CacheKind) {
        match kind {
            CacheKind::Play => self.play.keep(loaded),
            CacheKind::Design => self.design.keep(loaded),
        }
    }
}

/// The latest games that fit in its bytes, newest first.
#[derive(Debug)]
struct Cache {
    games: Mutex<VecDeque<Arc<Loaded>>>,
    max_bytes: u64,
}

impl Cache {
    fn new(max_bytes: u64) -> Self {
        Self { games: Mutex::default(), max_bytes }
    }

    fn find(&self, source: &Source, settings: &[Setting]) -> Option<Arc<Loaded>> {
        let is_wanted = |loaded: &&Arc<Loaded>| loaded.game.source() == source && loaded.game.settings() == settings;
        lock(&self.games).iter().find(is_wanted).cloned()
    }

    fn keep(&self, loaded: &Arc<Loaded>) {
        if loaded.bytes > self.max_bytes {
            return;
        }
        let mut games = lock(&self.games);
        games.retain(|other| !Arc::ptr_eq(other, loaded));
        games.push_front(Arc::clone(loaded));
        games.truncate(MAX_GAMES);
        let mut room = self.max_bytes;
        games.retain(|game| room.checked_sub(game.bytes).map(|left| room = left).is_some());
    }
}

/// A solution, or why no budget will give one.
pub(super) type Solved = Result<Arc<Duel>, AnalysisError>;

/// The latest solutions that fit, newest first. They do not keep their games loaded.
#[derive(Debug, Default)]
pub(super) struct Duels(Mutex<VecDeque<(Weak<Game>, Lineup, Solved)>>);

impl Duels {
    pub fn find(&self, race: &Race, lineup: &Lineup) -> Option<Solved> {
        let mut duels = lock(&self.0);
        let place = duels.iter().position(|(game, known, solved)| {
            game.as_ptr() == Arc::as_ptr(race.game())
                && known == lineup
                && solved.as_ref().map_or(true, |duel| duel.covers(race.position()))
        })?;
        duels.make_contiguous()[..=place].rotate_right(1);
        Some(duels[0].2.clone())
    }

    pub fn keep(&self, race: &Race, lineup: Lineup, solved: Solved) {
        let (mut duels, mut room) = (lock(&self.0), MAX_DUEL_BYTES);
        duels.push_front((Arc::downgrade(race.game()), lineup, solved));
        duels.retain(|(game, _, solved)| {
            let bytes = solved.as_ref().map_or(0, |duel| duel.bytes()).max(MIN_DUEL_BYTES);
            game.strong_count() > 0 && room.checked_sub(bytes).map(|left| room = left).is_some()
        });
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
