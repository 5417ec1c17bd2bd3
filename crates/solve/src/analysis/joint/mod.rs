//! The joint game of tokens that affect each other: a node for every position that the seats' policies can reach.

mod deadlocks;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use deadlocks::Deadlocks;
use dicerace_core::rules::{Game, Offers, Outcome, Position, State, Watch};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::chain::{Builder, Chain, Label, WON};
use super::error::AnalysisError;
use super::policy::{Draw, draws_at, draws_of};
use super::profile::Profile;
use super::space::{Nodes, PROBE_EDGES, Space};
use super::usage::Model;

/// The moves of some choices in one state, with those that end alike merged.
#[derive(Clone, Debug, Default)]
struct Branches {
    outcomes: Vec<(Outcome, u64)>,
    /// Each draw, and its place in `outcomes`.
    draws: Vec<(Draw, usize)>,
}

impl Branches {
    fn new(chosen: Offers<'_>) -> Self {
        Self::of(draws_of(chosen).collect())
    }

    fn of(mut draws: Vec<Draw>) -> Self {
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
    profile: &'a Profile,
    space: Space<'a>,
    /// By the cells of the choices, for those that were reached. With a deck they differ by position, and are not kept.
    branches: FxHashMap<Range<usize>, Branches>,
    keys: Vec<u64>,
    chain: Chain,
    pub start: u32,
}

/// Upper estimates of what solving a joint game takes.
pub(super) struct JointSize {
    positions: f64,
    edges: f64,
    bytes: f64,
}

impl JointSize {
    pub fn fits(&self, budget: u64) -> bool {
        self.bytes <= budget as f64 && self.edges < f64::from(u32::MAX / 2)
    }

    fn estimate(space: &Space<'_>, profile: &Profile, seats: usize) -> Self {
        // The most memory is in use while the seats' chances and the length are solved side by side.
        const VECTORS: usize = 5;
        const OTHER_BYTES: usize = 60;
        let sample = space.states.iter().step_by(space.states.len().div_ceil(1000));
        let branches = |&state: &State| {
            let counts =
                profile.policies.iter().map(|policy| Branches::new(policy.offers(space.game, state)).outcomes.len());
            counts.max().unwrap_or(1)
        };
        let edges_each = sample.clone().map(branches).sum::<usize>() as f64 / sample.len() as f64;
        let positions = space.encoding.positions();
        let bytes_each = 4.0 * edges_each + (8 * VECTORS * (seats + 1) + OTHER_BYTES) as f64;
        Self { positions, edges: positions * edges_each, bytes: positions * bytes_each }
    }
}

pub(super) fn space_of<'a>(game: &'a Game, profile: &Profile, opening: &Position) -> (Space<'a>, JointSize) {
    let space = Space::new(game, opening, |state| profile.outcomes(game, state), profile.is_alike());
    let size = JointSize::estimate(&space, profile, opening.tokens.len());
    (space, size)
}

impl<'a> Joint<'a> {
    /// Explores the game from `opening`, unless solving it would take more than `budget` bytes.
    pub fn new(
        game: &'a Game,
        profile: &'a Profile,
        opening: &Position,
        budget: u64,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let (space, size) = space_of(game, profile, opening);
        Self::explore(space, &size, profile, budget, watch)
    }

