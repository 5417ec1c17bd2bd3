//! Where each square of a winding track lies.

use std::fmt;
use std::ops::RangeInclusive;

use dicerace_core::rules::{Board, Square};

/// A board with more squares than this before its goal has them grouped.
const MAX_SINGLE_SQUARES: u32 = 10_000;
const MAX_GROUPS: u32 = 200;

const COLUMN_PITCH: u32 = 100;
const ROW_PITCH: u32 = 110;
const MARGIN: u32 = 10;
pub(crate) const TILE: u32 = 88;

/// A place in a drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    /// The point `forward` units towards `target`, and then `right` units to the right of that line.
    pub fn towards(self, target: Self, forward: f64, right: f64) -> Self {
        let length = self.distance(target);
        let (x, y) = ((target.x - self.x) / length, (target.y - self.y) / length);
        Self { x: self.x + x * forward - y * right, y: self.y + y * forward + x * right }
    }

    pub fn distance(self, other: Self) -> f64 {
        // `hypot` would need a newer C library than anything else here does.
        ((other.x - self.x).powi(2) + (other.y - self.y).powi(2)).sqrt()
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} {:.0}", self.x, self.y)
    }
}

/// The tiles of a board, from the bottom left, to and fro up the page. The goal is always a tile of its own.
#[derive(Clone, Copy, Debug)]
pub struct TrackLayout {
    board: Board,
    /// Squares to a tile.
    group: u32,
    tiles: u32,
    columns: u32,
    /// Whether square 0 waits in a row of its own, so that rows run 1 to 10, 11 to 20 and so on.
    has_start_row: bool,
}

impl TrackLayout {
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let group = if size <= MAX_SINGLE_SQUARES { 1 } else { round_up(f64::from(size.div_ceil(MAX_GROUPS))) as u32 };
        let tiles = size.div_ceil(group) + 1;
        let has_start_row = group == 1 && board.lowest().number() == 0;
        Self { board: *board, group, tiles, columns: columns_for(tiles - u32::from(has_start_row)), has_start_row }
    }

    /// The number of squares that share a tile.
    pub fn group(&self) -> u32 {
        self.group
    }

    pub fn columns(&self) -> u32 {
        self.columns
    }

    pub(crate) fn tiles(&self) -> u32 {
        self.tiles
    }

    pub(crate) fn goal_tile(&self) -> u32 {
        self.tiles - 1
    }

    pub fn rows(&self) -> u32 {
        self.row_and_column(self.goal_tile()).0 + 1
    }

    pub fn width(&self) -> u32 {
        self.columns * COLUMN_PITCH + 2 * MARGIN
    }

    pub fn height(&self) -> u32 {
        self.rows() * ROW_PITCH + MARGIN
    }

    /// The tile of a square of the board.
    pub(crate) fn tile_of(&self, square: Square) -> u32 {
        if square == self.board.goal() { self.goal_tile() } else { self.board.index(square) / self.group }
    }

    pub(crate) fn squares_of(&self, tile: u32) -> RangeInclusive<Square> {
        if tile == self.goal_tile() {
            return self.board.goal()..=self.board.goal();
        }
        let first = tile * self.group;
        self.board.square(first)..=self.board.square((first + self.group).min(self.board.size()) - 1)
    }

    pub(crate) fn squares_on(&self, tile: u32) -> u32 {
        let squares = self.squares_of(tile);
        self.board.index(*squares.end()) - self.board.index(*squares.start()) + 1
    }

    /// Counted from the bottom left.
    pub(crate) fn row_and_column(&self, tile: u32) -> (u32, u32) {
        let start_row = u32::from(self.has_start_row);
        let Some(index) = tile.checked_sub(start_row) else { return (0, 0) };
        let (row, place) = (index / self.columns, index % self.columns);
        (row + start_row, if row % 2 == 0 { place } else { self.columns - 1 - place })
    }

    /// The start, in a row of its own, is twice as wide as other tiles, to hold every token at the outset.
    pub(crate) fn tile_width(&self, tile: u32) -> u32 {
        if self.has_start_row && tile == 0 { TILE + COLUMN_PITCH } else { TILE }
    }

    pub(crate) fn centre(&self, tile: u32) -> Point {
        let (row, column) = self.row_and_column(tile);
        let x = MARGIN + column * COLUMN_PITCH + (COLUMN_PITCH + self.tile_width(tile) - TILE) / 2;
        Point { x: x.into(), y: (self.height() - MARGIN / 2 - row * ROW_PITCH - ROW_PITCH / 2).into() }
    }

    /// The ground under the tiles, as a path: a strip for each straight, to be rounded by a wide stroke.
    pub(crate) fn road(&self) -> String {
        const INSET: f64 = 18.0;
        let is_corner = |tile: &u32| {
            let column = self.row_and_column(*tile).1;
            column == 0 || column == self.columns - 1 || *tile == self.goal_tile()
        };
        let strip = |a: Point, b: Point| {
            let reach = f64::from(TILE) / 2.0 - INSET;
            let (left, right) = (a.x.min(b.x) - reach, a.x.max(b.x) + reach);
            format!("M{left} {}H{right}V{}H{left}z", a.y.min(b.y) - reach, a.y.max(b.y) + reach)
        };
        let (first, spread) = (self.centre(0), f64::from(self.tile_width(0) - TILE) / 2.0);
        let mut corners = vec![Point { x: first.x + spread, ..first }, Point { x: first.x - spread, ..first }];
        corners.extend((1..self.tiles).filter(is_corner).map(|tile| self.centre(tile)));
        corners.windows(2).map(|ends| strip(ends[0], ends[1])).collect()
    }

    /// An arrowhead between each tile and the next, as a path.
    pub(crate) fn way(&self) -> String {
        let head = |tile| match (self.centre(tile - 1), self.centre(tile)) {
            (here, next) if next.y < here.y => format!("M{} {}l12 15h-24z", next.x, next.y + 47.0),
            (here, next) if next.x > here.x => format!("M{} {}l-14 10v-20z", next.x - 42.0, next.y),
            (_, next) => format!("M{} {}l14 10v-20z", next.x + 42.0, next.y),
        };
        (1..self.tiles).map(head).collect()
    }
}

