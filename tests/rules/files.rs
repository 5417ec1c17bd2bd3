//! Files as people save them, and as earlier versions wrote them.

use dicerace::{Game, Source};

use crate::common::{Folder, run};

const CAFE: &str = "name = \"Café – crème\"\n[board]\ngoal = 9\n[constants]\n\"côté\" = 2\n[[rules]]\nname = \"latté\"\non = [2]\nto = \"square + côté\"\n";

#[test]
fn every_encoding_plays_the_same() {
    let windows = CAFE.replace('\n', "\r\n");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let play = |bytes: &[u8]| Folder::with_rules(bytes).run("play game.toml --auto --dice 2,6").stdout;
    let clean = play(CAFE.as_bytes());
    assert!(clean.contains("Café – crème") && clean.contains("Latté! Player 1 goes forward to 4."), "{clean}");
    for bytes in [
        format!("\u{feff}{windows}").into_bytes(),
        CAFE.replace('\n', "\r").into_bytes(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{windows}"), u16::to_be_bytes),
        windows.chars().map(|character| if character == '–' { 0x96 } else { character as u8 }).collect(),
    ] {
        assert_eq!(play(&bytes), clean);
    }
}

#[test]
fn a_stray_byte_spoils_no_other_letter_and_is_told_in_one_line() {
    let stray =
        ["name = 'Château 🐸'\nabout = 'caf".as_bytes(), b"\xe9 \x96 ", "thé'\n[board]\ngoal = 9".as_bytes()].concat();
    for mark in ["", "\u{feff}"] {
        let shown = Folder::with_rules([mark.as_bytes(), &stray].concat()).run("show game.toml --json");
        assert_eq!([&shown.json()["name"], &shown.json()["about"]], ["Château 🐸", "café – thé"]);
        let note = "note: game.toml has bytes that are not UTF-8, first on line 2; they were read as Windows-1252\n";
        assert_eq!(shown.stderr, note);
    }
    assert_eq!(Folder::with_rules(format!("\u{feff}{CAFE}")).run("show game.toml").stderr, "");
}

#[test]
fn a_save_is_decoded_as_a_rules_file_is() {
    let folder = Folder::with_rules(CAFE);
    folder.typed("play game.toml --players Zoë --save save.json", "\n");
    let save = folder.read("save.json");
    let (head, tail) = save.split_once('ë').unwrap();
    let utf16 = Vec::from_iter(format!("\u{feff}{save}").encode_utf16().flat_map(u16::to_le_bytes));
    let clean = folder.run("play --resume save.json").stdout;
    assert!(clean.contains("Café – crème") && clean.contains("Zoë"), "{clean}");
    for (bytes, encoding) in [([head.as_bytes(), b"\xeb", tail.as_bytes()].concat(), "Windows-1252"), (utf16, "UTF-16")]
    {
        folder.write("other.json", bytes);
        folder.run("check other.json").assert_refused(&["is a saved game"]);
        let resumed = folder.run("play --resume other.json");
        assert_eq!(resumed.stdout, clean);
        assert_eq!(resumed.stderr.lines().filter(|line| line.ends_with(encoding)).count(), 1, "{}", resumed.stderr);
    }
}

#[test]
fn utf16_without_its_mark_is_refused_by_name() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(CAFE.encode_utf16().flat_map(order));
        let error = Game::load(Source::from_bytes("game.toml", &bytes), &[]).unwrap_err().to_string();
        assert!(error.contains("UTF-16 without a byte order mark: save it as UTF-8"), "{error}");
        Folder::with_rules(bytes).run("play --resume game.toml").assert_refused(&["UTF-16 without a byte order mark"]);
    }
}

