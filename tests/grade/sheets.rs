//! `grade --table`.

use crate::common::{Folder, Run};
use crate::{assert_fails, assert_passes, assert_right_so_far, examples, named};

fn grade(options: &str, table: impl AsRef<[u8]>) -> Run {
    let folder = Folder::new();
    folder.write("moves.csv", table);
    folder.run(&format!("grade {options} --json --table moves.csv"))
}

fn harness(end: impl Fn(i64, i64) -> i64) -> String {
    let moves = (0..100).flat_map(|from| (1..=12).map(move |by| (from, by)));
    moves.map(|(from, by)| format!("{from},{by},{}\n", end(from + by, by))).collect()
}

fn to_the_letter(square: i64, by: i64) -> i64 {
    match square {
        101.. => square - 100,
        _ if square % 10 == 5 => square + 5,
        _ if square % 13 == 0 => square - 2 * by,
        _ => square,
    }
}

#[test]
fn both_readings_of_the_hole_in_the_rules_pass_unless_lowest_is_stated() {
    let (literal, stopping) = (harness(to_the_letter), harness(|square, by| to_the_letter(square, by).max(0)));
    for table in [&literal, &stopping] {
        let report = assert_passes(&grade("hundred", format!("{table}-3,4,77\n")));
        assert_eq!(report["moves"], 1200);
        assert!(
            report["notes"].to_string().contains("below 0") && report["notes"].to_string().contains("1 move from off")
        );
    }
    assert_fails(&grade("hundred --set lowest=0", literal), &["lowest square"], "the program went to -11");
}

#[test]
fn a_finding_gives_the_move_the_rule_and_the_likely_cause() {
    let report =
        assert_fails(&grade("hundred", "from,move,to\n94,10,84\n29,10,19\n"), &["overlap of wrap and setback"], "");
    assert_eq!(
        examples(&report),
        ["from 94, a throw of 10 should end on 4 (wrap); the program went to 84, as if setback came first"]
    );
    assert!(named(&report, "undecided").contains(&"rule boost".to_owned()));
}

#[test]
fn one_bug_is_one_finding_and_two_are_two() {
    let short_boost = |square: i64, by| to_the_letter(square, by) - i64::from(square < 100 && square % 10 == 5);
    let report = assert_fails(&grade("hundred", harness(short_boost)), &["rule boost"], "as if boost were 4, not 5");
    assert_eq!(examples(&report).len(), 1);
    let both = harness(|square, by| if square == 100 { 0 } else { short_boost(square, by) });
    assert_fails(&grade("hundred", both), &["rule boost", "winning"], "as if wrap applied on 100");
}

#[test]
fn a_total_passes_if_any_split_of_the_dice_explains_it() {
    assert_right_so_far(&grade("goose", "0,9,53\n0,9,26\n"));
    assert_fails(
        &grade("goose", "from,move,to,low,high\n0,9,53,3,6\n"),
        &["overlap of opening 3 and 6 and goose"],
        "26",
    );
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let utf16: Vec<u8> =
        "\u{feff}from\tmove\tto\r\n94\t10\t4\r\n1\t12\t-11\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "94,10,4\n1,12,-11",
        "\u{feff}\"From\",\"Move\",\"To\"\r\n\"94\",\"10\",\"4\"\r\n\r\n\"1\",\"12\",\"−11\"\r\n,,\r\n",
        "sep=;\nMy moves;;\n\nto;note;move;from\n4,0;a, b;10,0;94,0\n-11;;12;1\nTotal;;22;95\n",
        " 94  10   4\r  1  12 -11\r",
    ];
    for table in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain([utf16]) {
        assert_eq!(assert_right_so_far(&grade("hundred", &table))["moves"], 2, "{}", String::from_utf8_lossy(&table));
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    grade("hundred", "from,move,to\n1,2,3\n\n4,5,nine\n").assert_refused(&["moves.csv", "line 4", "`nine`"]);
    grade("hundred", "from,move,to\n1,2.5,3\n").assert_refused(&["line 2", "whole"]);
    grade("hundred", "from,to\n1,3\n").assert_refused(&["from, move and to"]);
    grade("hundred", "from,move,to\n").assert_refused(&["no moves"]);
    grade("hundred", "200,1,201\n").assert_refused(&["on the board"]);
    grade("hundred", b"PK\x03\x04").assert_refused(&["save it as CSV"]);
    grade("hundred --set goal=5000", "from;move;to\n1.000;1;1.001\n").assert_refused(&["thousands or decimals"]);
}

