//! What a race and a position need, and applying it.

use dicerace::{AtRandom, Choice, Game, PlayError, Race, Setup, Source, Throw};
use dicerace_core::play::{Given, Needs};
use dicerace_core::rules::{Position, PositionNeed};

const CARDS: &str = "players = 2
[board]
goal = 20
[[actions]]
name = 'roll'
move = 'd4'
[[actions]]
name = 'step'
move = 1
[[rules]]
name = 'card'
on = [3, 7, 12]
chance = '1/2'
optional = true
roll = [-2, 1, 5]
to = 'square + rolled'
[[rules]]
name = 'nap'
on = [5, 10]
skip = 1";

#[test]
fn one_input_at_a_time_makes_the_same_game_as_whole_moves() {
    let mut met = std::collections::HashSet::new();
    for seed in 0..50 {
        let game = Game::load(Source::new("cards.toml", CARDS), &[]).unwrap();
        let mut race = Race::new(game, &Setup::new().seed(seed)).unwrap();
        let mut whole = race.clone();
        loop {
            met.insert(std::mem::discriminant(&race.needs()));
            let (given, unneeded) = match race.needs() {
                Needs::Action | Needs::Answer(_) => (Given::Choice(Choice::Random), Given::Roll(Throw::of(1).into())),
                Needs::Throw(_) | Needs::RuleThrow(_) => (Given::Roll(race.random_roll().unwrap()), Given::Pass),
                Needs::Pass(_) => (Given::Pass, Given::Choice(Choice::Random)),
                Needs::Token => unreachable!("these games have one token a seat"),
                Needs::Nothing(_) => break,
            };
            assert_eq!(race.apply(unneeded), Err(PlayError::NotNeeded));
            if let Some(event) = race.apply(given).unwrap() {
                assert_eq!((event, race.save()), (whole.make_move(&mut AtRandom).unwrap(), whole.save()));
            }
        }
        assert_eq!(race.apply(Given::Pass), Err(PlayError::Over));
    }
    assert_eq!(met.len(), 6);
}

#[test]
fn a_game_that_is_saved_between_a_random_choice_and_its_throw_chooses_the_same_again() {
    for seed in 0..20 {
        let mut race = Race::new(Game::built_in("hundred").unwrap(), &Setup::new().seed(seed)).unwrap();
        race.apply(Given::Choice(Choice::Random)).unwrap();
        let mut resumed = Race::resume(&race.save()).unwrap();
        assert_eq!(resumed.make_move(&mut AtRandom), race.make_move(&mut AtRandom));
        assert_eq!(resumed.save(), race.save());
    }
}

/// The positions that one offer's outcome, or a pass, leads to once any questions have been answered.
fn after_one_move(game: &Game, position: &Position) -> Vec<Position> {
    let outcomes = match position.needs(game) {
        PositionNeed::Choice(offers) => Vec::from_iter(offers.outcomes().map(Some)),
        PositionNeed::Pass(_) => vec![None],
        PositionNeed::Nothing(_) => Vec::new(),
    };
    let follow = |outcome| {
        let mut next = position.clone();
        let is_open = !next.advance(game, outcome).won && game.question_of(next[next.mover].state).is_some();
        if is_open { after_one_move(game, &next) } else { vec![next] }
    };
    outcomes.into_iter().flat_map(follow).collect()
}

#[test]
fn every_move_of_a_race_is_one_that_its_position_offers() {
    for (seed, rules) in (0..40).zip([CARDS, &CARDS.replace("[board]", "[board]\nfinish_round = true")].iter().cycle())
    {
        let game = Game::load(Source::new("cards.toml", rules), &[]).unwrap();
        let mut race = Race::new(game, &Setup::new().seed(seed)).unwrap();
        // A token at the goal keeps the state of its last choice, which a race and a position see differently.
        let seen = |position: &Position| {
            (position.mover, Vec::from_iter(position.tokens.iter().map(|token| (token.next(), token.skip))))
        };
        while !race.status().is_over() {
            let offered = after_one_move(race.game(), race.position());
            race.make_move(&mut AtRandom).unwrap();
            assert!(offered.iter().any(|position| seen(position) == seen(race.position())));
        }
        let PositionNeed::Nothing(standings) = race.position().needs(race.game()) else { panic!("{}", race.save()) };
        assert_eq!(Some(standings), race.status().standings());
    }
}
