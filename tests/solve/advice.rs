//! Each sentence about best play is read back, and held against the whole table of the policy.

use std::collections::BTreeSet;

use proptest::proptest;
use serde_json::Value;

use crate::common::games::{rules, seeded};
use crate::common::{Folder, run};

const CLIFF: &str = include_str!("../cases/cliff.toml");
const GEARS: &str = include_str!("../cases/gears.toml");
const DOUBLING_CARD: &str = include_str!("../cases/doubling-card.toml");

/// The paragraph on best play for one player, on one line.
fn advice(rules: &str) -> Option<String> {
    let text = Folder::with_rules(rules).run("analyze game.toml --players 1").stdout.replace('\n', " ");
    Some(text.split_once("Best play: ")?.1.split("Landed on most").next()?.trim().to_owned())
}

/// The rows of the policy from which a player can finish. A variable that never changes makes any game print them.
fn policy(rules: &str) -> Vec<Value> {
    let analysis =
        Folder::with_rules(format!("{rules}\n[variables.idle]\nmax = 1")).run("analyze game.toml --players 1 --json");
    let mut rows = analysis.json()["policy"].as_array().unwrap().clone();
    rows.retain(|row| !row["choices"][choice(row)]["turns"].is_null());
    rows
}

fn choice(row: &Value) -> &str {
    row["choice"].as_str().unwrap()
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(", ").flat_map(|part| part.split(" and "))
}

/// "4, 92–94 and 7 more" as its numbers, and how many it leaves out.
fn numbers(list: &str) -> (BTreeSet<i64>, usize) {
    let (mut listed, mut more) = (BTreeSet::new(), 0);
    for item in items(list) {
        if let Some(count) = item.strip_suffix(" more") {
            more = count.parse().unwrap();
        } else {
            let (first, last) = item.split_once('–').or(item.split_once(" to ")).unwrap_or((item, item));
            listed.extend(first.parse::<i64>().unwrap()..=last.parse().unwrap());
        }
    }
    (listed, more)
}

/// Whether a row has the values of "a 1 and b 0".
fn has_values(row: &Value, values: &str) -> bool {
    items(values)
        .map(|item| item.split_once(' ').unwrap())
        .all(|(name, value)| row["variables"][name].as_i64() == Some(value.parse().unwrap()))
}

/// "step on 4 and 94; otherwise roll", or "always roll".
fn check_by_square(sentence: &str, rows: &[&Value]) {
    let mut parts = Vec::from_iter(sentence.split("; "));
    let (_, usual) = parts.pop().unwrap().split_once(' ').unwrap();
    let mut told = BTreeSet::from([usual]);
    for (action, list) in parts.iter().map(|part| part.split_once(" on ").unwrap()) {
        let squares =
            BTreeSet::from_iter(rows.iter().filter(|row| choice(row) == action).map(|row| number(&row["square"])));
        let (listed, more) = numbers(list);
        assert!(listed.is_subset(&squares) && listed.len() + more == squares.len(), "{action}");
        assert!(rows.iter().all(|row| choice(row) == action || !squares.contains(&number(&row["square"]))), "{action}");
        told.insert(action);
    }
    assert_eq!(told, rows.iter().map(|row| choice(row)).collect());
}

/// "hold once your pot reaches 21, and otherwise roll", and the sentences that make exceptions to it.
fn check_threshold(sentence: &str, more: &[&str], rows: &[&Value]) {
    let (high, rest) = sentence.split_once(" once your ").unwrap();
    let (variable, rest) = rest.split_once(" reaches ").unwrap();
    let (usual, low) = rest.split_once(", and otherwise ").unwrap();
    let (mut exceptions, mut unlisted) = (Vec::new(), 0);
    let mut except = |list, threshold: Option<i64>| {
        let (squares, more) = numbers(list);
        exceptions.push((squares, threshold));
        unlisted += more;
    };
    for sentence in more {
        match sentence.strip_prefix(&format!("exceptions: {high} ")) {
            Some(parts) => parts.split("; ").map(|part| part.split_once(" on ").unwrap()).for_each(|(at, list)| {
                except(list, Some(at.strip_prefix("at ").map_or(i64::MAX, |at| at.parse().unwrap())));
            }),
            None => except(sentence.strip_prefix("on ").unwrap().split_once(", it ").unwrap().0, None),
        }
    }
    let is_wrong = |row: &&&Value| {
        let exception = exceptions.iter().find(|(squares, _)| squares.contains(&number(&row["square"])));
        let threshold = exception.map_or(usual.parse().ok(), |(_, threshold)| *threshold);
        threshold.is_some_and(|at| choice(row) != if number(&row["variables"][variable]) >= at { high } else { low })
    };
    let wrong = BTreeSet::from_iter(rows.iter().filter(is_wrong).map(|row| number(&row["square"])));
    assert!(wrong.len() <= unlisted, "{wrong:?}");
}

