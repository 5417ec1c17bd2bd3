//! Solving a game for each combination of some settings.

mod row;
mod seating;
mod variation;

use std::sync::atomic::{AtomicUsize, Ordering};

use dicerace_core::play::{Setup, SetupError};
use dicerace_core::rules::{Cancelled, Fault, Game, Quiet, RulesError, Setting, Source, Watch, constant_names};
use dicerace_solve::analysis::{Analysis, AnalysisError, Options, analyze};
use rayon::prelude::*;

pub use self::row::SweepRow;
use self::seating::{SeatSetting, seated};
pub use self::variation::Variation;
use self::variation::combinations;

pub struct Sweep<'a> {
    pub source: Source,
    /// Those that every row shares.
    pub settings: &'a [Setting],
    pub variations: &'a [Variation],
    /// The seats for a row's game.
    pub setup: &'a (dyn Fn(&Game) -> Result<Setup, SetupError> + Sync),
    /// The bytes that one row's joint game may use.
    pub memory: u64,
}

/// Why there are no rows. A fault of one combination is a row that says so.
#[derive(Debug)]
pub enum SweepError {
    Rules(RulesError),
    Variations(String),
    Cancelled,
}

/// An order for the rows, best first.
#[derive(Clone, Copy, Debug)]
pub enum Ranking {
    /// By how near the mean length is to this many turns.
    Nearest(f64),
    Fairest,
    /// By the chance that someone wins.
    Likeliest,
}

impl Ranking {
    pub fn sort(self, rows: &mut [SweepRow]) {
        let miss = |row: &SweepRow| match self {
            Self::Nearest(target) => row.mean().map(|mean| (mean - target).abs()),
            Self::Fairest => row.gap(),
            // Chances that agree as far as they are known keep their order.
            Self::Likeliest => row.winnable().map(|(figures, _)| -(figures.finish_chance * 1e9).round()),
        };
        rows.sort_by(|a, b| miss(a).unwrap_or(f64::INFINITY).total_cmp(&miss(b).unwrap_or(f64::INFINITY)));
    }
}

impl Sweep<'_> {
    pub fn run(&self, watch: &dyn Watch) -> Result<Vec<SweepRow>, SweepError> {
        // A fault that no varied value could mend is told once, and not in every row.
        let constants = constant_names(&self.source, self.settings).map_err(SweepError::Rules)?;
        let seating = |setting: &Setting| SeatSetting::of(setting, &constants);
        for Variation(settings) in self.variations {
            let seatings: Result<Vec<_>, _> = settings.iter().map(seating).collect();
            if seatings.map_err(SweepError::Variations)?[0].is_none() {
                // The first alone, so that a misspelt name is told once.
                constant_names(&self.source, &settings[..1]).map_err(SweepError::Rules)?;
                constant_names(&self.source, settings).map_err(SweepError::Rules)?;
            }
        }
        let combinations = combinations(self.variations).map_err(SweepError::Variations)?;

        let (done, all) = (AtomicUsize::new(0), combinations.len());
        let row = |set: Vec<Setting>| {
            let (mut varied, mut seats) = (Vec::new(), Vec::new());
            for setting in &set {
                match seating(setting) {
                    Ok(Some(seating)) => seats.push((seating, setting.value())),
                    _ => varied.push(setting.clone()),
                }
            }
            let result = self.solve(&varied, &seats, &Quiet(watch));
            let share = (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / all as f64;
            watch.check("Solving each row", Some(share)).map(|()| SweepRow::new(set, result))
        };
        combinations.into_par_iter().map(row).collect::<Result<_, _>>().map_err(|Cancelled| SweepError::Cancelled)
    }

    fn solve(&self, varied: &[Setting], seats: &[(SeatSetting, &str)], watch: &dyn Watch) -> Result<Analysis, String> {
        let game = Game::load_watched(self.source.clone(), &[self.settings, varied].concat(), watch);
        let game = game.map_err(|error| error.faults().first().map_or("", Fault::message).to_owned())?;
        let setup = (self.setup)(&game).map_err(|error| error.to_string())?;
        let race = seated(game, setup, seats)?;
        analyze(&race, &Options::new().brief(true).memory(self.memory), watch).map_err(|error| match error {
            AnalysisError::TooLarge { .. } => format!("{error}; raise --memory, or use `dicerace simulate`"),
            _ => error.to_string(),
        })
    }
}
