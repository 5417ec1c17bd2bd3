//! Bad rules files get a clear error, and never a panic.

use dicerace::{Game, RulesError, Source};
use proptest::prelude::*;

use crate::common::cases::assert_all_pass;
use crate::common::games::seeded;
use crate::common::{Folder, run};

fn error(rules: &str) -> RulesError {
    Game::load(Source::new("game.toml", rules), &[]).unwrap_err()
}

#[test]
fn known_cases() {
    assert_all_pass(include_str!("../cases/bad-rules.json"));
}

#[test]
fn a_fault_has_its_place_cause_and_fix() {
    let expected = "\
error: unknown name `sqare`
 --> game.toml:5:16
5 | when = \"1 + 1 <sqare\"
  |                ^^^^^
  help: did you mean `square`?";
    assert_eq!(error("[board]\ngoal = 9\n[[rules]]\nname = 'é'\nwhen = \"1 + 1 <sqare\"").to_string(), expected);
}

#[test]
fn all_faults_come_at_once_in_order() {
    let rules = "name = “Race”\n[board]\ngoal = 20\novershot = 'win'\n[[actions]]\nname = 'roll'\nmove = 2d6\n\
                 [[rules]]\nname = 'a'\nwhen = 'square = 3'\njumps = { 4 = 25 }\n[text]\nwon = '{plyer}'";
    let lines: Vec<usize> = error(rules).faults().iter().map(|fault| fault.place().unwrap().line()).collect();
    assert_eq!(lines, [1, 4, 7, 10, 11, 13]);
}

#[test]
fn the_fix_for_a_slip_of_syntax_loads() {
    let rule = "[board]\ngoal = 40\n[[rules]]\nname = 'r'\n";
    for (above, slip, fix) in [
        ("[board]\n", "goal = 40 squares", "goal = 40"),
        ("[board]\n", "goal: 40", "goal = 40"),
        ("[board]\n", "goal 40", "goal = 40"),
        ("[board]\ngoal = 40\n", "[looks", "[looks]"),
        ("[board]\n", "goal =", "goal = 40"),
        ("[board]\n", "goal = 26, 27", "goal = 40"),
        ("[board]\ngoal = 40\n", "overshoot: bounce", "overshoot = \"bounce\""),
        ("[board]\ngoal = 40\n", "finish_round = yes", "finish_round = true"),
        (rule, "on = 26, 27", "on = [26, 27]"),
        (rule, "on = 26 and 27", "on = [26, 27]"),
        (rule, "8 -> 9", "jumps = { 8 = 9 }"),
        (rule, "jumps = { 8 to 9 }", "jumps = { 8 = 9 }"),
        (rule, "jumps = { 8 -> 9 }", "jumps = { 8 = 9 }"),
    ] {
        let said = error(&format!("{above}{slip}")).to_string();
        assert!(said.contains(&format!("`{fix}`")) && !said.contains("not valid TOML"), "{said}");
        Game::load(Source::new("game.toml", &format!("{above}{fix}")), &[]).expect(fix);
    }
}

#[test]
fn a_fix_that_would_not_load_is_not_suggested() {
    let rule = "goal = 40\n[[rules]]\nname = 'r'\nskip = 1\n";
    for (slip, help) in [
        ("goal = 40\novershoot = exact".to_owned(), "`bounce`"),
        ("goal = 40\"".to_owned(), "remove the quotes"),
        ("goal = 40\n[[actions]]\nname = 'a'\nmove = two dice".to_owned(), "is not dice"),
        (format!("{rule}on = 26, 99"), "off the board"),
        (format!("{rule}when = sqare == 3"), "did you mean `square`"),
    ] {
        let said = error(&format!("[board]\n{slip}")).to_string();
        assert!(said.contains(help) && !said.contains("help: write"), "{said}");
    }
}

