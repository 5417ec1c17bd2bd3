//! `invent`, held to `analyze` and `check`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::{Folder, run};

struct Board {
    text: String,
    turns: f64,
    jumps: Vec<(i64, i64)>,
    findings: Value,
}

fn board(text: String) -> Board {
    let folder = Folder::with_rules(&text);
    let lists = text.lines().filter_map(|line| line.strip_prefix("jumps = {")?.strip_suffix('}'));
    let pair =
        |pair: &str| pair.split_once('=').map(|(from, to)| (from.trim().parse().unwrap(), to.trim().parse().unwrap()));
    Board {
        turns: folder.run("analyze game.toml --brief --json").json()["turns"]["mean"].as_f64().unwrap(),
        jumps: lists.flat_map(|list| list.split(',').filter_map(pair)).collect(),
        findings: folder.run("check game.toml --json").json()["findings"].take(),
        text,
    }
}

#[track_caller]
fn invented(arguments: &str) -> Board {
    let invented = run(&format!("invent {arguments}"));
    assert_eq!(invented.status, Some(0), "{arguments}: {}", invented.stderr);
    board(invented.stdout)
}

/// On a board of 100, ten to a row.
fn place(square: i64) -> (i64, i64) {
    let (row, along) = ((square - 1) / 10, (square - 1) % 10);
    (if row % 2 == 0 { along } else { 9 - along }, row)
}

fn crossings(jumps: &[(i64, i64)]) -> usize {
    let side = |(from, to), square| {
        let [a, b, c] = [from, to, square].map(place);
        ((b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)).signum()
    };
    let parts = |one, other: (i64, i64)| side(one, other.0) * side(one, other.1) < 0;
    let pairs = jumps.iter().flat_map(|&one| jumps.iter().map(move |&other| (one, other)));
    pairs.filter(|&(one, other)| one < other && parts(one, other) && parts(other, one)).count()
}

#[test]
fn boards_have_the_length_and_look_made_by_a_person() {
    for (seed, (players, turns)) in (0..).zip([(1, 22.0), (1, 30.0), (1, 45.0), (2, 40.0), (2, 60.0), (4, 90.0)]) {
        let board =
            invented(&format!("--ladders 8 --chutes 7 --players {players} --target-turns {turns} --seed {seed}"));
        let Board { text, jumps, .. } = &board;
        assert!((board.turns - turns).abs() <= 0.5 && board.findings == Value::Array(Vec::new()), "{text}");
        assert_eq!([jumps.iter().filter(|(from, to)| to > from).count(), jumps.len()], [8, 15]);
        assert_eq!(BTreeSet::from_iter(jumps.iter().flat_map(|&(from, to)| [from, to])).len(), 30, "{text}");
        let spans = BTreeSet::from_iter(jumps.iter().map(|&(from, to)| place(from).1.abs_diff(place(to).1)));
        assert!(!spans.contains(&0) && spans.len() >= 3 && crossings(jumps) <= 3, "{text}");
        let quarters = jumps.iter().flat_map(|&(from, to)| [from, to]).map(place).map(|(x, y)| (x / 5, y / 5));
        assert!(
            [(0, 0), (0, 1), (1, 0), (1, 1)].iter().all(|quarter| quarters
                .clone()
                .filter(|own| own == quarter)
                .count()
                >= 4),
            "{text}"
        );
    }
}

#[test]
fn ponder_this_of_february_2020_is_solved() {
    for (game, jumps) in [("", "--ladders 5 --chutes 5"), ("chutes-and-ladders", "--ladders 3 --chutes 7")] {
        let wish = "--set overshoot=stay --players 1 --target-turns 66.978705 --tolerance 5e-7 --seed 1";
        let board = invented(&format!("{game} {jumps} {wish}"));
        assert!((board.turns - 66.978_705).abs() <= 5e-7 && board.jumps.len() == 10, "{}", board.text);
    }
}

#[test]
fn a_seed_gives_one_board_and_minutes_stand_for_turns() {
    let text = |arguments| invented(arguments).text;
    assert_eq!(text("--target-turns 48 --seed 3"), text("--minutes 12 --pace 15 --seed 3"));
    assert_ne!(text("--target-turns 48 --seed 3"), text("--target-turns 48 --seed 4"));
}

