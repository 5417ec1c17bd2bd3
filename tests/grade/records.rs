//! The sheet of marks and the feedback: written as marks come, and brought up to date without losing anything.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::common::{BINARY, Folder};

const GRADE: &str = "grade hundred --table moves.csv --csv marks.csv --feedback notes";

fn hand_in(folder: &Folder, student: &str, is_right: bool) {
    let table = folder.run("table hundred").stdout;
    fs::create_dir_all(folder.path(student)).unwrap();
    let table = if is_right { table } else { table.replace("\n0,step,1,1,1,", "\n0,step,1,1,2,") };
    folder.write(&format!("{student}/moves.csv"), table);
}

fn graded_class() -> Folder {
    let folder = Folder::new();
    [("class/ann", true), ("class/bob", false), ("class/cy", true)]
        .iter()
        .for_each(|(name, is_right)| hand_in(&folder, name, *is_right));
    assert_eq!(folder.run(&format!("{GRADE} --each class/ann class/bob class/cy")).status, Some(1));
    folder
}

/// The first three cells of each row, and the last.
fn ends(sheet: &str, delimiter: char) -> Vec<String> {
    let ends = |row: &str| {
        let cells: Vec<&str> = row.split(delimiter).collect();
        [&cells[..3], &cells[cells.len() - 1..]].concat().join(" ")
    };
    sheet.trim_start_matches('\u{feff}').lines().map(ends).collect()
}

#[test]
fn grading_one_student_again_keeps_the_other_rows_and_the_teachers_column() {
    for (delimiter, saved) in [(',', "87.5"), (';', "87,5")] {
        let folder = graded_class();
        let own = ["remark", "très bien", "see me", "=C4*2"];
        let sheet = folder.read("marks.csv").replace(", ", " ").replace("; ", " ").replace(',', &delimiter.to_string());
        let sheet: String = sheet
            .lines()
            .zip(own)
            .map(|(row, own)| format!("{}{delimiter}{own}\r\n", row.replace("87.5", saved)))
            .collect();
        folder.write("marks.csv", encoding_rs::WINDOWS_1252.encode(&sheet).0);
        hand_in(&folder, "class/bob", true);
        hand_in(&folder, "class/di", false);
        let run = folder.run(&format!("{GRADE} --each class/di ./class/bob/"));
        assert!(run.stderr.contains(&format!("had a score of {saved}, and now has 100")), "{run:?}");
        let rows = ends(&folder.read("marks.csv"), delimiter);
        let kept = [
            "submission status score remark",
            "class/ann passed 100 très bien",
            "class/bob passed 100 see me",
            "class/cy passed 100 =C4*2",
        ];
        assert!(rows[..4] == kept && rows.len() == 5 && rows[4].starts_with("class/di failed 87"), "{rows:?}");
    }
}

#[test]
fn a_run_that_gives_no_grade_erases_no_mark() {
    let folder = graded_class();
    let feedback = folder.read("notes/bob.txt");
    let run = folder.run(&format!("{} --each class/bob", GRADE.replace("moves.csv", "mvoes.csv")));
    assert!(run.stderr.contains("keeps the score of 87.5"), "{run:?}");
    assert!(folder.read("marks.csv").contains("class/bob,ungraded,87.5,1200,failed,passed,"));
    assert_eq!(folder.read("notes/bob.txt"), feedback);
    hand_in(&folder, "class/bob", true);
    folder.run(&format!("{GRADE} --each class/bob"));
    assert!(folder.read("marks.csv").contains("class/bob,passed,100,"));
}

#[test]
fn what_the_teacher_typed_over_a_score_or_into_an_id_stays() {
    let folder = graded_class();
    folder.write("marks.csv", folder.read("marks.csv").replace("87.5", "90").replace(",bob,,", ",bob,S17,late"));
    for _ in 0..2 {
        let run = folder.run(&format!("{GRADE} --each ./class/bob"));
        assert!(run.stderr.contains("keeps your score of 90"), "{run:?}");
        let sheet = folder.read("marks.csv");
        assert!(sheet.contains("class/bob,failed,90,") && sheet.contains(",bob,S17,late"), "{sheet}");
    }
    folder.write("marks.csv", folder.read("marks.csv").replace("failed,90", "failed,"));
    folder.run(&format!("{GRADE} --each class/bob"));
    assert!(folder.read("marks.csv").contains("class/bob,failed,87.5,"));
}

