//! `show --svg` and `analyze --report`.

use super::failure::{Failure, Verdict};
use crate::rules::Game;

pub(super) fn print_board(_: &Game) -> Result<Verdict, Failure> {
    Err(Failure::new("not available yet"))
}
