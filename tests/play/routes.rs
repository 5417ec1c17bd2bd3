//! Only moves that happen are told, in the terminal and in the page's steps.

use proptest::{prop_assert, prop_assert_eq, proptest};
use serde_json::{Value, json};

use crate::common::games::{designs, seeded};
use crate::common::{Folder, run};
use crate::server::{Server, rules};

const DOUBLING_CARD: &str = include_str!("../cases/doubling-card.toml");

/// The lines that tell moves.
fn story(text: &str) -> Vec<&str> {
    let is_story = |line: &&str| !line.starts_with("It is") && !line.contains("Enter") && !line.starts_with("Thanks");
    text.lines().skip(1).filter(is_story).collect()
}

#[test]
fn a_throw_that_takes_the_token_nowhere_tells_no_walk() {
    for (game, lines) in [
        (
            "snakes-house-rules --at 0 --dice 4",
            &["Player 1 throws 4.", "Only a six leaves the start, so Player 1 waits."][..],
        ),
        ("snakes-house-rules --at 97 --dice 5", &["Player 1 throws 5.", "Too far! Player 1 stays on 97."]),
        ("goose --at 60 --dice 3+3", &["Player 1 throws 3 + 3 = 6.", "Too far! Player 1 bounces back to 60."]),
        (
            "tortoise-and-hare --at 3,20 --dice=-6,0",
            &[
                "Player 1, the tortoise, makes a slip from 3 to 1.",
                "The board ends here, so Player 1 stops on 1.",
                "Player 2 takes a nap and stays on 20.",
            ],
        ),
    ] {
        assert_eq!(story(&run(&format!("play {game} --auto")).stdout), lines);
    }
}

#[test]
fn an_authors_line_tells_only_squares_that_the_token_comes_to() {
    let rules = "[board]\ngoal = 9\novershoot = 'bounce'\n[[actions]]\nname = 'hop'\nmove = [0, 2, 4]\n\
                 says = '{throw} from {from} to {landed}.'\n\
                 [[rules]]\nname = 'gust'\non = [6]\nto = 'square + 5'\nsays = 'Blown to {to}.'";
    let played = Folder::with_rules(rules).run("play game.toml --auto --at 2 --dice 0,4,4").stdout;
    let bounce = "Too far! Player 1 bounces back to 7.";
    let lines = ["Player 1 throws 0.", "4 from 2 to 6.", "Blown to 7.", bounce, "Player 1 throws 4.", bounce];
    assert_eq!(story(&played), lines);
}

#[test]
fn a_walk_that_a_question_could_prevent_is_told_after_the_answer() {
    let played = Folder::with_rules(DOUBLING_CARD).typed("play game.toml --dice 4,3", "\nno\n\nyes\n").stdout;
    let question = "Doubling card! Does Player 1 take it, yes or no?";
    let declined = ["Player 1 throws 4.", question, "Player 1 moves from 0 to 4."];
    let taken = ["Player 1 throws 3.", question, "Doubling card! Player 1 goes forward to 10."];
    assert_eq!(story(&played)[..6], [declined, taken].concat());
}

#[test]
fn the_page_shows_no_walk_that_is_not_made() {
    let server = Server::start();
    for (square, throw) in [(0, "4"), (97, "5")] {
        let started =
            server.ask("start", json!({ "rules": rules(&run("show snakes-house-rules --set three_sixes=0").stdout) }));
        let mut save: Value = serde_json::from_str(started["race"]["save"].as_str().unwrap()).unwrap();
        (save["seats"][0]["square"], save["listed_throws"]) = (square.into(), json!([throw]));
        let beats = server.ask("move", json!({ "save": save.to_string(), "action": "roll" }))["beats"].take();
        assert_eq!(beats[0]["says"], format!("Player 1 throws {throw}."));
        assert_eq!(json!([beats[0]["path"], beats[1]["path"], beats[0]["overshoots"]]), json!([[], [], false]));
    }
}

