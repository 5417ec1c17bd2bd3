//! Every option that writes a file.

use std::fs;

use crate::common::Folder;

/// Each way to write a file, with `{}` for its path, and a name that suits it.
const WRITERS: [(&str, &str); 10] = [
    ("show game.toml --output {}", "copy.toml"),
    ("show game.toml --json --output {}", "about.json"),
    ("show game.toml --svg --output {}", "board.svg"),
    ("table game.toml --output {}", "table.csv"),
    ("analyze game.toml --report {}", "report.html"),
    ("play game.toml --seed 1 --save {}", "save.json"),
    ("grade game.toml --table ann/moves.csv --gradescope {}", "results.json"),
    ("grade game.toml --each ann --table moves.csv --csv {}", "marks.csv"),
    ("handout game.toml --output {}", "handout.md"),
    ("schema --output {}", "schema.json"),
];

fn folder() -> Folder {
    let folder = Folder::with_rules("[board]\ngoal = 9\n");
    fs::create_dir(folder.path("ann")).unwrap();
    folder.write("ann/moves.csv", folder.run("table game.toml").stdout);
    folder
}

#[track_caller]
fn write(folder: &Folder, writer: &str, name: &str) -> String {
    let run = folder.run(&writer.replace("{}", name));
    assert_eq!(run.status, Some(0), "{writer} to {name}: {run:?}");
    folder.read(name)
}

#[track_caller]
fn assert_kept(folder: &Folder, writer: &str, name: &str) {
    let before = folder.read(name);
    let run = folder.run(&writer.replace("{}", name));
    assert!(run.status == Some(2) && run.stderr.contains("left as it is"), "{writer} to {name}: {run:?}");
    assert_eq!(folder.read(name), before);
}

#[test]
fn what_dicerace_did_not_write_is_replaced_only_by_force() {
    let folder = folder();
    let drawing = "<svg xmlns='http://www.w3.org/2000/svg'/>";
    for (writer, name) in WRITERS {
        for foreign in [drawing, "<!doctype html>", "name,mark\nAnn,7\n", "{\"score\": 1}", "[board]\ngoal = 5", "x"] {
            folder.write(name, foreign);
            assert_kept(&folder, writer, name);
        }
        let own = write(&folder, &format!("{writer} --force"), name);
        folder.write(name, "");
        assert_eq!(write(&folder, writer, name), own);
    }
}

#[test]
fn an_output_that_can_be_made_again_is_replaced_until_somebody_changes_it() {
    let folder = folder();
    for (writer, name) in [WRITERS[1], WRITERS[2], WRITERS[3], WRITERS[4], WRITERS[6], WRITERS[8], WRITERS[9]] {
        let first = write(&folder, writer, name);
        assert_eq!(write(&folder, writer, name), first);
        folder.write(name, first + "\nmine");
        assert_kept(&folder, writer, name);
    }
    assert_ne!(write(&folder, "table goose -o {}", "out"), write(&folder, "table hundred -o {}", "out"));
    assert_kept(&folder, "show goose --svg -o {}", "out");
}

#[test]
fn rules_and_saves_are_work_from_the_start() {
    let folder = folder();
    for (first, second) in [
        ("invent --minutes 5 --seed 1 -o {}", "invent --minutes 5 --seed 2 -o {}"),
        ("show hundred --set goal=50 -o {}", "show goose -o {}"),
        ("play goose --seed 1 --save {}", "play hundred --auto --save {}"),
        ("play goose --seed 1 --auto --save {}", "play goose --seed 1 --save {}"),
    ] {
        folder.write("work", "");
        let before = write(&folder, first, "work");
        assert_kept(&folder, second, "work");
        assert_ne!(write(&folder, &format!("{second} --force"), "work"), before);
    }
}

#[test]
fn a_draft_that_a_killed_run_left_is_cleared() {
    let folder = folder();
    let [abandoned, busy] = [".dicerace-draft-a", ".dicerace-draft-b"].map(|name| folder.path(name));
    let (_, lock) = (fs::write(&abandoned, "half"), fs::File::create(&busy).unwrap());
    lock.lock().unwrap();
    write(&folder, WRITERS[3].0, WRITERS[3].1);
    assert!(!abandoned.exists() && busy.exists());
}

