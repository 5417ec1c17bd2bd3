//! The positions from which rivals keep each other from ever winning.

use rustc_hash::FxHashSet;

use super::code::Code;
use super::{Joint, bytes_each};
use crate::analysis::error::AnalysisError;
use crate::analysis::plan::Plans;
use crate::rules::{Game, Position, Watch};

/// A joint game of this size is listed in about a tenth of a second.
const BUDGET: u64 = 48 << 20;

pub(crate) struct Deadlocks {
    code: Code,
    keys: FxHashSet<u64>,
}

impl Deadlocks {
    /// `None` if there are none, or if the game has too many positions to look for them.
    pub fn find(
        game: &Game,
        plans: &Plans,
        opening: &Position,
        watch: &dyn Watch,
    ) -> Result<Option<Self>, AnalysisError> {
        if opening.seats() == 1 || !game.tokens_interact() {
            return Ok(None);
        }
        let code = Code::new(game, plans, opening);
        if code.positions() * bytes_each(opening.seats(), code.mean_branches(game, plans)) > BUDGET as f64 {
            return Ok(None);
        }
        let Joint { keys, chain, .. } = Joint::new(game, plans, opening, BUDGET, watch)?;
        let keys: FxHashSet<u64> =
            keys.into_iter().zip(chain.live).filter(|(_, live)| !live).map(|(key, _)| key).collect();
        Ok((!keys.is_empty()).then_some(Self { code, keys }))
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.keys.contains(&self.code.key(position, 0))
    }
}
