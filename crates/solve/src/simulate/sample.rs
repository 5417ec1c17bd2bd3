//! The one result of sampling, from which text and JSON are made.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::drama::Drama;
use super::estimate::Estimate;
use super::sampling::Sampling;
use super::tally::GameTally;
use crate::analysis::Lengths;

/// `counts` is a list by length, so it is left out where a game lasted longer than this.
const MAX_LISTED_LENGTH: u64 = 10_000_000;

/// What came of many games. It serialises as `dicerace simulate --json` prints it.
#[derive(Clone, Debug)]
pub struct Sample {
    pub(super) tally: GameTally,
    pub(super) sampling: Sampling,
    pub(super) finishes_round: bool,
    pub(super) guesses_fastest: bool,
}

impl Sample {
    /// A sentence that says how the games were not played as asked, if they were not.
    pub fn note(&self) -> Option<&'static str> {
        self.guesses_fastest.then_some(
            "There are too many positions to work out `fastest`, so its seats took the move that looked best at a glance.",
        )
    }

    /// The games played, won or not.
    pub fn games(&self) -> u64 {
        self.won() + self.unfinished()
    }

    /// The seed that gives this sample again.
    pub fn seed(&self) -> u64 {
        self.sampling.seed
    }

    /// Whether it was stopped before all the games were played.
    pub fn was_interrupted(&self) -> bool {
        self.games() < self.sampling.games
    }

    /// The games that nobody won. No length counts them.
    pub fn unfinished(&self) -> u64 {
        self.no_winner() + self.cut_off()
    }

    /// The unfinished games that nobody could have won.
    pub fn no_winner(&self) -> u64 {
        self.tally.no_winner
    }

    /// The unfinished games that were given up for their length.
    pub fn cut_off(&self) -> u64 {
        self.tally.cut_off
    }

    /// Each seat's share of all the games. A tie is shared equally among its winners.
    pub fn wins(&self) -> Vec<f64> {
        self.tally.scores().iter().map(|wins| wins / self.games().max(1) as f64).collect()
    }

    /// The share of all the games that were tied. `None` unless the game has `finish_round`.
    pub fn tie_chance(&self) -> Option<Estimate> {
        self.finishes_round.then(|| Estimate::share(self.tally.ties as f64, self.games()))
    }

    /// Wilson's 95% interval for each of [`Self::wins`].
    pub fn win_intervals(&self) -> Vec<[f64; 2]> {
        self.tally.scores().iter().map(|&wins| Estimate::share(wins, self.games()).interval()).collect()
    }

    /// The mean turns of the games that were won, if any were.
    pub fn mean(&self) -> Option<f64> {
        (self.won() > 0).then(|| self.total_turns() as f64 / self.won() as f64)
    }

    /// The standard error of the mean, if two or more games were won.
    pub fn standard_error(&self) -> Option<f64> {
        Some(self.sd()? / (self.won() as f64).sqrt())
    }

    /// Each length of a won game in ascending order, and how many took it.
    pub fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        self.tally.lengths()
    }

    /// The least length that this percentage of the won games do not exceed, if any were won.
    pub fn percentile(&self, percent: u8) -> Option<u64> {
        self.lengths().map(|lengths| lengths.percentile(percent))
    }

    /// What happened on the way, if [that was asked for](Sampling::drama).
    pub fn drama(&self) -> Option<&Drama> {
        self.sampling.drama.then_some(&self.tally.drama)
    }

    #[doc(hidden)]
    pub fn max_turns(&self) -> u64 {
        self.sampling.max_turns
    }

    #[doc(hidden)]
    pub fn lengths(&self) -> Option<Lengths> {
        (self.won() > 0)
            .then(|| Lengths::new(self.counts().map(|(turns, games)| (turns, games as f64)), self.won() as f64))
    }

    fn won(&self) -> u64 {
        self.tally.wins.iter().sum::<u64>() + self.tally.ties
    }

    fn total_turns(&self) -> u128 {
        self.counts().map(|(turns, games)| u128::from(turns) * u128::from(games)).sum()
    }

    /// The standard deviation of their lengths, if two or more games were won.
    pub fn sd(&self) -> Option<f64> {
        let (won, (_, sd)) = (self.won() as f64, self.lengths()?.moments());
        (won > 1.0).then(|| sd * (won / (won - 1.0)).sqrt())
    }

    fn turns(&self) -> Option<SampledTurns> {
        let lengths = self.lengths()?;
        let listed = || {
            let mut counts = vec![0; lengths.longest() as usize + 1];
            self.counts().for_each(|(turns, games)| counts[turns as usize] = games);
            counts
        };
        Some(SampledTurns {
            mean: self.mean()?,
            se: self.standard_error(),
            sd: self.sd(),
            total: self.total_turns().try_into().unwrap_or(u64::MAX),
            min: lengths.shortest(),
            max: lengths.longest(),
            median: lengths.quantile(0.5),
            percentiles: lengths.percentiles(),
            counts: (lengths.longest() <= MAX_LISTED_LENGTH).then(listed),
        })
    }
}

#[derive(Serialize)]
struct SampledTurns {
    mean: f64,
    se: Option<f64>,
    sd: Option<f64>,
    total: u64,
    min: u64,
    max: u64,
    median: u64,
    percentiles: BTreeMap<u8, u64>,
    counts: Option<Vec<u64>>,
}

impl Serialize for Sample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("games", &self.games())?;
        map.serialize_entry("seed", &self.seed())?;
        map.serialize_entry("interrupted", &self.was_interrupted())?;
        map.serialize_entry("unfinished", &self.unfinished())?;
        map.serialize_entry("no_winner", &self.no_winner())?;
        map.serialize_entry("cut_off", &self.cut_off())?;
        map.serialize_entry("wins", &self.wins())?;
        map.serialize_entry("win_intervals", &self.win_intervals())?;
        if let Some(ties) = self.tie_chance() {
            map.serialize_entry("tie_chance", &ties.value())?;
            map.serialize_entry("tie_interval", &ties.interval())?;
        }
        map.serialize_entry("turns", &self.turns())?;
        if let Some(drama) = self.drama() {
            map.serialize_entry("drama", drama)?;
        }
        if let Some(note) = self.note() {
            map.serialize_entry("note", note)?;
        }
        map.end()
    }
}
