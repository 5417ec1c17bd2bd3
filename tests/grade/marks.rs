//! Scores: what each check earns, where a fault is filed, and what is said of checks that were not seen.

use serde_json::Value;

use crate::common::{Folder, Run};
use crate::{assert_fails, assert_passes, named};

const BUGS: [&str; 7] =
    ["boosts tens", "boosts by 4", "wraps last", "wraps to 1", "unlucky 12", "sets back once", "wraps on 100"];

/// Where a move of Hundred ends in a program with these bugs.
fn end(bugs: &[&str], from: i64, by: i64) -> i64 {
    let (has, square) = (|bug| bugs.contains(&bug), from + by);
    let is_boost = square % 10 == 5 || (has("boosts tens") && square % 10 == 0 && square < 100);
    let is_setback = square % if has("unlucky 12") { 12 } else { 13 } == 0;
    let is_past = square > 100 || (has("wraps on 100") && square == 100);
    match () {
        () if is_past && !(has("wraps last") && (is_boost || is_setback)) => {
            square - 100 + i64::from(has("wraps to 1"))
        }
        () if is_boost => square + 5 - i64::from(has("boosts by 4")),
        () if is_setback => square - by * if has("sets back once") { 1 } else { 2 },
        () => square,
    }
}

fn table(squares: i64, longest: i64, end: impl Fn(i64, i64) -> i64) -> String {
    let moves = (0..squares).flat_map(|from| (1..=longest).map(move |by| (from, by)));
    moves.map(|(from, by)| format!("{from},{by},{}\n", end(from, by))).collect()
}

fn grade(options: &str, bugs: &[&str]) -> Run {
    Folder::new().typed(&format!("grade hundred --table - {options}"), &table(100, 12, |from, by| end(bugs, from, by)))
}

fn score(report: &Value) -> f64 {
    report["score"].as_f64().unwrap()
}

/// The bugs whose bits are in `set`.
fn bugs(set: usize) -> Vec<&'static str> {
    (0..BUGS.len()).filter(|bit| set >> bit & 1 == 1).map(|bit| BUGS[bit]).collect()
}

#[test]
fn mending_a_bug_never_lowers_the_score_and_leaving_out_wrong_rows_never_raises_it() {
    let sets = 0..1 << BUGS.len();
    let scores: Vec<f64> = sets.clone().map(|set| score(&grade("--json", &bugs(set)).json())).collect();
    let right = table(100, 12, |from, by| end(&[], from, by));
    for set in sets.clone().skip(1) {
        let bugs = bugs(set);
        let whole = table(100, 12, |from, by| end(&bugs, from, by));
        let kept = whole.lines().zip(right.lines()).filter(|(own, right)| own == right);
        let kept: String = kept.map(|(row, _)| format!("{row}\n")).collect();
        let kept = Folder::new().typed("grade hundred --json --table -", &kept).json();
        assert!(score(&kept) <= scores[set] && kept["passed"] == false, "{bugs:?}: {}\n{kept:#}", scores[set]);
    }
    for (set, bit) in sets.flat_map(|set| (0..BUGS.len()).map(move |bit| (set, 1 << bit))) {
        let (fewer, more) = (bugs(set & !bit), bugs(set));
        assert!(scores[set & !bit] >= scores[set], "{fewer:?} scores less than {more:?}");
        assert_eq!(scores[set] == 1.0, set == 0, "{more:?}");
    }
}

#[test]
fn a_rule_applied_on_the_wrong_square_is_filed_under_that_rule() {
    let report = assert_fails(&grade("--json", &["boosts tens"]), &["rule boost"], "as if boost applied on 10");
    assert_eq!(named(&report, "passed").len(), 7);
    assert_fails(&grade("--json", &["unlucky 12"]), &["rule setback"], "as if unlucky were 12, not 13");
    assert_fails(&grade("--json", &["boosts tens", "unlucky 12"]), &["rule boost", "rule setback"], "on 10");

    let folder = Folder::with_rules("[board]\ngoal = 30\n[[rules]]\nname = 'ladder'\njumps = { 4 = 14, 9 = 21 }");
    let jump = |square| [(5, 14), (9, 21)].into_iter().find(|jump| jump.0 == square).map_or(square, |jump| jump.1);
    let run = folder.typed("grade game.toml --json --table -", &table(30, 6, |from, by| jump(from + by)));
    assert_fails(&run, &["rule ladder"], "should end on 14");
}

#[test]
fn a_check_that_a_fault_hides_earns_nothing() {
    let report = grade("--json", &["boosts by 4"]).json();
    assert_eq!(named(&report, "undecided"), ["overlap of boost and setback"]);
    assert_eq!((score(&report), &report["unseen"]), (0.75, &Value::Array(Vec::new())));
}

