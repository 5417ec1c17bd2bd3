//! One turn within one tile, with rows as vectors.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x4};
use prefetch_index::prefetch_index;

use super::grid::{Grid, LANES, NEGLIGIBLE, Quad, STRIP};
use super::plan::{Arrival, Outflow, TargetRow, TurnPlan};
use super::steps::{NOWHERE, StepMeeting};

const QUADS_PER_CACHE_LINE: usize = 2;

/// Chances that come into a tile from outside it, in mid-turn or as the turn ends.
pub(super) struct Spill {
    pub tile: usize,
    pub row: usize,
    pub chances: Vec<Quad>,
}

/// What a turn produces besides the next positions.
pub(super) struct TurnOutput {
    pub won: f64,
    /// By the mover's digit: the mean moves made from it.
    pub moves: Vec<f64>,
    pub spills: Vec<Spill>,
}

impl TurnOutput {
    pub fn new(grid: Grid) -> Self {
        Self { won: 0.0, moves: vec![0.0; grid.rows.moving], spills: Vec::new() }
    }

    pub fn add(&mut self, other: Self) {
        self.won += other.won;
        self.moves.iter_mut().zip(other.moves).for_each(|(sum, moves)| *sum += moves);
        self.spills.extend(other.spills);
    }
}

/// One tile or several that lie together, and what their turn reads and writes.
pub(super) struct Tiles<'a> {
    pub first: usize,
    /// The whole array as the turn begins. Tiles that only take spills have none.
    pub before: Option<&'a [Quad]>,
    pub spills: &'a [Spill],
    /// Their part of the next turn's array, in which the mover has become the last token.
    pub after: &'a mut [Quad],
    /// By the mover's digit and lane: whether that position has been seen. Empty once all have been.
    pub seen: &'a mut [[bool; LANES]],
}

/// Scratch space for one tile at a time. Every method is inlined, so that it is compiled for each width of vector.
pub(super) struct Workspace<'a, S: Simd> {
    simd: S,
    grid: Grid,
    plan: &'a TurnPlan,
    rows: Vec<f64x4<S>>,
    /// The square of the last token in each lane.
    lane_squares: Vec<f64x4<S>>,
    tile: usize,
    /// The digit and square of each token that names the tile.
    between: Vec<(usize, u32)>,
    /// The first of this tile's spills in `output`.
    first_spill: usize,
    pub output: TurnOutput,
}

