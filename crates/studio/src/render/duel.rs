//! Chances of winning in words, and what a player's choices cost.

use dicerace_core::play::{Choice, Race};
use dicerace_core::rules::text::{capitalised, list};
use dicerace_core::rules::{Game, Position};
use dicerace_solve::analysis::WinChance;

use super::numbers::percent;
use super::strategy::{asking_rule, whereabouts};
use super::summary::squares;

/// A loss that would show as 0.0 points is no mistake.
const MIN_COST: f64 = 0.0005;

/// These chances are right to 10⁻⁹, which does not show that any is exactly 0 or 1.
pub fn win_percent(chance: f64) -> String {
    percent(chance.clamp(1e-9, 1.0 - 1e-9), 1)
}

/// "on 93 with pot 4 and the rival on 99".
pub fn standing(game: &Game, position: &Position) -> String {
    let state = position[position.mover].state;
    let question = asking_rule(game, state).map(|rule| format!("at {rule} "));
    let on = |seat| squares(&position.squares(game, seat));
    let own = match game.has_several_tokens() {
        true => format!("on {}", on(position.mover)),
        false => question.unwrap_or_default() + &whereabouts(game, state),
    };
    let values = game.variables().iter().zip(game.values_of(state)).filter(|(variable, _)| variable.is_shown());
    let rivals = position.seats().filter(|&seat| seat != position.mover && !position.is_out(seat));
    let rivals = match Vec::from_iter(rivals.map(on)) {
        squares if squares.is_empty() => "no rival left".to_owned(),
        squares => format!("{} on {}", if squares.len() == 1 { "the rival" } else { "rivals" }, list(squares, "and")),
    };
    let values = values.map(|(variable, value)| format!("{} {value}", variable.name()));
    format!("{own} with {}", list(values.chain([rivals]), "and"))
}

/// A choice that was not the best.
pub struct Mistake {
    /// In chance of winning.
    pub cost: f64,
    pub says: String,
}

impl Mistake {
    /// Of the seat to move, which has these chances.
    pub fn of(race: &Race, chances: &[WinChance], choice: Choice) -> Option<Self> {
        let best = chances.iter().find(|chance| chance.is_best())?;
        let made = chances.iter().find(|chance| chance.choice() == choice)?;
        let (game, cost) = (race.game(), Some(best.chance() - made.chance()).filter(|&cost| cost >= MIN_COST)?);
        let says = format!(
            "{}, {} chose {}, for a {} chance of winning; {} gave {}.",
            capitalised(&standing(game, race.position())),
            race.player(race.mover()).name(),
            choice.name_in(race),
            win_percent(made.chance()),
            best.choice().name_in(race),
            win_percent(best.chance()),
        );
        Some(Self { cost, says })
    }
}
