//! How long work reports its progress and learns that it should stop.

/// Follows long work: loading, solving or sampling.
pub trait Watch: Sync {
    /// Told now and then what is being done, and what share of it is over where that is known.
    fn progress(&self, _stage: &str, _share: Option<f64>) {}

    /// Asked now and then; once it is true the work ends early.
    fn cancelled(&self) -> bool {
        false
    }
}

/// A [`Watch`] that shows nothing and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwatched;

impl Watch for Unwatched {}

/// The work was stopped by its [`Watch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl dyn Watch + '_ {
    /// Reports progress, and fails if the work should stop.
    pub fn check(&self, stage: &str, share: Option<f64>) -> Result<(), Cancelled> {
        self.progress(stage, share);
        if self.cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// Passes on cancelling but not progress, for one of many jobs where only the count of jobs is shown.
pub struct Quiet<'a>(pub &'a dyn Watch);

impl Watch for Quiet<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
