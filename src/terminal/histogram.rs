//! A distribution of lengths in a few bars.

use dicerace_core::rules::text::grouped;
use dicerace_solve::analysis::Lengths;
use dicerace_studio::render::numbers::percent;

const MAX_BARS: u64 = 7;
const MAX_BAR_WIDTH: f64 = 44.0;

/// A line for each range of lengths. The thin tails are folded into the first and last.
pub(super) fn bars(lengths: &Lengths) -> String {
    let (low, high) = (lengths.quantile(0.005), lengths.quantile(0.99));
    let width = (high - low + 1).div_ceil(MAX_BARS);
    let count = (high - low + 1).div_ceil(width);
    let bar = |index: u64| {
        let (first, last) = (low + index * width, low + (index + 1) * width - 1);
        let range = if index == 0 { 0 } else { first }..=if index + 1 == count { u64::MAX } else { last };
        let label = match (lengths.share(*range.start()..first) > 0.0, lengths.share(last + 1..=*range.end()) > 0.0) {
            (true, true) => format!("about {}", grouped(first)),
            (true, false) => format!("up to {}", grouped(last)),
            (false, true) => format!("{} or more", grouped(first)),
            (false, false) if first == last => grouped(first),
            (false, false) => format!("{}–{}", grouped(first), grouped(last)),
        };
        (label, lengths.share(range))
    };
    let bars: Vec<(String, f64)> = (0..count).map(bar).collect();
    let margin = bars.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    let tallest = bars.iter().map(|&(_, share)| share).fold(0.0, f64::max);
    let line = |(label, share): &(String, f64)| {
        let shown = percent(if count == 1 { 1.0 } else { *share }, 1);
        let bar = "█".repeat((MAX_BAR_WIDTH * share / tallest).round() as usize);
        format!("  {label:>margin$} {shown:>6} {bar}").trim_end().to_owned() + "\n"
    };
    bars.iter().map(line).collect()
}
