//! How long games last and who wins them, as bar charts.

use askama::Template;
use dicerace_core::play::Race;
use dicerace_core::rules::text::grouped;
use dicerace_solve::analysis::Lengths;

use super::lettering::shortened;
use super::markup::markup;
use crate::design::layout::round_up;
use crate::render::numbers::percent;

const WIDTH: f64 = 360.0;
const MAX_BARS: f64 = 60.0;
/// The share of the longest games that the chart of lengths may leave off its end.
const TAIL: f64 = 0.005;
/// Chances nearer to 0 than this are within the solver's error.
const NEGLIGIBLE: f64 = 1e-9;

/// The plot's edges within the chart of lengths.
const LEFT: f64 = 44.0;
const RIGHT: f64 = WIDTH - 22.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 160.0;

struct Column {
    x: f64,
    height: f64,
    tip: String,
}

struct Tick {
    at: f64,
    label: String,
}

#[derive(Template)]
#[template(path = "length.svg")]
struct LengthChart {
    summary: String,
    columns: Vec<Column>,
    column_width: f64,
    axis: String,
    across: Vec<Tick>,
    up: Vec<Tick>,
    median: Tick,
}

/// The share of the won games that last each number of turns.
pub fn length_chart(lengths: &Lengths) -> String {
    let (shortest, median, longest) = (lengths.quantile(1e-6), lengths.quantile(0.5), lengths.quantile(1.0 - TAIL));
    let turns_a_bar = round_up(((longest - shortest + 1) as f64 / MAX_BARS).max(1.0)) as u64;
    // A few empty bars keep a game of nearly fixed length from being drawn as one wide bar.
    let first = (shortest / turns_a_bar).saturating_sub(2) * turns_a_bar;
    let bars = ((longest - first) / turns_a_bar + 2).max(8);
    let range = |bar: u64| first + bar * turns_a_bar..=first + (bar + 1) * turns_a_bar - 1;
    let shares: Vec<f64> = (0..bars).map(|bar| lengths.share(range(bar))).collect();

    let tallest = shares.iter().copied().fold(NEGLIGIBLE, f64::max);
    let rise = round_up(tallest / 4.0);
    let rises = (tallest / rise - NEGLIGIBLE).ceil();
    let height = |share: f64| (BOTTOM - TOP) * share / (rise * rises);
    let column_width = (RIGHT - LEFT) / bars as f64;
    let x = |turns: u64| LEFT + ((turns - first) as f64 + 0.5) / turns_a_bar as f64 * column_width;

    let column = |(bar, &share): (u64, &f64)| {
        let (least, most) = range(bar).into_inner();
        let turns = if least == most { grouped(least) } else { format!("{} to {}", grouped(least), grouped(most)) };
        let tip = format!("{turns}: {}", percent(share, 1));
        Column { x: LEFT + bar as f64 * column_width, height: height(share), tip }
    };
    let last = first + bars * turns_a_bar - 1;
    let most_ticks = (30 / (grouped(last).len() + 1)).clamp(2, 8);
    let stride = round_up(((last - first) as f64 / most_ticks as f64).max(1.0)) as u64;
    let across = (first.div_ceil(stride)..=last / stride).map(|tick| tick * stride);
    let up = (0..=rises as u32).map(|tick| f64::from(tick) * rise);
    let (half, most) = (grouped(median), grouped(lengths.quantile(0.9)));
    markup(&LengthChart {
        summary: format!("Length of the game: half are over within {half} turns, and nine in ten within {most}"),
        columns: (0..).zip(&shares).filter(|(_, share)| **share > 0.0).map(column).collect(),
        column_width,
        axis: if turns_a_bar == 1 { "turns".to_owned() } else { format!("turns, {} to a bar", grouped(turns_a_bar)) },
        across: across.map(|turns| Tick { at: x(turns), label: grouped(turns) }).collect(),
        up: up.map(|share| Tick { at: BOTTOM - height(share), label: percent(share, 1).replace(".0%", "%") }).collect(),
        median: Tick { at: x(median), label: format!("median {half}") },
    })
}

const ROW: usize = 24;
const NAMES: f64 = 104.0;
const MAX_BAR_WIDTH: f64 = WIDTH - NAMES - 56.0;

#[derive(Template)]
#[template(path = "wins.svg")]
struct WinsChart {
    summary: String,
    /// Each one's name, its chance in words, and the length of its bar. After the seats comes nobody.
    rows: Vec<(String, String, f64)>,
    seats: usize,
}

/// Each seat's chance of winning, and the chance that nobody does. A lone player who always wins needs no chart.
pub fn wins_chart(race: &Race, wins: &[f64]) -> Option<String> {
    let nobody = Some(1.0 - wins.iter().sum::<f64>()).filter(|&chance| chance > NEGLIGIBLE);
    let names = race.players().iter().map(|player| player.name()).chain(["No winner"]);
    let chances = wins.iter().copied().chain(nobody);
    let greatest = chances.clone().fold(NEGLIGIBLE, f64::max);
    let row = |(name, chance)| (shortened(name, 12), percent(chance, 1), MAX_BAR_WIDTH * chance / greatest);
    let rows = Vec::from_iter(names.zip(chances).map(row));
    let said = Vec::from_iter(rows.iter().map(|(name, chance, _)| format!("{name} {chance}")));
    let summary = format!("Chance of winning: {}", said.join(", "));
    (rows.len() > 1).then(|| markup(&WinsChart { summary, rows, seats: wins.len() }))
}
