//! Games on which ordinary methods are silently wrong. Each answer has a closed form.

use std::sync::atomic::{AtomicUsize, Ordering};

use dicerace::{
    Analysis, AnalysisError, Bots, Game, Generator, Options, PlayError, Race, Sampling, Setting, Setup, Source,
    Unwatched, Watch, analyze, simulate,
};
use dicerace_core::play::Strategy;

use crate::common::games::load;

fn try_solve(rules: &str, seats: usize, options: Options) -> Result<Analysis, AnalysisError> {
    analyze(&Race::new(load(rules), &Setup::new().seats(seats)).unwrap(), &options, &Unwatched)
}

fn solve(rules: &str) -> Analysis {
    try_solve(rules, 1, Options::new()).unwrap()
}

#[track_caller]
fn assert_mean(analysis: &Analysis, expected: f64) {
    let turns = analysis.turns().unwrap();
    assert!((turns.mean() - expected).abs() <= turns.error() + 1e-14 * expected, "{} for {expected}", turns.mean());
    assert!(turns.error() <= 1e-9 * expected, "error {}", turns.error());
}

/// `goal` successes in a row, with an action for each list of faces.
fn streak(goal: u32, actions: &[&str]) -> String {
    let actions: String = actions
        .iter()
        .enumerate()
        .map(|(index, faces)| format!("[[actions]]\nname = 'a{index}'\nmove = {faces}\n"))
        .collect();
    format!("[board]\ngoal = {goal}\n{actions}[[rules]]\nname = 'fall'\nwhen = 'move == 0'\nto = 0\n")
}

fn streak_mean(goal: i32, chance: f64) -> f64 {
    (chance.powi(-goal) - 1.0) / (1.0 - chance)
}

#[test]
fn a_very_long_game_has_its_mean_and_says_what_is_missing() {
    let analysis = solve(&streak(200, &["[0, 1]"]));
    assert_mean(&analysis, streak_mean(200, 0.5));
    let turns = analysis.turns().unwrap();
    assert!((turns.sd().unwrap() / turns.mean() - 1.0).abs() < 1e-9);
    assert_eq!((turns.min(), turns.median(), analysis.notes().count()), (Some(200), None, 1));
    assert!((analysis.landings().unwrap().map(|(_, mean)| mean).sum::<f64>() / turns.mean() - 1.0).abs() < 1e-9);
}

#[test]
fn a_game_too_long_for_any_float_is_refused() {
    assert!(matches!(try_solve(&streak(2000, &["[0, 1]"]), 1, Options::new()), Err(AnalysisError::TooHard(_))));
}

#[test]
fn best_play_is_found_where_each_gain_is_below_rounding() {
    assert_mean(
        &solve(
            &streak(100, &["[0, 0, 0, 1, 9]", "[0, 0, 1]", "[0, 1]"])
                .replace("'move == 0'", "'move != 1'\nbefore = true"),
        ),
        streak_mean(100, 0.5),
    );
}

#[test]
fn a_tied_action_that_never_finishes_is_not_taken() {
    let analysis = solve(&streak(40, &["-1", "[0, 1]"]));
    assert_mean(&analysis, streak_mean(40, 0.5));
}

#[test]
fn a_slow_sure_way_beats_a_quick_gamble() {
    let gamble = "[[rules]]\nname = 'lose'\nwhen = 'move == 200'\nbefore = true\nto = -1\n[[rules]]\nname = 'pit'\non = [-1]\nhold = true";
    let analysis = solve(&(streak(70, &["[100, 200]", "[0, 1]"]).replace("[board]", "[board]\nlowest = -1") + gamble));
    assert_eq!(analysis.finish_chance(), 1.0);
    assert_mean(&analysis, streak_mean(70, 0.5));
}

#[test]
fn of_equal_actions_the_earliest_is_taken() {
    let analysis =
        solve("[board]\ngoal = 3\n[[actions]]\nname = 'short'\nmove = 2\n[[actions]]\nname = 'long'\nmove = 3");
    assert_eq!(analysis.strategy().unwrap().map(|(_, action)| action.index()).collect::<Vec<_>>(), [1, 0, 0]);
}

