//! Each choice's chance of winning under perfect play, and what a choice cost.

use dicerace_core::play::PlayError;
use dicerace_solve::analysis::WinChance;
use serde_json::{Value, json};

use super::context::Context;
use super::input::ChoiceRequest;
use super::json::{Answer, written};
use super::odds;
use super::play::choice_named;
use crate::render::duel::Mistake;

pub(super) fn chances(request: ChoiceRequest, context: &Context) -> Answer {
    let (race, _) = context.resume(&request.save)?;
    if race.status().is_over() {
        return Err(PlayError::Over.into());
    }
    let choice = request.action.map(|name| choice_named(&race, &name)).transpose()?;
    let (chances, refusal) = match context.duel(&race)? {
        Some(Ok(duel)) => (duel.chances(&race), None),
        Some(Err(error)) => (None, Some(error.to_string())),
        None => (None, None),
    };
    let mistake = chances.as_ref().zip(choice).and_then(|(chances, choice)| Mistake::of(&race, chances, choice));
    let chance = |chance: &WinChance| json!({ "action": chance.choice().name_in(&race), "win_chance": chance.chance(), "best": chance.is_best() });
    written(&json!({
        "odds": chances.as_ref().and_then(|chances| odds::from_chances(&race, chances)),
        "chances": chances.map(|chances| Value::from_iter(chances.iter().map(chance))),
        "refusal": refusal,
        "mistake": mistake.map(|Mistake { cost, says }| json!({ "cost": cost, "says": says })),
    }))
}
