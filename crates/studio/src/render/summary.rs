//! The sentences with which the terminal and the report both sum up a result.

use dicerace_core::play::{Race, Strategy};
use dicerace_core::rules::Square;
use dicerace_core::rules::text::{counted, grouped, list};
use dicerace_solve::analysis::Lengths;

const MAX_SEATS: usize = 8;

/// What game this is about: its name and settings, and who plays how from where.
pub fn heading(race: &Race) -> String {
    let game = race.game();
    let settings =
        if game.settings().is_empty() { String::new() } else { format!(" with {}", list(game.settings(), "and")) };
    let mut heading = format!("{}{settings}, for {}", game.name(), counted(race.seats().len() as u64, "player"));
    if race.seats().flat_map(|seat| race.squares(seat)).any(|square| square != game.board().start()) {
        let squares = |seat| Vec::from_iter(race.squares(seat).iter().map(ToString::to_string)).join("+");
        heading += &format!(" on {}", few(race.seats().map(squares)));
    }
    let mut strategies: Vec<Strategy> = race.players().iter().map(|player| player.strategy()).collect();
    if strategies.iter().all(|&strategy| strategy == strategies[0]) {
        strategies.truncate(1);
    }
    if game.has_choices() {
        heading += &format!(" playing {}", few(strategies.iter().map(|strategy| format!("`{}`", strategy.name(game)))));
    }
    heading
}

/// A seat's squares in ascending order, as in "0×3, 5 and 9".
pub fn squares(squares: &[Square]) -> String {
    let stack = |alike: &[Square]| {
        if alike.len() > 1 { format!("{}×{}", alike[0], alike.len()) } else { alike[0].to_string() }
    };
    list(squares.chunk_by(|a, b| a == b).map(stack), "and")
}

/// One item for each seat, with the middle left out of a crowd.
pub fn few(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    if items.len() > MAX_SEATS {
        items.splice(3..items.len() - 2, ["…".to_owned()]);
    }
    items.join(", ")
}

pub fn quantiles(lengths: &Lengths) -> String {
    let [half, most, nearly_all] = [0.5, 0.9, 0.99].map(|share| grouped(lengths.quantile(share)));
    format!("Half are over by turn {half}, 9 in 10 by turn {most} and 99 in 100 by turn {nearly_all}.")
}
