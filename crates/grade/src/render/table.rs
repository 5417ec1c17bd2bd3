//! Moves as CSV.

use std::io::{self, Write};

use dicerace_core::rules::{Detail, Game, Move};
use dicerace_studio::render::lines::text_cell;

use crate::{COLUMNS, ExtraColumn};

/// Writes each move as it comes, since a table may have millions.
pub fn write(game: &Game, moves: impl IntoIterator<Item = Move>, out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let extras = ExtraColumn::of(game);
    let headings = extras.iter().map(|extra| extra.heading(game));
    table.write_record(COLUMNS.map(str::to_owned).into_iter().chain(headings)).map_err(cause)?;
    for moved in moves {
        let rules: Vec<&str> = moved.rules().map(|id| game.rule(id).name()).collect();
        let die = |face: i64| (game.detail() != Detail::Total).then_some(face);
        let row = (
            moved.from(),
            text_cell(game.action(moved.action()).name()),
            moved.throw().total(),
            moved.landed(),
            moved.to(),
            text_cell(&rules.join("+")),
            moved.off_board(),
            moved.skip(),
            moved.again(),
            die(moved.throw().low()),
            die(moved.throw().high()),
            Vec::from_iter(extras.iter().map(|extra| number_or_text(extra.cell(game, &moved)))),
        );
        table.serialize(row).map_err(cause)?;
    }
    table.flush()
}

fn number_or_text(cell: String) -> String {
    if cell.parse::<i64>().is_ok() { cell } else { text_cell(&cell) }
}

/// The error beneath, so that a closed pipe is still known for one.
fn cause(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}
