//! The joint game of tokens that affect each other: a node for every position that the seats' policies can reach.

use std::borrow::Cow;
use std::ops::Range;

use dicerace_core::rules::{Game, Outcome, Position, State, Watch};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::chain::{Builder, Chain, Label, WON};
use super::error::AnalysisError;
use super::policy::{PolicyMove, draws_at, draws_of};
use super::profile::Profile;
use super::space::{Nodes, PROBE_EDGES, Space};
use super::usage::Model;

/// The moves of some choices in one state, with those that end alike merged.
#[derive(Clone, Debug, Default)]
struct Branches {
    outcomes: Vec<(Outcome, u64)>,
    /// Each draw, and its place in `outcomes`.
    draws: Vec<(PolicyMove, usize)>,
}

impl Branches {
    fn new(draws: impl IntoIterator<Item = PolicyMove>) -> Self {
        let mut draws = Vec::from_iter(draws);
        draws.sort_by_key(|draw| draw.outcome);
        let mut branches = Self::default();
        for alike in draws.chunk_by(|a, b| a.outcome == b.outcome) {
            branches.draws.extend(alike.iter().map(|&draw| (draw, branches.outcomes.len())));
            branches.outcomes.push((alike[0].outcome, alike.iter().map(|draw| draw.weight).sum()));
        }
        branches
    }
}

/// A joint game before any of its positions are listed.
pub(super) struct JointGame<'a> {
    pub space: Space<'a>,
    pub profile: &'a Profile,
    pub opening: &'a Position,
    /// Upper estimates of what its list has, and of the memory that solving that takes.
    edges: f64,
    pub bytes: f64,
}

pub(super) struct JointChain<'a> {
    joint: &'a JointGame<'a>,
    /// By the cells of the choices, for those that were reached. With a deck they differ by position, and are not kept.
    branches: FxHashMap<Range<usize>, Branches>,
    /// By node.
    pub keys: Vec<u64>,
    pub chain: Chain,
    pub start: u32,
}

impl<'a> JointGame<'a> {
    pub fn new(game: &'a Game, profile: &'a Profile, opening: &'a Position) -> Self {
        // The most memory is in use while the seats' chances and the length are solved side by side.
        const VECTORS: usize = 5;
        const OTHER_BYTES: usize = 60;
        let space = Space::new(game, opening, |state| profile.outcomes(game, state), profile.is_alike());
        let sample = space.states.iter().step_by(space.states.len().div_ceil(1000));
        let branches = |&state: &State| {
            let counts = profile.policies.iter().map(|policy| Branches::new(policy.draws(game, state)).outcomes.len());
            counts.max().unwrap_or(1)
        };
        let edges_each = sample.clone().map(branches).sum::<usize>() as f64 / sample.len() as f64;
        let bytes_each = 4.0 * edges_each + (8 * VECTORS * (opening.tokens.len() + 1) + OTHER_BYTES) as f64;
        let positions = space.encoding.positions();
        Self { space, profile, opening, edges: positions * edges_each, bytes: positions * bytes_each }
    }

    pub fn surely_fits(&self, budget: u64) -> bool {
        self.bytes <= budget as f64 && self.edges < f64::from(u32::MAX / 2)
    }

    /// Explores the game from its opening, unless solving it would take more than `budget` bytes.
    pub fn list(&self, budget: u64, watch: &dyn Watch) -> Result<JointChain<'_>, AnalysisError> {
        let Self { ref space, profile, bytes, .. } = *self;
        let (game, positions, fits) = (space.game, space.encoding.positions(), self.surely_fits(budget));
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
            let with_cards;
            let outcomes = match profile.chosen(game, &cursor.position) {
                None => None,
                Some(chosen) if game.has_decks() => {
                    with_cards = Branches::new(draws_at(game, &cursor.position, chosen)?);
                    Some(&with_cards.outcomes)
                }
                Some(chosen) => {
                    Some(&branches.entry(chosen.cells()).or_insert_with(|| Branches::new(draws_of(chosen))).outcomes)
                }
            };
            let mut follow = |outcome: Option<Outcome>, weight: u64| {
                let successor = cursor.successor(outcome);
                labels.push(Label { weight, turns: successor.turn_over.into() });
                onward.push(successor.key);
            };
            match outcomes {
                None => follow(None, 1),
                Some(outcomes) => outcomes.iter().for_each(|&(outcome, weight)| follow(Some(outcome), weight)),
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
        Ok(JointChain { joint: self, branches, keys, chain: builder.finish(), start })
    }
}

impl JointChain<'_> {
    /// The mover's state and moves in a position that was explored, unless it misses its turn.
    fn branches_at(&self, position: &Position) -> Option<(State, Cow<'_, Branches>)> {
        let game = self.joint.space.game;
        let chosen = self.joint.profile.chosen(game, position)?;
        let branches = match self.branches.get(&chosen.cells()) {
            Some(branches) => Cow::Borrowed(branches),
            None => Cow::Owned(Branches::new(draws_at(game, position, chosen.clone()).ok()?)),
        };
        Some((chosen.state(), branches))
    }

    /// A node's position, which has the first seat to move wherever seats play alike.
    pub fn position(&self, node: usize) -> Position {
        self.joint.space.cursor(self.keys[node]).position
    }
}

impl Model for JointChain<'_> {
    fn chain(&self) -> &Chain {
        &self.chain
    }

    fn payoffs(&self) -> Vec<Vec<f64>> {
        let space = &self.joint.space;
        let (game, mut cursor) = (space.game, space.cursor(space.opening));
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
                    for seat in standings.winners() {
                        payoffs[seat.index()][node] += edge.weight * standings.share(seat);
                    }
                    payoffs[seats][node] += if standings.count() > 1 { edge.weight } else { 0.0 };
                }
            }
        }
        payoffs
    }

    fn moves(&self, game: &Game, node: usize, visit: &mut dyn FnMut(State, PolicyMove, usize)) {
        let position = self.position(node);
        let Some((state, branches)) = self.branches_at(&position) else { return };
        for &(draw, edge) in &branches.draws {
            if !game.has_several_tokens() {
                visit(state, draw, edge);
            } else if let Some((state, cell)) =
                position.token_move_by(game, draw.outcome).and_then(|moved| game.cell_of(moved))
            {
                visit(state, PolicyMove { cell, ..draw }, edge);
            }
        }
    }
}
