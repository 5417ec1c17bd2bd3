//! The library, beyond what its page in the manual shows.

use std::sync::atomic::{AtomicBool, Ordering};

use dicerace::{
    AnalysisError, Bots, Choice, Chooser, Game, Generator, Level, Options, PlayError, Race, Roll, Sampling, SaveError,
    Seat, Setting, Setup, Source, Square, Status, Throw, Unwatched, Watch, analyze, check, simulate,
};
use dicerace_core::play::{Player, Strategy};
use dicerace_core::rules::{Miss, Occupied, Step};

fn built_in(name: &str, setup: &Setup) -> Race {
    Race::new(Game::built_in(name).unwrap(), setup).unwrap()
}

#[test]
fn rules_load_and_tell_of_themselves() {
    let names: Vec<&str> = Game::built_in_names().take(4).collect();
    assert_eq!(names, ["hundred", "shots-and-lattes", "chutes-and-ladders", "goose"]);
    let game = Game::load(Source::built_in("hundred").unwrap(), &["boost=6".parse().unwrap()]).unwrap();
    assert_eq!((game.name(), game.players(), game.settings()), ("Hundred", 1, &[Setting::new("boost", 6)][..]));
    assert!(game.constants().any(|constant| constant == ("boost", 6)));
    let roll = game.action(game.action_named("roll").unwrap());
    assert_eq!((roll.throws().len(), roll.total_weight(), roll.throws()[5].weight()), (11, 36, 6));

    let error = Game::load(Source::from_bytes("bad.toml", b"[board]\ngaol = 9"), &[]).unwrap_err();
    let place = error.faults()[0].place().unwrap();
    assert_eq!((place.line(), place.column()), (2, 1));
    assert!(error.faults()[0].help().unwrap().contains("goal"));
}

#[test]
fn a_move_explains_itself() {
    let game = Game::built_in("hundred").unwrap();
    let moved = game.resolve(Square::new(1), game.action_named("roll").unwrap(), Throw::of(12)).unwrap();
    assert_eq!(
        [moved.from(), moved.landed(), moved.to(), moved.off_board().unwrap()],
        [1, 13, 0, -11].map(Square::new)
    );
    assert_eq!(moved.rules().map(|rule| game.rule(rule).name()).collect::<Vec<_>>(), ["setback"]);
    assert!(matches!(moved.steps(), [Step::Rule { .. }, Step::Lowest { .. }]));
    assert_eq!((moved.won(), moved.skip(), moved.again()), (false, 0, false));
}

#[test]
fn a_race_can_be_driven_by_hand() {
    let players = [Player::person("Ann"), Player::bot("")];
    let mut race = built_in("goose", &Setup::new().players(players).at([12, 20].map(Square::new)));
    let game = race.game().clone();
    let roll = game.action_ids().next().unwrap();
    let throw =
        |race: &mut Race, dice| race.play(roll, Roll::parse(&game, roll, race.square(race.mover()), dice).unwrap());

    let meeting = throw(&mut race, "4+4").unwrap().meeting().unwrap();
    assert_eq!((meeting.kind(), meeting.rivals().collect()), (Occupied::Block, vec![Seat::new(1)]));
    assert_eq!(throw(&mut race, "5+6").unwrap().to(), Square::new(31));
    assert_eq!(throw(&mut race, "3+4").unwrap().moved().unwrap().skip(), 1);
    assert_eq!((race.must_miss(), throw(&mut race, "1+1")), (Some(Miss::Held), Err(PlayError::MustMiss)));
    assert_eq!(race.make_move(&mut Bots::new()).unwrap().missed(), Some(Miss::Held));
    assert_eq!((race.turns(), race.must_miss()), (4, Some(Miss::Skipping)));

    assert_eq!(race.move_seat(Seat::new(2)), Err(PlayError::NoSuchSeat(Seat::new(2))));
    assert_eq!(race.move_seat_by(Seat::new(0), 44).unwrap().status(), Status::Won(Seat::new(0)));
    assert_eq!(race.make_move(&mut Bots::new()), Err(PlayError::Over));
    race.reset();
    assert_eq!((race.square(Seat::new(1)), race.turns()), (Square::new(20), 0));
}

