//! `table`.

use std::io;

use super::args::GameArgs;
use super::failure::{Failure, Verdict, warn};
use crate::grade::{cover, table_moves};
use crate::render::grade::table;
use crate::rules::text::quoted;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Keep only a few rows, which reach each rule, overlap and edge without leaving the board
    #[arg(long)]
    cover: bool,
}

pub(super) fn run(args: &Args) -> Result<Verdict, Failure> {
    let game = args.game.load()?;
    if !args.cover {
        table::write(&game, table_moves(&game), io::stdout().lock())?;
        return Ok(Verdict::Done);
    }
    let moves = cover(&game);
    let mut is_reached = vec![false; game.rules().len()];
    moves.iter().flat_map(|moved| moved.rules()).for_each(|rule| is_reached[rule.index()] = true);
    for (rule, _) in game.rules().iter().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
        warn(&format!("warning: rule {} has no row, since no move on the board uses it", quoted(rule.name())));
    }
    table::write(&game, moves, io::stdout().lock())?;
    Ok(Verdict::Done)
}
