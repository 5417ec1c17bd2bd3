//! `grade --each`.

use std::fs;

use crate::common::{Folder, Run};
use crate::pupil;

/// A class whose build joins each submission's `.txt` files into the pupil's habits.
fn grade(submissions: &[(&str, Option<&str>)], options: &[&str]) -> (Folder, Run) {
    let folder = Folder::new();
    for (name, habits) in submissions {
        fs::create_dir(folder.path(name)).unwrap();
        habits.iter().for_each(|habits| folder.write(&format!("{name}/work.txt"), habits));
    }
    let limits = ["grade", "hundred", "--timeout=60", "--time-limit=600", "--max-moves=6000", "--csv=marks.csv"];
    let names: Vec<&str> = submissions.iter().map(|(name, _)| *name).collect();
    let args =
        [&limits, options, &["--build", "cp *.txt draft && mv draft habits", "--each"], &names, &["--", pupil()]]
            .concat();
    let run = folder.run_with(&args, "");
    (folder, run)
}

#[test]
fn each_submission_gets_a_row_whatever_becomes_of_the_others() {
    let class =
        [("right", Some("")), ("empty", None), ("=wrong", Some("reports-throw")), ("own words", Some("no-numbers"))];
    let (folder, run) = grade(&class, &[]);
    assert_eq!(run.status, Some(1), "{run:?}");
    assert!(run.stdout.ends_with("1 of 4 submissions passed.\n") && run.stderr.contains("[4/4]"), "{run:?}");
    let marks = folder.read("marks.csv");
    let rows: Vec<&str> = marks.lines().collect();
    let openings = [
        "submission,status,score,moves,plain moves,",
        "right,passed,100,",
        "empty,build failed,0,0,,",
        "'=wrong,failed,9",
        "own words,ungraded,,,",
    ];
    assert!(rows.len() == 5 && rows.iter().zip(openings).all(|(row, opening)| row.starts_with(opening)), "{marks}");
    assert!(rows[2].contains("*.txt") && rows[3].contains("which is the throw"), "{marks}");
}

#[test]
fn a_class_that_passes_has_status_0_and_whole_reports_in_json() {
    let (_, run) = grade(&[("a", Some("")), ("b", Some("shouts"))], &["--json", "--jobs=1"]);
    let class = run.json();
    assert_eq!((run.status, &class["passed"]), (Some(0), &true.into()));
    assert!(class["submissions"][1]["submission"] == "b" && class["submissions"][1]["checks"][0]["status"] == "passed");
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let folder = Folder::new();
    folder.write("marks.csv", "old");
    folder.run("grade hundred --csv marks.csv --each nobody -- true").assert_refused(&["nobody"]);
    folder.run_with(&["grade", "hundred", "--build", "make > log", "--", "true"], "").assert_refused(&["sh -c"]);
    assert_eq!(folder.read("marks.csv"), "old");
}

#[test]
fn a_build_that_hangs_is_a_failed_check() {
    let run = Folder::new()
        .run_with(&["grade", "hundred", "--json", "--build=sleep 600", "--build-timeout=0.2", "--", "true"], "");
    crate::assert_fails(&run, &["building"], "did not finish");
}

#[test]
fn a_build_expands_stars_and_a_missing_tool_is_no_fault_of_the_student() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("a[1]/src/deep")).unwrap();
    folder.write("a[1]/src/deep/-moves.txt", folder.run("table hundred").stdout);
    folder.write("a[1]/src/.hidden.txt", "");
    let grade =
        |build| folder.run_with(&["grade", "hundred", "--each=a[1]", "--table=moves.csv", "--build", build], "");
    assert_eq!(grade("cp **/*.txt moves.csv").status, Some(0));
    assert!(grade("no-such-compiler *.c").stdout.contains("ungraded"));
}

#[test]
fn a_build_is_made_in_a_copy() {
    let folder = Folder::new();
    fs::create_dir(folder.path("ann")).unwrap();
    for (prefix, options) in [("", &[][..]), ("ann/", &["--each=ann"]), ("ann/", &["--submission=ann"])] {
        folder.write(&format!("{prefix}all.txt"), folder.run("table hundred").stdout);
        folder.write(&format!("{prefix}moves.csv"), "my notes");
        let line = ["grade", "hundred", "--table=moves.csv", "--build=cp all.txt moves.csv"];
        assert_eq!(folder.run_with(&[&line, options].concat(), "").status, Some(0), "{options:?}");
        assert_eq!(folder.read(&format!("{prefix}moves.csv")), "my notes");
    }
}

#[test]
fn how_well_a_program_does_never_makes_it_the_one_that_is_graded() {
    let right = include_str!("../../examples/grading/python/game.py");
    let wrong = &right.replace("square - 2 * movement", "square - movement");
    let grade = |files: [(&str, &str); 2]| {
        let folder = Folder::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder.run("grade hundred --json --timeout=60 --time-limit=600 --max-moves=6000 --submission .")
    };
    crate::assert_fails(&grade([("game.py", wrong), ("lecture_demo.py", right)]), &["rule setback"], "");
    grade([("game.py", &format!("{right}\nif")), ("lecture_demo.py", right)])
        .assert_refused(&["`game.py`", "SyntaxError"]);
    grade([("game.py", "if"), ("lecture_demo.py", right)]).assert_refused(&["`game.py`", "SyntaxError"]);
    grade([("lab3.py", wrong), ("hundred_demo.py", right)]).assert_refused(&["which program is meant", "`lab3.py`"]);
    crate::assert_passes(&grade([("main.py", "print('Hi')"), ("lab3.py", right)]));
}

#[test]
fn a_teachers_slip_costs_no_student_a_mark() {
    let folder = Folder::new();
    fs::create_dir(folder.path("ann")).unwrap();
    ["ann/game.c", "harness.c"].iter().for_each(|name| folder.write(name, ""));
    for (build, words) in [("sh -c 'no-such-compiler game.c'", "lacks"), ("cp harness.c moves.csv", "`harness.c`")] {
        let run = folder.run_with(&["grade", "hundred", "--each=ann", "--table=moves.csv", "--build", build], "");
        assert!(run.stdout.contains("ungraded") && run.stdout.contains(words), "{run:?}");
    }
    let table = format!("--table={}", folder.path("ann/moves.csv").display());
    folder.run_with(&["grade", "hundred", "--each=ann", &table], "").assert_refused(&["the same file for everyone"]);
}

#[test]
fn loose_programs_are_not_taken_for_one_students() {
    let folder = Folder::new();
    [("ann.py", "print(1)"), ("bo.py", "print(2)"), ("cy.c", "int roll;")]
        .iter()
        .for_each(|(name, text)| folder.write(name, text));
    folder.run("grade hundred --each .").assert_refused(&["`ann.py`", "one student or two"]);
}
