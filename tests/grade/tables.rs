//! `table`.

use crate::common::{Folder, cases, run};

#[test]
fn known_rows() {
    cases::assert_all_pass(include_str!("../cases/table.json"));
}

#[test]
fn every_move_has_one_row() {
    assert_eq!(run("table hundred").stdout.lines().count(), 1 + 100 * 12);
    assert_eq!(run("table goose").stdout.lines().count(), 1 + 63 * 21);
}

#[test]
fn a_game_that_reads_doubles_lists_the_single_dice() {
    let folder = Folder::with_rules("[board]\ngoal = 30\n[[actions]]\nname = 'roll'\nmove = '2d6'\nagain = 'doubles'");
    let table = folder.run("table game.toml").stdout;
    let fours: Vec<&str> = table.lines().filter(|row| row.starts_with("0,roll,4,")).collect();
    assert_eq!(fours, ["0,roll,4,4,4,,,0,false,1,3", "0,roll,4,4,4,,,0,true,2,2"]);
}

#[test]
fn a_cover_is_a_few_rows_of_the_table_that_decide_every_check() {
    for game in ["hundred", "shots-and-lattes", "chutes-and-ladders", "goose"] {
        let (whole, cover) = (run(&format!("table {game}")).stdout, run(&format!("table {game} --cover")).stdout);
        assert!(cover.lines().count() < 35, "{cover}");
        for row in cover.lines().skip(1) {
            assert!(whole.lines().any(|known| known == row) && row.split(',').nth(6) == Some(""), "{row}");
        }
        let report = crate::assert_passes(&Folder::new().typed(&format!("grade {game} --json --table -"), &cover));
        assert_eq!(crate::named(&report, "undecided"), [""; 0], "{game}");
    }
}

#[test]
fn a_cover_says_which_rule_it_cannot_reach() {
    let folder = Folder::with_rules("[board]\ngoal = 9\n[[rules]]\nname = 'pit'\non = [3]\nto = 'square - 20'");
    assert!(folder.run("table game.toml --cover").stderr.contains("`pit`"));
}

#[test]
fn names_like_formulas_stay_text_and_are_read_back() {
    let rules =
        "[board]\ngoal = 9\n[[actions]]\nname = '=go'\nmove = -1\n[[rules]]\nname = '@a, \"b\"'\non = [3]\nto = 9";
    let folder = Folder::with_rules(rules);
    let table = folder.run("table game.toml").stdout;
    assert!(table.contains("\n4,'=go,-1,3,9,\"'@a, \"\"b\"\"\",,0,false,,\n"), "{table}");
    assert_eq!(crate::assert_passes(&folder.typed("grade game.toml --json --table -", &table))["moves"], 9);
}
