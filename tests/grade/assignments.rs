//! Assignment files, their handouts and their starters.

use crate::common::{Folder, run};

const STORED: &str = include_str!("../fixtures/assignment-format-1.toml");

fn with_file(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("lab.toml", text);
    folder
}

#[test]
fn a_file_of_format_1_opens_whole() {
    let handout = with_file(STORED).run("handout lab.toml").stdout;
    for words in [
        "| goal | 24 |",
        "Write these in Python, with exactly these names. They are worth 20 marks",
        "`def throw_one()` in `dice.py` (**1 mark**)",
        "`def end_of(position, movement)` in `board.py` (**4 marks**)",
        "A program that starts in `play.py` (**3 marks**)",
        "Using the functions (**1 mark**)",
        "Class `Puddles`, with `def __init__(self, players)` (**1 mark**)",
        "`def square_of(self, player)` in class `Puddles` (**1 mark**)",
        "`def advance(self, player, spaces)` in class `Puddles` (**3 marks**)",
        "`def throw_for(self, player)` in class `Puddles` (**1 mark**)",
        "`def take_turn(self)` in class `Puddles` (**1.5 marks**)",
        "`def play_all(self)` in class `Puddles` (**1.5 marks**)",
        "goal, sides, puddle\\_every and puddle\\_back",
        "dicerace grade lab.toml --submission .",
    ] {
        assert!(handout.contains(words), "no {words:?} in {handout}");
    }
}

#[test]
fn the_ready_files_ask_for_what_the_assignments_do() {
    let handout =
        |arguments: &str| with_file(&run(&format!("assignment {arguments}")).stdout).run("handout lab.toml").stdout;
    let hundred = handout("hundred --set boost=3");
    assert!(hundred.contains("`public static int roll()` in class `Utils`") && hundred.contains("## Sample games"));
    assert!(hundred.contains("| boost | 3 |") && hundred.contains("worth 100 marks"), "{hundred}");
    let shots = handout("shots-and-lattes");
    assert!(shots.contains("`public void playOneGame()`") && shots.contains("| goal | 35 |"), "{shots}");
    assert!(!shots.contains("terminal") && !shots.contains("Sample games"), "{shots}");
    assert!(handout("pig --language c").contains("A program (**100 marks**)"));
    run("assignment shots-and-lattes --language c").assert_refused(&["only in Java or Python"]);
}

#[test]
fn a_teachers_own_game_is_held_or_found_beside_the_file() {
    let folder = Folder::with_rules("name = 'Mine'\n[board]\ngoal = 17\n");
    folder.run("assignment game.toml --output held.toml");
    std::fs::create_dir(folder.path("lab")).unwrap();
    folder.write(
        "lab/named.toml",
        "assignment = 1\ngame = '../game.toml'\n[parts]\nmove = { name = 'A.b', marks = 5 }\n",
    );
    folder.run("handout lab/named.toml --starter start");
    std::fs::remove_file(folder.path("game.toml")).unwrap();
    for file in ["held.toml", "start/named.toml"] {
        assert!(folder.run(&format!("handout {file}")).stdout.contains("| goal | 17 |"), "{file}");
    }
    folder.run("handout lab/named.toml").assert_refused(&["named.toml:2:8", "there is no built-in game or file"]);
}

#[test]
fn faults_are_told_at_once_and_in_their_places() {
    let text = "assignment = 1\ngame = 'hundred'\nlanguage = 'cobol'\n[parts]\nrol = { name = 'Utils.roll', marks = 1 }\n\
                move = { name = 'move', marks = -1 }\nnext_move = { name = 'go', marks = 1 }\n";
    with_file(text).run("grade lab.toml --submission .").assert_refused(&[
        "lab.toml:3:12",
        "unknown key `rol`\n --> lab.toml:5:1",
        "did you mean `roll`?",
        "`move` is not a name for `move`",
        "`marks` takes a number from 0",
        "`next_move` needs `class` and `location` as well",
    ]);
    for (old, new, words) in [
        ("assignment = 1", "assignment = 2\nnew = 1", "install a newer dicerace"),
        ("assignment = 1", "", "does not give its format"),
        ("\"python\"", "“python”", "lab.toml:2:12"),
        ("square - puddle_back", "square - puddle", "lab.toml:22:16"),
        ("goal = 20", "goal = 20\noccupied = 'bump'", "`move_by` cannot be asked of this game: its tokens meet"),
        ("goal = 24", "gaol = 24", "gaol"),
    ] {
        with_file(&STORED.replace(old, new)).run("handout lab.toml").assert_refused(&[words]);
    }
}

#[test]
fn a_starter_replaces_nobodys_work() {
    let folder = with_file(STORED);
    assert_eq!(folder.run("handout lab.toml --starter start").status, Some(0));
    assert!(folder.read("start/test_board.py").contains("assert board.end_of(2, 6) == 5"));
    folder.write("start/board.py", "mine");
    folder.run("handout lab.toml --starter start").assert_refused(&["board.py", "--force"]);
    assert_eq!(folder.read("start/board.py"), "mine");
    run("handout hundred --starter start").assert_refused(&["needs an assignment file"]);
}
