//! What the draws have shown of a program's dice.

use std::collections::BTreeMap;

use dicerace_core::rules::text::{counted, list};

use super::cups::{Cup, chances};
use super::tape::{Given, Tape};
use super::theory::{Habit, Source, Theory};
use crate::dice::CheckResult;
use crate::evidence::Evidence;
use crate::report::Status;

pub(super) fn judge_dice(evidence: &mut Evidence<'_>, theory: &Theory, tapes: &[Tape]) {
    let (game, mut faults) = (evidence.coverage.game, [Vec::new(), Vec::new()]);
    for (source, cup) in theory.cups.iter().filter(|(_, cup)| !cup.is_fair()) {
        match source {
            Source::Action(action) => {
                let name = if theory.cups.len() > 1 {
                    format!("for {}, ", game.action(*action).name())
                } else {
                    String::new()
                };
                let (is_in_range, text) = unfairness(cup);
                faults[usize::from(is_in_range)].push(name + &text);
            }
            Source::Rule { name, is_chance, .. } => {
                let Some(rule) = game.rule_ids().find(|&id| game.rule(id).name() == name) else { continue };
                let [right, own] =
                    [chances(&cup.ruled), cup.chances()].map(|chances| share(chances.get(&1).copied().unwrap_or(0.0)));
                let text = if *is_chance {
                    format!("{name} should apply {right}; in the program it applies {own}")
                } else {
                    format!("for {name}, {}", unfairness(cup).1)
                };
                evidence.fault(evidence.coverage.rule_topic(rule), "dice", (0, 0), || text);
            }
        }
    }
    let draws = |tape: &Tape| {
        tape.ticks
            .iter()
            .filter(|tick| matches!(tick.given, Given::Draw { site, .. } if theory.dice_sites.has(site)))
            .count()
    };
    let most_dice = theory.cups.values().map(|cup| cup.dice.len()).max().unwrap_or(1) * theory.seats;
    if let Some(tape) = tapes
        .iter()
        .filter(|tape| tape.planned > 0)
        .max_by_key(|tape| draws(tape))
        .filter(|tape| tape.seeds > 8 && 2 * most_dice * tape.seeds >= draws(tape))
    {
        faults[1].push(format!(
            "the generator should be seeded once; the program seeded it again for every throw or turn ({} in one game), so throws \
             that come close together can be alike",
            counted(tape.seeds as u64, "time")
        ));
    }
    faults[1].extend((theory.habit == Some(Habit::SharesDraws)).then(|| {
        "each player should have a throw of their own; the program moves them all by one random number".to_owned()
    }));
    let result = |examples: Vec<String>, [right, wrong]: [&str; 2]| -> CheckResult {
        if examples.is_empty() {
            (Status::Passed, right.to_owned(), examples)
        } else {
            (Status::Failed, wrong.to_owned(), examples)
        }
    };
    let [range, fairness] = faults;
    let words =
        [["every throw can come, and no other", "the wrong numbers"], ["each throw has its right chance", "unfair"]];
    evidence.dice.known = Some([result(range, words[0]), result(fairness, words[1])]);
}

/// Whether a cup at least has the right totals, and what is wrong with it.
fn unfairness(cup: &Cup) -> (bool, String) {
    let (right, own) = (chances(&cup.ruled), cup.chances());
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
    let hint = match &cup.dice[0].faces[..] {
        [first, second, third, .., last_but_one, last]
            if first != second && second == third && last_but_one != last =>
        {
            ", as if each die were made by rounding, which halves the chance of its lowest and highest face"
        }
        _ if cup.dice.len() == 1 && cup.ruled.single_dice().is_some_and(|(sides, _)| sides.len() > 1) => {
            ", as if one random number stood for all the dice"
        }
        _ => "",
    };
    (
        true,
        format!(
            "a throw of {worst} should come {}; in the program it comes {}{hint}",
            share(right[&worst]),
            share(own[&worst])
        ),
    )
}

/// "3 times in 8".
fn share(chance: f64) -> String {
    let whole = (1..=10_000u64)
        .find(|&whole| (chance * whole as f64 - (chance * whole as f64).round()).abs() < 1e-9)
        .unwrap_or(10_000);
    format!("{} in {whole}", counted((chance * whole as f64).round() as u64, "time"))
}
