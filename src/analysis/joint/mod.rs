//! The joint game of tokens that affect each other: a node for every position that play can reach.

mod code;
mod deadlocks;

use std::collections::hash_map::Entry;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::code::Code;
use super::chain::{Builder, Chain, Label, WON};
use super::error::AnalysisError;
use super::model::Model;
use super::plan::{Draw, Plan, Plans};
use crate::rules::{Game, Outcome, Position, Watch};

pub(crate) use deadlocks::Deadlocks;

/// The estimate is only an upper bound, so a game that seems too large is explored this far before it is refused.
const PROBE_EDGES: usize = 1_000_000;

/// A plan's moves from one square, with those that end alike merged.
#[derive(Debug, Default)]
struct Branches {
    outcomes: Vec<(Outcome, u64)>,
    /// Each draw, and its place in `outcomes`.
    draws: Vec<(Draw, usize)>,
}

impl Branches {
    fn new(game: &Game, plan: &Plan, square: u32) -> Self {
        let mut draws: Vec<Draw> = plan.draws(game, square).collect();
        draws.sort_by_key(|draw| draw.outcome);
        let mut branches = Self::default();
        for alike in draws.chunk_by(|a, b| a.outcome == b.outcome) {
            branches.draws.extend(alike.iter().map(|&draw| (draw, branches.outcomes.len())));
            branches.outcomes.push((alike[0].outcome, alike.iter().map(|draw| draw.weight).sum()));
        }
        branches
    }
}

pub(super) struct Joint<'a> {
    plans: &'a Plans,
    code: Code,
    /// By plan and square, for those that were reached.
    branches: FxHashMap<(usize, u32), Branches>,
    keys: Vec<u64>,
    chain: Chain,
    pub start: u32,
}

impl<'a> Joint<'a> {
    /// Explores the game from `opening`, unless solving it would take more than `budget` bytes.
    pub fn new(
        game: &Game,
        plans: &'a Plans,
        opening: &Position,
        budget: u64,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let code = Code::new(game, plans, opening);
        let (positions, edges_each) = (code.positions(), code.mean_branches(game, plans));
        let bytes = positions * bytes_each(opening.seats(), edges_each);
        let too_large = AnalysisError::TooLarge { positions, bytes, budget };
        let fits = bytes <= budget as f64 && positions * edges_each < f64::from(u32::MAX / 2);
        if positions >= 2f64.powi(63) {
            return Err(too_large);
        }

        let first = code.key(opening, 0);
        let (mut keys, mut nodes) = (vec![first], FxHashMap::from_iter([(first, 0)]));
        let (mut builder, mut branches) = (Builder::default(), FxHashMap::default());
        let (mut position, mut next) = (opening.clone(), opening.clone());
        let (mut labels, mut onward) = (Vec::new(), Vec::new());
        let mut explored = 0;
        while let Some(&key) = keys.get(explored) {
            let seat = code.read(key, &mut position);
            let (plan, square) = (plans.of_seat[seat], position.tokens[0].square);
            let mut follow = |outcome: Option<Outcome>, weight: u64| {
                next.tokens.copy_from_slice(&position.tokens);
                next.mover = 0;
                let advance = next.advance(game, outcome);
                labels.push(Label { weight, turns: advance.turn_over.into() });
                onward.push((!advance.won).then(|| code.key(&next, seat)));
            };
            if position.miss(game).is_some() {
                follow(None, 1);
            } else {
                let branches = branches
                    .entry((plan, square))
                    .or_insert_with(|| Branches::new(game, &plans.distinct[plan], square));
                branches.outcomes.iter().for_each(|&(outcome, weight)| follow(Some(outcome), weight));
            }

            let pattern = builder.pattern(&labels);
            labels.clear();
            let node_of = |key: Option<u64>| match key.map(|key| nodes.entry(key)) {
                None => WON,
                Some(Entry::Occupied(known)) => *known.get(),
                Some(Entry::Vacant(new)) => {
                    keys.push(*new.key());
                    *new.insert(keys.len() as u32 - 1)
                }
            };
            builder.push(pattern, onward.drain(..).map(node_of));
            explored += 1;
            if !fits && (builder.edges() > PROBE_EDGES || keys.len() as f64 * bytes / positions > budget as f64) {
                return Err(too_large);
            }
            if explored % 8192 == 0 {
                watch.check("Listing positions", fits.then(|| explored as f64 / positions))?;
            }
        }
        drop(nodes);

        let rank = |(node, key): (usize, u64)| {
            let (tile, distance) = code.rank(key);
            (tile, distance, key, node as u32)
        };
        let mut ranked: Vec<_> = keys.into_par_iter().enumerate().map(rank).collect();
        ranked.par_sort_unstable();
        let (keys, order): (Vec<u64>, Vec<u32>) = ranked.into_iter().map(|(.., key, node)| (key, node)).unzip();
        builder.reorder(&order);
        let start = order.iter().position(|&node| node == 0).unwrap_or(0) as u32;
        Ok(Self { plans, code, branches, keys, chain: builder.finish(), start })
    }

    /// A node's tokens, the mover's first, and the mover's seat if the seats play differently.
    pub fn position(&self, node: usize) -> (Position, usize) {
        let mut position = self.code.blank();
        let seat = self.code.read(self.keys[node], &mut position);
        (position, seat)
    }
}

/// The most memory that one position takes, which is while the seats' chances and the length are solved side by side.
fn bytes_each(seats: usize, edges: f64) -> f64 {
    const VECTORS: usize = 5;
    const OTHER_BYTES: usize = 60;
    4.0 * edges + (8 * VECTORS * (seats + 1) + OTHER_BYTES) as f64
}

impl Model for Joint<'_> {
    fn chain(&self) -> &Chain {
        &self.chain
    }

    fn moves(&self, game: &Game, node: usize, visit: &mut dyn FnMut(u32, Draw, usize)) {
        let (position, seat) = self.position(node);
        let square = position.tokens[0].square;
        if position.miss(game).is_none() {
            self.branches[&(self.plans.of_seat[seat], square)]
                .draws
                .iter()
                .for_each(|&(draw, edge)| visit(square, draw, edge));
        }
    }
}
