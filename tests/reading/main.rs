//! Reading, answering and judging programs in memory, which costs far less than running them.
#![cfg(feature = "cli")]

mod changes;
mod dialogues;
mod fake;
mod faults;
mod student;
mod trials;

use dialogues::{by_the_engine, hundred, ladders};
use student::{Fault, Graded, Script, Seeding, grade, load, program};

const HUNDRED: Script = |console, student| Box::pin(hundred(console, student));
const NEUTRAL: Script = |console, student| Box::pin(by_the_engine(console, student, true));
const DUTCH: Script = |console, student| Box::pin(by_the_engine(console, student, false));

fn graded(rules: &str, script: Script, fault: Fault) -> Graded {
    grade(rules, program(rules, script, fault, Seeding::Fresh, 1), &[])
}

fn dialogue(name: &str) -> dialogues::Dialogue {
    dialogues::all().into_iter().find(|dialogue| dialogue.name == name).unwrap()
}

#[test]
fn right_programs_pass_and_are_read_as_they_mean() {
    let misread = |dialogue: dialogues::Dialogue| {
        let graded = graded(&dialogue.rules, dialogue.script, Fault::None);
        let is_read = dialogue.reading.iter().all(|part| graded.reading().iter().any(|option| option.contains(part)));
        let is_sound = graded.has_passed() && graded.is_decided() && graded.time.as_secs() < 60;
        (!is_read || !is_sound).then(|| format!("{}: {graded}", dialogue.name))
    };
    let misread: Vec<String> = dialogues::all().into_iter().filter_map(misread).collect();
    assert!(misread.is_empty(), "{}", misread.join("\n\n"));
}

