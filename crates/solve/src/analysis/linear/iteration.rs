//! BiCGSTAB with a Gauss–Seidel sweep as preconditioner, for chains that fill in under elimination.
//!
//! A sweep from the goal down settles every forward move at once, so only backward moves are left to iterate on.

use std::sync::atomic::{AtomicU64, Ordering};

use dicerace_core::rules::{Cancelled, Watch};
use rayon::prelude::*;

use super::residual::{LinearSystem, residuals};
use crate::analysis::chain::{Chain, Edge, seat_after};

const MAX_RESTARTS: usize = 12;
const MAX_STEPS: usize = 3000;
/// Steps without a new best residual, after which a run is restarted.
const MAX_STALLED_STEPS: usize = 150;
/// A residual below this share of the largest value is rounding.
const ROUNDING_FLOOR: f64 = 4.0 * f64::EPSILON;

/// Improves `values` until their true residual is within `tolerance`. False if it stalls well short of that.
pub(super) fn solve(
    system: &LinearSystem<'_, f64>,
    values: &mut [f64],
    tolerance: f64,
    watch: &dyn Watch,
) -> Result<bool, Cancelled> {
    let (chain, seats) = (system.chain, system.seats);
    let mut residual = vec![0.0; values.len()];
    let mut best = f64::INFINITY;
    for restarts in 0.. {
        residuals(system, values, |place, excess, _| residual[place] = excess / chain.total(place / seats));
        let (worst, goal) = (largest(&residual), tolerance.max(ROUNDING_FLOOR * largest(values)));
        if worst <= goal || worst > 0.7 * best || !worst.is_finite() || restarts == MAX_RESTARTS {
            best = worst / goal;
            break;
        }
        best = worst;
        precondition(chain, seats, &mut residual);
        run(chain, seats, values, &mut residual, goal, watch)?;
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

/// The dot product of the shadow residual with a vector's values from the place `first` on.
#[inline]
fn with_shadow(first: usize, values: &[f64]) -> f64 {
    (first..).zip(values).map(|(place, value)| shadow(place) * value).sum()
}

/// Runs `work` on equal chunks of `N` vectors, with each chunk's first place, and adds up its results in a fixed order.
fn in_chunks<const N: usize>(
    vectors: [&mut [f64]; N],
    work: impl Fn(usize, [&mut [f64]; N]) -> [f64; 2] + Sync,
) -> [f64; 2] {
    const CHUNK: usize = 1 << 15;
    let count = vectors[0].len().div_ceil(CHUNK);
    let mut chunks = vectors.map(|vector| vector.chunks_mut(CHUNK));
    let jobs: Vec<[&mut [f64]; N]> =
        (0..count).map(|_| chunks.each_mut().map(|chunks| chunks.next().unwrap_or_default())).collect();
    let sums: Vec<[f64; 2]> = jobs.into_par_iter().enumerate().map(|(index, job)| work(index * CHUNK, job)).collect();
    sums.iter().fold([0.0; 2], |total, sum| [total[0] + sum[0], total[1] + sum[1]])
}

/// One run of BiCGSTAB from the preconditioned `residual`.
///
/// The preconditioned matrix takes a vector to itself less what a sweep makes of it. Memory is the bottleneck,
/// so each pass over the vectors also makes the copy for the next sweep, or the sums for the next step.
fn run(
    chain: &Chain,
    seats: usize,
    values: &mut [f64],
    residual: &mut [f64],
    goal: f64,
    watch: &dyn Watch,
) -> Result<(), Cancelled> {
    let first = largest(residual);
    // The running residual drifts from the true one, so one run reduces it only so far.
    let goal = (goal / 2.0).max(first * 1e-13);
    // As the method is usually written: `p` is the direction, and the matrix takes it to `v` and the residual to `t`.
    let (mut p, mut v, mut t) = (residual.to_vec(), residual.to_vec(), vec![0.0; values.len()]);
    let mut rho = with_shadow(0, residual);
    let (mut best, mut best_step) = (first, 0);
    for step in 0..MAX_STEPS {
        watch.check("Solving", Some((first / best).ln() / (first / goal).ln()))?;
        sweep(chain, seats, &mut v);
        let [slope, _] = in_chunks([&mut v, &mut p], |first, [v, p]| {
            v.iter_mut().zip(p).for_each(|(v, p)| *v = *p - *v);
            [with_shadow(first, v), 0.0]
        });
        let alpha = rho / slope;
        if !alpha.is_finite() {
            break;
        }
        in_chunks([residual, &mut v, &mut t], |_, [r, v, t]| {
            r.iter_mut().zip(v).for_each(|(r, v)| *r -= alpha * *v);
            t.copy_from_slice(r);
            [0.0; 2]
        });

        sweep(chain, seats, &mut t);
        let [overlap, length] = in_chunks([&mut t, residual], |_, [t, r]| {
            t.iter_mut().zip(r).fold([0.0; 2], |[overlap, length], (t, r)| {
                *t = *r - *t;
                [overlap + *t * *r, length + *t * *t]
            })
        });
        let omega = if length > 0.0 { overlap / length } else { 0.0 };
        let worst = AtomicU64::new(0);
        let [next_rho, _] = in_chunks([values, residual, &mut p, &mut t], |first, [values, r, p, t]| {
            values.iter_mut().zip(p).zip(&*r).for_each(|((value, p), r)| *value += alpha * *p + omega * r);
            r.iter_mut().zip(t).for_each(|(r, t)| *r -= omega * *t);
            // The bits of floats that are not negative are in the same order as the floats.
            worst.fetch_max(r.iter().map(|r| r.abs().to_bits()).max().unwrap_or(0), Ordering::Relaxed);
            [with_shadow(first, r), 0.0]
        });

        let worst = f64::from_bits(worst.into_inner());
        if worst < best {
            (best, best_step) = (worst, step);
        }
        let beta = next_rho / rho * (alpha / omega);
        if worst <= goal || step > best_step + MAX_STALLED_STEPS || !beta.is_finite() {
            break;
        }
        rho = next_rho;
        in_chunks([&mut p, residual, &mut v], |_, [p, r, v]| {
            for ((p, r), v) in p.iter_mut().zip(r).zip(v) {
                *p = *r + beta * (*p - omega * *v);
                *v = *p;
            }
            [0.0; 2]
        });
    }
    Ok(())
}

/// Carries a residual through the forward moves.
fn precondition(chain: &Chain, seats: usize, residual: &mut [f64]) {
    for node in chain.live_nodes().rev() {
        let total = chain.total(node);
        for edge in chain.edges(node).filter(|edge| edge.target > node) {
            for seat in 0..seats {
                residual[node * seats + seat] += edge.weight / total * residual[edge.place(seat, seats)];
            }
        }
    }
}

/// Replaces each value by the mean of its targets' values, from the goal down.
fn sweep(chain: &Chain, seats: usize, values: &mut [f64]) {
    match seats {
        1 => sweep_fixed::<1>(chain, values),
        2 => sweep_fixed::<2>(chain, values),
        3 => sweep_fixed::<3>(chain, values),
        4 => sweep_fixed::<4>(chain, values),
        _ => sweep_any(chain, seats, values),
    }
}

/// [`sweep_any`] with a node's seats side by side in registers.
fn sweep_fixed<const SEATS: usize>(chain: &Chain, values: &mut [f64]) {
    let (values, _) = values.as_chunks_mut::<SEATS>();
    for node in chain.live_nodes().rev() {
        let (targets, pattern) = chain.row(node);
        let (mut same_turn, mut next_turn) = ([0.0; SEATS], [0.0; SEATS]);
        let add = |sums: &mut [f64; SEATS], target: u32, weight: f64| {
            sums.iter_mut().zip(values[target as usize]).for_each(|(sum, value)| *sum += weight * value);
        };
        for ((&target, &weight), &turns) in targets.iter().zip(&pattern.weights).zip(&pattern.turns) {
            if SEATS > 1 && turns == 0 {
                add(&mut same_turn, target, weight);
            } else {
                add(&mut next_turn, target, weight);
            }
        }
        let scale = pattern.total.recip();
        values[node] = std::array::from_fn(|seat| (same_turn[seat] + next_turn[seat_after(seat, 1, SEATS)]) * scale);
    }
}

fn sweep_any(chain: &Chain, seats: usize, values: &mut [f64]) {
    let mut sums = vec![0.0; seats];
    for node in chain.live_nodes().rev() {
        for (seat, sum) in sums.iter_mut().enumerate() {
            let term = |edge: Edge| edge.weight * values[edge.place(seat, seats)];
            *sum = chain.edges(node).map(term).sum::<f64>() / chain.total(node);
        }
        values[node * seats..][..seats].copy_from_slice(&sums);
    }
}

#[cfg(test)]
mod tests {
    use dicerace_core::play::Generator;
    use dicerace_core::rules::Unwatched;

    use super::super::{Solver, WorkLimit};
    use super::*;
    use crate::analysis::chain::{Builder, LOST, Label, WON};

    fn tangle(nodes: u64) -> Chain {
        let (mut builder, mut generator) = (Builder::default(), Generator::new(nodes));
        for _ in 0..nodes {
            let labels = [0, 1, 1].map(|turns| Label { weight: generator.die(5), turns });
            let pattern = builder.pattern(&labels);
            let targets = [nodes, nodes, nodes + 4].map(|bound| match generator.below(bound) {
                node if node < nodes => node as u32,
                end if end == nodes => LOST,
                _ => WON,
            });
            builder.push(pattern, targets);
        }
        builder.finish()
    }

    #[test]
    fn iteration_agrees_with_elimination_for_any_number_of_seats() {
        let chain = tangle(150);
        for seats in 1..=5 {
            let system = LinearSystem { chain: &chain, seats, costs: &[] };
            let mut iterated = vec![0.0; chain.live.len() * seats];
            iterated[chain.won() * seats] = 1.0;
            let mut eliminated = iterated.clone();
            assert!(solve(&system, &mut iterated, 0.0, &Unwatched).unwrap());
            Solver::new(&Unwatched).eliminate(&system, &mut eliminated, WorkLimit::LAST_RESORT).unwrap();
            assert!(eliminated[0] > 0.0);
            assert!(iterated.iter().zip(&eliminated).all(|(a, b)| (a - b).abs() < 1e-12), "{seats} seats");
        }
    }
}
