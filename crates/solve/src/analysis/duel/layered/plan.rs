//! Where each row of a block leads. The rules are asked once for a row, and their answer holds for all its columns.

use dicerace_core::rules::{Game, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x8};

use super::branches::{Branch, BranchWalker, Ends};
use super::layout::Layout;
use super::part::Block;
use super::program::{EdgeKind, SourceTable, Sources, SweepProgram, TILE, Tile};
use crate::analysis::distinct::place_in;

/// One branch of a tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlannedEdge {
    /// The first chunk that it leads to.
    pub at: u32,
    pub chance: u16,
    pub source: SourceTable,
    pub ends: Ends,
}

pub(super) type SweepPlan = SweepProgram<PlannedEdge>;

/// A task's rows in the order of sweeping them, which within a block is from the furthest back.
pub(super) fn rows(blocks: &[Block]) -> impl Iterator<Item = (&Block, usize)> {
    blocks.iter().flat_map(|block| (0..block.shape.rows).rev().map(move |row| (block, row)))
}

/// `None` if a move leads to a position that has no place, or there are too many different chances.
pub(super) fn plan(game: &Game, layout: &Layout, blocks: &[Block]) -> Option<SweepPlan> {
    let mut position = layout.sides.blank();
    let mut walker = BranchWalker::new(&position);
    let (mut tiles, mut edges, mut chances, mut of_row) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (block, row) in rows(blocks) {
        let (block_at, width) = (block.at - blocks[0].at, block.shape.width());
        layout.sides.put_pair(&mut position, block.groups, row);
        of_row.clear();
        walker.walk(game, &position, |branch| {
            let (source, at) = target(layout, block, row, &branch)?;
            let at = if source == SourceTable::Fresh { block_at + at } else { at };
            let chance = u16::try_from(place_in(&mut chances, branch.chance)).ok()?;
            of_row.push(PlannedEdge { at: at as u32, chance, source, ends: branch.ends });
            Some(())
        })?;
        for first in (0..width).step_by(TILE) {
            let (at, chunks) = (block_at + row * width + first, TILE.min(width - first));
            tiles.push(Tile { at: at as u32, chunks: chunks as u32, edges: of_row.len() as u32 });
            edges.extend(of_row.iter().map(|&edge| PlannedEdge { at: edge.at + first as u32, ..edge }));
        }
    }
    Some(SweepPlan::new(tiles, edges, chances))
}

/// The table and the chunk of the row that a branch leads to.
fn target(layout: &Layout, block: &Block, row: usize, branch: &Branch<'_>) -> Option<(SourceTable, usize)> {
    if branch.advance.won {
        return Some((SourceTable::Won, 0));
    }
    let mover = layout.sides.of(branch.next, Seat::FIRST)?;
    let rival = match branch.advance.meeting {
        Some(_) => layout.sides.of(branch.next, Seat::new(1))?.group,
        None => block.groups[1],
    };
    let groups = [mover.group, rival];
    let leaves = layout.classes(groups) != layout.classes(block.groups);
    if branch.advance.turn_over {
        let next = layout.block([rival, mover.group]).filter(|next| mover.row < next.shape.columns)?;
        let source = if leaves { SourceTable::FlippedExit } else { SourceTable::Flipped };
        Some((source, next.flipped_at + mover.row * next.shape.flipped_width()))
    } else if groups == block.groups && mover.row > row {
        Some((SourceTable::Fresh, mover.row * block.shape.width()))
    } else {
        let next = layout.block(groups)?;
        Some((if leaves { SourceTable::Exit } else { SourceTable::Own }, next.at + mover.row * next.shape.width()))
    }
}

impl EdgeKind for PlannedEdge {
    /// The mean over the throws of the best token's move, by the best action.
    #[inline(always)]
    fn tile<'a, S: Simd, const N: usize>(
        simd: S,
        edges: impl Iterator<Item = (&'a Self, &'a Self)>,
        chances: &[f64],
        sources: &Sources<'_>,
    ) -> [f64x8<S>; N] {
        let (zero, worst) = ([f64x8::splat(simd, 0.0); N], [f64x8::splat(simd, f64::MIN); N]);
        let (mut best_move, mut mean, mut best_action) = (worst, zero, worst);
        for (edge, later) in edges {
            sources.prefetch::<N>(later.source, later.at);
            let chunks = &sources.table(edge.source)[edge.at as usize..][..N];
            for i in 0..N {
                best_move[i] = best_move[i].max(f64x8::load_array_ref(simd, &chunks[i].0));
            }
            if edge.ends == Ends::Nothing {
                continue;
            }
            let chance = chances[usize::from(edge.chance)];
            for i in 0..N {
                mean[i] += best_move[i] * chance;
            }
            best_move = worst;
            if edge.ends == Ends::Action {
                for i in 0..N {
                    best_action[i] = best_action[i].max(mean[i]);
                }
                mean = zero;
            }
        }
        best_action
    }
}