#[test]
fn a_chooser_needs_only_choose_and_a_watch_needs_nothing() {
    struct First;
    impl Chooser for First {
        fn choose(&mut self, race: &Race) -> Choice {
            Choice::Action(race.game().action_ids().next().unwrap())
        }
    }
    struct Silent;
    impl Watch for Silent {}
    struct Impatient(AtomicBool);
    impl Watch for Impatient {
        fn cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }

    let mut race = built_in("hundred", &Setup::new());
    assert_eq!(race.make_move(&mut First).unwrap().to(), Square::new(1));
    assert!(analyze(&race, &Options::new(), &Silent).is_ok());
    let stopped = analyze(&built_in("goose", &Setup::new()), &Options::new(), &Impatient(true.into()));
    assert_eq!(stopped.unwrap_err(), AnalysisError::Cancelled);
}

#[test]
fn a_seed_gives_the_same_throws() {
    let mut generator = Generator::new(1);
    assert_eq!([6, 6, 6].map(|sides| generator.die(sides)), [5, 5, 1]);
    let mut race = built_in("goose", &Setup::new().seed(1));
    let roll = race.game().action_ids().next().unwrap();
    assert_eq!(Roll::random(race.game(), roll, &mut Generator::new(1)).dice(), [5, 5]);
    assert_eq!(race.roll(roll).dice(), [5, 5]);
}

#[test]
fn a_save_resumes_or_says_why_not() {
    let mut race = built_in("hundred", &Setup::new().seats(2).strategies([Strategy::Random]).seed(5));
    race.make_move(&mut Bots::new()).unwrap();
    let mut resumed = Race::resume(&race.save()).unwrap();
    assert_eq!(resumed.play_one_game(&mut Bots::new()), race.play_one_game(&mut Bots::new()));
    assert_eq!(resumed.turns(), race.turns());
    assert_eq!(Race::resume("{}").unwrap_err(), SaveError::Foreign);
    assert_eq!(Race::resume(r#"{"kind": "dicerace saved game", "format": 99}"#).unwrap_err(), SaveError::Newer(99));
    assert!(matches!(Race::resume(&race.save()[..200]), Err(SaveError::Damaged(_))));
}

#[test]
fn a_game_is_solved_sampled_and_checked() {
    // A coin moves the token 1 or 2 towards 2: the game lasts one turn or two, equally often.
    let game = Game::load(Source::new("coin.toml", "[board]\ngoal = 2\n[[actions]]\nname = 'flip'\nmove = 'd2'"), &[]);
    let race = Race::new(game.unwrap(), &Setup::new()).unwrap();
    let analysis = analyze(&race, &Options::new().exact(true), &Unwatched).unwrap();
    assert_eq!((analysis.exact_mean(), analysis.exact_finish_chance()), (Some("3/2"), Some("1")));
    let turns = analysis.turns().unwrap();
    assert_eq!((turns.min(), turns.median(), turns.chances()), (Some(1), Some(1), Some(&[0.0, 0.5, 0.5][..])));
    assert!((turns.mean() - 1.5).abs() <= turns.error());

    let sample = simulate(&race, &Sampling::new(1000).seed(3).max_turns(1).threads(1), &Unwatched).unwrap();
    assert_eq!((sample.games(), sample.seed(), sample.no_winner(), sample.mean()), (1000, 3, 0, Some(1.0)));
    assert!((400..600).contains(&sample.cut_off()) && sample.unfinished() == sample.cut_off());

    let findings = check(&Game::built_in("hundred").unwrap(), &Unwatched).unwrap();
    assert_eq!((findings[0].code(), findings[0].level()), ("off-board", Level::Warning));
    let crowd = analyze(&built_in("goose", &Setup::new().seats(6)), &Options::new().memory(1 << 20), &Unwatched);
    assert!(matches!(crowd, Err(AnalysisError::TooLarge { budget: 1_048_576, .. })));
}
