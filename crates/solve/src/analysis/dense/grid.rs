//! The chance of every position at the start of a turn, in one array.
//!
//! Tokens are listed from the mover on, a digit each. The last token's digits lie side by side as the lanes of a row.
//! The tokens between it and the mover name a tile, which a turn leaves only by displacing one of them.

use crate::analysis::space::Encoding;

pub(super) const LANES: usize = 4;
pub(super) type Quad = [f64; LANES];

/// The quads that are summed in registers at once. A row has a whole number of these.
pub(super) const STRIP: usize = 4;

/// Chances below this are dropped, since arithmetic on the very smallest floats is slow and inexact.
pub(super) const NEGLIGIBLE: f64 = 1e-200;

/// Numbers the rows of a tile: the mover's digits while its turn goes on, its digits once that is over, and a win.
#[derive(Clone, Copy)]
pub(super) struct RowLayout {
    pub moving: usize,
    pub waiting: usize,
}

impl RowLayout {
    pub fn won(self) -> usize {
        self.moving + self.waiting
    }
}

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub seats: usize,
    pub rows: RowLayout,
    /// The quads of a row.
    pub width: usize,
    pub tiles: usize,
}

impl Grid {
    /// The cells of one array, which may be too many for [`Self::new`].
    pub fn cells(encoding: &Encoding, seats: usize) -> f64 {
        (encoding.base as f64).powi(seats as i32 - 1) * encoding.base.next_multiple_of((LANES * STRIP) as u64) as f64
    }

    pub fn new(encoding: &Encoding, seats: usize) -> Self {
        let rows = RowLayout { moving: encoding.mover_base as usize, waiting: encoding.base as usize };
        Self {
            seats,
            rows,
            width: rows.waiting.div_ceil(LANES).next_multiple_of(STRIP),
            tiles: rows.waiting.pow(seats as u32 - 2),
        }
    }

    pub fn zeros(self) -> Vec<Quad> {
        vec![[0.0; LANES]; self.rows.waiting * self.tiles * self.width]
    }

    /// What one step of a rival's digit adds to the tile. Rivals are counted from 0, and the last is in no tile.
    #[inline]
    pub fn stride(self, rival: usize) -> usize {
        self.rows.waiting.pow((self.seats - 3 - rival) as u32)
    }

    /// The digits of all tokens in a cell, as one number.
    pub fn digits(self, cell: usize) -> u64 {
        let lanes = self.width * LANES;
        (cell / lanes * self.rows.waiting + cell % lanes) as u64
    }
}
