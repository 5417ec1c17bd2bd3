//! `grade --each` on a class as it is downloaded. Other languages than Rust are left to .ci/grade-languages.

use std::fs;
use std::io::{Cursor, Write};
use std::sync::LazyLock;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::{Folder, Run};

static TABLE: LazyLock<String> = LazyLock::new(|| {
    let whole = crate::common::run("table hundred").stdout;
    let rows = whole.lines().map(|row| row.split(',').collect::<Vec<_>>());
    rows.map(|row| format!("{},{},{}\n", row[0], row[2], row[4])).collect()
});
static RIGHT: LazyLock<&[u8]> = LazyLock::new(|| TABLE.as_bytes());
static WRONG: LazyLock<&[u8]> = LazyLock::new(|| TABLE.replace("\n33,2,40\n", "\n33,2,35\n").leak().as_bytes());

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn write_all(folder: &Folder, files: &[(&str, &[u8])]) {
    for (name, contents) in files {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.write(name, contents);
    }
}

fn grade_tables(download: &[(&str, &[u8])], options: &str) -> (Folder, Run) {
    let folder = Folder::new();
    folder.write("class.zip", zipped(download));
    let run = folder.run(&format!("grade hundred --table moves.csv --each class.zip {options}"));
    (folder, run)
}

/// Each submission's name, id and status.
fn rows(run: &Run) -> Vec<String> {
    let row = |one: &serde_json::Value| ["name", "id", "status"].map(|field| one[field].as_str().unwrap()).join("|");
    run.json()["submissions"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn moodle_downloads_are_grouped_by_student() {
    let inner = zipped(&[("hw\\moves.csv", *WRONG), ("__MACOSX/hw/._moves.csv", b"")]);
    let download: [(&str, &[u8]); 5] = [
        ("Ann Lee_7_assignsubmission_file_/moves.csv", *RIGHT),
        ("Ann Lee_7_assignsubmission_onlinetext_/onlinetext.html", b"<p>Done"),
        ("Ann Lee_8_assignsubmission_file/hw.zip", &inner),
        ("Bo_9_assignsubmission_file_moves.csv", *RIGHT),
        ("Zoë_10_assignsubmission_onlinetext/onlinetext.html", b"<p>Sorry"),
    ];
    let expected = ["Ann Lee|7|passed", "Ann Lee|8|failed", "Bo|9|passed", "Zoë|10|ungraded"];
    assert_eq!(rows(&grade_tables(&download, "--json").1), expected);

    let unzipped = Folder::new();
    write_all(&unzipped, &download);
    assert_eq!(rows(&unzipped.run("grade hundred --table moves.csv --json --each .")), expected);
}

#[test]
fn canvas_downloads_are_grouped_by_student() {
    let download: [(&str, &[u8]); 3] =
        [("leeann_7_900_moves-1.csv", *RIGHT), ("leeann_7_901_notes.txt", b""), ("wubo_LATE_8_902_moves.csv", *WRONG)];
    let run = grade_tables(&download, "--json").1;
    assert_eq!(rows(&run), ["leeann|7|passed", "wubo|8|failed"]);
    assert_eq!(run.json()["submissions"][1]["late"], true);
}

/// Asserts the rows of a download: zipped, unzipped, and given file by file.
#[track_caller]
fn assert_rows(download: &[(&str, &[u8])], expected: &[&str]) {
    let (folder, run) = grade_tables(download, "--json");
    assert_eq!(
        (rows(&run), run.stderr.contains("warning")),
        (expected.iter().map(|row| row.to_string()).collect(), false)
    );
    let unzipped = "gradebook_2026_101_Lab_2026-10-09-12-00-00";
    for (name, contents) in download {
        write_all(&folder, &[(&format!("{unzipped}/{name}"), contents)]);
    }
    fs::rename(folder.path("class.zip"), folder.path(&format!("{unzipped}.zip"))).unwrap();
    let files = download.iter().map(|(name, _)| format!("{unzipped}/{}", name.split('/').next().unwrap()));
    for paths in [vec![unzipped.to_owned()], vec![format!("{unzipped}.zip")], files.collect()] {
        let mut args = vec!["grade", "hundred", "--table=moves.csv", "--json", "--each"];
        args.extend(paths.iter().map(String::as_str));
        assert_eq!(rows(&folder.run_with(&args, "")), expected, "{paths:?}");
    }
}

#[test]
fn blackboard_downloads_give_each_student_their_latest_attempt() {
    let receipt = b"Name: Cy Ng (c_ng)\n\nFiles:\n\tOriginal filename: moves.csv\n\tFilename: f00d.csv\n";
    let download: [(&str, &[u8]); 7] = [
        ("Lab_3_1001_attempt_2026-09-30-23-00-00_moves.csv", *WRONG),
        ("Lab_3_1001_attempt_2026-10-01-09-00-00_moves (1).csv", *RIGHT),
        ("Lab_3_bo_wu_attempt_2026-10-01-09-00-00_moves.csv", *RIGHT),
        ("Lab_3_bo_wu_attempt_2026-10-01-09-00-01.txt", b""),
        ("Lab_3_bo_wu_attempt_2026-10-01-09-00-01_hw.zip", &zipped(&[("hw/moves.csv", *WRONG)])),
        ("Lab_3_c_ng_attempt_2026-10-01-09-00-00.txt", receipt),
        ("f00d.csv", *RIGHT),
    ];
    assert_rows(&download, &["1001|1001|passed", "bo_wu|bo_wu|failed", "Cy Ng|c_ng|passed"]);
}

#[test]
fn brightspace_downloads_give_each_student_their_latest_attempt() {
    let attempts = [
        ("12340-67890 - Ann Lee - Oct 1, 2026 1200 PM", *RIGHT),
        ("12340-67890 - Ann Lee - Oct 1, 2026 905 AM", *WRONG),
        ("12341-67890 - Ann Lee - Oct 1, 2026 1205 AM", *WRONG),
        ("12341-67890 - Ann Lee - Sep 30, 2026 1159 PM", *RIGHT),
        ("12342-67890 - Bo - 1 oktober 2026 1400", *RIGHT),
        ("12343-67890 - Cy - 1 oktober 2026 1400", *RIGHT),
        ("12343-67890 - Cy - 30 mei 2026 1400", *RIGHT),
    ];
    for separator in ["/", " - "] {
        let names = attempts.map(|(name, _)| format!("{name}{separator}moves.csv"));
        let mut download: Vec<_> = names.iter().zip(attempts).map(|(name, (_, table))| (&**name, table)).collect();
        download.push(("index.html", b"<html>"));
        assert_rows(
            &download,
            &["Ann Lee|12340|passed", "Ann Lee|12341|failed", "Bo|12342|passed", "Cy|12343|ungraded"],
        );
    }
}

#[test]
fn canvas_files_get_back_their_names_and_groups_keep_theirs() {
    let download: [(&str, &[u8]); 3] = [
        ("leeann_7_900_moves-0b9e7c1a-52d4-4f6e-9a3b-5c1d2e3f4a5b.csv", *RIGHT),
        ("team_3_71_901_moves-7.csv", *RIGHT),
        ("team_4_LATE_72_902_moves.csv", *WRONG),
    ];
    assert_rows(&download, &["leeann|7|passed", "team_3|71|passed", "team_4|72|failed"]);
    assert_rows(&download[..1], &["leeann|7|passed"]);
}

#[test]
fn a_number_that_the_student_gave_a_file_stays() {
    let folder = Folder::new();
    let download: [(&str, &[u8]); 2] =
        [("Ann_7_assignsubmission_file_moves-2.csv", *RIGHT), ("wubo_8_900_moves-2-1.csv", *RIGHT)];
    folder.write("class.zip", zipped(&download));
    let run = folder.run("grade hundred --json --table moves-2.csv --each class.zip");
    assert_eq!(rows(&run), ["Ann|7|passed", "wubo|8|passed"]);

    let main = b"fn main() { compile_error!(include_str!(\"rules-2.txt\")); }";
    folder.write("class.zip", zipped(&[("wubo_8_900_main-1.rs", main), ("wubo_8_901_rules-2-1.txt", b"it was found")]));
    let run = folder.run("grade hundred --json --build-timeout 600 --each class.zip");
    assert!(run.stdout.contains("error: it was found"), "{run:?}");
}

#[test]
fn a_name_may_begin_with_a_dot() {
    let moodle: [(&str, &[u8]); 2] =
        [(". Ann_7_assignsubmission_file/moves.csv", *RIGHT), (".Bo_8_assignsubmission_file_moves.csv", *WRONG)];
    assert_rows(&moodle, &[". Ann|7|passed", ".Bo|8|failed"]);
    let plain: [(&str, &[u8]); 5] = [
        (".ann/moves.csv", *RIGHT),
        (".bo.zip", &zipped(&[("moves.csv", *WRONG)])),
        ("._cy.zip", b""),
        (".git/config", b""),
        ("cy/moves.csv", *RIGHT),
    ];
    assert_eq!(rows(&grade_tables(&plain, "--json").1), [".ann||passed", ".bo||failed", "cy||passed"]);
}

#[test]
fn a_bad_file_in_the_download_costs_only_its_own_student() {
    let long = format!("Ann_1_assignsubmission_file/{}.txt", "a".repeat(300));
    let flat = format!("{}_5_assignsubmission_file_moves.csv", "E".repeat(300));
    let mut download = zipped(&[
        (&long, b""),
        ("Bo_2_assignsubmission_file/hw", b""),
        ("Bo_2_assignsubmission_file/hw/moves.csv", *RIGHT),
        ("Di_4_assignsubmission_file/moves.csv", *RIGHT),
        (&flat, *RIGHT),
        ("Cy_3_assignsubmission_file/moves.csv", *RIGHT),
    ]);
    // The checksum of the last file, in the directory at the end of the zip.
    let entry = download.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    download[entry + 16] ^= 1;
    let folder = Folder::new();
    folder.write("class.zip", download);
    let run = folder.run("grade hundred --json --table moves.csv --each class.zip");
    let last = format!("{}|5|passed", "E".repeat(300));
    assert_eq!(rows(&run), ["Ann|1|ungraded", "Bo|2|ungraded", "Cy|3|ungraded", "Di|4|passed", &last]);
    for (index, words) in ["name too long", "`hw` is both a file and a folder", "checksum"].iter().enumerate() {
        assert!(run.json()["submissions"][index]["error"].as_str().unwrap().contains(words), "{run:?}");
    }
}

#[test]
fn a_layout_in_doubt_is_refused() {
    const MAIN: &[u8] = b"class Game { public static void main(String[] args) {} }";
    type Download<'d> = &'d [(&'d str, &'d [u8])];
    let cases: [(Download<'_>, &[&str]); 3] = [
        (
            &[("lab_3_1001_moves.csv", *RIGHT), ("lab_3_1002_moves.csv", *WRONG)],
            &["`lab_3_1002_moves.csv`", "a folder"],
        ),
        (&[("ann_Game.java", MAIN), ("ann_Utils.java", b""), ("bo_Game.java", MAIN)], &["`bo_Game.java`", "a folder"]),
        (
            &[("1-20 - Ann - Oct 1, 2026 100 PM/a", b""), ("1-21 - Ann - Oct 8, 2026 100 PM/a", b"")],
            &["`Ann`", "one assignment at a time"],
        ),
    ];
    for (download, words) in cases {
        grade_tables(download, "").1.assert_refused(words);
    }

    let section: [(&str, &[u8]); 2] = [("ann_7_900_moves.csv", *RIGHT), ("bo_8_901_moves.csv", *WRONG)];
    let folder = Folder::new();
    write_all(&folder, &[("all/old.zip", &zipped(&section)), ("all/new.zip", &zipped(&section))]);
    folder.run("grade hundred --each all/old.zip all/new.zip").assert_refused(&["`ann`", "old.zip", "new.zip"]);
    let run = folder.run("grade hundred --json --each all");
    assert!(rows(&run) == ["new||ungraded", "old||ungraded"] && run.stdout.contains("of 2 students"), "{run:?}");
}

#[test]
fn students_own_files_are_not_taken_for_a_download() {
    let folder = Folder::new();
    write_all(&folder, &[("ann/lab_1_2_moves.csv", *RIGHT), ("bo/lab_1_2_moves.csv", *WRONG)]);
    let run = folder.run("grade hundred --json --table lab_1_2_moves.csv --each ann bo");
    assert_eq!(rows(&run), ["ann||passed", "bo||failed"]);
}

#[test]
fn a_bad_zip_costs_only_its_own_student_and_stays_in_its_folder() {
    let outside = Folder::new();
    let (above, absolute) =
        (format!("../../../..{}", outside.path("a").display()), outside.path("b").display().to_string());
    let nested = (0..5).fold(RIGHT.to_vec(), |inner, _| zipped(&[("again.zip", &inner)]));
    // The directory at the end of this zip says that its file has 2 GiB.
    let mut huge = zipped(&[("moves.csv", *RIGHT)]);
    let entry = huge.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&(2u32 << 30).to_le_bytes());
    let download: [(&str, &[u8]); 4] = [
        ("a/work.zip", &zipped(&[("../moves.csv", *RIGHT), (&above, b"x"), (&absolute, b"x")])),
        ("b/work.zip", b"not a zip"),
        ("c/work.zip", &nested),
        ("d/work.zip", &huge),
    ];
    let run = grade_tables(&download, "--json").1;
    assert_eq!(rows(&run), ["a||passed", "b||ungraded", "c||ungraded", "d||ungraded"]);
    for (index, words) in [(1, "cannot open `work.zip`"), (2, "nested past the limit"), (3, "limit of 256 MiB")] {
        assert!(run.json()["submissions"][index]["error"].as_str().unwrap().contains(words), "{run:?}");
    }
    assert_eq!(fs::read_dir(outside.path("")).unwrap().count(), 0);
}

#[test]
fn the_sheet_suits_a_gradebook_and_a_spreadsheet() {
    let download: [(&str, &[u8]); 2] =
        [("Zoë_10_assignsubmission_file/moves.csv", *RIGHT), ("bad;=1+1_11_assignsubmission_file/moves.csv", *WRONG)];
    let marks = grade_tables(&download, "--csv marks.csv").0.read("marks.csv");
    let lines: Vec<&str> = marks.strip_prefix('\u{feff}').unwrap().lines().collect();
    assert!(lines[0].ends_with(",findings,not seen,name,id,late"), "{marks}");
    assert!(lines[1].starts_with("Zoë_10,passed,100,1200,") && lines[1].ends_with(",Zoë,10,"), "{marks}");
    assert!(marks.split([';', ',', '\n']).all(|cell| !cell.trim_start_matches('"').starts_with('=')), "{marks}");
}

#[test]
fn each_student_gets_feedback_that_replaces_only_feedback() {
    let download: [(&str, &[u8]); 3] = [("Ann/moves.csv", *WRONG), ("ann/moves.csv", *RIGHT), ("Bo/essay.txt", b"")];
    let (folder, _) = grade_tables(&download, "--feedback out");
    let feedback = folder.read("out/Ann.txt");
    assert!(feedback.contains("The rule: Boost. A square that ends in 5: go on 5 more."), "{feedback}");
    assert!(feedback.contains("From 33, a throw of 2 should end on 40") && feedback.contains("Score: 87.5 of 100"));
    assert!(folder.read("out/ann-2.txt").contains("Score: 100") && folder.read("out/Bo.txt").contains("no mark yet"));

    let again = "grade hundred --table moves.csv --each class.zip --feedback out";
    assert_eq!(folder.run(again).status, Some(1));
    folder.write("out/Bo.txt", "See me");
    folder.run(again).assert_refused(&["Bo.txt"]);
    folder.run("grade hundred --each class.zip --csv class.zip").assert_refused(&["class.zip"]);
    assert_eq!(folder.read("out/Bo.txt"), "See me");
}

#[test]
fn programs_are_found_and_what_cannot_start_is_ungraded() {
    let (folder, pupil) = (Folder::new(), include_bytes!("pupil.rs"));
    let files: [(&str, &[u8]); 6] = [
        ("class/ann/my game/final (2).rs", pupil),
        ("class/ann/my game/habits", b"reports-throw"),
        ("class/ann/tests/check.rs", b"fn main() { unfinished"),
        ("class/bo/main.rs", b"fn main() { unfinished }"),
        ("class/cy/essay.pdf", b"%PDF"),
        ("class/README.txt", b""),
    ];
    write_all(&folder, &files);
    let limits = "--timeout=60 --build-timeout=600 --time-limit=600 --max-moves=6000";
    let run = folder.run(&format!("grade hundred --each class --json --feedback class/feedback {limits}"));
    assert_eq!(rows(&run), ["ann||failed", "bo||ungraded", "cy||ungraded"]);
    assert!(folder.read("class/feedback/ann.txt").contains("which is the throw"));
    assert!(folder.read("class/feedback/bo.txt").contains("cannot find value `unfinished`"));
    assert!(folder.read("class/feedback/cy.txt").contains("`essay.pdf`") && run.stderr.contains("README.txt"));
    assert_eq!(fs::read_dir(folder.path("class/ann/my game")).unwrap().count(), 2);
}

#[test]
fn a_table_and_a_program_that_is_found_make_one_grade() {
    let folder = Folder::new();
    folder.write("hw.zip", zipped(&[("hw/game.rs", include_bytes!("pupil.rs")), ("hw/moves.csv", *WRONG)]));
    let limits = "--timeout 60 --time-limit 600 --build-timeout 600 --max-moves 6000";
    let run =
        folder.run(&format!("grade hundred --json --submission hw.zip --table moves.csv --find-program {limits}"));
    let report = crate::assert_fails(&run, &["rule boost"], "went to 35");
    assert!(crate::named(&report, "passed").contains(&"quitting".to_owned()), "{report:#}");
    folder.run("grade hundred --table moves.csv --find-program").assert_refused(&["--submission"]);
}