impl<'a, S: Simd> Workspace<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, grid: Grid, plan: &'a TurnPlan) -> Self {
        let squares = &plan.rival_squares[grid.seats - 2];
        let square = |lane: usize| f64::from(squares.get(lane).copied().unwrap_or(NOWHERE));
        let quad = |quad: usize| f64x4::load_array(simd, std::array::from_fn(|lane| square(quad * LANES + lane)));
        Self {
            simd,
            grid,
            plan,
            rows: vec![f64x4::splat(simd, 0.0); (grid.rows.won() + 1) * grid.width],
            lane_squares: (0..grid.width).map(quad).collect(),
            tile: 0,
            between: Vec::new(),
            first_spill: 0,
            output: TurnOutput::new(grid),
        }
    }

    /// `turn` must be of one tile.
    #[inline(always)]
    pub fn play(&mut self, turn: Tiles<'_>) {
        let (simd, plan, Grid { rows, width, tiles, .. }) = (self.simd, self.plan, self.grid);
        let zero = f64x4::splat(simd, 0.0);
        self.enter(turn.first);
        let mut filled = 0;
        if let Some(before) = turn.before {
            for (digit, row) in self.rows.chunks_exact_mut(width).take(rows.waiting).enumerate() {
                for (sum, &chances) in row.iter_mut().zip(&before[(digit * tiles + turn.first) * width..]) {
                    let chances = f64x4::load_array(simd, chances);
                    *sum = chances.simd_lt(NEGLIGIBLE).select(zero, chances);
                }
            }
            filled = rows.waiting * width;
        }
        self.rows[filled..].fill(zero);
        for spill in turn.spills {
            for (sum, &chances) in self.row(spill.row).iter_mut().zip(&spill.chances) {
                *sum += f64x4::load_array(simd, chances);
            }
        }

        for target in &plan.targets {
            // Memory is the bottleneck, so a later row is prefetched while this one is worked on.
            let (cells, first) = match target.row.checked_sub(rows.moving) {
                None => (&*turn.after, target.row * width),
                Some(digit) => (turn.before.unwrap_or_default(), (digit * tiles + turn.first + 1) * width),
            };
            // A row need not start on a cache line, and its first line was fetched with the row before.
            for line in (1..=width.div_ceil(QUADS_PER_CACHE_LINE)).map(|line| line * QUADS_PER_CACHE_LINE) {
                prefetch_index(cells, first + line);
            }
            self.gather(target);
            if let Some(outflow) = &target.outflow {
                for (seen, chances) in turn.seen.iter_mut().skip(target.row * width).zip(&*self.row(target.row)) {
                    *seen = std::array::from_fn(|lane| seen[lane] | (chances[lane] > 0.0));
                }
                self.leave(target.row, outflow);
            }
        }
        self.output.won += sum(simd, self.row(rows.won()));
        self.write_rows(turn.after, turn.before.is_none());
    }

    #[inline(always)]
    fn row(&mut self, row: usize) -> &mut [f64x4<S>] {
        &mut self.rows[row * self.grid.width..][..self.grid.width]
    }

    #[inline(always)]
    fn enter(&mut self, tile: usize) {
        (self.tile, self.first_spill) = (tile, self.output.spills.len());
        self.between.clear();
        for rival in 0..self.grid.seats - 2 {
            let digit = tile / self.grid.stride(rival) % self.grid.rows.waiting;
            self.between.push((digit, self.plan.rival_squares[rival][digit]));
        }
    }

    #[inline(always)]
    fn is_taken(&self, square: u32) -> bool {
        self.between.iter().any(|&(_, taken)| taken == square)
    }

    /// Adds to a row all that comes to it with no meeting.
    #[inline(always)]
    fn gather(&mut self, target: &TargetRow) {
        let is_taken = !target.free.is_empty() && self.is_taken(target.square);
        if is_taken {
            for (&arrival, meeting) in target.free.iter().zip(&target.meetings) {
                self.meet_between(arrival, meeting);
            }
        }
        let free = if is_taken { &[] } else { &target.free[..] };
        if free.is_empty() && target.sure.is_empty() {
            return;
        }
        let zero = f64x4::splat(self.simd, 0.0);
        for (strip, squares) in self.lane_squares.as_chunks::<STRIP>().0.iter().enumerate() {
            let mut sums = [zero; STRIP];
            add_strips(&mut sums, &self.rows[strip * STRIP..], free);
            for (sum, squares) in sums.iter_mut().zip(squares) {
                *sum = squares.simd_eq(f64::from(target.square)).select(zero, *sum);
            }
            add_strips(&mut sums, &self.rows[strip * STRIP..], &target.sure);
            for (total, sum) in self.rows[target.row * self.grid.width + strip * STRIP..][..STRIP].iter_mut().zip(sums)
            {
                *total += sum;
            }
        }
    }

    /// Takes from a row what is held, and makes its moves on to the last token. The rest is for later rows to gather.
    #[inline(always)]
    fn leave(&mut self, row: usize, outflow: &Outflow) {
        let (simd, width) = (self.simd, self.grid.width);
        if let Some((square, to)) = outflow.held.filter(|&(square, _)| !self.is_taken(square)) {
            for (quad, squares) in self.lane_squares.iter().enumerate() {
                let (is_freed, zero) = (squares.simd_eq(f64::from(square)), f64x4::splat(simd, 0.0));
                let chances = self.rows[row * width + quad];
                self.rows[to * width + quad] += is_freed.select(zero, chances);
                self.rows[row * width + quad] = is_freed.select(chances, zero);
            }
        }
        if outflow.times > 0.0 {
            self.output.moves[row] += outflow.times * sum(simd, self.row(row));
        }
        for stop in &outflow.stopped {
            let own = self.rows[row * width + stop.quad];
            self.rows[stop.to] += own * f64x4::load_array(simd, stop.chances);
        }
        for moved in &outflow.displacing {
            if !self.is_taken(moved.square) {
                let chance = moved.chance * self.rows[row * width + moved.lane / LANES][moved.lane % LANES];
                self.rows[moved.to / LANES][moved.to % LANES] += chance;
            }
        }
    }

    /// A step on to a token that names the tile, which is a meeting in every lane.
    #[inline(always)]
    fn meet_between(&mut self, Arrival { from, chance }: Arrival, meeting: &StepMeeting) {
        let (simd, width) = (self.simd, self.grid.width);
        let (square, zero) = (f64::from(meeting.square), f64x4::splat(simd, 0.0));
        if !meeting.displaces {
            // The lanes on that square were stopped as the row was left.
            let (own, later) = self.rows.split_at_mut(meeting.to * width);
            for ((sum, &own), squares) in later.iter_mut().zip(&own[from..]).zip(&self.lane_squares) {
                *sum += squares.simd_eq(square).select(zero, own * chance);
            }
            return;
        }
        if sum(simd, &self.rows[from..][..width]) == 0.0 {
            return;
        }

        let mut tile = self.tile;
        for (rival, &(digit, _)) in self.between.iter().enumerate() {
            if let Some((_, after)) = meeting.rivals[rival].iter().find(|(before, _)| *before == digit) {
                tile = tile + after * self.grid.stride(rival) - digit * self.grid.stride(rival);
            }
        }
        let spills = &mut self.output.spills;
        let known = spills[self.first_spill..].iter().position(|spill| (spill.tile, spill.row) == (tile, meeting.to));
        let place = known.map_or(spills.len(), |place| self.first_spill + place);
        if known.is_none() {
            spills.push(Spill { tile, row: meeting.to, chances: vec![[0.0; LANES]; width] });
        }
        let (sums, own) = (&mut spills[place].chances, &self.rows[from..]);
        for ((sum, &own), squares) in sums.iter_mut().zip(own).zip(&self.lane_squares) {
            *sum = (f64x4::load_array(simd, *sum) + squares.simd_eq(square).select(zero, own * chance)).to_array();
        }
        for &(before, after) in meeting.of_last() {
            sums[after / LANES][after % LANES] += chance * own[before / LANES][before % LANES];
        }
    }

    /// Writes or adds the rows whose turn is over to `after`, transposed four by four.
    #[inline(always)]
    fn write_rows(&self, after: &mut [Quad], adds: bool) {
        let (simd, Grid { rows, width, .. }) = (self.simd, self.grid);
        let (waiting, whole) = (&self.rows[rows.moving * width..][..rows.waiting * width], rows.waiting / LANES);
        for (lanes, targets) in after.chunks_exact_mut(LANES * width).enumerate() {
            let (first, rest) = targets.split_at_mut(width);
            let (second, rest) = rest.split_at_mut(width);
            let (third, fourth) = rest.split_at_mut(width);
            for (quad, block) in waiting.chunks_exact(LANES * width).enumerate() {
                let (low, high) = block[lanes].interleave(block[2 * width + lanes]);
                let (other_low, other_high) = block[width + lanes].interleave(block[3 * width + lanes]);
                let ((a, b), (c, d)) = (low.interleave(other_low), high.interleave(other_high));
                put(simd, &mut first[quad], a, adds);
                put(simd, &mut second[quad], b, adds);
                put(simd, &mut third[quad], c, adds);
                put(simd, &mut fourth[quad], d, adds);
            }
        }
        // The cells that the four-by-four blocks left out.
        for (lane, targets) in after.chunks_exact_mut(width).enumerate() {
            let first = if lane < whole * LANES { whole * LANES } else { 0 };
            for row in first..rows.waiting {
                let sum = &mut targets[row / LANES][row % LANES];
                *sum = waiting[row * width + lane / LANES][lane % LANES] + if adds { *sum } else { 0.0 };
            }
        }
    }
}

#[inline(always)]
fn put<S: Simd>(simd: S, sum: &mut Quad, chances: f64x4<S>, adds: bool) {
    *sum = if adds { f64x4::load_array(simd, *sum) + chances } else { chances }.to_array();
}

#[inline(always)]
fn add_strips<S: Simd>(sums: &mut [f64x4<S>; STRIP], rows: &[f64x4<S>], arrivals: &[Arrival]) {
    for &Arrival { from, chance } in arrivals {
        for (sum, &chances) in sums.iter_mut().zip(&rows[from..][..STRIP]) {
            *sum += chances * chance;
        }
    }
}

/// Adds in a fixed order, so that every machine rounds alike.
#[inline(always)]
fn sum<S: Simd>(simd: S, row: &[f64x4<S>]) -> f64 {
    let mut sums = f64x4::splat(simd, 0.0);
    for &chances in row {
        sums += chances;
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}
