//! Playing through the JSON interface.

use serde_json::{Value, json};

use crate::common::{Folder, run};
use crate::server::{Server, rules, shown};

/// A save with the tokens on these squares and these throws to come.
pub fn staged(server: &Server, rules: Value, squares: &[i64], throws: &[&str]) -> String {
    let started = server.ask("start", json!({ "rules": rules, "seats": vec![json!({}); squares.len()] }));
    let mut save: Value = serde_json::from_str(started["race"]["save"].as_str().unwrap()).unwrap();
    for (seat, &square) in squares.iter().enumerate() {
        save["seats"][seat]["square"] = square.into();
    }
    save["listed_throws"] = throws.into();
    save.to_string()
}

/// Each beat of a roll as its seat, motion and path, and then the beats in full.
fn roll(rules: Value, squares: &[i64], throw: &str) -> (Value, Value) {
    let server = Server::start();
    let save = staged(&server, rules, squares, &[throw]);
    let beats = server.ask("move", json!({ "save": save, "action": "roll" }))["beats"].take();
    let outline = beats.as_array().unwrap().iter().map(|beat| json!([beat["seat"], beat["motion"], beat["path"]]));
    (outline.collect(), beats)
}

#[test]
fn each_built_in_plays_as_it_does_in_the_terminal_and_its_beats_lead_there() {
    let server = Server::start();
    for game in run("games --json").json()["games"].as_array().unwrap() {
        let id = game["id"].as_str().unwrap();
        // These take two requests to a move, and `tokens.rs` follows them.
        if ["ludo", "ur"].contains(&id) {
            continue;
        }
        let mut race = server.ask("start", json!({ "rules": shown(id), "seed": 5 }))["race"].take();
        let mut squares = Value::from_iter(race["seats"].as_array().unwrap().iter().map(|seat| seat["square"].clone()));
        for expected in run(&format!("play {id} --auto --seed 5 --json")).json_lines() {
            let mut played = server.ask("move", json!({ "save": race["save"] }));
            assert_eq!(played["event"], expected, "{id}");
            for beat in played["beats"].as_array().unwrap() {
                if let Some(square) = beat["path"].as_array().unwrap().last() {
                    squares[beat["seat"].as_u64().unwrap() as usize - 1] = square.clone();
                }
            }
            assert_eq!(squares, expected["squares"], "{id}");
            race = played["race"].take();
        }
        assert_eq!(race["over"], true, "{id}");
        server.post("move", json!({ "save": race["save"] })).assert_refused(422, "refused", "the game is over");
    }
}

#[test]
fn a_token_walks_to_a_ladder_and_then_climbs_it() {
    let (outline, beats) = roll(shown("chutes-and-ladders"), &[0], "4");
    assert_eq!(outline, json!([[1, "walk", [1, 2, 3, 4]], [1, "jump", [14]]]));
    assert_eq!(beats[1]["says"], "A ladder! Player 1 climbs up to 14.");
}

#[test]
fn a_rule_that_the_terminal_keeps_quiet_about_is_still_explained() {
    let (outline, beats) = roll(shown("hundred"), &[97], "7");
    assert_eq!(outline, json!([[1, "walk", [98, 99, 100]], [1, "jump", [4]]]));
    assert_eq!(beats[1]["says"], "Wrap! Player 1 goes from 104 to 4.");
    assert_eq!(beats[1]["because"], "Past 100: subtract 100.");
}

#[test]
fn a_terminals_wording_gives_way_to_what_the_board_shows() {
    for at in [&[97][..], &[97, 0]] {
        let (_, beats) = roll(shown("hundred"), at, "7");
        assert_eq!(beats[0]["says"], "Player 1 throws 7 and moves from 97 to 104.");
        assert_eq!([&beats[0]["overshoots"], &beats[1]["overshoots"]], [true, false]);
    }
    let own = "[board]\ngoal = 20\n[[rules]]\nname = 'up'\njumps = { 2 = 9 }\n[text]\nthrew = '{player} ends on {to}.'";
    assert_eq!(roll(rules(own), &[0, 0], "2").1[0]["says"], "Player 1 ends on 2.");

    let (_, beats) = roll(shown("shots-and-lattes"), &[33, 0], "6");
    assert_eq!(beats[0]["says"], "Player 1 throws 6 and moves from 33 to 35.");
    assert_eq!(beats[0]["overshoots"], false);
}

#[test]
fn you_won_is_said_only_to_one_person_alone() {
    let (server, game) = (Server::start(), rules("[board]\ngoal = 1\n[text]\nwon = 'You won'"));
    let ending = |seats: Value| {
        let race = &server.ask("start", json!({ "rules": game, "seats": seats }))["race"];
        server.ask("move", json!({ "save": race["save"] }))["race"]["ending"].take()
    };
    assert_eq!(ending(json!([{ "name": "Bob" }])), "You won");
    assert_eq!(ending(json!([{ "name": "Bob", "bot": true }])), "Bob wins!");
    assert_eq!(ending(json!([{ "name": "Bob" }, { "name": "Ann" }])), "Bob wins!");
}

