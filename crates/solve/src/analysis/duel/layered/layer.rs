//! Solving one layer, and proving how near the answer is.
//!
//! A value is the mover's chance of winning less the rival's. Every error here is what the layer adds to that of its
//! exits, since a value is a mean or a maximum of theirs and so passes their error on without enlarging it.

use dicerace_core::rules::Watch;
use rayon::prelude::*;

use super::chain::{TakenMoves, Ties, chain};
use super::flip::Flip;
use super::layout::{Layout, PartValues, exits_of, parts_of};
use super::part::{Chunk, Classes, LANES};
use super::plan::{SweepPlan, plan};
use super::program::EdgeKind;
use super::sweep::{Equations, Tables, sources};
use crate::analysis::duel::contest::{STALLS, TIE};
use crate::analysis::error::AnalysisError;

const VALUE_TOLERANCE: f64 = 1e-13;
const TURNS_TOLERANCE: f64 = 1e-10;
/// The count of steps is only a factor in bounds.
const STEPS_TOLERANCE: f64 = 0.1;
/// Nobody knows how many sweeps a layer will take, so each is shown as this share of what is left of it.
const SWEEP_SHARE: f64 = 0.01;

/// Bounds on how far the numbers of any position can be from the truth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LayerErrors {
    /// From the value of the game.
    pub value: f64,
    /// From what the choices that are taken, ties and all, come to.
    pub attained: f64,
    pub turns: f64,
}

impl LayerErrors {
    pub fn combine(self, other: Self, by: fn(f64, f64) -> f64) -> Self {
        Self {
            value: by(self.value, other.value),
            attained: by(self.attained, other.attained),
            turns: by(self.turns, other.turns),
        }
    }
}

pub(super) struct Layer<'a> {
    pub layout: &'a Layout,
    pub classes: Classes,
    pub ties: Ties<'a>,
    /// The most that rounding can do to one step, as a share of the greatest number in it.
    pub rounding: f64,
    pub watch: &'a dyn Watch,
    /// The share of all the work that is over, and the share that will be after this layer.
    pub progress: [f64; 2],
}

impl<'a> Layer<'a> {
    /// Adds its parts to `values`, and to `turns` if the mean turns left are wanted.
    pub fn solve(
        &mut self,
        values: &mut PartValues,
        turns: Option<&mut PartValues>,
    ) -> Result<LayerErrors, AnalysisError> {
        let plans = self.plans()?;
        let mut tables = self.tables(values, Flip::Negate, 1.0);
        self.settle(&mut tables, Equations { programs: &plans, cost: 0.0, tolerance: VALUE_TOLERANCE })?;
        let chains = self.chains(&tables, &plans)?;
        let residual = VALUE_TOLERANCE + self.rounding;
        let solved = Vec::from_iter(tables.iter().map(|tables| tables.values.clone()));
        let value = self.value_error(tables, &solved, &plans, residual)?;
        drop(plans);
        values.extend(parts_of(self.classes).zip(solved));

        let steps = self.max_steps(&chains)?;
        let turns = turns.map_or(Ok(0.0), |turns| self.add_turns(turns, &chains))?;
        // With several tokens, a step can have a tie among actions and then another among tokens.
        let game = self.ties.game;
        let choices = if game.has_several_tokens() && game.actions().len() > 1 { 2.0 } else { 1.0 };
        Ok(LayerErrors { value, attained: (residual + choices * TIE) * steps, turns: turns * steps })
    }

    fn plans(&self) -> Result<Vec<Vec<SweepPlan>>, AnalysisError> {
        let of_part = |classes| {
            let part = &self.layout.parts[&classes];
            let plans = part.tasks.par_iter().map(|task| match self.watch.cancelled() {
                true => Err(AnalysisError::Cancelled),
                false => plan(self.ties.game, self.layout, part.blocks_of(task)).ok_or(STALLS),
            });
            plans.collect()
        };
        parts_of(self.classes).map(of_part).collect()
    }

