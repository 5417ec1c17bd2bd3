//! The games and solutions that were used lately, so that a move neither loads nor solves its game again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use dicerace_core::rules::Game;
use dicerace_solve::analysis::{AnalysisError, Bots, Duel, Lineup};

const MAX_ENTRIES: usize = 256;

/// A game, and its best play once a bot or a hint has needed that.
#[derive(Clone)]
pub(super) struct Loaded {
    pub game: Arc<Game>,
    pub bots: Arc<OnceLock<Mutex<Bots>>>,
}

/// A solution, or why no budget will give one.
pub(super) type Solved = Result<Arc<Duel>, AnalysisError>;

pub(super) struct Caches {
    pub in_play: Lru<Loaded>,
    /// Kept apart, so that many drafts cannot push out a game in play.
    pub drafts: Lru<Loaded>,
    /// A solution does not keep its game loaded.
    pub duels: Lru<(Weak<Game>, Lineup, Solved)>,
}

impl Caches {
    pub fn new() -> Self {
        Self { in_play: Lru::new(256 << 20), drafts: Lru::new(32 << 20), duels: Lru::new(80 << 20) }
    }
}

/// The most recently used items that fit in `max_bytes`.
pub(super) struct Lru<T> {
    /// Newest first, each with its bytes.
    entries: Mutex<VecDeque<(T, u64)>>,
    max_bytes: u64,
}

impl<T: Clone> Lru<T> {
    fn new(max_bytes: u64) -> Self {
        Self { entries: Mutex::default(), max_bytes }
    }

    pub fn find(&self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let mut entries = lock(&self.entries);
        let place = entries.iter().position(|(item, _)| is_wanted(item))?;
        entries.make_contiguous()[..=place].rotate_right(1);
        Some(entries[0].0.clone())
    }

    pub fn insert(&self, item: T, bytes: u64) {
        let (mut entries, mut room) = (lock(&self.entries), self.max_bytes);
        entries.push_front((item, bytes));
        entries.retain(|&(_, bytes)| room.checked_sub(bytes).map(|left| room = left).is_some());
        entries.truncate(MAX_ENTRIES);
    }

    pub fn retain(&self, keep: impl Fn(&T) -> bool) {
        lock(&self.entries).retain(|(item, _)| keep(item));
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
    fn the_items_least_lately_used_make_room() {
        let cache = Lru::new(25);
        let has = |wanted| cache.find(|&item| item == wanted).is_some();
        ['a', 'b'].into_iter().for_each(|item| cache.insert(item, 10));
        assert!(has('a'));
        cache.insert('c', 10);
        cache.insert('d', 90);
        assert_eq!(['a', 'b', 'c', 'd'].map(has), [true, false, true, false]);
    }
}
