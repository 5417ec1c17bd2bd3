//! A Markov chain with whole weights, one step to a move.

use dicerace_core::rules::graph::{reachable, spread_backwards};
use rustc_hash::FxHashMap;

/// While a chain is being built, the targets that stand for its two ends.
pub(super) const WON: u32 = u32::MAX;
pub(super) const LOST: u32 = u32::MAX - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Label {
    pub weight: u64,
    /// The turns that the step uses up: 0 for an extra move.
    pub turns: u32,
}

/// The labels of a node's edges. Nodes share a few of these, which leaves 4 bytes to an edge.
#[derive(Clone, Debug)]
pub(super) struct RowPattern {
    /// Whole numbers whose sum is at most 2⁵³, so all exact.
    pub weights: Vec<f64>,
    pub turns: Vec<u32>,
    pub total: f64,
}

#[derive(Clone, Copy, Debug)]
struct ChainRow {
    first_edge: u32,
    pattern: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub target: usize,
    pub weight: f64,
    pub turns: u32,
}

impl Edge {
    /// Where it leads from a seat's value, in a vector that has one for each node and seat. See [`seat_after`].
    #[inline]
    pub fn place(self, seat: usize, seats: usize) -> usize {
        self.target * seats + seat_after(seat, self.turns, seats)
    }
}

/// Nodes are numbered so that play mostly runs upwards. A vector of values has two more places, for the ends.
#[derive(Clone, Debug)]
pub(super) struct Chain {
    rows: Vec<ChainRow>,
    targets: Vec<u32>,
    patterns: Vec<RowPattern>,
    /// The nodes whose values are unknown: those that can lead to a win. Never an end.
    pub live: Vec<bool>,
}

#[derive(Debug, Default)]
pub(super) struct Builder {
    rows: Vec<ChainRow>,
    targets: Vec<u32>,
    patterns: Vec<RowPattern>,
    known: FxHashMap<Vec<Label>, u32>,
}

impl Builder {
    pub fn with_capacity(nodes: usize, edges: usize) -> Self {
        Self { rows: Vec::with_capacity(nodes), targets: Vec::with_capacity(edges), ..Self::default() }
    }

    pub fn edges(&self) -> usize {
        self.targets.len()
    }

    pub fn pattern(&mut self, labels: &[Label]) -> u32 {
        if let Some(&pattern) = self.known.get(labels) {
            return pattern;
        }
        let weights: Vec<f64> = labels.iter().map(|label| label.weight as f64).collect();
        let pattern = self.patterns.len() as u32;
        let turns = labels.iter().map(|label| label.turns).collect();
        self.patterns.push(RowPattern { total: weights.iter().sum(), weights, turns });
        self.known.insert(labels.to_vec(), pattern);
        pattern
    }

    /// Adds the next node, with a target for each label of the pattern.
    pub fn push(&mut self, pattern: u32, targets: impl IntoIterator<Item = u32>) {
        self.rows.push(ChainRow { first_edge: self.targets.len() as u32, pattern });
        self.targets.extend(targets);
    }

    /// Renumbers the nodes, so that `order[n]` becomes node `n`.
    pub fn reorder(&mut self, order: &[u32]) {
        let mut renumbered = vec![0; order.len()];
        (0..).zip(order).for_each(|(new, &old)| renumbered[old as usize] = new);
        let rows = std::mem::replace(&mut self.rows, Vec::with_capacity(order.len()));
        let edges = self.targets.len();
        let targets = std::mem::replace(&mut self.targets, Vec::with_capacity(edges));
        for row in order.iter().map(|&old| rows[old as usize]) {
            let old = &targets[row.first_edge as usize..][..self.patterns[row.pattern as usize].weights.len()];
            let new = old.iter().map(|&target| renumbered.get(target as usize).copied().unwrap_or(target));
            self.push(row.pattern, new);
        }
    }

    pub fn finish(mut self) -> Chain {
        let nodes = self.rows.len() as u32;
        self.targets.iter_mut().filter(|target| **target >= LOST).for_each(|end| *end = nodes + (WON - *end));
        let mut chain = Chain { rows: self.rows, targets: self.targets, patterns: self.patterns, live: Vec::new() };
        let mut live = vec![false; chain.nodes() + 2];
        live[chain.won()] = true;
        spread_backwards(&mut live, |node| chain.successors(node));
        live[chain.won()] = false;
        chain.live = live;
        chain
    }
}

