//! What each choice is worth: to a lone player, and under perfect play.

use dicerace_core::play::{Choice, PlayError, Race, Strategy};
use dicerace_solve::analysis::{Bots, Hint, WinChance};
use serde_json::{Value, json};

use super::context::Context;
use super::error::ApiError;
use super::play::choice_named;
use super::request::{ChoiceRequest, JsonAnswer, written};
use super::strategies::{as_hinted, good_strategy, is_taken_for_duel};
use crate::render::duel::Mistake;
use crate::render::preview::{MovePreview, better_move};

/// The choice that is to be judged, if the request names one. A game that is over has no hints.
fn choice_made(race: &Race, request: &ChoiceRequest) -> Result<Option<Choice>, ApiError> {
    if race.status().is_over() {
        return Err(PlayError::Over.into());
    }
    request.action.as_ref().map(|name| choice_named(race, name)).transpose()
}

pub(super) fn hint(request: ChoiceRequest, context: &Context) -> JsonAnswer {
    let (race, loaded) = context.resume(&request.save)?;
    let made = choice_made(&race, &request)?;
    let entry = |choice: Choice, is_best: bool, solved: Option<Hint>| {
        json!({
            "action": choice.name_in(&race),
            "turns_left": solved.and_then(|hint| hint.turns()),
            "fewest_turns": solved.and_then(|hint| hint.fewest_turns()),
            "finish_chance": solved.map(|hint| hint.finish_chance()),
            "risk": MovePreview::of(&race, choice).and_then(|preview| preview.risk()),
            "best": is_best,
        })
    };
    if good_strategy(race.game()) == Strategy::Fastest {
        let hints = context.solved_bots(&loaded, &race)?.hints(&race, context.watch)?;
        let hints = Value::from_iter(hints.into_iter().map(|hint| entry(hint.choice(), hint.is_best(), Some(hint))));
        return written(&json!({ "hints": hints, "missed": null }));
    }
    let best = Bots::unsolved_choice(&race);
    let choices = race.offers().map(|offer| Choice::from(offer.decision));
    written(&json!({
        "hints": Value::from_iter(choices.map(|choice| entry(choice, choice == best, None))),
        "missed": made.and_then(|made| better_move(&race, made, best)),
    }))
}

pub(super) fn duel(request: ChoiceRequest, context: &Context) -> JsonAnswer {
    let (race, _) = context.resume(&request.save)?;
    let made = choice_made(&race, &request)?;
    let (chances, refusal) = match context.duel(&race)? {
        Some(Ok(duel)) => (duel.chances(&race), None),
        Some(Err(error)) => (None, Some(error.to_string())),
        None => (None, None),
    };
    let mistake = chances.as_ref().zip(made).and_then(|(chances, made)| Mistake::of(&race, chances, made));
    let entry = |win: &WinChance| json!({ "action": win.choice().name_in(&race), "win_chance": win.chance(), "best": win.is_best() });
    written(&json!({
        "odds": chances.as_ref().and_then(|chances| odds(&race, chances)),
        "chances": chances.map(|chances| Value::from_iter(chances.iter().map(entry))),
        "refusal": refusal,
        "mistake": mistake.map(|Mistake { cost, says }| json!({ "cost": cost, "says": says })),
    }))
}

/// Both seats' chances, where they follow from the mover's with no more solving.
fn odds(race: &Race, chances: &[WinChance]) -> Option<Value> {
    if race.seats().len() != 2 || !is_taken_for_duel(race, race.mover()) || race.game().may_go_unwon(2) {
        return None;
    }
    let best = chances.iter().find(|chance| chance.is_best())?.chance();
    // The solver's bounds put a certain win or loss slightly away from 1 or 0.
    let own = (best * 1e9).round() / 1e9;
    let wins = Value::from_iter(race.seats().map(|seat| if seat == race.mover() { own } else { 1.0 - own }));
    Some(json!({ "sample": null, "finish_chance": 1.0, "wins": wins, "assumes": as_hinted(race, true).1 }))
}
