//! Inventing a board, or tuning one.

use dicerace_core::rules::Setting;
use serde::Deserialize;
use serde_json::json;

use super::context::Context;
use super::error::ApiError;
use super::request::{JsonAnswer, RulesText, written};
use crate::design::duration::Pace;
use crate::design::invent::{self, InventError, InventTask, Target};
use crate::render::invention::{failure_in_words, success_in_words};

/// The share of the length that it may be off. Nobody at a table could tell.
const TOLERANCE: f64 = 0.02;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct InventRequest {
    rules: RulesText,
    goal: Option<i64>,
    players: Option<usize>,
    minutes: f64,
    #[serde(default)]
    pace: Pace,
    #[serde(default)]
    tune: bool,
    seed: Option<u64>,
}

pub(super) fn invent(request: InventRequest, context: &Context) -> JsonAnswer {
    let InventRequest { rules, goal, players, minutes, pace, tune, seed } = request;
    if !(0.01..=1e6).contains(&minutes) {
        return Err(ApiError::refused("the minutes must be from 0.01 to 1,000,000"));
    }
    context.budget.allow_parsing(&rules.text)?;
    let settings = Vec::from_iter(goal.map(|goal| Setting::new("goal", goal)));
    let load = |source, settings: &[Setting]| context.draft(source, settings);
    let game = invent::prepare(&rules.source(), &settings, players, load)?;
    context.budget.allow_solving_with(&game, invent::working_bytes(&game))?;

    let task = if tune { InventTask::Tune } else { InventTask::Place { ladders: None, chutes: None } };
    let (turns, seed, memory) = (pace.turns(minutes), seed.unwrap_or(context.entropy), context.budget.joint_bytes);
    let target = Target { task, turns, tolerance: (TOLERANCE * turns).max(0.5), seed, memory };
    let invention = invent::invent(&game, &target, context.watch).map_err(|error| match error {
        InventError::Analysis(error) => error.into(),
        InventError::Impossible(nearest) => {
            let help =
                if nearest.0 < turns { "more squares, or a smaller die" } else { "fewer squares, or a larger die" };
            ApiError::refused(format!("{}. Try {help}", failure_in_words(nearest, &target, Some(pace))))
        }
        other => ApiError::refused(other),
    })?;
    let says = success_in_words(&invention, &target, Some(pace));
    written(&json!({ "rules": RulesText { text: invention.text, ..rules }, "turns": invention.turns, "says": says }))
}
