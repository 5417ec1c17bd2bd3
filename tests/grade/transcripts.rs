//! `grade --transcript`.

use crate::common::{Folder, Run, run};
use crate::{assert_fails, assert_right_so_far, named};

const MENU: &str = "What do you want to do?\n0 to exit\n1 to move 1 space,\n2 to roll\n";

fn grade(options: &str, transcript: &str) -> Run {
    Folder::new().typed(&format!("grade {options} --json --transcript -"), transcript)
}

fn described(patterns: &[&str], transcript: &str) -> Run {
    let patterns = patterns.iter().flat_map(|pattern| ["--pattern", pattern]);
    let words = ["grade", "shots-and-lattes", "--json", "--transcript", "-"].into_iter().chain(patterns);
    Folder::new().run_with(&words.collect::<Vec<_>>(), transcript)
}

fn at(square: i64) -> String {
    format!("You are now at position {square}\n{MENU}")
}

#[test]
fn typed_choices_and_commentary_are_told_from_the_dialogue() {
    let transcript = [
        "My game. If you land on 25 you are now at position 30, and on 100 you won.\n",
        &at(0),
        "7\nNo such choice\n> 2\nYou rolled 4 and moved 4 spaces   <- then You are now at position 9?\n",
        &at(4),
        "1 (a step onto a boost)\n# You are now at position 5\n",
        &at(10),
        "0\nBye\n",
    ];
    let report = assert_right_so_far(&grade("hundred", &transcript.concat()));
    assert_eq!(
        (&report["moves"], named(&report, "passed")),
        (&2.into(), ["plain moves", "rule boost", "quitting"].map(String::from).to_vec())
    );
    assert!(named(&report, "undecided").contains(&"dice fairness".to_owned()));
}

#[test]
fn steps_are_inferred_where_no_choices_were_recorded() {
    let games = [at(24), at(30), at(31), at(0), at(1), "Bye\n".to_owned(), at(94), "You won\n".to_owned()];
    assert_eq!(assert_right_so_far(&grade("hundred", &games.concat()))["moves"], 4);
    assert_fails(&grade("hundred", &[at(25), at(26), at(27), at(28)].concat()), &["rule setback"], "should end on 24");
}

#[test]
fn positions_with_no_menu_between_them_are_not_a_step() {
    let excerpt = |from, throw, to| {
        format!("{}You rolled {throw} and moved {} spaces\nYou are now at position {to}\n", at(from), to - from)
    };
    let excerpts = [excerpt(94, 10, 4), excerpt(33, 2, 40), excerpt(29, 10, 19)];
    assert_eq!(assert_right_so_far(&grade("hundred", &excerpts.concat()))["moves"], 3);
}

#[test]
fn judging_goes_on_from_the_programs_own_square() {
    let transcript = [
        at(94),
        "You rolled 10 and moved -10 spaces\n".into(),
        at(84),
        "You rolled 2 and moved 2 spaces\n".into(),
        at(86),
    ];
    let report = assert_fails(&grade("hundred", &transcript.concat()), &["overlap of wrap and setback"], "went to 84");
    assert_eq!(named(&report, "passed"), ["plain moves", "reported distance"]);
}

#[test]
fn a_win_is_right_on_the_goal_alone() {
    assert_fails(
        &grade("hundred", &(at(94) + "You rolled 9 and moved 9 spaces\nYou won\n")),
        &["winning"],
        "announced a win",
    );
}

#[test]
fn what_play_prints_passes_and_a_changed_game_does_not() {
    for game in ["hundred", "shots-and-lattes", "chutes-and-ladders", "goose"] {
        let played = run(&format!("play {game} --auto --plain --seed 1")).stdout;
        assert!(
            named(&assert_right_so_far(&grade(game, &played)), "passed").contains(&"winning".to_owned()),
            "{played}"
        );
    }
    let changed = run("play shots-and-lattes --auto --plain --dice 6,6,1,4,1,1 --set shot_back=4").stdout;
    assert_fails(&grade("shots-and-lattes", &changed), &["rule shot"], "from 6, a throw of 4 should end on 5");
}

#[test]
fn everyday_words_are_read_by_their_patterns_and_never_guessed() {
    let patterns =
        ["throw={player} rolled {move} and is on square {to}", "throw={player} rolled {move} and lands on {landed}"];
    let story = "First to 35 wins!\nAnn rolled a 6 and is on square 6\nBob rolled a 2 and is on square 2\n\
                 Ann rolled a 1 and lands on 7\nA latte! Go forward 5.\nBob rolled a 1 and is on square 3\n\
                 Ann rolled a 1 and is on square 13\n";
    grade("shots-and-lattes", story).assert_refused(&["--pattern"]);
    assert_eq!(assert_right_so_far(&described(&patterns, story))["moves"], 5);
    let out_of_turn = format!("{story}Ann rolled a 2 and is on square 15\n");
    assert_fails(&described(&patterns, &out_of_turn), &["turn order"], "Bob, on 3, should be next");
    let wrong_at_the_end = format!("{story}Bob rolled a 4 and is on square 11\n");
    assert_fails(&described(&patterns, &wrong_at_the_end), &["rule latte"], "should end on 12");
}

