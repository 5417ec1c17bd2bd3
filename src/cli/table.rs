//! `table`.

use std::io::{self, Write};

use dicerace_core::rules::text::quoted;
use dicerace_core::rules::{Game, Move};
use dicerace_grade::render::table;
use dicerace_grade::{check_one_token, cover, table_moves};
use dicerace_shell::args::GameArgs;
use dicerace_shell::failure::{Failure, Verdict, warn};
use dicerace_shell::files::Format;
use dicerace_shell::output::OutputArgs;

#[derive(Debug, clap::Args)]
#[command(mut_arg("output", |arg| arg.help("Write the table to this file, as UTF-8 whatever the shell")))]
pub(super) struct TableArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Keep only a few rows, which reach each rule, overlap and edge without leaving the board
    #[arg(long)]
    cover: bool,
    #[command(flatten)]
    to: OutputArgs,
}

pub(super) fn run(args: &TableArgs) -> Result<Verdict, Failure> {
    let game = args.game.load()?;
    check_one_token(&game).map_err(Failure::new)?;
    let write = |out: &mut dyn Write| {
        if args.cover {
            table::write(&game, covering_moves(&game), out)
        } else {
            table::write(&game, table_moves(&game), out)
        }
    };
    match args.to.file(Format::Csv, args.game.input())? {
        Some(file) => file.write_with(write)?,
        None => write(&mut io::stdout().lock())?,
    }
    Ok(Verdict::Done)
}

fn covering_moves(game: &Game) -> Vec<Move> {
    let moves = cover(game);
    let mut is_reached = vec![false; game.rules().len()];
    moves.iter().flat_map(|moved| moved.rules()).for_each(|rule| is_reached[rule.index()] = true);
    for (rule, _) in game.rules().iter().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
        warn(&format!("warning: rule {} has no row, since no move on the board uses it", quoted(rule.name())));
    }
    moves
}
