//! Perfect play from a list of every position that can follow the opening, with all its edges.
//!
//! It takes any game and any rivals. A position's value is bounded from both sides, and the choices that are taken are
//! then shown to attain it.

mod bounds;
mod choices;
mod components;
mod graph;

use std::convert::Infallible;
use std::ops::Range;

use dicerace_core::rules::{Game, Position, Watch};
pub(super) use graph::OPENING;
use rayon::prelude::*;

use self::bounds::Bounds;
use self::components::components;
use self::graph::Graph;
use super::contest::{Contest, STALLS, TIE, best_choice};
use crate::analysis::error::AnalysisError;
use crate::analysis::space::{Cursor, Encoding, Nodes, Space};

/// Bounds further apart than this do not settle a position.
const MAX_GAP: f64 = 2e-10;
const MAX_REPAIRS: usize = 20;

/// The choices of the free seats, in every position that can follow the opening.
#[derive(Debug)]
pub(in crate::analysis) struct Listed {
    pub encoding: Encoding,
    pub nodes: Nodes,
    /// By node: the place of the choice among those offered.
    pub places: Vec<u32>,
    /// By node, and one more: where its choices begin in `chances`.
    first_choices: Vec<u32>,
    /// A free seat's chance of winning by each choice. Not a number where the bounds leave it open.
    chances: Vec<f64>,
}

impl Listed {
    pub fn solve(
        game: &Game,
        opening: &Position,
        contest: &Contest<'_>,
        budget: u64,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let space = Space::new(game, opening, |state| game.table().offers(state).outcomes(), contest.is_head_to_head());
        let mut graph = Graph::explore(&space, contest, budget, watch)?;
        let (min_value, everywhere) = (if contest.is_head_to_head() { -1.0 } else { 0.0 }, OPENING..graph.len());
        let best = Bounds::new(&graph, &|node| graph.choices_of(node), everywhere.clone(), min_value, &space, watch)?;

        let worths = |graph: &Graph, bounds: &Bounds| {
            let settled =
                |[low, high]: [f64; 2]| if high - low <= 2.0 * MAX_GAP { low.midpoint(high) } else { f64::NAN };
            Vec::from_iter((0..graph.choices.len()).map(|choice| settled(graph.choices.worth(choice, &bounds.of))))
        };
        let attained_by = |graph: &Graph, chosen: &[u32], roots, min_value| {
            Bounds::new(graph, &|node| only(chosen[node]), roots, min_value, &space, watch)
        };
        // Circles are rare, so the choices are evaluated while those are sought.
        let first_chosen = choose(&graph, &space, contest, &best);
        let mut chosen = first_chosen.clone();
        let (mut attained, (is_always_won, mut chances)) = rayon::join(
            || attained_by(&graph, &first_chosen, OPENING..OPENING + 1, min_value),
            || (break_circles(&graph, &best, &mut chosen), worths(&graph, &best)),
        );
        if chosen != first_chosen {
            attained = attained_by(&graph, &chosen, OPENING..OPENING + 1, min_value);
        }
        let ([low, high], [attained_low, attained_high]) = (best.of[OPENING], attained?.of[OPENING]);
        if high.max(attained_high) - low.min(attained_low) > 2.0 * MAX_GAP {
            return Err(STALLS);
        }

        if contest.is_head_to_head() {
            // The values are differences of the two chances, whose sum is the chance that someone wins.
            let mut sums = Vec::new();
            if !is_always_won {
                graph.forget_sides();
                sums = worths(&graph, &attained_by(&graph, &chosen, everywhere, 0.0)?);
            }
            let sums = sums.into_iter().chain(std::iter::repeat(1.0));
            chances.iter_mut().zip(sums).for_each(|(chance, sum)| *chance = chance.midpoint(sum));
        }
        let places = chosen.iter().zip(&graph.first_choices).map(|(choice, first)| choice - first).collect();
        Ok(Self { encoding: space.encoding, nodes: graph.nodes, places, first_choices: graph.first_choices, chances })
    }

