//! Different methods agree on random small games.

use std::sync::Arc;

use dashu_ratio::RBig;
use dicerace::{Analysis, AtRandom, Game, Options, Race, Sampling, Setup, Square, Unwatched, analyze, simulate};
use dicerace_core::play::Strategy;
use proptest::{prop_assert, prop_assert_eq, proptest};

use crate::common::games::{load, rules, seeded};

fn solve(game: &Arc<Game>, setup: &Setup, options: Options) -> Analysis {
    analyze(&Race::new(Arc::clone(game), setup).unwrap(), &options, &Unwatched).unwrap()
}

fn distance(float: f64, fraction: &str) -> f64 {
    (RBig::try_from(float).unwrap() - fraction.parse::<RBig>().unwrap()).to_f64().value().abs()
}

fn all_close(a: Vec<f64>, b: Vec<f64>) -> bool {
    a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-9 * a.max(1.0))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn floats_agree_with_fractions_within_the_error(rules in rules(true), random: bool) {
        let setup = Setup::new().seats(1).strategies([if random { Strategy::Random } else { Strategy::Fastest }]);
        let analysis = solve(&Arc::new(load(&rules)), &setup, Options::new().exact(true));
        prop_assert!(distance(analysis.finish_chance(), analysis.exact_finish_chance().unwrap()) < 1e-12);
        prop_assert_eq!(analysis.turns().is_some(), analysis.exact_mean().is_some());
        if let Some((turns, exact)) = analysis.turns().zip(analysis.exact_mean()) {
            prop_assert!(distance(turns.mean(), exact) <= turns.error() && turns.error() < 1e-9 * turns.mean());
            let chances = turns.chances().unwrap();
            let moment = |power| (0..).zip(chances).map(|(turn, chance)| f64::from(turn).powi(power) * chance).sum::<f64>() / analysis.finish_chance();
            prop_assert!((moment(1) / turns.mean() - 1.0).abs() < 1e-6);
            prop_assert!((moment(2) / (turns.mean().powi(2) + turns.sd().unwrap().powi(2)) - 1.0).abs() < 1e-5);
            prop_assert!(chances[..turns.min().unwrap() as usize].iter().all(|&chance| chance == 0.0) && chances[turns.min().unwrap() as usize] > 0.0);
        }
    }

    #[test]
    fn no_fixed_strategy_beats_fastest(rules in rules(true), from in 0..3i64) {
        let game = Arc::new(load(&rules));
        let playing = |strategy| solve(&game, &Setup::new().at([Square::new(from)]).strategies([strategy]), Options::new().brief(true));
        let fastest = playing(Strategy::Fastest);
        for other in game.action_ids().map(Strategy::Always).chain([Strategy::Random]).map(playing) {
            prop_assert!(other.finish_chance() <= fastest.finish_chance() + 1e-9);
            if let Some((best, turns)) = fastest.turns().zip(other.turns()).filter(|_| other.finish_chance() >= fastest.finish_chance()) {
                prop_assert!(best.mean() <= turns.mean() * (1.0 + 1e-9));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_joint_solver_agrees_with_the_independent_one(rules in rules(false), seats in 2..4usize, alike: bool, moves in 0..3) {
        let strategies = [Strategy::Random, if alike { Strategy::Random } else { Strategy::Fastest }, Strategy::Random];
        let setup = Setup::new().at([1, 0, 0].map(Square::new).into_iter().take(seats)).strategies(strategies.into_iter().take(seats));
        let after_moves = |rules: &str| {
            let mut race = Race::new(load(rules), &setup).unwrap();
            for _ in 0..moves {
                let mut next = race.clone();
                if next.make_move(&mut AtRandom).is_ok_and(|event| !event.squares().contains(&race.game().board().goal())) {
                    race = next;
                }
            }
            analyze(&race, &Options::new(), &Unwatched).unwrap()
        };
        let independent = after_moves(&rules);
        // No token is ever held on the goal, but a holding square calls for the joint method.
        let goal = load(&rules).board().goal();
        let joint = after_moves(&format!("{rules}[[rules]]\nname = 'idle'\non = [{goal}]\nhold = true"));
        let method = |analysis: &Analysis| serde_json::to_value(analysis).unwrap()["method"].clone();
        prop_assert_eq!([method(&independent), method(&joint)], ["independent", "joint"]);

        prop_assert!(all_close(independent.wins().to_vec(), joint.wins().to_vec()));
        prop_assert!(all_close(Vec::from_iter(independent.tie_chance()), Vec::from_iter(joint.tie_chance())));
        prop_assert_eq!(independent.turns().is_some(), joint.turns().is_some());
        if let Some((a, b)) = independent.turns().zip(joint.turns()) {
            prop_assert!((a.mean() - b.mean()).abs() <= a.error() + b.error());
            prop_assert!((a.sd().unwrap() - b.sd().unwrap()).abs() < 1e-6);
            prop_assert_eq!((a.min(), a.median(), a.mode()), (b.min(), b.median(), b.mode()));
            // Each method stops listing where its own tail is small enough, so the shorter list goes on as zeros.
            let listed = a.chances().unwrap().len().max(b.chances().unwrap().len());
            let padded = |chances: &[f64]| (0..listed).map(|turn| chances.get(turn).copied().unwrap_or(0.0)).collect();
            prop_assert!(all_close(padded(a.chances().unwrap()), padded(b.chances().unwrap())));
            let landings = |analysis: &Analysis| analysis.landings().unwrap().map(|(_, mean)| mean).collect::<Vec<_>>();
            prop_assert!(all_close(landings(&independent), landings(&joint)));
        }
    }

    #[test]
    fn sampling_agrees_with_solving(rules in rules(true), seats in 1..4usize, seed: u64) {
        const GAMES: f64 = 3000.0;
        let race = Race::new(load(&rules), &Setup::new().seats(seats).strategies([Strategy::Random])).unwrap();
        let analysis = analyze(&race, &Options::new().brief(true), &Unwatched).unwrap();
        let max_turns = analysis.turns().map_or(100.0, |turns| 100.0 * turns.mean()) as u64;
        let sample = simulate(&race, &Sampling::new(GAMES as u64).seed(seed).max_turns(max_turns).threads(1), &Unwatched).unwrap();
        prop_assert_eq!([sample.wins().len(), analysis.wins().len()], [seats; 2]);
        let ties = sample.tie_chance().map(|ties| ties.value()).zip(analysis.tie_chance());
        for (share, chance) in sample.wins().into_iter().zip(analysis.wins().iter().copied()).chain(ties) {
            prop_assert!((share - chance).abs() <= 5.0 * (chance * (1.0 - chance) / GAMES).sqrt() + 2.0 / GAMES);
        }
        prop_assert_eq!(sample.cut_off(), 0);
        if let Some(error) = sample.standard_error().filter(|_| sample.unfinished() < 2000) {
            prop_assert!((sample.mean().unwrap() - analysis.turns().unwrap().mean()).abs() <= 5.0 * error + 0.01);
        }
    }
}