#[test]
fn a_token_that_never_moves_scores_under_30() {
    let folder = Folder::with_rules("[board]\ngoal = 20\novershoot = 'stay'");
    let report = folder.typed("grade game.toml --json --table -", &table(20, 6, |from, _| from)).json();
    assert!(named(&report, "passed") == ["past the goal"] && score(&report) < 0.1, "{report:#}");

    #[cfg(unix)]
    {
        let menu = "You are now at position 0\nWhat do you want to do?\n0 to exit\n1 to move 1 space,\n2 to roll";
        let program = format!(
            "while echo '{menu}' && read key && [ $key != 0 ]; do
                [ $key = 1 ] || echo You rolled $((RANDOM % 6 + RANDOM % 6 + 2)) and moved 0 spaces
            done; echo Bye"
        );
        let limits = ["grade", "hundred", "--json", "--timeout=60", "--time-limit=600", "--max-moves=500", "--"];
        let report = folder.run_with(&[&limits[..], &["bash", "-c", &program]].concat(), "").json();
        assert!(named(&report, "failed").contains(&"plain moves".to_owned()) && score(&report) < 0.25, "{report:#}");
    }
}

#[test]
fn what_was_not_seen_is_in_the_headline_and_earns_nothing() {
    let run = Folder::new().typed("grade hundred --table -", "0,1,1\n");
    assert!(run.stdout.starts_with("Hundred: 1 move judged, 8 checks not seen\n") && run.status == Some(1), "{run:?}");
    assert!(
        run.stdout.contains("Score: 0 of 100. Not seen, so no marks for: ordinary moves, the wrap rule,"),
        "{run:?}"
    );
    assert!(run.stdout.contains("such as: from 0, a throw of 2"), "{run:?}");
}

#[test]
fn leaving_out_every_ordinary_move_earns_no_more_than_getting_each_wrong() {
    let is_ordinary = |from: i64, by: i64| from + by < 100 && end(&[], from, by) == from + by;
    let wrong = table(100, 12, |from, by| if is_ordinary(from, by) { 999 } else { end(&[], from, by) });
    let kept: String = wrong.lines().filter(|row| !row.ends_with(",999")).map(|row| format!("{row}\n")).collect();
    let [wrong, kept] = [wrong, kept].map(|table| Folder::new().typed("grade hundred --json --table -", &table).json());
    assert!(score(&kept) <= score(&wrong) && score(&wrong) < 0.25, "{wrong:#}\n{kept:#}");
}

#[test]
fn with_cover_the_other_rows_neither_earn_nor_cost() {
    let slip = table(100, 12, |from, by| end(&[], from, by) + i64::from((from, by) == (40, 2)));
    let report = assert_passes(&Folder::new().typed("grade hundred --json --cover --table -", &slip));
    assert!(report["notes"].to_string().contains("beyond those of `table --cover`"), "{report:#}");
}

#[test]
fn checks_can_be_weighted() {
    let weighted = |weights| score(&grade(&format!("--json {weights}"), &["sets back once"]).json());
    assert_eq!(weighted(""), 7.0 / 8.0);
    assert_eq!(weighted("--weight setback=3"), 7.0 / 10.0);
    assert_eq!(weighted("--weight overlaps=0 --weight rules=2 --weight WINNING=0.5 --weight wrap=1"), 4.5 / 6.5);
    assert!(grade("--weight setback=3 --points 20", &["sets back once"]).stdout.contains(" 0/6  wrong in"));
    grade("--weight bost=2", &[]).assert_refused(&["did you mean `boost`"]);
    grade("--weight boost=-1", &[]).assert_refused(&["from 0"]);
    grade("--weight boost", &[]).assert_refused(&["CHECK=N"]);
    Folder::with_rules("[board]\ngoal = 1")
        .typed("grade game.toml --table - --weight winning=0", "0,1,1")
        .assert_refused(&["weight 0"]);
}

#[test]
#[cfg(unix)]
fn a_table_and_a_program_make_one_grade() {
    let folder = Folder::new();
    let play = |habit| {
        let line = "grade hundred --json --table moves.csv --timeout=60 --time-limit=600 --max-moves=6000 --";
        folder.run_with(&line.split(' ').chain([crate::pupil(), habit]).collect::<Vec<_>>(), "")
    };
    let grade = |bugs: &[&str], habit| {
        folder.write("moves.csv", table(100, 12, |from, by| end(bugs, from, by)));
        play(habit)
    };
    assert_eq!(named(&assert_passes(&grade(&[], "")), "passed").len(), 13);
    let report = assert_fails(&grade(&["sets back once"], "reports-throw"), &["rule setback", "reported distance"], "");
    assert_eq!(score(&report), 11.0 / 13.0);
    folder.write("moves.csv", "0,1,1");
    let short = play("");
    assert_eq!(score(&crate::assert_right_so_far(&short)), 5.0 / 13.0 / 4.0);
}
