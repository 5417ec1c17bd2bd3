//! Keeping a solution that took long, wherever the host has room for it.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use dicerace_core::rules::{Game, Watch};

use super::Layered;
use super::layout::{Layout, Values, layers};
use super::part::{Chunk, LANES};
use super::sides::Sides;
use crate::analysis::policy::Policy;

/// Raise it whenever a position's place or its value's meaning changes.
const FORMAT: u32 = 1;
/// Fewer are solved again in a second or two.
const MIN_POSITIONS: usize = 2_000_000;
const CHUNKS_AT_A_TIME: usize = 4096;
/// How many blocks of each part are held to the rules on loading, and how nearly.
const SPOT_CHECKS: usize = 32;
const SPOT_TOLERANCE: f64 = 1e-11;

/// Where a host keeps bytes from one run to the next. A key is the whole of the rules, so it may be long.
pub trait SolutionStore: Send + Sync {
    /// Whether [`Self::load`] may find something. It must be quick.
    fn has(&self, key: &str) -> bool;

    /// True only if `read` succeeded, and what it read was all that was saved under this key, undamaged.
    fn load(&self, key: &str, read: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>) -> bool;

    /// A failure only means that the game is solved again.
    fn save(&self, key: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>);
}

static INSTALLED: OnceLock<Cache> = OnceLock::new();
static KEPT_BYTES: AtomicUsize = AtomicUsize::new(0);

/// From now on, this process keeps long solutions of `duel` in `store`, and plays by those that it finds there.
pub fn keep_solutions_in(store: impl SolutionStore + 'static) {
    INSTALLED.get_or_init(|| Cache::new(Box::new(store), MIN_POSITIONS));
}

/// Whether a solution of this game may be there to read.
pub fn has_kept_solution(game: &Game) -> bool {
    Cache::installed().is_some_and(|cache| cache.store.has(&key(game)))
}

/// The memory of the kept solutions that are in use or being read. No budget counts it.
pub fn kept_bytes() -> usize {
    KEPT_BYTES.load(Ordering::Relaxed)
}

/// A solution's part of [`kept_bytes`].
#[derive(Debug)]
pub(super) struct Held(usize);

impl Held {
    fn new(layout: &Layout) -> Self {
        let bytes = layout.parts.values().map(|part| part.chunks * size_of::<Chunk>()).sum();
        KEPT_BYTES.fetch_add(bytes, Ordering::Relaxed);
        Self(bytes)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        KEPT_BYTES.fetch_sub(self.0, Ordering::Relaxed);
    }
}

pub(in crate::analysis::duel) struct Cache {
    store: Box<dyn SolutionStore>,
    min_positions: usize,
    /// By key: those that are still in use, so that a server holds each only once.
    loaded: Mutex<Vec<(String, Weak<Layered>)>>,
}

fn key(game: &Game) -> String {
    format!("duel {FORMAT} {}\n{:?}\n{}", env!("CARGO_PKG_VERSION"), game.settings(), game.source().text())
}

impl Cache {
    pub fn new(store: Box<dyn SolutionStore>, min_positions: usize) -> Self {
        Self { store, min_positions, loaded: Mutex::default() }
    }

    pub fn installed() -> Option<&'static Self> {
        INSTALLED.get()
    }

    /// Saves a solution of the whole game, if it is large.
    pub fn keep(&self, game: &Game, layered: &Layered) {
        if layered.layout.layers.last() == Some(&[0, 0]) && layered.layout.positions() >= self.min_positions {
            self.store.save(&key(game), &|file| write_values(&layered.values, file));
        }
    }

    /// No budget applies, since solving it took more memory than holding it does.
    pub fn find(&self, game: &Game, fastest: &Policy, watch: &dyn Watch) -> Option<Arc<Layered>> {
        let key = Sides::suit(game).then(|| key(game)).filter(|key| self.store.has(key))?;
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.retain(|(_, layered)| layered.strong_count() > 0);
        if let Some(layered) = loaded.iter().filter(|(known, _)| *known == key).find_map(|(_, it)| it.upgrade()) {
            return Some(layered);
        }
        let mut found = None;
        let is_whole = self.store.load(&key, &mut |file| {
            let sides = Sides::new(game, u64::MAX).map_err(io::Error::other)?;
            let layers = layers(&sides, [0, 0]);
            let layout = Layout::new(sides, layers);
            let (held, values) = (Some(Held::new(&layout)), read_values(&layout, file, watch)?);
            found = Some(Layered { layout, values, fastest: fastest.clone(), odds: None, held });
            Ok(())
        });
        let layered = Arc::new(found.filter(|layered| is_whole && obeys_rules(game, layered))?);
        loaded.push((key, Arc::downgrade(&layered)));
        Some(layered)
    }
}

fn write_values(values: &Values, file: &mut dyn Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    for chunks in values.values().flat_map(|part| part.chunks(CHUNKS_AT_A_TIME)) {
        bytes.clear();
        chunks.iter().for_each(|chunk| bytes.extend_from_slice(chunk.0.map(f64::to_le_bytes).as_flattened()));
        file.write_all(&bytes)?;
    }
    Ok(())
}

fn read_values(layout: &Layout, file: &mut dyn Read, watch: &dyn Watch) -> io::Result<Values> {
    let (mut values, mut buffer) = (Values::new(), vec![[[0; 8]; LANES]; CHUNKS_AT_A_TIME]);
    for (&classes, part) in &layout.parts {
        watch.progress("Reading perfect play", Some(values.len() as f64 / layout.parts.len() as f64));
        let mut chunks = Vec::new();
        chunks.try_reserve_exact(part.chunks).map_err(io::Error::other)?;
        while chunks.len() < part.chunks {
            let buffer = &mut buffer[..CHUNKS_AT_A_TIME.min(part.chunks - chunks.len())];
            file.read_exact(buffer.as_flattened_mut().as_flattened_mut())?;
            chunks.extend(buffer.iter().map(|bytes| Chunk(bytes.map(f64::from_le_bytes))));
        }
        values.insert(classes, chunks);
    }
    Ok(values)
}

/// Whether positions all over the game are worth what their best choice is. Another game's values are not.
fn obeys_rules(game: &Game, layered: &Layered) -> bool {
    let (layout, mut position) = (&layered.layout, layered.layout.sides.blank());
    let spread = layout.parts.values().map(|part| part.blocks.iter().step_by(part.blocks.len() / SPOT_CHECKS + 1));
    spread.flatten().all(|block| {
        layout.sides.put_pair(&mut position, block.groups, block.shape.rows / 2);
        let best = layered.try_worths(game, &position).and_then(|worths| worths.into_iter().reduce(f64::max));
        let value = layout.look_up(&layered.values, &position);
        best.zip(value).is_some_and(|(best, value)| (best - value).abs() < SPOT_TOLERANCE)
    })
}
