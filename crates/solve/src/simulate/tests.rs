//! Each fast sampler against the plain one, and all of them against the solver.

use dicerace_core::play::{Generator, Setup, Strategy};
use dicerace_core::rules::{Game, Setting, Source, Square, Unwatched};
use fearless_simd::{Level, dispatch};

use super::vector::{self, GameLanes, WIDTH};
use super::*;
use crate::analysis::{Options, analyze};

/// A little of everything: choices, extra moves, skips, holds (the start among them) and a dead end.
const MIXED: &str = r#"
[board]
goal = 14
overshoot = "stay"
[[actions]]
name = "two"
move = "2d3"
again = "doubles"
[[actions]]
name = "odd"
move = { -1 = 1, 2 = 2, 3 = 2 }
[[rules]]
name = "nap"
on = [4, 9]
skip = 2
[[rules]]
name = "pit"
on = [1, 7]
hold = true
[[rules]]
name = "slide"
jumps = { 11 = 2 }
"#;

fn mixed(settings: &[&str], setup: &Setup) -> Race {
    let settings: Vec<Setting> = settings.iter().map(|setting| setting.parse().unwrap()).collect();
    Race::new(Game::load(Source::new("mixed", MIXED), &settings).unwrap(), setup).unwrap()
}

fn built_in(name: &str, seats: usize) -> Race {
    Race::new(Game::built_in(name).unwrap(), &Setup::new().seats(seats)).unwrap()
}

fn scenario(race: &Race, max_turns: u64) -> Scenario<'_> {
    Scenario::new(race, &Sampling::new(0).max_turns(max_turns), &Unwatched).unwrap()
}

#[test]
fn lanes_advance_exactly_as_positions_do() {
    let mut generator = Generator::new(1);
    for (occupied, start, seats) in ["share", "bump", "swap", "block"]
        .into_iter()
        .flat_map(|occupied| [(occupied, 0, 3), (occupied, 1, 4), (occupied, 0, 1)])
    {
        let race = mixed(&[&format!("occupied={occupied}"), &format!("start={start}")], &Setup::new().seats(seats));
        let game = race.game();
        let mut games = GameLanes::new(game, seats);
        let mut positions = vec![race.position().clone(); WIDTH];
        (0..WIDTH).for_each(|lane| games.set(lane, race.position()));
        for seat in (0..seats).cycle().take(400) {
            let row = |lane: usize| game.table().cells(positions[lane].tokens[seat].state);
            let outcomes: [_; WIDTH] = std::array::from_fn(|lane| {
                game.table().outcome(row(lane).start + generator.below(row(lane).len() as u64) as usize)
            });
            let turns_over = games.advance(seat, &outcomes.map(|outcome| vector::entry(game, outcome).unwrap()));
            for (lane, position) in positions.iter_mut().enumerate() {
                let outcome = position.miss(game).is_none().then_some(outcomes[lane]);
                let advance = (position.mover.index() == seat).then(|| position.advance(game, outcome));
                let mut found = position.clone();
                games.get(lane, &mut found);
                if advance.is_some_and(|advance| advance.won) {
                    // A lane keeps no more of a winner than its seat.
                    found.tokens[seat] = position.tokens[seat];
                }
                assert_eq!(
                    (&found, turns_over[lane] != 0),
                    (&*position, advance.is_some_and(|advance| advance.turn_over)),
                    "{occupied}"
                );
                assert_eq!(
                    dispatch!(Level::new(), simd => games.won(simd)) >> lane & 1 == 1,
                    advance.is_some_and(|advance| advance.won)
                );
                if position.status(game).is_over() {
                    position.clone_from(race.position());
                    games.set(lane, position);
                }
            }
        }
    }
}

