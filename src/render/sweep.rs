//! The rows of a sweep as a table, CSV and JSON.

use std::collections::BTreeSet;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value};
use unicode_width::UnicodeWidthStr;

use super::numbers::{percent, within, without_rounding};
use crate::analysis::{Analysis, Method, Turns};
use crate::rules::Setting;
use crate::rules::text::{counted, list};

const UNWINNABLE: &str = "nobody can win";

/// One combination of settings, and its brief analysis or why there is none.
#[derive(Debug)]
pub(crate) struct Row {
    set: Vec<Setting>,
    result: Result<Figures, String>,
}

/// An analysis without its game, whose move table is not worth keeping for every row.
#[derive(Debug)]
struct Figures {
    method: Method,
    finish_chance: f64,
    wins: Vec<f64>,
    turns: Option<Turns>,
}

impl Row {
    pub fn new(set: Vec<Setting>, result: Result<Analysis, String>) -> Self {
        let figures = |analysis: Analysis| Figures {
            method: analysis.method(),
            finish_chance: analysis.finish_chance(),
            wins: analysis.wins().to_vec(),
            turns: analysis.turns().cloned(),
        };
        Self { set, result: result.map(figures) }
    }

    /// The figures of a game that can be won, or why there are none.
    fn winnable(&self) -> Result<(&Figures, &Turns), &str> {
        let figures = self.result.as_ref().map_err(String::as_str)?;
        Ok((figures, figures.turns.as_ref().ok_or(UNWINNABLE)?))
    }

    pub fn mean(&self) -> Option<f64> {
        self.winnable().ok().map(|(_, turns)| turns.mean())
    }

    /// The best seat's chance less the worst seat's, among the games that someone wins.
    pub fn gap(&self) -> Option<f64> {
        let (figures, _) = self.winnable().ok()?;
        let wins = || figures.wins.iter().copied();
        Some((wins().fold(0.0, f64::max) - wins().fold(1.0, f64::min)) / figures.finish_chance.max(f64::MIN_POSITIVE))
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.set.iter().map(|setting| setting.name().to_owned())
    }

    fn values(&self) -> impl Iterator<Item = String> {
        self.set.iter().map(|setting| setting.value().to_owned())
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = |text: String| text.parse::<i64>().map_or(Value::from(text), Value::from);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("set", &self.names().zip(self.values().map(value)).collect::<Map<_, _>>())?;
        if let Ok(figures) = &self.result {
            map.serialize_entry("method", &figures.method)?;
            map.serialize_entry("finish_chance", &figures.finish_chance)?;
            map.serialize_entry("wins", &figures.wins)?;
            map.serialize_entry("turns", &figures.turns)?;
        }
        if let Err(error) = self.winnable() {
            map.serialize_entry("error", error)?;
        }
        map.end()
    }
}

fn most_seats(rows: &[Row]) -> usize {
    rows.iter().filter_map(|row| row.result.as_ref().ok()).map(|figures| figures.wins.len()).max().unwrap_or(1)
}

/// `ranking` names what the first row is best at, if the rows are ranked.
pub(crate) fn table(rows: &[Row], ranking: Option<&str>) -> String {
    let has_rivals = most_seats(rows) > 1;
    let rivalry = ["first seat", "last seat", "gap"].into_iter().filter(|_| has_rivals);
    let titles = ["turns", "finish"].into_iter().chain(rivalry).chain(["method"]).map(str::to_owned);
    let mut lines: Vec<(Vec<String>, &str)> =
        vec![(rows.iter().take(1).flat_map(Row::names).chain(titles).collect(), "")];
    for row in rows {
        let mut cells: Vec<String> = row.values().collect();
        if let Ok((figures, turns)) = row.winnable() {
            let finish = without_rounding(figures.finish_chance);
            let rivalry = [figures.wins[0], figures.wins[figures.wins.len() - 1], row.gap().unwrap_or(0.0)];
            cells.extend([within(turns.mean(), turns.error(), 4), percent(finish, 2)]);
            cells.extend(rivalry.into_iter().filter(|_| has_rivals).map(|chance| percent(chance, 2)));
            cells.push(figures.method.name().to_owned());
        }
        lines.push((cells, row.winnable().err().unwrap_or_default()));
    }

    let width = |column: usize| {
        lines.iter().filter_map(|(cells, _)| cells.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..lines[0].0.len()).map(width).collect();
    let line = |(cells, why): &(Vec<String>, &str)| {
        let cells: String = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{}{cell}  ", " ".repeat(width - cell.width())))
            .collect();
        format!("{}\n", (cells + why).trim_end())
    };
    let mut text: String = lines.iter().map(line).collect();
    let seats =
        BTreeSet::from_iter(rows.iter().filter_map(|row| row.result.as_ref().ok()).map(|figures| figures.wins.len()));
    let players =
        seats.first().filter(|_| seats.len() == 1).map(|&seats| format!(" for {}", counted(seats as u64, "player")));
    let shortest = rows.iter().filter_map(|row| Some((row.mean()?, row))).min_by(|a, b| a.0.total_cmp(&b.0));
    let best =
        if ranking.is_some() { rows.first().filter(|row| row.mean().is_some()) } else { shortest.map(|(_, row)| row) };
    if has_rivals {
        text += "The gap is between the best and worst seats' shares of the games that are won.\n";
    }
    if let Some(row) = best.filter(|_| rows.len() > 1) {
        text += &format!(
            "The game{} is {} with {}.\n",
            players.unwrap_or_default(),
            ranking.unwrap_or("shortest"),
            list(&row.set, "and")
        );
    }
    text
}

pub(crate) fn csv(rows: &[Row]) -> Result<String, csv::Error> {
    let seats = most_seats(rows);
    let titles = ["turns_mean", "turns_error", "finish_chance"].map(str::to_owned).into_iter();
    let titles =
        titles.chain((1..=seats).map(|seat| format!("wins_{seat}"))).chain(["method", "error"].map(str::to_owned));
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(rows.iter().take(1).flat_map(Row::names).chain(titles))?;
    for row in rows {
        let (figures, turns) = (row.result.as_ref().ok(), row.winnable().ok().map(|(_, turns)| turns));
        let wins = (0..seats).map(|seat| figures.and_then(|figures| figures.wins.get(seat).copied()));
        let numbers = [turns.map(Turns::mean), turns.map(Turns::error), figures.map(|figures| figures.finish_chance)]
            .into_iter()
            .chain(wins);
        let numbers = numbers.map(|number| number.map(|number| Value::from(number).to_string()).unwrap_or_default());
        let words = [figures.map_or("", |figures| figures.method.name()), row.winnable().err().unwrap_or_default()]
            .map(str::to_owned);
        // Values are numbers or the board's own words, and messages begin with ours, so no cell reads as a formula.
        writer.write_record(row.values().chain(numbers).chain(words))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
