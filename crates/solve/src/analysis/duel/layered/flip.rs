//! A block as the seat that has just moved sees it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f64x8};

use super::part::{Block, Chunk, LANES, LayerPart};

/// What passing the turn does to a number.
#[derive(Clone, Copy)]
pub(super) enum Flip<'a> {
    /// For a value, which is the mover's chance less the rival's.
    Negate,
    Add(f64),
    /// For a ceiling over these values of a part: the value is negated, and the ceiling stays as far above it.
    Above(&'a [Chunk]),
}

impl Flip<'_> {
    /// All of a part's values, flipped.
    pub fn part(self, part: &LayerPart, values: &[Chunk]) -> Vec<Chunk> {
        let mut flipped = vec![Chunk::default(); part.flipped_chunks];
        dispatch!(Level::new(), simd => self.blocks(simd, &part.blocks, values, &mut flipped));
        flipped
    }

    /// Both slices begin with the first of these neighbouring blocks.
    #[inline(always)]
    pub fn blocks<S: Simd>(self, simd: S, blocks: &[Block], values: &[Chunk], flipped: &mut [Chunk]) {
        for block in blocks {
            let (at, flipped_at) = (block.at - blocks[0].at, block.flipped_at - blocks[0].flipped_at);
            self.block(simd, block, &values[at..], &mut flipped[flipped_at..]);
        }
    }

    /// Lanes past the end of a flipped row repeat its last.
    #[inline(always)]
    fn block<S: Simd>(self, simd: S, block: &Block, values: &[Chunk], flipped: &mut [Chunk]) {
        let (shape, width, flipped_width) = (block.shape, block.shape.width(), block.shape.flipped_width());
        for down in 0..flipped_width {
            for across in 0..width {
                let mut square = [f64x8::splat(simd, 0.0); LANES];
                for (lane, vector) in square.iter_mut().enumerate() {
                    let at = (down * LANES + lane).min(shape.waiting_rows - 1) * width + across;
                    let value = f64x8::load_array_ref(simd, &values[at].0);
                    *vector = match self {
                        Self::Negate => -value,
                        Self::Add(amount) => value + amount,
                        Self::Above(base) => value - f64x8::load_array_ref(simd, &base[block.at + at].0) * 2.0,
                    };
                }
                let square = shuffle(shuffle(shuffle(square)));
                for (lane, vector) in square.into_iter().enumerate() {
                    let column = across * LANES + lane;
                    if column < shape.columns {
                        vector.store_array(&mut flipped[column * flipped_width + down].0);
                    }
                }
            }
        }
    }
}

/// A perfect shuffle of 64 numbers. Three of them transpose the square.
#[inline(always)]
fn shuffle<S: Simd>(square: [f64x8<S>; LANES]) -> [f64x8<S>; LANES] {
    let mut shuffled = square;
    for i in 0..LANES / 2 {
        (shuffled[2 * i], shuffled[2 * i + 1]) = square[i].interleave(square[i + LANES / 2]);
    }
    shuffled
}
