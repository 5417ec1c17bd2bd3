//! Why a game was not solved.

use dicerace_core::rules::Cancelled;

/// Why there is no [`Analysis`](super::Analysis). Sampling still works for all but a finished game.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// The joint game needs more memory than it may use.
    #[error("the tokens can stand in about {} positions, and solving them needs about {}, over the budget of {}", roughly(*positions), in_bytes(*bytes, f64::ceil), in_bytes(*budget as f64, f64::round))]
    #[non_exhaustive]
    TooLarge {
        /// An upper estimate.
        positions: f64,
        /// The memory that so many would need.
        bytes: f64,
        /// The memory allowed.
        budget: u64,
    },
    /// The answer could not be had to the promised accuracy, for this reason.
    #[error("{0}")]
    TooHard(&'static str),
    /// The request makes no sense, for this reason.
    #[error("{0}")]
    Unsuitable(&'static str),
    /// The [`Watch`](dicerace_core::rules::Watch) stopped the work.
    #[error("the work was stopped")]
    Cancelled,
}

impl AnalysisError {
    pub(crate) const ALREADY_WON: Self = Self::Unsuitable("this game has already been won");

    /// Of two refusals for size, the one that names less memory. Any other error stands.
    pub(crate) fn or_smaller(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::TooLarge { bytes, .. }, Self::TooLarge { bytes: less, .. }) if less < bytes => other,
            _ => self,
        }
    }
}

impl From<Cancelled> for AnalysisError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// For a part that may be left out: any failure but cancelling becomes `None`.
pub fn optional<T>(result: Result<T, impl Into<AnalysisError>>) -> Result<Option<T>, AnalysisError> {
    match result.map_err(Into::into) {
        Err(AnalysisError::Cancelled) => Err(AnalysisError::Cancelled),
        other => Ok(other.ok()),
    }
}

fn roughly(count: f64) -> String {
    match count {
        ..1e6 => format!("{count:.0}"),
        ..1e9 => format!("{:.1} million", count / 1e6),
        _ => format!("{count:.1e}"),
    }
}

/// A need is rounded up, so that the amount named is enough.
fn in_bytes(bytes: f64, round: fn(f64) -> f64) -> String {
    const MIB: f64 = 1024.0 * 1024.0;
    match bytes / MIB {
        ..1024.0 => format!("{:.0} MiB", round(bytes / MIB)),
        ..1e7 => format!("{:.1} GiB", round(bytes / MIB / 102.4) / 10.0),
        _ => format!("{:.1e} GiB", bytes / MIB / 1024.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_need_just_over_the_budget_is_named_as_more() {
        let gib = f64::from(1 << 30);
        let refusal = AnalysisError::TooLarge { positions: 1e8, bytes: 1.22 * gib, budget: (1.2 * gib) as u64 };
        assert!(refusal.to_string().ends_with("needs about 1.3 GiB, over the budget of 1.2 GiB"), "{refusal}");
    }
}