/// "660 cases with a choice, it is fourth in 300 and third in 360".
fn check_counts(sentence: &str, rows: &[&Value]) {
    let (all, counts) = sentence.split_once(" cases with a choice, it is ").unwrap();
    let counts = Vec::from_iter(items(counts).map(|item| item.split_once(" in ").unwrap()));
    assert_eq!(all, rows.len().to_string());
    assert_eq!(
        BTreeSet::from_iter(counts.iter().map(|(action, _)| *action)),
        rows.iter().map(|row| choice(row)).collect()
    );
    for (action, count) in counts {
        assert_eq!(count, rows.iter().filter(|row| choice(row) == action).count().to_string());
    }
}

/// "say yes on 3; say no on 20; the answer varies on 7".
fn check_answers(sentence: &str, rows: &[&Value], goal: i64) {
    let mut told = 0;
    for part in sentence.split("; ") {
        let (claim, place) = [("say yes ", "yes"), ("say no ", "no"), ("the answer varies ", "no yes")]
            .into_iter()
            .find_map(|(words, claim)| Some((claim, part.strip_prefix(words)?)))
            .unwrap();
        let (field, list) =
            [("on a throw of ", "/question/move"), ("coming from ", "/square"), ("on ", "/question/on")]
                .into_iter()
                .find_map(|(words, field)| Some((field, place.strip_prefix(words)?)))
                .unwrap();
        let (listed, more) = numbers(list);
        for at in listed {
            let here = Vec::from_iter(rows.iter().filter(|row| number(row.pointer(field).unwrap()) == at));
            assert_eq!(BTreeSet::from_iter(here.iter().map(|row| choice(row))), claim.split(' ').collect(), "{at}");
            assert!(at < goal || field == "/question/move", "{at} is no square to play on");
            told += here.len();
        }
        told += more * rows.len();
    }
    assert!(told >= rows.len());
}

/// "for player 2 to choose leap on 0 with a 1, which costs 2.00 turns".
fn check_mistake(sentence: Option<&str>, rows: &[Value], goal: i64) {
    let cost = |row: &Value, made: &str| {
        let [best, made] = [choice(row), made].map(|name| &row["choices"][name]);
        let figure = |worth: &Value, field: &str| worth[field].as_f64().unwrap();
        match figure(best, "finish_chance") - figure(made, "finish_chance") {
            lost if lost > 1e-9 * figure(best, "finish_chance") => (lost, 0.0),
            _ => (0.0, figure(made, "turns") - figure(best, "turns")),
        }
    };
    let costs = rows.iter().flat_map(|row| row["choices"].as_object().unwrap().keys().map(|made| cost(row, made)));
    let worst = costs.fold((0.0, 0.0), |worst, next| if next > worst { next } else { worst });
    let Some(sentence) = sentence else { return assert!(worst <= (0.0, 0.005), "{worst:?} goes untold") };

    let (what, effect) = sentence.split_once(", which ").unwrap();
    let (who, what) = what.split_once("to ").unwrap();
    let (what, values) = what.split_once(" with ").map_or((what, None), |(what, values)| (what, Some(values)));
    let (what, place) = what.split_once(" on ").unwrap();
    let (made, rule) = what.split_once(' ').map(|(_, made)| made.split_once(" to ").unwrap_or((made, ""))).unwrap();
    assert!(place.rsplit(' ').next().unwrap().parse::<i64>().unwrap() < goal);
    let is_there = |row: &Value| match (&row["question"], place.strip_prefix("a throw of ")) {
        (Value::Null, _) => rule.is_empty() && row["square"].as_i64() == Some(place.parse().unwrap()),
        (question, None) => question["rule"] == rule && question["on"].as_i64() == Some(place.parse().unwrap()),
        (question, Some(throw)) => {
            question["rule"] == rule
                && throw.replace("slip", "-2") == format!("{} from {}", question["move"], row["square"])
        }
    };
    let is_meant = |row: &&Value| {
        let is_theirs = who.is_empty() || who == format!("for player {} ", row["seat"]);
        is_theirs && is_there(row) && values.is_none_or(|values| has_values(row, values))
    };
    let is_worst = |row: &&Value| {
        let (chance, turns) = cost(row, made);
        (chance - worst.0).abs() + (turns - worst.1).abs() < 1e-7
    };
    let row = rows.iter().filter(is_meant).find(is_worst).unwrap_or_else(|| panic!("the worst costs {worst:?}"));
    let [before, after] =
        [choice(row), made].map(|name| 100.0 * row["choices"][name]["finish_chance"].as_f64().unwrap());
    let figures =
        effect.split(' ').filter_map(|word| word.trim_matches(['<', '>', '%']).replace(',', "").parse::<f64>().ok());
    let expected = match effect.split(' ').next().unwrap() {
        "costs" if worst.0 == 0.0 => vec![worst.1],
        "cuts" => vec![before, after],
        "leaves" if after == 0.0 => vec![],
        "makes" if worst.0 > 0.0 && before - after < 0.01 => vec![],
        _ => panic!("the chance goes from {before} to {after}"),
    };
    assert_eq!(figures.clone().count(), expected.len());
    assert!(figures.zip(expected).all(|(told, figure)| (told - figure).abs() <= 0.0101));
}

