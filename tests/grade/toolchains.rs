//! What each version of a toolchain is asked to do. Real ones are left to .ci/grade-languages.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::Folder;

const MAIN: &str = "public static void main(String[] args)";

/// Why a program has no mark, where every tool gives this version, and otherwise fails by printing its options.
fn reason(version: &str, files: &[(&str, &str)]) -> String {
    let (folder, tools) = (Folder::new(), Folder::new());
    let script = format!(
        "#!/bin/sh\ncase $1 in -*version) echo '{version}'; exit;; esac\nprintf 'given:'\n\
         for word; do case $word in -J*) ;; -*) printf ' %s' \"$word\";; esac; done\necho\nexit 1\n"
    );
    for tool in ["javac", "node", "python3", "cc", "c++", "cargo"] {
        tools.write(tool, &script);
        fs::set_permissions(tools.path(tool), fs::Permissions::from_mode(0o755)).unwrap();
    }
    fs::create_dir(folder.path("hw")).unwrap();
    files.iter().for_each(|(name, text)| folder.write(&format!("hw/{name}"), text));
    let mut command = folder.command(&["grade", "hundred", "--submission=hw", "--timeout=60", "--build-timeout=600"]);
    let output = command.env("PATH", tools.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_toolchain_that_is_too_old_gives_no_mark_and_says_so() {
    let java = |body: &str| format!("class Game {{ {MAIN} {{ {body} }} }}");
    let cases = [
        ("javac 11.0.24", "Game.java", java("switch (key) { case 1 -> go(); }"), "14"),
        ("javac 11.0.24", "Game.java", java("Pair p;") + "record Pair<A, B>(A a, B b) {}", "16"),
        ("javac 11.0.24", "Game.java", java("new Random().nextInt(1, 7);"), "17"),
        ("javac 17.0.15", "Game.java", "class Game { void main() {} }".to_owned(), "21"),
        ("javac 21.0.10", "Game.java", "void main() { IO.println(1); }".to_owned(), "23"),
        ("v12.22.9", "game.js", "const key = await ask();".to_owned(), "14.8"),
        ("v12.22.9", "game.js", "if (won) say(squares.at(-1));".to_owned(), "16.6"),
        ("Python 3.10.12", "game.py", "print(f\"at {me[\"square\"]}\")".to_owned(), "3.12"),
        ("11", "game.cpp", "#include <format>\nint main() {}".to_owned(), "13"),
    ];
    for (version, name, text, needed) in cases {
        let old = reason(version, &[(name, &text)]);
        assert!(old.contains("is too old") && old.contains(&format!("needs {needed} or later")), "{old}");
        let new = reason(needed, &[(name, &text)]);
        assert!(new.contains("given:"), "{new}");
    }
}

#[test]
fn what_only_looks_new_is_still_tried() {
    let java = format!("class Game {{ void main() {{}} {MAIN} {{ ThreadLocalRandom.current().nextInt(1, 7); }} }}");
    let cases: [(&str, &[(&str, &str)]); 3] = [
        ("javac 11.0.24", &[("Game.java", &java), ("GameTest.java", "record GameTest() {}")]),
        ("v12.22.9", &[("game.js", "class B { at(n) {} } async function go() { await new B().at(1); }")]),
        ("Python 3.10.12", &[("game.py", "print(f\"{{ {me['square']:{width}} {{\")")]),
    ];
    for (version, files) in cases {
        let reason = reason(version, files);
        assert!(reason.contains("given:"), "{reason}");
    }
}

#[test]
fn java_21_to_24_are_asked_for_their_previews() {
    for (version, is_preview) in [(21, true), (24, true), (25, false)] {
        let reason = reason(&format!("javac {version}"), &[("Game.java", "class Game { void main() {} }")]);
        assert_eq!(reason.contains(&format!("--enable-preview --source={version}")), is_preview, "{reason}");
    }
}

#[test]
fn c_may_have_slips_and_the_new_words_that_it_does_not_define() {
    let cases = [
        ("bool on = true;", " -Dbool=_Bool -Dtrue=1"),
        ("typedef int bool; bool on = true;", " -Dtrue=1"),
        ("typedef enum { false, true } bool;", ""),
        ("const int true = 1, false = 0;", ""),
    ];
    for (text, words) in cases {
        let reason = reason("14", &[("game.c", "#include \"game.h\"\nint main() {}"), ("game.h", text)]);
        assert!(reason.contains(&format!(" -x{words} -fpermissive ")), "{reason}");
    }
}

#[test]
fn cargo_fetches_nothing() {
    let reason = reason("", &[("Cargo.toml", "[package]\nname = \"game\""), ("main.rs", "fn main() {}")]);
    assert!(reason.contains(" --offline "), "{reason}");
}
