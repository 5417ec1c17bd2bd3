//! `analyze`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use dicerace_core::play::{Race, Strategy};
use dicerace_core::rules::text::{quoted, suggestion};
use dicerace_core::rules::{Game, Variable};
use dicerace_shell::args::{MemoryArgs, RaceArgs};
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Destination, Force, Format, keep_solutions};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{print, print_json};
use dicerace_shell::progress::Progress;
use dicerace_solve::analysis::{Analysis, AnalysisError, Impact, Options, analyze, check, final_values, impact};
use dicerace_solve::simulate::{Sampling, simulate};
use dicerace_studio::design::questions::Questions;
use dicerace_studio::render;
use dicerace_studio::render::lines::paragraph;
use dicerace_studio::render::questions::won_within;
use serde::Serialize;

use crate::terminal;

/// Few machines have more.
const MAX_MEMORY: f64 = (1u64 << 40) as f64;
const TRIAL_GAMES: u64 = 6;

#[derive(Debug, clap::Args)]
pub(super) struct AnalyzeArgs {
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
    /// Add the chance of each value that this variable has at the end, for a lone player
    #[arg(long = "final", value_name = "VARIABLE")]
    final_variable: Option<String>,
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
    /// Null if it was asked for and is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<Option<f64>>,
    #[serde(rename = "final", skip_serializing_if = "Option::is_none")]
    final_values: Option<BTreeMap<i64, f64>>,
}

pub(super) fn run(args: &AnalyzeArgs) -> Result<Verdict, Failure> {
    let race = args.race.race(args.exact)?;
    let destination = |path| Destination::new(path, Format::Html, args.race.input(), args.force);
    let report = args.report.as_deref().map(destination).transpose()?;
    let options = Options::new().brief(args.brief).exact(args.exact).memory(args.budget.memory);
    let variable = args.final_variable.as_deref().map(|name| variable_named(race.game(), name)).transpose()?;
    keep_solutions();
    catch_interrupts();
    let answers = answer(args, &race, variable, &options).map_err(|error| refusal(args, &race, error))?;
    let (analysis, game) = (&answers.analysis, race.game());
    let within = args.within.zip(answers.within);
    if let Some(report) = report {
        let findings = check(game, &Progress::new())?;
        let questions = Questions::answer(&race, analysis, answers.impact.clone(), &options, &Progress::new())?;
        report.write(render::picture::report(&race, analysis, &findings, &questions, within))?;
    }
    if args.json {
        return print_json(&answers);
    }
    let mut text = terminal::analysis::text(&race, analysis);
    text.extend(within.map(|(turns, chance)| paragraph(&won_within(turns, chance))));
    text.extend(answers.impact.as_ref().map(|impact| terminal::impact::text(game, impact)));
    let final_values = args.final_variable.as_ref().zip(answers.final_values.as_ref());
    text.extend(final_values.map(|(name, values)| terminal::analysis::final_values(name, values)));
    print(&text)
}

fn variable_named(game: &Game, name: &str) -> Result<usize, Failure> {
    let names = Vec::from_iter(game.variables().iter().map(Variable::name));
    names.iter().position(|known| *known == name).ok_or_else(|| {
        let help = if names.is_empty() { "it has none".to_owned() } else { suggestion(name, &names) };
        Failure::new(format!("this game has no variable {}\n  help: {help}", quoted(name)))
    })
}

fn answer(
    args: &AnalyzeArgs,
    race: &Race,
    variable: Option<usize>,
    options: &Options,
) -> Result<Answers, AnalysisError> {
    let final_values = variable.map(|variable| final_values(race, variable, &Progress::new())).transpose()?;
    let impact = args.impact.then(|| impact(race, options, &Progress::new())).transpose()?;
    let analysis = analyze(race, options, &Progress::new())?;
    // A brief analysis has no distribution to read it from.
    let full = (args.brief && args.within.is_some()).then(|| analyze(race, &options.brief(false), &Progress::new()));
    let full = full.transpose()?;
    let within = args.within.map(|turns| full.as_ref().unwrap_or(&analysis).within(turns));
    Ok(Answers { analysis, impact, within, final_values: final_values.map(BTreeMap::from_iter) })
}

fn refusal(args: &AnalyzeArgs, race: &Race, error: AnalysisError) -> Failure {
    // Sampling `duel` needs the search that has just been refused, and a trial would make it with more memory.
    let needs_the_search = matches!(error, AnalysisError::TooLarge { .. })
        && race.seats().len() > 1
        && race.game().has_choices()
        && race.players().iter().any(|player| player.strategy() == Strategy::Duel);
    let sample = || {
        let command = format!("dicerace simulate {} --games 1000000", args.race.repeat());
        (!needs_the_search && can_be_sampled(race)).then(|| format!("estimate it by sampling:\n    {command}"))
    };
    let help = match error {
        AnalysisError::TooLarge { bytes, .. } if bytes > MAX_MEMORY => {
            let other_way = sample().unwrap_or_else(|| "shorten the board, or seat fewer players".to_owned());
            format!("no --memory would do, so {other_way}")
        }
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