#[test]
fn other_wording_is_no_wrong_answer_and_can_be_described() {
    let transcript = "Case 0\nDés : 5\nCase 10\nDés : 3\nCase 7\n";
    grade("hundred", transcript).assert_refused(&["| Case 10", "You are now at position {square}", "--pattern"]);
    let patterns = ["--pattern", "position=Case {square}", "--pattern", "throw=Dés {move}"];
    let args = [&["grade", "hundred", "--json", "--transcript", "-"][..], &patterns].concat();
    assert_eq!(assert_right_so_far(&Folder::new().run_with(&args, transcript))["moves"], 2);
    let unknown_throws = [at(0), "Dice: 8\n".into(), at(8), "Dice: 3\n".into(), at(11), "Dice: 6\n".into(), at(17)];
    grade("hundred", &unknown_throws.concat()).assert_refused(&["You rolled {move} and moved {distance} spaces"]);
}

#[test]
fn a_transcript_earns_marks_for_what_it_shows_and_no_more() {
    let one_move = assert_right_so_far(&grade("hundred", &(at(0) + "You rolled 4 and moved 4 spaces\n" + &at(4))));
    assert_eq!(one_move["score"], 1.0 / 12.0);
    let games =
        (1..=12).map(|seed| run(&format!("play shots-and-lattes --auto --plain --players 8 --seed {seed}")).stdout);
    crate::assert_passes(&grade("shots-and-lattes", &games.collect::<String>()));
}

#[test]
fn bad_options_are_refused() {
    grade("hundred --pattern position=Case", "").assert_refused(&["needs {square}"]);
    grade("hundred --pattern throw={mvoe}", "").assert_refused(&["did you mean `move`"]);
    grade("hundred --key rol=r", "").assert_refused(&["did you mean `roll`"]);
    grade("hundred --timeout 0", "").assert_refused(&["--timeout"]);
    grade("hundred --gradescope nowhere/results.json", "").assert_refused(&["no folder"]);
    run("grade hundred").assert_refused(&["nothing to grade"]);
    run("grade hundred --transcript missing.txt").assert_refused(&["missing.txt"]);
}

#[test]
fn players_named_on_a_line_of_their_own_are_followed() {
    let turns =
        [("Ann", 4, 4), ("Bob", 6, 6), ("Cy", 2, 2), ("Ann", 3, 12), ("Bob", 4, 5), ("Cy", 1, 3), ("Ann", 1, 13)];
    let told = |turn: &str| {
        turns
            .map(|(name, throw, to)| format!("{}\nRolled: {throw}\nPosition: {to}\n", turn.replace('@', name)))
            .concat()
    };
    let patterns = "shots-and-lattes --pattern throw=Rolled:{move} --pattern position=Position:{square}";
    assert_eq!(
        assert_right_so_far(&grade(&format!("{patterns} --pattern turn=Up:{{player}}"), &told("Up: @")))["moves"],
        7
    );
}

#[test]
fn a_wrong_rule_is_not_blamed_on_a_token_that_it_happens_to_meet() {
    // The fourth move should end on the other token, on 5, and ends where it began.
    let moves = [(1, 2, 0, 2), (2, 6, 0, 6), (1, 3, 2, 5), (2, 4, 6, 6), (1, 1, 5, 6), (2, 2, 6, 8), (1, 3, 6, 9)];
    let line = |(seat, throw, from, to)| format!("Player {seat} rolled {throw} and moved from {from} to {to}\n");
    let pattern = "throw={player} rolled {move} and moved from {from} to {to}";
    assert_fails(&described(&[pattern], &moves.map(line).concat()), &["rule shot"], "should end on 5");
}

#[test]
fn a_pattern_that_makes_most_moves_wrong_gives_no_mark() {
    let transcript =
        "Ann has 4 by a 4\nBob has 2 by a 2\nAnn has 6 by a 2\nBob has 3 by a 1\nAnn has 9 by a 3\nBob has 8 by a 5\n";
    assert_eq!(assert_right_so_far(&described(&["throw={player} has {to} by a {move}"], transcript))["moves"], 6);
    described(&["throw={player} has {move} by a {to}"], transcript).assert_refused(&["too many of its moves wrong"]);
}
