//! The strategies that hints assume. The odds assume the same ones, so that the two agree.

use dicerace_core::play::{Race, Strategy};
use dicerace_core::rules::Seat;
use dicerace_core::rules::text::list;
use dicerace_solve::analysis::WinChance;
use serde_json::{Value, json};

use super::good_bot;

/// Whether hints and perfect bots take this seat for a `duel` seat, as they do every person's.
fn is_free(race: &Race, seat: Seat) -> bool {
    !race.player(seat).is_bot() || race.player(seat).strategy() == Strategy::Duel
}

/// The race with the strategies that hints assume, and a sentence that says which those are. `perfect` is false for
/// hints that leave the rivals aside.
pub(super) fn as_hinted(race: &Race, perfect: bool) -> (Race, Option<String>) {
    let seats = race.seats().len();
    let in_turn = (0..seats).map(|turns| race.position().seat_after(turns));
    let next_person = in_turn.filter(|&seat| !race.is_out(seat)).find(|&seat| !race.player(seat).is_bot());
    // Among three or more, a person's hints take every other free seat for `fastest`.
    let is_perfect = |seat| perfect && seats > 1 && (seats == 2 || next_person.is_none_or(|person| person == seat));
    let good = if perfect { Strategy::Fastest } else { good_bot::strategy(race.game()) };
    let strategy = |seat| match is_free(race, seat) {
        true if is_perfect(seat) => Strategy::Duel,
        true => good,
        false => race.player(seat).strategy(),
    };

    let clause = |wanted, manner| {
        let is_assumed = |&seat: &Seat| {
            let player = race.player(seat);
            strategy(seat) == wanted && !race.is_out(seat) && !(player.is_bot() && player.strategy() == wanted)
        };
        let names = Vec::from_iter(race.seats().filter(is_assumed).map(|seat| race.player(seat).name()));
        let verb = if names.len() == 1 { "plays" } else { "play" };
        (!names.is_empty()).then(|| format!("{} {verb} {manner}", list(names, "and")))
    };
    let clauses = [clause(Strategy::Duel, "perfectly"), clause(good, "as a good bot would")];
    let clauses = Vec::from_iter(clauses.into_iter().flatten());
    let assumes = (race.game().has_choices() && !clauses.is_empty())
        .then(|| format!("They assume that {}.", clauses.join(", and that ")));
    let mut hinted = race.clone();
    hinted.set_strategies(&Vec::from_iter(race.seats().map(strategy))).expect("each seat has one of this game's");
    (hinted, assumes)
}

/// Both seats' chances, where they follow from the mover's with no more solving.
pub(super) fn from_chances(race: &Race, chances: &[WinChance]) -> Option<Value> {
    if race.seats().len() != 2 || !is_free(race, race.mover()) || race.game().may_go_unwon(2) {
        return None;
    }
    let best = chances.iter().find(|chance| chance.is_best())?.chance();
    // The solver's bounds put a certain win or loss slightly away from 1 or 0.
    let own = (best * 1e9).round() / 1e9;
    let wins = Value::from_iter(race.seats().map(|seat| if seat == race.mover() { own } else { 1.0 - own }));
    Some(json!({ "sample": null, "finish_chance": 1.0, "wins": wins, "assumes": as_hinted(race, true).1 }))
}
