//! How the page's bots play, and the strategies that hints and odds both assume, so that the two agree.

use dicerace_core::play::{Choice, Chooser, Race, Strategy};
use dicerace_core::rules::text::list;
use dicerace_core::rules::{Game, Seat};
use dicerace_solve::analysis::Bots;

use super::budget::Budget;
use super::cache::Loaded;
use super::context::Context;
use super::error::ApiError;

/// `fastest` where the page solves a game for it. That pays no heed to rivals, so it never suits several tokens.
pub(super) fn good_strategy(game: &Game) -> Strategy {
    let is_solved = !game.has_several_tokens() && Budget::FULL.allow_solving(game).is_ok();
    if is_solved { Strategy::Fastest } else { Strategy::Lookahead }
}

/// What the strategy of the seat to move chooses. `duel` plays as a good bot where it is out of reach.
pub(super) fn own_choice(race: &Race, loaded: &Loaded, context: &Context) -> Result<Choice, ApiError> {
    let strategy = race.player(race.mover()).strategy();
    if let Some(only) = race.only_action() {
        return Ok(Choice::Action(only));
    } else if !strategy.needs_solving() {
        return Ok(Bots::new().choose(race));
    }
    Ok(match (strategy == Strategy::Duel).then(|| context.duel(race)).transpose()?.flatten() {
        Some(Ok(duel)) => duel.as_ref().choose(race),
        _ if good_strategy(race.game()) == Strategy::Lookahead => Bots::unsolved_choice(race),
        _ => context.solved_bots(loaded, race)?.choose(race),
    })
}

/// Whether hints and perfect bots take this seat for a `duel` seat, as they do every person's.
pub(super) fn is_taken_for_duel(race: &Race, seat: Seat) -> bool {
    !race.player(seat).is_bot() || race.player(seat).strategy() == Strategy::Duel
}

/// The race with the strategies that hints assume, and a sentence that says which those are. `perfect` is false for
/// hints that leave the rivals aside.
pub(super) fn as_hinted(race: &Race, perfect: bool) -> (Race, Option<String>) {
    let seats = race.seats().len();
    let in_turn = (0..seats).map(|turns| race.position().seat_after(turns));
    let next_person = in_turn.filter(|&seat| !race.is_out(seat)).find(|&seat| !race.player(seat).is_bot());
    // Among three or more, a person's hints take every other such seat for `fastest`.
    let is_perfect = |seat| perfect && seats > 1 && (seats == 2 || next_person.is_none_or(|person| person == seat));
    let good = if perfect { Strategy::Fastest } else { good_strategy(race.game()) };
    let strategy = |seat| match is_taken_for_duel(race, seat) {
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
