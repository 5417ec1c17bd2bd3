//! What every sampler does.

use dicerace_core::play::Generator;
use dicerace_core::rules::{Cancelled, Watch};

use super::tally::GameTally;

/// Some games' own stream of random numbers, and how they have ended so far.
pub(super) struct Batch<'a> {
    pub generator: Generator,
    pub tally: GameTally,
    pub watch: &'a dyn Watch,
}

impl Batch<'_> {
    #[inline]
    pub fn check_cancelled(&self) -> Result<(), Cancelled> {
        if self.watch.cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// A way of playing games, each from the scenario's opening to its end.
pub(super) trait Sampler: Sync {
    fn play(&self, games: u64, batch: &mut Batch<'_>) -> Result<(), Cancelled>;
}