#[test]
fn a_fault_fails_its_own_check_alone() {
    // The fault that these get is not passed, but it fails further checks or leaves no grade.
    const UNCLEAR: [&str; 4] = ["sixes", "directions", "board_only", "waypoints"];
    let mut missed = Vec::new();
    for (place, dialogue) in dialogues::all().into_iter().enumerate() {
        let faults = faults::faults(&dialogue);
        let (fault, checks) = faults[place % faults.len()];
        let graded = graded(&dialogue.rules, dialogue.script, fault);
        let is_caught = graded.fails_only(checks) || (UNCLEAR.contains(&dialogue.name) && !graded.has_passed());
        if !is_caught {
            missed.push(format!("{} with {fault:?}: {graded}", dialogue.name));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n\n"));
}

#[test]
fn a_reading_can_be_passed_back_and_is_then_obeyed() {
    for name in
        ["roster", "leaderboard", "json", "emoji", "commands", "own_dice", "french_hundred", "board_only", "trail"]
    {
        let dialogue = dialogue(name);
        let again = |options: &[&str]| {
            grade(&dialogue.rules, program(&dialogue.rules, dialogue.script, Fault::None, Seeding::Fresh, 2), options)
        };
        let first = graded(&dialogue.rules, dialogue.script, Fault::None);
        let second = again(&first.reading());
        assert!(second.has_passed() && second.reading() == first.reading(), "{name}: {first}\n{second}");
        if name == "roster" {
            let swapped: Vec<String> = first.reading().iter().map(|option| option.replace("{to}", "{from}")).collect();
            assert!(again(&swapped.iter().map(String::as_str).collect::<Vec<_>>()).result.is_err());
        }
    }
}

#[test]
fn throws_that_the_user_types_try_every_move() {
    for dialogue in ["own_throw", "own_dice", "own_single_dice"].map(dialogue) {
        let right = graded(&dialogue.rules, dialogue.script, Fault::None);
        assert!(right.has_passed() && !right.result.as_ref().unwrap()["notes"].to_string().contains("Seen"), "{right}");
        let slip = "name = 'slip'\nwhen = 'from == 25 and move == 4'\nto = 28\n[[rules]]\nname = 'snake'";
        let faulty = graded(&dialogue.rules, dialogue.script, Fault::Edit("name = 'snake'", slip));
        assert!(faulty.fails_only(&["plain moves"]), "{faulty}");
    }
}

#[test]
fn faults_are_not_hidden_by_a_lenient_reading() {
    for (name, fault, check) in [
        ("rounds", Fault::PlaysOn, "winning"),
        ("pips", Fault::SkipsTurn, "turn order"),
        ("pips", Fault::Edit("'stay'", "'win'"), "past the goal"),
        ("headings", Fault::Edit("'stay'", "'bounce'"), "past the goal"),
        ("table", Fault::SkipsTurn, "turn order"),
        ("board_only", Fault::Edit("30 = 16", "30 = 17"), "rule snake"),
        ("waypoints", Fault::Edit("7 = 19, ", ""), "rule ladder"),
        ("endless", Fault::Edit("7 = 19, ", ""), "rule ladder"),
    ] {
        let dialogue = dialogue(name);
        let graded = graded(&dialogue.rules, dialogue.script, fault);
        assert!(graded.fails_only(&[check]), "{name} with {fault:?}: {graded}");
    }
}

#[test]
fn a_win_past_the_goal_fails_that_rule_where_only_the_landing_is_told() {
    let graded = graded("goose", NEUTRAL, Fault::Edit("\"bounce\"", "\"win\""));
    assert!(graded.fails_only(&["past the goal"]), "{graded}");
}

#[test]
fn a_learned_reading_remarks_on_the_wrong_winner() {
    let misnames: Script = |console, mut game| {
        Box::pin(async move {
            while game.plays() {
                let turn = game.roll();
                console.say(format!("{} gets {} and stands on {}", ["Mira", "Otto"][turn.seat], turn.throw, turn.to));
            }
            console.say(format!("{} wins!", ["Otto", "Mira"][game.winner?]));
            Some(())
        })
    };
    let graded = graded(&ladders(2, "", "move = 'd6'"), misnames, Fault::None);
    assert!(graded.result.as_ref().unwrap()["notes"].to_string().contains("as the winner"), "{graded}");
}

#[test]
fn a_right_program_whose_moves_are_partly_read_is_not_accused() {
    let rules = ladders(2, "overshoot = 'bounce'", "move = '2d6'\nagain = 'doubles'");
    let bounces_apart: Script = |console, mut game| {
        Box::pin(async move {
            while game.plays() {
                let turn = game.roll();
                let name = ["Mira", "Otto"][turn.seat];
                console.say(match turn.from + turn.throw > 40 {
                    true => {
                        format!("{name} is on {}\nIt is {} so {name} recoils to {}", turn.from, turn.throw, turn.to)
                    }
                    false => format!("{name} is on {}\nIt is {} and then {}", turn.from, turn.throw, turn.to),
                });
            }
            Some(())
        })
    };
    for seed in 0..3 {
        let graded = grade(&rules, program(&rules, bounces_apart, Fault::None, Seeding::Fresh, seed), &[]);
        assert!(graded.checks("failed").is_empty(), "{graded}");
    }
}

#[test]
fn turns_and_meetings_are_followed_in_any_wording() {
    let goose = load("goose").source().text().replace("move = \"2d6\"", "move = \"2d6\"\nagain = \"doubles\"");
    for (occupied, script) in
        [("share", DUTCH), ("bump", NEUTRAL), ("swap", DUTCH), ("block", NEUTRAL), ("block", DUTCH)]
    {
        let graded = graded(&goose.replace("block", occupied), script, Fault::None);
        assert!(graded.has_passed(), "{occupied}: {graded}");
    }
    for (script, old, new, check) in [
        (NEUTRAL, "\"block\"", "\"share\"", "meeting a token"),
        (DUTCH, "\"block\"", "\"share\"", "meeting a token"),
        (NEUTRAL, "skip = 1", "skip = 0", "rule inn"),
        (DUTCH, "skip = 1", "skip = 0", "rule inn"),
    ] {
        let graded = graded("goose", script, Fault::Edit(old, new));
        assert!(graded.checks("failed").contains(&check), "{graded}");
    }
}

#[test]
fn repeated_seeds_do_not_look_unfair_and_hide_no_rule() {
    let [table, sleeper] = ["table", "sleeper"].map(dialogue);
    for (rules, script, seeding) in [
        ("hundred", HUNDRED, Seeding::Fixed),
        ("hundred", HUNDRED, Seeding::Clock),
        (&table.rules, table.script, Seeding::Clock),
        (&sleeper.rules, sleeper.script, Seeding::Clock),
    ] {
        let graded = grade(rules, program(rules, script, Fault::None, seeding, 3), &[]);
        assert!(graded.has_passed() && graded.is_decided(), "{graded}");
        assert!(graded.result.unwrap()["notes"].to_string().contains("seed"));
    }
}

#[test]
fn unfair_dice_are_found_behind_a_fixed_seed() {
    let program = program("hundred", HUNDRED, faults::ROUNDED_DICE, Seeding::Fixed, 4);
    let graded = grade("hundred", program, &["--time-limit", "200"]);
    assert_eq!(graded.checks("failed"), ["dice fairness"], "{graded}");
}

#[test]
fn a_rule_that_was_never_reached_leaves_no_grade() {
    let sleeper = dialogue("sleeper");
    let hurried = grade(
        &sleeper.rules,
        program(&sleeper.rules, sleeper.script, Fault::None, Seeding::Fresh, 5),
        &["--time-limit", "5"],
    );
    assert!(hurried.result.as_ref().is_err_and(|refusal| refusal.contains("never reached")), "{hurried}");
}

#[test]
fn another_game_or_no_game_is_not_marked() {
    let rules = ladders(2, "", "move = 'd6'");
    let noise: Script = |console, mut game| {
        Box::pin(async move {
            for turn in 1..50 {
                console.say("+----+----+----+----+\n|  1 |  2 |  3 |  4 |");
                console.say(format!("Turn {turn}: rolled {} and is on {}", game.random.die(6), game.random.die(40)));
            }
            Some(())
        })
    };
    let refusal = graded(&rules, noise, Fault::None).result.unwrap_err();
    assert!(refusal.contains("| Turn") && !refusal.contains("----") && !refusal.contains("2 |"), "{refusal}");
    assert!(refusal.lines().count() < 10, "{refusal}");

    let doubled: Script = |console, mut game| {
        Box::pin(async move {
            while game.plays() {
                let throw = game.random.die(6) as i64;
                console.say(format!("rolled {throw} and is on {}", game.move_by(2 * throw).to));
            }
            Some(())
        })
    };
    assert!(!graded(&rules, doubled, Fault::None).has_passed());

    let histories: Script = |console, mut game| {
        Box::pin(async move {
            let mut squares = [Vec::new(), Vec::new()];
            while game.plays() {
                let turn = game.roll();
                squares[turn.seat].push(turn.to);
            }
            console.say(format!("Hare {:?}\nTortoise {:?}", squares[0], squares[1]));
            Some(())
        })
    };
    let partly_read = graded(&rules, histories, Fault::None);
    assert!(partly_read.checks("failed").is_empty(), "{partly_read}");

    let one_long_line: Script = |console, mut game| {
        Box::pin(async move {
            let mut line = "The game:".to_owned();
            while game.plays() {
                let turn = game.roll();
                line += &format!(" ({},{})", turn.throw, turn.to);
            }
            console.say(format!("{line}\nThat was all"));
            Some(())
        })
    };
    let cut_short = graded(&ladders(1, "", "move = 'd6'"), one_long_line, Fault::None);
    assert!(cut_short.result.is_err(), "{cut_short}");
}

#[test]
fn play_stops_when_the_evidence_is_in() {
    let (french, sleeper) = (dialogue("french_hundred"), dialogue("sleeper"));
    for (rules, script, seconds) in
        [("hundred", HUNDRED, 10), ("hundred", french.script, 20), (&sleeper.rules, sleeper.script, 50)]
    {
        let graded = graded(rules, script, Fault::None);
        assert!(graded.has_passed() && graded.time.as_secs() < seconds, "{graded}");
    }
}

#[test]
fn a_lower_time_limit_that_is_not_reached_changes_nothing() {
    let moves = |options| {
        grade("hundred", program("hundred", HUNDRED, Fault::None, Seeding::Fresh, 6), options).result.unwrap()["moves"]
            .clone()
    };
    assert_eq!(moves(&["--time-limit", "17"]), moves(&[]));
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
        for (script, is_learned) in [(NEUTRAL, false), (DUTCH, true)] {
            let (right, faulty) = (graded(&rules, script, Fault::None), graded(&rules, script, Fault::Edit(old, new)));
            assert!(right.has_passed() && right.checks("passed").contains(&check), "{old}: {right}");
            // A learned reading may blame another check for faults this frequent, or give no grade.
            assert!(
                if is_learned { !faulty.has_passed() } else { faulty.checks("failed").contains(&check) },
                "{old}: {faulty}"
            );
        }
    }
}

#[test]
fn rules_with_their_own_dice_or_questions_are_refused_by_name() {
    for key in ["chance = '1/2'", "roll = 'd4'", "optional = true"] {
        let rules = format!("{}[[rules]]\nname = 'odd'\non = [14]\nto = 2\n{key}", ladders(2, "", "move = 'd6'"));
        let refusal = graded(&rules, DUTCH, Fault::None).result.unwrap_err();
        assert!(refusal.contains(&format!("rule `odd` has `{}`", key.split(' ').next().unwrap())), "{refusal}");
    }
}