/// A little wider than tall, and with every row full where some width allows it.
fn columns_for(tiles: u32) -> u32 {
    // Boards near the usual size keep its ten columns, so that moving the goal does not move every other square.
    if (80..=150).contains(&tiles) {
        return 10;
    }
    let side = f64::from(tiles).sqrt();
    let (least, most) = ((side.ceil() as u32).max(4), ((side * 1.6) as u32).max(5));
    let is_round = |columns: &u32| *columns < 15 || columns.is_multiple_of(5);
    let widths = (least..=most).filter(is_round);
    widths.clone().find(|&columns| tiles.is_multiple_of(columns)).or(widths.min()).unwrap_or(least)
}

/// The least of 1, 2, 5, 10, 20… (or 0.5, 0.2…) that is not below `value`, which is positive.
pub(crate) fn round_up(value: f64) -> f64 {
    let power = 10f64.powi(value.log10().floor() as i32);
    [1.0, 2.0, 5.0].into_iter().map(|lead| lead * power).find(|&round| round >= value).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use dicerace_core::rules::{Game, Source};

    use super::*;

    fn layout(start: i64, goal: i64) -> TrackLayout {
        let text = format!("[board]\nstart = {start}\ngoal = {goal}");
        TrackLayout::new(Game::load(Source::new("track", &text), &[]).unwrap().board())
    }

    #[test]
    fn each_tile_touches_the_next_and_lies_inside_the_picture() {
        for (start, goal) in (1..130).map(|goal| (0, goal)).chain([(1, 100), (-7, 9), (0, 10_000), (0, 10_001)]) {
            let layout = layout(start, goal);
            for tile in 1..layout.tiles() {
                let (before, here) = (layout.row_and_column(tile - 1), layout.row_and_column(tile));
                assert_eq!(here.0.abs_diff(before.0) + here.1.abs_diff(before.1), 1, "tile {tile} of {goal}");
                let Point { x, y } = layout.centre(tile);
                assert!(x > 0.0 && x < layout.width().into() && y > 0.0 && y < layout.height().into());
            }
        }
    }

    #[test]
    fn groups_cover_every_square_once() {
        let layout = layout(-3, 12_345);
        assert_eq!(layout.group(), 100);
        let numbers = |tile| layout.squares_of(tile).start().number()..=layout.squares_of(tile).end().number();
        assert!((0..layout.tiles()).flat_map(numbers).eq(-3..=12_345));
        assert!((0..layout.tiles()).all(|tile| numbers(tile).all(|n| layout.tile_of(Square::new(n)) == tile)));
    }

    #[test]
    fn a_hundred_squares_lie_ten_to_a_row() {
        assert_eq!([layout(0, 100).columns(), layout(1, 100).columns()], [10, 10]);
    }
}