#[test]
fn the_grader_reads_every_move_that_play_tells() {
    for game in ["snakes-house-rules", "tortoise-and-hare", "goose"] {
        let (folder, played) = (Folder::new(), run(&format!("play {game} --auto --seed 6")).stdout);
        folder.write("game.txt", &played);
        let graded = folder.run(&format!("grade {game} --transcript game.txt"));
        let moves = played.matches("It is ").count();
        assert!(graded.stdout.contains(&format!(": {moves} moves judged")), "{moves} moves, but {}", graded.stdout);
        assert!(!graded.stdout.contains("failed"), "{}", graded.stdout);
    }
}

/// Moves a token from `square` as a line of the neutral dialogue says, and fails if no token could move so.
fn follow(line: &str, square: &mut i64, board: &std::ops::RangeInclusive<i64>) {
    let after = |words: &str| line.split_once(words)?.1.split([' ', '.']).next()?.parse::<i64>().ok();
    let went = [" moves from ", " goes forward to ", " goes back to "].iter().any(|words| line.contains(words));
    let to = [" to ", " is now on ", " stops on ", " stays on "].into_iter().find_map(after);
    let Some(to) = to.filter(|_| !line.contains("chooses")) else { return };
    assert!(board.contains(&to) && !(went && to == *square), "on {square}: {line}");
    assert!(after(" moves from ").or(after(" stays on ")).is_none_or(|from| from == *square), "on {square}: {line}");
    assert!(!line.contains(" goes ") || line.contains(" forward ") == (to > *square), "on {square}: {line}");
    *square = to;
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_dialogue_leads_a_token_along_the_board_to_where_it_ends(design in designs(false, 11), seed: u32) {
        let line = format!("play game.toml --auto --players 1 --strategy random --max-turns 12 --seed {seed} --json");
        let played = Folder::with_rules(design.to_string()).run(&line);
        let board = design.lowest..=if design.overshoot == "win" { i64::MAX } else { design.goal };
        let moves = Vec::from_iter(played.json_lines().into_iter().filter(|event| !event["action"].is_null()));
        let stories = Vec::from_iter(played.stderr.split("\nIt is ").skip(1));
        prop_assert_eq!(stories.len(), moves.len());
        for (story, event) in stories.into_iter().zip(moves) {
            let mut square = event["from"].as_i64().unwrap();
            story.lines().skip(1).for_each(|line| follow(line, &mut square, &board));
            prop_assert!(story.contains("is out") || event["to"] == square.min(design.goal), "{story}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_pages_token_goes_where_the_words_say(design in designs(false, 11), seed: u32) {
        let server = Server::start();
        let seats = json!([{ "bot": true, "strategy": "random" }]);
        let mut race = server.ask("start", json!({ "rules": rules(&design.to_string()), "seats": seats, "seed": seed }))["race"].take();
        let board = design.lowest..=if design.overshoot == "win" { i64::MAX } else { design.goal };
        let (mut said, mut shown) = (0, 0);
        for _ in 0..12 {
            if race["over"] == true {
                break;
            }
            let mut played = server.ask("move", json!({ "save": race["save"] }));
            race = played["race"].take();
            for beat in played["beats"].as_array().unwrap() {
                let (says, path) = (beat["says"].as_str().unwrap_or_default(), beat["path"].as_array().unwrap());
                follow(says, &mut said, &board);
                shown = path.last().map_or(shown, |square| square.as_i64().unwrap());
                // A token that bounces, or is stopped by the lowest square, is first seen to reach that end.
                let is_at_an_end = shown == design.lowest || shown == design.goal && design.overshoot != "stay";
                prop_assert!(shown == said || is_at_an_end, "{beat}");
            }
            if !played["event"].is_null() && race["seats"][0]["out"] == false {
                prop_assert_eq!(&played["event"]["to"], shown);
            }
        }
    }
}
