//! The layered solver against the list, which knows nothing of rows, columns or layers.

use std::io::{self, Read, Write};
use std::sync::Mutex;

use dicerace_core::play::{Generator, Race, Setup, Strategy};
use dicerace_core::rules::{Game, Position, Seat, Setting, Source, Square, Unwatched, Watch};

use super::contest::TIE;
use super::listed::OPENING;
use super::*;
use crate::analysis::policy::Policy;
use crate::analysis::policy_cache::PolicyCache;
use crate::analysis::{Options, analyze};

const MEMORY: u64 = 1 << 30;

fn load(rules: &str) -> Arc<Game> {
    Arc::new(Game::load(Source::new("game.toml", rules), &[]).unwrap_or_else(|error| panic!("{error}\n{rules}")))
}

fn ur(tokens: i64) -> Arc<Game> {
    let source = Game::built_in("ur").unwrap().source().clone();
    Arc::new(Game::load(source, &[Setting::new("tokens", tokens)]).unwrap())
}

fn race(game: &Arc<Game>) -> Race {
    Race::new(Arc::clone(game), &Setup::new().seats(2).strategies(vec![Strategy::Duel; 2])).unwrap()
}

fn fastest(game: &Arc<Game>) -> Policy {
    PolicyCache::new(game, MEMORY).policy(Strategy::Fastest, &Unwatched).unwrap()
}

fn layered(race: &Race, budget: u64, watch: &dyn Watch) -> Result<Option<Layered>, AnalysisError> {
    layered_from(race.game(), race.position(), budget, watch)
}

/// `None` if the layered solver declines the game.
fn layered_from(
    game: &Arc<Game>,
    opening: &Position,
    budget: u64,
    watch: &dyn Watch,
) -> Result<Option<Layered>, AnalysisError> {
    let Some(layout) = Layered::lay_out(game, opening, true, budget)? else { return Ok(None) };
    optional(Layered::solve(game, layout, &fastest(game), Some(opening), watch))
}

/// A small game of several tokens, with one line drawn from each list.
fn random_rules(seed: u64) -> String {
    let lines: [&[&str]; _] = [
        &["[board]\ngoal = 6\ntokens = 2", "[board]\ngoal = 7\ntokens = 2", "[board]\ngoal = 5\ntokens = 3"],
        &["", "shared = [2, 3]", "shared = [3, 4]", "shared = [3, 3]", "shared = [1, 3]\nring = 4\narms = 2"],
        &["occupied = 'bump'", "occupied = 'bump'\ncapture_again = true", "occupied = 'block'", ""],
        &["overshoot = 'win'", "overshoot = 'stay'", "overshoot = 'bounce'"],
        &["", "own = 'block'"],
        &["", "", "home = 4"],
        &["", "safe = [3]", "protected = [3]", "wall = 2"],
        &["", "", "must = 'captures > 0'", "must = 'from == start'"],
        &["[variables]\nrun = { max = 1, each_turn = 0 }", "[variables]\nrun = { max = 1 }"],
        &["[[actions]]\nname = 'go'\nmove = [0, 1, 1, 2]", "[[actions]]\nname = 'go'\nmove = 'd3'"],
        &[
            "",
            "again = 'move == 2 and run == 0'\nset = { run = 'move / 2 % 2' }",
            "again = 'move == 1 and waiting > 0'",
        ],
        &["", "", "[[actions]]\nname = 'leap'\nmove = [0, 0, 3]", "[[actions]]\nname = 'twin'\nmove = 'd3'"],
        &["", "[[rules]]\nname = 'a'\non = [2]\nagain = true", "[[rules]]\nname = 'a'\non = [2]\nskip = 1"],
        &[
            "",
            "[[rules]]\nname = 'b'\non = [4]\nto = 1",
            "[[rules]]\nname = 'b'\non = [1]\nwhen = 'finished > 0'\nto = 3",
        ],
    ];
    let mut generator = Generator::new(seed);
    lines.map(|choices| choices[generator.die(choices.len() as u64) as usize - 1]).join("\n")
}

/// Compares every choice in every position, and then the odds. False if the layered solver declines the game.
fn agrees_with_the_list(race: &Race) -> bool {
    let (game, rules) = (race.game(), race.game().source().text());
    let Some(layered) = layered(race, MEMORY, &Unwatched).unwrap() else { return false };
    let fastest = fastest(game);
    let lineup = Lineup::new(vec![Strategy::Duel; 2], Seat::FIRST);
    let contest = Contest { lineup: &lineup, policies: vec![&fastest; 2] };
    let listed = Listed::solve(game, race.position(), &contest, MEMORY, &Unwatched).unwrap();
    let mut position = listed.encoding.blank();
    for &key in &listed.nodes.keys[OPENING..] {
        listed.encoding.read(game, key, &mut position);
        assert!(layered.covers(&position), "{position:?}\n{rules}");
        let (found, known) = (layered.chances(game, &position), listed.chances(&position));
        assert_eq!(found.len(), known.len());
        assert!(found.iter().zip(known).all(|(a, b)| (a - b).abs() < 1e-10), "{found:?} for {known:?}\n{rules}");
        // On the very edge of a tie, either choice is right.
        let is_on_edge = |a: &f64| known.iter().any(|b| (0.2 * TIE..TIE).contains(&(a - b)));
        if known.len() > 1 && !known.iter().any(is_on_edge) {
            assert_eq!(layered.place(game, &position), listed.place(&position), "{known:?} {position:?}\n{rules}");
        }
    }

    // A full analysis lists the positions that these choices reach, and solves their chain.
    let (odds, full) = (layered.odds.unwrap(), analyze(race, &Options::new(), &Unwatched).unwrap());
    let turns = full.turns().unwrap();
    assert!(turns.sd().is_some() && (odds.mover_wins - full.wins()[0]).abs() < 1e-9, "{rules}");
    assert!((odds.turns - turns.mean()).abs() <= odds.turns_error + turns.error(), "{odds:?} {turns:?}\n{rules}");
    assert!(odds.turns_error < 1e-7 * odds.turns);
    true
}

