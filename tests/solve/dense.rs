//! The dense solver for joint games against the one that lists positions.

use std::cell::RefCell;
use std::sync::Arc;

use dicerace::{Analysis, AnalysisError, Bots, Game, Options, Race, Setup, Unwatched, analyze};
use dicerace_core::play::Strategy;
use proptest::prelude::any;
use proptest::test_runner::TestRunner;

use crate::common::games::{designs, load, seeded};
use crate::common::run;

/// The least memory is too little for a list, unless few positions can be reached or the dense solver is of no use.
fn in_least_memory(race: &Race) -> Option<Analysis> {
    let Err(AnalysisError::TooLarge { bytes, .. }) = analyze(race, &Options::new().memory(0), &Unwatched) else {
        return None;
    };
    analyze(race, &Options::new().memory(bytes as u64 + 1), &Unwatched).ok()
}

fn assert_close(what: &str, dense: impl IntoIterator<Item = f64>, listed: impl IntoIterator<Item = f64>, within: f64) {
    let (mut dense, mut listed) = (dense.into_iter(), listed.into_iter());
    while let pair @ ((Some(_), _) | (_, Some(_))) = (dense.next(), listed.next()) {
        let (dense, listed) = (pair.0.unwrap_or(0.0), pair.1.unwrap_or(0.0));
        assert!((dense - listed).abs() <= within, "{what}: {dense} against {listed}");
    }
}

fn assert_agree(dense: &Analysis, listed: &Analysis) {
    assert_close("wins", dense.wins().iter().copied(), listed.wins().iter().copied(), 1e-9);
    assert_close("finish", [dense.finish_chance()], [listed.finish_chance()], 1e-9);
    assert_eq!(dense.positions(), listed.positions());
    assert!(dense.wins().iter().zip(listed.wins()).all(|(dense, listed)| (*dense == 0.0) == (*listed == 0.0)));
    let (ours, theirs) = (dense.turns().unwrap(), listed.turns().unwrap());
    assert_close("mean", [ours.mean()], [theirs.mean()], ours.error() + theirs.error());
    assert!(ours.error() <= 1e-9 * ours.mean());
    assert_close("sd", ours.sd(), theirs.sd(), 1e-6 * ours.mean());
    assert_close("chances", ours.chances().unwrap().to_vec(), theirs.chances().unwrap().to_vec(), 1e-9);
    assert_eq!(ours.min(), theirs.min());
    let winner =
        |analysis: &Analysis| analysis.turns().unwrap().shortest_game().last().map(|(seat, moved)| (seat, moved.to()));
    assert_eq!(winner(dense), winner(listed));
    if let Some(landings) = dense.landings() {
        let listed_landings = listed.landings().unwrap().map(|(_, mean)| mean);
        assert_close("landings", landings.map(|(_, mean)| mean), listed_landings, 1e-8 * ours.mean());
    }
}

#[test]
fn it_agrees_with_the_list_on_random_games_from_any_point_of_play() {
    let compared = RefCell::new(Vec::new());
    let cases = (designs(true, 12), 2..=4usize, any::<bool>(), 0..6, any::<u64>());
    let outcome = TestRunner::new(seeded(400)).run(&cases, |(design, seats, are_alike, moves, seed)| {
        let game: Arc<Game> = Arc::new(load(&design.to_string()));
        let strategy = |seat| if are_alike || seat == 1 { Strategy::Fastest } else { Strategy::Random };
        let setup = Setup::new().seats(seats).strategies(Vec::from_iter((0..seats).map(strategy))).seed(seed);
        let mut race = Race::new(game, &setup).unwrap();
        for _ in 0..moves {
            let _ = race.make_move(&mut Bots::new());
        }
        // Within this much memory the list is always tried first.
        if let Ok(listed) = analyze(&race, &Options::new().memory(2 << 20), &Unwatched)
            && let Some(dense) = in_least_memory(&race)
            && let Some((ours, theirs)) = dense.turns().zip(listed.turns())
            && ours.error() != theirs.error()
        {
            assert_agree(&dense, &listed);
            compared.borrow_mut().push(design.to_string());
        }
        Ok(())
    });
    outcome.unwrap();
    for kind in ["'block'", "'bump'", "'swap'", "hold =", "lose =", "again =", "optional =", "[variables]", "seat"] {
        let games = compared.borrow().iter().filter(|rules| rules.contains(kind)).count();
        assert!(games >= 2, "only {games} games with {kind} were solved both ways");
    }
}

#[test]
fn goose_for_three_has_the_known_answer_in_a_tenth_of_the_lists_memory() {
    let solved = run("analyze goose --memory 3M --json").json();
    assert_eq!((solved["positions"].as_u64(), solved["finish_chance"].as_f64()), (Some(97_185), Some(1.0)));
    assert!((solved["wins"][0].as_f64().unwrap() - 0.345_959_804_7).abs() < 1e-9);
    assert!(solved["landings"].is_object() && solved["notes"].as_array().unwrap().is_empty());
}
