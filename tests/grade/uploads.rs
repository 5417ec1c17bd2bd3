//! Marks and feedback for Moodle and Canvas, read back by the rules that their importers follow.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;

use crate::common::{Folder, Run};
use crate::parts::SHOTS;

const WORKSHEET: &str = "\u{feff}Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 71,Ann Lee,ann@example.org,\"Submitted, late\",,20.00,Yes,-,
Participant 72,Zoë O_Neil,zoe@example.org,Submitted,,20.00,Yes,-,=See me
Participant 73,Cy Tan,cy@example.org,Submitted,,20.00,Yes,-,
Participant 74,Di Ray,di@example.org,No submission,7.00,20.00,Yes,-,
";
const EXPORT: &str =
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (900),Shots and Lattés lab (901),Current Score\r
,,,,,,Manual Posting,\r
    Points Possible,,,,,10.00,50.00,(read only)\r
\"Lee, Ann\",171,s1,ann,A,9.00,,90.00\r
\"Ray, Bo\",172,s2,bo,A,EX,,\r
\"Tan, Cy\",173,s3,cy,A,,EX,\r
";

/// A class whose files have these names. The first is right, the second has lost 6 of 20 marks, and the third is as given.
fn class(names: [&str; 3], third: &str) -> Folder {
    let folder = Folder::new();
    let parts = "class = { name = 'ShotsAndLattes', marks = 14 }\nlocation = { name = 'getLocation', marks = 6 }";
    folder
        .write("lab.toml", format!("assignment = 1\ngame = 'shots-and-lattes'\nlanguage = 'python'\n[parts]\n{parts}"));
    for (name, text) in names.into_iter().zip([SHOTS, &SHOTS.replace("get_location", "place"), third]) {
        let path = folder.path("class").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn moodle_class() -> Folder {
    let names =
        ["Ann Lee_71", "Zoë O Neil_72", "Cy Tan_73"].map(|owner| format!("{owner}_assignsubmission_file/lab.py"));
    class(names.each_ref().map(String::as_str), "import no_such_module\nclass ShotsAndLattes: pass")
}

fn grade(folder: &Folder, gradebook: &str, options: &str) -> Run {
    folder.write("book.csv", gradebook);
    folder.run(&format!("grade lab.toml --each class --gradebook book.csv --timeout 60 {options}"))
}

fn feedback(folder: &Folder) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(File::open(folder.path("upload/feedback.zip")).unwrap()).unwrap();
    let count = zip.len();
    let entry = |index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().to_string(), text)
    };
    (0..count).map(entry).collect()
}

/// Moodle splits a folder's name at its first four underscores, into a name, the participant, and a plugin's type and name.
fn moodle_files(folder: &Folder) -> BTreeMap<u32, String> {
    let participant = |(path, text): (String, String)| {
        let words: Vec<&str> = path.split('/').next().unwrap().splitn(5, '_').collect();
        assert_eq!(words[2..], ["assignsubmission", "file", ""], "{path}");
        (words[1].parse().unwrap(), text)
    };
    feedback(folder).into_iter().map(participant).collect()
}

#[test]
fn moodles_worksheet_gains_only_its_marks() {
    let folder = moodle_class();
    let run = grade(&folder, WORKSHEET, "");
    let marked = WORKSHEET
        .replace("late\",,", "late\",20.00,")
        .replace("zoe@example.org,Submitted,", "zoe@example.org,Submitted,14.00");
    assert_eq!(folder.read("upload/marks.csv"), marked, "{run:?}");
    assert_eq!(folder.read("book.csv"), WORKSHEET);
    assert!(run.stderr.contains("Cy Tan_73 has no grade"), "{run:?}");
    let files = moodle_files(&folder);
    assert_eq!(Vec::from_iter(files.keys().copied()), [71, 72]);
    assert!(files[&72].contains("Score: 14 of 20") && files[&72].contains("`place(self, player)`"), "{}", files[&72]);

    folder.write("upload/marks.csv", marked.replace("14.00", "15.00"));
    grade(&folder, WORKSHEET, "").assert_refused(&["marks.csv", "--force"]);
}

