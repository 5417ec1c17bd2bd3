//! The result of inventing a board, in words.

use dicerace_core::rules::text::{counted, list};

use super::numbers::{decimals, within};
use crate::design::duration::Pace;
use crate::design::invent::{Invention, Target};

/// A length, with as many decimals as the tolerance calls for.
fn length(turns: f64, error: f64, target: &Target, pace: Option<Pace>) -> String {
    let places = (1..12).find(|&places| 0.1f64.powi(places) <= target.tolerance / 10.0).unwrap_or(12) as usize;
    let minutes = pace.map(|pace| format!(" ({} minutes)", decimals(pace.minutes(turns), 1))).unwrap_or_default();
    format!("{} turns{minutes}", within(turns, error, places))
}

pub fn success_in_words(invention: &Invention, target: &Target, pace: Option<Pace>) -> String {
    let length = length(invention.turns, invention.error, target, pace);
    let lasts = format!("A game for {} lasts {length} on average.", counted(invention.players as u64, "player"));
    let moved = invention.moved.iter().map(|[old, new]| format!("{}→{} to {}→{}", old.0, old.1, new.0, new.1));
    match moved.len() {
        0 if target.is_tuning() => format!("Nothing had to move. {lasts}"),
        0 => lasts,
        _ => format!("Moved {}. {lasts}", list(moved, "and")),
    }
}

pub fn failure_in_words((nearest, error): (f64, f64), target: &Target, pace: Option<Pace>) -> String {
    let (wanted, reached) = (length(target.turns, 0.0, target, pace), length(nearest, error, target, pace));
    format!("no board of {wanted} was found: the nearest length reached is {reached}")
}