#[test]
fn control_characters_never_come_out_raw() {
    let rules = "name = \"a\\u001b[2J\" # \u{9b}\n[board]\ngoal = 9\n[[actions]]\nname = \"\\u0007go\"\nmove = 1\n\
                 [[rules]]\nname = \"\\u009b1m\"\non = [1]\n[text]\nbye = \"\\u001b]0;x\\u0007\"";
    let folder = Folder::with_rules(rules);
    for line in [
        "play game.toml --players \u{1b}c,bot",
        "play game.toml --auto --json",
        "show game.toml",
        "analyze game.toml",
        "play \u{1b}c",
    ] {
        let run = folder.typed(line, "help\nrules\nboard\nhint\n\u{1b}c\nsave \u{1b}/c\n\n");
        let printed = run.stdout + &run.stderr;
        assert!(
            !printed.is_empty() && !printed.contains(|character: char| character.is_control() && character != '\n'),
            "{printed:?}"
        );
    }
}

#[test]
fn show_writes_settings_in_and_keeps_comments() {
    let settings = "--set boost=7 --set start=10 --set occupied=bump";
    let shown = run(&format!("show hundred {settings}")).stdout;
    assert!(
        shown.contains("# Only the first rule") && shown.contains("boost = 7") && shown.contains("lowest = 0"),
        "{shown}"
    );
    let game = "--players 2 --auto --strategy random --seed 4 --json";
    let copy = Folder::with_rules(shown).run(&format!("play game.toml {game}"));
    assert_eq!(copy.json_lines(), run(&format!("play hundred {settings} {game}")).json_lines());
}

#[test]
fn every_built_in_is_listed_and_plays_to_its_end() {
    assert_eq!(Game::built_in_names().count(), 11);
    for name in Game::built_in_names() {
        assert!(run("").stdout.contains(name) && run("games --json").stdout.contains(name));
        let moves = run(&format!("play {name} --auto --seed 1 --json")).json_lines();
        assert_eq!(moves.last().unwrap()["won"], true, "{name}");
    }
}

#[test]
fn an_alias_names_a_built_in_unless_it_is_a_file() {
    let folder = Folder::new();
    assert_eq!(folder.run("show snakes-and-ladders").stdout, run("show chutes-and-ladders").stdout);
    folder.run("play snakes-and-ladders --save s.json");
    assert_eq!(folder.run("play snakes-and-ladders --resume s.json").status, Some(0));
    folder.write("snakes-and-ladders", "[board]\ngoal = 9\n");
    assert_eq!(folder.run("show snakes-and-ladders").stdout, "[board]\ngoal = 9\n");
}

#[test]
fn a_description_follows_the_settings_and_keeps_other_braces() {
    for name in Game::built_in_names() {
        let goal = Game::built_in(name).unwrap().board().goal().to_string();
        let about = run(&format!("show {name} --set goal=111 --json")).json()["about"].to_string();
        assert!(!about.contains(&goal) && !about.contains('{'), "{about}");
    }
    let folder = Folder::with_rules("about = '{{ {goal} {n}, {x} {'\n[board]\ngoal = 9\n[constants]\nn = 2");
    assert_eq!(folder.run("show game.toml --set goal=50 --json").json()["about"], "{{ 50 2, {x} {");
}

#[test]
fn toml_1_1_loads() {
    let rules = "[board]\ngoal = 9\n[[rules]]\nname = \"\\x41\"\njumps = {\n  1 = 5, # up\n  7 = 2,\n}";
    assert!(Folder::with_rules(rules).run("table game.toml").stdout.contains("\n0,roll,1,1,5,A,"));
}

/// The fixture uses every key of format 1. Neither it nor its recorded game may ever change.
#[test]
fn format_1_plays_as_it_always_has() {
    let folder = Folder::with_rules(include_str!("../fixtures/rules-format-1.toml"));
    let run = folder.run("play game.toml --auto --strategy random --seed 11");
    assert_eq!(run.stdout, include_str!("../fixtures/rules-format-1.out"));
}

#[test]
fn the_manual_has_a_sound_example_and_every_line_of_wording() {
    let manual = include_str!("../../docs/rules.md");
    let example = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    assert!(Folder::with_rules(example).run("check game.toml").stdout.contains("no faults found"));

    let (_, wording) = include_str!("../fixtures/rules-format-1.toml").split_once("[text]\n").unwrap();
    for (key, _) in wording.lines().filter_map(|line| line.split_once(" = ")) {
        assert!(manual.contains(&format!("| `{key}` |")), "{key}");
    }
}
