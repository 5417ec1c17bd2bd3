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
    let (game, games, seed) = (heading(race), counted(sample.games(), "game"), sample.seed());
    let mut text = paragraph(&format!("{game}: a sample of {games}{stopped}, with seed {seed}."));
    text.extend(sample.note().map(paragraph));
    if sample.games() == 0 {
        return text;
    }
    if race.seats().len() > 1 || sample.unfinished() > 0 {
        let (wins, intervals) = (sample.wins(), sample.win_intervals());
        let told = |share, [low, high]: [f64; 2]| {
            format!("{} ({} to {})", percent(share, 2), percent(low, 2), percent(high, 2))
        };
        let shares = seat_list(race, |seat| told(wins[seat], intervals[seat]));
        let ties =
            sample.tie_chance().map(|ties| questions::ties(&told(ties.value(), ties.interval()))).unwrap_or_default();
        text += &paragraph(&format!("Shares of games won, with 95% intervals: {shares}.{ties}"));
    }
    let cut_off = format!("were cut off at {}", counted(sample.max_turns(), "turn"));
    for (games, fate) in [(sample.no_winner(), "had no winner"), (sample.cut_off(), &cut_off)] {
        if games > 0 {
            let share = percent(games as f64 / sample.games() as f64, 2);
            text += &paragraph(&format!("{} ({share}) {fate}; no length below counts them.", grouped(games)));
        }
    }
    let Some((mean, lengths)) = sample.mean().zip(sample.lengths()) else { return text + "No game was won.\n" };

    let together = if race.seats().len() > 1 { ", counting every player's" } else { "" };
    let error = sample.standard_error();
    // Two digits of the standard error, and the mean to the same place.
    let places = error.filter(|&error| error > 0.0).map_or(0, |error| (1.0 - error.log10().floor()).max(0.0) as usize);
    let error = error.map(|error| format!(" (standard error {})", decimals(error, places))).unwrap_or_default();
    let range =
        format!("The shortest took {} and the longest {}.", grouped(lengths.shortest()), grouped(lengths.longest()));
    let (mean, quantiles) = (decimals(mean, places), quantiles(&lengths));
    text += &paragraph(&format!("A game lasted {mean} turns on average{together}{error}. {quantiles} {range}"));
    text += &histogram::bars(&lengths);
    text.extend(sample.drama().map(|drama| paragraph(&questions::drama(drama))));
    text
}
