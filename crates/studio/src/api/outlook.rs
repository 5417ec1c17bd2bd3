//! How a game will go: solved, sampled or checked.

use dicerace_core::play::{Race, Strategy};
use dicerace_solve::analysis::{self, Finding, Options, Turns, optional};
use dicerace_solve::simulate::{self, Estimate, Sampling, quick_sample};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::budget::Budget;
use super::context::{Context, check_positions};
use super::error::{ApiError, ErrorCode};
use super::request::{JsonAnswer, RulesRequest, RulesText, written};
use super::strategies::as_hinted;
use crate::design::questions::Questions;
use crate::render::picture::{self, Shading, length_chart, wins_chart};
use crate::render::questions::{drama, fairness, fairness_advice, head_start, impact_rows, won_within};

/// The size of a sample of perfect play, which is only ever worked out for short games.
const PERFECT_GAMES: u64 = 10_000;
/// And of one in which a seat looks ahead, whose every move takes a search.
const LOOKAHEAD_GAMES: u64 = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OutlookRequest {
    rules: Option<RulesText>,
    save: Option<String>,
    #[serde(default)]
    brief: bool,
    /// Asks about the game that hints describe: with perfect play, or where that is out of reach.
    perfect: Option<bool>,
}

impl OutlookRequest {
    /// The race, and what is assumed of its players.
    fn race(&self, context: &Context) -> Result<(Race, Option<String>), ApiError> {
        let race = match (&self.rules, &self.save) {
            (Some(rules), None) => context.draft_race(rules)?,
            (None, Some(save)) => context.resume(save)?.0,
            _ => return Err(ApiError::new(ErrorCode::BadRequest, "give either `rules` or `save`")),
        };
        context.budget.allow_solving(race.game())?;
        Ok(match self.perfect {
            Some(perfect) => as_hinted(&race, perfect),
            None => (race, None),
        })
    }
}

pub(super) fn analyze(request: OutlookRequest, context: &Context) -> JsonAnswer {
    let (race, assumes) = request.race(context)?;
    check_positions(&race)?;
    let options = Options::new().brief(request.brief).memory(context.budget.joint_bytes);
    let solved = analysis::analyze(&race, &options, context.watch)?;
    let pictures = || {
        json!({
            "length": solved.turns().and_then(Turns::lengths).map(length_chart),
            "wins": wins_chart(&race, solved.wins()),
            "landings": Shading::of_landings(race.game(), &solved).map(shaded),
            "strategy": Shading::of_strategy(race.game(), &solved).map(shaded),
        })
    };
    written(&json!({
        "sample": null,
        "finish_chance": solved.finish_chance(),
        "wins": solved.wins(),
        "tie_chance": solved.tie_chance(),
        "fairness": fairness(solved.wins(), solved.tie_chance()),
        "advice": fairness_advice(solved.wins()),
        "turns": solved.turns().map(|turns| json!({ "mean": turns.mean(), "error": turns.error() })),
        "notes": Vec::from_iter(solved.notes()),
        "assumes": assumes,
        "pictures": (!request.brief).then(pictures),
    }))
}

fn shaded(Shading { picture, key }: Shading) -> Value {
    let key = Value::from_iter(key.into_iter().map(|(class, meaning)| json!({ "class": class, "meaning": meaning })));
    json!({ "svg": picture.svg(), "note": picture.note(), "key": key })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct QuestionsRequest {
    rules: RulesText,
    within: Option<u64>,
}

pub(super) fn questions(QuestionsRequest { rules, within }: QuestionsRequest, context: &Context) -> JsonAnswer {
    let race = context.draft_race(&rules)?;
    context.budget.allow_solving(race.game())?;
    let (game, watch, options) = (race.game(), context.watch, Options::new().memory(context.budget.joint_bytes));
    let solved = analysis::analyze(&race, &options.brief(within.is_none()), watch);
    // If even the full budget cannot solve the game, the figures that come from a sample are still given.
    let solved = if *context.budget == Budget::FULL { optional(solved)? } else { Some(solved?) };
    let questions = match &solved {
        Some(solved) => Questions::answer(&race, solved, None, &options, watch)?,
        None => Questions::sampled(&race, watch)?,
    };
    let impact = questions.impact.as_ref();
    written(&json!({
        "impact": impact.map(|impact| impact_rows(game, impact, 1)),
        "visits": impact.and_then(|impact| Shading::of_visits(game, impact)).map(shaded),
        "within": within.zip(solved).map(|(turns, solved)| won_within(turns, solved.within(turns))),
        "drama": questions.drama.as_ref().map(drama),
        "head_start": questions.head_start.map(|start| head_start(game, &start)),
    }))
}

pub(super) fn simulate(request: OutlookRequest, context: &Context) -> JsonAnswer {
    let (race, assumes) = request.race(context)?;
    let looks_ahead = race.players().iter().any(|player| player.strategy() == Strategy::Lookahead);
    let games = looks_ahead.then_some(LOOKAHEAD_GAMES).or((request.perfect == Some(true)).then_some(PERFECT_GAMES));
    let sample = if let Some(games) = games {
        let sampling = Sampling::new(games).threads(1).memory(context.budget.joint_bytes);
        simulate::simulate(&race, &sampling, context.watch)?
    } else {
        quick_sample(&race, false, context.watch)?
    };

    let (wins, tie_chance) = (sample.wins(), sample.tie_chance().map(Estimate::value));
    let pictures = || {
        let length = sample.lengths().as_ref().map(length_chart);
        json!({ "length": length, "wins": wins_chart(&race, &wins), "landings": null, "strategy": null })
    };
    written(&json!({
        "sample": { "games": sample.games(), "cut_off": sample.cut_off(), "seed": sample.seed() },
        "finish_chance": 1.0 - sample.unfinished() as f64 / sample.games().max(1) as f64,
        "wins": wins,
        "tie_chance": tie_chance,
        "fairness": fairness(&wins, tie_chance),
        "advice": fairness_advice(&wins),
        "turns": sample.mean().map(|mean| json!({ "mean": mean, "se": sample.standard_error() })),
        "notes": [],
        "assumes": assumes,
        "pictures": (!request.brief).then(pictures),
    }))
}

pub(super) fn check(request: RulesRequest, context: &Context) -> JsonAnswer {
    /// A finding can list millions of squares, which as a `Value` would take many times the memory.
    #[derive(Serialize)]
    struct Checked {
        findings: Vec<Finding>,
    }
    let game = context.draft(request.rules.source(), &[])?;
    context.budget.allow_solving(&game)?;
    written(&Checked { findings: analysis::check(&game, context.watch)? })
}

pub(super) fn report(request: RulesRequest, context: &Context) -> JsonAnswer {
    let race = context.draft_race(&request.rules)?;
    context.budget.allow_solving(race.game())?;
    let (options, watch) = (Options::new().memory(context.budget.joint_bytes), context.watch);
    let solved = analysis::analyze(&race, &options, watch)?;
    let findings = analysis::check(race.game(), watch)?;
    let questions = Questions::answer(&race, &solved, None, &options, watch)?;
    written(&json!({ "html": picture::report(&race, &solved, &findings, &questions, None) }))
}
