//! `duel`: play that looks at the rivals.

use std::sync::Arc;

use dicerace::{AnalysisError, Bots, Game, Options, Race, Sampling, Setup, Status, Unwatched, analyze, simulate};
use dicerace_core::play::{Player, Strategy};
use proptest::{prop_assert, proptest};

use crate::common::cases::assert_all_pass;
use crate::common::games::{designs, load, seeded};
use crate::common::{Folder, run};

fn race(game: &Arc<Game>, strategies: &[Strategy]) -> Race {
    Race::new(Arc::clone(game), &Setup::new().seats(strategies.len()).strategies(strategies.to_vec())).unwrap()
}

fn wins(game: &Arc<Game>, strategies: &[Strategy]) -> Result<Vec<f64>, AnalysisError> {
    Ok(analyze(&race(game, strategies), &Options::new().brief(true), &Unwatched)?.wins().to_vec())
}

/// Walking wins in six turns for sure, and leaping is slower on average but can win in three.
const WALK_OR_LEAP: &str =
    "[board]\ngoal = 12\n[[actions]]\nname = 'walk'\nmove = 2\n[[actions]]\nname = 'leap'\nmove = [0, 0, 5]\n";

#[test]
fn known_cases() {
    assert_all_pass(include_str!("../cases/duel.json"));
}

#[test]
fn samples_and_bots_win_as_often_as_the_solver_says() {
    const GAMES: u64 = 3000;
    let game = Arc::new(load(WALK_OR_LEAP));
    for strategies in [&[Strategy::Duel; 2][..], &[Strategy::Fastest, Strategy::Duel, Strategy::Random]] {
        let chance = wins(&game, strategies).unwrap()[1];
        let sampled = simulate(&race(&game, strategies), &Sampling::new(GAMES), &Unwatched).unwrap().wins()[1];
        let bots = strategies.iter().map(|_| Player::bot(""));
        let mut race =
            Race::new(Arc::clone(&game), &Setup::new().players(bots).strategies(strategies.to_vec())).unwrap();
        let mut bots = Bots::new();
        let won =
            (0..GAMES).filter(|_| matches!(race.play_one_game(&mut bots), Status::Won(seat) if seat.number() == 2));
        for share in [sampled, won.count() as f64 / GAMES as f64] {
            assert!(chance > 0.2 && (share - chance).abs() < 0.04, "{share} for {chance}");
        }
    }
}

#[test]
fn a_game_that_both_would_rather_stall_is_refused() {
    // Whoever leaves the start first can be bumped back for sure, and the bumper then wins.
    let rules = "[board]\ngoal = 2\noccupied = 'bump'\n[[actions]]\nname = 'wait'\nmove = 0\n\
                 [[actions]]\nname = 'go'\nmove = 1\n[[rules]]\nname = 'risk'\non = [1]\nwhen = 'move == 1'\nchance = 0.75\nlose = true";
    let (game, both) = (Arc::new(load(rules)), [Strategy::Duel; 2]);
    assert!(wins(&game, &both).unwrap_err().to_string().contains("stall"));
    assert!(simulate(&race(&game, &both), &Sampling::new(10), &Unwatched).is_err());
}

#[test]
fn a_game_too_large_is_refused_by_analysis_and_played_as_fastest() {
    run("analyze pig --players 4 --strategy duel").assert_refused(&["positions"]);
    let played = |strategy| run(&format!("play pig --players 4 --auto --seed 1 --strategy {strategy}"));
    let (duel, fastest) = (played("duel"), played("fastest"));
    assert_eq!((duel.stdout, duel.stderr.matches("in place of `duel`").count()), (fastest.stdout, 1));
}

#[test]
fn a_seat_may_go_where_another_takes_it_never_to() {
    // `fastest` always walks, so only a rival that leaps stands on an odd square.
    let chances = wins(&Arc::new(load(WALK_OR_LEAP)), &[Strategy::Duel; 3]).unwrap();
    assert!(chances.iter().all(|&chance| chance > 0.1) && (chances.iter().sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn analysis_says_where_perfect_play_departs_and_what_that_gains() {
    let line = "analyze hundred --players 2 --strategy duel";
    let (duel, text) = (run(&format!("{line} --json")).json()["duel"].take(), run(line).stdout.replace('\n', " "));
    let as_fastest = run("analyze hundred --players 2 --strategy fastest,duel --brief --json").json()["wins"][0].take();
    // The best reply to `fastest` does a little better than perfect play does.
    let gap = duel["as_fastest"][0]["win_chance"].as_f64().unwrap() - as_fastest.as_f64().unwrap();
    assert!((0.0..1e-3).contains(&gap), "{gap}");
    for words in
        ["When behind it takes more risk, with `roll` for `step`", "When ahead it plays safer", "ignores rivals"]
    {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn hints_and_the_review_give_chances_of_winning() {
    let folder = Folder::with_rules(WALK_OR_LEAP.replace("12", "4"));
    let played = folder.typed("play game.toml --players Ann,bot --at 0,2 --strategy duel", "hint\nwalk\n");
    let said = played.stdout.replace("\n  ", " ");
    assert!(
        said.contains("Walk: a <0.1% chance of winning;") && said.contains("Leap: a 33.3% chance of winning (best)"),
        "{said}"
    );
    let review = played.stderr.replace("\n  ", " ");
    assert!(
        review.contains("On 0 with the rival on 2, Ann chose walk, for a <0.1% chance of winning; leap gave 33.3%."),
        "{review}"
    );
    assert_eq!(folder.typed("play game.toml --players Ann,Bob --at 0,2", "walk\nwalk\n").stderr, "");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_best_choice_has_the_solved_chance(design in designs(true, 6), rival_is_bot: bool) {
        let game = Arc::new(load(&design.to_string()));
        let strategies = [Strategy::Duel, if rival_is_bot { Strategy::Random } else { Strategy::Duel }];
        let players = [Player::person(""), if rival_is_bot { Player::bot("") } else { Player::person("") }];
        let race = Race::new(Arc::clone(&game), &Setup::new().players(players).strategies(strategies.to_vec())).unwrap();
        if let (Ok(wins), Ok(chances)) = (wins(&game, &strategies), Bots::new().win_chances(&race, &Unwatched)) {
            prop_assert!((chances.iter().find(|chance| chance.is_best()).unwrap().chance() - wins[0]).abs() < 2e-9);
        }
    }

    #[test]
    fn no_fixed_strategy_beats_duel(design in designs(true, 6), rival_is_random: bool) {
        let game = Arc::new(load(&design.to_string()));
        let rival = if rival_is_random { Strategy::Random } else { Strategy::Fastest };
        let lead = |wins: &[f64]| wins[0] - wins[1];
        for fixed in game.action_ids().map(Strategy::Always).chain([Strategy::Random, Strategy::Fastest]) {
            if let Ok(best) = wins(&game, &[Strategy::Duel, rival]) {
                prop_assert!(wins(&game, &[fixed, rival]).unwrap()[0] <= best[0] + 1e-9);
            }
            // Where somebody always wins, the best reply to a fixed strategy does at least as well as perfect play.
            if let (Ok(even), Ok(reply)) = (wins(&game, &[Strategy::Duel; 2]), wins(&game, &[Strategy::Duel, fixed])) {
                prop_assert!(reply[0] >= lead(&even) - 1e-9);
                if (even[0] + even[1] - 1.0).abs() < 1e-12 && (reply[0] + reply[1] - 1.0).abs() < 1e-12 && !design.to_string().contains("lose") {
                    prop_assert!(lead(&reply) >= lead(&even) - 1e-9);
                }
            }
        }
    }
}
