//! A hint in words.

use super::analysis::seat_list;
use super::numbers::{decimals, percent};
use crate::analysis::Prospect;
use crate::play::Race;
use crate::rules::ActionId;
use crate::rules::text::{capitalised, grouped};

/// A line for each action of the seat to move.
pub(crate) fn actions(race: &Race, best: ActionId, prospects: &[Prospect]) -> Vec<String> {
    let alone = if race.seats().len() > 1 { " on your own" } else { "" };
    let line = |prospect: &Prospect| {
        let worth = match prospect.turns {
            None => format!("you could never finish{alone}"),
            Some(turns) if prospect.finish_chance >= 1.0 => {
                format!("{} turns to go{alone}, on average", decimals(turns, 2))
            }
            Some(turns) => format!(
                "a {} chance of finishing{alone}, in {} turns on average",
                percent(prospect.finish_chance, 1),
                decimals(turns, 2)
            ),
        };
        let is_best = prospect.action == best && prospects.len() > 1 && prospect.turns.is_some();
        format!(
            "{}: {worth}{}.",
            capitalised(race.game().action(prospect.action).name()),
            if is_best { " (best)" } else { "" }
        )
    };
    prospects.iter().map(line).collect()
}

/// Each seat's chance of winning, and how many games that was sampled from if it was not solved.
pub(crate) fn odds(race: &Race, wins: &[f64], sampled_games: Option<u64>) -> String {
    let source = sampled_games.map(|games| format!(", from {} sampled games", grouped(games))).unwrap_or_default();
    format!("Chances of winning{source}: {}.", seat_list(race, |seat| percent(wins[seat], 1)))
}