#[test]
fn random_games_of_several_tokens() {
    let solved = (0..60).filter(|&seed| agrees_with_the_list(&race(&load(&random_rules(seed))))).count();
    assert!(solved >= 40, "only {solved} were solved");
}

#[test]
fn rows_wider_than_a_tile() {
    let rules =
        "[board]\ngoal = 10\ntokens = 2\nshared = [5, 5]\noccupied = 'bump'\n[[actions]]\nname = 'go'\nmove = 'd3'";
    assert!(agrees_with_the_list(&race(&load(rules))));
}

#[test]
fn one_token_with_variables_questions_and_missed_turns() {
    let pig = Game::built_in("pig").unwrap().source().clone();
    assert!(agrees_with_the_list(&race(&Arc::new(Game::load(pig, &[Setting::new("goal", 20)]).unwrap()))));
    let rules = "[board]\ngoal = 40\n[[rules]]\nname = 'ferry'\nwhen = 'square % 5 == 0'\noptional = true\n\
                 to = 'square + 4'\nskip = 1";
    assert!(agrees_with_the_list(&race(&load(rules))));
}

#[test]
fn an_ending_needs_only_its_own_layers() {
    let game = ur(3);
    let mut position = race(&game).position().clone();
    position.rest.squares = [2, 15, 15, 0, 6, 15].map(Square::new).to_vec();
    let solve = |position| layered_from(&game, position, MEMORY, &Unwatched).unwrap().unwrap();
    let opening = race(&game);
    let (ending, whole) = (solve(&position), solve(opening.position()));
    assert_eq!(ending.chances(&game, &position), whole.chances(&game, &position));
    assert!(!ending.covers(opening.position()) && 10 * ending.bytes() < whole.bytes());
}

#[test]
fn threads_change_nothing() {
    let with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let odds = pool.install(|| layered(&race(&ur(3)), MEMORY, &Unwatched)).unwrap().unwrap().odds.unwrap();
        (odds.mover_wins, odds.turns, odds.turns_error)
    };
    assert_eq!(with_threads(1), with_threads(3));
}

#[test]
fn a_game_that_can_be_stalled_is_declined() {
    // Two tokens on the way shut the rival in, and whoever does not move keeps them there.
    let rules = "[board]\ngoal = 3\ntokens = 2\noccupied = 'block'\n[[actions]]\nname = 'go'\nmove = 1\n\
                 [[actions]]\nname = 'wait'\nmove = 0";
    assert!(layered(&race(&load(rules)), MEMORY, &Unwatched).unwrap().is_none());
}

#[test]
fn memory_is_counted_first_and_the_work_can_be_stopped() {
    struct Stopped;
    impl Watch for Stopped {
        fn cancelled(&self) -> bool {
            true
        }
    }
    let race = race(&ur(4));
    let Err(AnalysisError::TooLarge { positions, bytes, .. }) = layered(&race, 20 << 20, &Stopped) else { panic!() };
    assert_eq!(positions, 2_602_822.0);
    assert_eq!(layered(&race, bytes as u64, &Stopped).unwrap_err(), AnalysisError::Cancelled);
}

/// Gives back whatever was saved last, under any key.
#[derive(Default)]
struct KeylessStore(Mutex<Vec<u8>>);

impl SolutionStore for KeylessStore {
    fn has(&self, _: &str) -> bool {
        true
    }

    fn load(&self, _: &str, read: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>) -> bool {
        read(&mut &self.0.lock().unwrap()[..]).is_ok()
    }

    fn save(&self, _: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        write(&mut *self.0.lock().unwrap()).unwrap();
    }
}

#[test]
fn a_kept_solution_serves_its_own_rules_and_no_others() {
    let (game, cache) = (ur(2), SolutionCache::new(Box::<KeylessStore>::default(), 0));
    let find = |game: &Arc<Game>| cache.find(game, &fastest(game), &Unwatched);
    assert!(find(&game).is_none());
    let (opening, solved) = (race(&game), layered(&race(&game), MEMORY, &Unwatched).unwrap().unwrap());
    cache.keep(&game, &solved);
    let kept = find(&game).unwrap();
    assert_eq!(kept.chances(&game, opening.position()), solved.chances(&game, opening.position()));
    assert!(Arc::ptr_eq(&kept, &find(&game).unwrap()));
    assert!(kept_bytes() > 0 && kept.bytes() == 0);
    drop(kept);
    assert_eq!(kept_bytes(), 0);

    // This game has the very same positions.
    let other = load(&game.source().text().replace("tokens = 7", "tokens = 2").replace("4d2-4", "3d2-3"));
    assert!(find(&other).is_none());
}
