//! Following a chain forward, a turn at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use dicerace_core::rules::Watch;

use super::chain::Chain;
use super::error::{AnalysisError, optional};
use super::linear::{Factors, Solver, WorkLimit};
use super::solution::{accumulate, turn_costs};

/// Chances below this share of the chance of finishing are dropped, which keeps the window narrow.
const NEGLIGIBLE: f64 = 1e-40;

/// Tokens that are missing turns.
#[derive(Default)]
struct Skipping {
    arrivals: Vec<(usize, f64)>,
    will_finish: f64,
}

/// How a turn's extra moves are played.
pub(super) enum ExtraMoves {
    Never,
    /// All at once, however they loop, by the factors of the chain within one turn.
    Settled(Factors<f64>),
}

impl ExtraMoves {
    /// `None` if solving for them would cost too much.
    pub fn new(chain: &Chain, watch: &dyn Watch) -> Result<Option<Self>, AnalysisError> {
        if !chain.has_extra_moves() {
            return Ok(Some(Self::Never));
        }
        optional(Factors::new(&chain.within_turn(), WorkLimit::sparse(chain.edge_count()), watch).map(Self::Settled))
    }
}

pub(super) struct Flow<'a> {
    pub chain: &'a Chain,
    start: usize,
    finish: &'a [f64],
    extra_moves: &'a ExtraMoves,
    negligible: f64,
    turn: u64,
    /// The chance of beginning the next turn on each place, nothing outside `window`.
    chances: Vec<f64>,
    window: Range<usize>,
    /// The last turn's mean moves from each node over its total weight, nothing outside `moved`.
    moves: Vec<f64>,
    moved: Range<usize>,
    /// By the turn at whose end they are free.
    waiting: BTreeMap<u64, Skipping>,
    /// The chance of finishing after the turns so far.
    pub remaining: f64,
}

impl<'a> Flow<'a> {
    /// A token on `start` that must first miss `delay` turns.
    pub fn new(chain: &'a Chain, finish: &'a [f64], extra_moves: &'a ExtraMoves, start: usize, delay: u32) -> Self {
        let (chances, moves) = (vec![0.0; finish.len()], vec![0.0; finish.len()]);
        let waiting =
            BTreeMap::from([(delay.into(), Skipping { arrivals: vec![(start, 1.0)], will_finish: finish[start] })]);
        let negligible = NEGLIGIBLE * if finish[start] > 0.0 { finish[start] } else { 1.0 };
        let mut flow = Self {
            chain,
            start,
            finish,
            extra_moves,
            negligible,
            turn: 0,
            chances,
            window: 0..0,
            moves,
            moved: 0..0,
            waiting,
            remaining: 0.0,
        };
        flow.end_turn(0..0);
        flow
    }

    /// Plays one turn, and gives the chance of finishing on it. The edges followed are added to `work`.
    pub fn step(&mut self, work: &mut u64) -> f64 {
        self.moves[self.moved.clone()].fill(0.0);
        std::mem::swap(&mut self.moves, &mut self.chances);
        self.moved = self.window.clone();
        self.turn += 1;
        match self.extra_moves {
            ExtraMoves::Settled(factors) => {
                factors.solve_transposed(&mut self.moves);
                self.moved = 0..self.chain.nodes();
                *work += factors.size() as u64;
            }
            ExtraMoves::Never => self.moved.clone().for_each(|node| self.moves[node] /= self.chain.total(node)),
        }

        let (chain, chances, nodes) = (self.chain, &mut self.chances[..], self.chain.nodes());
        let (mut lowest, mut highest) = (nodes, 0);
        *work += self.moved.len() as u64 + 20;
        for node in self.moved.clone() {
            let share = self.moves[node];
            if share * chain.total(node) < self.negligible {
                continue;
            }
            *work += chain.row(node).0.len() as u64;
            for edge in chain.edges(node) {
                let chance = share * edge.weight;
                if edge.turns == 1 {
                    chances[edge.target] += chance;
                    (lowest, highest) =
                        (lowest.min(edge.target), highest.max(if edge.target < nodes { edge.target + 1 } else { 0 }));
                } else if edge.turns > 1 && edge.target < nodes {
                    let waiting = self.waiting.entry(self.turn + u64::from(edge.turns) - 1).or_default();
                    waiting.arrivals.push((edge.target, chance));
                    waiting.will_finish += chance * self.finish[edge.target];
                    *work += 10;
                }
            }
        }
        let won = self.chances[self.chain.won()];
        self.chances[nodes..].fill(0.0);
        *work += self.waiting.len() as u64;
        self.end_turn(lowest.min(highest)..highest);
        won
    }

    fn end_turn(&mut self, mut window: Range<usize>) {
        let freed = self.waiting.remove(&self.turn).unwrap_or_default().arrivals;
        for (node, chance) in freed.into_iter().filter(|&(node, _)| node < self.chain.nodes()) {
            self.chances[node] += chance;
            window = if window.is_empty() { node..node + 1 } else { window.start.min(node)..window.end.max(node + 1) };
        }
        let places = self.chances[window.clone()].iter().zip(&self.finish[window.clone()]);
        let on_board: f64 = places.map(|(chance, finish)| chance * finish).sum();
        self.remaining = on_board + self.waiting.values().map(|waiting| waiting.will_finish).sum::<f64>();
        self.window = window;
    }

    /// Adds `factor` times the last turn's moves from each node, over its total weight, to `sums`.
    pub fn add_moves(&self, sums: &mut [f64], factor: f64) {
        let moves = &self.moves[self.moved.clone()];
        sums[self.moved.clone()].iter_mut().zip(moves).for_each(|(sum, moves)| *sum += factor * moves);
    }

    /// How fast the longest games die out: in the long run, `remaining` falls by e to this power in a turn.
    ///
    /// It is an estimate, by inverse iteration: each solve gives the next moment of the length, and their ratios tend to
    /// its inverse. `None` if they do not settle, as when a game's length is bounded.
    pub fn decay_rate(&self, solver: &Solver<'_>) -> Option<f64> {
        const MAX_SOLVES: usize = 8;
        const SETTLED: f64 = 0.03;
        const TOLERANCE: f64 = 1e-6;
        if !self.chain.live[self.start] {
            return Some(0.0);
        }
        let (mut moments, mut last_ratio) = (self.finish.to_vec(), f64::INFINITY);
        for _ in 0..MAX_SOLVES {
            let next = accumulate(self.chain, &turn_costs(self.chain, &moments), solver, TOLERANCE).ok()?;
            let ratio = next[self.start] / moments[self.start];
            if (ratio - last_ratio).abs() < SETTLED * ratio {
                return Some(ratio.recip());
            }
            (moments, last_ratio) = (next.iter().map(|moment| moment / ratio).collect(), ratio);
        }
        None
    }
}
