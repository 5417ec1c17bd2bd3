//! What every sampler does.

use dicerace_core::play::Generator;
use dicerace_core::rules::{Cancelled, Watch};

use super::tally::GameTally;

/// A way of playing games, each from the scenario's opening to its end.
pub(super) trait Sampler: Sync {
    fn play(
        &self,
        games: u64,
        generator: &mut Generator,
        tally: &mut GameTally,
        watch: &dyn Watch,
    ) -> Result<(), Cancelled>;
}
