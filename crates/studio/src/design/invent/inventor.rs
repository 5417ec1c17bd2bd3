//! Runs the search and corrects it by real solves, until a board is accepted or the budget is spent.

use dicerace_core::rules::Watch;

use super::evaluator::{Evaluation, Evaluator};
use super::search::JumpSearch;
use super::task::{InventError, Invention, Target, no_room};

const SWEEPS: u32 = 24;
/// Places that scans may try, and scans that may be made: a few seconds' work.
const MAX_PLACES: u64 = 1_500_000_000;
const MAX_SCANS: usize = 60_000;
/// Times that the search may find no way nearer before the target counts as impossible.
const MAX_DEAD_ENDS: usize = 12;

pub(super) struct Inventor<'a> {
    search: JumpSearch,
    evaluator: Evaluator<'a>,
    target: &'a Target,
    watch: &'a dyn Watch,
    /// The surrogate's length that should give the target's real length.
    aim: f64,
    /// How far the last solve moved the aim.
    aim_shift: f64,
}

impl<'a> Inventor<'a> {
    pub fn new(search: JumpSearch, evaluator: Evaluator<'a>, players: usize) -> Self {
        let (target, watch) = (evaluator.target, evaluator.watch);
        Self { search, evaluator, target, watch, aim: target.turns / players as f64, aim_shift: 0.0 }
    }

    /// Solves the board as it stands, and corrects the aim.
    fn verify(&mut self) -> Result<Option<Invention>, InventError> {
        match self.evaluator.evaluate(&self.search.jumps)? {
            Evaluation::Accepted(invention) => return Ok(Some(invention)),
            Evaluation::Missed(Some(turns)) => {
                let aim = self.target.turns * self.search.mean() / turns;
                (self.aim, self.aim_shift) = (aim, (aim - self.aim).abs());
            }
            Evaluation::Missed(None) => {}
        }
        Ok(None)
    }

    /// Places every jump. Looks come first, and the length weighs more with each sweep.
    pub fn shape(&mut self) -> Result<(), InventError> {
        let mut weight = 4.0;
        for sweep in 1..=SWEEPS {
            self.watch.check("Placing jumps", Some(f64::from(sweep) / f64::from(SWEEPS)))?;
            self.search.shape_all(self.aim, weight, f64::from(SWEEPS - sweep) / 8.0);
            weight *= 1.2;
            if !self.search.is_complete() {
                return Err(no_room(self.search.jumps.len()));
            } else if sweep % 8 == 0 && sweep < SWEEPS {
                self.verify()?;
            }
        }
        Ok(())
    }

    /// Moves one jump at a time until the length is met.
    pub fn approach(mut self) -> Result<Invention, InventError> {
        let (mut places, mut dead_ends, mut nearest) = (0, 0, (self.search.mean(), self.search.jumps.clone()));
        // How much uglier a hit may make the board. It grows with each that is turned down.
        let mut slack = if self.target.is_tuning() { f64::INFINITY } else { 2.0 };
        if let Some(invention) = self.verify()? {
            return Ok(invention);
        }
        for _ in 0..MAX_SCANS {
            self.watch.check("Trying boards", None)?;
            // There is no use in meeting the aim much more closely than it is known.
            let (aim, share) = (self.aim, self.target.tolerance / self.target.turns);
            let window = (0.9 * share * aim).max(self.aim_shift / 20.0);
            let scan = self.search.scan(aim, window, |jumps| self.evaluator.is_new(jumps));
            let miss = |mean: f64| (mean - aim).abs();
            if let Some(change) = scan.nearest.filter(|change| miss(change.mean) < miss(nearest.0)) {
                nearest = (change.mean, self.search.after(change));
            }
            places += scan.tried;
            let is_spent = places > MAX_PLACES || dead_ends > MAX_DEAD_ENDS || self.evaluator.is_over_budget();
            if scan.nearest.is_none() || is_spent {
                break;
            }
            let closer = scan.nearest.filter(|change| miss(change.mean) < 0.999 * miss(self.search.mean()));
            let mut accepted = None;
            match (scan.hit, closer) {
                (Some(hit), _) if hit.cost <= slack => {
                    self.search.apply(hit);
                    accepted = self.verify()?;
                }
                (Some(_), _) => {
                    slack += 3.0;
                    self.search.perturb(aim);
                }
                (None, _) if scan.brackets => self.search.perturb(aim),
                (None, Some(closer)) => self.search.apply(closer),
                (None, None) => {
                    // The aim may be what is out of reach, and not the target.
                    (accepted, dead_ends) = (self.verify()?, dead_ends + 1);
                    self.search.perturb(aim);
                }
            }
            if let Some(invention) = accepted {
                return Ok(invention);
            }
        }
        match (self.evaluator.evaluate(&nearest.1)?, self.evaluator.nearest) {
            (Evaluation::Accepted(invention), _) => Ok(invention),
            (_, Some(nearest)) => Err(InventError::Impossible(nearest)),
            (_, None) => {
                Err(InventError::Unsuitable("no board was found that can be won and has no new fault".to_owned()))
            }
        }
    }
}
