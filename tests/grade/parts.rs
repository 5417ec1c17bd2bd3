//! Grading the parts of an assignment. These are in Python; `.ci/grade-languages` has the other languages.

use serde_json::Value;

use crate::common::{Folder, Run};
use crate::{assert_fails, assert_passes, named};

const UTILS: &str = include_str!("../fixtures/submissions/utils.py");
const GAME: &str = include_str!("../fixtures/submissions/game.py");
pub(crate) const SHOTS: &str = include_str!("../fixtures/submissions/shots_and_lattes.py");

fn grade(game: &str, files: &[(&str, &str)]) -> Run {
    let folder = Folder::new();
    folder.run(&format!("assignment {game} --language python --output lab.toml"));
    std::fs::create_dir(folder.path("ann")).unwrap();
    files.iter().for_each(|(name, text)| folder.write(&format!("ann/{name}"), text));
    folder.run("grade lab.toml --submission ann --json --time-limit 600 --timeout 60")
}

#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?}");
    text.replace(old, new)
}

fn shots(old: &str, new: &str) -> Run {
    grade("shots-and-lattes", &[("shots_and_lattes.py", &edited(SHOTS, old, new))])
}

fn hundred(utils: &str, game: &str) -> Run {
    grade("hundred", &[("utils.py", utils), ("game.py", game)])
}

fn marks(report: &Value) -> f64 {
    (report["score"].as_f64().unwrap() * 100.0).round()
}

#[test]
fn right_submissions_get_every_mark() {
    assert_passes(&hundred(UTILS, GAME));
    assert_passes(&shots("get_location", "getLocation"));
    assert_passes(&shots("random.randint(1, SIDES)", "int(random.random() * SIDES) + 1"));
    assert_passes(&shots("self.make_move()\n", "input('Press Enter')\n            self.make_move()\n"));
}

#[test]
fn a_wrong_square_is_charged_once_and_costs_less_than_wrong_dice() {
    let square = hundred(&edited(UTILS, "% 10 == 5:", "% 10 == 5 and square != 45:"), GAME);
    let square = assert_fails(&square, &["move: rule boost"], "move(33, 12) gave 45");
    let dice = hundred(UTILS, &edited(GAME, "roll() + roll()", "2 * roll()"));
    let dice = assert_fails(&dice, &["program: dice range"], "the dice should give 2 to 12");
    assert!(marks(&square) > marks(&dice) && marks(&square) > 90.0, "{square:#} {dice:#}");
}

#[test]
fn a_function_that_throws_two_dice_or_an_unfair_one_loses_its_own_marks() {
    let two = edited(UTILS, "random.randint(1, 6)", "random.randint(1, 6) + random.randint(1, 6)");
    let report =
        assert_fails(&hundred(&two, &edited(GAME, "roll() + roll()", "roll()")), &["roll: range"], "gave 2–12");
    assert_eq!(marks(&report), 85.0);
    for (fair, unfair) in [
        ("random.randint(1, SIDES)", "round(random.random() * (SIDES - 1)) + 1"),
        ("random.randint(", "random.Random(4).randint("),
    ] {
        assert_fails(&shots(fair, unfair), &["move_at_random: fairness"], "should be");
    }
}

#[test]
fn a_missing_or_unused_function_costs_its_part_and_the_rest_is_marked() {
    let whole = [UTILS, &edited(GAME, "from utils import move, roll", "")].concat();
    let alone = grade("hundred", &[("game.py", &whole)]);
    let report = assert_fails(&alone, &["roll", "move"], "looked for `def roll()` in `utils.py`; found `game.py`");
    assert_eq!(marks(&report), 40.0);
    let report = assert_fails(&hundred(UTILS, &whole), &["uses: roll", "uses: move"], "printed just the same");
    assert_eq!(marks(&report), 90.0);
}

#[test]
fn other_words_lose_the_dialogue() {
    let run = hundred(UTILS, &edited(GAME, "What do you want to do?", "Choose:"));
    assert_fails(&run, &["program: dialogue"], "should print `What do you want to do?`");
}

#[test]
fn each_fault_of_a_class_fails_its_own_check() {
    let reset = "        self.squares = [0] * len(self.squares)\n        self.turn = 0\n";
    let bump = "self.squares = [0 if other == square else other for other in self.squares]\n        self.squares[player] = square";
    for (old, new, check, words) in [
        ("square += LATTE_FORWARD", "square += LATTE_FORWARD - 1", "move_by: rule latte", "left them on 11"),
        (reset, "", "whole_game: beginning afresh", "after an earlier call of `play_one_game`"),
        (reset, "        self.squares = [0] * len(self.squares)\n", "whole_game: beginning afresh", "earlier call"),
        ("< GOAL:", "< GOAL or self.turn > 0:", "whole_game: stopping at the first win", "just one player"),
        ("(self.turn + 1) %", "(self.turn - 1) %", "next_move: taking turns", "should move player 1"),
        ("randint(1, SIDES)", "randint(1, 6)", "constants: sides", "changing `SIDES` by 1"),
        ("-= SHOT_BACK", "-= 5", "constants: shot_back", "`SHOT_BACK`"),
        ("def make_move", "def next_turn", "next_move", "`next_turn(self)`"),
        ("def get_location", "def position", "location", "`position(self, player)`"),
        ("def get_location(self, player)", "def __str__(self)", "location", "looked for `def get_location"),
        ("class ShotsAndLattes", "class Shots", "class", "found class `Shots`"),
    ] {
        let text = edited(SHOTS, old, new);
        let text = if new.contains("next_turn") { text.replace("make_move", "next_turn") } else { text };
        let run = grade("shots-and-lattes", &[("lab.py", &text)]);
        let report = assert_fails(&run, &[check], words);
        assert!(named(&report, "undecided").is_empty() && marks(&report) >= 85.0, "{report:#}");
    }
    let report = shots("self.squares[player] = square", bump).json();
    assert!(named(&report, "failed").contains(&"move_by: moving nobody else".to_owned()), "{report:#}");
}

