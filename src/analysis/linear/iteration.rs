//! BiCGSTAB with a Gauss–Seidel sweep as preconditioner, for chains that fill in under elimination.
//!
//! A sweep from the goal down settles every forward move at once, so only backward moves are left to iterate on.

use super::System;
use super::residual::residuals;
use crate::analysis::chain::{Chain, lane_after};
use crate::rules::{Cancelled, Watch};

const MOST_RESTARTS: usize = 12;
const MOST_STEPS: usize = 3000;
/// Steps without a new best residual, after which a run is restarted.
const PATIENCE: usize = 150;
/// A residual below this share of the largest value is rounding.
const ROUNDING_FLOOR: f64 = 4.0 * f64::EPSILON;

/// Improves `values` until their true residual is within `tolerance`. False if it stalls well short of that.
pub(super) fn solve(
    system: &System<'_, f64>,
    values: &mut [f64],
    tolerance: f64,
    watch: &dyn Watch,
) -> Result<bool, Cancelled> {
    let (chain, lanes) = (system.chain, system.lanes);
    let mut residual = vec![0.0; values.len()];
    let mut best = f64::INFINITY;
    for restarts in 0.. {
        residuals(system, values, |place, excess, _| residual[place] = excess / chain.total(place / lanes));
        let (worst, goal) = (largest(&residual), tolerance.max(ROUNDING_FLOOR * largest(values)));
        if worst <= goal || worst > 0.7 * best || !worst.is_finite() || restarts == MOST_RESTARTS {
            best = worst / goal;
            break;
        }
        best = worst;
        precondition(chain, lanes, &mut residual);
        run(chain, lanes, values, &mut residual, goal, watch)?;
    }
    Ok(best < 1000.0)
}

/// The largest size, or infinity if any is not a number.
fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| if value.is_nan() { f64::INFINITY } else { value.abs().max(most) })
}

/// The shadow residual: signs that look random, computed and not stored.
#[inline]
fn shadow(place: usize) -> f64 {
    let mixed = (place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    1.0 + ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) as i64) as f64 / i64::MAX as f64
}

fn against_shadow(vector: &[f64]) -> f64 {
    vector.iter().enumerate().map(|(place, value)| shadow(place) * value).sum()
}

/// One run of BiCGSTAB from the preconditioned `residual`.
fn run(
    chain: &Chain,
    lanes: usize,
    values: &mut [f64],
    residual: &mut [f64],
    goal: f64,
    watch: &dyn Watch,
) -> Result<(), Cancelled> {
    let first = largest(residual);
    // The running residual drifts from the true one, so a run does not try to gain more than it can trust.
    let goal = (goal / 2.0).max(first * 1e-13);
    let mut direction = residual.to_vec();
    let (mut along, mut bent) = (vec![0.0; values.len()], vec![0.0; values.len()]);
    let mut rho = against_shadow(residual);
    let (mut best, mut best_step) = (first, 0);
    for step in 0..MOST_STEPS {
        watch.check("Solving", Some((first / best).ln() / (first / goal).ln()))?;
        apply(chain, lanes, &direction, &mut along);
        let alpha = rho / against_shadow(&along);
        if !alpha.is_finite() {
            break;
        }
        residual.iter_mut().zip(&along).for_each(|(residual, along)| *residual -= alpha * along);

        apply(chain, lanes, residual, &mut bent);
        let (overlap, length) = bent
            .iter()
            .zip(&*residual)
            .fold((0.0, 0.0), |sums, (bent, residual)| (sums.0 + bent * residual, sums.1 + bent * bent));
        let omega = if length > 0.0 { overlap / length } else { 0.0 };
        let (mut next_rho, mut worst) = (0.0, 0.0f64);
        for (place, (((value, residual), direction), bent)) in
            values.iter_mut().zip(&mut *residual).zip(&direction).zip(&bent).enumerate()
        {
            *value += alpha * direction + omega * *residual;
            *residual -= omega * bent;
            next_rho += shadow(place) * *residual;
            worst = worst.max(residual.abs());
        }

        if worst < best {
            (best, best_step) = (worst, step);
        }
        let beta = next_rho / rho * (alpha / omega);
        if worst <= goal || step > best_step + PATIENCE || !beta.is_finite() {
            break;
        }
        rho = next_rho;
        for ((direction, residual), along) in direction.iter_mut().zip(&*residual).zip(&along) {
            *direction = residual + beta * (*direction - omega * along);
        }
    }
    Ok(())
}

