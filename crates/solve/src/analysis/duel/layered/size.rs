//! The memory that solving will take, counted before any of it is taken.

use std::collections::BTreeMap;

use dicerace_core::rules::{Game, Seat};

use super::branches::BranchWalker;
use super::chain::TakenEdge;
use super::layout::{exits_of, leads_to, parts_of};
use super::part::{Block, BlockShape, Chunk, Classes, pairs};
use super::plan::PlannedEdge;
use super::program::{TILE, Tile};
use super::sides::Sides;
use crate::analysis::error::AnalysisError;

/// In bytes, but for `positions`.
#[derive(Clone, Copy, Default)]
struct PartSize {
    positions: f64,
    index: f64,
    values: f64,
    flipped: f64,
    plans: f64,
}

impl PartSize {
    fn new(sides: &Sides, classes: Classes, edges: &[usize]) -> Self {
        let [movers, rivals] = classes.map(|class| sides.classes[class].len() as f64);
        let mut size = Self { index: 4.0 * movers * rivals, ..Self::default() };
        for groups in pairs(sides, classes) {
            let shape = BlockShape::of(sides, groups);
            let (edges, tiles) = (edges[groups[0]] as f64, shape.width().div_ceil(TILE));
            size.positions += shape.rows as f64 * shape.columns as f64;
            size.index += size_of::<Block>() as f64;
            size.values += shape.chunks() as f64 * size_of::<Chunk>() as f64;
            size.flipped += shape.flipped_chunks() as f64 * size_of::<Chunk>() as f64;
            size.plans += edges * (tiles * (size_of::<PlannedEdge>() + size_of::<TakenEdge>())) as f64;
            size.plans += (2 * shape.rows * tiles * size_of::<Tile>()) as f64;
        }
        size
    }
}

/// By group: the edges of all its rows, with no rival in the way.
fn edges_by_group(game: &Game, sides: &Sides) -> Vec<usize> {
    let mut position = sides.blank();
    let (mut walker, mut edges) = (BranchWalker::new(&position), vec![0; sides.groups.len()]);
    for (group, edges) in edges.iter_mut().enumerate() {
        for row in 0..sides.groups[group].rows {
            sides.put(&mut position, Seat::FIRST, group, row);
            walker.walk(game, &position, |_| {
                *edges += 1;
                Some(())
            });
        }
    }
    edges
}

/// Refuses layers whose solving would at any time take more than `budget` bytes.
pub(super) fn check(
    game: &Game,
    sides: &Sides,
    layers: &[Classes],
    wants_length: bool,
    budget: u64,
) -> Result<(), AnalysisError> {
    let (edges, mut solved) = (edges_by_group(game, sides), BTreeMap::<Classes, PartSize>::new());
    let mut peak = 0f64;
    for (done, &layer) in layers.iter().enumerate() {
        let awaited = solved.iter().filter(|&(&part, _)| wants_length && leads_to(&layers[done..], part));
        let mut bytes: f64 = awaited.map(|(_, size)| size.values).sum();
        for part in parts_of(layer) {
            let size = PartSize::new(sides, part, &edges);
            bytes += size.values + size.flipped + size.plans;
            bytes += solved.get(&exits_of(part)[1]).map_or(0.0, |exit| exit.flipped);
            solved.insert(part, size);
        }
        peak = peak.max(bytes + solved.values().map(|size| size.values).sum::<f64>());
    }
    let positions = solved.values().map(|size| size.positions).sum();
    let bytes = peak + sides.bytes() as f64 + solved.values().map(|size| size.index).sum::<f64>();
    // An edge has 32 bits for the chunk that it leads to.
    let has_room = solved.values().all(|size| size.values.max(size.flipped) < 64.0 * f64::from(u32::MAX));
    match has_room && bytes <= budget.min(isize::MAX as u64) as f64 {
        true => Ok(()),
        false => Err(AnalysisError::TooLarge { positions, bytes, budget }),
    }
}
