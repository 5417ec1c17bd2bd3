//! Sparse elimination without subtraction, after Grassmann, Taksar and Heyman.
//!
//! Each pivot is the sum of the weights that leave its node, never a total less what returns. So no digits cancel, and
//! a game of 10²¹ turns is solved as accurately as one of ten. Nodes go from the goal down, which makes forward jumps free.

use std::collections::BinaryHeap;

use dicerace_core::rules::Watch;

use super::number::Number;
use crate::analysis::chain::Chain;
use crate::analysis::error::AnalysisError;

/// How much work and storage an elimination may use.
#[derive(Clone, Copy, Debug)]
pub struct WorkLimit {
    products: u64,
    pub(super) entries: usize,
}

impl WorkLimit {
    /// For when iteration has failed or cannot do the job.
    pub const LAST_RESORT: Self = Self { products: 8_000_000_000, entries: 80_000_000 };
    /// For wide floats, which are some hundreds of times slower.
    pub const WIDE: Self = Self { products: 20_000_000, entries: 4_000_000 };

    /// No more than a few dozen rounds of iteration would cost.
    pub fn sparse(edges: usize) -> Self {
        Self { products: 60 * edges as u64 + 20_000_000, entries: 4 * edges + 1_000_000 }
    }
}

/// An elimination went over its [`WorkLimit`].
pub(super) const FILLS_IN: AnalysisError =
    AnalysisError::TooHard("this game is both too large and too tangled to solve accurately");

/// Sparse rows that are added from the last node down.
#[derive(Debug)]
struct SparseRows<N> {
    /// Node `n`'s entries run from `bounds[n + 1]` to `bounds[n]`.
    bounds: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<N>,
}

impl<N> SparseRows<N> {
    fn new(nodes: usize) -> Self {
        Self { bounds: vec![0; nodes + 1], columns: Vec::new(), values: Vec::new() }
    }

    #[inline]
    fn push(&mut self, column: u32, value: N) {
        self.columns.push(column);
        self.values.push(value);
    }

    fn close(&mut self, node: usize) {
        self.bounds[node] = self.columns.len() as u32;
    }

    #[inline]
    fn row(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, &N)> {
        let entries = self.bounds[node + 1] as usize..self.bounds[node] as usize;
        self.columns[entries.clone()].iter().map(|&column| column as usize).zip(&self.values[entries])
    }
}

/// The row being reduced, spread over a dense array that is zero elsewhere.
struct WorkingRow<N> {
    node: usize,
    weights: Vec<N>,
    /// One bit for each column in use within [`Self::NEAR`] of the node, where most are. This needs no branches.
    near: u64,
    /// Whether a column further off is in use, and then it is in one of the two lists.
    is_far: Vec<bool>,
    far_above: BinaryHeap<u32>,
    far_below: Vec<u32>,
}

impl<N: Number> WorkingRow<N> {
    const NEAR: usize = u64::BITS as usize / 2;

    fn new(nodes: usize) -> Self {
        let (weights, is_far) = (vec![N::of(0.0); nodes], vec![false; nodes]);
        Self { node: 0, weights, near: 0, is_far, far_above: BinaryHeap::new(), far_below: Vec::new() }
    }

    #[inline]
    fn add(&mut self, entries: impl Iterator<Item = (usize, N)>) {
        // Locals, so that the loop keeps them in registers.
        let (weights, node, mut near) = (self.weights.as_mut_slice(), self.node, self.near);
        for (column, weight) in entries {
            weights[column] = weights[column].plus(&weight);
            let bit = (column + Self::NEAR).wrapping_sub(node);
            if bit < 2 * Self::NEAR {
                near |= 1 << bit;
            } else if !self.is_far[column] {
                Self::note_far(&mut self.is_far, &mut self.far_above, &mut self.far_below, column, node);
            }
        }
        self.near = near;
    }

    #[cold]
    fn note_far(is_far: &mut [bool], above: &mut BinaryHeap<u32>, below: &mut Vec<u32>, column: usize, node: usize) {
        is_far[column] = true;
        if column > node { above.push(column as u32) } else { below.push(column as u32) }
    }

    #[inline]
    fn take(&mut self, column: usize) -> (usize, N) {
        self.is_far[column] = false;
        (column, std::mem::replace(&mut self.weights[column], N::of(0.0)))
    }

    #[inline]
    fn take_near(&mut self) -> Option<(usize, N)> {
        let bit = self.near.checked_ilog2()? as usize;
        self.near ^= 1 << bit;
        Some(self.take(self.node + bit - Self::NEAR))
    }

    /// Removes the highest column, if it is above the node.
    #[inline]
    fn take_above(&mut self) -> Option<(usize, N)> {
        match self.far_above.pop() {
            Some(column) => Some(self.take(column as usize)),
            None if self.near >> Self::NEAR > 1 => self.take_near(),
            None => None,
        }
    }

    /// Removes any column, once none is left above the node.
    #[inline]
    fn take_rest(&mut self) -> Option<(usize, N)> {
        self.take_near().or_else(|| self.far_below.pop().map(|column| self.take(column as usize)))
    }
}

/// The chain once each node leads only to lower ones.
#[derive(Debug)]
struct Reduced<N> {
    rows: SparseRows<N>,
    /// Zero for a node that is not live.
    inverse_pivots: Vec<N>,
}

