//! `grade` with a running program.

use std::fs;

use crate::common::{BINARY, Folder, Run};
use crate::{assert_fails, assert_passes, examples, named, pupil};

/// Only a count of moves ends these gradings, so that a busy machine changes no result.
const UNHURRIED: [(&str, &str); 3] = [("--time-limit", "600"), ("--max-moves", "6000"), ("--timeout", "60")];

fn grade_in(folder: &Folder, options: &str, command: &[&str]) -> Run {
    let limits = UNHURRIED.iter().filter(|(name, _)| !options.contains(name));
    let limits: String = limits.map(|(name, value)| format!("{name} {value} ")).collect();
    let line = format!("grade {options} {limits} --json --");
    folder.run_with(&line.split_whitespace().chain(command.iter().copied()).collect::<Vec<_>>(), "")
}

fn grade(habits: &str) -> Run {
    grade_in(&Folder::new(), "hundred", &[pupil()].into_iter().chain(habits.split_whitespace()).collect::<Vec<_>>())
}

#[test]
fn correct_programs_pass_every_check() {
    for habits in ["", "stops-on-0 shouts", "chats", "reads-keys"] {
        let report = assert_passes(&grade(habits));
        assert_eq!(named(&report, "passed").len(), 13, "{habits}: {report:#}");
    }
}

#[test]
fn play_passes_its_own_grading() {
    let rules = [
        ("hundred", ""),
        ("hundred --set goal=50 --set dice=1", "--auto --strategy random"),
        ("shots-and-lattes", "--players 4"),
        ("pig --set goal=12", ""),
        ("tortoise-and-hare", ""),
    ];
    for (game, seats) in rules {
        let options = [game, seats].into_iter().flat_map(str::split_whitespace);
        let command: Vec<&str> = [BINARY, "play", "--plain"].into_iter().chain(options).collect();
        let line = format!("grade {game} --timeout 60 --time-limit 600 --max-moves 6000 --json --");
        let report =
            assert_passes(&Folder::new().run_with(&line.split_whitespace().chain(command).collect::<Vec<_>>(), ""));
        assert!(named(&report, "passed").contains(&"winning".to_owned()), "{report:#}");
        assert_eq!(report["reading"].as_array().map(Vec::len), Some(0), "{report:#}");
    }
}

#[test]
fn wrong_moves_are_found_and_explained() {
    let wrap_overlaps = ["overlap of wrap and boost", "overlap of wrap and setback"];
    assert_fails(&grade("boosts-on-tens"), &["rule boost"], "as if boost applied on 10");
    assert_fails(&grade("wrap-last"), &wrap_overlaps, "as if setback came first");
    assert_fails(&grade("rules-after-wrap"), &wrap_overlaps[..1], "tried again after wrap");
    assert_fails(&grade("boosts-by-4"), &["rule boost"], "as if boost were 4, not 5");
    assert_fails(&grade("wins-past-100"), &["rule wrap"], "as if going past the goal won");
    assert_fails(&grade("starts-on-1"), &["plain moves"], "should begin on 0");
}

#[test]
#[cfg(target_os = "linux")]
fn with_chosen_dice_what_is_said_is_checked_too_and_a_finding_can_be_replayed() {
    assert_eq!(named(&assert_passes(&grade("uses-rand")), "passed").len(), 13);
    assert_fails(&grade("uses-rand reports-throw"), &["reported distance"], "which is the throw");
    assert_fails(&grade("uses-rand wins-silently"), &["winning"], "without announcing");
    assert_fails(&grade("uses-rand cannot-quit"), &["quitting"], "after 0, the program should end");
    assert_fails(&grade("uses-rand never-wins"), &["winning"], "played on");
    assert_fails(&grade("uses-rand die-to-5"), &["dice range"], "the program's give 2 to 10");
    let report = assert_fails(&grade("uses-rand boosts-by-4"), &["rule boost"], "as if boost were 4, not 5");
    let command = examples(&report)[0].split("to see it from the start: dicerace ").nth(1).unwrap().to_owned();
    let replayed = Folder::new().run_with(&command.split(' ').collect::<Vec<_>>(), "");
    assert!(replayed.status == Some(0) && replayed.stdout.contains("You are now at position 9"), "{replayed:?}");
}

