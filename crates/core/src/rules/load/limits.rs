//! What loading may cost.

use crate::rules::fault::RulesError;

/// Bounds on the memory and time of loading. They are counted, not timed, so a file loads everywhere or nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Cells of the move table, of 4 to 8 bytes each.
    pub moves: u64,
    /// Hops, rules tried and operators, of a few nanoseconds each.
    pub steps: u64,
}

impl Limits {
    /// The limits of the rules format. A file that is past them is at fault.
    pub const FORMAT: Self = Self { moves: 50_000_000, steps: 2_000_000_000 };
}

/// Why there is no game.
#[derive(Debug)]
pub enum LoadError<E = RulesError> {
    Faulty(E),
    /// The game may be sound, but it is past limits that are tighter than the format's.
    OverLimits,
}

impl<E> LoadError<E> {
    pub fn map<F>(self, convert: impl FnOnce(E) -> F) -> LoadError<F> {
        match self {
            Self::Faulty(error) => LoadError::Faulty(convert(error)),
            Self::OverLimits => LoadError::OverLimits,
        }
    }

    /// The fault, where the limits were [`Limits::FORMAT`].
    pub fn into_fault(self) -> E {
        match self {
            Self::Faulty(error) => error,
            Self::OverLimits => unreachable!("being past the format's limits is a fault"),
        }
    }
}

impl<E> From<E> for LoadError<E> {
    fn from(error: E) -> Self {
        Self::Faulty(error)
    }
}
