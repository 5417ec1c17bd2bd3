//! `simulate`.

use dicerace_core::play::DEFAULT_MAX_TURNS;
use dicerace_shell::args::{RaceArgs, seed_or_fresh};
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::keep_solutions;
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{print, print_json};
use dicerace_shell::progress::Progress;
use dicerace_solve::simulate::{Sampling, simulate};

use crate::terminal;

#[derive(Debug, clap::Args)]
pub(super) struct SimulateArgs {
    #[command(flatten)]
    race: RaceArgs,
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "1000000", value_parser = count)]
    games: u64,
    /// Fix the dice: a seed gives the same result on any machine and number of threads
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give a game up after this many turns
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TURNS, value_parser = count)]
    max_turns: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Add how often the lead changes, how often the halfway leader wins, and how close the finish is
    #[arg(long)]
    drama: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// A count, however it is usually written: 1000000, 1,000,000 or 1e6.
fn count(text: &str) -> Result<u64, &'static str> {
    let digits = text.trim().replace([',', '_'], "");
    let scientific =
        || digits.parse::<f64>().ok().filter(|count| count.fract() == 0.0 && *count < 1e19).map(|count| count as u64);
    digits.parse().ok().or_else(scientific).filter(|&count| count > 0).ok_or("give a whole number, 1 or more")
}

pub(super) fn run(args: &SimulateArgs) -> Result<Verdict, Failure> {
    let race = args.race.race(false)?;
    let mut sampling =
        Sampling::new(args.games).seed(seed_or_fresh(args.seed)?).max_turns(args.max_turns).drama(args.drama);
    if let Some(threads) = args.threads {
        sampling = sampling.threads(threads.into());
    }
    keep_solutions();
    catch_interrupts();
    let sample = simulate(&race, &sampling, &Progress::new())?;
    let printed = if args.json { print_json(&sample) } else { print(&terminal::sample::text(&race, &sample)) };
    if sample.was_interrupted() { printed.and(Err(Failure::Interrupted)) } else { printed }
}
