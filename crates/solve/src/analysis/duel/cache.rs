//! Keeping a solution that took long, wherever the host has room for it.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use dicerace_core::rules::{Game, Watch};

use super::layered::{Layered, suits_layers};
use crate::analysis::policy::Policy;

/// Raise it whenever a position's place or its value's meaning changes.
const FORMAT: u32 = 1;
/// Fewer are solved again in a second or two.
const MIN_POSITIONS: usize = 2_000_000;

/// Where a host keeps bytes from one run to the next. A key is the whole of the rules, so it may be long.
pub trait SolutionStore: Send + Sync {
    /// Whether [`Self::load`] may find something. It must be quick.
    fn has(&self, key: &str) -> bool;

    /// True only if `read` succeeded, and what it read was all that was saved under this key, undamaged.
    fn load(&self, key: &str, read: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>) -> bool;

    /// A failure only means that the game is solved again.
    fn save(&self, key: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>);
}

static INSTALLED: OnceLock<SolutionCache> = OnceLock::new();

/// From now on, this process keeps long solutions of `duel` in `store`, and plays by those that it finds there.
pub fn keep_solutions_in(store: impl SolutionStore + 'static) {
    INSTALLED.get_or_init(|| SolutionCache::new(Box::new(store), MIN_POSITIONS));
}

/// Whether a solution of this game may be there to read.
pub fn has_kept_solution(game: &Game) -> bool {
    SolutionCache::installed().is_some_and(|cache| cache.store.has(&key(game)))
}

pub(super) struct SolutionCache {
    store: Box<dyn SolutionStore>,
    min_positions: usize,
    /// By key: those that are still in use, so that a server holds each only once.
    loaded: Mutex<Vec<(String, Weak<Layered>)>>,
}

fn key(game: &Game) -> String {
    format!("duel {FORMAT} {}\n{:?}\n{}", env!("CARGO_PKG_VERSION"), game.settings(), game.source().text())
}

impl SolutionCache {
    pub fn new(store: Box<dyn SolutionStore>, min_positions: usize) -> Self {
        Self { store, min_positions, loaded: Mutex::default() }
    }

    pub fn installed() -> Option<&'static Self> {
        INSTALLED.get()
    }

    /// Saves a solution of the whole game, if it is large.
    pub fn keep(&self, game: &Game, layered: &Layered) {
        if layered.is_whole() && layered.positions() >= self.min_positions {
            self.store.save(&key(game), &|file| layered.write(file));
        }
    }

    /// No budget applies, since solving it took more memory than holding it does.
    pub fn find(&self, game: &Game, fastest: &Policy, watch: &dyn Watch) -> Option<Arc<Layered>> {
        let key = suits_layers(game).then(|| key(game)).filter(|key| self.store.has(key))?;
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.retain(|(_, layered)| layered.strong_count() > 0);
        if let Some(layered) = loaded.iter().filter(|(known, _)| *known == key).find_map(|(_, it)| it.upgrade()) {
            return Some(layered);
        }
        let mut found = None;
        let is_whole = self.store.load(&key, &mut |file| {
            found = Some(Layered::read(game, fastest, file, watch)?);
            Ok(())
        });
        let layered = Arc::new(found.filter(|layered| is_whole && layered.obeys_rules(game))?);
        loaded.push((key, Arc::downgrade(&layered)));
        Some(layered)
    }
}
