//! Moves as CSV.

use std::io::{self, Write};

use super::text_cell;
use crate::rules::{Detail, Game, Move};

const COLUMNS: [&str; 11] =
    ["from", "action", "move", "landed", "to", "rules", "off_board", "skip", "again", "low", "high"];

/// Writes each move as it comes, since a table may have millions.
pub(crate) fn write(game: &Game, moves: impl IntoIterator<Item = Move>, out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS).map_err(cause)?;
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
        );
        table.serialize(row).map_err(cause)?;
    }
    table.flush()
}

/// The error beneath, so that a closed pipe is still known for one.
fn cause(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}
