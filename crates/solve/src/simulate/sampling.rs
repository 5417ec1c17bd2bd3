//! What a sample is asked for, and how its games are divided into batches.

use std::num::NonZero;

use dicerace_core::play::{DEFAULT_MAX_TURNS, Generator};

use crate::analysis::Options;

/// Batches begin small, so that slow games soon have something to show, and double every few until they reach this.
const FULL_BATCH: u64 = 1 << 16;
const BATCHES_PER_SIZE: u64 = 4;

/// How many games to sample, and how.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub(super) games: u64,
    pub(super) seed: u64,
    pub(super) max_turns: u64,
    pub(super) memory: u64,
    pub(super) threads: Option<NonZero<usize>>,
    pub(super) drama: bool,
}

impl Sampling {
    /// This many games with seed 0, on every core, each given up after a million turns.
    pub fn new(games: u64) -> Self {
        let (max_turns, memory) = (DEFAULT_MAX_TURNS, Options::DEFAULT_MEMORY);
        Self { games, seed: 0, max_turns, memory, threads: None, drama: false }
    }

    /// Within one version, a seed gives the same sample on any machine and number of threads.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives a game up if nobody has won it in this many turns.
    #[must_use]
    pub fn max_turns(self, max_turns: u64) -> Self {
        Self { max_turns, ..self }
    }

    /// The bytes that working out `duel` may use; 2 GiB unless told otherwise.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The threads to use; 0 for one on each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZero::new(threads), ..self }
    }

    /// Follows the lead in every game as well, which needs two seats or more and is slower.
    #[must_use]
    pub fn drama(self, drama: bool) -> Self {
        Self { drama, ..self }
    }

    /// The number of games in a batch; 0 past the last.
    pub(super) fn batch_size(&self, batch: u64) -> u64 {
        let doublings = (batch / BATCHES_PER_SIZE).min(FULL_BATCH.ilog2().into());
        let size = 1 << doublings;
        let before = BATCHES_PER_SIZE * (size - 1) + (batch - doublings * BATCHES_PER_SIZE).saturating_mul(size);
        self.games.saturating_sub(before).min(size)
    }

    pub(super) fn batch_generator(&self, batch: u64) -> Generator {
        Generator::new(Generator::new(self.seed).bits() ^ batch.wrapping_mul(0xd6e8_feb8_6659_fd93))
    }
}
