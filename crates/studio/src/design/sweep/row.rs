//! One row of a sweep.

use dicerace_core::rules::Setting;
use dicerace_solve::analysis::{Analysis, Method, Turns};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value};

const UNWINNABLE: &str = "nobody can win";

/// One combination of settings, and its brief analysis or why there is none.
#[derive(Debug)]
pub struct SweepRow {
    pub set: Vec<Setting>,
    pub result: Result<Figures, String>,
}

/// An analysis without its game, whose move table is not worth keeping for every row.
#[derive(Debug)]
pub struct Figures {
    pub method: Method,
    pub finish_chance: f64,
    pub wins: Vec<f64>,
    tie_chance: Option<f64>,
    turns: Option<Turns>,
}

impl SweepRow {
    pub(super) fn new(set: Vec<Setting>, result: Result<Analysis, String>) -> Self {
        let figures = |analysis: Analysis| Figures {
            method: analysis.method(),
            finish_chance: analysis.finish_chance(),
            wins: analysis.wins().to_vec(),
            tie_chance: analysis.tie_chance(),
            turns: analysis.turns().cloned(),
        };
        Self { set, result: result.map(figures) }
    }

    /// The figures of a game that can be won, or why there are none.
    pub fn winnable(&self) -> Result<(&Figures, &Turns), &str> {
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

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.set.iter().map(|setting| setting.name().to_owned())
    }

    pub fn values(&self) -> impl Iterator<Item = String> {
        self.set.iter().map(|setting| setting.value().to_owned())
    }
}

impl Serialize for SweepRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = |text: String| text.parse::<i64>().map_or(Value::from(text), Value::from);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("set", &self.names().zip(self.values().map(value)).collect::<Map<_, _>>())?;
        if let Ok(figures) = &self.result {
            map.serialize_entry("method", &figures.method)?;
            map.serialize_entry("finish_chance", &figures.finish_chance)?;
            map.serialize_entry("wins", &figures.wins)?;
            if let Some(chance) = figures.tie_chance {
                map.serialize_entry("tie_chance", &chance)?;
            }
            map.serialize_entry("turns", &figures.turns)?;
        }
        if let Err(error) = self.winnable() {
            map.serialize_entry("error", error)?;
        }
        map.end()
    }
}
