//! `play`: its arguments, and setting up the game.

mod game_loop;
mod hint;
mod prompt;
mod screen;
mod store;

use std::path::{Path, PathBuf};

use dicerace_core::play::{DEFAULT_MAX_TURNS, DiceSource, Race, Roll};
use dicerace_core::rules::Game;
use dicerace_core::rules::text::same_word;
use dicerace_shell::args::{DEFAULT_GAME, SeatArgs, SettingArgs, built_in, bytes, rules_path, seed_or_fresh};
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Force, keep_solutions};
use dicerace_solve::analysis::Bots;

use self::game_loop::GameLoop;
use self::screen::Screen;
use self::store::Store;

#[derive(Debug, clap::Args)]
pub(super) struct PlayGameArgs {
    /// A built-in game's name, or the path of a rules file; without it, the first built-in
    #[arg(value_name = "GAME")]
    game: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingArgs,
    #[command(flatten)]
    seats: SeatArgs,
    /// Make every seat a bot
    #[arg(long)]
    auto: bool,
    /// Play on after the first win, until every seat has its place
    #[arg(long)]
    places: bool,
    /// Fix the dice: a seed gives the same throws everywhere
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The throws in order, as in 8,10,3+6 or their labels; or `ask`, to throw real dice
    #[arg(long, value_name = "THROWS|ask", allow_hyphen_values = true)]
    dice: Option<String>,
    /// Give up a game of bots after this many turns
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TURNS)]
    max_turns: u64,
    /// The memory that working out `duel` may use, as in 3G [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
    /// Save the game to this file after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Carry on a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["set", "players", "at", "seed"])]
    resume: Option<PathBuf>,
    /// Print the dialogue alone, without the board
    #[arg(long)]
    plain: bool,
    /// Print a line of JSON for each move, and the dialogue on standard error
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &PlayGameArgs) -> Result<Verdict, Failure> {
    let mut race = match &args.resume {
        Some(path) => resumed_race(args, path)?,
        None => new_race(args)?,
    };
    if args.auto {
        race.automate();
    }
    if args.places {
        race.play_for_places();
    }
    if let Some(throws) = &args.dice {
        race.dice_source = dice_source(race.game(), throws)?;
    }
    let mut store = Store::new(args.game.as_deref().and_then(rules_path), args.force);
    if let Some(path) = &args.save {
        store.keep_saving(path, &race, args.resume.is_some())?;
    }
    keep_solutions();
    let bots = args.memory.map_or_else(Bots::new, Bots::within);
    GameLoop::new(race, bots, Screen::new(args.json, args.plain), store, args.max_turns).run()?;
    Ok(Verdict::Done)
}

/// A save holds its own rules. Naming its game as well is natural, but naming another is a mistake.
fn resumed_race(args: &PlayGameArgs, path: &Path) -> Result<Race, Failure> {
    let race = args.seats.resume(path)?;
    let saved = Path::new(race.game().source().name());
    let is_saved = |named: &Path| {
        named.file_stem() == saved.file_stem()
            || built_in(named).is_some_and(|source| Path::new(source.name()) == saved)
    };
    let Some(named) = args.game.as_deref().filter(|named| !is_saved(named)) else { return Ok(race) };
    Err(Failure::file("resume", path, format!("it is a game of {}, not of {}", race.game().name(), named.display())))
}

fn new_race(args: &PlayGameArgs) -> Result<Race, Failure> {
    let game = args.settings.load(args.game.as_deref().unwrap_or(Path::new(DEFAULT_GAME)))?;
    let setup = args.seats.setup(&game)?.seed(seed_or_fresh(args.seed)?);
    Ok(Race::new(game, &setup)?)
}

fn dice_source(game: &Game, throws: &str) -> Result<DiceSource, Failure> {
    if same_word(throws.trim(), "ask") {
        return Ok(DiceSource::Asked);
    }
    let listed = throws.split(',').map(str::trim).filter(|throw| !throw.is_empty());
    let checked = listed.map(|throw| Roll::check_form(game, throw).map(|()| throw.to_owned()));
    Ok(DiceSource::Listed(checked.collect::<Result<_, _>>()?))
}
