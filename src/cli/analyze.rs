//! `analyze`.

use std::path::PathBuf;

use dicerace_core::play::Race;
use dicerace_shell::args::{MemoryArgs, RaceArgs};
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Destination, Force, Format};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{print, print_json};
use dicerace_shell::progress::Progress;
use dicerace_solve::analysis::{Analysis, AnalysisError, Impact, Options, analyze, check, impact};
use dicerace_solve::simulate::{Sampling, simulate};
use dicerace_studio::design::questions::Questions;
use dicerace_studio::render;
use dicerace_studio::render::lines::paragraph;
use dicerace_studio::render::questions::won_within;
use serde::Serialize;

use crate::terminal;

const TRIAL_GAMES: u64 = 6;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    race: RaceArgs,
    /// Compute only the chances of winning and the mean length
    #[arg(long)]
    brief: bool,
    /// Add exact fractions; implies one player
    #[arg(long)]
    exact: bool,
    /// Add what each jump and rule does to the length, and each square's chance of being landed on
    #[arg(long)]
    impact: bool,
    /// Add the chance that someone has won by this turn
    #[arg(long, value_name = "N")]
    within: Option<u64>,
    /// Write a picture report, as one page of HTML
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    budget: MemoryArgs,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
}

/// An analysis, and the answers to what else was asked.
#[derive(Serialize)]
struct Answers {
    #[serde(flatten)]
    analysis: Analysis,
    #[serde(flatten)]
    impact: Option<Impact>,
    #[serde(flatten)]
    within: Option<Within>,
}

#[derive(Clone, Copy, Serialize)]
struct Within {
    #[serde(skip)]
    turns: u64,
    #[serde(rename = "within")]
    chance: Option<f64>,
}

pub(super) fn run(args: &Args) -> Result<Verdict, Failure> {
    let race = args.race.race(args.exact)?;
    let report = args
        .report
        .as_ref()
        .map(|path| Destination::new(path, Format::Html, args.race.input(), args.force))
        .transpose()?;
    let options = Options::new().brief(args.brief).exact(args.exact).memory(args.budget.memory);
    catch_interrupts();
    let answers = answer(args, &race, &options).map_err(|error| refusal(args, &race, error))?;
    let (analysis, game) = (&answers.analysis, race.game());
    let within = answers.within.map(|Within { turns, chance }| (turns, chance));
    if let Some(report) = report {
        let findings = check(game, &Progress::new())?;
        let questions = Questions::answer(&race, analysis, answers.impact.clone(), &options, &Progress::new())?;
        report.write(render::picture::report(&race, analysis, &findings, &questions, within))?;
    }
    if args.json {
        return print_json(&answers);
    }
    let more = [
        within.map(|(turns, chance)| paragraph(&won_within(turns, chance))),
        answers.impact.as_ref().map(|impact| terminal::impact::text(game, impact)),
    ];
    print(&(terminal::analysis::text(&race, analysis) + &String::from_iter(more.into_iter().flatten())))
}

fn answer(args: &Args, race: &Race, options: &Options) -> Result<Answers, AnalysisError> {
    let impact = args.impact.then(|| impact(race, options, &Progress::new())).transpose()?;
    let analysis = analyze(race, options, &Progress::new())?;
    // A brief analysis has no distribution to read it from.
    let full = (args.brief && args.within.is_some()).then(|| analyze(race, &options.brief(false), &Progress::new()));
    let full = full.transpose()?;
    let within = args.within.map(|turns| Within { turns, chance: full.as_ref().unwrap_or(&analysis).within(turns) });
    Ok(Answers { analysis, impact, within })
}

fn refusal(args: &Args, race: &Race, error: AnalysisError) -> Failure {
    let sample = || {
        let command = format!("dicerace simulate {} --games 1000000", args.race.repeat());
        can_be_sampled(race).then(|| format!("estimate it by sampling:\n    {command}"))
    };
    let help = match error {
        AnalysisError::TooLarge { .. } => {
            format!("raise --memory{}", sample().map(|sample| format!(", or {sample}")).unwrap_or_default())
        }
        AnalysisError::TooHard(_) if args.exact => "leave out --exact".to_owned(),
        AnalysisError::TooHard(_) => sample()
            .unwrap_or_else(|| "it cannot be sampled either; shorten the board, or make the setbacks rarer".to_owned()),
        _ => return error.into(),
    };
    Failure::new(format!("{error}\n  help: {help}"))
}

/// Sampling is advised only once a few games have been seen to end.
fn can_be_sampled(race: &Race) -> bool {
    let trial = simulate(race, &Sampling::new(TRIAL_GAMES).threads(1), &Progress::new());
    trial.is_ok_and(|trial| 2 * trial.cut_off() < TRIAL_GAMES)
}
