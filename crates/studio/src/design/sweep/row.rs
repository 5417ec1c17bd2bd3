//! One row of a sweep.

use dicerace_core::rules::Setting;
use dicerace_solve::analysis::{Analysis, Method, Turns};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

/// One combination of settings, and its brief analysis.
#[derive(Debug, Serialize)]
pub struct SweepRow {
    #[serde(serialize_with = "by_name")]
    pub set: Vec<Setting>,
    #[serde(flatten)]
    pub figures: Option<Figures>,
    /// Why there are no figures, or no length among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// An analysis without its game, whose move table is not worth keeping for every row.
#[derive(Debug, Serialize)]
pub struct Figures {
    pub method: Method,
    pub finish_chance: f64,
    pub wins: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tie_chance: Option<f64>,
    turns: Option<Turns>,
}

fn by_name<S: Serializer>(settings: &[Setting], serializer: S) -> Result<S::Ok, S::Error> {
    let value = |text: &str| text.parse::<i64>().map_or(Value::from(text), Value::from);
    Map::from_iter(settings.iter().map(|setting| (setting.name().to_owned(), value(setting.value()))))
        .serialize(serializer)
}

impl SweepRow {
    pub(super) fn new(set: Vec<Setting>, result: Result<Analysis, String>) -> Self {
        let figures = result.as_ref().ok().map(|analysis| Figures {
            method: analysis.method(),
            finish_chance: analysis.finish_chance(),
            wins: analysis.wins().to_vec(),
            tie_chance: analysis.tie_chance(),
            turns: analysis.turns().cloned(),
        });
        let error =
            result.map_or_else(Some, |analysis| analysis.turns().is_none().then(|| "nobody can win".to_owned()));
        Self { set, figures, error }
    }

    /// The figures of a game that can be won.
    pub fn winnable(&self) -> Option<(&Figures, &Turns)> {
        self.figures.as_ref().and_then(|figures| Some((figures, figures.turns.as_ref()?)))
    }

    pub fn mean(&self) -> Option<f64> {
        self.winnable().map(|(_, turns)| turns.mean())
    }

    /// The best seat's chance less the worst seat's, among the games that someone wins.
    pub fn gap(&self) -> Option<f64> {
        let (figures, _) = self.winnable()?;
        let wins = || figures.wins.iter().copied();
        Some((wins().fold(0.0, f64::max) - wins().fold(1.0, f64::min)) / figures.finish_chance.max(f64::MIN_POSITIVE))
    }
}
