//! Test tables and grades as text, CSV and JSON.

pub(crate) mod class;
pub(crate) mod feedback;
pub(crate) mod gradescope;
pub(crate) mod student;
pub mod table;
pub mod text;

/// A share of `points`, to two decimals.
pub(crate) fn scaled(share: f64, points: f64) -> f64 {
    (share * points * 100.0).round() / 100.0
}
