//! `finish_round`: solving and sampling games that can be tied.

use serde_json::{Value, json};

use crate::common::Folder;

fn tortoise_and_hare() -> Folder {
    let recipe = include_str!("../../docs/recipes.md").split_once("## The Tortoise and the Hare").unwrap().1;
    Folder::with_rules(recipe.split("```").nth(1).unwrap().trim_start_matches("toml"))
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, within: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= within, "{found} for {expected}");
}

/// The figures come from a Python program that carries each animal's chances forward, a tick at a time.
#[test]
fn the_tortoise_and_the_hare_have_their_known_chances() {
    let (folder, [tie, tortoise, turns]) =
        (tortoise_and_hare(), [0.006_156_411_238, 0.412_062_751_795, 136.489_583_994]);
    // No token is ever held on the goal, but a holding square calls for the joint method.
    folder.write("joint.toml", folder.read("game.toml") + "[[rules]]\nname = 'idle'\non = [70]\nhold = true");
    for (file, method) in [("game.toml", "independent"), ("joint.toml", "joint")] {
        let solved = folder.run(&format!("analyze {file} --json")).json();
        assert_eq!((&solved["method"], &solved["turns"]["min"]), (&json!(method), &json!(16)));
        assert_near(&solved["tie_chance"], tie, 1e-9);
        assert_near(&solved["wins"][0], tortoise, 1e-9);
        assert_near(&solved["turns"]["mean"], turns, 1e-6);
    }
    let said = folder.run("analyze game.toml").stdout.replace('\n', " ");
    assert!(said.contains("Ties are 0.6156% of games") && said.contains("16 turns: Player 2 moves"), "{said}");

    let sample = folder.run("simulate game.toml --games 40000 --seed 1 --json").json();
    assert_near(&sample["tie_chance"], tie, 0.002);
    assert_near(&sample["wins"][0], tortoise, 0.012);
}

#[test]
fn a_sure_tie_is_shared_equally_among_any_number_of_players() {
    let folder = Folder::with_rules("[board]\ngoal = 3\nfinish_round = true\n[[actions]]\nname = 'step'\nmove = 1");
    for command in ["analyze", "simulate --games 10 --drama"] {
        let result = folder.run(&format!("{command} game.toml --players 64 --json")).json();
        assert_eq!((&result["tie_chance"], &result["wins"]), (&json!(1.0), &json!(vec![1.0 / 64.0; 64])), "{command}");
        assert_eq!(result["turns"]["mean"], 192.0, "{command}");
    }
}

#[test]
fn perfect_play_weighs_a_tie_as_half_a_win() {
    // The first seat is sure to finish in two turns. The second can match that, or leap to win outright or else lose.
    for (leap, wins, ties) in [("[-9, -9, 2]", 0.5, 1.0), ("[-9, 2, 2]", 2.0 / 3.0, 0.0)] {
        let folder = Folder::with_rules(format!(
            "players = 2\n[board]\ngoal = 2\nlowest = -9\nfinish_round = true\n[[actions]]\nname = 'walk'\nmove = 1\n\
             [[actions]]\nname = 'leap'\nmove = {leap}\nwhen = 'seat == 2'"
        ));
        for strategies in ["duel", "walk,duel"] {
            let solved = folder.run(&format!("analyze game.toml --strategy {strategies} --json")).json();
            assert_near(&solved["wins"][1], wins, 1e-9);
            assert_near(&solved["tie_chance"], ties, 1e-9);
        }
    }
}