/// Asserts that every bin of the histogram, every seat's wins and the unfinished games are as the solver says.
fn assert_agrees_with_solver(sampler: &dyn Sampler, scenario: &Scenario<'_>, race: &Race, name: &str) {
    const GAMES: u64 = 60_000;
    let analysis = analyze(race, &Options::new(), &Unwatched).unwrap();
    let tally = play_batches(sampler, scenario, &Sampling::new(GAMES).seed(5), &Unwatched);
    let assert_near = |count: u64, chance: f64, what: &str| {
        let expected = chance * GAMES as f64;
        let allowance = if chance == 0.0 { 0.0 } else { 5.0 * (expected * (1.0 - chance)).abs().sqrt() + 3.0 };
        assert!((count as f64 - expected).abs() <= allowance, "{name}, {what}: {count} for {expected}");
    };
    let counts: std::collections::BTreeMap<u64, u64> = tally.lengths().collect();
    let chances = analysis.turns().unwrap().chances().unwrap();
    for (turns, &chance) in (0..=scenario.max_turns).zip(chances) {
        assert_near(counts.get(&turns).copied().unwrap_or(0), chance, &format!("turn {turns}"));
    }
    let in_time: f64 = chances.iter().take(scenario.max_turns as usize + 1).sum();
    assert_near(tally.no_winner + tally.cut_off, (1.0 - in_time).max(0.0), "unfinished");
    assert_eq!(tally.wins.iter().sum::<u64>() + tally.no_winner + tally.cut_off, GAMES);
    assert!(counts.keys().all(|&turns| turns <= scenario.max_turns));
    if scenario.max_turns > chances.len() as u64 {
        assert_eq!(tally.cut_off, 0, "{name}");
        tally.wins.iter().zip(analysis.wins()).for_each(|(&wins, &chance)| assert_near(wins, chance, "wins"));
    }
}

#[test]
fn every_sampler_agrees_with_the_solver() {
    let random = |seats| Setup::new().seats(seats).strategies([Strategy::Random]);
    let unlike = Setup::new().at([3, 0].map(Square::new)).strategies([Strategy::Random, Strategy::Fastest]);
    let races = [
        (built_in("hundred", 1), 10_000),
        (built_in("chutes-and-ladders", 1), 10_000),
        (built_in("chutes-and-ladders", 1), 30),
        (built_in("goose", 1), 10_000),
        (built_in("goose", 2), 10_000),
        (built_in("tortoise-and-hare", 3), 10_000),
        (built_in("shots-and-lattes", 5), 10_000),
        (built_in("shots-and-lattes", 2), 16),
        (mixed(&[], &random(1)), 10_000),
        (mixed(&["occupied=bump"], &random(3)), 10_000),
        (mixed(&["occupied=swap"], &unlike), 10_000),
    ];
    for (race, max_turns) in &races {
        let scenario = scenario(race, *max_turns);
        let plain = PlainSampler::new(&scenario);
        assert_agrees_with_solver(&plain, &scenario, race, "plain");
        assert_agrees_with_solver(&VectorSampler::new(&scenario).unwrap(), &scenario, race, "vector");
        if race.seats().len() == 1 {
            assert_agrees_with_solver(&LoneSampler::new(&scenario, &plain).unwrap(), &scenario, race, "lone");
        }
    }
}

#[test]
fn tokens_that_run_alone_and_are_then_compared_agree_with_the_solver() {
    let sinkhole = "[board]\ngoal = 12\n[[rules]]\nname = 'hole'\non = [4, 7]\nchance = 0.5\nlose = true";
    let losing = Race::new(Game::load(Source::new("hole", sinkhole), &[]).unwrap(), &Setup::new().seats(2)).unwrap();
    for (race, max_turns) in [(built_in("pig", 3), 10_000), (built_in("shots-and-lattes", 2), 15), (losing, 10_000)] {
        let scenario = scenario(&race, max_turns);
        let alone = IndependentSampler::one_token(&scenario).unwrap();
        let sampler = IndependentSampler { scenario: &scenario, alone: (&alone, &PlainSampler::new(&alone)) };
        assert_agrees_with_solver(&sampler, &scenario, &race, "independent");
        with_fastest_sampler(&scenario, |sampler| assert_agrees_with_solver(sampler, &scenario, &race, "fastest"));
    }
}

#[test]
fn batches_add_up_to_the_games_asked_for() {
    for games in [0, 1, 5, 1000, 262_140, 262_141, 3_000_001] {
        let sampling = Sampling::new(games);
        assert_eq!((0..).map(|batch| sampling.batch_size(batch)).take_while(|&size| size > 0).sum::<u64>(), games);
    }
}

#[test]
fn a_cancelled_run_gives_the_games_so_far() {
    struct CancelsSoon(AtomicU64);
    impl Watch for CancelsSoon {
        fn cancelled(&self) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed) > 200
        }
    }
    let sample =
        simulate(&built_in("goose", 3), &Sampling::new(u64::MAX).threads(1), &CancelsSoon(AtomicU64::new(0))).unwrap();
    assert!(sample.was_interrupted() && sample.games() > 0);
}
