//! Properties of play, through the library.

use dicerace::{AtRandom, Game, Generator, PlayError, Race, Roll, Seat, Setup, Square};
use proptest::prelude::*;

use crate::common::games::{load, rules, seeded};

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
    for dice in ["'d6'", "'2d6-1'", "'3d4'", "[0, 1, 1, -2]", "{ 1 = 7, 2 = 1, 5 = 3 }"] {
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
        for event in std::iter::from_fn(|| race.make_move(&mut AtRandom).ok()).take(200) {
            prop_assert!(event.squares().iter().all(|square| (board.lowest()..=board.goal()).contains(square)));
            prop_assert!(event.status().is_over() || !event.squares().contains(&board.goal()));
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
}
