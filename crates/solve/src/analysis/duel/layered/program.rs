//! What a sweep does for one task, laid out in the order of doing it.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x8};
use prefetch_index::prefetch_index;

use super::part::Chunk;

/// The most chunks of a row that are worked on together, which is what the registers hold.
pub(super) const TILE: usize = 4;
/// Waiting for memory is most of the work, so an edge's row is asked for this many edges early.
const AHEAD: usize = 32;

/// The table that an edge leads into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SourceTable {
    /// The later rows of its own block, as this sweep has just left them.
    Fresh,
    /// The turn goes on, or ends, within the layer.
    Own,
    Flipped,
    /// The same, once a token has passed into the next class.
    Exit,
    FlippedExit,
    Won,
}

/// By [`SourceTable`].
#[derive(Clone, Copy)]
pub(super) struct Sources<'a>(pub [&'a [Chunk]; 6]);

impl<'a> Sources<'a> {
    #[inline(always)]
    pub fn table(&self, source: SourceTable) -> &'a [Chunk] {
        self.0[source as usize]
    }

    /// `fresh` begins with the task's first block.
    #[inline(always)]
    pub fn with_fresh(mut self, fresh: &'a [Chunk]) -> Self {
        self.0[SourceTable::Fresh as usize] = fresh;
        self
    }

    #[inline(always)]
    pub fn prefetch<const N: usize>(&self, source: SourceTable, at: u32) {
        for i in 0..N {
            prefetch_index(self.table(source), at as usize + i);
        }
    }
}

/// A kind of edge, and how a tile's numbers follow from those that its edges lead to.
pub(super) trait EdgeKind: Copy + Send + Sync {
    /// Each edge comes with a later one, for [`Sources::prefetch`].
    fn tile<'a, S: Simd, const N: usize>(
        simd: S,
        edges: impl Iterator<Item = (&'a Self, &'a Self)>,
        chances: &[f64],
        sources: &Sources<'_>,
    ) -> [f64x8<S>; N]
    where
        Self: 'a;
}

/// Some neighbouring chunks of a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    /// The first, counted from the start of the task.
    pub at: u32,
    pub chunks: u32,
    pub edges: u32,
}

#[derive(Debug)]
pub(super) struct SweepProgram<E> {
    pub tiles: Vec<Tile>,
    /// Each tile's in turn, and then [`AHEAD`] more that are never followed.
    pub edges: Vec<E>,
    /// The edges give their chances as places in this.
    pub chances: Vec<f64>,
}

impl<E: EdgeKind> SweepProgram<E> {
    pub fn new(mut tiles: Vec<Tile>, mut edges: Vec<E>, chances: Vec<f64>) -> Self {
        edges.extend(edges.last().map(|&last| [last; AHEAD]).into_iter().flatten());
        edges.shrink_to_fit();
        tiles.shrink_to_fit();
        Self { tiles, edges, chances }
    }

    /// Writes the task's new numbers, each `cost` more than its step gives.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, sources: Sources<'_>, cost: f64, fresh: &mut [Chunk]) {
        let mut first = 0;
        for tile in &self.tiles {
            let (count, at) = (tile.edges as usize, tile.at as usize);
            let edges = self.edges[first..][..count].iter().zip(&self.edges[first + AHEAD..][..count]);
            let sources = sources.with_fresh(fresh);
            match tile.chunks {
                1 => store(E::tile::<S, 1>(simd, edges, &self.chances, &sources), cost, &mut fresh[at..]),
                2 => store(E::tile::<S, 2>(simd, edges, &self.chances, &sources), cost, &mut fresh[at..]),
                3 => store(E::tile::<S, 3>(simd, edges, &self.chances, &sources), cost, &mut fresh[at..]),
                _ => store(E::tile::<S, TILE>(simd, edges, &self.chances, &sources), cost, &mut fresh[at..]),
            }
            first += count;
        }
    }
}

#[inline(always)]
fn store<S: Simd, const N: usize>(tile: [f64x8<S>; N], cost: f64, chunks: &mut [Chunk]) {
    for (vector, chunk) in tile.into_iter().zip(&mut chunks[..N]) {
        (vector + cost).store_array(&mut chunk.0);
    }
}