#[test]
fn the_rest_of_a_game_is_kept_whatever_its_mechanics() {
    for (game, turns) in [
        ("shots-and-lattes", 20.0),
        ("snakes-house-rules --players 1", 45.0),
        ("hundred", 18.0),
        ("goose --players 2", 30.0),
    ] {
        let board = invented(&format!("{game} --ladders 3 --chutes 3 --target-turns {turns} --seed 1"));
        let original = run(&format!("show {}", game.split(' ').next().unwrap())).stdout;
        assert!((board.turns - turns).abs() <= 0.5 && board.jumps.len() == 6, "{}", board.text);
        let is_kept = |line: &&str| line.starts_with('#') || line.starts_with("when") || line.starts_with("on ");
        assert!(original.lines().filter(is_kept).all(|line| board.text.contains(line)), "{}", board.text);
    }
}

#[test]
fn a_smaller_board_loses_its_old_jumps_and_keeps_its_wording() {
    let board =
        invented("chutes-and-ladders --set goal=40 --set sides=4 --ladders 3 --chutes 3 --target-turns 30 --seed 1");
    assert!(["goal = 40", "sides = 4", "climbs up to"].iter().all(|part| board.text.contains(part)), "{}", board.text);
    assert!((board.turns - 30.0).abs() <= 0.5);
}

#[test]
fn tuning_moves_as_few_jumps_as_will_do() {
    let original = board(run("show chutes-and-ladders").stdout);
    for (turns, moved) in [(original.turns, 0), (original.turns - 3.0, 1), (original.turns + 6.0, 1)] {
        let tuned = invented(&format!("chutes-and-ladders --tune --target-turns {turns} --seed 1"));
        assert!((tuned.turns - turns).abs() <= 0.5 && tuned.jumps.len() == 19, "{}", tuned.text);
        assert_eq!(tuned.jumps.iter().filter(|jump| !original.jumps.contains(jump)).count(), moved, "{}", tuned.text);
    }
}

#[test]
fn tuning_keeps_a_board_that_a_person_would_draw() {
    let rule = |name, jumps| format!("[[rules]]\nname = '{name}'\njumps = {{ {jumps} }}\n");
    let (ladders, chutes) = (rule("ladder", "3 = 14, 8 = 19, 16 = 29"), rule("chute", "21 = 10, 27 = 12, 36 = 24"));
    let folder = Folder::with_rules(format!("players = 2\n[board]\ngoal = 40\n{ladders}{chutes}"));
    for seed in 1..=3 {
        let Board { text, jumps, turns, .. } =
            board(folder.run(&format!("invent game.toml --tune --target-turns 27 --seed {seed}")).stdout);
        assert!((turns - 27.0).abs() <= 0.5 && jumps.len() == 6, "{text}");
        for &(from, to) in &jumps {
            let is_beside =
                |&(other, end): &(i64, i64)| (1..3).contains(&(other - from)) && (end > other) == (to > from);
            assert!((4..=28).contains(&from.abs_diff(to)) && !jumps.iter().any(is_beside), "{text}");
        }
    }
    // Only chutes from the last squares to the first, side by side, would make it this long.
    folder.run("invent game.toml --tune --target-turns 36 --seed 1").assert_refused(&["nearest length reached"]);
}

#[test]
fn an_impossible_wish_is_refused_with_the_nearest_length() {
    let nearest = |jumps| {
        let refused = run(&format!("invent --players 1 {jumps} --target-turns 60 --seed 1"));
        refused.assert_refused(&["nearest length reached is "]);
        assert!(refused.stdout.is_empty());
        refused.stderr.split("reached is ").nth(1).unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()
    };
    // The plain board takes 29.05 turns, and no ladder makes it longer by much.
    assert_eq!(nearest("--ladders 0 --chutes 0"), 29.05);
    assert!((28.5..29.1).contains(&nearest("--ladders 2 --chutes 0")));
    assert!((35.0..45.0).contains(&nearest("--ladders 0 --chutes 1")));
}

#[test]
fn what_cannot_be_asked_is_refused_by_name() {
    run("invent --ladders 40 --chutes 40 --target-turns 30").assert_refused(&["no room for 80 jumps"]);
    run("invent --set goal=3 --ladders 1 --chutes 0 --target-turns 3").assert_refused(&["no room for 1 jump"]);
    run("invent --set goal=5000 --target-turns 900").assert_refused(&["limit of 1,000 squares"]);
    run("invent shots-and-lattes --tune --target-turns 30").assert_refused(&["no ladders or chutes"]);
    run("invent --target-turns nan").assert_refused(&["above 0"]);
    let folder = Folder::with_rules("[board]\ngoal = 50");
    folder.run("invent game.toml --target-turns 15 --output game.toml").assert_refused(&["this command reads it"]);
}
