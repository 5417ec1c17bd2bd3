//! Designing from the board: squares, fields, trimming, inventing, questions and paper.

use serde_json::{Value, json};

use crate::editing::edited;
use crate::server::{Server, rules, shown};
use crate::{MARKUP, assert_markup_is_text, marked_up_rules};

const BOARD: &str = "# Mine\n[board]\ngoal = 30 # short\noccupied = 'bump'\n";

fn text_of(game: &str) -> String {
    shown(game)["text"].as_str().unwrap().to_owned()
}

fn square(at: i64, does: Value) -> Value {
    json!({ "square": { "at": at, "does": does } })
}

fn purposes() -> [Value; 8] {
    let numbered = [("jump", 25), ("jump", 2), ("move", -3), ("skip", 2)].map(|(kind, number)| json!({ kind: number }));
    let [a, b, c, d] = numbered;
    [a, b, c, d, json!("again"), json!({ "card": [-2, 1, 1] }), json!("safe"), json!("nothing")]
}

#[test]
fn a_square_reads_back_as_what_it_was_made_whatever_it_was_before() {
    let server = Server::start();
    let inline = format!("rules = [{{ name = 'tens', when = 'square % 10 == 0', skip = 1 }}] # all\n{BOARD}");
    for (mut text, at) in
        [(BOARD.to_owned(), 10), (inline, 10), (text_of("shots-and-lattes"), 10), (text_of("goose"), 19)]
    {
        let comments = text.matches('#').count();
        for (does, name) in purposes().into_iter().flat_map(|does| [(does.clone(), ""), (does, "Mud")]) {
            let (name, icon) = if does == "nothing" || name.is_empty() { ("", "") } else { (name, "🐸") };
            let design = json!({ "at": at, "does": does, "name": name, "icon": icon });
            text = edited(&text, json!({ "square": design }));
            assert_eq!(server.ask("square", json!({ "rules": rules(&text), "at": at }))["square"], design, "{text}");
            assert_eq!(text.matches('#').count(), comments, "{text}");
        }
    }
}

#[test]
fn a_changed_square_plays_as_asked_and_leaves_nothing_to_find() {
    let server = Server::start();
    for (does, row) in [(json!({ "move": 4 }), (14, 0)), (json!({ "skip": 2 }), (10, 2)), (json!("nothing"), (10, 0))] {
        let text = edited(&text_of("shots-and-lattes"), square(10, does));
        assert_eq!(server.ask("check", json!({ "rules": rules(&text) }))["findings"], json!([]), "{text}");
        server.folder.write("game.toml", &text);
        server.folder.run("play game.toml --at 9,0 --dice 1 --auto --save game.json");
        let seat = server.ask("resume", json!({ "save": server.folder.read("game.json") }))["race"]["seats"][0].take();
        assert_eq!([&seat["square"], &seat["skip"]], [row.0, row.1], "{text}");
        server.folder.write("game.json", "");
    }
}

#[test]
fn squares_that_do_the_same_share_a_rule_which_goes_with_the_last() {
    let both = edited(&edited(BOARD, square(12, json!({ "skip": 1 }))), square(5, json!({ "skip": 1 })));
    assert_eq!(both, format!("{BOARD}\n[[rules]]\nname = \"miss a turn\"\non = [5, 12]\nskip = 1\n"));
    assert_eq!(edited(&edited(&both, square(12, json!("nothing"))), square(5, json!("nothing"))), BOARD);
}

#[test]
fn a_jump_aimed_anew_keeps_its_wording_and_is_all_that_its_square_does() {
    let rule = |to| format!("[[rules]]\nname = 'ladder'\njumps = {{ 5 = {to} }}\nsays = 'Up!'\n");
    let nap = |on| format!("[[rules]]\nname = 'nap'\non = {on}\nskip = 1\n");
    let before = format!("{BOARD}safe = [2, 5]\n{}{}", rule(9), nap("[3, 5]"));
    assert_eq!(
        edited(&before, square(5, json!({ "jump": 20 }))),
        format!("{BOARD}safe = [2]\n{}{}", rule(20), nap("[3]"))
    );
}

#[test]
fn what_a_square_cannot_do_is_refused_by_name() {
    let server = Server::start();
    let refusals = [
        (square(30, json!("again")), "on the goal"),
        (square(2, json!({ "move": -3 })), "-1 is off the board"),
        (square(2, json!({ "skip": 5000 })), "limit of 1,000"),
        (square(2, json!({ "card": [] })), "from 2 to 20 cards"),
        (json!({ "square": { "at": 2, "does": "again", "icon": "frog" } }), "one emoji"),
        (json!({ "dice": { "action": "hop", "value": "d6" } }), "no action `hop`"),
        (json!({ "trim": {} }), "nothing lies off the board"),
    ];
    for (edit, words) in refusals {
        server.post("edit", json!({ "rules": rules(BOARD), "edit": edit })).assert_refused(422, "refused", words);
    }
}