#[test]
fn wrong_endings_are_found() {
    assert_fails(&grade("wraps-on-100"), &["winning"], "should end on 100 and win; the program went to 0");
    assert_fails(&grade("steps-to-95"), &["winning"], "from 94, a move of 1 should end on 100 (boost) and win");
    // A program that plays on is given ten times as many moves.
    let endless = grade_in(&Folder::new(), "hundred --max-moves 1500", &[pupil(), "never-wins"]);
    assert_fails(&endless, &["winning"], "played on");
    assert_fails(&grade("wins-silently"), &["winning"], "without announcing");
    assert_fails(&grade("wins-by-quitting"), &["winning"], "is no win");
    assert_fails(&grade("cannot-quit"), &["quitting"], "after 0, the program should end");
}

#[test]
fn wrong_dice_and_distances_are_found() {
    assert_fails(&grade("rounded-die"), &["dice fairness"], "rounding");
    assert_fails(&grade("die-from-0"), &["dice range"], "not a throw of 2d6");
    assert_fails(&grade("die-to-5"), &["dice range"], "12 never came");
    assert_fails(&grade("reports-throw"), &["reported distance"], "which is the throw");
}

#[test]
fn a_breakdown_is_a_finding_and_forfeits_what_it_hid() {
    let report = assert_fails(&grade("crashes"), &["running cleanly"], "exit status 3");
    assert!(report["score"].as_f64().unwrap() < 0.6 && named(&report, "undecided").contains(&"winning".to_owned()));
    assert!(examples(&report)[0].ends_with("| <b>index out of bounds</b>\u{fffd}"), "{report:#}");
    assert_fails(&grade("floods"), &["running cleanly"], "flooded");
    assert_fails(
        &grade_in(&Folder::new(), "hundred --timeout 0.2", &[pupil(), "lingers"]),
        &["running cleanly"],
        "hung",
    );
}

#[test]
fn ending_silently_earns_no_more_than_crashing() {
    let [silent, crash] = [("exits-on-104", "ended with the token on"), ("crashes-on-104", "exit status 1")]
        .map(|(habit, words)| assert_fails(&grade(habit), &["running cleanly"], words));
    assert!(named(&silent, "undecided").contains(&"overlap of wrap and setback".to_owned()), "{silent:#}");
    assert!(silent["score"] == 11.0 / 13.0 && crash["score"] == 11.0 / 13.0, "{silent:#}\n{crash:#}");
}

#[test]
#[cfg(target_os = "linux")]
fn own_words_are_allowed_and_the_report_says_what_they_hide() {
    let (folder, command) = (Folder::new(), [pupil(), "own-words", "reports-throw", "uses-rand"]);
    let report = assert_passes(&grade_in(&folder, "hundred", &command));
    assert_eq!(report["unseen"], serde_json::json!(["reported distance"]));
    assert!(report["checks"].to_string().contains("not checked: the program has its own words"));
    let text = folder.run_with(&[&["grade", "hundred", "--timeout=60", "--"][..], &command].concat(), "").stdout;
    assert!(text.ends_with("Not checked, and left out of the score: saying how far you moved.\n"), "{text}");
    let line = ["grade", "hundred", "--timeout=60", "--weight", "reported distance=1", "--"];
    let insisting = folder.run_with(&[&line[..], &command].concat(), "");
    let verdict = "Score: 92.31 of 100. Not seen, so no marks for: saying how far you moved.";
    assert!(insisting.status == Some(1) && insisting.stdout.contains(verdict), "{insisting:?}");
}

#[test]
fn a_lone_player_earns_nothing_for_taking_turns() {
    let folder = Folder::new();
    let report =
        grade_in(&folder, "shots-and-lattes", &[BINARY, "play", "shots-and-lattes", "--plain", "--players=1"]).json();
    assert!(report["passed"] == false && named(&report, "undecided") == ["turn order"], "{report:#}");
}

