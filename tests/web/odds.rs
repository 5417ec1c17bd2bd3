//! The odds, the hints and the review of a game in play describe one game, whoever is at the table.

use serde_json::{Value, json};

use crate::server::{Server, rules, shown};

const LEVELS: [&str; 3] = ["random", "fastest", "duel"];

/// A pit puts a token out, so that nobody may win, and tokens bump each other.
const PIT: &str = "[board]\ngoal = 9\noccupied = 'bump'\n[[actions]]\nname = 'step'\nmove = 1\n\
    [[actions]]\nname = 'roll'\nmove = 'd4'\n[[rules]]\nname = 'pit'\non = [5]\nlose = true";
const QUESTION: &str = "[board]\ngoal = 14\n[[rules]]\nname = 'gamble'\non = [1, 2, 3, 4, 5, 6]\noptional = true\n\
    roll = [-1, 6]\nto = 'square + rolled'\n[[rules]]\nname = 'nap'\non = [9]\nskip = 1";

fn seat(level: &str) -> Value {
    if level == "person" { json!({}) } else { json!({ "bot": true, "strategy": level }) }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
fn assert_near(one: f64, other: f64, about: &str) {
    assert!((one - other).abs() < 1e-8, "{one} is not {other}: {about}");
}

/// Plays the first moves of a game, and compares the figures at each choice of a person's.
fn compare_figures(server: &Server, game: &Value, levels: &[&str]) {
    let seats = Value::from_iter(levels.iter().map(|level| seat(level)));
    let mut race = server.ask("start", json!({ "rules": game, "seats": seats, "seed": 3 }))["race"].take();
    let mut compared = 0;
    while race["over"] == false && compared < 3 {
        let (save, mover) = (&race["save"], number(&race["to_move"]) as usize - 1);
        let about = format!("{levels:?} in {}", save.as_str().unwrap());
        if levels[mover] == "person" && race["must_miss"] == false {
            let odds = server.ask("analyze", json!({ "save": save, "brief": true, "perfect": true }));
            let (hints, own) = (server.ask("duel", json!({ "save": save })), number(&odds["wins"][mover]));
            for hint in hints["chances"].as_array().unwrap() {
                let review = server.ask("duel", json!({ "save": save, "action": hint["action"] }));
                let cost = review["mistake"]["cost"].as_f64();
                if hint["best"] == true || cost.is_some() {
                    assert_near(number(&hint["win_chance"]) + cost.unwrap_or(0.0), own, &about);
                }
            }
            for (seat, chance) in hints["odds"]["wins"].as_array().into_iter().flatten().enumerate() {
                assert_near(number(chance), number(&odds["wins"][seat]), &about);
                assert_eq!(hints["odds"]["assumes"], odds["assumes"]);
            }
            compared += 1;
        }
        race = server.ask("move", json!({ "save": save }))["race"].take();
    }
    assert!(compared > 0, "{levels:?}");
}

#[test]
fn a_persons_odds_are_their_best_hint_against_any_one_rival() {
    let server = Server::start();
    let built_in = ["pig --set goal=20", "hundred"].map(shown);
    for game in built_in.into_iter().chain([PIT, QUESTION].map(rules)) {
        for level in LEVELS.into_iter().chain(["person"]) {
            compare_figures(&server, &game, &["person", level]);
            compare_figures(&server, &game, &[level, "person"]);
        }
    }
}

#[test]
fn a_persons_odds_are_their_best_hint_among_three() {
    let server = Server::start();
    for game in [shown("pig --set goal=8"), rules(PIT), rules(QUESTION)] {
        for level in LEVELS {
            compare_figures(&server, &game, &["person", level, "duel"]);
            compare_figures(&server, &game, &["person", level, "person"]);
        }
    }
}

#[test]
fn odds_say_what_they_assume_and_can_be_sampled() {
    let server = Server::start();
    let seats = json!([{ "name": "Bo", "bot": true, "strategy": "duel" }, { "name": "Ann" }, { "name": "Cy" }]);
    let save = server.ask("start", json!({ "rules": rules(QUESTION), "seats": seats }))["race"]["save"].take();
    let ask = |route, perfect| server.ask(route, json!({ "save": save, "brief": true, "perfect": perfect }));
    for (perfect, assumes) in [
        (true, "They assume that Ann plays perfectly, and that Bo and Cy play as a good bot would."),
        (false, "They assume that Bo, Ann and Cy play as a good bot would."),
    ] {
        let [solved, sampled] = ["analyze", "simulate"].map(|route| ask(route, perfect));
        assert_eq!([&solved["assumes"], &sampled["assumes"]], [assumes; 2]);
        assert!((number(&solved["wins"][1]) - number(&sampled["wins"][1])).abs() < 0.02);
    }
}
