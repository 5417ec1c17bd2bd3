//! Games with routes, several tokens, rivals and decks: known answers, and the solver and sampler against naive rules.

use std::collections::BTreeMap;

use proptest::{prop_assert, proptest};

use crate::common::cases::assert_all_pass;
use crate::common::games::seeded;
use crate::common::tokens::{Design, designs};
use crate::common::{Folder, run};

#[test]
fn known_answers() {
    assert_all_pass(include_str!("../cases/tokens.json"));
}

/// Each seat's chance of winning, by following the game until nearly nothing more is won.
fn naive_wins(design: &Design) -> Vec<f64> {
    let (mut positions, mut graph) = (vec![design.opening()], Vec::new());
    let mut places = BTreeMap::from([(design.opening(), 0)]);
    while let Some(position) = positions.get(graph.len()).cloned() {
        let mut place = |next| {
            *places.entry(next).or_insert_with_key(|new| {
                positions.push(new.clone());
                positions.len() - 1
            })
        };
        graph.push(Vec::from_iter(
            design.branches(&position).into_iter().map(|(chance, next)| (chance, next.map(&mut place))),
        ));
    }
    let (mut wins, mut shares) = (vec![0.0; design.seats], vec![0.0; graph.len()]);
    shares[0] = 1.0;
    for _ in 0..3000 {
        for (place, branches) in graph.iter().enumerate() {
            let share = std::mem::take(&mut shares[place]);
            for &(chance, next) in branches.iter().filter(|_| share > 1e-18) {
                *next.map_or_else(|seat| &mut wins[seat], |next| &mut shares[next]) += share * chance;
            }
        }
    }
    wins
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_solver_and_the_sampler_agree_with_naive_rules(design in designs()) {
        let (folder, strategy) = (Folder::with_rules(design.rules()), if design.prefers { "mine" } else { "random" });
        let solved = folder.run(&format!("analyze game.toml --brief --json --strategy {strategy}")).json();
        let sampled = folder.run(&format!("simulate game.toml --games 1000 --max-turns 2000 --seed 1 --json --strategy {strategy}")).json();
        for (seat, naive) in naive_wins(&design).into_iter().enumerate() {
            let (solved, sampled) = (solved["wins"][seat].as_f64().unwrap(), sampled["wins"][seat].as_f64().unwrap());
            prop_assert!((solved - naive).abs() < 1e-8, "{solved} for {naive}");
            prop_assert!((sampled - naive).abs() < 0.08, "{sampled} sampled for {naive}");
        }
    }
}

#[test]
fn lookahead_lies_between_fastest_and_duel() {
    let wins = |strategy| {
        let solved = run(&format!("analyze ur --set tokens=2 --brief --json --strategy {strategy},duel")).json();
        solved["wins"][0].as_f64().unwrap()
    };
    let [fastest, lookahead, duel] = ["fastest", "lookahead", "duel"].map(wins);
    assert!(fastest < lookahead && lookahead < duel, "{fastest} {lookahead} {duel}");
}

#[test]
fn a_game_too_large_to_solve_is_refused_and_can_be_sampled() {
    run("analyze ludo").assert_refused(&["simulate"]);
    let sample = || run("simulate ludo --games 5 --seed 1 --strategy lookahead --json").json();
    assert_eq!((&sample()["unfinished"], sample()), (&0.into(), sample()));
}

#[test]
fn a_variable_has_its_chances_at_the_end() {
    let rules = "[board]\ngoal = 3\n[variables]\nflips = { max = 9 }\n[[actions]]\nname = 'flip'\nmove = 'd2'\nset = { flips = 'flips + 1' }";
    let folder = Folder::with_rules(rules);
    let solved = folder.run("analyze game.toml --final flips --json").json();
    assert_eq!(solved["final"], serde_json::json!({ "2": 0.75, "3": 0.25 }));
    folder.run("analyze game.toml --final flops").assert_refused(&["flops"]);
}

#[test]
fn a_sweep_can_rank_by_the_chance_of_finishing() {
    let rules = "[board]\ngoal = 99\n[constants]\na = 1\n[[rules]]\nname = 'coin'\non = ['a']\nto = 'goal'\n[[rules]]\nname = 'late'\nwhen = 'square > a'\nlose = true";
    let ranked = Folder::with_rules(rules).run("sweep game.toml --vary a=1..9 --likeliest --json").json();
    assert_eq!(ranked["rows"][0]["set"]["a"], 6);
}
