//! How long a game takes at a table.

use dicerace_core::play::Race;
use dicerace_core::rules::Watch;
use dicerace_solve::analysis::{Analysis, AnalysisError, Lengths, Options, analyze, optional};
use dicerace_solve::simulate::{Sample, quick_sample, trial_sample};

/// A game with more is not worth solving for one sentence.
const MAX_MOVES: usize = 200_000;

/// The seconds that a turn takes.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "f64")]
pub struct Pace(f64);

impl Default for Pace {
    fn default() -> Self {
        Self(10.0)
    }
}

impl TryFrom<f64> for Pace {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        (0.1..=3600.0).contains(&seconds).then_some(Self(seconds)).ok_or("a turn takes from 0.1 to 3,600 seconds")
    }
}

impl Pace {
    pub fn seconds(self) -> f64 {
        self.0
    }

    pub fn minutes(self, turns: f64) -> f64 {
        turns * self.0 / 60.0
    }

    pub fn turns(self, minutes: f64) -> f64 {
        minutes * 60.0 / self.0
    }
}

/// What can be said at once of a game's length.
#[derive(Clone, Copy, Debug)]
pub enum PlayingTime {
    Unwinnable,
    Unknown,
    Turns {
        mean: f64,
        /// Nine won games in ten are over by then.
        most: u64,
        /// The games played, unless it was solved.
        sample: Option<u64>,
    },
}

impl PlayingTime {
    /// What a joint game may use before it is sampled instead.
    pub const MEMORY: u64 = 8 << 20;

    pub fn of(race: &Race, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        if race.game().table().len() > MAX_MOVES {
            return Ok(Self::Unknown);
        }
        let turns = |mean, lengths: &Lengths, sample| Self::Turns { mean, most: lengths.percentile(90), sample };
        let solved = |analysis: Analysis| match analysis.turns() {
            Some(length) => Some(turns(length.mean(), length.lengths()?, None)),
            None => Some(Self::Unwinnable),
        };
        let is_whole = |sample: &Sample| sample.cut_off() == 0;
        // A trial shows at little cost that a game is too long to follow.
        if optional(trial_sample(race, false, watch))?.filter(is_whole).is_none() {
            return Ok(Self::Unknown);
        }
        if let Some(solved) = optional(analyze(race, &Options::new().memory(Self::MEMORY), watch))?.and_then(solved) {
            return Ok(solved);
        }
        let sampled = |sample: Sample| Some(turns(sample.mean()?, &sample.lengths()?, Some(sample.games())));
        Ok(optional(quick_sample(race, false, watch))?.filter(is_whole).and_then(sampled).unwrap_or(Self::Unknown))
    }
}
