//! Steering the search by real solves, until a board is granted or the budget is spent.

use dicerace_core::rules::Watch;
use dicerace_solve::analysis::AnalysisError;

use super::judge::{Judge, Verdict};
use super::search::Search;
use super::task::{InventError, Invention, Wish, no_room};

const SWEEPS: u32 = 24;
/// Places that scans may try, and scans that may be made: a few seconds' work.
const MOST_PLACES: u64 = 1_500_000_000;
const MOST_SCANS: usize = 60_000;
/// Times that the search may find no way nearer before the wish counts as impossible.
const MOST_DEAD_ENDS: usize = 12;

pub(super) struct Steering<'a> {
    search: Search,
    judge: Judge<'a>,
    wish: &'a Wish,
    watch: &'a dyn Watch,
    /// The surrogate's length that should give the real one wished for.
    aim: f64,
    /// How far the last solve moved the aim.
    doubt: f64,
}

impl<'a> Steering<'a> {
    pub fn new(search: Search, judge: Judge<'a>, wish: &'a Wish, players: usize, watch: &'a dyn Watch) -> Self {
        Self { search, judge, wish, watch, aim: wish.turns / players as f64, doubt: 0.0 }
    }

    /// Solves the board as it stands, and corrects the aim.
    fn verify(&mut self) -> Result<Option<Invention>, InventError> {
        match self.judge.judge(&self.search.jumps)? {
            Verdict::Granted(invention) => return Ok(Some(invention)),
            Verdict::Missed(Some(turns)) => {
                let aim = self.wish.turns * self.search.mean() / turns;
                (self.aim, self.doubt) = (aim, (aim - self.aim).abs());
            }
            Verdict::Missed(None) => {}
        }
        Ok(None)
    }

    /// Places every jump. Looks come first, and the length weighs more with each sweep.
    pub fn shape(&mut self) -> Result<(), InventError> {
        let mut weight = 4.0;
        for sweep in 1..=SWEEPS {
            self.watch
                .check("Placing jumps", Some(f64::from(sweep) / f64::from(SWEEPS)))
                .map_err(AnalysisError::from)?;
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
        let mut slack = if self.wish.is_tuning() { f64::INFINITY } else { 2.0 };
        if let Some(invention) = self.verify()? {
            return Ok(invention);
        }
        for _ in 0..MOST_SCANS {
            self.watch.check("Trying boards", None).map_err(AnalysisError::from)?;
            // There is no use in meeting the aim much more closely than it is known.
            let (aim, share) = (self.aim, self.wish.tolerance / self.wish.turns);
            let scan =
                self.search.scan(aim, (0.9 * share * aim).max(self.doubt / 20.0), |jumps| self.judge.is_new(jumps));
            let miss = |mean: f64| (mean - aim).abs();
            if let Some(change) = scan.nearest.filter(|change| miss(change.mean) < miss(nearest.0)) {
                nearest = (change.mean, self.search.after(change));
            }
            places += scan.tried;
            if scan.nearest.is_none() || places > MOST_PLACES || dead_ends > MOST_DEAD_ENDS || self.judge.is_spent() {
                break;
            }
            let closer = scan.nearest.filter(|change| miss(change.mean) < 0.999 * miss(self.search.mean()));
            let mut granted = None;
            match (scan.hit, closer) {
                (Some(hit), _) if hit.cost <= slack => {
                    self.search.apply(hit);
                    granted = self.verify()?;
                }
                (Some(_), _) => {
                    slack += 3.0;
                    self.search.shake(aim);
                }
                (None, _) if scan.brackets => self.search.shake(aim),
                (None, Some(closer)) => self.search.apply(closer),
                (None, None) => {
                    // The aim may be what is out of reach, and not the wish.
                    (granted, dead_ends) = (self.verify()?, dead_ends + 1);
                    self.search.shake(aim);
                }
            }
            if let Some(invention) = granted {
                return Ok(invention);
            }
        }
        match (self.judge.judge(&nearest.1)?, self.judge.nearest) {
            (Verdict::Granted(invention), _) => Ok(invention),
            (_, Some(nearest)) => Err(InventError::Impossible(nearest)),
            (_, None) => {
                Err(InventError::Unsuitable("no board was found that can be won and has no new fault".to_owned()))
            }
        }
    }
}
