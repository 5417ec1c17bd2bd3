//! How far a board's jumps are from those that a person would draw.

use super::surrogate::IndexJump;
use crate::design::layout::TrackLayout;

/// A shorter jump is no more than a throw would do.
const SHORTEST: usize = 4;
/// The share of the board that one may span. The longest on the usual board of 100 spans 63 squares.
const LONGEST: f64 = 0.7;
/// The least distance between the beginnings of two of a kind.
const APART: usize = 3;

/// In tiles.
type TilePoint = (f64, f64);

pub(super) struct JumpLooks {
    /// By square, from the lowest.
    places: Vec<TilePoint>,
    rows: Vec<u32>,
    /// The distance between the ends of jumps, were they spread evenly.
    spacing: f64,
    /// By jump: the rows that it should span, so that there are a few long ones among many short.
    spans: Vec<f64>,
    columns: f64,
}

impl JumpLooks {
    /// For as many jumps as `goes_up` has, in that order.
    pub fn new(layout: &TrackLayout, goes_up: &[bool]) -> Self {
        let cells = Vec::from_iter((0..layout.tiles()).map(|tile| layout.row_and_column(tile)));
        // Where there are many jumps, long ones would cross too many others.
        let longest =
            (0.6 * f64::from(layout.rows())).min(2.3 * (cells.len() as f64 / goes_up.len() as f64).sqrt()).max(1.0);
        let span = |(slot, up): (usize, &bool)| {
            let alike = |jumps: &[bool]| jumps.iter().filter(|&other| other == up).count() as f64;
            let share = (alike(&goes_up[..slot]) + 0.75) / alike(goes_up);
            1.0 + (longest - 1.0) * share * share
        };
        Self {
            places: cells.iter().map(|&(row, column)| (column.into(), row.into())).collect(),
            rows: cells.iter().map(|&(row, _)| row).collect(),
            spacing: (cells.len() as f64 / (2 * goes_up.len()) as f64).sqrt(),
            spans: goes_up.iter().enumerate().map(span).collect(),
            columns: layout.columns().into(),
        }
    }

    /// The squares that a jump from this one may reach: those in the rows above, or below.
    pub fn reach(&self, from: usize, up: bool) -> std::ops::Range<usize> {
        let below = |limit| self.rows.partition_point(|&row| row < limit);
        if up { below(self.rows[from] + 1)..self.rows.len() } else { 0..below(self.rows[from]) }
    }

    /// Whether a person might put `jump` in place of `jumps[slot]`: neither short nor long, and clear of its kind.
    pub fn is_drawable(&self, jumps: &[IndexJump], slot: usize, jump: IndexJump) -> bool {
        let is_beside = |other: &IndexJump| {
            (other.to > other.from) == (jump.to > jump.from) && other.from.abs_diff(jump.from) < APART
        };
        (SHORTEST..=(LONGEST * self.places.len() as f64) as usize).contains(&jump.from.abs_diff(jump.to))
            && !jumps.iter().enumerate().any(|(place, other)| place != slot && is_beside(other))
    }

    /// What is wrong with `jump` in place of `jumps[slot]`. A crossing counts 4.
    pub fn ugliness(&self, jumps: &[IndexJump], slot: usize, jump: IndexJump) -> f64 {
        let (from, to) = (self.places[jump.from], self.places[jump.to]);
        let (run, rise) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
        // One that only turns the corner of a row is not worth the climb.
        let stubbiness = (1.0 - (jump.from.abs_diff(jump.to) - 1) as f64 / (0.7 * self.columns)).max(0.0);
        let slant = (run - rise - 1.0).max(0.0) + 0.1 * run + if run == 0.0 { 0.4 } else { 0.0 };
        let own = 1.5 * (rise - self.spans[slot]).abs() / self.spans[slot].sqrt() + slant + 5.0 * stubbiness;
        let others = jumps.iter().enumerate().filter(|&(place, other)| place != slot && other.from != other.to);
        own + others.map(|(_, &other)| self.clash(jumps.len(), jump, other)).sum::<f64>()
    }

    fn clash(&self, count: usize, jump: IndexJump, other: IndexJump) -> f64 {
        let near = |distance: f64, limit: f64| (1.0 - distance / limit).max(0.0);
        let is_alike = (jump.to > jump.from) == (other.to > other.from);
        let stretch = 2.0 * self.places.len() as f64 / count as f64;
        let along = near(jump.from.abs_diff(other.from) as f64, stretch) * if is_alike { 2.0 } else { 0.4 };

        let [a, b, c, d] = [jump.from, jump.to, other.from, other.to].map(|square| self.places[square]);
        let crosses = side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0;
        let gaps = [gap(a, (c, d)), gap(b, (c, d)), gap(c, (a, b)), gap(d, (a, b))];
        let touch = gaps.iter().map(|&gap| 3.0 * near(gap, 0.9) + 0.8 * near(gap, self.spacing).powi(2)).sum::<f64>();
        along + touch + if crosses { 4.0 } else { 0.0 }
    }
}

/// Which side of the line from `a` to `b` a place is on, by its sign.
fn side(a: TilePoint, b: TilePoint, place: TilePoint) -> f64 {
    (b.0 - a.0) * (place.1 - a.1) - (b.1 - a.1) * (place.0 - a.0)
}

/// The distance from a place to a segment.
fn gap(place: TilePoint, (a, b): (TilePoint, TilePoint)) -> f64 {
    let (run, rise) = (b.0 - a.0, b.1 - a.1);
    let share = (((place.0 - a.0) * run + (place.1 - a.1) * rise) / (run * run + rise * rise)).clamp(0.0, 1.0);
    let (x, y) = (a.0 + share * run - place.0, a.1 + share * rise - place.1);
    (x * x + y * y).sqrt()
}
