//! `finish_round`: the last round in the terminal, in a save, in the library and on the page.

use dicerace::{Options, PlayError, Race, Seat, Setup, Square, Status, Throw, Unwatched, analyze};
use serde_json::{Value, json};

use crate::common::Folder;
use crate::common::games::load;
use crate::server::{Server, rules};

const RULES: &str = "players = 3\n[board]\ngoal = 9\noccupied = 'bump'\nfinish_round = true\n";

#[test]
fn later_seats_take_their_turns_and_all_who_reach_the_goal_share_the_win() {
    let folder = Folder::with_rules(RULES);
    for (dice, winners, ending) in [
        ("6,1,6", json!([1, 3]), "It is a tie between Ann and Cy!"),
        ("1,6,1", json!([2]), "Bob wins!"),
        ("1,1,6", json!([3]), "Cy wins!"),
    ] {
        let run =
            folder.run(&format!("play game.toml --players Ann,Bob,Cy --auto --at 3,5,7 --dice {dice},1,1 --json"));
        let lines = run.json_lines();
        assert_eq!(Value::from_iter(lines.iter().map(|line| line["won"].clone())), json!([false, false, true]));
        assert!(lines[2]["winners"] == winners && run.stderr.contains(ending), "{run:?}");
        assert_eq!(run.stderr.contains("and the round is played out"), dice != "1,1,6");
    }
}

#[test]
fn a_setting_reaches_the_key_unless_a_constant_has_its_name() {
    let folder = Folder::with_rules("players = 2\n[board]\ngoal = 2\n[text]\ntied = '{winners}: dead heat'");
    let play = |setting| folder.run(&format!("play game.toml --auto --dice 2,2 --set finish_round={setting}"));
    assert!(play("true").stdout.contains("Player 1 and Player 2: dead heat"));
    assert!(play("false").stdout.contains("Player 1 wins!"));
    play("1").assert_refused(&["`true` or `false`"]);
    assert!(load(&folder.run("show game.toml --set finish_round=true").stdout).board().finishes_round());

    folder.write("game.toml", "players = 2\n[board]\ngoal = 2\n[constants]\nfinish_round = 5");
    assert!(play("1").stdout.contains("Player 1 wins!"));
}

#[test]
fn a_game_saved_in_its_last_round_is_resumed_solved_and_played_out() {
    let mut race = Race::new(load(RULES), &Setup::new().at([8, 6, 0].map(Square::new))).unwrap();
    let roll = race.offered().next().unwrap();
    assert_eq!(race.play(roll, Throw::of(1).into()).unwrap().status(), Status::Playing);
    assert_eq!(race.move_seat(Seat::FIRST), Err(PlayError::Out(Seat::FIRST)));

    let mut race = Race::resume(&race.save()).unwrap();
    let solved = analyze(&race, &Options::new(), &Unwatched).unwrap();
    assert!((solved.tie_chance().unwrap() - 4.0 / 6.0).abs() < 1e-9 && solved.wins()[2] == 0.0);
    race.play(roll, Throw::of(3).into()).unwrap();
    race.play(roll, Throw::of(3).into()).unwrap();

    let Status::Tied(standings) = Race::resume(&race.save()).unwrap().status() else { panic!("{}", race.save()) };
    assert_eq!(Vec::from_iter(race.seats().map(|seat| standings.share(seat))), [0.5, 0.5, 0.0]);
    assert!(Race::resume(&race.save().replace("finish_round = true", "")).is_err());
}

#[test]
fn the_page_is_told_of_a_tie() {
    let (server, game) = (Server::start(), rules("players = 2\n[board]\ngoal = 1\nfinish_round = true"));
    let outlook = server.ask("analyze", json!({ "rules": game }));
    assert!((outlook["tie_chance"].as_f64().unwrap() - 1.0).abs() < 1e-9, "{outlook}");
    assert!(outlook["fairness"].as_str().unwrap().contains("Ties are 100"), "{outlook}");
    let mut race = server.ask("start", json!({ "rules": game }))["race"].take();
    for winners in [json!([]), json!([1, 2])] {
        race = server.ask("move", json!({ "save": race["save"] }))["race"].take();
        assert_eq!((&race["winners"], &race["winner"]), (&winners, &Value::Null));
    }
    assert_eq!(race["ending"], "It is a tie between Player 1 and Player 2!");
}