#[test]
fn a_namesake_and_another_game_take_nobodys_marks() {
    let folder = graded_class();
    let (sheet, feedback) = (folder.read("marks.csv"), folder.read("notes/bob.txt"));
    folder
        .run(&format!("{} --each class/bob", GRADE.replace("hundred", "goose")))
        .assert_refused(&["another game", "--force"]);
    hand_in(&folder, "friday/bob", true);
    folder.run(&format!("{GRADE} --each friday/bob"));
    assert!(folder.read("marks.csv").strip_prefix(&sheet).unwrap().starts_with("friday/bob,passed,100,"));
    assert!(folder.read("notes/bob.txt") == feedback && folder.read("notes/bob-2.txt").contains("Score: 100"));
}

#[test]
fn what_the_teacher_wrote_in_feedback_is_kept() {
    let folder = graded_class();
    let old = folder.read("notes/bob.txt");
    let regrade = |text: String| {
        folder.write("notes/bob.txt", text);
        folder.run(&format!("{GRADE} --each class/bob"));
        folder.read("notes/bob.txt")
    };
    hand_in(&folder, "class/bob", true);
    let new = regrade(old.clone());
    assert!(new.contains("Score: 100") && !new.contains("87.5"), "{new}");

    let commented =
        format!("Dear Bob,\n{}Well done.\n", old.replace("All the checks", "Look at line 9.\nAll the checks"));
    let kept = format!("Dear Bob,\n{new}Look at line 9.\nWell done.\n");
    assert_eq!(regrade(commented.replace('\n', "\r\n")), kept);
    assert_eq!(regrade(kept.clone()), kept);

    let released = old.lines().filter(|line| !line.starts_with("Submission") && !line.starts_with("End of"));
    for unclear in [old.replace("87.5", "90"), released.map(|line| format!("{line}\n")).collect()] {
        let both = regrade(unclear.clone());
        assert!(both.starts_with(&new) && both.ends_with(&unclear), "{both}");
        assert_eq!(regrade(both.clone()), both);
    }
    folder.write("notes/bob.txt", "My own notes on Bob");
    folder.run(&format!("{GRADE} --each class/bob")).assert_refused(&["bob.txt", "--force"]);
}

/// Starts grading a class in which Bob's build waits for the file `gate/open`, and returns once Ann has her mark.
fn start(folder: &Folder, wrapper: &str) -> Child {
    let wait = format!(
        "--build=sh -c 'while [ -e wait -a ! -e $0/open ]; do sleep 0.05; done' {}",
        folder.path("gate").display()
    );
    let mut command = Command::new(wrapper);
    command.arg(BINARY).args(GRADE.split(' ')).args([&wait, "--jobs=1", "--each", "class/ann", "class/bob"]);
    command.current_dir(folder.path("")).env("TMPDIR", folder.path("tmp")).env("XDG_CACHE_HOME", folder.path("cache"));
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    let is_resumed = folder.path("gate/open").exists() && folder.path("gate/unchanged").exists();
    assert_eq!(line, format!("[1/2] class/ann: passed, 100{}\n", if is_resumed { " (graded before)" } else { "" }));
    child
}

fn waiting_class() -> Folder {
    let folder = Folder::new();
    ["class/ann", "class/bob"].iter().for_each(|name| hand_in(&folder, name, true));
    ["gate", "tmp"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    folder.write("class/bob/wait", "");
    folder
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

#[test]
fn a_stopped_run_keeps_its_marks_and_the_same_command_carries_on() {
    for name in ["INT", "TERM", "HUP", "KILL"] {
        let folder = waiting_class();
        let child = start(&folder, "env");
        signal(&child, name);
        assert_eq!(child.wait_with_output().unwrap().status.code(), (name != "KILL").then_some(130));
        assert_eq!(ends(&folder.read("marks.csv"), ',')[1..], ["class/ann passed 100 "]);
        assert!(folder.read("notes/ann.txt").contains("Score: 100"));

        folder.write("gate/open", "");
        folder.write(if name == "TERM" { "class/ann/handed-in-again" } else { "gate/unchanged" }, "");
        let output = start(&folder, "env").wait_with_output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().ends_with("2 of 2 submissions passed.\n"));
        assert_eq!(folder.read("marks.csv").lines().count(), 3);
        for left in ["tmp", "cache/dicerace/unfinished"] {
            assert_eq!(fs::read_dir(folder.path(left)).unwrap().count(), 0, "{name}: {left}");
        }
    }
}

#[test]
fn a_hang_up_does_not_stop_a_run_under_nohup() {
    let folder = waiting_class();
    let child = start(&folder, "nohup");
    signal(&child, "HUP");
    folder.write("gate/open", "");
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(0));
}
