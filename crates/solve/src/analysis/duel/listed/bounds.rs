//! Interval iteration: the value of every position, closed in on from both sides.

use std::ops::Range;

use dicerace_core::rules::Watch;

use super::graph::{Graph, OPENING, WIN};
use crate::analysis::error::AnalysisError;
use crate::analysis::space::Space;

/// Edges followed, which is some tens of seconds of work.
const MAX_WORK: u64 = 10_000_000_000;
const WORK_BETWEEN_REPORTS: u64 = 10_000_000;
/// A sweep that narrows nothing by more than this ends the work on a component. The caller checks the bounds.
const STALLED: f64 = 1e-14;

/// The choices that are allowed at a node.
pub(super) type Allowed<'a> = &'a dyn Fn(usize) -> Range<usize>;

/// Tarjan's strongly connected components of all that `roots` lead to, each after those that it leads to.
/// `visit` is also told whether a component can lead to a win that counts.
pub(super) fn components<E>(
    graph: &Graph,
    allowed: Allowed<'_>,
    roots: Range<usize>,
    mut visit: impl FnMut(&mut [u32], bool) -> Result<(), E>,
) -> Result<(), E> {
    const UNSEEN: u32 = 0;
    const DONE: u32 = u32::MAX;
    // By node: the lowest depth on `open` that it is known to lead to, from 1.
    let (mut lowest, mut is_live) = (vec![UNSEEN; graph.len()], vec![false; graph.len()]);
    lowest[..OPENING].fill(DONE);
    is_live[WIN] = true;
    let (mut open, mut path) = (Vec::<u32>::new(), Vec::<(usize, usize, Range<usize>)>::new());
    for root in roots {
        let mut next = (lowest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = next.take() {
                open.push(node as u32);
                lowest[node] = open.len() as u32;
                path.push((node, open.len(), graph.edges(allowed(node))));
            }
            let Some((node, depth, edges)) = path.last_mut() else { break };
            while let Some(target) = edges.clone().next().map(|edge| graph.target(edge)) {
                if lowest[target] == UNSEEN {
                    // The edge is looked at again once its target has been.
                    next = Some(target);
                    break;
                }
                lowest[*node] = lowest[*node].min(lowest[target]);
                is_live[*node] |= is_live[target];
                edges.start += 1;
            }
            if next.is_some() {
                continue;
            }
            if lowest[*node] as usize == *depth {
                let (component, live) = (&mut open[*depth - 1..], is_live[*node]);
                component.iter().for_each(|&node| (lowest[node as usize], is_live[node as usize]) = (DONE, live));
                visit(component, live)?;
                open.truncate(*depth - 1);
            }
            path.pop();
        }
    }
    Ok(())
}

pub(super) struct Bounds {
    /// By node: the least and the most that it can be worth to its mover.
    pub of: Vec<[f64; 2]>,
    /// By node: the choice that last raised its lower bound. Such choices never lead round in a circle.
    pub raised_by: Vec<u32>,
}

impl Bounds {
    /// The value is a fixed point of taking the best choice, and a sweep keeps every fixed point between the bounds.
    /// They meet unless play can stall. `min_value` is the worth of a sure loss.
    pub fn new(
        graph: &Graph,
        allowed: Allowed<'_>,
        roots: Range<usize>,
        min_value: f64,
        space: &Space<'_>,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let raised_by = (0..graph.len()).map(|node| allowed(node).start as u32).collect();
        let mut bounds = Self { of: vec![[0.0; 2]; graph.len()], raised_by };
        bounds.of[WIN] = [1.0; 2];
        let (mut work, mut next_report, mut done) = (0, 0, 0);
        components(graph, allowed, roots, |component, is_live| {
            done += component.len();
            if !is_live {
                return Ok(());
            }
            component.sort_by_cached_key(|&node| {
                let key = graph.nodes.keys[node as usize];
                std::cmp::Reverse((space.encoding.rank(key), key))
            });
            let nodes = Vec::from_iter(component.iter().map(|&node| (node as usize, allowed(node as usize))));
            let edges: usize = nodes.iter().map(|(_, choices)| graph.edges(choices.clone()).len()).sum();
            nodes.iter().for_each(|&(node, _)| bounds.of[node] = [min_value, 1.0]);
            while bounds.sweep(graph, &nodes) > STALLED {
                work += edges as u64 + 10;
                if work > MAX_WORK {
                    return Err(AnalysisError::TooHard("this game is too long to find perfect play for"));
                } else if work >= next_report {
                    next_report = work + WORK_BETWEEN_REPORTS;
                    watch.check("Finding perfect play", Some((done - nodes.len()) as f64 / graph.len() as f64))?;
                }
            }
            Ok(())
        })?;
        Ok(bounds)
    }

    /// Narrows each node's bounds in turn, and gives the most that any moved.
    fn sweep(&mut self, graph: &Graph, nodes: &[(usize, Range<usize>)]) -> f64 {
        let mut moved = 0.0f64;
        for (node, choices) in nodes {
            let [old_low, old_high] = self.of[*node];
            let (mut low, mut high) = (old_low, f64::NEG_INFINITY);
            for choice in choices.clone() {
                let worth = graph.worth(choice, &self.of);
                if worth[0] > low {
                    (low, self.raised_by[*node]) = (worth[0], choice as u32);
                }
                high = greater(high, worth[1]);
            }
            let high = -greater(-high, -old_high);
            self.of[*node] = [low, high];
            moved = greater(moved, greater(low - old_low, old_high - high));
        }
        moved
    }
}

/// `f64::max` without its check for NaN, which would slow the sweep.
#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
