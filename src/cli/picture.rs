//! `show --svg`.

use super::failure::{Failure, Verdict};
use super::output::print;
use crate::render::picture::sheet;
use crate::rules::Game;

pub(super) fn print_board(game: &Game) -> Result<Verdict, Failure> {
    print(&sheet(game))
}
