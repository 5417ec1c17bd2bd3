//! Programs in their own words, whose dice the grader chooses.

use crate::dialogues::{self, Dialogue, by_the_engine, hundred, ladders};
use crate::fake::Console;
use crate::faults;
use crate::student::{Fault, Graded, Script, Seeding, Student, grade, load, program};

const DUTCH: Script = |console, student| by_the_engine(console, student, false);

fn graded(rules: &str, script: Script, fault: Fault) -> Graded {
    grade(rules, program(rules, script, fault, Seeding::Supplied, 0), &[])
}

fn dialogue(name: &str) -> Dialogue {
    dialogues::all().into_iter().find(|dialogue| dialogue.name == name).unwrap()
}

#[test]
fn right_programs_pass_whatever_their_dialogue() {
    let unsound = |dialogue: Dialogue| {
        let graded = graded(&dialogue.rules, dialogue.script, Fault::None);
        (!graded.has_passed() || !graded.is_decided()).then(|| format!("{}: {graded}", dialogue.name))
    };
    let unsound: Vec<String> = dialogues::all().into_iter().filter_map(unsound).collect();
    assert!(unsound.is_empty(), "{}", unsound.join("\n\n"));
}

#[test]
fn a_fault_fails_its_own_check_alone() {
    let mut missed = Vec::new();
    for (place, dialogue) in dialogues::all().into_iter().enumerate() {
        let faults = faults::faults(&dialogue);
        let (fault, checks) = faults[place % faults.len()];
        let graded = graded(&dialogue.rules, dialogue.script, fault);
        missed.extend((!graded.fails_only(checks)).then(|| format!("{} with {fault:?}: {graded}", dialogue.name)));
    }
    assert!(missed.is_empty(), "{}", missed.join("\n\n"));
}

