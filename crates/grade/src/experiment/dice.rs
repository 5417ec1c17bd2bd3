//! What the draws have shown of a program's dice.

use std::collections::BTreeMap;

use dicerace_core::rules::text::{counted, list};

use super::dice_models::{DiceModel, chances};
use super::theory::{Habit, Theory, ThrowSource};
use super::trace::RunTrace;
use crate::dice::{BY_ONE_DRAW, BY_ROUNDING};
use crate::evidence::Evidence;
use crate::findings::rule_named;
use crate::report::CheckResult;

pub(super) fn judge_dice(evidence: &mut Evidence<'_>, theory: &Theory, traces: &[RunTrace]) {
    let (game, mut range, mut fairness) = (evidence.coverage.game, Vec::new(), Vec::new());
    for (source, model) in theory.models.iter().filter(|(_, model)| !model.is_fair()) {
        let (is_in_range, text) = unfairness(model);
        match source {
            ThrowSource::Action(action) => {
                let name = game.action(*action).name();
                let text = if theory.models.len() > 1 { format!("for {name}, {text}") } else { text };
                if is_in_range { fairness.push(text) } else { range.push(text) }
            }
            ThrowSource::Rule { name, is_chance, .. } => {
                let Some(rule) = rule_named(game, name) else { continue };
                let [right, own] = [chances(&model.ruled), model.chances()]
                    .map(|chances| share(chances.get(&1).copied().unwrap_or(0.0)));
                evidence.fault(evidence.coverage.rule_topic(rule), "dice", (0, 0), || match is_chance {
                    true => format!("{name} should apply {right}; in the program it applies {own}"),
                    false => format!("for {name}, {text}"),
                });
            }
        }
    }
    fairness.extend(reseeding(theory, traces));
    if theory.habit == Some(Habit::SharesDraws) {
        let text = "each player should have a throw of their own; the program moves them all by one random number";
        fairness.push(text.to_owned());
    }
    let result = |examples: Vec<String>, right, wrong| {
        if examples.is_empty() { CheckResult::passed(right) } else { CheckResult::failed(wrong, examples) }
    };
    let range = result(range, "every throw can come, and no other", "the wrong numbers");
    evidence.dice.known = Some([range, result(fairness, "each throw has its right chance", "unfair")]);
}

/// The finding on a program that has seeded its generator for every throw or turn of its longest game.
fn reseeding(theory: &Theory, traces: &[RunTrace]) -> Option<String> {
    let draws = |trace: &RunTrace| trace.draws().filter(|&site| theory.dice_sites.has(site)).count();
    let most_dice = theory.models.values().map(|model| model.dice.len()).max().unwrap_or(1) * theory.seats;
    let longest = traces.iter().filter(|trace| trace.planned > 0).max_by_key(|trace| draws(trace))?;
    (longest.seeds > 8 && 2 * most_dice * longest.seeds >= draws(longest)).then(|| {
        format!(
            "the generator should be seeded once; the program seeded it again for every throw or turn ({} in one game), \
             so throws that come close together can be alike",
            counted(longest.seeds as u64, "time")
        )
    })
}

/// Whether a model at least has the right totals, and what is wrong with it.
fn unfairness(model: &DiceModel) -> (bool, String) {
    let (right, own) = (chances(&model.ruled), model.chances());
    let totals = |chances: &BTreeMap<i64, f64>| match (chances.keys().next(), chances.keys().next_back()) {
        (Some(least), Some(most)) if chances.len() > 2 && (most - least) as usize + 1 == chances.len() => {
            format!("{least} to {most}")
        }
        _ => list(chances.keys(), "or"),
    };
    if right.keys().ne(own.keys()) {
        return (false, format!("the dice should give {}; the program's give {}", totals(&right), totals(&own)));
    }
    let error = |total: &&i64| ((own[*total] / right[*total]).ln().abs() * 1e6) as u64;
    let worst = right.keys().rev().max_by_key(error).copied().unwrap_or(0);
    let has_several = model.ruled.single_dice().is_some_and(|(sides, _)| sides.len() > 1);
    let hint = match &model.dice[0].faces[..] {
        [first, second, third, .., last_but_one, last]
            if first != second && second == third && last_but_one != last =>
        {
            BY_ROUNDING
        }
        _ if model.dice.len() == 1 && has_several => BY_ONE_DRAW,
        _ => "",
    };
    let (right, own) = (share(right[&worst]), share(own[&worst]));
    (true, format!("a throw of {worst} should come {right}; in the program it comes {own}{hint}"))
}

/// "3 times in 8".
fn share(chance: f64) -> String {
    let is_exact = |&whole: &u64| (chance * whole as f64 - (chance * whole as f64).round()).abs() < 1e-9;
    let whole = (1..=10_000).find(is_exact).unwrap_or(10_000);
    format!("{} in {whole}", counted((chance * whole as f64).round() as u64, "time"))
}
