//! What each rule adds to a game, as a list.

use dicerace_core::rules::Game;
use dicerace_solve::analysis::Impact;
use dicerace_studio::render::lines::paragraph;
use dicerace_studio::render::numbers::percent;
use dicerace_studio::render::questions::{ImpactRow, impact_rows};

use super::analysis::greatest;

pub(crate) fn text(game: &Game, impact: &Impact) -> String {
    let rows = impact_rows(game, impact, 4);
    let margin = rows.iter().map(|row| row.turns.len()).max().unwrap_or(0);
    let line = |ImpactRow { part, turns, remark }: &ImpactRow| match remark.is_empty() {
        true => format!("  {turns:>margin$}  {part}\n"),
        false => format!("  {turns:>margin$}  {part} ({remark})\n"),
    };
    let heading = if rows.is_empty() { "There are no rules to leave out." } else { "Turns that each adds to a game:" };
    let visits = match impact.visits() {
        Some(visits) => {
            let visits = visits.iter().copied().filter(|&(square, _)| game.board().can_move_from(square));
            &format!("A lone player is likeliest ever to land on {}.", greatest(visits, 3, |chance| percent(chance, 2)))
        }
        None if game.needs_positions() => {
            "With several tokens or a deck, each square's chance of being landed on is left out."
        }
        None => "The board is too large to find each square's chance of being landed on.",
    };
    paragraph(heading) + &String::from_iter(rows.iter().map(line)) + &paragraph(visits)
}
