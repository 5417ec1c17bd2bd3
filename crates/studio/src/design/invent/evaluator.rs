//! Solving and checking the boards that the search proposes. Only these results are ever reported.

use std::sync::Arc;

use dicerace_core::play::{Race, Setup};
use dicerace_core::rules::{Game, Part, Quiet, Watch};
use dicerace_solve::analysis::{AnalysisError, Options, analyze, check};
use rustc_hash::FxHashSet;

use super::surrogate::IndexJump;
use super::task::{InventError, Invention, Target};
use crate::design::edit;
use crate::design::questions::solving_cost;

/// What all solves together may cost, as [`solving_cost`] counts, but [`MIN_SOLVES`] are always allowed.
const MAX_SOLVING_COST: f64 = 8e6;
const MIN_SOLVES: usize = 40;

pub(super) struct Evaluator<'a> {
    game: &'a Game,
    pub target: &'a Target,
    /// The game's own jumps, which the search replaces. In tuning it replaces them one for one.
    old: &'a [Part],
    /// The kinds of finding that the game has with its old jumps or with none, which are no fault of the new jumps.
    known_findings: FxHashSet<String>,
    evaluated: FxHashSet<Vec<IndexJump>>,
    spent: f64,
    /// The length nearest the target of any sound board so far, and a bound on its error.
    pub nearest: Option<(f64, f64)>,
    pub watch: &'a dyn Watch,
}

pub(super) enum Evaluation {
    Accepted(Invention),
    /// With its mean length, if it has one.
    Missed(Option<f64>),
}

impl<'a> Evaluator<'a> {
    pub fn new(
        [game, bare]: [&'a Game; 2],
        target: &'a Target,
        old: &'a [Part],
        watch: &'a dyn Watch,
    ) -> Result<Self, InventError> {
        let findings = [check(game, &Quiet(watch))?, check(bare, &Quiet(watch))?].concat();
        let known_findings = findings.iter().map(|finding| finding.code().to_owned()).collect();
        let evaluated = FxHashSet::default();
        Ok(Self { game, target, old, known_findings, evaluated, spent: 0.0, nearest: None, watch })
    }

    pub fn is_new(&self, jumps: &[IndexJump]) -> bool {
        !self.evaluated.contains(jumps)
    }

    pub fn is_over_budget(&self) -> bool {
        self.evaluated.len() >= MIN_SOLVES && self.spent > MAX_SOLVING_COST
    }

    pub fn evaluate(&mut self, jumps: &[IndexJump]) -> Result<Evaluation, InventError> {
        self.evaluated.insert(jumps.to_vec());
        let (old, new) = self.changes(jumps);
        let (text, quiet) = (edit::replace_jumps(self.game, &old, &new)?, Quiet(self.watch));
        let loaded = edit::reload(self.game, &text, &quiet).map(Arc::new);
        self.watch.check("Trying boards", None)?;
        let Some(race) = loaded.ok().and_then(|game| Race::new(game, &Setup::new()).ok()) else {
            self.spent += self.game.table().len() as f64;
            return Ok(Evaluation::Missed(None));
        };
        let analysis = match analyze(&race, &Options::new().brief(true).memory(self.target.memory), &quiet) {
            Err(AnalysisError::TooHard(_)) => {
                self.spent += MAX_SOLVING_COST;
                return Ok(Evaluation::Missed(None));
            }
            other => other?,
        };
        self.spent += solving_cost(&race, &analysis) + 1000.0;
        let Some((mean, error)) = analysis.turns().map(|turns| (turns.mean(), turns.error())) else {
            return Ok(Evaluation::Missed(None));
        };

        let miss = |mean: f64| (mean - self.target.turns).abs();
        let is_near_enough = miss(mean) + error <= self.target.tolerance;
        if is_near_enough {
            if check(race.game(), &quiet)?.iter().all(|finding| self.known_findings.contains(finding.code())) {
                let moved = old.iter().zip(&new).filter(|_| self.target.is_tuning());
                let moved = moved.filter_map(|(old, new)| Some([old.jump?, (new.from, new.to)])).collect();
                let players = race.seats().len();
                return Ok(Evaluation::Accepted(Invention { text, turns: mean, error, players, moved }));
            }
        } else if self.nearest.is_none_or(|(nearest, _)| miss(mean) < miss(nearest)) {
            self.nearest = Some((mean, error));
        }
        Ok(Evaluation::Missed(Some(mean)))
    }

    /// The jumps to take out of the file and to put in.
    fn changes(&self, jumps: &[IndexJump]) -> (Vec<Part>, Vec<edit::NewJump>) {
        let square = |index: usize| self.game.board().square(index as u32);
        let written = |jump: &IndexJump, rule| edit::NewJump { rule, from: square(jump.from), to: square(jump.to) };
        if !self.target.is_tuning() {
            return (self.old.to_vec(), jumps.iter().map(|jump| written(jump, None)).collect());
        }
        let pairs = self.old.iter().zip(jumps).map(|(&old, jump)| (old, written(jump, Some(old.rule))));
        pairs.filter(|(old, new)| old.jump != Some((new.from, new.to))).unzip()
    }
}