#[test]
fn faults_are_found_where_little_is_printed() {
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
fn a_program_that_prints_nothing_at_all_is_graded_by_when_it_ends() {
    let silent: Script = |_, mut game| {
        while game.plays() {
            game.roll();
        }
        Some(())
    };
    let rules = ladders(2, "overshoot = 'stay'", "move = 'd6'");
    assert!(graded(&rules, silent, Fault::None).has_passed());
    let faulty = graded(&rules, silent, Fault::Edit("30 = 16", "30 = 13"));
    assert!(faulty.fails_only(&["rule snake"]) && faulty.examples()[0].contains("went to 13"), "{faulty}");
}

#[test]
fn a_finding_is_the_same_each_time_and_its_command_replays_it() {
    let (Dialogue { rules, script, .. }, fault) = (dialogue("roster"), Fault::Edit("30 = 16", "30 = 17"));
    let [first, second] = [(); 2].map(|()| graded(&rules, script, fault));
    assert_eq!(first.result, second.result);
    let example = first.examples()[0];
    let throws = example.split("--replay ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(throws.split(',').count() <= 12, "{example}");
    let replayed =
        grade(&rules, program(&rules, script, fault, Seeding::Supplied, 0), &["--replay", throws]).result.unwrap_err();
    let quoted = example.lines().filter_map(|line| line.strip_prefix("  | "));
    assert!(
        quoted.clone().count() > 2 && quoted.into_iter().all(|line| replayed.contains(line)),
        "{example}\n{replayed}"
    );
    assert!(replayed.contains("New position: 17"), "{replayed}");
}

#[test]
fn what_was_typed_can_be_given_back() {
    for dialogue in ["roster", "commands", "french_hundred"].map(dialogue) {
        let first = graded(&dialogue.rules, dialogue.script, Fault::None);
        let again = grade(
            &dialogue.rules,
            program(&dialogue.rules, dialogue.script, Fault::None, Seeding::Supplied, 0),
            &first.reading(),
        );
        assert!(again.has_passed() && (dialogue.name == "commands" || !first.reading().is_empty()), "{first}\n{again}");
    }
}

#[test]
fn a_slip_in_one_move_is_found_where_the_user_types_the_throws() {
    for dialogue in ["own_throw", "own_dice", "own_single_dice"].map(dialogue) {
        let slip = "name = 'slip'\nwhen = 'from == 25 and move == 4'\nto = 28\n[[rules]]\nname = 'snake'";
        let faulty = graded(&dialogue.rules, dialogue.script, Fault::Edit("name = 'snake'", slip));
        assert!(faulty.fails_only(&["plain moves"]), "{}: {faulty}", dialogue.name);
    }
}

#[test]
fn naming_the_loser_as_champion_fails_and_consoling_the_loser_does_not() {
    fn ending_with(console: Console, mut game: Student, words: &str) -> Option<()> {
        while game.plays() {
            let turn = game.roll();
            console.say(format!("{} gets {} and stands on {}", ["Mira", "Otto"][turn.seat], turn.throw, turn.to));
        }
        console.say(format!("{} {words}", ["Otto", "Mira"][game.winner?]));
        Some(())
    }
    let rules = ladders(2, "", "move = 'd6'");
    let misnamed = graded(&rules, |console, game| ending_with(console, game, "is the champion!"), Fault::None);
    assert!(misnamed.fails_only(&["winning"]) && misnamed.examples()[0].contains("as the winner"), "{misnamed}");
    let consoled = graded(&rules, |console, game| ending_with(console, game, "did not win"), Fault::None);
    assert!(consoled.has_passed() && consoled.result.unwrap()["notes"].to_string().contains("winner's name"));
}

#[test]
fn seeding_before_each_throw_is_unfair_and_seeding_once_is_not() {
    fn seeding(console: Console, mut game: Student, is_each_time: bool) -> Option<()> {
        while game.plays() {
            (is_each_time || game.turns == 0).then(|| console.seed());
            console.say(format!("On {}", game.roll().to));
        }
        Some(())
    }
    let rules = ladders(2, "", "move = 'd6'");
    assert!(graded(&rules, |console, game| seeding(console, game, false), Fault::None).has_passed());
    assert!(graded(&rules, |console, game| seeding(console, game, true), Fault::None).fails_only(&["dice fairness"]));
}

#[test]
fn a_crash_in_one_move_is_shown_with_the_throws_that_lead_to_it() {
    let crashes: Script = |console, mut game| {
        while game.plays() {
            let turn = game.roll();
            (turn.from + turn.throw <= 40).then(|| console.say(format!("{} takes you to {}", turn.throw, turn.to)))?;
        }
        Some(())
    };
    let graded = graded(&ladders(1, "overshoot = 'stay'", "move = 'd6'"), crashes, Fault::None);
    assert!(graded.fails_only(&["running cleanly"]) && graded.checks("undecided") == ["past the goal"], "{graded}");
    assert!(graded.examples()[0].contains("--replay"), "{graded}");
}

#[test]
fn a_program_that_asks_how_many_games_is_told_to_play_one() {
    let series: Script = |console, mut game| {
        for _ in 0..console.ask("How many games? ").parse().ok()? {
            game.begin(2);
            while game.plays() {
                console.say(format!("On {}", game.roll().to));
            }
        }
        Some(())
    };
    let graded = graded(&ladders(2, "", "move = 'd6'"), series, Fault::None);
    assert!(graded.has_passed() && graded.reading() == ["--answer", "1"], "{graded}");
}

#[test]
fn every_mechanic_is_tested() {
    let sixes = ladders(
        2,
        "",
        "move = 'd6'\nset = { run = 'if(move > 4, run + 1, 0)' }\nagain = 'move > 4 and run < 1'",
    ) + "[[rules]]\nname = 'greed'\nbefore = true\nwhen = 'run == 2'\nto = 'start'\n[variables]\nrun = { max = 2, each_turn = 0 }";
    let with =
        |board: &str, rule: &str| format!("{}[[rules]]\nname = 'odd'\n{rule}\n", ladders(3, board, "move = 'd6'"));
    let [goose, pig, hare] =
        ["goose", "pig", "tortoise-and-hare"].map(|name| load(name).source().text().replace("goal = 100", "goal = 30"));
    let textbook = hare.replace("goal = 70", "goal = 70\nfinish_round = true");
    let mut unsound = Vec::new();
    for (rules, old, new, check) in [
        (sixes, "run == 2", "run == 2 and move == 6", "rule greed"),
        (with("", "when = 'square == 14 and seat == 2'\nto = 18"), "seat == 2", "seat == 9", "rule odd"),
        (with("", "on = [5, 14]\nswap = 'leader'"), "swap = 'leader'", "skip = 0", "rule odd"),
        (with("", "on = [14]\nlose = true"), "lose = true", "skip = 0", "rule odd"),
        (with("occupied = 'bump'\nsafe = [4, 5, 6]", "on = [14]\nskip = 1"), "[4, 5, 6]", "[]", "meeting a token"),
        (with("", "on = [14, 27]\nchance = '2/6'\nto = 2"), "2/6", "3/6", "rule odd"),
        (with("", "on = [14, 27]\nroll = 'd4'\nto = 'square + rolled'"), "+ rolled", "- rolled", "rule odd"),
        (with("", "on = [14]\noptional = true\nto = 28"), "to = 28", "to = 27", "rule odd"),
        (goose.clone(), "\"block\"", "\"share\"", "meeting a token"),
        (goose, "skip = 1", "skip = 0", "rule inn"),
        (pig.clone(), "move > 1", "move > 2", "turn order"),
        (pig, "to = \"from\"", "to = 'if(move == 1, from + pot, from)'", "plain moves"),
        (hare, "9 = 2, 1 = 3", "9 = 3, 1 = 2", "dice fairness"),
        (textbook, "finish_round = true", "", "winning"),
    ] {
        let right = graded(&rules, DUTCH, Fault::None);
        unsound.extend((!right.has_passed() || !right.is_decided()).then(|| format!("right, with {old}: {right}")));
        let faulty = graded(&rules, DUTCH, Fault::Edit(old, new));
        unsound.extend((!faulty.fails_only(&[check])).then(|| format!("{old} to {new}: {faulty}")));
    }
    assert!(unsound.is_empty(), "{}", unsound.join("\n\n"));
}

#[test]
fn another_game_or_no_game_is_not_marked() {
    let rules = ladders(2, "", "move = 'd6'");
    let noise: Script = |console, mut game| {
        for turn in 1..50 {
            console.say("+----+----+----+----+\n|  1 |  2 |  3 |  4 |");
            console.say(format!("Turn {turn}: rolled {} and is on {}", game.random.die(6), game.random.die(40)));
        }
        Some(())
    };
    let refusal = graded(&rules, noise, Fault::None).result.unwrap_err();
    assert!(refusal.contains("| Turn") && refusal.contains("tried: ") && !refusal.contains("----"), "{refusal}");
    let doubled: Script = |console, mut game| {
        while game.plays() {
            let throw = game.random.die(6) as i64;
            console.say(format!("rolled {throw} and is on {}", game.move_by(2 * throw).to));
        }
        Some(())
    };
    assert!(!graded(&rules, doubled, Fault::None).has_passed());
}

#[test]
fn an_answer_that_moves_once_and_quits_is_not_taken_for_a_short_game() {
    let quits: Script = |console, mut game| {
        while game.plays() {
            let key = console.ask("Type d for the die ");
            console.say(format!("On {}", game.roll().to));
            if key != "d" {
                break;
            }
        }
        Some(())
    };
    let graded = graded(&ladders(2, "", "move = 'd6'"), quits, Fault::None);
    assert!(graded.has_passed(), "{graded}");
}

#[test]
fn a_pattern_that_does_not_fit_gives_no_mark() {
    let Dialogue { rules, script, .. } = dialogue("roster");
    for seeding in [Seeding::Supplied, Seeding::Fresh] {
        let with = |position: &str| {
            let patterns =
                ["--pattern", "turn={player} will you throw", "--pattern", "throw=Die {move}", "--pattern", position];
            grade(&rules, program(&rules, script, Fault::None, seeding, 1), &patterns)
        };
        let right = with("jump=New position {to}");
        assert!(right.has_passed(), "{right}");
        let swapped = ["--pattern", "throw=New position {move}", "--pattern", "position=Die {square}"];
        let swapped = grade(&rules, program(&rules, script, Fault::None, seeding, 1), &swapped);
        assert!(swapped.result.is_err(), "{swapped}");
    }
}

#[test]
fn too_little_time_leaves_no_grade() {
    let hurried =
        grade("hundred", program("hundred", hundred, Fault::None, Seeding::Supplied, 0), &["--time-limit", "1"]);
    assert!(hurried.result.as_ref().is_err_and(|refusal| refusal.contains("--time-limit")), "{hurried}");
}
