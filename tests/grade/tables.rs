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
        let report =
            crate::assert_passes(&Folder::new().typed(&format!("grade {game} --json --cover --table -"), &cover));
        assert_eq!(crate::named(&report, "undecided"), [""; 0], "{game}");
        crate::assert_right_so_far(&Folder::new().typed(&format!("grade {game} --json --table -"), &cover));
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

/// Seats, a variable named like a column, chance, a question, a rule's dice, a swap and a way to lose.
pub const EVERY_MECHANIC: &str = "players = 2
[board]
goal = 12
[variables]
skip = { max = 2 }
[[actions]]
name = 'roll'
move = 'd3'
set = { skip = 'skip + 1' }
[[actions]]
name = 'leap'
move = 4
when = 'seat == 2 and skip == 2'
set = { skip = 0 }
[[rules]]
name = 'card'
on = [3]
optional = true
roll = [-2, 1, 5]
to = 'square + rolled'
[[rules]]
name = 'pit'
on = [5]
chance = '1/3'
lose = true
[[rules]]
name = 'trade'
on = [7]
swap = 'leader'
";

#[test]
fn further_columns_tell_rows_apart_only_where_a_game_needs_them() {
    let header = |game| {
        run(&format!("table {game}")).stdout.lines().next().unwrap().split_once("low,high").unwrap().1.to_owned()
    };
    assert_eq!(["hundred", "pig", "tortoise-and-hare"].map(header), ["", ",pot,new_pot", ",seat"]);

    let table = Folder::with_rules(EVERY_MECHANIC).run("table game.toml").stdout;
    let rows = [
        "from,action,move,landed,to,rules,off_board,skip,again,low,high,seat,old_skip,chance,answer,rolled,new_skip,swap,out",
        "0,roll,3,3,1,card,,0,false,,,1,0,,yes,-2,1,,false",
        "0,roll,3,3,3,,,0,false,,,1,0,,no,,1,,false",
        "1,leap,4,5,1,pit,,0,false,,,2,2,yes,,,0,,true",
        "6,roll,1,7,7,trade,,0,false,,,2,2,,,,2,leader,false",
    ];
    rows.iter().for_each(|row| assert!(table.lines().any(|line| line == *row), "no {row} in {table}"));
    let which_move =
        |row| str::split(row, ',').enumerate().filter(|(at, _)| matches!(at, 0..3 | 11..16)).collect::<Vec<_>>();
    assert_eq!(table.lines().map(which_move).collect::<std::collections::BTreeSet<_>>().len(), table.lines().count());
}

#[test]
fn tables_with_further_columns_are_read_back() {
    let folder = Folder::with_rules(EVERY_MECHANIC);
    for game in ["game.toml", "pig --set goal=20", "tortoise-and-hare", "snakes-house-rules", "hog --set goal=9"] {
        let grade = |options, table: &str| folder.typed(&format!("grade {game} {options} --json --table -"), table);
        let (whole, cover) =
            (folder.run(&format!("table {game}")).stdout, folder.run(&format!("table {game} --cover")).stdout);
        assert_eq!(crate::assert_passes(&grade("", &whole))["moves"], whole.lines().count() - 1, "{game}");
        assert!(cover.lines().count() < 40, "{cover}");
        crate::assert_passes(&grade("--cover", &cover));
        let bare: String =
            cover.lines().map(|row| row.split(',').take(5).collect::<Vec<_>>().join(",") + "\n").collect();
        let report = crate::assert_right_so_far(&grade("", &bare));
        assert!(report["notes"].to_string().contains("With no column for"), "{game}");
    }
}

#[test]
fn a_deck_changes_nothing_in_a_table() {
    let table = run("table colour-trail").stdout;
    assert!(table.contains("\n0,draw,4,4,25,footbridge,"), "{table}");
    crate::assert_passes(&Folder::new().typed("grade colour-trail --json --table -", &table));
}

#[test]
fn a_column_that_is_left_out_earns_nothing() {
    let whole = run("table pig --set goal=20").stdout;
    let without: String = whole.lines().map(|row| row.rsplit_once(',').unwrap().0.to_owned() + "\n").collect();
    let report = crate::assert_right_so_far(&Folder::new().typed("grade pig --set goal=20 --json --table -", &without));
    assert_eq!(report["checks"][0]["summary"], "no column `new_pot`");
}

#[test]
fn further_columns_are_judged() {
    let folder = Folder::with_rules(EVERY_MECHANIC);
    let grade = |game: &str, table| folder.typed(&format!("grade {game} --json --table -"), table);
    let words = "from 10 with pot = 5, a move of 0 by hold should end on 15; the program went to 10";
    crate::assert_fails(&grade("pig", "from,move,to,pot\n10,0,10,5"), &["plain moves"], words);
    crate::assert_right_so_far(&grade("pig", "from,move,to,pot,new_pot\n10,0,15,5,5\n10,0,15,5,0"));
    let words = "should give `8` for rival_to; the table has `16`";
    let hog = "hog --set goal=20";
    crate::assert_right_so_far(&grade(hog, "from,move,to,rival,rival_to\n3,5,16,16,8\n3,6,9,4,4\n3,0,12,12,6"));
    crate::assert_fails(&grade(hog, "from,move,to,rival,rival_to\n3,5,16,16,16"), &["rule swap"], words);
    let words = "should give `0` for new_pot; the table has `6`";
    crate::assert_fails(&grade("pig", "from,move,to,pot,new_pot\n10,1,10,5,6"), &["plain moves"], words);
    crate::assert_fails(&grade("game.toml", "from,move,to,rolled\n0,3,4,5"), &["rule card"], "which threw 5");
    crate::assert_fails(&grade("game.toml", "from,move,to,answer\n0,3,4,no"), &["plain moves"], "no to card");
    crate::assert_fails(&grade("game.toml", "from,move,to,chance,out\n4,1,4,yes,FALSE"), &["rule pit"], "for out");
    grade("game.toml", "from,move,to,seat\n0,4,4,1").assert_refused(&["none of its moves is possible"]);
}
