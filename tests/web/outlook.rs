//! Solving, sampling, checking and hints through the JSON interface.

use std::net::TcpStream;

use serde_json::{Value, json};

use crate::common::{Folder, run};
use crate::server::{HOST, JSON, Server, rules, shown};

fn goose_for(players: usize) -> Value {
    rules(&run("show goose").stdout.replace("players = 3", &format!("players = {players}")))
}

#[test]
fn a_solution_is_that_of_the_command_line() {
    let solved = Server::start().ask("analyze", json!({ "rules": shown("chutes-and-ladders") }));
    let expected = run("analyze chutes-and-ladders --json").json();
    assert_eq!([&solved["wins"], &solved["turns"]["mean"]], [&expected["wins"], &expected["turns"]["mean"]]);
    assert_eq!([&solved["sample"], &solved["pictures"]["strategy"]], [&Value::Null; 2]);
    for picture in ["/length", "/wins", "/landings/svg"] {
        assert!(solved["pictures"].pointer(picture).unwrap().as_str().unwrap().starts_with("<svg"), "{picture}");
    }
}

#[test]
fn odds_and_hints_start_from_the_save() {
    let server = Server::start();
    server.folder.run("play hundred --at 94,50 --save game.json");
    let save = server.folder.read("game.json");
    let odds = server.ask("analyze", json!({ "save": save, "brief": true }));
    assert_eq!([&odds["wins"], &odds["pictures"]], [&json!([1.0, 0.0]), &Value::Null]);

    let hints = server.ask("hint", json!({ "save": save }))["hints"].take();
    assert_eq!(
        hints[0],
        json!({ "action": "step", "turns_left": 1.0, "fewest_turns": 1, "finish_chance": 1.0, "risk": null, "best": true })
    );
    assert_eq!(hints[1]["best"], false);
}

#[test]
fn a_game_too_large_to_solve_is_refused_and_can_be_sampled() {
    let (server, question) = (Server::start(), json!({ "rules": goose_for(7) }));
    server.post("analyze", question.clone()).assert_refused(422, "refused", "over the budget of 256 MiB");
    let sampled = server.ask("simulate", question);
    let (games, seed) = (&sampled["sample"]["games"], &sampled["sample"]["seed"]);
    let expected = run(&format!("simulate goose --players 7 --games {games} --seed {seed} --json")).json();
    assert_eq!([&sampled["wins"], &sampled["turns"]["se"]], [&expected["wins"], &expected["turns"]["se"]]);
}

#[test]
fn longer_games_are_sampled_fewer_times() {
    let sampled = Server::start().ask("simulate", json!({ "rules": rules("[board]\ngoal = 35000"), "brief": true }));
    let games = sampled["sample"]["games"].as_u64().unwrap();
    assert!((1900..2100).contains(&games), "{games} games of about 10,000 turns");
}

#[test]
fn findings_are_those_of_check() {
    let findings = Server::start()
        .ask("check", json!({ "rules": { "name": "hundred.toml", "text": run("show hundred").stdout } }));
    assert_eq!(findings["findings"], run("check hundred --json").json()["findings"]);
}

#[test]
fn a_question_is_about_rules_or_a_save() {
    Server::start().post("analyze", json!({})).assert_refused(400, "bad-request", "either `rules` or `save`");
}

/// Loading this takes well over a thousand million steps, which is several seconds on any machine.
fn heavy_question() -> Value {
    let rule = "[[rules]]\nname = 'never'\nwhen = 'digit_sum(square * from) < 0'\n";
    json!({ "rules": rules(&format!("[board]\ngoal = 2000000\n{}", rule.repeat(100))) })
}

#[test]
fn work_past_the_time_limit_is_refused() {
    let server = Server::start_in(Folder::new(), &["--time-limit", "1"]);
    server.post("analyze", heavy_question()).assert_refused(503, "too-slow", "limit of 1 second");
}

#[test]
fn play_goes_on_beside_heavy_analyses() {
    let server = Server::start();
    let waiting = [(); 4].map(|()| server.send("POST /api/v1/analyze", &[HOST, JSON], &heavy_question().to_string()));
    let race = server.ask("start", json!({ "rules": rules("[board]\ngoal = 20") }))["race"].take();
    assert_eq!(server.ask("move", json!({ "save": race["save"] }))["race"]["turns"], 1);
    let is_unanswered = |stream: &TcpStream| stream.set_nonblocking(true).is_ok() && stream.peek(&mut [0]).is_err();
    assert!(waiting.iter().any(is_unanswered), "the move waited for every analysis");
}

#[test]
fn perfect_bots_and_hints_heed_the_rival() {
    let server = Server::start();
    server.folder.run("play hundred --players Ann,bot --at 93,99 --strategy duel --save game.json");
    let save = server.folder.read("game.json");
    let answer = server.ask("duel", json!({ "save": save, "action": "step" }));
    let [step, roll] = [0, 1].map(|place| &answer["chances"][place]);
    assert_eq!([&step["best"], &roll["best"], &answer["refusal"]], [&json!(false), &json!(true), &Value::Null]);
    assert!((answer["mistake"]["cost"].as_f64().unwrap() - roll["win_chance"].as_f64().unwrap()).abs() < 1e-9);
    assert_eq!(server.ask("duel", json!({ "save": save, "action": "roll" }))["mistake"], Value::Null);
    assert_eq!(server.ask("hint", json!({ "save": save }))["hints"][0]["best"], true);
    assert_eq!(server.ask("move", json!({ "save": save }))["event"]["action"], "roll");
}

#[test]
fn perfect_bots_play_fastest_where_perfect_play_is_out_of_reach() {
    let (server, seat) = (Server::start(), json!({ "bot": true, "strategy": "duel" }));
    let race = server.ask("start", json!({ "rules": shown("pig"), "seats": [seat, seat, seat, seat] }))["race"].take();
    assert_eq!(race["seats"][3]["strategy"], "duel");
    let answer = server.ask("duel", json!({ "save": race["save"] }));
    assert!(answer["chances"].is_null() && answer["refusal"].as_str().unwrap().contains("256 MiB"));
    assert_eq!(server.ask("move", json!({ "save": race["save"] }))["event"]["action"], "roll");
}