#[test]
fn looks_name_only_what_there_is() {
    for (key, expected) in [
        ("theme = 'jungel'", "did you mean `jungle`"),
        ("creatures = ['cat', 'dragon']", "not `dragon`"),
        ("pot = 'pot'", "no variable called `pot`"),
        ("switches = { walls = 'Walls' }", "no constant of one number called `walls`"),
    ] {
        let said = error(&format!("[board]\ngoal = 9\n[looks]\n{key}")).to_string();
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn each_fault_and_limit_is_named() {
    let action = |dice: &str| format!("[[actions]]\nname = 'a'\nmove = {dice}");
    let rule = |body: &str| format!("[[rules]]\nname = 'r'\n{body}");
    for (rest, expected) in [
        ("lowest = 3".to_owned(), "cannot be above `start`"),
        ("start = '3'".to_owned(), "remove the quotes"),
        ("occupied = 'bumb'".to_owned(), "did you mean `bump`"),
        ("players = 2".to_owned(), "top of the file"),
        ("lowest = -1,000".to_owned(), "write `lowest = -1000`"),
        ("[constants]\nmove = 1".to_owned(), "reserved"),
        ("[constants]\n'a b' = 1".to_owned(), "no expression could use it"),
        ("[rules]\nname = 'r'".to_owned(), "[[rules]]"),
        ("[[actions]]\nname = 'Quit'\nmove = 1".to_owned(), "word of the prompt"),
        ("[[actions]]\nname = 'duel'\nmove = 1".to_owned(), "strategy"),
        (action("1") + "\n" + &action("2"), "another action"),
        (action("'65d1'"), "limit of 64"),
        (action("'21d6'"), "2^53"),
        (action("'d(sides)'"), "unknown constant"),
        (action("'two dice'"), "is not dice"),
        (action("'d2000001'"), "distinct throws"),
        (action("[]"), "at least 1"),
        (action("{ 1 = 0 }"), "weight"),
        (action("9223372036854775807"), "overflows"),
        (rule("to = 3"), "no trigger"),
        (rule("on = [21]"), "off the board"),
        (rule("on = [2]\nskip = 1001"), "1,000"),
        (rule("when = 'true'\nhold = true"), "only trigger"),
        (rule("jumps = { 1 = 2 }\nto = 3"), "cannot also have `to`"),
        (rule("jumps = { 1 = 2, 01 = 3 }"), "twice"),
        (rule("when = 'true'\nto = 0\nagain = true\nbefore = true"), "for ever"),
        ("[[rules]]\nname = 'a+b'\non = [1]".to_owned(), "`+`"),
    ] {
        let message = error(&format!("[board]\ngoal = 20\n{rest}")).to_string();
        assert!(message.contains(expected), "{rest}\n{message}");
    }
}

#[test]
fn slips_of_punctuation_are_named_and_mended() {
    for (line, message, help) in [
        ("jumps = { 3 = 11 8 = 12 }", "a comma is missing after 11", "{ 3 = 11, 8 = 12 }"),
        ("jumps = { 3 = 11; 8 = 12 }", "a comma is missing after 11", "{ 3 = 11, 8 = 12 }"),
        ("jumps = {\n3 = 11 8 = 12,\n}", "a comma is missing after 11", "{ 3 = 11, 8 = 12 }"),
        ("jumps = {\n3 = 11\n8 = 12\n}", "a comma is missing before this", "{ 3 = 11, 8 = 12 }"),
        ("jumps = { 3: 11 }", "TOML pairs a key and its value with `=`", "{ 3 = 11, 8 = 12 }"),
        ("jumps = { 3 = 11\nskip = 1", "this `{` is never closed", "put `}`"),
        ("on = [3 5]", "a comma is missing after 3", "[3, 5, 8]"),
        ("on = [3, 5\nskip = 1\n[text]", "this `[` is never closed", "put `]`"),
        ("actions = ['a' 'b']", "a comma is missing before this", "[3, 5, 8]"),
        ("on = [3]\non = [4]", "`on` is given twice", "[[rules]]"),
        ("jumps = { 3 = 11, 3 = 12 }", "`3` is given twice", "once"),
        ("Ladders go here", "this line has no `=` between a key and its value", "`#`"),
        ("on = [3, 5", "this `[` is never closed", "put `]`"),
        ("when = \"square == 3\nskip = 1", "this text has no closing quote", "`when = \"square == 3\"`"),
        ("when = \"square == 3'", "this text has no closing quote", "`when = \"square == 3\"`"),
        ("when = square == 3\"", "this text has no opening quote", "`when = \"square == 3\"`"),
        ("on = [3]\nsays = 'It's a trap'", "this quote ends the text too soon", "`says = \"It's a trap\"`"),
        ("on = [3]\nsays = \"\"\"Oh\nskip = 1", "this text has no closing quotes", "\"\"\""),
    ] {
        let error = error(&format!("[board]\ngoal = 20\n[[rules]]\nname = 'r'\n{line}\n"));
        let [fault] = error.faults() else { panic!("{error}") };
        assert!(fault.message() == message && fault.help().unwrap().contains(help), "{error}");
    }
}

#[test]
fn the_limit_on_nesting_is_the_one_stated() {
    let nested = |levels| error(&format!("a = {}{}", "[".repeat(levels), "]".repeat(levels))).to_string();
    assert!(!nested(80).contains("nested") && nested(81).contains("limit of 80 levels"));
    assert!(error(&format!("{}a = 1", "a.".repeat(90))).to_string().contains("limit of 80 levels"));
}

#[test]
fn a_newer_format_is_the_only_fault_told() {
    let error = error("format = 2\nnovelty = true\n[board]\ngoal = 9");
    assert_eq!(error.faults().len(), 1);
    assert!(error.to_string().contains("format 2") && error.to_string().contains("format 1"));
}

#[test]
fn what_is_not_a_rules_file_is_refused() {
    Folder::with_rules(vec![b'#'; (16 << 20) + 1]).run("play game.toml").assert_refused(&["16 MiB"]);
    run("play .").assert_refused(&["cannot read"]);
    run("play hundred --set goal=ten").assert_refused(&["whole number"]);
}

fn assert_loads_or_explains(bytes: &[u8]) {
    if let Err(error) = Game::load(Source::from_bytes("game.toml", bytes), &[]) {
        assert!(!error.faults().is_empty());
        assert!(!error.to_string().contains(|character: char| character.is_control() && character != '\n'));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_bytes_make_the_loader_panic(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        assert_loads_or_explains(&bytes);
    }

    #[test]
    fn no_damage_to_a_good_file_makes_the_loader_panic(
        name in prop::sample::select(Vec::from_iter(Game::built_in_names())),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, "[-+*/%=\"'#{}\\[\\]().,\n\\\\a0é“\u{1b}\u{a0} ]{0,2}|9223372036854775807"), 1..4),
    ) {
        let mut text: Vec<char> = Source::built_in(name).unwrap().text().chars().collect();
        for (at, removed, inserted) in edits {
            let at = at.index(text.len() - removed);
            text.splice(at..at + removed, inserted.chars());
        }
        assert_loads_or_explains(String::from_iter(text).as_bytes());
    }
}
