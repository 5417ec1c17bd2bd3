//! The rows of a sweep as a table and as CSV.

use std::collections::BTreeSet;

use comfy_table::{CellAlignment, Table, presets};
use dicerace_core::rules::Setting;
use dicerace_core::rules::text::{counted, list};
use dicerace_solve::analysis::Turns;
use dicerace_studio::design::sweep::{Ranking, SweepRow};
use dicerace_studio::render::lines::text_cell;
use dicerace_studio::render::numbers::{percent, within, without_rounding};
use serde_json::Value;

/// Each number of seats that some row has.
fn seat_counts(rows: &[SweepRow]) -> BTreeSet<usize> {
    rows.iter().flat_map(|row| &row.figures).map(|figures| figures.wins.len()).collect()
}

fn varied_names(rows: &[SweepRow]) -> impl Iterator<Item = &str> {
    rows.iter().take(1).flat_map(|row| &row.set).map(Setting::name)
}

/// `ranking` is the order that the rows are in, if any.
pub(crate) fn table(rows: &[SweepRow], ranking: Option<Ranking>) -> String {
    let seats = seat_counts(rows);
    let has_rivals = seats.last() > Some(&1);
    let rivalry = ["first seat", "last seat", "gap"].into_iter().filter(|_| has_rivals);
    let titles = ["turns", "finish"].into_iter().chain(rivalry).chain(["method"]);
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_row(varied_names(rows).chain(titles));
    for row in rows {
        let mut cells = Vec::from_iter(row.set.iter().map(|setting| setting.value().to_owned()));
        if let Some((figures, turns)) = row.winnable() {
            let finish = without_rounding(figures.finish_chance);
            let rivalry = [figures.wins[0], figures.wins[figures.wins.len() - 1], row.gap().unwrap_or(0.0)];
            cells.extend([within(turns.mean(), turns.error(), 4), percent(finish, 2)]);
            cells.extend(rivalry.into_iter().filter(|_| has_rivals).map(|chance| percent(chance, 2)));
            cells.push(figures.method.name().to_owned());
        }
        table.add_row(cells);
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2)).set_cell_alignment(CellAlignment::Right);
    }
    // The reason for having no figures takes the place of them all.
    let reasons = [""].into_iter().chain(rows.iter().map(|row| row.error.as_deref().unwrap_or_default()));
    let line = |(cells, reason): (String, &str)| format!("{}  {reason}", cells.trim_end()).trim_end().to_owned() + "\n";
    let mut text: String = table.lines().zip(reasons).map(line).collect();
    let players =
        seats.first().filter(|_| seats.len() == 1).map(|&seats| format!(" for {}", counted(seats as u64, "player")));
    let shortest = rows.iter().filter_map(|row| Some((row.mean()?, row))).min_by(|a, b| a.0.total_cmp(&b.0));
    let best =
        if ranking.is_some() { rows.first().filter(|row| row.mean().is_some()) } else { shortest.map(|(_, row)| row) };
    if has_rivals {
        text += "The gap is between the best and worst seats' shares of the games that are won.\n";
    }
    if let Some(row) = best.filter(|_| rows.len() > 1) {
        let how = match ranking {
            Some(Ranking::Nearest(target)) => format!("nearest to {target} turns"),
            Some(Ranking::Fairest) => "fairest".to_owned(),
            Some(Ranking::Likeliest) => "likeliest to be won".to_owned(),
            None => "shortest".to_owned(),
        };
        let subject = if rows.iter().any(|row| row.error.is_some()) { "Of those that were solved, the" } else { "The" };
        text += &format!("{subject} game{} is {how} with {}.\n", players.unwrap_or_default(), list(&row.set, "and"));
        let finish = |row: &SweepRow| row.winnable().map_or(0.0, |(figures, _)| figures.finish_chance);
        if rows.iter().any(|other| finish(other) > finish(row) + 1e-4) {
            let won = percent(finish(row), 2);
            text += &format!("But only {won} of those games are won; --likeliest ranks the rows by that chance.\n");
        }
    }
    text
}

pub(crate) fn csv(rows: &[SweepRow]) -> Result<String, csv::Error> {
    let seats = seat_counts(rows).pop_last().unwrap_or(1);
    let wins = Vec::from_iter((1..=seats).map(|seat| format!("wins_{seat}")));
    let titles = varied_names(rows).chain(["turns_mean", "turns_error", "finish_chance"]);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(titles.chain(wins.iter().map(String::as_str)).chain(["method", "error"]))?;
    for row in rows {
        let (figures, turns) = (row.figures.as_ref(), row.winnable().map(|(_, turns)| turns));
        let wins = (0..seats).map(|seat| figures?.wins.get(seat).copied());
        let numbers = [turns.map(Turns::mean), turns.map(Turns::error), figures.map(|figures| figures.finish_chance)];
        let number = |number: Option<f64>| number.map(|number| Value::from(number).to_string()).unwrap_or_default();
        let words = [figures.map_or("", |figures| figures.method.name()), row.error.as_deref().unwrap_or_default()];
        // A strategy's name comes from the rules file, so it could be read as a formula. Our messages cannot.
        let cell = |value: &str| if value.parse::<i64>().is_ok() { value.to_owned() } else { text_cell(value) };
        let values = row.set.iter().map(Setting::value).map(cell);
        writer
            .write_record(values.chain(numbers.into_iter().chain(wins).map(number)).chain(words.map(str::to_owned)))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
}