#[test]
fn each_copy_has_a_folder_of_its_own() {
    let folder = Folder::new();
    folder.write("square", "7");
    assert_passes(&grade_in(&folder, "hundred", &[pupil(), "keeps-a-file"]));
    assert_eq!(folder.read("square"), "7");

    fs::create_dir(folder.path("inner")).unwrap();
    fs::copy(pupil(), folder.path("pupil")).unwrap();
    let mut command = folder.command(&["grade", "hundred", "--timeout=60", "--max-moves=6000", "--", "../pupil"]);
    assert!(command.current_dir(folder.path("inner")).output().unwrap().status.success());
}

#[test]
fn a_hang_in_the_middle_of_a_game_is_found() {
    let run = grade_in(&Folder::new(), "hundred --timeout 1", &[pupil(), "hangs"]);
    assert!(run.status == Some(1) && examples(&run.json()).concat().contains("hung"), "{run:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_limited_and_no_child_remains() {
    let folder = Folder::new();
    let children = folder.path("children").display().to_string();
    // Every run of this one lasts until its memory is next measured.
    let hoarding = grade_in(&folder, "hundred --memory 40 --max-moves 40", &[pupil(), "hoards"]);
    assert_fails(&hoarding, &["running cleanly"], "40 MiB");
    let leaving = grade_in(&folder, "hundred --memory 40", &[pupil(), "leaves-a-child", &children]);
    assert_fails(&leaving, &["running cleanly"], "left a child process running");
    for child in folder.read("children").lines() {
        let command = fs::read_to_string(format!("/proc/{child}/cmdline")).unwrap_or_default();
        assert!(!command.contains("lingers"), "{child} remains");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn own_wording_must_be_described_unless_the_dice_can_be_chosen() {
    assert_passes(&grade("own-words uses-rand"));
    grade("own-words").assert_refused(&["its dice cannot be chosen", "| Dice: ", "--pattern"]);
    let options = "hundred --pattern position=Square{square} --pattern throw=Dice{move}{any}moved{distance}";
    let described = grade_in(&Folder::new(), &format!("{options} --pattern won=Hooray"), &[pupil(), "own-words"]);
    assert!(named(&assert_passes(&described), "passed").contains(&"reported distance".to_owned()));
}

#[test]
fn a_program_that_was_not_played_to_every_rule_has_no_grade() {
    let line = ["grade", "hundred", "--timeout", "60", "--max-moves", "2", "--copies", "1", "--", pupil()];
    Folder::new().run_with(&line, "").assert_refused(&["never reached", "`winning`", "--max-moves"]);
    let line = ["grade", "hundred", "--timeout", "60", "--max-moves", "500", "--", pupil()];
    Folder::new().run_with(&line, "").assert_refused(&["never reached", "`dice fairness`"]);
}

#[test]
fn a_program_has_its_own_terminal_and_a_locale_for_accents() {
    let check = format!("echo > /dev/tty && locale charmap | grep -q UTF-8 && exec {}", pupil());
    let mut command = std::process::Command::new(BINARY);
    command.args("grade hundred --timeout 60 --time-limit 600 --max-moves 6000 -- sh -c".split(' ')).arg(check);
    let folder = Folder::new();
    let output = command.current_dir(folder.path("")).env("LC_ALL", "C").output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn an_answer_that_a_terminal_would_cut_is_refused() {
    Folder::new()
        .run_with(&["grade", "hundred", "--answer", &"a".repeat(4096), "--", "true"], "")
        .assert_refused(&["4,095"]);
}

#[test]
fn keys_and_opening_answers_can_be_given() {
    assert_passes(&grade_in(&Folder::new(), "hundred --answer Ann --key roll=r", &[pupil(), "chats"]));
    let report = grade_in(&Folder::new(), "hundred --key quit=q", &[pupil()]);
    assert_fails(&report, &["quitting"], "after q");
}

#[test]
fn the_command_is_run_without_a_shell() {
    let folder = Folder::new();
    grade_in(&folder, "hundred", &["echo hello > made"]).assert_refused(&["cannot run", "no shell"]);
    assert!(!folder.path("made").exists());
}