#[test]
fn a_rule_brings_its_icon() {
    let (_, beats) = roll(shown("shots-and-lattes"), &[3], "4");
    assert_eq!([&beats[0]["icon"], &beats[1]["icon"]], [&Value::Null, &json!("☕")]);
}

#[test]
fn a_restart_can_let_the_next_player_begin() {
    let (server, seats) =
        (Server::start(), json!([{ "name": "Ann" }, { "name": "Bo", "bot": true }, { "name": "Cy" }]));
    let race = &server.ask("start", json!({ "rules": shown("goose"), "seats": seats }))["race"];
    let next = &server.ask("restart", json!({ "save": race["save"], "rotate": true }))["race"];
    let seats = next["seats"].as_array().unwrap().iter().map(|seat| json!([seat["name"], seat["bot"]]));
    assert_eq!(Value::from_iter(seats), json!([["Bo", true], ["Cy", false], ["Ann", false]]));
}

#[test]
fn a_save_gives_back_its_rules_with_their_settings() {
    let folder = Folder::with_rules("[board]\ngoal = 9\n");
    folder.run("play ./game.toml --set goal=12 --save save.json");
    let answer = Server::start().ask("rules", json!({ "save": folder.read("save.json") }));
    assert_eq!(answer["rules"], json!({ "name": "game.toml", "text": "[board]\ngoal = 12\n" }));
}

#[test]
fn a_bounce_walks_back_from_the_goal() {
    let (outline, _) = roll(shown("goose"), &[61], "2+3");
    assert_eq!(outline, json!([[1, "walk", [62, 63]], [1, "walk", [62, 61, 60]]]));
}

#[test]
fn a_bumped_rival_moves_too() {
    let (outline, beats) = roll(rules("[board]\ngoal = 20\noccupied = 'bump'"), &[3, 5], "2");
    assert_eq!(outline, json!([[1, "walk", [4, 5]], [2, "jump", [0]]]));
    assert_eq!(beats[1]["says"], "Player 1 bumps Player 2 back to 0.");
}

#[test]
fn a_very_long_walk_takes_few_strides() {
    let (outline, _) = roll(rules("[board]\ngoal = 2000\n[[actions]]\nname = 'roll'\nmove = 'd1000'"), &[0], "999");
    let path = outline[0][2].as_array().unwrap();
    assert_eq!((path.len(), path.last()), (24, Some(&json!(999))));
}

#[test]
fn saves_pass_between_the_page_and_the_terminal() {
    let server = Server::start();
    server.folder.typed("play goose --players Ann,bot --seed 2 --save game.json", "\n\n");
    let save = server.folder.read("game.json");
    let resumed = server.ask("resume", json!({ "save": save }));
    assert_eq!((&resumed["race"]["save"], &resumed["race"]["seats"][0]["name"]), (&json!(save), &json!("Ann")));

    let next = server.ask("move", json!({ "save": save }))["race"]["save"].take();
    server.folder.write("game.json", next.as_str().unwrap());
    let in_terminal = server.folder.run("play --resume game.json --auto --json").json_lines();
    assert_eq!(server.ask("move", json!({ "save": next }))["event"], in_terminal[0]);
}

#[test]
fn a_restart_keeps_the_seats_and_nothing_else() {
    let server = Server::start();
    let save = staged(&server, shown("goose"), &[31, 63], &[]);
    let race = server.ask("restart", json!({ "save": save }))["race"].take();
    let seat = |name, route| {
        json!({ "name": name, "bot": false, "strategy": "fastest", "square": 0, "skip": 0, "held": false, "out": false,
                "variables": {}, "tokens": [0], "route": route, "walls": [], "place": null, "pot": null })
    };
    assert_eq!(race["seats"], json!([seat("Player 1", 0), seat("Player 2", 1)]));
    assert_eq!((&race["over"], &race["turns"], &race["to_move"]), (&json!(false), &json!(0), &json!(1)));
}

#[test]
fn a_cut_off_save_is_called_that() {
    let server = Server::start();
    let save = server.ask("start", json!({ "rules": shown("hundred") }))["race"]["save"].take();
    let save = save.as_str().unwrap();
    for length in [40, 200, save.len() - 3] {
        server.post("resume", json!({ "save": save[..length] })).assert_refused(422, "refused", "its end is missing");
    }
}

#[test]
fn what_cannot_be_played_is_refused_by_name() {
    let server = Server::start();
    let start = |seats| server.post("start", json!({ "rules": shown("hundred"), "seats": seats }));
    start(json!([])).assert_refused(422, "refused", "from 1 to the limit of 64");
    start(json!([{ "name": "Ann" }, { "name": "ann" }])).assert_refused(422, "refused", "two players are called");
    server.post("resume", json!({ "save": "[board]" })).assert_refused(422, "refused", "not a dicerace saved game");
    let save = staged(&server, shown("hundred"), &[0], &[]);
    server.post("move", json!({ "save": save, "action": "rol" })).assert_refused(422, "refused", "did you mean `roll`");
}
