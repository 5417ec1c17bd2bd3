//! An analysis as one page of HTML that needs nothing else, on screen or on paper.

use askama::Template;
use dicerace_core::play::Race;
use dicerace_core::rules::Game;
use dicerace_core::rules::text::{capitalised, grouped};
use dicerace_solve::analysis::{Analysis, Finding, Level, Turns};

use super::board::BoardPicture;
use super::charts::{length_chart, wins_chart};
use super::markup::{DARK_STYLE, STYLE, markup};
use super::shading::Shading;
use crate::design::questions::Questions;
use crate::render::numbers::{bound, decimals, percent, within, without_rounding};
use crate::render::questions::{drama, fairness, head_start, impact_rows, won_within};
use crate::render::strategy::best_play;
use crate::render::summary::{heading, quantiles};
use crate::render::words::rules_in_words;

const REPORT_STYLE: &str = include_str!("templates/report.css");
const VERSION: &str = env!("CARGO_PKG_VERSION");
const MAX_RULE_COUNTS: usize = 20;
const BRIEF: &str = "A brief analysis leaves out the distribution of length, the landings and the best actions.";

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    race: &'a Race,
    analysis: &'a Analysis,
    findings: &'a [Finding],
    questions: &'a Questions,
    within: Option<String>,
}

/// `within` is the turn by which the chance of a win was asked for.
pub fn report(
    race: &Race,
    analysis: &Analysis,
    findings: &[Finding],
    questions: &Questions,
    within: Option<(u64, Option<f64>)>,
) -> String {
    let within = within.map(|(turns, chance)| won_within(turns, chance));
    markup(&ReportPage { race, analysis, findings, questions, within })
}

/// Each headline figure and what it is.
fn facts(analysis: &Analysis) -> Vec<(String, &'static str)> {
    let turns = analysis.turns();
    let facts = [
        turns.map(|turns| (within(turns.mean(), turns.error(), 2), "turns on average")),
        turns.and_then(Turns::median).map(|median| (grouped(median), "turns, the median")),
        turns.and_then(Turns::min).map(|min| (grouped(min), "turns at the least")),
        Some((percent(without_rounding(analysis.finish_chance()), 1), "of games are won")),
    ];
    facts.into_iter().flatten().collect()
}

fn length_in_words(analysis: &Analysis) -> String {
    let Some(turns) = analysis.turns() else { return "Nobody can win.".to_owned() };
    let sentences = [
        (analysis.wins().len() > 1).then(|| "Every player’s turns count, missed ones too.".to_owned()),
        (without_rounding(analysis.finish_chance()) < 1.0).then(|| "Only games with a winner count.".to_owned()),
        turns.lengths().map(quantiles),
        turns.sd().map(|sd| format!("The standard deviation is {}.", within(sd, turns.error(), 2))),
        Some(format!("The mean is solved, not sampled; its error is under {}.", bound(turns.error()))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn rule_counts<'a>(game: &'a Game, analysis: &Analysis) -> Vec<(&'a str, String)> {
    let counts = analysis.rule_counts().into_iter().flatten().take(MAX_RULE_COUNTS);
    counts.map(|(rule, mean)| (game.rule(rule).name(), decimals(mean, 2))).collect()
}

fn notes(analysis: &Analysis) -> Vec<String> {
    let brief = analysis.turns().filter(|turns| turns.min().is_none()).map(|_| BRIEF);
    let exact = [("mean", analysis.exact_mean()), ("chance of finishing", analysis.exact_finish_chance())];
    let exact = exact.into_iter().filter_map(|(what, fraction)| Some(format!("The exact {what} is {}.", fraction?)));
    analysis.notes().chain(brief).map(str::to_owned).chain(exact).collect()
}

fn finding_text(finding: &Finding) -> String {
    format!("{}. {}.", capitalised(finding.message()), capitalised(finding.help()))
}
