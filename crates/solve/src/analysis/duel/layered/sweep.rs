//! Sweeps over a layer, in place and from the furthest positions back, until its numbers settle.

use dicerace_core::rules::Cancelled;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f64x8};
use rayon::prelude::*;

use super::flip::Flip;
use super::part::{Chunk, LayerPart, TaskBatch};
use super::program::{EdgeKind, Sources, SweepProgram};
use crate::analysis::duel::contest::STALLS;
use crate::analysis::error::AnalysisError;

/// Numbers whose change has not halved in this many sweeps are taken never to settle.
const MAX_IDLE_SWEEPS: usize = 200;

/// The numbers of one of a layer's parts, and of what it can leave the layer for.
pub(super) struct Tables<'a> {
    pub part: &'a LayerPart,
    pub flip: Flip<'a>,
    pub values: Vec<Chunk>,
    pub flipped: Vec<Chunk>,
    pub exit: &'a [Chunk],
    pub flipped_exit: Vec<Chunk>,
    /// One row, as wide as any.
    pub won: Vec<Chunk>,
}

/// What the part at this place in a layer reads.
pub(super) fn sources<'a>(layer: &'a [Tables<'_>], place: usize) -> Sources<'a> {
    let (own, mirror) = (&layer[place], &layer[layer.len() - 1 - place]);
    Sources([&[], &own.values, &mirror.flipped, own.exit, &own.flipped_exit, &own.won])
}

/// What is to be settled: each number is `cost` more than its step gives.
pub(super) struct Equations<'a, T> {
    /// By part and task.
    pub programs: &'a [Vec<SweepProgram<T>>],
    pub cost: f64,
    pub tolerance: f64,
}

impl<T: EdgeKind> Equations<'_, T> {
    /// Sweeps until nothing changes by more than the tolerance, and fails if that never happens. A step is a mean or a
    /// maximum of numbers that have since moved by no more, so every equation then holds within it, rounding aside.
    pub fn settle(
        &self,
        layer: &mut [Tables<'_>],
        after_sweep: &mut dyn FnMut() -> Result<(), Cancelled>,
    ) -> Result<(), AnalysisError> {
        let mut batches = Vec::new();
        for (place, tables) in layer.iter().enumerate() {
            batches.extend(tables.part.batches.iter().map(|batch| (place, batch)));
        }
        batches.sort_by_key(|(_, batch)| batch.order);
        let (mut scratch, mut next_goal, mut waited) = (Vec::new(), f64::INFINITY, 0);
        while waited < MAX_IDLE_SWEEPS {
            let changes = batches.iter().map(|&(place, batch)| self.update(layer, place, batch, &mut scratch));
            let change = changes.fold(0.0, f64::max);
            after_sweep()?;
            if change <= self.tolerance {
                return Ok(());
            }
            (next_goal, waited) = if change < next_goal { (change / 2.0, 0) } else { (next_goal, waited + 1) };
        }
        Err(STALLS)
    }

    /// Gives the most that any number of the batch changed.
    fn update(&self, layer: &mut [Tables<'_>], place: usize, batch: &TaskBatch, scratch: &mut Vec<Chunk>) -> f64 {
        let part = layer[place].part;
        let (tasks, programs) = (&part.tasks[batch.tasks.clone()], &self.programs[place][batch.tasks.clone()]);
        let lengths = tasks.iter().map(|task| task.chunks.len());
        scratch.resize(scratch.len().max(lengths.clone().sum()), Chunk::default());

        let (level, sources) = (Level::new(), sources(layer, place));
        let mut fresh = split(scratch, lengths.clone());
        (&mut fresh, programs).into_par_iter().for_each(|(fresh, program)| {
            dispatch!(level, simd => program.run(simd, sources, self.cost, fresh));
        });

        let Tables { flip, values, flipped, .. } = &mut layer[place];
        let values = split(&mut values[tasks[0].chunks.start..], lengths);
        let flipped_lengths = tasks.iter().map(|task| task.flipped_chunks.len());
        let flipped = split(&mut flipped[tasks[0].flipped_chunks.start..], flipped_lengths);
        let changes = (fresh, tasks, values, flipped).into_par_iter().map(|(fresh, task, values, flipped)| {
            dispatch!(level, simd => {
                let change = replace(simd, values, fresh);
                flip.blocks(simd, part.blocks_of(task), values, flipped);
                change
            })
        });
        changes.reduce(|| 0.0, f64::max)
    }
}

/// The first pieces of a slice, of these lengths.
fn split(mut chunks: &mut [Chunk], lengths: impl Iterator<Item = usize>) -> Vec<&mut [Chunk]> {
    lengths.map(|length| chunks.split_off_mut(..length).expect("a part has room for its blocks")).collect()
}

/// Copies `fresh` over `values`, and gives the greatest difference.
#[inline(always)]
fn replace<S: Simd>(simd: S, values: &mut [Chunk], fresh: &[Chunk]) -> f64 {
    let mut change = f64x8::splat(simd, 0.0);
    for (old, new) in values.iter_mut().zip(fresh) {
        let new = f64x8::load_array_ref(simd, &new.0);
        change = change.max((new - f64x8::load_array_ref(simd, &old.0)).abs());
        new.store_array(&mut old.0);
    }
    change.reduce_max()
}
