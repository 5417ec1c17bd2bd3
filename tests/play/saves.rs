//! Saved games.

use std::fs;

use serde_json::json;

use crate::common::Folder;

#[test]
fn resuming_carries_on_as_the_unbroken_game_even_without_its_file() {
    let folder = Folder::new();
    folder.write("game.toml", folder.run("show hundred").stdout);
    let game = "play game.toml --set boost=6 --players Ann,bot --strategy random --seed 3 --json";
    let whole = folder.typed(game, &"2\n".repeat(9)).stdout;
    let first = folder.typed(&format!("{game} --save s.json"), &"2\n".repeat(4)).stdout;
    fs::remove_file(folder.path("game.toml")).unwrap();
    let saved = folder.read("s.json");
    assert_eq!(first + &folder.typed("play --resume s.json --json", &"2\n".repeat(5)).stdout, whole);
    assert_eq!(folder.read("s.json"), saved);
    assert_eq!(folder.run("play game.toml --resume s.json").status, Some(0));
    folder.run("play goose --resume s.json").assert_refused(&["a game of Hundred, not of goose"]);
}

#[test]
fn listed_throws_are_saved_too() {
    let folder = Folder::new();
    assert!(folder.typed("play --dice 8,10,7", "2\nSAVE my game.json\n").stdout.contains("--resume 'my game.json'"));
    let moves = folder.run_with(&["play", "--resume", "my game.json", "--json"], "2\n2\n2\n").json_lines();
    assert_eq!(moves.iter().map(|line| line["to"].as_i64().unwrap()).collect::<Vec<_>>(), [18, 30]);
}

#[test]
fn a_bad_save_is_refused_by_name_and_left_untouched() {
    let folder = Folder::new();
    folder.run("play --save good.json");
    let good = folder.read("good.json");
    for (contents, cause) in [
        (good[..good.len() / 2].to_owned(), "damaged save: its end is missing"),
        (good.replacen(',', ";", 1), "damaged save: line 2 is garbled"),
        (good.replace("\"format\": 1", "\"format\": 4"), "newer"),
        ("{\"shopping\": []}".to_owned(), "not a dicerace saved game"),
        ("My homework".to_owned(), "not a dicerace saved game"),
    ] {
        folder.write("bad.json", &contents);
        folder.run("play --resume bad.json").assert_refused(&["bad.json", cause]);
        folder.run("play --save bad.json").assert_refused(&["bad.json", cause]);
        let run = folder.typed("play --json", "save bad.json\n1\n");
        assert!(run.stderr.contains(cause) && run.json_lines().len() == 1);
        assert_eq!(folder.read("bad.json"), contents);
    }
    for (sound, unsound) in
        [("\"square\": 0", "\"square\": 500"), ("\"to_move\": 1", "\"to_move\": 2"), ("goal = 100", "goal = 0")]
    {
        folder.write("bad.json", good.replace(sound, unsound));
        folder.run("play --resume bad.json").assert_refused(&["bad.json", "damaged"]);
    }
    folder.run("play good.json").assert_refused(&["--resume good.json"]);
}

#[test]
fn a_failed_write_keeps_the_old_save_and_the_game() {
    let folder = Folder::new();
    folder.run("play --save s.json");
    let old = folder.read("s.json");
    let mut permissions = fs::metadata(folder.path("s.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("s.json"), permissions).unwrap();

    let run = folder.typed("play --resume s.json --save s.json", "1\n1\nsave other.json\n");
    assert_eq!(run.stderr.matches("cannot save to s.json").count(), 1);
    assert_eq!(folder.read("s.json"), old);
    assert!(folder.run("play --resume other.json").stdout.starts_with("You are now at position 2\n"));
}

#[test]
fn a_kill_at_any_moment_leaves_a_save_that_loads() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    for lines in 3..20 {
        let mut child =
            folder.command(&["play", "--auto", "--strategy", "step", "--save", "s.json", "--force"]).spawn().unwrap();
        let mut said = BufReader::new(child.stdout.take().unwrap()).lines();
        said.nth(lines).unwrap().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(folder.run("play --resume s.json --max-turns 0").status, Some(0));
    }
}

/// Neither the fixture nor its recorded ending may ever change.
#[test]
fn format_1_resumes_as_it_always_has() {
    let folder = Folder::new();
    folder.write("s.json", include_str!("../fixtures/save-format-1.json"));
    let moves = folder.run("play --resume s.json --auto --json").json_lines();
    let squares: String = moves.iter().map(|line| format!("{}\n", line["squares"])).collect();
    assert_eq!(squares, include_str!("../fixtures/save-format-1.out"));
}

#[test]
fn format_2_resumes_at_its_open_question() {
    let (folder, saved) = (Folder::new(), include_str!("../fixtures/save-format-2.json"));
    folder.write("s.json", saved);
    let moves = folder.run("play --resume s.json --auto --json").json_lines();
    let told = |line: &serde_json::Value| format!("{}\n", json!([line["squares"], line["variables"], line["out"]]));
    assert_eq!(moves.iter().map(told).collect::<String>(), include_str!("../fixtures/save-format-2.out"));
    assert!(folder.run("play --resume s.json").stdout.contains("from 4 to 9.\nA card, Bob? You have 1."));

    for (old, new, cause) in [
        ("\"coins\": 1", "\"coins\": 4", "within its range"),
        ("\"throws\": 0", "\"throws\": 1", "no play gives"),
        ("\"chance\": true", "\"rolled\": 3", "does not fit"),
        ("\"chance\": true", "\"chance\": false", "does not fit"),
        ("\"move\": 5", "\"move\": 6", "does not fit"),
    ] {
        folder.write("s.json", saved.replace(old, new));
        folder.run("play --resume s.json").assert_refused(&["damaged", cause]);
    }
}

#[test]
fn another_games_save_is_replaced_only_on_a_second_request() {
    let folder = Folder::new();
    folder.typed("play goose --seed 1 --save a.json", "\n");
    for other in ["hundred --seed 1", "goose --seed 2", "goose --seed 1 --players 2", "goose --seed 1 --set goal=70"] {
        folder.write("b.json", "");
        folder.typed(&format!("play {other} --save b.json"), "1\n");
        let before = folder.read("b.json");
        folder.run("play --resume a.json --save b.json --auto").assert_refused(&["b.json", "another game"]);
        assert!(folder.typed("play --resume a.json", "save b.json\n").stdout.contains("holds another game"));
        assert_eq!(folder.read("b.json"), before, "{other}");
    }
    folder.typed("play --resume a.json", "save b.json\nsave b.json\n");
    assert_eq!(folder.read("b.json"), folder.read("a.json"));
}

#[test]
fn an_earlier_or_later_save_of_the_same_game_is_replaced() {
    let folder = Folder::new();
    let said = folder.typed("play goose --seed 1", "save a.json\n\n\nsave a.json\nsave b.json\n").stdout;
    assert_eq!(said.matches("Saved.").count(), 3);
    for _ in 0..2 {
        let run = folder.run("play --resume a.json --save b.json --auto");
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    }
    assert_ne!(folder.read("b.json"), folder.read("a.json"));
}
