//! Solving and checking the boards that the search proposes. Only these results are ever reported.

use std::sync::Arc;

use dicerace_core::play::{Race, Setup};
use dicerace_core::rules::{Game, Part, Quiet, Watch};
use dicerace_solve::analysis::{AnalysisError, Options, analyze, check};
use rustc_hash::FxHashSet;

use super::surrogate::Jump;
use super::task::{InventError, Invention, Wish};
use crate::design::edit;
use crate::design::questions::solving_cost;

/// What all solves together may cost, as [`solving_cost`] counts, once the fewest have been made.
const BUDGET: f64 = 8e6;
const FEWEST_SOLVES: usize = 40;

pub(super) struct Judge<'a> {
    game: &'a Game,
    wish: &'a Wish,
    /// The game's jumps that the search's take the place of: one for one, in tuning.
    old: &'a [Part],
    /// The kinds of finding that the game has with its old jumps or with none, which are no fault of the new jumps.
    known_findings: FxHashSet<String>,
    judged: FxHashSet<Vec<Jump>>,
    spent: f64,
    /// The length nearest the wish of any sound board so far, and a bound on its error.
    pub nearest: Option<(f64, f64)>,
    watch: &'a dyn Watch,
}

pub(super) enum Verdict {
    Granted(Invention),
    /// With its mean length, if it has one.
    Missed(Option<f64>),
}

impl<'a> Judge<'a> {
    pub fn new(
        [game, bare]: [&'a Game; 2],
        wish: &'a Wish,
        old: &'a [Part],
        watch: &'a dyn Watch,
    ) -> Result<Self, InventError> {
        let findings = [check(game, &Quiet(watch))?, check(bare, &Quiet(watch))?].concat();
        let known_findings = findings.iter().map(|finding| finding.code().to_owned()).collect();
        Ok(Self { game, wish, old, known_findings, judged: FxHashSet::default(), spent: 0.0, nearest: None, watch })
    }

    pub fn is_new(&self, jumps: &[Jump]) -> bool {
        !self.judged.contains(jumps)
    }

    pub fn is_spent(&self) -> bool {
        self.judged.len() >= FEWEST_SOLVES && self.spent > BUDGET
    }

    pub fn judge(&mut self, jumps: &[Jump]) -> Result<Verdict, InventError> {
        self.judged.insert(jumps.to_vec());
        let (old, new) = self.changes(jumps);
        let (text, quiet) = (edit::replace_jumps(self.game, &old, &new)?, Quiet(self.watch));
        let loaded = edit::reload(self.game, &text, &quiet).map(Arc::new);
        self.watch.check("Trying boards", None).map_err(AnalysisError::from)?;
        let Some(race) = loaded.ok().and_then(|game| Race::new(game, &Setup::new()).ok()) else {
            self.spent += self.game.table().len() as f64;
            return Ok(Verdict::Missed(None));
        };
        let analysis = match analyze(&race, &Options::new().brief(true).memory(self.wish.memory), &quiet) {
            Err(AnalysisError::TooHard(_)) => {
                self.spent += BUDGET;
                return Ok(Verdict::Missed(None));
            }
            other => other?,
        };
        self.spent += solving_cost(&race, &analysis) + 1000.0;
        let Some((mean, error)) = analysis.turns().map(|turns| (turns.mean(), turns.error())) else {
            return Ok(Verdict::Missed(None));
        };

        let miss = |mean: f64| (mean - self.wish.turns).abs();
        let is_near_enough = miss(mean) + error <= self.wish.tolerance;
        if is_near_enough {
            if check(race.game(), &quiet)?.iter().all(|finding| self.known_findings.contains(finding.code())) {
                let moved = old.iter().zip(&new).filter(|_| self.wish.is_tuning());
                let moved = moved.filter_map(|(old, new)| Some([old.jump?, (new.from, new.to)])).collect();
                return Ok(Verdict::Granted(Invention {
                    text,
                    turns: mean,
                    error,
                    players: race.seats().len(),
                    moved,
                }));
            }
        } else if self.nearest.is_none_or(|(nearest, _)| miss(mean) < miss(nearest)) {
            self.nearest = Some((mean, error));
        }
        Ok(Verdict::Missed(Some(mean)))
    }

    /// The jumps to take out of the file and to put in.
    fn changes(&self, jumps: &[Jump]) -> (Vec<Part>, Vec<edit::Jump>) {
        let square = |index: usize| self.game.board().square(index as u32);
        let written = |jump: &Jump, rule| edit::Jump { rule, from: square(jump.from), to: square(jump.to) };
        if !self.wish.is_tuning() {
            return (self.old.to_vec(), jumps.iter().map(|jump| written(jump, None)).collect());
        }
        let pairs = self.old.iter().zip(jumps).map(|(&old, jump)| (old, written(jump, Some(old.rule))));
        pairs.filter(|(old, new)| old.jump != Some((new.from, new.to))).unzip()
    }
}
