//! Properties of play, through the library.

use std::collections::BTreeSet;

use dicerace::{AtRandom, Game, Generator, PlayError, Race, Roll, Seat, Setup, Square};
use proptest::prelude::*;

use crate::common::games::{designs, load, rules, seeded};
use crate::common::naive::{Branch, Naive};

#[test]
fn a_seat_can_be_moved_out_of_turn_and_the_game_reset() {
    let mut race = Race::new(Game::built_in("shots-and-lattes").unwrap(), &Setup::new()).unwrap();
    let second = Seat::new(1);
    assert_eq!(race.move_seat_by(second, 20).unwrap().to(), Square::new(15));
    assert!((1..=6).contains(&race.move_seat(second).unwrap().roll().unwrap().throw().total()));
    assert_eq!(race.mover(), Seat::new(0));
    assert_eq!(race.move_seat(Seat::new(2)), Err(PlayError::NoSuchSeat(Seat::new(2))));
    assert!(race.move_seat_by(second, i64::MAX).is_err());

    assert!(race.move_seat_by(second, 99).unwrap().status().is_over());
    assert_eq!(race.make_move(&mut AtRandom), Err(PlayError::Over));
    race.reset();
    assert_eq!((race.square(second), race.turns()), (Square::new(0), 0));
}

#[test]
fn dice_are_unbiased() {
    const THROWS: f64 = 120_000.0;
    for dice in ["'d6'", "'2d6-1'", "'3d4'", "'d6+d4'", "[0, 1, 1, -2]", "{ 1 = 7, 2 = 1, 5 = 3 }"] {
        let game = load(&format!("[board]\ngoal = 9\n[[actions]]\nname = 'a'\nmove = {dice}"));
        let (action, mut generator) = (game.action_ids().next().unwrap(), Generator::new(1));
        let totals: Vec<i64> =
            (0..THROWS as u32).map(|_| Roll::random(&game, action, &mut generator).throw().total()).collect();
        for throw in game.action(action).throws() {
            let expected = THROWS * throw.weight() as f64 / game.action(action).total_weight() as f64;
            let count = totals.iter().filter(|&&total| total == throw.total()).count();
            assert!((count as f64 - expected).abs() < 4.0 * expected.sqrt(), "{dice}: {count} of {}", throw.total());
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn tokens_stay_on_the_board(rules in rules(true), seats in 1..5usize, seed: u64) {
        let mut race = Race::new(load(&rules), &Setup::new().seats(seats).seed(seed)).unwrap();
        let board = *race.game().board();
        for _ in 0..200 {
            let Ok(event) = race.make_move(&mut AtRandom) else { break };
            prop_assert!(event.squares().iter().all(|square| (board.lowest()..=board.goal()).contains(square)));
            let may_be_home = if board.finishes_round() { race.mover().index() } else { 0 };
            prop_assert!(event.status().is_over() || !event.squares()[may_be_home..].contains(&board.goal()));
        }
    }

    #[test]
    fn resuming_after_every_move_equals_the_unbroken_game(rules in rules(true), seats in 1..5usize, seed: u64) {
        let mut unbroken = Race::new(load(&rules), &Setup::new().seats(seats).seed(seed)).unwrap();
        let mut saved = unbroken.save();
        for _ in 0..25 {
            let mut resumed = Race::resume(&saved).unwrap();
            prop_assert_eq!(resumed.make_move(&mut AtRandom), unbroken.make_move(&mut AtRandom));
            saved = resumed.save();
        }
        prop_assert_eq!(saved, unbroken.save());
    }

    #[test]
    fn a_game_saved_at_a_question_goes_on_as_the_unbroken_one(rules in rules(true), seats in 1..4usize, seed: u64) {
        let mut unbroken = Race::new(load(&rules), &Setup::new().seats(seats).seed(seed)).unwrap();
        let step = |race: &mut Race, turn: usize| match race.offered().last() {
            _ if race.question().is_some() => race.answer(!turn.is_multiple_of(3)),
            Some(action) if race.must_miss().is_none() && !race.status().is_over() => {
                let roll = race.roll(action);
                race.begin(action, roll)
            }
            _ => race.make_move(&mut AtRandom).map(Some),
        };
        for turn in 0..30 {
            let mut resumed = Race::resume(&unbroken.save()).unwrap();
            prop_assert_eq!(resumed.question(), unbroken.question());
            prop_assert_eq!(step(&mut resumed, turn), step(&mut unbroken, turn));
            prop_assert_eq!(resumed.save(), unbroken.save());
        }
    }

    #[test]
    fn every_move_is_one_that_the_naive_rules_allow(design in designs(true, 11), seats in 1..5usize, seed: u64) {
        let mut race = Race::new(load(&design.to_string()), &Setup::new().seats(seats).seed(seed)).unwrap();
        let naive = Naive(&design, vec![None; seats]);
        let mut possible = BTreeSet::from([naive.opening()]);
        for event in std::iter::from_fn(|| race.make_move(&mut AtRandom).ok()).take(60) {
            let rules = Vec::from_iter(event.moved().into_iter().flat_map(|moved| moved.rules()).map(|rule| rule.index()));
            let fits = |branch: &Branch| {
                let tokens = &branch.next.tokens;
                (branch.turn_over, &branch.rules) == (event.turn_over(), &rules)
                    && tokens.iter().map(|token| Square::new(token.square)).eq(event.squares().iter().copied())
                    && (0..seats).filter(|&seat| tokens[seat].out).map(Seat::new).eq(event.out().iter().copied())
                    && branch.winners.iter().copied().eq(event.status().winners().map(Seat::index))
                    && (!design.has_variables() || branch.variables == event.variables())
            };
            prop_assert!(possible.iter().all(|position| position.mover == event.seat().index()));
            possible = possible.iter().flat_map(|position| naive.branches(position)).filter(fits).map(|branch| branch.next).collect();
            prop_assert!(!possible.is_empty(), "{event:?}");
        }
        // A game may be found hopeless late, but never early.
        if race.status().is_over() && race.status().standings().is_none() {
            let mut pending = Vec::from_iter(possible.iter().cloned());
            while let Some(position) = pending.pop().filter(|_| possible.len() < 2000) {
                for branch in naive.branches(&position) {
                    prop_assert!(branch.winners.is_empty());
                    pending.extend(possible.insert(branch.next.clone()).then_some(branch.next));
                }
            }
        }
    }
}
