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
use crate::render::questions::{ImpactRow, drama, fairness, head_start, impact_rows, won_within};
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
    game: &'a Game,
    heading: String,
    /// Each headline figure and what it is.
    facts: Vec<(String, &'static str)>,
    board: BoardPicture,
    words: Vec<String>,
    length: Option<String>,
    length_in_words: String,
    within: Option<String>,
    wins: Option<String>,
    landings: Option<Shading>,
    rule_counts: Vec<(&'a str, String)>,
    strategy: Option<Shading>,
    best_play: Option<String>,
    fairness: Option<String>,
    head_start: Option<String>,
    drama: Option<String>,
    impact: Vec<ImpactRow>,
    visits: Option<Shading>,
    findings: &'a [Finding],
    notes: Vec<String>,
}

/// `within` is the turn by which the chance of a win was asked for.
pub fn report(
    race: &Race,
    analysis: &Analysis,
    findings: &[Finding],
    questions: &Questions,
    within: Option<(u64, Option<f64>)>,
) -> String {
    let (game, turns) = (race.game(), analysis.turns());
    let counts = analysis.rule_counts().into_iter().flatten().take(MAX_RULE_COUNTS);
    let brief = turns.filter(|turns| turns.min().is_none()).map(|_| BRIEF);
    let exact = [("mean", analysis.exact_mean()), ("chance of finishing", analysis.exact_finish_chance())];
    let exact = exact.into_iter().filter_map(|(what, fraction)| Some(format!("The exact {what} is {}.", fraction?)));
    markup(&ReportPage {
        game,
        heading: heading(race).replace('`', ""),
        facts: facts(analysis),
        board: BoardPicture::new(game),
        words: rules_in_words(game),
        length: turns.and_then(Turns::lengths).map(length_chart),
        length_in_words: turns.map_or("Nobody can win.".to_owned(), |turns| length_in_words(analysis, turns)),
        within: within.map(|(turns, chance)| won_within(turns, chance)),
        wins: wins_chart(race, analysis.wins()),
        landings: Shading::of_landings(game, analysis),
        rule_counts: counts.map(|(rule, mean)| (game.rule(rule).name(), decimals(mean, 2))).collect(),
        strategy: Shading::of_strategy(game, analysis),
        best_play: best_play(game, analysis),
        fairness: fairness(analysis.wins(), analysis.tie_chance()),
        head_start: questions.head_start.as_ref().map(|start| head_start(game, start)),
        drama: questions.drama.as_ref().map(drama),
        impact: questions.impact.as_ref().map(|impact| impact_rows(game, impact, 2)).unwrap_or_default(),
        visits: questions.impact.as_ref().and_then(|impact| Shading::of_visits(game, impact)),
        findings,
        notes: analysis.notes().chain(brief).map(str::to_owned).chain(exact).collect(),
    })
}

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

fn length_in_words(analysis: &Analysis, turns: &Turns) -> String {
    let sentences = [
        (analysis.wins().len() > 1).then(|| "Every player’s turns count, missed ones too.".to_owned()),
        (without_rounding(analysis.finish_chance()) < 1.0).then(|| "Only games with a winner count.".to_owned()),
        turns.lengths().map(quantiles),
        turns.sd().map(|sd| format!("The standard deviation is {}.", within(sd, turns.error(), 2))),
        Some(format!("The mean is solved, not sampled; its error is under {}.", bound(turns.error()))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl ReportPage<'_> {
    fn on_fairness(&self) -> impl Iterator<Item = &String> {
        self.fairness.iter().chain(&self.head_start)
    }

    fn finding_heading(finding: &Finding) -> String {
        let level = if finding.level() == Level::Error { "Error" } else { "Warning" };
        format!("{level} ({}), line {}", finding.code(), finding.place().line())
    }

    fn finding_text(finding: &Finding) -> String {
        format!("{}. {}.", capitalised(finding.message()), capitalised(finding.help()))
    }
}