/// Every sentence must be understood and true, and every row of the policy must be spoken of.
fn check(rules: &str) {
    let (text, rows) = (advice(rules).unwrap_or_default().to_lowercase(), policy(rules));
    println!("{text}");
    let goal = crate::common::games::load(rules).board().goal().number();
    let sentences = text.trim_end_matches('.').split_terminator(". ");
    let mut sentences = sentences.filter(|&sentence| sentence != "the json has the whole table").peekable();
    let (mut seat, mut mistake, mut told) = (None, None, 0);
    while let Some(mut sentence) = sentences.next() {
        if let Some((number, rest)) = sentence.strip_prefix("for player ").and_then(|rest| rest.split_once(", ")) {
            (seat, sentence) = (number.parse().ok(), rest);
        }
        let asked = |rule: &str| Vec::from_iter(rows.iter().filter(|row| row["question"]["rule"] == rule));
        let mut own =
            Vec::from_iter(rows.iter().filter(|row| row["question"].is_null() && row["seat"].as_i64() == seat));
        if let Some(rest) = sentence.strip_prefix("the dearest mistake is ") {
            mistake = Some(rest);
            continue;
        } else if let Some((answer, rule)) =
            sentence.strip_prefix("always say ").and_then(|rest| rest.split_once(" to "))
        {
            own = asked(rule);
            assert!(own.iter().all(|row| choice(row) == answer));
        } else if let Some((rule, rest)) = sentence.strip_prefix("as to ").and_then(|rest| rest.split_once(", ")) {
            own = asked(rule);
            check_answers(rest, &own, goal);
        } else if sentence == "the action depends on more than the square" {
            check_counts(sentences.next().unwrap().strip_prefix("of the ").unwrap(), &own);
        } else if sentence.contains(" once your ") {
            let is_exception = |next: &&str| next.starts_with("exceptions: ") || next.starts_with("on ");
            check_threshold(sentence, &Vec::from_iter(std::iter::from_fn(|| sentences.next_if(is_exception))), &own);
        } else if let Some((values, rest)) = sentence.strip_prefix("with ").and_then(|rest| rest.split_once(", ")) {
            own.retain(|row| has_values(row, values));
            check_by_square(rest, &own);
        } else {
            check_by_square(sentence, &own);
        }
        told += own.len();
    }
    assert_eq!(told, rows.len());
    check_mistake(mistake, &rows, goal);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn advice_on_random_games_is_true_and_whole(rules in rules(false), share_a_name: bool) {
        check(&if share_a_name { rules.replace("'r1'", "'r0'") } else { rules });
    }
}

#[test]
fn advice_on_known_games_is_true_and_whole() {
    for rules in [CLIFF, GEARS, DOUBLING_CARD, &run("show pig").stdout, &run("show hundred").stdout] {
        check(rules);
    }
}

#[test]
fn the_dearest_mistake_is_the_one_that_loses_the_game() {
    let advice = advice(CLIFF).unwrap();
    assert!(advice.ends_with("is to choose leap on 0, which leaves no chance of finishing."), "{advice}");
}

#[test]
fn a_duel_gives_one_count_of_positions() {
    let rules = GEARS.replace("goal = 60", "goal = 36");
    let text = Folder::with_rules(rules).run("analyze game.toml --strategy duel").stdout.replace('\n', " ");
    assert_eq!(text.matches(" positions").count(), 1, "{text}");
    assert!(text.contains("positions with a choice that any play can reach"), "{text}");
}
