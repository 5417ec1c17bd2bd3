//! Several tokens, decks and places through the JSON interface.

use serde_json::{Value, json};

use crate::common::{Folder, run};
use crate::server::{Server, rules, shown};

/// The save of a game that the terminal has set up, with the tokens `at` these squares and these throws to come.
fn set_up(game: &str, at: &str, throws: &str) -> String {
    let folder = Folder::new();
    folder.run(&format!("play {game} --at {at} --dice {throws} --save save.json"));
    folder.read("save.json")
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn a_game_goes_as_in_the_terminal_and_its_beats_lead_there() {
    let server = Server::start();
    for id in ["ludo", "ur"] {
        let seats = vec![json!({ "strategy": "lookahead" }); 2];
        let game = format!("{id} --set tokens=3");
        let mut race = server.ask("start", json!({ "rules": shown(&game), "seats": seats, "seed": 5 }))["race"].take();
        let mut tokens: Vec<Vec<i64>> = serde_json::from_value(each(&race["seats"], "tokens")).unwrap();
        for expected in
            run(&format!("play {game} --players 2 --auto --strategy lookahead --seed 5 --json")).json_lines()
        {
            let mut played = server.ask("move", json!({ "save": race["save"] }));
            if played["event"].is_null() {
                assert_eq!(played["beats"][0]["throw"]["move"], expected["move"]);
                played = server.ask("move", json!({ "save": played["race"]["save"] }));
            }
            assert_eq!(played["event"], expected, "{id}");
            for beat in played["beats"].as_array().unwrap() {
                let Some(to) = beat["path"].as_array().unwrap().last() else { continue };
                let own = &mut tokens[beat["seat"].as_u64().unwrap() as usize - 1];
                *own.iter_mut().find(|square| beat["from"] == **square).unwrap() = to.as_i64().unwrap();
                own.sort_unstable();
            }
            assert_eq!(json!(tokens), expected["tokens"], "{id}");
            race = played["race"].take();
        }
        assert_eq!(race["over"], true, "{id}");
    }
}

#[test]
fn a_throw_offers_the_tokens_and_one_is_chosen_by_its_squares() {
    let server = Server::start();
    // The rival's 33 is the first player's 7.
    let race = server.ask("move", json!({ "save": set_up("ludo", "4+20,33", "3") }))["race"].take();
    assert_eq!(
        [each(&race["moves"], "action"), each(&race["moves"], "captures")],
        [json!(["20 to 23", "4 to 7"]), json!([0, 1])]
    );
    assert_eq!(each(&race["seats"], "route"), json!([0, 2]));
    let hints = server.ask("hint", json!({ "save": race["save"] }))["hints"].take();
    assert_eq!([each(&hints, "action"), each(&hints, "best")], [each(&race["moves"], "action"), json!([false, true])]);

    let refused = server.post("move", json!({ "save": race["save"], "action": "roll" }));
    refused.assert_refused(422, "refused", "`20 to 23` or `4 to 7`");
    let beats = server.ask("move", json!({ "save": race["save"], "action": "4 to 7" }))["beats"].take();
    assert_eq!([&beats[1]["seat"], &beats[1]["from"], &beats[1]["path"]], [&json!(2), &json!(33), &json!([0])]);
    assert_eq!(beats[1]["because"], "If you end on rivals' tokens, they go back to their yard.");
}

#[test]
fn a_move_is_told_by_what_it_does_and_what_it_risks() {
    let server = Server::start();
    let offered = |game, at, throw| server.ask("move", json!({ "save": set_up(game, at, throw) }))["race"].take();
    for (game, at, throw, does) in [
        ("ludo", "54+19+4+7,33", "3", json!([["home", "again"], ["safe"], [], ["capture", "again", "wall"]])),
        ("ludo", "0+0+10+16,0", "6", json!([["safe"], ["wall"], ["new"]])),
        ("ur", "6,0", "2", json!([["again", "safe"], ["new"]])),
    ] {
        assert_eq!(each(&offered(game, at, throw)["moves"], "does"), does, "{game} at {at}");
    }

    // The rival's 45 is the first player's 19, so one throw in six reaches 23, and none comes back to 7.
    let race = offered("ludo", "4+20,45", "3");
    let risks = each(&server.ask("hint", json!({ "save": race["save"] }))["hints"], "risk");
    assert!((risks[0].as_f64().unwrap() - 1.0 / 6.0).abs() < 1e-12 && risks[1] == 0.0, "{risks}");

    let missed = server.ask("hint", json!({ "save": race["save"], "action": "20 to 23" }));
    assert_eq!(missed["missed"], "In round 1, Player 1 took a 17% risk of capture, where a good bot’s move had 0%.");

    let save = offered("ludo", "4+20,33", "3")["save"].take();
    let missed = |action| server.ask("hint", json!({ "save": save, "action": action }))["missed"].take();
    let told = "In round 1, a good bot in Player 1’s place would have captured a token.";
    assert_eq!([missed("20 to 23"), missed("4 to 7")], [json!(told), Value::Null]);
}

#[test]
fn a_lost_throw_has_its_reason() {
    let server = Server::start();
    for (game, at, throw, reason) in [
        ("ludo", "0,0", "3", "That throw brings no token out."),
        ("ludo", "55+57+57+57,0", "3", "A token needs the exact number to reach the goal."),
        ("ludo", "5+57+57+57,33+33", "3", "A wall is in the way."),
        ("ur", "0,0", "0", "A throw of 0 moves nothing."),
        ("ur --set tokens=2", "6+15,8", "2", "A rival holds the square where a token would end."),
        (
            "ur --set tokens=2",
            "12+14,0",
            "2",
            "A token would end on one of its own and a token needs the exact number to reach the goal.",
        ),
    ] {
        let played = server.ask("move", json!({ "save": set_up(game, at, throw) }));
        assert_eq!(played["beats"][0]["because"], reason, "{game} at {at}");
    }
}

#[test]
fn a_wall_is_two_tokens_on_an_open_square_of_the_ring() {
    let save = set_up("ludo", "5+5+9+9,54+54", "1");
    let seats = Server::start().ask("resume", json!({ "save": save }))["race"]["seats"].take();
    assert_eq!(each(&seats, "walls"), json!([[5], []]));
}

#[test]
fn a_lost_pot_is_told() {
    let server = Server::start();
    let race = server.ask("move", json!({ "save": set_up("pig", "0,0", "5,1"), "action": "roll" }))["race"].take();
    let beats = server.ask("move", json!({ "save": race["save"], "action": "roll" }))["beats"].take();
    assert_eq!(
        [&race["seats"][0]["pot"], &beats[1]["says"]],
        [&json!(5), &json!("Oh no! Player 1 loses 5 points and the turn.")]
    );
}

#[test]
fn tokens_routes_a_deck_and_chains_are_edited() {
    let server = Server::start();
    let edited =
        |rules: Value, edit: Value| server.ask("edit", json!({ "rules": rules, "edit": edit }))["rules"].take();
    let set = |name: &str, value: &str| json!({ "set": { "name": name, "value": value } });
    let edits = [
        set("tokens", "2"),
        set("shared", "3, 9"),
        set("wall", "2"),
        set("wall", ""),
        json!({ "deck": { "action": "roll", "value": "1, 1, 2" } }),
        json!({ "chain": { "value": true } }),
    ];
    let made = edits.into_iter().fold(rules("[board]\ngoal = 12\n[[rules]]\nname = 'up'\njumps = { 4 = 8 }"), edited);
    let game = server.ask("describe", json!({ "rules": made }))["game"].take();
    let found = json!([
        game["board"]["tokens"],
        game["board"]["shared"],
        game["board"]["wall"],
        game["actions"][0]["cards"],
        game["chains"]
    ]);
    assert_eq!(found, json!([2, [3, 9], null, [[1, 2], [2, 1]], true]));
}