impl<N: Number> Reduced<N> {
    /// `on_multiple(node, above, factor)` is told that the node's row took in that multiple of a higher one,
    /// and returns how many entries it stored.
    fn new(
        chain: &Chain,
        budget: WorkLimit,
        watch: &dyn Watch,
        mut on_multiple: impl FnMut(usize, usize, N) -> usize,
    ) -> Result<Self, AnalysisError> {
        const PRODUCTS_BETWEEN_REPORTS: u64 = 1 << 18;
        let nodes = chain.nodes();
        let zeros = || vec![N::of(0.0); nodes];
        let mut reduced = Self { rows: SparseRows::new(nodes), inverse_pivots: zeros() };
        let mut row = WorkingRow::new(nodes);
        let mut exits = zeros();
        let (mut products, mut stored, mut next_report) = (0, 0, 0);
        for node in (0..nodes).rev() {
            if chain.live[node] {
                row.node = node;
                let edges = |is_live| chain.edges(node).filter(move |edge| chain.live[edge.target] == is_live);
                let mut exit = N::of(edges(false).fold(0.0, |sum, edge| sum + edge.weight));
                row.add(edges(true).map(|edge| (edge.target, N::of(edge.weight))));
                while let Some((above, weight)) = row.take_above() {
                    let factor = weight.times(&reduced.inverse_pivots[above]);
                    exit.add_product(&factor, &exits[above]);
                    let entries = reduced.rows.row(above);
                    products += entries.len() as u64 + 3;
                    row.add(entries.map(|(column, weight)| (column, factor.times(weight))));
                    stored += on_multiple(node, above, factor);
                }
                let mut pivot = exit.clone();
                while let Some((column, weight)) = row.take_rest() {
                    if column != node {
                        pivot = pivot.plus(&weight);
                        reduced.rows.push(column as u32, weight);
                    }
                }
                (reduced.inverse_pivots[node], exits[node]) = (pivot.inverse(), exit);
            }
            reduced.rows.close(node);
            if products > budget.products || stored + reduced.rows.columns.len() > budget.entries {
                return Err(FILLS_IN);
            }
            if products >= next_report {
                next_report = products + PRODUCTS_BETWEEN_REPORTS;
                watch.check("Solving", None)?;
            }
        }
        Ok(reduced)
    }

    /// Turns reduced costs into values, from the lowest node up.
    fn substitute(&self, values: &mut [N]) {
        for (node, inverse_pivot) in self.inverse_pivots.iter().enumerate() {
            let mut sum = values[node].clone();
            self.rows.row(node).for_each(|(column, weight)| sum.add_product(weight, &values[column]));
            values[node] = sum.times(inverse_pivot);
        }
    }
}

/// Solves one system. Its costs are reduced along with the rows, which spares storing half of the factors.
pub(super) fn solve<N: Number>(
    chain: &Chain,
    costs: &[N],
    values: &mut [N],
    budget: WorkLimit,
    watch: &dyn Watch,
) -> Result<(), AnalysisError> {
    let mut sums = vec![N::of(0.0); chain.nodes()];
    for node in chain.live_nodes() {
        let mut sum = costs.get(node).cloned().unwrap_or(N::of(0.0));
        for edge in chain.edges(node).filter(|edge| !chain.live[edge.target]) {
            sum.add_product(&N::of(edge.weight), &values[edge.target]);
        }
        sums[node] = sum;
    }
    let reduced = Reduced::new(chain, budget, watch, |node, above, factor: N| {
        sums[node] = sums[node].plus(&factor.times(&sums[above]));
        0
    })?;
    reduced.substitute(&mut sums);
    sums.into_iter().enumerate().filter(|&(node, _)| chain.live[node]).for_each(|(node, value)| values[node] = value);
    Ok(())
}

/// A chain's elimination, kept for solving many times. Every place that is not live counts as zero.
#[derive(Debug)]
pub(crate) struct Factors<N> {
    multiples: SparseRows<N>,
    reduced: Reduced<N>,
}

impl<N: Number> Factors<N> {
    pub fn new(chain: &Chain, budget: WorkLimit, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let mut multiples = SparseRows::new(chain.nodes());
        let reduced = Reduced::new(chain, budget, watch, |node, above, factor| {
            multiples.push(above as u32, factor);
            multiples.close(node);
            1
        })?;
        for node in (0..chain.nodes()).rev() {
            multiples.bounds[node] = multiples.bounds[node].max(multiples.bounds[node + 1]);
        }
        Ok(Self { multiples, reduced })
    }

    /// The products that one solve takes.
    pub fn size(&self) -> usize {
        self.multiples.columns.len() + self.reduced.rows.columns.len() + self.reduced.inverse_pivots.len()
    }

    /// Turns each node's cost into its value.
    pub fn solve(&self, costs: &mut [N]) {
        for node in (0..self.reduced.inverse_pivots.len()).rev() {
            let mut sum = costs[node].clone();
            self.multiples.row(node).for_each(|(above, factor)| sum.add_product(factor, &costs[above]));
            costs[node] = sum;
        }
        self.reduced.substitute(costs);
    }

    /// Turns the chance of starting on each node into its mean number of visits, divided by its total weight.
    pub fn solve_transposed(&self, chances: &mut [N]) {
        for (node, inverse_pivot) in self.reduced.inverse_pivots.iter().enumerate().rev() {
            let share = chances[node].times(inverse_pivot);
            self.reduced.rows.row(node).for_each(|(column, weight)| chances[column].add_product(weight, &share));
            chances[node] = share;
        }
        for node in 0..self.reduced.inverse_pivots.len() {
            let share = chances[node].clone();
            self.multiples.row(node).for_each(|(above, factor)| chances[above].add_product(factor, &share));
        }
    }
}
