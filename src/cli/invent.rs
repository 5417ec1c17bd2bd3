//! `invent`.

use std::path::PathBuf;
use std::sync::Arc;

use dicerace_core::rules::Game;
use dicerace_shell::args::{MemoryArgs, SettingArgs, pace, rules_path, seed_or_fresh, source};
use dicerace_shell::failure::{Failure, Verdict, warn};
use dicerace_shell::files::Format;
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{OutputArgs, write_or_print};
use dicerace_shell::progress::Progress;
use dicerace_solve::analysis::AnalysisError;
use dicerace_studio::design::duration::Pace;
use dicerace_studio::design::invent::{InventError, InventTask, Target, blank, invent, prepare};
use dicerace_studio::render::invention::{failure_in_words, success_in_words};

use super::games::escape_controls;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("length").required(true).args(["target_turns", "minutes"]))]
pub(super) struct InventArgs {
    /// The game whose jumps are replaced [default: a plain board of 100 with one die]
    #[arg(value_name = "GAME")]
    game: Option<PathBuf>,
    /// How many ladders [default: as suits the board and the length]
    #[arg(long, value_name = "N")]
    ladders: Option<usize>,
    /// How many chutes [default: likewise]
    #[arg(long, value_name = "N", visible_alias = "snakes")]
    chutes: Option<usize>,
    /// Keep the game's own jumps, and move as few as will do
    #[arg(long, requires = "game", conflicts_with_all = ["ladders", "chutes"])]
    tune: bool,
    /// The mean length wanted, in all players' turns together
    #[arg(long, value_name = "T", value_parser = positive)]
    target_turns: Option<f64>,
    /// The mean length wanted, in minutes
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    /// The seconds that a turn takes [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = pace)]
    pace: Option<Pace>,
    /// How many turns the mean may be off
    #[arg(long, value_name = "TURNS", default_value = "0.5", value_parser = positive)]
    tolerance: f64,
    /// The number of players, which is written into the file
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    players: Option<u8>,
    #[command(flatten)]
    settings: SettingArgs,
    /// The same seed gives the same board
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    budget: MemoryArgs,
    #[command(flatten)]
    to: OutputArgs,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number| (1e-15..=1e9).contains(number)).ok_or("give a number above 0, up to 1e9")
}

pub(super) fn run(args: &InventArgs) -> Result<Verdict, Failure> {
    let source = args.game.as_deref().map_or_else(|| Ok(blank()), source)?;
    let file = args.to.file(Format::Rules, args.game.as_deref().and_then(rules_path))?;
    let pace = args.pace.or(args.minutes.map(|_| Pace::default()));
    let target = Target {
        task: if args.tune {
            InventTask::Tune
        } else {
            InventTask::Place { ladders: args.ladders, chutes: args.chutes }
        },
        turns: args.target_turns.unwrap_or_else(|| pace.unwrap_or_default().turns(args.minutes.unwrap_or_default())),
        tolerance: args.tolerance,
        seed: seed_or_fresh(args.seed)?,
        memory: args.budget.memory,
    };
    catch_interrupts();
    let load = |source, settings: &[_]| Game::load_watched(source, settings, &Progress::new()).map(Arc::new);
    let game = prepare(&source, &args.settings.set, args.players.map(usize::from), load)?;
    let invention = invent(&game, &target, &Progress::new()).map_err(|error| match error {
        InventError::Analysis(error @ AnalysisError::TooLarge { .. }) => {
            Failure::new(format!("{error}\n  help: raise --memory, or ask for fewer --players"))
        }
        InventError::Analysis(error) => error.into(),
        InventError::Impossible(nearest) => {
            let help = "change the ladders, the chutes or the goal (--set goal=N), or raise --tolerance";
            Failure::new(format!("{}\n  help: {help}", failure_in_words(nearest, &target, pace)))
        }
        other => Failure::new(other),
    })?;
    write_or_print(file, &escape_controls(&invention.text))?;
    warn(&format!("{} The seed is {}.", success_in_words(&invention, &target, pace), target.seed));
    Ok(Verdict::Done)
}
