//! The commands, as a designer uses them.

use serde_json::{Value, json};

use crate::common::cases::assert_all_pass;
use crate::common::{Folder, run};

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn codes(rules: &str) -> Vec<String> {
    let findings = Folder::with_rules(rules).run("check game.toml --json").json()["findings"].clone();
    findings.as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn known_analyses() {
    assert_all_pass(include_str!("../cases/analysis.json"));
}

#[test]
fn known_rivalries() {
    assert_all_pass(include_str!("../cases/rivals.json"));
}

#[test]
fn variables_chance_choices_seats_and_swaps_give_the_known_answers() {
    assert_all_pass(include_str!("../cases/mechanics.json"));
}

#[test]
fn text_fits_one_screen() {
    for game in
        ["hundred", "hundred --players 64", "shots-and-lattes", "chutes-and-ladders --players 8", "goose --players 2"]
    {
        let text = run(&format!("analyze {game}")).stdout;
        assert!(
            (10..24).contains(&text.lines().count()) && text.lines().all(|line| line.chars().count() <= 80),
            "{text}"
        );
    }
}

#[test]
fn text_states_the_strategy_and_the_lone_length() {
    let text = one_line(&run("analyze hundred --players 2").stdout);
    for said in
        ["for 2 players", "A player alone takes 16.84 turns", "step on 4, 34, 44, 92–94 and 96–99; otherwise roll"]
    {
        assert!(text.contains(said), "{said} in {text}");
    }
}

#[test]
fn brief_has_only_its_own_fields() {
    let analysis = run("analyze hundred --brief --json").json();
    assert_eq!(Vec::from_iter(analysis["turns"].as_object().unwrap().keys()), ["mean", "error"]);
    assert!(analysis.get("landings").is_none());
}

#[test]
fn the_shortest_game_can_be_played() {
    let turns = &run("analyze chutes-and-ladders --players 1 --json").json()["turns"];
    let throws: Vec<String> = turns["shortest"].as_array().unwrap().iter().map(|leg| leg["move"].to_string()).collect();
    let moves =
        run(&format!("play chutes-and-ladders --players 1 --auto --json --dice {}", throws.join(","))).json_lines();
    assert_eq!((json!(moves.len()), &moves.last().unwrap()["won"]), (turns["min"].clone(), &json!(true)));
}

#[test]
fn a_saved_game_is_analysed_from_the_seat_to_move() {
    for occupied in ["share", "bump"] {
        let folder = Folder::new();
        folder
            .run(&format!("play shots-and-lattes --set occupied={occupied} --at 0,8,2 --auto --dice 3 --save s.json"));
        let saved = folder.run("analyze --resume s.json --brief --json").json();
        let turned =
            run(&format!("analyze shots-and-lattes --set occupied={occupied} --at 8,2,3 --brief --json")).json();
        assert_eq!([1, 2, 0].map(|seat| &saved["wins"][seat]), [0, 1, 2].map(|seat| &turned["wins"][seat]));
    }
}

#[test]
fn a_game_too_large_is_refused_with_the_command_that_samples_it() {
    let refused = run("analyze goose --players 3 --set goal=70 --memory 1M");
    refused.assert_refused(&["--memory", "dicerace simulate goose --set 'goal=70' --players 3 --games"]);
    run("analyze goose --players 64").assert_refused(&["simulate"]);
    run("analyze hundred --players 2 --exact").assert_refused(&["one player"]);
}

#[test]
fn a_refused_duel_names_the_memory_that_solves_it_and_begins_no_search() {
    let folder = Folder::new();
    folder.write("ur.toml", run("show ur").stdout.replace("tokens = 7", "tokens = 2"));
    let analyze = |mib: f64| folder.run(&format!("analyze ur.toml --strategy duel --brief --json --memory {mib}M"));
    let refused = analyze(1.0);
    refused.assert_refused(&["help: raise --memory\n"]);
    let named = refused.stderr.split("needs about ").nth(1).unwrap().split(" MiB").next().unwrap();
    assert!(analyze(named.parse().unwrap()).json()["wins"][0].is_f64());

    let refused = run("analyze ur --strategy duel --brief --memory 1G");
    refused.assert_refused(&["137.9 million positions", "about 2.0 GiB", "help: raise --memory\n"]);
}

#[test]
fn check_names_squares_and_rules_and_points_into_the_file() {
    let text = run("check hundred").stdout;
    assert!(
        text.contains("6 moves would leave the board, through rule `setback`: 1+12 gives -11")
            && text.contains("--> hundred.toml:")
    );
    assert!(!run("check hundred --set lowest=0").stdout.contains("off-board"));
    assert!(
        Folder::with_rules(run("show goose").stdout.replace("intended =", "#"))
            .run("check game.toml")
            .stdout
            .contains("31 and 52 and never finish from there, because of rules `well` and `prison`")
    );
    assert_eq!(codes("[board]\ngoal = 9"), [""; 0]);
    assert_eq!(
        codes("[board]\ngoal = 9\n[[rules]]\nname = 'a'\non = [2]\n[[rules]]\nname = 'b'\non = [2]"),
        ["overlap", "dead-rule"]
    );
}

#[test]
fn check_sees_what_rivals_do() {
    let bumping =
        Folder::with_rules("players = 2\n[board]\ngoal = 9\noccupied = 'bump'\n[[actions]]\nname = 'a'\nmove = 1");
    assert!(bumping.run("check game.toml").stdout.contains("keep each other from the goal"));
    assert_eq!(codes("players = 2\n[board]\ngoal = 9\n[[rules]]\nname = 'gate'\non = [0]\nhold = true"), ["trap"]);
}

#[test]
fn no_winner_depends_on_the_number_of_players() {
    let goose = run("show goose").stdout;
    let warns = |players| {
        codes(&goose.replace("players = 3", &format!("players = {players}"))).contains(&"no-winner".to_owned())
    };
    assert_eq!([2, 3, 9].map(warns), [true, false, false]);
}

#[test]
fn a_sweep_ranks_only_the_rows_that_it_solved() {
    let text = run("sweep goose --vary players=1..3 --memory 0.1M").stdout;
    assert!(text.contains("Of those that were solved, the game"), "{text}");
}

#[test]
fn exact_landing_is_shortest_with_fifteen_sides() {
    let sweep = "sweep chutes-and-ladders --players 1 --set overshoot=stay --vary sides=2..100";
    assert!(run(sweep).stdout.ends_with("for 1 player is shortest with sides=15.\n"));
    assert_eq!(run(&format!("{sweep} --target-turns 0 --json")).json()["rows"][0]["set"], json!({ "sides": 15 }));
}

#[test]
fn a_bad_combination_is_a_row_that_says_why() {
    let sweep = "sweep shots-and-lattes --vary sides=0,1,6 --vary players=2,3 --fairest";
    let rows = run(&format!("{sweep} --json")).json()["rows"].clone();
    let errors: Vec<&str> = rows.as_array().unwrap().iter().map(|row| row["error"].as_str().unwrap_or("")).collect();
    assert!(errors[..2] == ["", ""] && errors[2].contains("0 sides") && errors[5] == "nobody can win", "{errors:?}");
    let csv = run(&format!("{sweep} --csv")).stdout;
    assert_eq!(
        csv.lines().next(),
        Some("sides,players,turns_mean,turns_error,finish_chance,wins_1,wins_2,wins_3,method,error")
    );
    assert_eq!(csv.lines().count(), 7);
    run("sweep hundred --vary bost=1..3").assert_refused(&["boost"]);
    run("sweep hundred --vary goal=1..1000000000000").assert_refused(&["limit"]);
}

#[test]
fn a_seed_gives_one_sample_on_any_number_of_threads() {
    for game in ["hundred", "goose", "hundred --set goal=300 --players 2"] {
        let sample =
            |threads| run(&format!("simulate {game} --games 20000 --seed 8 --json --threads {threads}")).json();
        assert_eq!(sample(1), sample(3));
    }
}

#[test]
fn unfinished_games_stay_out_of_the_mean() {
    let sample = run("simulate goose --players 2 --games 20000 --max-turns 40 --json").json();
    let number = |value: &Value| value.as_f64().unwrap();
    let counts: Vec<f64> = sample["turns"]["counts"].as_array().unwrap().iter().map(number).collect();
    let (won, total) =
        (counts.iter().sum::<f64>(), (0..).zip(&counts).map(|(turns, games)| f64::from(turns) * games).sum::<f64>());
    assert!(
        counts.len() <= 41
            && number(&sample["no_winner"]) > 0.0
            && number(&sample["cut_off"]) > 0.0
            && number(&sample["seed"]) < 2f64.powi(53)
    );
    assert_eq!((won + number(&sample["unfinished"]), total), (20_000.0, number(&sample["turns"]["total"])));
    assert!((total / won - number(&sample["turns"]["mean"])).abs() < 1e-12);
    assert_eq!(run("simulate hundred --strategy step --json").json()["turns"], Value::Null);
}