#[test]
fn best_play_on_a_long_board_is_the_same_with_or_without_the_estimate() {
    let rules = "[board]\ngoal = 5000\novershoot = 'stay'\n\
        [[actions]]\nname = 'step'\nmove = 2\n[[actions]]\nname = 'roll'\nmove = 'd8'\n\
        [[rules]]\nname = 'slip'\nwhen = 'square % 11 == 0'\nto = 'square - 9'\n\
        [[rules]]\nname = 'chute'\njumps = { 4001 = 7, 4990 = 2500 }\n";
    // A variable that nothing reads changes no length, but such a game gets no estimate.
    let plain = format!("{rules}[variables]\nidle = {{ max = 1 }}\n");
    for hazard in ["", "[[rules]]\nname = 'pit'\non = [3001, 3003]\nlose = true\n"] {
        let brief = |rules: &str| try_solve(&format!("{rules}{hazard}"), 1, Options::new().brief(true)).unwrap();
        assert_mean(&brief(rules), brief(&plain).turns().unwrap().mean());
    }
}

#[test]
fn extra_moves_may_loop_all_but_for_ever() {
    let analysis =
        solve("[board]\ngoal = 3\n[[actions]]\nname = 'a'\nmove = { 0 = 1000000000000, 1 = 1 }\nagain = 'move == 0'");
    assert_mean(&analysis, 3.0);
    assert!((analysis.turns().unwrap().chances().unwrap()[3] - 1.0).abs() < 1e-12);
}

#[test]
fn a_finish_too_unlikely_for_a_float_still_has_a_length() {
    let rules = streak(1200, &["[0, 1]"])
        .replace("[board]", "[board]\nlowest = -1")
        .replace("to = 0", "to = -1\n[[rules]]\nname = 'pit'\non = [-1]\nhold = true");
    assert_mean(&solve(&rules), 1200.0);
}

#[test]
fn two_players_of_a_very_long_game_are_solved_jointly() {
    let analysis = try_solve(&streak(30, &["[0, 1]"]), 2, Options::new().brief(true)).unwrap();
    assert!((analysis.wins()[0] - 0.5).abs() < 1e-9);
    assert!((analysis.turns().unwrap().mean() / streak_mean(30, 0.5) - 1.0).abs() < 1e-6);
}

#[test]
fn long_random_jumps_are_solved_by_iteration() {
    const GOAL: u64 = 20_000;
    let mut generator = Generator::new(1);
    let jumps: Vec<String> =
        (1..GOAL).step_by(10).map(|from| format!("{from} = {}", generator.die(GOAL - 1))).collect();
    let race = Race::new(
        load(&format!("[board]\ngoal = {GOAL}\n[[rules]]\nname = 'j'\njumps = {{ {} }}", jumps.join(", "))),
        &Setup::new(),
    )
    .unwrap();
    let analysis = analyze(&race, &Options::new().brief(true), &Unwatched).unwrap();
    let (turns, sample) = (analysis.turns().unwrap(), simulate(&race, &Sampling::new(3000), &Unwatched).unwrap());
    assert!(turns.error() < 1e-9 * turns.mean());
    assert!((turns.mean() - sample.mean().unwrap()).abs() < 4.0 * sample.standard_error().unwrap());
}

#[test]
fn bots_that_cannot_solve_a_game_make_no_move() {
    // Too long for the machine's floats, and too large for wider ones.
    let rules = streak(41_000, &["'d100-1'", "0"]).replace("move == 0", "move < 99");
    let mut race = Race::new(load(&rules), &Setup::new()).unwrap();
    let mut bots = Bots::new();
    assert_eq!(race.make_move(&mut bots), Err(PlayError::NoChoice));
    assert!(matches!(bots.prepare(&race, &Unwatched), Err(AnalysisError::TooHard(_))));
}

#[test]
fn a_game_too_long_to_follow_is_found_out_early() {
    /// Counts the reports, of which there is one for each 20 million steps.
    struct Reports(AtomicUsize);
    impl Watch for Reports {
        fn progress(&self, stage: &str, _: Option<f64>) {
            self.0.fetch_add(stage.contains("turn by turn").into(), Ordering::Relaxed);
        }
    }
    let solve = |game: Game, setup: Setup| {
        let reports = Reports(AtomicUsize::new(0));
        let result = analyze(&Race::new(game, &setup).unwrap(), &Options::new(), &reports);
        assert!((1..15).contains(&reports.0.into_inner()));
        result
    };
    let wide = load("[board]\ngoal = 700\novershoot = 'bounce'\n[[actions]]\nname = 'a'\nmove = 'd700'");
    assert_eq!(solve(wide, Setup::new()).unwrap().turns().unwrap().median(), None);

    let long = Game::load(Source::built_in("hundred").unwrap(), &[Setting::new("goal", 10_000)]).unwrap();
    let rolling = Setup::new().seats(2).strategies([Strategy::named(&long, "roll").unwrap()]);
    assert!(solve(long, rolling).unwrap_err().to_string().contains("too long to follow"));
}
