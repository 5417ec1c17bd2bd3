//! A sample as plain sentences.

use dicerace_core::play::Race;
use dicerace_core::rules::text::{counted, grouped};
use dicerace_solve::simulate::Sample;
use dicerace_studio::render::lines::paragraph;
use dicerace_studio::render::numbers::{decimals, percent};
use dicerace_studio::render::questions;
use dicerace_studio::render::summary::{heading, quantiles};

use super::analysis::seat_list;
use super::histogram;

pub(crate) fn text(race: &Race, sample: &Sample) -> String {
    let stopped = if sample.was_interrupted() { ", stopped early" } else { "" };
    let mut text = paragraph(&format!(
        "{}: a sample of {}{stopped}, with seed {}.",
        heading(race),
        counted(sample.games(), "game"),
        sample.seed()
    ));
    if sample.games() == 0 {
        return text;
    }
    if race.seats().len() > 1 || sample.unfinished() > 0 {
        let (wins, intervals) = (sample.wins(), sample.win_intervals());
        let share = |seat: usize| {
            format!(
                "{} ({} to {})",
                percent(wins[seat], 2),
                percent(intervals[seat][0], 2),
                percent(intervals[seat][1], 2)
            )
        };
        text += &paragraph(&format!("Shares of games won, with 95% intervals: {}.", seat_list(race, share)));
    }
    let cut_off = format!("were cut off at {}", counted(sample.max_turns(), "turn"));
    for (games, fate) in [(sample.no_winner(), "had no winner"), (sample.cut_off(), &cut_off)]
        .into_iter()
        .filter(|&(games, _)| games > 0)
    {
        text += &paragraph(&format!(
            "{} ({}) {fate}; no length below counts them.",
            grouped(games),
            percent(games as f64 / sample.games() as f64, 2)
        ));
    }
    let Some((mean, lengths)) = sample.mean().zip(sample.lengths()) else { return text + "No game was won.\n" };

    let together = if race.seats().len() > 1 { ", counting every player's" } else { "" };
    let error = sample.standard_error();
    // Two digits of the standard error, and the mean to the same place.
    let places = error.filter(|&error| error > 0.0).map_or(0, |error| (1.0 - error.log10().floor()).max(0.0) as usize);
    let error = error.map(|error| format!(" (standard error {})", decimals(error, places))).unwrap_or_default();
    let range =
        format!("The shortest took {} and the longest {}.", grouped(lengths.shortest()), grouped(lengths.longest()));
    text += &paragraph(&format!(
        "A game lasted {} turns on average{together}{error}. {} {range}",
        decimals(mean, places),
        quantiles(&lengths)
    ));
    text += &histogram::bars(&lengths);
    text.extend(sample.drama().map(|drama| paragraph(&questions::drama(drama))));
    text
}
