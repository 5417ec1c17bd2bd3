//! `sweep`.

use dicerace_shell::args::{GameArgs, MemoryArgs, SeatArgs, source};
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{print, print_json};
use dicerace_shell::progress::Progress;
use dicerace_studio::design::sweep::{Ranking, Sweep, SweepError, Variation};
use serde_json::json;

use crate::terminal;

#[derive(Debug, clap::Args)]
pub(super) struct SweepArgs {
    #[command(flatten)]
    game: GameArgs,
    /// A constant, a board key, `players`, or a seat's `at.N` or `strategy.N`, over a range 2..100 or a list a,b (repeatable)
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    vary: Vec<Variation>,
    #[command(flatten)]
    seats: SeatArgs,
    /// Rank the rows by how near their mean length is to this
    #[arg(long, value_name = "N", value_parser = length)]
    target_turns: Option<f64>,
    /// Rank the rows by the gap between the best and worst seats' chances
    #[arg(long, conflicts_with = "target_turns")]
    fairest: bool,
    /// Rank the rows by the chance that someone wins
    #[arg(long, conflicts_with_all = ["target_turns", "fairest"])]
    likeliest: bool,
    #[command(flatten)]
    budget: MemoryArgs,
    /// Print the rows as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print the rows as JSON
    #[arg(long)]
    json: bool,
}

fn length(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|turns: &f64| turns.is_finite() && *turns >= 0.0).ok_or("give a number of turns")
}

pub(super) fn run(args: &SweepArgs) -> Result<Verdict, Failure> {
    let sweep = Sweep {
        source: source(&args.game.game)?,
        settings: &args.game.settings.set,
        variations: &args.vary,
        setup: &|game| args.seats.setup(game),
        memory: args.budget.memory,
    };
    catch_interrupts();
    let mut rows = sweep.run(&Progress::new()).map_err(|error| match error {
        SweepError::Rules(error) => error.into(),
        SweepError::Variations(message) => Failure::new(message),
        SweepError::Cancelled => Failure::Interrupted,
    })?;
    let ranking = args.target_turns.map(Ranking::Nearest).or(args.fairest.then_some(Ranking::Fairest));
    let ranking = ranking.or(args.likeliest.then_some(Ranking::Likeliest));
    if let Some(ranking) = ranking {
        ranking.sort(&mut rows);
    }
    match (args.json, args.csv) {
        (true, _) => print_json(&json!({ "rows": rows })),
        (_, true) => print(&terminal::sweep::csv(&rows).map_err(Failure::new)?),
        _ => print(&terminal::sweep::table(&rows, ranking)),
    }
}
