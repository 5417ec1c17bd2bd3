//! The positions from which rivals keep each other from ever winning.

use dicerace_core::rules::{Game, Position, Watch};
use rustc_hash::FxHashSet;

use super::error::AnalysisError;
use super::joint::{JointChain, JointGame};
use super::profile::Profile;
use super::space::Encoding;

/// A joint game of this size is listed in about a tenth of a second.
const BUDGET: u64 = 48 << 20;

pub(crate) struct Deadlocks {
    encoding: Encoding,
    keys: FxHashSet<u64>,
}

impl Deadlocks {
    /// `None` if there are none, or if the game has too many positions to look for them.
    pub fn find(
        game: &Game,
        profile: &Profile,
        opening: &Position,
        watch: &dyn Watch,
    ) -> Result<Option<Self>, AnalysisError> {
        let have_rivals = opening.tokens.len() > 1 && game.tokens_interact();
        if !(have_rivals || game.needs_positions() || profile.needs_positions()) {
            return Ok(None);
        }
        let joint = JointGame::new(game, profile, opening);
        if joint.bytes > BUDGET as f64 {
            return Ok(None);
        }
        let JointChain { keys, chain, .. } = joint.list(BUDGET, watch)?;
        let keys = FxHashSet::from_iter(keys.into_iter().zip(chain.live).filter(|(_, live)| !live).map(|(key, _)| key));
        Ok((!keys.is_empty()).then_some(Self { encoding: joint.space.encoding, keys }))
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.keys.contains(&self.encoding.key(position))
    }
}
