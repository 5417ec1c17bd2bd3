//! Programs in the game's wording, whose dice the grader cannot choose.

use crate::dialogues::{AS_PLAYED, by_the_engine, hundred, ladders};
use crate::faults;
use crate::student::{Fault, Graded, Script, Seeding, grade, load, program};

const NEUTRAL: Script = |console, student| by_the_engine(console, student, true);

fn graded(rules: &str, script: Script, fault: Fault) -> Graded {
    grade(rules, program(rules, script, fault, Seeding::Fresh, 1), &[])
}

#[test]
fn words_of_its_own_get_no_mark() {
    let own_words: Script = |console, student| by_the_engine(console, student, false);
    let refusal = graded(&ladders(2, "", "move = 'd6'"), own_words, Fault::None).result.unwrap_err();
    assert!(refusal.contains("its dice cannot be chosen") && refusal.contains("--pattern"), "{refusal}");
}

#[test]
fn a_win_past_the_goal_fails_that_rule_where_only_the_landing_is_told() {
    let graded = graded("goose", NEUTRAL, Fault::Edit("\"bounce\"", "\"win\""));
    assert!(graded.fails_only(&["past the goal"]), "{graded}");
}

#[test]
fn turns_and_meetings_are_followed() {
    let goose = load("goose").source().text().replace("move = \"2d6\"", "move = \"2d6\"\nagain = \"doubles\"");
    for occupied in ["share", "bump", "swap", "block"] {
        let graded = graded(&goose.replace("block", occupied), NEUTRAL, Fault::None);
        assert!(graded.has_passed(), "{occupied}: {graded}");
    }
    for (old, new, check) in [("\"block\"", "\"share\"", "meeting a token"), ("skip = 1", "skip = 0", "rule inn")] {
        let graded = graded("goose", NEUTRAL, Fault::Edit(old, new));
        assert!(graded.checks("failed").contains(&check), "{graded}");
    }
}

#[test]
fn repeated_seeds_do_not_look_unfair_and_hide_no_rule() {
    let hundred: Script = hundred;
    for (rules, script, seeding) in [
        ("hundred", hundred, Seeding::Fixed),
        ("hundred", hundred, Seeding::Clock),
        ("shots-and-lattes", AS_PLAYED, Seeding::Clock),
    ] {
        let graded = grade(rules, program(rules, script, Fault::None, seeding, 3), &[]);
        assert!(graded.has_passed() && graded.is_decided(), "{graded}");
        assert!(graded.result.unwrap()["notes"].to_string().contains("seed"));
    }
}

#[test]
fn unfair_dice_are_found_behind_a_fixed_seed() {
    let program = program("hundred", hundred, faults::ROUNDED_DICE, Seeding::Fixed, 4);
    let graded = grade("hundred", program, &["--time-limit", "200"]);
    assert_eq!(graded.checks("failed"), ["dice fairness"], "{graded}");
}

#[test]
fn a_rule_that_was_never_reached_leaves_no_grade() {
    let hurried = grade("goose", program("goose", NEUTRAL, Fault::None, Seeding::Fresh, 5), &["--time-limit", "0.5"]);
    assert!(hurried.result.as_ref().is_err_and(|refusal| refusal.contains("never reached")), "{hurried}");
}

#[test]
fn play_stops_when_the_evidence_is_in_and_a_limit_that_is_not_reached_changes_nothing() {
    let [usual, limited] = [&[][..], &["--time-limit", "17"]]
        .map(|options| grade("hundred", program("hundred", hundred, Fault::None, Seeding::Fresh, 6), options));
    assert!(usual.has_passed() && usual.time.as_secs() < 10, "{usual}");
    assert_eq!(usual.result, limited.result);
}

#[test]
fn variables_seats_swaps_safe_squares_and_losing_are_followed() {
    let sixes =
        ladders(2, "", "move = 'd6'\nset = { run = 'if(move > 4, run + 1, 0)' }\nagain = 'move > 4 and run < 1'")
            + "[[rules]]\nname = 'greed'\nbefore = true\nwhen = 'run == 2'\nto = 'start'\n\
           [variables]\nrun = { max = 2, each_turn = 0 }";
    let with =
        |board: &str, rule: &str| format!("{}[[rules]]\nname = 'odd'\n{rule}\n", ladders(3, board, "move = 'd6'"));
    for (rules, old, new, check) in [
        (sixes, "run == 2", "run == 2 and move == 6", "rule greed"),
        (with("", "when = 'square == 14 and seat == 2'\nto = 18"), "seat == 2", "seat == 9", "rule odd"),
        (with("", "on = [5, 14]\nswap = 'leader'"), "swap = 'leader'", "skip = 0", "rule odd"),
        (with("", "on = [14]\nlose = true"), "lose = true", "skip = 0", "rule odd"),
        (with("occupied = 'bump'\nsafe = [4, 5, 6]", "on = [14]\nskip = 1"), "[4, 5, 6]", "[39]", "meeting a token"),
    ] {
        let (right, faulty) = (graded(&rules, NEUTRAL, Fault::None), graded(&rules, NEUTRAL, Fault::Edit(old, new)));
        assert!(right.has_passed() && right.checks("passed").contains(&check), "{old}: {right}");
        assert!(faulty.checks("failed").contains(&check), "{old}: {faulty}");
    }
}

#[test]
fn rules_with_their_own_dice_or_questions_are_refused_by_name() {
    for key in ["chance = '1/2'", "roll = 'd4'", "optional = true"] {
        let rules = format!("{}[[rules]]\nname = 'odd'\non = [14]\nto = 2\n{key}", ladders(2, "", "move = 'd6'"));
        let refusal = graded(&rules, NEUTRAL, Fault::None).result.unwrap_err();
        assert!(refusal.contains(&format!("rule `odd` has `{}`", key.split(' ').next().unwrap())), "{refusal}");
    }
}
