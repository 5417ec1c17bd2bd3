//! One turn of the whole game: every tile, on every core, and then what they spill into each other.

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::grid::{Grid, LANES, Quad};
use super::plan::TurnPlan;
use super::tile::{Spill, Tiles, TurnOutput, Workspace};

/// Blocks of tiles are of a fixed size and added up in order, so the sums do not depend on the number of threads.
const CELLS_PER_BLOCK: usize = 1 << 15;
const MAX_BLOCKS: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub grid: Grid,
    pub plan: &'a TurnPlan,
}

impl Turn<'_> {
    /// Overwrites `after`. Gives what the turn yields, and a bound on the roundings behind any one of its numbers.
    pub fn play(
        self,
        before: &[Quad],
        spills: Vec<Spill>,
        after: &mut [Quad],
        seen: &mut [[bool; LANES]],
    ) -> (TurnOutput, usize) {
        let (mut all, mut before, mut roundings) =
            (TurnOutput { spills, ..TurnOutput::new(self.grid) }, Some(before), 0);
        // A turn has no circles, so spills come to an end.
        while before.is_some() || !all.spills.is_empty() {
            let mut spills = std::mem::take(&mut all.spills);
            spills.par_sort_by_key(|spill| spill.tile);
            let max_spills = spills.chunk_by(|a, b| a.tile == b.tile).map(<[_]>::len).max().unwrap_or(0);
            let blocks = self.blocks(before.take(), &spills, after, seen);
            roundings += 3 * self.plan.terms + max_spills + self.grid.width + self.block_tiles() + blocks.len();
            let play = |block| dispatch!(Level::new(), simd => self.play_block(simd, block));
            let outputs: Vec<TurnOutput> = blocks.into_par_iter().map(play).collect();
            outputs.into_iter().for_each(|output| all.add(output));
        }
        (all, roundings)
    }

    fn block_tiles(self) -> usize {
        let Grid { rows, width, tiles, .. } = self.grid;
        CELLS_PER_BLOCK.div_ceil(rows.waiting * width * LANES).max(tiles.div_ceil(MAX_BLOCKS))
    }

    fn blocks<'a>(
        self,
        before: Option<&'a [Quad]>,
        mut spills: &'a [Spill],
        after: &'a mut [Quad],
        seen: &'a mut [[bool; LANES]],
    ) -> Vec<Tiles<'a>> {
        let (Grid { rows, width, .. }, tiles) = (self.grid, self.block_tiles());
        let mut seen = seen.chunks_mut(tiles * rows.moving * width);
        let block = |(first, after)| {
            let own;
            (own, spills) = spills.split_at(spills.partition_point(|spill| spill.tile < first + tiles));
            Tiles { first, before, spills: own, after, seen: seen.next().unwrap_or_default() }
        };
        let blocks = (0..).step_by(tiles).zip(after.chunks_mut(tiles * rows.waiting * width)).map(block);
        blocks.filter(|block| before.is_some() || !block.spills.is_empty()).collect()
    }

    #[inline(always)]
    fn play_block<S: Simd>(self, simd: S, Tiles { first, before, mut spills, after, seen }: Tiles<'_>) -> TurnOutput {
        let Grid { rows, width, .. } = self.grid;
        let mut workspace = Workspace::new(simd, self.grid, self.plan);
        let mut seen_rows = seen.chunks_mut(rows.moving * width);
        for (tile, after) in (first..).zip(after.chunks_mut(rows.waiting * width)) {
            let own;
            (own, spills) = spills.split_at(spills.partition_point(|spill| spill.tile == tile));
            let seen = seen_rows.next().unwrap_or_default();
            if before.is_some() || !own.is_empty() {
                workspace.play(Tiles { first: tile, before, spills: own, after, seen });
            }
        }
        workspace.output
    }
}
