//! The positions from which rivals keep each other from ever winning.

use dicerace_core::rules::{Game, Position, Watch};
use rustc_hash::FxHashSet;

use super::{Joint, space_of};
use crate::analysis::error::AnalysisError;
use crate::analysis::profile::Profile;
use crate::analysis::space::Encoding;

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
        let (space, size) = space_of(game, profile, opening);
        if size.bytes > BUDGET as f64 {
            return Ok(None);
        }
        let Joint { space, keys, chain, .. } = Joint::explore(space, &size, profile, BUDGET, watch)?;
        let keys: FxHashSet<u64> =
            keys.into_iter().zip(chain.live).filter(|(_, live)| !live).map(|(key, _)| key).collect();
        Ok((!keys.is_empty()).then_some(Self { encoding: space.encoding, keys }))
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.keys.contains(&self.encoding.key(position))
    }
}