#[test]
fn headings_may_be_in_other_words_and_any_order() {
    for headings in ["roll,start,end", "Dice roll,Old position,New position", "steps,startPos,final_square"] {
        assert_eq!(assert_right_so_far(&grade("hundred", format!("{headings}\n10,94,4\n2,33,40\n")))["moves"], 2);
    }
    assert_right_so_far(&grade("hundred", "von,Wurf,nach\n94,10,4\n33,2,40\n"));
    grade("hundred", "Wurf,von,nach\n10,94,4\n2,33,40\n").assert_refused(&["`Wurf,von,nach`", "move,from,to"]);
}

#[test]
fn moves_that_no_action_can_make_earn_nothing() {
    grade("hundred", "0,0,0\n1,99,100\n").assert_refused(&["none of its moves is possible", "line 1"]);
    let report = assert_right_so_far(&grade("hundred", "0,0,0\n1,2,3\n1,99,100\n"));
    assert!(report["moves"] == 1 && report["score"] == 0.0, "{report:#}");
    assert!(report["notes"].to_string().contains("2 rows with a move that no action can make"), "{report:#}");
}

#[test]
fn a_stack_trace_is_a_crash_that_forfeits_the_rest() {
    let traces = [
        "Exception in thread \"main\" java.lang.ArithmeticException: / by zero\n\tat Utils.move(Utils.java:14)\n",
        "java.lang.ArithmeticException: / by zero\n\tat Utils.move(Utils.java:14)\n",
        "1,3,Traceback (most recent call last):\n  File \"game.py\", line 3, in move\nZeroDivisionError: by zero\n",
        "thread 'main' panicked at game.rs:3:9:\nattempt to divide by zero\n",
    ];
    for trace in traces {
        for table in [format!("from,move,to\n1,2,3\n{trace}"), format!("{trace}from,move,to\n1,2,3\n")] {
            let report = assert_fails(&grade("hundred", table), &["running cleanly"], "by zero");
            assert_eq!(report["score"], 0.0, "{report:#}");
        }
    }
    let folder = Folder::with_rules("[board]\ngoal = 9\n[[rules]]\nname = 'Segmentation fault'\njumps = { 3 = 1 }");
    assert_passes(&folder.typed("grade game.toml --json --table -", &folder.run("table game.toml").stdout));
}

#[test]
fn single_dice_in_a_table_count_only_if_the_teacher_asks() {
    let table = |faces: &[i64]| {
        let mut generator = dicerace::Generator::new(1);
        let rows = (0..20_000).map(|_| format!("die,{}\n", faces[generator.die(faces.len() as u64) as usize - 1]));
        harness(to_the_letter) + &rows.collect::<String>()
    };
    let unasked = assert_passes(&grade("hundred", table(&[0, 1, 2, 3, 4, 5])));
    assert!(unasked["notes"].to_string().contains("20,000 rows of dice. --weight dice=1"), "{unasked:#}");
    let with_die = |faces: &[i64]| grade("hundred --weight dice=1", table(faces));
    let without = assert_right_so_far(&grade("hundred --weight dice=1", harness(to_the_letter)));
    assert_eq!([&without["score"], &with_die(&[1, 2, 3, 4, 5]).json()["score"]], [0.8; 2]);
    assert_eq!(named(&assert_passes(&with_die(&[1, 2, 3, 4, 5, 6])), "passed").len(), 10);
    assert_fails(&with_die(&[0, 1, 2, 3, 4, 5]), &["dice range"], "not a throw of 2d6");
    assert_fails(&with_die(&[1, 2, 3, 4, 5]), &["dice range"], "12 never came");
    assert_fails(&with_die(&[1, 2, 2, 3, 3, 4, 4, 5, 5, 6]), &["dice fairness"], "rounding");
}

#[test]
fn an_endless_row_is_refused() {
    grade("hundred", format!("1,2,3\n{}\n", ",".repeat(1 << 20))).assert_refused(&["line 2", "limit of 64 KiB"]);
    grade("hundred", format!("1,2,3\n{}\n", "\"\n\",".repeat(1 << 19))).assert_refused(&["line 2", "quote left open"]);
}
