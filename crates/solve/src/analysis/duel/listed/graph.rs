//! Every position that play can reach, with the choices that are still open in each.

use std::ops::Range;

use dicerace_core::rules::{Offers, Seat, Watch};
use rustc_hash::FxHashMap;

use super::choices::{Choices, FLIPS};
use crate::analysis::duel::contest::Contest;
use crate::analysis::error::AnalysisError;
use crate::analysis::policy::{PolicyMove, draws_at, draws_of};
use crate::analysis::space::{Nodes, PROBE_EDGES, Space};

/// The first two nodes are ends: a win that is worth 1, and one that is worth nothing.
pub(super) const WIN: usize = 0;
const RIVAL_WINS: usize = 1;
pub(in crate::analysis::duel) const OPENING: usize = 2;

/// What a position takes while it is solved, and what each of its choices does, beside 4 bytes an edge.
const BYTES_PER_NODE: usize = 100;
const BYTES_PER_CHOICE: usize = 8;

/// The target of a move after which this seat has won.
fn end(contest: &Contest<'_>, mover: Seat, winner: Seat) -> u32 {
    match contest.lineup.free {
        None if winner != mover => WIN as u32 | FLIPS,
        Some(free) if winner != free => RIVAL_WINS as u32,
        _ => WIN as u32,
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

        let (nodes, first_choices) = (Nodes::new(&space.encoding, OPENING), vec![0; OPENING + 1]);
        let mut graph = Self { nodes, first_choices, choices: Choices::default(), spare: budget };
        graph.nodes.find_or_add(space.opening);
        let (mut known_weights, mut weights) = (FxHashMap::<Vec<(u64, usize)>, u32>::default(), Vec::new());
        let (mut cursor, mut moves) = (space.cursor(space.opening), Vec::new());
        while let Some(&key) = graph.nodes.keys.get(graph.first_choices.len() - 1) {
            cursor.go_to(key);
            let (mover, offers) = (cursor.position.mover, cursor.position.needs(game).offers());
            let (policy, is_free) = (contest.policies[mover.index()], contest.is_free(mover));
            // A free seat has a choice for each offer. Any other, and a missed turn, has just one.
            for place in offers.as_ref().filter(|_| is_free).map_or(0..1, Offers::places) {
                let take = |offers| match is_free {
                    true => Offers::only(offers, place),
                    false => policy.taken_at(game, &cursor.position, offers),
                };
                let as_move = |draw: PolicyMove| (Some(draw.outcome), draw.weight);
                match offers.clone().map(take) {
                    None => moves.push((None, 1)),
                    Some(taken) if game.has_decks() => {
                        moves.extend(draws_at(game, &cursor.position, taken)?.into_iter().map(as_move));
                    }
                    Some(taken) => draws_of(taken).for_each(|draw| moves.push(as_move(draw))),
                }
                let mut total = 0;
                weights.clear();
                for (outcome, weight) in moves.drain(..) {
                    let successor = cursor.successor(outcome);
                    let flips = if successor.turn_over && contest.is_head_to_head() { FLIPS } else { 0 };
                    match successor.key {
                        Ok(key) => {
                            graph.choices.targets.push(graph.nodes.find_or_add(key) | flips);
                            weights.push((weight, 1));
                        }
                        // A tie is worth as much as drawing lots among the winners.
                        Err(standings) => {
                            graph.choices.targets.extend(standings.winners().map(|winner| end(contest, mover, winner)));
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
            }
            for outcome in offers.filter(|_| contest.may_deviate(mover)).into_iter().flat_map(Offers::outcomes) {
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
