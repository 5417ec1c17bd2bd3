//! Every position that play can reach, with the choices that are still open in each.

use std::ops::Range;

use dicerace_core::rules::{Offers, Outcome, Seat, Watch};
use rustc_hash::FxHashMap;

use super::choices::{Choices, FLIPS};
use crate::analysis::error::AnalysisError;
use crate::analysis::policy::{Policy, draws_at, draws_of};
use crate::analysis::space::{Nodes, PROBE_EDGES, Space};

/// The first two nodes are ends: a win that is worth 1, and one that is worth nothing.
pub(super) const WIN: usize = 0;
const RIVAL_WINS: usize = 1;
pub(in crate::analysis) const OPENING: usize = 2;

/// What a position takes while it is solved, and what each of its choices does, beside 4 bytes an edge.
const BYTES_PER_NODE: usize = 100;
const BYTES_PER_CHOICE: usize = 8;

/// Who chooses freely, and how the others do.
pub(in crate::analysis) struct Contest<'a> {
    pub free: Option<Seat>,
    /// By seat. A free seat's is `fastest`, which settles its ties.
    pub policies: Vec<&'a Policy>,
    /// By seat: whether it is only taken to follow its policy, so that the game may go where that never would.
    pub may_deviate: Vec<bool>,
}

impl Contest<'_> {
    pub fn is_head_to_head(&self) -> bool {
        self.free.is_none()
    }

    fn is_free(&self, seat: Seat) -> bool {
        self.free.is_none_or(|free| free == seat)
    }

    /// The target of a move after which this seat has won.
    fn end(&self, mover: Seat, winner: Seat) -> u32 {
        match self.free {
            None if winner != mover => WIN as u32 | FLIPS,
            Some(free) if winner != free => RIVAL_WINS as u32,
            _ => WIN as u32,
        }
    }
}

pub(super) struct Graph {
    pub nodes: Nodes,
    /// By node, and one more. Where a seat's strategy is fixed, it has one choice.
    pub first_choices: Vec<u32>,
    pub choices: Choices,
    /// The bytes of the budget that are left.
    pub spare: u64,
}

impl Graph {
    pub fn explore(
        space: &Space<'_>,
        contest: &Contest<'_>,
        budget: u64,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let (game, positions) = (space.game, space.encoding.positions());
        let edges_each = game.table().len() as f64 / game.state_count() as f64;
        let bytes = positions * ((BYTES_PER_NODE + 2 * BYTES_PER_CHOICE) as f64 + 4.0 * edges_each);
        let too_large = AnalysisError::TooLarge { positions, bytes, budget };
        if !space.encoding.has_keys() {
            return Err(too_large);
        }

        let mut graph = Self {
            nodes: Nodes::new(&space.encoding, OPENING),
            first_choices: vec![0; OPENING + 1],
            choices: Choices::default(),
            spare: budget,
        };
        graph.nodes.find_or_add(space.opening);
        let (mut known_weights, mut weights) = (FxHashMap::<Vec<(u64, usize)>, u32>::default(), Vec::new());
        let mut cursor = space.cursor(space.opening);
        while let Some(&key) = graph.nodes.keys.get(graph.first_choices.len() - 1) {
            cursor.go_to(key);
            let (mover, offers) = (cursor.position.mover, cursor.position.needs(game).offers());
            let policy = contest.policies[mover.index()];
            let taken = offers.clone().filter(|_| !contest.is_free(mover));
            let taken = taken.map(|offers| policy.taken_at(game, &cursor.position, offers));
            // With a deck, each choice has weights of its own.
            let mut dealt = Vec::new();
            if let Some(offers) = offers.clone().filter(|_| game.has_decks()) {
                let each = offers.places().filter(|_| taken.is_none()).map(|place| offers.clone().only(place));
                for choice in each.chain(taken.clone()) {
                    dealt.push(draws_at(game, &cursor.position, choice)?);
                }
            }
            let mut add_choice = |moves: &mut dyn Iterator<Item = (Option<Outcome>, u64)>| {
                let mut total = 0;
                weights.clear();
                for (outcome, weight) in moves {
                    let successor = cursor.successor(outcome);
                    let flips = if successor.turn_over && contest.is_head_to_head() { FLIPS } else { 0 };
                    match successor.key {
                        Ok(key) => {
                            graph.choices.targets.push(graph.nodes.find_or_add(key) | flips);
                            weights.push((weight, 1));
                        }
                        // A tie is worth as much as drawing lots among the winners.
                        Err(standings) => {
                            graph.choices.targets.extend(standings.winners().map(|winner| contest.end(mover, winner)));
                            weights.extend(standings.winners().map(|_| (weight, standings.count())));
                        }
                    }
                    total += weight;
                }
                let chances = known_weights.get(&weights).copied().unwrap_or_else(|| {
                    let chance = |&(weight, lots): &(u64, usize)| weight as f64 / total as f64 / lots as f64;
                    graph.choices.chances.push(weights.iter().map(chance).collect());
                    *known_weights.entry(weights.clone()).or_insert(graph.choices.chances.len() as u32 - 1)
                });
                graph.choices.end_choice(chances);
            };
            match (offers.clone(), taken) {
                (None, _) => add_choice(&mut [(None, 1)].into_iter()),
                _ if game.has_decks() => {
                    dealt
                        .iter()
                        .for_each(|draws| add_choice(&mut draws.iter().map(|draw| (Some(draw.outcome), draw.weight))));
                }
                (Some(offers), None) => offers.for_each(|offer| {
                    add_choice(&mut offer.outcomes().map(|(weight, outcome)| (Some(outcome), weight)))
                }),
                (_, Some(taken)) => add_choice(&mut draws_of(taken).map(|draw| (Some(draw.outcome), draw.weight))),
            }
            for outcome in offers.filter(|_| contest.may_deviate[mover.index()]).into_iter().flat_map(Offers::outcomes)
            {
                if cursor.position.is_possible(game, outcome)
                    && let Ok(key) = cursor.successor(Some(outcome)).key
                {
                    graph.nodes.find_or_add(key);
                }
            }
            graph.first_choices.push(graph.choices.len() as u32);

            let used =
                graph.len() * BYTES_PER_NODE + graph.choices.len() * BYTES_PER_CHOICE + graph.choices.targets.len() * 4;
            let is_past_probe = bytes > budget as f64 && graph.choices.targets.len() > PROBE_EDGES;
            if is_past_probe || used as u64 > budget || graph.choices.targets.len() >= FLIPS as usize {
                return Err(too_large);
            }
            graph.spare = budget - used as u64;
            if graph.first_choices.len().is_multiple_of(8192) {
                watch.check("Listing positions", Some(graph.first_choices.len() as f64 / positions))?;
            }
        }
        Ok(graph)
    }

    pub fn len(&self) -> usize {
        self.nodes.keys.len()
    }

    #[inline]
    pub fn choices_of(&self, node: usize) -> Range<usize> {
        self.first_choices[node] as usize..self.first_choices[node + 1] as usize
    }

    /// Makes every win worth 1 to every seat, so that a position's value is the chance that someone wins.
    pub fn forget_sides(&mut self) {
        self.choices.targets.iter_mut().for_each(|target| *target &= !FLIPS);
    }
}