#[test]
fn no_output_replaces_an_input() {
    let folder = folder();
    fs::hard_link(folder.path("game.toml"), folder.path("twin")).unwrap();
    for (writer, _) in &WRITERS[1..9] {
        for input in ["game.toml", "ann/../game.toml", "twin"] {
            assert_kept(&folder, &format!("{writer} --force"), input);
        }
    }
    assert_kept(&folder, "show game.toml --set goal=5 --output {}", "game.toml");
    assert_kept(&folder, "show goose --output {}", "game.toml");
    // An empty file holds no work, so only being an input protects it.
    folder.write("ann/moves.csv", "");
    assert_kept(&folder, WRITERS[6].0, "ann/moves.csv");
    assert_kept(&folder, WRITERS[7].0, "ann/moves.csv");
}

#[test]
fn a_path_that_cannot_be_right_is_refused() {
    let folder = folder();
    for (writer, _) in WRITERS {
        for (path, cause) in [("ann", "it is a folder"), ("bob/x", "no folder bob"), ("bob/", "not name a file")] {
            folder.run(&writer.replace("{}", path)).assert_refused(&[cause]);
        }
        if !writer.contains("--save") {
            folder.run(&writer.replace("{}", "x.PDF")).assert_refused(&["not as .pdf", "name it x."]);
            assert!(!folder.path("x.PDF").exists());
        }
    }
}

#[test]
fn output_is_what_would_have_been_printed() {
    let folder = folder();
    for command in ["show goose", "show goose --svg", "show goose --json", "table goose", "table goose --cover"] {
        folder.write("out", "");
        assert_eq!(write(&folder, &format!("{command} -o {{}}"), "out"), folder.run(command).stdout);
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;
    use crate::common::BINARY;

    #[test]
    fn a_link_is_followed_even_if_it_dangles() {
        let folder = folder();
        for (writer, name) in WRITERS {
            let link = format!("ann/{name}");
            symlink(format!("../{name}"), folder.path(&link)).unwrap();
            assert_eq!(write(&folder, writer, &link), folder.read(name));
            assert!(folder.path(&link).is_symlink());
        }
        symlink("loop", folder.path("loop")).unwrap();
        folder.run("table game.toml --output loop").assert_refused(&["loop"]);
    }

    #[test]
    fn an_open_stream_is_added_to() {
        let folder = folder();
        let results = write(&folder, WRITERS[6].0, "results.json");
        for ending in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log", "/dev/stdout | cat >> log"] {
            folder.write("log", "earlier\n");
            let line = format!("\"$0\" {}", WRITERS[6].0.replace("{}", ending));
            Command::new("sh").args(["-c", &line, BINARY]).current_dir(folder.path("")).output().unwrap();
            assert!(folder.read("log").starts_with(&format!("earlier\n{results}")), "{ending}");
        }
    }

    #[test]
    fn ctrl_c_leaves_no_temporary_file() {
        for lines in 3..13 {
            let folder = Folder::new();
            let args = ["play", "--auto", "--strategy", "step", "--save", "s.json"];
            let mut child = folder.command(&args).spawn().unwrap();
            let mut said = BufReader::new(child.stdout.take().unwrap()).lines();
            said.nth(lines).unwrap().unwrap();
            Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
            assert_eq!(child.wait().unwrap().code(), Some(130));
            let left: Vec<_> = fs::read_dir(folder.path("")).unwrap().map(|file| file.unwrap().file_name()).collect();
            assert_eq!(left, ["s.json"]);
        }
    }

    #[test]
    fn a_verdict_outlasts_a_closed_pipe() {
        let folder = Folder::with_rules("[board]\ngoal = 9\n[[actions]]\nname = 'wait'\nmove = 0");
        for (args, status) in
            [(&["check", "game.toml"][..], 1), (&["check", "game.toml", "--json"], 1), (&["games"], 0)]
        {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            assert_eq!(folder.command(args).stdout(writer).status().unwrap().code(), Some(status));
        }
    }
}
