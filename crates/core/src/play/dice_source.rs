//! Where a front end gets its throws.

use std::collections::VecDeque;

/// It is kept with the race, so that it is saved too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum DiceSource {
    #[default]
    Generated,
    /// The throws still to come, as typed.
    Listed(VecDeque<String>),
    Asked,
}