impl Chain {
    pub fn nodes(&self) -> usize {
        self.rows.len()
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// The place of the winning end in a vector of values.
    pub fn won(&self) -> usize {
        self.nodes()
    }

    #[inline]
    pub fn row(&self, node: usize) -> (&[u32], &RowPattern) {
        let ChainRow { first_edge, pattern } = self.rows[node];
        let pattern = &self.patterns[pattern as usize];
        (&self.targets[first_edge as usize..][..pattern.weights.len()], pattern)
    }

    #[inline]
    pub fn edges(&self, node: usize) -> impl Iterator<Item = Edge> {
        let (targets, pattern) = self.row(node);
        let labels = pattern.weights.iter().zip(&pattern.turns);
        targets.iter().zip(labels).map(|(&target, (&weight, &turns))| Edge { target: target as usize, weight, turns })
    }

    /// The sum of a node's weights.
    #[inline]
    pub fn total(&self, node: usize) -> f64 {
        self.row(node).1.total
    }

    fn successors(&self, node: u32) -> impl Iterator<Item = u32> {
        let targets = if (node as usize) < self.nodes() { self.row(node as usize).0 } else { &[] };
        targets.iter().copied()
    }

    pub fn live_nodes(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.nodes()).filter(|&node| self.live[node])
    }

    pub fn has_extra_moves(&self) -> bool {
        self.patterns.iter().any(|pattern| pattern.turns.contains(&0))
    }

    /// The most turns that one step uses up.
    pub fn longest_step(&self) -> u32 {
        self.patterns.iter().flat_map(|pattern| &pattern.turns).copied().max().unwrap_or(0)
    }

    /// The most edges that lead to any one place.
    pub fn fan_in(&self) -> u32 {
        let mut counts = vec![0; self.live.len()];
        self.targets.iter().for_each(|&target| counts[target as usize] += 1);
        counts.into_iter().max().unwrap_or(0)
    }

    /// Which places can lead to a game that is never won. From the others, a win is certain.
    pub fn at_risk(&self) -> Vec<bool> {
        let mut at_risk: Vec<bool> = self.live.iter().map(|live| !live).collect();
        at_risk[self.won()] = false;
        spread_backwards(&mut at_risk, |node| self.successors(node));
        at_risk
    }

    /// Leaves unsolved whatever play from `starts` cannot reach, so that it cannot spoil an error bound.
    pub fn restrict_to(&mut self, starts: impl IntoIterator<Item = u32>) {
        let reached = reachable(self.live.len(), starts, |node| self.successors(node));
        self.live.iter_mut().zip(reached).for_each(|(live, reached)| *live &= reached);
    }

    /// The chain within one turn: only extra moves lead on, and none to where rivals keep the turn from ever ending.
    pub fn within_turn(&self) -> Self {
        let lost = self.won() as u32 + 1;
        let mut can_end = Vec::from_iter((0..self.nodes()).map(|node| self.edges(node).any(|edge| edge.turns > 0)));
        can_end.extend([true; 2]);
        spread_backwards(&mut can_end, |node| self.successors(node));
        let edges = (0..self.nodes()).flat_map(|node| self.edges(node));
        let targets =
            edges.map(|edge| if edge.turns == 0 && can_end[edge.target] { edge.target as u32 } else { lost }).collect();
        let live = (0..self.live.len()).map(|place| place < self.nodes()).collect();
        Self { rows: self.rows.clone(), targets, patterns: self.patterns.clone(), live }
    }

    /// The plain chain that has a node for each of this one's nodes and seats. See [`seat_after`].
    pub fn unrolled(&self, seats: usize) -> Self {
        let (mut rows, mut targets) = (Vec::new(), Vec::new());
        for (node, seat) in (0..self.nodes()).flat_map(|node| (0..seats).map(move |seat| (node, seat))) {
            rows.push(ChainRow { first_edge: targets.len() as u32, pattern: self.rows[node].pattern });
            targets.extend(self.edges(node).map(|edge| edge.place(seat, seats) as u32));
        }
        let live = self.live.iter().flat_map(|&live| std::iter::repeat_n(live, seats)).collect();
        Self { rows, targets, patterns: self.patterns.clone(), live }
    }
}

/// A node may have one value for each seat, counted on from the mover. When a turn ends, every seat comes one place
/// nearer. Only joint chains have several, and their steps take at most one turn.
#[inline]
pub(super) fn seat_after(seat: usize, turns: u32, seats: usize) -> usize {
    match (turns, seat) {
        (0, _) => seat,
        (_, 0) => seats - 1,
        _ => seat - 1,
    }
}