    /// The position must be one that can follow the opening.
    #[inline]
    fn node(&self, position: &Position) -> usize {
        self.nodes.find(self.encoding.key(position)).expect("every position that can follow was listed")
    }

    /// The place of the mover's choice among its offers.
    #[inline]
    pub fn place(&self, position: &Position) -> usize {
        self.places[self.node(position)] as usize
    }

    pub fn chances_at(&self, node: usize) -> &[f64] {
        &self.chances[self.first_choices[node] as usize..self.first_choices[node + 1] as usize]
    }

    /// The mover's chance by each choice, if it is a free seat.
    pub fn chances(&self, position: &Position) -> &[f64] {
        self.chances_at(self.node(position))
    }

    /// Whether a position can follow the opening.
    pub fn covers(&self, position: &Position) -> bool {
        let (key, mut known) = (self.encoding.key(position), self.encoding.blank());
        // A token that the encoding has no digit for can give another position's key.
        self.nodes.find(key).is_some() && position.tokens.len() == known.tokens.len() && {
            self.encoding.read_tokens(key, &mut known);
            (0..known.tokens.len()).all(|turns| {
                let (token, known) = (position[position.seat_after(turns)], known[known.seat_after(turns)]);
                token == known || token.ending.is_some() && token.ending == known.ending
            })
        }
    }

    pub fn bytes(&self) -> u64 {
        (self.nodes.bytes() + 4 * (self.places.len() + self.first_choices.capacity()) + 8 * self.chances.len()) as u64
    }
}

fn only(choice: u32) -> Range<usize> {
    choice as usize..choice as usize + 1
}

/// By node: its [`best_choice`].
fn choose(graph: &Graph, space: &Space<'_>, contest: &Contest<'_>, best: &Bounds) -> Vec<u32> {
    let at_node = |cursor: &mut Cursor<'_>, node: usize| {
        let choices = graph.choices_of(node);
        (choices.len() > 1).then(|| cursor.go_to(graph.nodes.keys[node]))?;
        let offers = cursor.position.needs(space.game).offers()?;
        let fastest = || contest.policies[cursor.position.mover.index()].taken_at(space.game, &cursor.position, offers);
        let [low, high] = best.of[node];
        // Where the bounds stay apart, only the lower ones are known to be attainable.
        let side = |[low_worth, high_worth]: [f64; 2]| {
            if high - low > MAX_GAP { low_worth } else { (low_worth + high_worth) / 2.0 }
        };
        let worth = |choice| side(graph.choices.worth(choice, &best.of));
        Some(best_choice(choices.clone(), worth, || choices.start + fastest().places().start))
    };
    let choice = |cursor: &mut Cursor<'_>, node| at_node(cursor, node).unwrap_or(graph.choices_of(node).start) as u32;
    (0..graph.len()).into_par_iter().with_min_len(4096).map_init(|| space.cursor(space.opening), choice).collect()
}

/// Tied choices may lead round for ever in positions that are worth something. Those are given ones that make progress.
/// True if someone then wins from every position.
fn break_circles(graph: &Graph, best: &Bounds, chosen: &mut [u32]) -> bool {
    for _ in 0..MAX_REPAIRS {
        let (mut circling, mut is_always_won) = (Vec::new(), true);
        let only_chosen = |node: usize| only(chosen[node]);
        let Ok(()) = components::<Infallible>(graph, &only_chosen, OPENING..graph.len(), |component, is_live| {
            let is_wasted = |&node: &usize| !is_live && best.of[node][0] > TIE && chosen[node] != best.raised_by[node];
            circling.extend(component.iter().map(|&node| node as usize).filter(is_wasted));
            is_always_won &= is_live;
            Ok(())
        });
        if circling.is_empty() {
            return is_always_won;
        }
        circling.into_iter().for_each(|node| chosen[node] = best.raised_by[node]);
    }
    false
}
