//! What each rule adds to a game, as a list.

use dicerace_core::rules::text::list;
use dicerace_core::rules::{Game, Square};
use dicerace_solve::analysis::Impact;
use dicerace_studio::render::lines::paragraph;
use dicerace_studio::render::numbers::percent;
use dicerace_studio::render::questions::{ImpactRow, impact_rows};

pub(crate) fn text(game: &Game, impact: &Impact) -> String {
    let rows = impact_rows(game, impact, 4);
    let margin = rows.iter().map(|row| row.turns.len()).max().unwrap_or(0);
    let line = |ImpactRow { part, turns, remark }: &ImpactRow| match remark.is_empty() {
        true => format!("  {turns:>margin$}  {part}\n"),
        false => format!("  {turns:>margin$}  {part} ({remark})\n"),
    };
    let heading = if rows.is_empty() { "There are no rules to leave out." } else { "Turns that each adds to a game:" };
    let visits = impact.visits().map_or_else(
        || match game.needs_positions() {
            true => "With several tokens or a deck, each square's chance of being landed on is left out.".to_owned(),
            false => "The board is too large to find each square's chance of being landed on.".to_owned(),
        },
        |visits| likeliest_visits(game, visits),
    );
    paragraph(heading) + &String::from_iter(rows.iter().map(line)) + &paragraph(&visits)
}

fn likeliest_visits(game: &Game, visits: &[(Square, f64)]) -> String {
    let mut visits = Vec::from_iter(visits.iter().filter(|(square, _)| game.board().can_move_from(*square)));
    visits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let likeliest = visits.iter().take(3).map(|(square, chance)| format!("{square} ({})", percent(*chance, 2)));
    format!("A lone player is likeliest ever to land on {}.", list(likeliest, "and"))
}
