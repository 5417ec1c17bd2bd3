//! What each choice is worth where perfect play is not known.

use dicerace_core::play::{Choice, PlayError, Strategy};
use dicerace_solve::analysis::Hint;
use serde_json::{Value, json};

use super::context::Context;
use super::good_bot;
use super::input::ChoiceRequest;
use super::json::{Answer, written};
use super::play::choice_named;
use crate::render::prospect::{Prospect, missed_chance};

pub(super) fn hint(request: ChoiceRequest, context: &Context) -> Answer {
    let (race, loaded) = context.resume(&request.save)?;
    if race.status().is_over() {
        return Err(PlayError::Over.into());
    }
    let made = request.action.map(|name| choice_named(&race, &name)).transpose()?;
    let entry = |choice: Choice, is_best: bool, solved: Option<Hint>| {
        json!({
            "action": choice.name_in(&race),
            "turns_left": solved.and_then(|hint| hint.turns()),
            "fewest_turns": solved.and_then(|hint| hint.fewest_turns()),
            "finish_chance": solved.map(|hint| hint.finish_chance()),
            "risk": Prospect::of(&race, choice).and_then(|prospect| prospect.risk()),
            "best": is_best,
        })
    };
    if good_bot::strategy(race.game()) == Strategy::Fastest {
        let hints = context.solved_bots(&loaded, &race)?.hints(&race, context.watch)?;
        let hints = Value::from_iter(hints.into_iter().map(|hint| entry(hint.choice(), hint.is_best(), Some(hint))));
        return written(&json!({ "hints": hints, "missed": null }));
    }
    let best = good_bot::choice(&race, &loaded, context)?;
    let choices = race.offers().map(|offer| Choice::from(offer.decision));
    written(&json!({
        "hints": Value::from_iter(choices.map(|choice| entry(choice, choice == best, None))),
        "missed": made.and_then(|made| missed_chance(&race, made, best)),
    }))
}