#[test]
fn one_constant_cannot_stand_for_two_amounts() {
    let run = grade("shots-and-lattes", &[("lab.py", &edited(SHOTS, "+= LATTE_FORWARD", "+= SHOT_BACK"))]);
    assert_fails(&run, &["constants: shot_back", "constants: latte_forward"], "it changed something else");
}

#[test]
fn a_crash_an_exit_or_a_hang_costs_only_its_check() {
    let winner = "print(\"Player\", self.squares.index(max(self.squares)), \"wins\")";
    for (ending, words) in [
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit", "ended the whole program"),
        ("while True: random.random()", "kept running"),
    ] {
        let report = assert_fails(&shots(winner, ending), &["whole_game"], words);
        assert_eq!(named(&report, "undecided"), ["constants: goal"]);
    }
    let exits = edited(
        UTILS,
        "    square = position",
        "    if (position, movement) == (13, 2):\n        raise SystemExit\n    square = position",
    );
    let report = assert_fails(&hundred(&exits, GAME), &["move: rule boost"], "move(13, 2) ended the whole program");
    assert!(marks(&report) > 85.0, "{report:#}");
}

#[test]
fn a_method_that_hangs_again_and_again_costs_no_constant_its_marks() {
    let waits = "def make_move(self):\n        while not hasattr(self, 'begun'): input('Wait')";
    let text = edited(SHOTS, "def make_move(self):", waits);
    let text = edited(&text, "def play_one_game(self):", "def play_one_game(self):\n        self.begun = True");
    assert_fails(&grade("shots-and-lattes", &[("lab.py", &text)]), &["next_move: on a new game"], "kept running");
}

#[test]
fn a_starter_earns_next_to_nothing_and_its_tests_are_passed_over() {
    let folder = Folder::new();
    folder.run("assignment shots-and-lattes --language python --output lab.toml");
    folder.run("handout lab.toml --starter start.zip");
    let report = folder.run("grade lab.toml --submission start.zip --json --timeout 60").json();
    assert_eq!(named(&report, "passed"), ["class", "location"]);
}

#[test]
fn parts_of_one_name_are_one_python_method_in_the_starter_the_handout_and_the_feedback() {
    const SHARED: &str = "def move_player(self, player, spaces=None)";
    let folder = Folder::new();
    folder.run("assignment shots-and-lattes --language python --output lab.toml");
    let handout = folder.run("handout lab.toml --starter start").stdout;
    assert_eq!(handout.matches(SHARED).count(), 2, "{handout}");
    let starter = folder.read("start/shots_and_lattes.py");
    assert!(starter.matches("def move_player").count() == 1 && starter.contains(SHARED), "{starter}");
    assert!(starter.contains("Called as move_player(player): it makes one fair throw"), "{starter}");
    assert!(SHOTS.contains(SHARED));
    let feedback = shots("spaces=None", "spaces").stdout;
    assert!(feedback.contains(&format!("looked for `{SHARED}`")), "{feedback}");
}

#[test]
fn a_submissions_replay_command_works_where_it_was_graded() {
    let folder = Folder::new();
    folder.write("short.toml", "[board]\ngoal = 12\n[[rules]]\nname = 'ladder'\njumps = { 3 = 9 }");
    std::fs::create_dir(folder.path("ann")).unwrap();
    folder.write(
        "ann/game.py",
        "import random\nat = 0\nwhile at < 12:\n    at += random.randint(1, 6)\n    print('on', at)",
    );
    folder.write("other.py", "print('no game')");
    let report = folder.run("grade short.toml --submission ann --json --time-limit 600 --timeout 60").json();
    let command = crate::examples(&report)[0].split("to see it from the start: dicerace ").nth(1).unwrap().to_owned();
    let replayed = folder.run(&command);
    assert!(replayed.status == Some(0) && replayed.stdout.contains("on 3"), "{command}: {replayed:?}");
}

#[test]
fn two_versions_or_no_code_leave_no_grade() {
    let folder = Folder::new();
    folder.run("assignment shots-and-lattes --output lab.toml");
    std::fs::create_dir(folder.path("ann")).unwrap();
    folder.write("ann/essay.txt", "I ran out of time.");
    folder.run("grade lab.toml --submission ann").assert_refused(&["there is no Java"]);
    folder.write("ann/one.py", SHOTS);
    folder.write("ann/two.py", edited(SHOTS, "35", "36"));
    folder.run("grade lab.toml --submission ann").assert_refused(&["which is meant", "one.py", "two.py"]);
    folder.run("grade lab.toml --submission ann --weight winning=2").assert_refused(&["its own weights"]);
}