#[test]
fn a_worksheet_in_another_language_keeps_its_decimal_commas() {
    let folder = moodle_class();
    let german = "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert\nTeilnehmer/in72;Zoë O Neil;Abgegeben;;15,00;-\n";
    grade(&folder, german, "");
    assert_eq!(folder.read("upload/marks.csv"), german.replace(";;", ";10,50;"));
}

#[test]
fn a_groups_number_is_not_taken_for_a_participants() {
    let names = ["Owls_71", "Bats_72", "Cats_9"].map(|owner| format!("{owner}_assignsubmission_file/lab.py"));
    let folder = class(names.each_ref().map(String::as_str), SHOTS);
    let sheet = |marks: [&str; 4]| {
        let rows =
            [(71, "Ann", "Bats"), (72, "Bo", "Owls"), (73, "Cy", "Owls"), (9, "Di", "Dogs")].into_iter().zip(marks);
        let rows =
            rows.map(|((id, name, group), mark)| format!("Participant {id},{name},Submitted,{group},{mark},20.00\n"));
        format!("Identifier,Full name,Status,Group,Grade,Maximum Grade\n{}", String::from_iter(rows))
    };
    let run = grade(&folder, &sheet([""; 4]), "");
    assert_eq!(folder.read("upload/marks.csv"), sheet(["14.00", "20.00", "20.00", ""]));
    assert!(run.stderr.contains("Cats_9 has no row"), "{run:?}");
    let files = moodle_files(&folder);
    assert!(files.len() == 3 && files[&71].contains("for Bats") && files[&73].contains("for Owls"), "{files:?}");
}

#[test]
fn an_export_from_canvas_is_filled_in_by_id_and_keeps_what_it_has() {
    let folder = class(["leeann_171_9001_lab.py", "raybo_LATE_172_9002_lab-1.py", "tancy_173_9003_lab_2_3.py"], SHOTS);
    let run = grade(&folder, EXPORT, "");
    assert_eq!(
        folder.read("upload/marks.csv"),
        EXPORT.replace("9.00,,", "9.00,50.00,").replace("A,EX,,", "A,EX,35.00,"),
        "{run:?}"
    );
    assert!(run.stderr.contains("keeps the gradebook's EX"), "{run:?}");
    // Canvas takes the first two numbers in a name for the student and for a file that they handed in.
    let numbers = |name: &String| name.split('_').filter_map(|word| word.parse().ok()).take(2).collect::<Vec<u32>>();
    assert_eq!(Vec::from_iter(feedback(&folder).keys().map(numbers)), [[171, 9001], [172, 9002], [173, 9003]]);

    let renamed = EXPORT.replace("Shots and Lattés lab", "Lab 3");
    grade(&folder, &renamed, "").assert_refused(&["--column", "`Essay (900)` or `Lab 3 (901)`"]);
    assert_eq!(grade(&folder, &renamed, "--column essay").status, Some(1));
    assert!(folder.read("upload/marks.csv").contains("cy,A,10.00,EX"));
}

#[test]
fn the_gradebook_of_another_class_is_refused_before_any_work() {
    let folder = moodle_class();
    grade(&folder, EXPORT, "").assert_refused(&["it is from Canvas, and the submissions are from Moodle"]);
    grade(&folder, &WORKSHEET.replace("Participant 7", "Participant 8"), "")
        .assert_refused(&["none of these students"]);
    grade(&folder, &WORKSHEET.replace("20.00", "Poor"), "").assert_refused(&["graded in points"]);
    grade(&folder, "name,mark\nAnn,\n", "").assert_refused(&["neither Moodle's"]);
    assert!(!folder.path("upload").exists());
}
