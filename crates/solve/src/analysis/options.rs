//! What an analysis is asked for.

/// How much to compute.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub(super) brief: bool,
    pub(super) exact: bool,
    pub(super) memory: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { brief: false, exact: false, memory: Self::DEFAULT_MEMORY }
    }
}

impl Options {
    pub(crate) const DEFAULT_MEMORY: u64 = 2 << 30;

    /// Everything but exact fractions, within 2 GiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only the chances of winning, and the mean length with its error.
    #[must_use]
    pub fn brief(self, brief: bool) -> Self {
        Self { brief, ..self }
    }

    /// Exact fractions as well, which needs a race of one seat.
    #[must_use]
    pub fn exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// The bytes that the joint game of tokens that affect each other may use.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }
}
