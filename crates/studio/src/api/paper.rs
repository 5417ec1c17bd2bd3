//! What is printed: the board to play on, and the report.

use dicerace_core::play::{Race, Setup};
use dicerace_solve::analysis::{Options, analyze, check};
use serde::Deserialize;
use serde_json::json;

use super::cache::CacheKind;
use super::context::Context;
use super::input::{RulesRequest, RulesText};
use super::json::{Answer, written};
use crate::design::duration::{Duration, Pace};
use crate::design::questions::Questions;
use crate::render::picture::{self, Sheet};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SheetRequest {
    rules: RulesText,
    #[serde(default)]
    pace: Pace,
}

pub(super) fn sheet(request: SheetRequest, context: &Context) -> Answer {
    let race = Race::new(context.load(&request.rules, CacheKind::Design)?, &Setup::new())?;
    context.budget.allow_solving_with(race.game(), Duration::MEMORY)?;
    let duration = Duration::of(&race, context.watch)?;
    written(&json!({ "svg": Sheet::new(race.game(), duration, request.pace).drawing() }))
}

pub(super) fn report(request: RulesRequest, context: &Context) -> Answer {
    let race = Race::new(context.load(&request.rules, CacheKind::Design)?, &Setup::new())?;
    context.budget.allow_solving(race.game())?;
    let (options, watch) = (Options::new().memory(context.budget.joint_bytes), context.watch);
    let analysis = analyze(&race, &options, watch)?;
    let (findings, questions) =
        (check(race.game(), watch)?, Questions::answer(&race, &analysis, None, &options, watch)?);
    written(&json!({ "html": picture::report(&race, &analysis, &findings, &questions, None) }))
}
