//! What one request may cost, and what a game is expected to cost.

use dicerace_core::rules::text::grouped;
use dicerace_core::rules::{Game, Limits};

use super::error::ApiError;

const MIB: u64 = 1 << 20;

/// Bounds on the work of one request. What is already loaded or solved costs nothing.
///
/// A host can try a small budget first, and a larger one if the error [is over budget](ApiError::is_over_budget).
#[derive(Debug, PartialEq, Eq)]
pub struct Budget {
    /// The longest rules file that may be parsed.
    text_bytes: usize,
    pub(super) loading: Limits,
    /// For solving, checking or sampling a lone token.
    solving_bytes: u64,
    /// For solving tokens that affect each other.
    pub(super) joint_bytes: u64,
}

impl Budget {
    /// Nothing but what is already loaded and solved.
    pub const CACHED: Self =
        Self { text_bytes: 0, loading: Limits { moves: 0, steps: 0 }, solving_bytes: 0, joint_bytes: 0 };

    /// Games that people play at a table: about 2 MiB, and a few milliseconds to load.
    pub const TINY: Self = Self {
        text_bytes: 32 << 10,
        loading: Limits { moves: 50_000, steps: 1_000_000 },
        solving_bytes: 2 * MIB,
        joint_bytes: 2 * MIB,
    };

    /// Boards of some tens of thousands of squares: about 32 MiB, and some tens of milliseconds to load.
    pub const SMALL: Self = Self {
        text_bytes: 256 << 10,
        loading: Limits { moves: 1_000_000, steps: 20_000_000 },
        solving_bytes: 32 * MIB,
        joint_bytes: 32 * MIB,
    };

    /// All that the interface ever does.
    pub const FULL: Self = Self {
        text_bytes: usize::MAX,
        // Every plain game of the format fits. Under any limits but the format's own, a game with variables, seats or
        // hidden actions counts thrice, as it takes that much more memory to load.
        loading: Limits { moves: Limits::FORMAT.moves + 1, ..Limits::FORMAT },
        solving_bytes: 640 * MIB,
        joint_bytes: 256 * MIB,
    };

    pub(super) fn allow_parsing(&self, text: &str) -> Result<(), ApiError> {
        if text.len() > self.text_bytes { Err(ApiError::too_large_to_load()) } else { Ok(()) }
    }

    pub(super) fn allow_solving(&self, game: &Game) -> Result<(), ApiError> {
        self.allow_solving_with(game, 0)
    }

    /// For work that needs some more bytes beside the solving.
    pub(super) fn allow_solving_with(&self, game: &Game, more: u64) -> Result<(), ApiError> {
        let needed = solving_bytes(game) + more;
        if needed <= self.solving_bytes {
            return Ok(());
        }
        let (needed, limit) = (grouped(needed.div_ceil(MIB)), self.solving_bytes / MIB);
        Err(ApiError::over_budget(format!(
            "working this game out needs about {needed} MiB, over the page's limit of {limit} MiB; \
             the `dicerace` command has no such limit"
        )))
    }
}

/// The memory that solving, checking or sampling a lone token takes. The factors are rounded up from measured peaks.
fn solving_bytes(game: &Game) -> u64 {
    200 * game.state_count() as u64 + 30 * game.table().len() as u64
}

/// The memory of a loaded game, and of its best play if any budget lets that be found.
pub(super) fn cached_bytes(game: &Game) -> u64 {
    let (table, states) = (game.table(), game.state_count());
    let is_plain = game.has_only_squares() && table.distributions().count() == game.actions().len();
    let questions = game.states().rev().take_while(|&state| game.question_of(state).is_some()).count();
    let loaded = table.len() * if table.has_effects() { 8 } else { 4 }
        + states * if is_plain && game.actions().iter().all(|action| action.when.is_none()) { 2 } else { 22 }
        + questions * 80
        + table.distributions().map(|distribution| 160 + 8 * distribution.weights.len()).sum::<usize>()
        + game.actions().iter().map(|action| 40 * action.throws().len()).sum::<usize>()
        + 40 * game.source().text().len();
    loaded as u64 + if solving_bytes(game) <= Budget::FULL.solving_bytes { 40 * states as u64 } else { 0 }
}
