//! Small random rules files for property tests.

use dicerace::{Game, Source};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_global_rejects: 100_000,
        ..Config::default()
    }
}

pub fn load(rules: &str) -> Game {
    Game::load(Source::new("game.toml", rules), &[]).unwrap_or_else(|error| panic!("{error}"))
}

fn action() -> impl Strategy<Value = String> {
    let dice = select(vec!["1", "2", "'d2'", "'d3'", "'d4-1'", "'2d2'", "'2d3'", "[0, 1, -2, 3]", "{ 1 = 3, 4 = 1 }"]);
    let again = select(vec!["false", "false", "false", "doubles", "move == 2", "high == 3"]);
    (dice, again).prop_map(|(dice, again)| format!("move = {dice}\nagain = '{again}'"))
}

fn rule(goal: i64, holds: bool) -> impl Strategy<Value = String> {
    let effect = select(vec![
        "to = 'square + 2'",
        "to = 'square - move'",
        "to = 'square + direction * move'\nchain = true",
        "to = 'start'",
        "skip = 1",
        "skip = 2\nto = 'square - 1'",
        "again = true",
    ]);
    let hold = if holds { "hold = true" } else { "skip = 1" };
    prop_oneof![
        3 => (0..goal, effect.clone()).prop_map(|(on, effect)| format!("on = [{on}]\n{effect}")),
        1 => (2..5, effect).prop_map(|(every, effect)| format!("when = 'square % {every} == 0'\n{effect}")),
        3 => (0..goal, 0..=goal).prop_map(|(from, to)| format!("jumps = {{ {from} = {to} }}")),
        1 => (1..goal).prop_map(move |on| format!("on = [{on}]\n{hold}")),
        1 => Just("before = true\nwhen = 'move == 3'\nto = 'from - 1'".to_owned()),
    ]
}

/// The text of a game that loads. With `rivals`, its tokens may affect each other.
pub fn rules(rivals: bool) -> impl Strategy<Value = String> {
    let occupied = select(if rivals { vec!["share", "bump", "swap", "block"] } else { vec!["share"] });
    let board = (3..12i64, -2..=0, select(vec!["win", "stay", "bounce"]), occupied);
    let file = board.prop_flat_map(move |(goal, lowest, overshoot, occupied)| {
        let parts = (prop::collection::vec(action(), 1..4), prop::collection::vec(rule(goal, rivals), 0..4));
        parts.prop_map(move |(actions, rules)| {
            let actions =
                actions.iter().enumerate().map(|(index, action)| format!("[[actions]]\nname = 'a{index}'\n{action}\n"));
            let rules = rules.iter().enumerate().map(|(index, rule)| format!("[[rules]]\nname = 'r{index}'\n{rule}\n"));
            let board = format!(
                "[board]\ngoal = {goal}\nlowest = {lowest}\novershoot = '{overshoot}'\noccupied = '{occupied}'\n"
            );
            [board].into_iter().chain(actions).chain(rules).collect::<String>()
        })
    });
    file.prop_filter("it must load", |rules| Game::load(Source::new("game.toml", rules), &[]).is_ok())
}
