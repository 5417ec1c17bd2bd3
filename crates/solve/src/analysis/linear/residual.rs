//! A chain's equations, how far values are from solving them, and what that proves about their error.

use super::number::Real;
use crate::analysis::chain::Chain;

/// For each live node and seat: `total · value = cost + Σ weight · value of target`. Other values are given.
#[derive(Debug)]
pub(crate) struct LinearSystem<'a, N> {
    pub chain: &'a Chain,
    pub seats: usize,
    /// By node; empty where there are none, as is always so with several seats.
    pub costs: &'a [N],
}

impl<'a, N> LinearSystem<'a, N> {
    pub fn new(chain: &'a Chain, costs: &'a [N]) -> Self {
        Self { chain, seats: 1, costs }
    }
}

/// Tells `visit` each live place, its residual, and a bound on the rounding in that residual.
///
/// Summing differences between neighbours, and not the values themselves, keeps the rounding as small as they are.
pub(super) fn residuals<N: Real>(system: &LinearSystem<'_, N>, values: &[N], mut visit: impl FnMut(usize, N, N)) {
    let (chain, seats, rounding) = (system.chain, system.seats, N::rounding());
    for node in chain.live_nodes() {
        // The cost is itself a rounded sum over the edges.
        let operations = 2.0 * chain.row(node).0.len() as f64 + 4.0;
        for seat in 0..seats {
            let place = node * seats + seat;
            let mut sum = system.costs.get(node).cloned().unwrap_or(N::of(0.0));
            let mut size = sum.abs();
            for edge in chain.edges(node) {
                let term = values[edge.place(seat, seats)].minus(&values[place]).scaled(edge.weight);
                (sum, size) = (sum.plus(&term), size.plus(&term.abs()));
            }
            visit(place, sum, size.times(&rounding).scaled(operations));
        }
    }
}

/// A vector that is proved to fall, on average, with every move: roughly, the moves still to come.
///
/// The chain's matrix has a non-negative inverse. So if no residual is more than ρ times this vector's fall at the
/// same node, no value is wrong by more than ρ times this vector.
pub(crate) struct Certificate<'a, N> {
    pub potential: &'a [N],
    /// By node: how much it falls, at least.
    drifts: Vec<N>,
}

impl<'a, N: Real> Certificate<'a, N> {
    /// `None` if rounding hides whether `potential` falls at some node.
    pub fn new(chain: &Chain, potential: &'a [N]) -> Option<Self> {
        let zero = N::of(0.0);
        let mut drifts = vec![zero.clone(); chain.nodes()];
        residuals(&LinearSystem::new(chain, &[]), potential, |node, rise, rounding| {
            drifts[node] = zero.minus(&rise).minus(&rounding)
        });
        chain.live_nodes().all(|node| drifts[node] > zero).then_some(Self { potential, drifts })
    }

    /// The ρ of these values, where each node's cost may itself be wrong by `cost_error`.
    pub fn ratio(&self, system: &LinearSystem<'_, N>, values: &[N], cost_error: impl Fn(usize) -> N) -> N {
        let mut worst = N::of(0.0);
        residuals(system, values, |place, residual, rounding| {
            let node = place / system.seats;
            let ratio = residual.abs().plus(&rounding).plus(&cost_error(node)).over(&self.drifts[node]);
            // A NaN ratio is kept, so that the bound is rejected.
            if ratio.partial_cmp(&worst).is_none_or(|order| order.is_gt()) && !worst.to_f64().is_nan() {
                worst = ratio;
            }
        });
        // The margin covers the rounding of the bound itself.
        worst.scaled(1.001)
    }
}