#[test]
fn trimming_mends_every_built_in_whose_board_has_shrunk() {
    let server = Server::start();
    for game in ["chutes-and-ladders", "goose", "snakes-house-rules"] {
        let shrunk =
            server.ask("edit", json!({ "rules": shown(game), "edit": { "set": { "name": "goal", "value": "40" } } }));
        let trimmed = edited(shrunk["rules"]["text"].as_str().unwrap(), json!({ "trim": {} }));
        let jumps =
            |rules| server.ask("describe", json!({ "rules": rules }))["game"]["jumps"].as_array().unwrap().clone();
        let fits = |jump: &Value| jump["from"].as_i64() < Some(40) && jump["to"].as_i64() <= Some(40);
        assert_eq!(jumps(rules(&trimmed)), Vec::from_iter(jumps(shown(game)).into_iter().filter(fits)));
        assert_eq!(trimmed.matches('#').count(), text_of(game).matches('#').count(), "{trimmed}");
    }
}

#[test]
fn fields_are_written_in_place() {
    let text = |key, value| json!({ "text": { "key": key, "value": value } });
    let dice = |value| json!({ "dice": { "action": "roll", "value": value } });
    let ladders = text_of("chutes-and-ladders");
    assert_eq!(edited(&ladders, text("name", "Frogs")), ladders.replace("Chutes and Ladders", "Frogs"));
    assert_eq!(edited(&ladders, text("overshoot", "stay")), ladders.replace("= \"win\"", "= \"stay\""));
    assert_eq!(edited(&ladders, dice("d8")), ladders.replace("sides = 6", "sides = 8"));
    assert_eq!(edited(&ladders, dice("2d6")), ladders.replace("d(sides)", "2d6"));

    let bare = edited(&edited(BOARD, text("name", MARKUP)), dice("2d4"));
    let described = Server::start().ask("describe", json!({ "rules": rules(&bare) }));
    assert_eq!(described["texts"], json!({ "name": MARKUP, "occupied": "bump" }));
    assert_eq!(described["game"]["actions"][0]["notation"], "2d4");
}

#[test]
fn a_rule_without_its_last_jump_is_not_put_into_words() {
    let text = edited(
        &format!("{BOARD}[[rules]]\nname = 'slide'\njumps = {{ 9 = 3 }}\nsays = 'Whee'"),
        json!({ "remove_jump": { "from": 9 } }),
    );
    let words = Server::start().ask("describe", json!({ "rules": rules(&text) }))["game"]["words"].to_string();
    assert!(text.contains("Whee") && !words.contains("Slide"), "{words}");
}

#[test]
fn an_invented_board_takes_the_minutes_asked_for() {
    let server = Server::start();
    let blank = server.get("/api/v1/games").json()["blank"].take();
    let wish = |minutes| json!({ "rules": blank, "goal": 60, "players": 3, "minutes": minutes, "pace": 12, "seed": 1 });
    let solved = server.ask("analyze", json!({ "rules": server.ask("invent", wish(10))["rules"], "brief": true }));
    assert!(
        (solved["turns"]["mean"].as_f64().unwrap() - 50.0).abs() <= 1.0
            && solved["wins"].as_array().unwrap().len() == 3
    );
    server.post("invent", wish(0)).assert_refused(422, "refused", "minutes must be");
}

#[test]
fn questions_are_answered_in_words() {
    let server = Server::start();
    let answers = server.ask("questions", json!({ "rules": shown("shots-and-lattes"), "within": 17 }));
    let fairest =
        server.folder.run("sweep shots-and-lattes --vary at.2=0..6 --fairest --json").json()["rows"][0]["set"]["at.2"]
            .take();
    assert!(answers["head_start"].as_str().unwrap().contains(&format!("player 2 on {fairest}:")), "{answers}");
    assert_eq!([&answers["impact"][0]["part"], &answers["impact"][1]["part"]], ["shot", "latte"]);
    assert!(
        answers["within"].as_str().unwrap().contains("turn 17")
            && answers["drama"].as_str().unwrap().contains("sample")
    );
    let fairness =
        server.ask("analyze", json!({ "rules": shown("shots-and-lattes"), "brief": true }))["fairness"].take();
    assert_eq!(fairness, "Nearly fair: whoever goes first wins 56% of games, and whoever goes second 44%.");
}

#[test]
fn the_page_s_report_and_sheet_are_the_command_s() {
    let server = Server::start();
    server.folder.write("game.toml", marked_up_rules());
    server.folder.run("analyze game.toml --report report.html");
    let request = json!({ "rules": { "name": "game.toml", "text": marked_up_rules() } });
    assert_eq!(server.ask("report", request.clone())["html"], server.folder.read("report.html"));
    let (drawing, file) =
        (server.ask("sheet", request)["svg"].take(), server.folder.run("show game.toml --svg").stdout);
    let (drawing, (_, after_style)) = (drawing.as_str().unwrap(), file.split_once("</style>").unwrap());
    assert!(drawing.ends_with(after_style) && !drawing.contains("<style"));
    assert_markup_is_text(drawing);
}

#[test]
fn tuning_that_is_out_of_reach_says_what_would_help() {
    let server = Server::start();
    let board = rules("players = 2\n[board]\ngoal = 40\n[[rules]]\nname = 'jump'\njumps = { 3 = 14, 27 = 12 }");
    for (minutes, advice) in [(30.0, "more squares, or a smaller die"), (0.5, "fewer squares, or a larger die")] {
        let reply = server.post("invent", json!({ "rules": board, "minutes": minutes, "tune": true, "seed": 1 }));
        reply.assert_refused(422, "refused", advice);
    }
}