/// Carries a residual through the forward moves.
fn precondition(chain: &Chain, lanes: usize, residual: &mut [f64]) {
    for node in chain.live_nodes().rev() {
        let total = chain.total(node);
        for edge in chain.edges(node).filter(|edge| edge.target > node) {
            for lane in 0..lanes {
                residual[node * lanes + lane] +=
                    edge.weight / total * residual[edge.target * lanes + lane_after(lane, edge.turns, lanes)];
            }
        }
    }
}

/// The preconditioned matrix times `vector`: the vector less what one sweep makes of it.
fn apply(chain: &Chain, lanes: usize, vector: &[f64], product: &mut [f64]) {
    product.copy_from_slice(vector);
    match lanes {
        1 => sweep::<1>(chain, product),
        2 => sweep::<2>(chain, product),
        3 => sweep::<3>(chain, product),
        4 => sweep::<4>(chain, product),
        _ => sweep_any(chain, lanes, product),
    }
    product.iter_mut().zip(vector).for_each(|(swept, value)| *swept = value - *swept);
}

/// [`sweep_any`] with a node's lanes side by side in registers.
fn sweep<const LANES: usize>(chain: &Chain, values: &mut [f64]) {
    let (values, _) = values.as_chunks_mut::<LANES>();
    for node in chain.live_nodes().rev() {
        let (targets, pattern) = chain.row(node);
        let (mut same_turn, mut next_turn) = ([0.0; LANES], [0.0; LANES]);
        let add = |sums: &mut [f64; LANES], target: u32, weight: f64| {
            sums.iter_mut().zip(values[target as usize]).for_each(|(sum, value)| *sum += weight * value);
        };
        for ((&target, &weight), &turns) in targets.iter().zip(&pattern.weights).zip(&pattern.turns) {
            if LANES > 1 && turns == 0 {
                add(&mut same_turn, target, weight);
            } else {
                add(&mut next_turn, target, weight);
            }
        }
        let scale = pattern.total.recip();
        values[node] = std::array::from_fn(|lane| (same_turn[lane] + next_turn[lane_after(lane, 1, LANES)]) * scale);
    }
}

fn sweep_any(chain: &Chain, lanes: usize, values: &mut [f64]) {
    let mut sums = vec![0.0; lanes];
    for node in chain.live_nodes().rev() {
        for (lane, sum) in sums.iter_mut().enumerate() {
            let terms = chain
                .edges(node)
                .map(|edge| edge.weight * values[edge.target * lanes + lane_after(lane, edge.turns, lanes)]);
            *sum = terms.sum::<f64>() / chain.total(node);
        }
        values[node * lanes..][..lanes].copy_from_slice(&sums);
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Budget, Solver};
    use super::*;
    use crate::analysis::chain::{Builder, LOST, Label, WON};
    use crate::play::Generator;
    use crate::rules::Unwatched;

    fn tangle(nodes: u64) -> Chain {
        let (mut builder, mut generator) = (Builder::default(), Generator::new(nodes));
        for _ in 0..nodes {
            let labels = [0, 1, 1].map(|turns| Label { weight: generator.die(5), turns });
            let pattern = builder.pattern(&labels);
            builder.push(
                pattern,
                [nodes, nodes, nodes + 4].map(|bound| match generator.below(bound) {
                    node if node < nodes => node as u32,
                    end => {
                        if end == nodes {
                            LOST
                        } else {
                            WON
                        }
                    }
                }),
            );
        }
        builder.finish()
    }

    #[test]
    fn iteration_agrees_with_elimination_for_any_number_of_lanes() {
        let chain = tangle(150);
        for lanes in 1..=5 {
            let system = System { chain: &chain, lanes, costs: &[] };
            let mut iterated = vec![0.0; chain.live.len() * lanes];
            iterated[chain.won() * lanes] = 1.0;
            let mut eliminated = iterated.clone();
            assert!(solve(&system, &mut iterated, 0.0, &Unwatched).unwrap());
            Solver::new(&Unwatched).eliminate(&system, &mut eliminated, Budget::LAST_RESORT).unwrap();
            assert!(eliminated[0] > 0.0);
            assert!(iterated.iter().zip(&eliminated).all(|(a, b)| (a - b).abs() < 1e-12), "{lanes} lanes");
        }
    }
}
