//! Interval iteration: the value of every position, closed in on from both sides.

use std::ops::Range;

use dicerace_core::rules::Watch;

use super::choices::{Choices, FLIPS, worth_of};
use super::components::{Allowed, components};
use super::graph::{Graph, WIN};
use crate::analysis::error::AnalysisError;
use crate::analysis::space::Space;

/// Edges followed, which is some tens of seconds of work.
const MAX_WORK: u64 = 10_000_000_000;
const WORK_BETWEEN_REPORTS: u64 = 10_000_000;
/// A sweep that narrows nothing by more than this ends the work on a component. The caller checks the bounds.
const STALLED: f64 = 1e-14;

/// A component of so many nodes is scattered over more memory than a cache holds. Tests have small games.
const SCATTERED: usize = if cfg!(test) { 2 } else { 20_000 };
/// What a node or a choice takes in a copy of its component, at most, and what an edge does.
const COPIED_BYTES: [usize; 2] = [64, 4 + 20];

/// A node and its allowed choices.
type NodeChoices = (usize, Range<usize>);

#[derive(Default)]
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
            let edges: usize = nodes.iter().map(|(_, choices)| graph.choices.edges(choices.clone()).len()).sum();
            nodes.iter().for_each(|&(node, _)| bounds.of[node] = [min_value, 1.0]);
            let mut settle = |bounds: &mut Self, choices: &Choices, own: &[NodeChoices]| {
                while bounds.sweep(choices, own) > STALLED {
                    work += edges as u64 + 10;
                    if work > MAX_WORK {
                        return Err(AnalysisError::TooHard("this game is too long to find perfect play for"));
                    } else if work >= next_report {
                        next_report = work + WORK_BETWEEN_REPORTS;
                        watch.check("Finding perfect play", Some((done - nodes.len()) as f64 / graph.len() as f64))?;
                    }
                }
                Ok(())
            };
            let bytes = COPIED_BYTES[0] * nodes.len() + COPIED_BYTES[1] * edges + 4 * graph.len();
            if nodes.len() >= SCATTERED.max(graph.len() / 100) && bytes as u64 <= graph.spare {
                bounds.settle_copy(&graph.choices, &nodes, &mut settle)
            } else {
                settle(&mut bounds, &graph.choices, &nodes)
            }
        })?;
        Ok(bounds)
    }

    /// Settles a copy of a component that lies in the order of its sweeps. Nodes with one edge, such as missed turns,
    /// are left out of it, and take the bounds of what they lead to.
    fn settle_copy<E>(
        &mut self,
        all: &Choices,
        nodes: &[NodeChoices],
        settle: &mut impl FnMut(&mut Self, &Choices, &[NodeChoices]) -> Result<(), E>,
    ) -> Result<(), E> {
        const UNSEEN: u32 = u32::MAX;
        // By node: its number in the copy, or else the target that it passes on to.
        let (mut numbers, mut is_passed) = (vec![UNSEEN; self.of.len()], vec![false; self.of.len()]);
        let (mut copy, mut kept, mut own) = (Self::default(), Vec::new(), Vec::<NodeChoices>::new());
        for (node, choices) in nodes {
            if let &[target] = &all.targets[all.edges(choices.clone())] {
                (numbers[*node], is_passed[*node]) = (target, true);
            } else {
                let first = own.last().map_or(0, |(_, last)| last.end);
                numbers[*node] = own.len() as u32;
                own.push((own.len(), first..first + choices.len()));
                kept.push((*node, choices.clone()));
                copy.of.push(self.of[*node]);
                copy.raised_by.push(first as u32);
            }
        }
        // A circle of single edges would lead to no win, and so is never part of a component that is settled.
        let mut renumbered = |mut target: u32| {
            while is_passed[(target & !FLIPS) as usize] {
                target = numbers[(target & !FLIPS) as usize] ^ (target & FLIPS);
            }
            let node = (target & !FLIPS) as usize;
            if numbers[node] == UNSEEN {
                numbers[node] = copy.of.len() as u32;
                copy.of.push(self.of[node]);
            }
            numbers[node] | (target & FLIPS)
        };
        let choices = all.copied(kept.iter().flat_map(|(_, choices)| choices.clone()), &mut renumbered);
        let passed = nodes.iter().filter(|(node, _)| is_passed[*node]);
        let passed = Vec::from_iter(passed.map(|&(node, _)| (node, renumbered(node as u32))));
        settle(&mut copy, &choices, &own)?;
        passed.into_iter().for_each(|(node, target)| self.of[node] = worth_of(target, &copy.of));
        for ((node, choices), (number, copied)) in kept.into_iter().zip(own) {
            self.of[node] = copy.of[number];
            self.raised_by[node] = (choices.start + copy.raised_by[number] as usize - copied.start) as u32;
        }
        Ok(())
    }

    /// Narrows each node's bounds in turn, and gives the most that any moved.
    fn sweep(&mut self, all: &Choices, nodes: &[NodeChoices]) -> f64 {
        let mut moved = 0.0f64;
        for (node, choices) in nodes {
            let [old_low, old_high] = self.of[*node];
            let (mut low, mut high) = (old_low, f64::NEG_INFINITY);
            for choice in choices.clone() {
                let worth = all.worth(choice, &self.of);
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

#[cfg(test)]
mod tests {
    use dicerace_core::play::Strategy;
    use dicerace_core::rules::{Game, Position, Seat, Source, Square, Unwatched};

    use super::super::graph::OPENING;
    use super::*;
    use crate::analysis::duel::{Contest, Lineup};
    use crate::analysis::policy::Policy;

    #[test]
    fn a_copy_settles_on_the_bounds_of_its_original() {
        let rules = "[board]\ngoal = 9\novershoot = 'bounce'\noccupied = 'bump'\n[[rules]]\nname = 'ferry'\n\
                     on = [3, 6]\noptional = true\nto = 'square + 2'\nskip = 2";
        let game = Game::load(Source::new("game.toml", rules), &[]).unwrap();
        for (seats, free, min_value) in [(2, None, -1.0), (3, Some(Seat::FIRST), 0.0)] {
            let lineup = Lineup { strategies: vec![Strategy::Duel; seats], free };
            let contest = Contest { lineup: &lineup, policies: vec![&Policy::Uniform; seats] };
            let opening = Position::new(&game, vec![Square::new(0); seats]);
            let space = Space::new(&game, &opening, |state| game.table().offers(state).outcomes(), free.is_none());
            let mut graph = Graph::explore(&space, &contest, 1 << 30, &Unwatched).unwrap();
            let [copied, plain] = [graph.spare, 0].map(|spare| {
                graph.spare = spare;
                let all = |node| graph.choices_of(node);
                Bounds::new(&graph, &all, OPENING..graph.len(), min_value, &space, &Unwatched).unwrap()
            });
            assert_ne!(copied.of, plain.of, "no component was copied");
            for node in OPENING..graph.len() {
                let ([low, high], [plain_low, plain_high]) = (copied.of[node], plain.of[node]);
                assert!(low <= plain_high && plain_low <= high && high - low < 1e-12, "{node}");
                assert!(graph.choices.worth(copied.raised_by[node] as usize, &copied.of)[1] >= low, "{node}");
            }
        }
    }
}
