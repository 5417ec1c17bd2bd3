//! `handout`.

use crate::common::{Folder, run};

/// Each sample game's throws and lines.
fn samples(handout: &str) -> Vec<(String, Vec<&str>)> {
    let games = handout.split("### Game ").skip(1);
    let sample = |game| {
        let (introduction, block) = str::split_once(game, "```text\n").unwrap();
        let throws = introduction.split_once("The dice give ").map_or("", |(_, throws)| throws);
        let throws = throws.trim_end().trim_end_matches('.').replace(" and ", ",").replace(", ", ",");
        (throws, block.lines().take_while(|line| *line != "```").collect())
    };
    games.map(sample).collect()
}

#[test]
fn sample_games_are_what_play_prints_for_those_keys_and_throws() {
    let folder = Folder::with_rules(crate::tables::EVERY_MECHANIC.replace("goal = 12", "goal = 60"));
    for game in dicerace::Game::built_in_names().chain(["game.toml"]) {
        let handout = folder.run(&format!("handout {game}")).stdout;
        let samples = samples(&handout);
        assert_eq!(samples.len(), 2, "{handout}");
        for (throws, lines) in &samples {
            let (typed, printed): (Vec<&str>, Vec<&str>) = lines.iter().partition(|line| line.starts_with("> "));
            let keys: String = typed.iter().map(|key| key[2..].replace("(Enter)", "") + "\n").collect();
            let played = folder.run_with(&["play", game, "--plain", "--dice", throws], &keys);
            assert_eq!(played.stdout.lines().collect::<Vec<_>>(), printed, "{game}: {}", played.stderr);
        }
        let is_long = dicerace::Game::built_in(game).is_some_and(|game| game.has_several_tokens());
        assert!(samples[0].1.contains(&"> 0") == is_long && samples[1].1.contains(&"> 0"), "{handout}");
    }
}

#[test]
fn worked_moves_follow_the_variant_and_show_every_check() {
    let variant = "hundred --set unlucky=11 --set boost=3";
    let handout = run(&format!("handout {variant}")).stdout;
    assert!(handout.contains("- Setback. A multiple of 11: go back 2 times the move just made.\n"), "{handout}");
    let rows = handout.lines().map(|line| line.split(" | ").collect::<Vec<_>>()).filter(|cells| cells.len() == 5);
    let table: String = rows
        .skip(1)
        .map(|row| {
            format!("{},{},{}\n", row[1], row[2].trim_start_matches(|mark: char| !mark.is_ascii_digit()), row[3])
        })
        .collect();
    let grade = |table: &str| {
        crate::assert_right_so_far(&Folder::new().typed(&format!("grade {variant} --json --table -"), table))
    };
    grade(&table);
    // Without the worked moves, a whole table lacks a row of each check's own.
    let whole = run(&format!("table {variant}")).stdout;
    let rows = whole
        .lines()
        .map(|row| row.split(',').collect::<Vec<_>>())
        .map(|row| format!("{},{},{}\n", row[0], row[2], row[4]));
    let others = grade(&rows.filter(|row| !table.lines().any(|worked| worked == row.trim_end())).collect::<String>());
    let lacks_a_row = |check: &serde_json::Value| check["summary"].as_str().unwrap().contains("such as");
    assert!(others["checks"].as_array().unwrap().iter().all(lacks_a_row), "{others:#}");
}

#[test]
fn every_jump_is_given() {
    let jumps: Vec<String> = (1..=30).map(|from| format!("{from} = {}", from + 40)).collect();
    let folder =
        Folder::with_rules(format!("[board]\ngoal = 99\n[[rules]]\nname = 'up'\njumps = {{ {} }}", jumps.join(", ")));
    assert!(folder.run("handout game.toml").stdout.contains("| 29 | 69 |\n| 30 | 70 |"));
}

#[test]
fn a_games_own_text_stays_text() {
    let rules = "name = '<script>*a*</title>'\nabout = '1. [x](y) &amp;'\n[board]\ngoal = 9\n\
                 [[rules]]\nname = 'a|<i>'\non = [3]\nto = 5\n[text]\nbye = '``` <b>'";
    let page = Folder::with_rules(rules).run("handout game.toml --html").stdout;
    for tag in ["<script", "<em", "<a ", "<i>", "<b>", "<ol"] {
        assert!(!page.contains(tag), "{tag} in {page}");
    }
    assert!(page.contains("<p>1. [x](y) &amp;amp;</p>") && page.contains("<td>The a|&lt;i&gt; rule</td>"), "{page}");
}

#[test]
fn a_handout_replaces_only_another() {
    let folder = Folder::with_rules("[board]\ngoal = 9");
    folder.write("notes.md", "My notes");
    for name in ["a.md", "a.md", "a.html", "a.html"] {
        assert_eq!(folder.run(&format!("handout game.toml --output {name}")).status, Some(0));
    }
    assert!(folder.read("a.md").contains("\n## The rules\n") && folder.read("a.html").contains("<h2>The rules</h2>"));
    for name in ["notes.md", "game.toml", "a.pdf"] {
        folder.run(&format!("handout game.toml --output {name}")).assert_refused(&[name]);
    }
    assert_eq!(folder.read("notes.md"), "My notes");
}

#[test]
fn several_tokens_are_refused_by_their_key() {
    for command in ["table ludo", "grade ludo -- true", "assignment ludo"] {
        Folder::new().run(command).assert_refused(&["`tokens`"]);
    }
}

#[test]
fn worked_moves_show_the_rival() {
    let handout = run("handout hog --set goal=20").stdout;
    let swap = handout.lines().find(|line| line.contains("Swap takes it from")).expect(&handout);
    assert!(swap.contains(" with rival = ") && swap.contains("The leading rival goes to "), "{swap}");
}