    pub fn explore(
        space: Space<'a>,
        size: &JointSize,
        profile: &'a Profile,
        budget: u64,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let (positions, bytes, fits) = (size.positions, size.bytes, size.fits(budget));
        let too_large = AnalysisError::TooLarge { positions, bytes, budget };
        if !space.encoding.has_keys() {
            return Err(too_large);
        }

        let mut nodes = Nodes::new(&space.encoding, 0);
        nodes.find_or_add(space.opening);
        let (mut builder, mut branches) = (Builder::default(), FxHashMap::default());
        let (mut labels, mut onward) = (Vec::new(), Vec::new());
        let (mut cursor, mut explored) = (space.cursor(space.opening), 0);
        while let Some(&key) = nodes.keys.get(explored) {
            cursor.go_to(key);
            let chosen = profile.chosen(space.game, &cursor.position);
            let dealt = chosen.clone().filter(|_| space.game.has_decks());
            let dealt = dealt.map_or(Ok(Vec::new()), |chosen| draws_at(space.game, &cursor.position, chosen))?;
            let mut follow = |outcome: Option<Outcome>, weight: u64| {
                let successor = cursor.successor(outcome);
                labels.push(Label { weight, turns: successor.turn_over.into() });
                onward.push(successor.key);
            };
            match chosen {
                None => follow(None, 1),
                Some(_) if space.game.has_decks() => {
                    let branches = Branches::of(dealt);
                    branches.outcomes.iter().for_each(|&(outcome, weight)| follow(Some(outcome), weight));
                }
                Some(chosen) => {
                    let branches = branches.entry(chosen.cells()).or_insert_with(|| Branches::new(chosen));
                    branches.outcomes.iter().for_each(|&(outcome, weight)| follow(Some(outcome), weight));
                }
            }

            let pattern = builder.pattern(&labels);
            labels.clear();
            builder.push(pattern, onward.drain(..).map(|key| key.map_or(WON, |key| nodes.find_or_add(key))));
            explored += 1;
            if !fits && (builder.edges() > PROBE_EDGES || nodes.keys.len() as f64 * bytes / positions > budget as f64) {
                return Err(too_large);
            }
            if explored % 8192 == 0 {
                watch.check("Listing positions", fits.then(|| explored as f64 / positions))?;
            }
        }
        let keys = { nodes }.keys;

        let rank = |(node, key): (usize, u64)| {
            let (tile, distance) = space.encoding.rank(key);
            (tile, distance, key, node as u32)
        };
        let mut ranked: Vec<_> = keys.into_par_iter().enumerate().map(rank).collect();
        ranked.par_sort_unstable();
        let (keys, order): (Vec<u64>, Vec<u32>) = ranked.into_iter().map(|(.., key, node)| (key, node)).unzip();
        builder.reorder(&order);
        let start = order.iter().position(|&node| node == 0).unwrap_or(0) as u32;
        Ok(Self { profile, space, branches, keys, chain: builder.finish(), start })
    }

    /// The mover's state and moves in a position that was explored, unless it misses its turn.
    fn branches_at(&self, position: &Position) -> Option<(State, Cow<'_, Branches>)> {
        let (game, chosen) = (self.space.game, self.profile.chosen(self.space.game, position)?);
        let branches = match self.branches.get(&chosen.cells()) {
            Some(branches) => Cow::Borrowed(branches),
            None => Cow::Owned(Branches::of(draws_at(game, position, chosen.clone()).ok()?)),
        };
        Some((chosen.state(), branches))
    }

    /// A node's position, which has the first seat to move wherever seats play alike.
    pub fn position(&self, node: usize) -> Position {
        self.space.cursor(self.keys[node]).position
    }
}

impl Model for Joint<'_> {
    fn chain(&self) -> &Chain {
        &self.chain
    }

    fn payoffs(&self) -> Vec<Vec<f64>> {
        let (game, mut cursor) = (self.space.game, self.space.cursor(self.space.opening));
        if !game.board().finishes_round() {
            return Vec::new();
        }
        let seats = cursor.position.tokens.len();
        let mut payoffs = vec![vec![0.0; self.keys.len()]; seats + 1];
        for node in (0..self.keys.len()).filter(|&node| self.chain.row(node).0.contains(&(self.chain.won() as u32))) {
            cursor.go_to(self.keys[node]);
            let branches = self.branches_at(&cursor.position);
            let outcomes = branches.as_ref().map(|(_, branches)| &branches.outcomes);
            for (place, edge) in self.chain.edges(node).enumerate() {
                if let Err(standings) = cursor.successor(outcomes.map(|outcomes| outcomes[place].0)).key {
                    standings
                        .winners()
                        .for_each(|seat| payoffs[seat.index()][node] += edge.weight * standings.share(seat));
                    payoffs[seats][node] += if standings.count() > 1 { edge.weight } else { 0.0 };
                }
            }
        }
        payoffs
    }

    fn moves(&self, game: &Game, node: usize, visit: &mut dyn FnMut(State, Draw, usize)) {
        let position = self.position(node);
        let Some((state, branches)) = self.branches_at(&position) else { return };
        for &(draw, edge) in &branches.draws {
            if !game.has_several_tokens() {
                visit(state, draw, edge);
            } else if let Some((state, cell)) =
                position.token_move_by(game, draw.outcome).and_then(|moved| game.cell_of(moved))
            {
                visit(state, Draw { cell, ..draw }, edge);
            }
        }
    }
}