    fn chains(&self, tables: &[Tables<'_>], plans: &[Vec<SweepPlan>]) -> Result<Vec<Vec<TakenMoves>>, AnalysisError> {
        let of_part = |(place, plans): (usize, &Vec<SweepPlan>)| {
            let (own, sources) = (&tables[place], sources(tables, place));
            let chains = own.part.tasks.par_iter().zip(plans).map(|(task, plan)| {
                let sources = sources.with_fresh(&own.values[task.chunks.start..]);
                match self.watch.cancelled() {
                    true => Err(AnalysisError::Cancelled),
                    false => Ok(chain(self.ties, own.part.blocks_of(task), plan, &sources)),
                }
            });
            chains.collect()
        };
        plans.iter().enumerate().map(of_part).collect()
    }

    /// Zeros for the layer, with its exits taken from `known`, and `won` for the move that wins.
    fn tables<'b>(&self, known: &'b PartValues, flip: Flip<'b>, won: f64) -> Vec<Tables<'b>>
    where
        'a: 'b,
    {
        let layout = self.layout;
        let of_part = |classes| {
            let (part, [exit, flipped_exit]) = (&layout.parts[&classes], exits_of(classes));
            let width = part.blocks.iter().map(|block| block.shape.width()).max().unwrap_or(0);
            let values = vec![Chunk::default(); part.chunks];
            let flipped_exit = known.get(&flipped_exit).map(|exit| flip.part(&layout.parts[&flipped_exit], exit));
            Tables {
                part,
                flip,
                flipped: flip.part(part, &values),
                values,
                exit: known.get(&exit).map_or(&[], |exit| exit),
                flipped_exit: flipped_exit.unwrap_or_default(),
                won: vec![Chunk([won; LANES]); width],
            }
        };
        Vec::from_iter(parts_of(self.classes)).into_par_iter().map(of_part).collect()
    }

    fn settle<T: EdgeKind>(
        &mut self,
        tables: &mut [Tables<'_>],
        equations: Equations<'_, T>,
    ) -> Result<(), AnalysisError> {
        equations.settle(tables, &mut || {
            let [share, end] = &mut self.progress;
            *share += (*end - *share) * SWEEP_SHARE;
            self.watch.check("Finding perfect play", Some(*share))
        })
    }

    /// Raises a ceiling over the values until every choice falls short of it by more than twice their `residual`.
    ///
    /// The floor as far below them then falls short of the best choice. So whatever the rival does, the best choices
    /// keep the mover's floor rising, and the rival's ceiling falling, by some amount at each step. That cannot go on for
    /// ever, so the layer is left, and each seat is sure of its floor.
    fn value_error<'b>(
        &mut self,
        mut tables: Vec<Tables<'b>>,
        values: &'b [Vec<Chunk>],
        plans: &[Vec<SweepPlan>],
        residual: f64,
    ) -> Result<f64, AnalysisError> {
        for (tables, values) in tables.iter_mut().zip(values) {
            tables.flip = Flip::Above(values);
        }
        self.settle(&mut tables, Equations { programs: plans, cost: 4.0 * residual, tolerance: residual })?;
        let chunks = tables.iter().zip(values).flat_map(|(ceiling, values)| ceiling.values.iter().zip(values));
        let gaps = chunks.map(|(ceiling, value)| Chunk(std::array::from_fn(|lane| ceiling.0[lane] - value.0[lane])));
        Ok(greatest(gaps))
    }

    /// A bound on the mean steps in which perfect play leaves the layer, from anywhere in it.
    fn max_steps(&mut self, chains: &[Vec<TakenMoves>]) -> Result<f64, AnalysisError> {
        let no_exits = PartValues::new();
        let mut tables = self.tables(&no_exits, Flip::Add(0.0), 0.0);
        self.settle(&mut tables, Equations { programs: chains, cost: 1.0, tolerance: STEPS_TOLERANCE })?;
        let most = greatest(tables.iter().flat_map(|tables| tables.values.iter().copied()));
        Ok(most / (1.0 - STEPS_TOLERANCE - self.rounding * most))
    }

    /// Gives the most that one step's equation can be out by.
    fn add_turns(&mut self, turns: &mut PartValues, chains: &[Vec<TakenMoves>]) -> Result<f64, AnalysisError> {
        let mut tables = self.tables(turns, Flip::Add(1.0), 1.0);
        self.settle(&mut tables, Equations { programs: chains, cost: 0.0, tolerance: TURNS_TOLERANCE })?;
        let solved = Vec::from_iter(tables.into_iter().map(|tables| tables.values));
        // No term is negative, so rounding is a share of their sum.
        let most = greatest(solved.iter().flatten().copied());
        turns.extend(parts_of(self.classes).zip(solved));
        Ok(TURNS_TOLERANCE + self.rounding * (most + 1.0))
    }
}

fn greatest(chunks: impl Iterator<Item = Chunk>) -> f64 {
    let mut most = [0.0; LANES];
    for chunk in chunks {
        most = std::array::from_fn(|lane| f64::max(most[lane], chunk.0[lane]));
    }
    most.into_iter().fold(0.0, f64::max)
}
