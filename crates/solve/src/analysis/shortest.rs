//! The shortest ways to win: a lone token's from every state, and a whole game's with or without a list of positions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dicerace_core::rules::{Cancelled, Game, Move, Next, Offer, Position, State, Watch};
use rustc_hash::FxHashSet;

use super::lone::lone_place;
use super::profile::Profile;
use super::usage::Model;

/// By place: the fewest turns in which any choices and throws bring a lone token to the goal.
#[derive(Debug)]
pub(super) struct FewestTurns(Vec<Option<u64>>);

impl FewestTurns {
    /// Dijkstra's search, backwards from the goal.
    pub fn find(game: &Game, watch: &dyn Watch) -> Result<Self, Cancelled> {
        const STAGE: &str = "Finding the shortest way";
        let mut edges = Vec::new();
        for state in game.states() {
            let outcomes = game.table().offers(state).outcomes();
            edges.extend(outcomes.map(|to| (lone_place(game, to.next) as u32, state.index() as u32, to.turns())));
        }
        watch.check(STAGE, None)?;
        edges.sort_unstable();
        watch.check(STAGE, None)?;

        let mut fewest = vec![None; game.state_count() + 2];
        let mut frontier = BinaryHeap::from([Reverse((0, lone_place(game, Next::WON) as u32))]);
        while let Some(Reverse((turns, place))) = frontier.pop() {
            if fewest[place as usize].is_none() {
                fewest[place as usize] = Some(turns);
                let arrivals = &edges[edges.partition_point(|edge| edge.0 < place)..];
                let open =
                    arrivals.iter().take_while(|edge| edge.0 == place).filter(|edge| fewest[edge.1 as usize].is_none());
                frontier.extend(open.map(|&(_, from, more)| Reverse((turns + u64::from(more), from))));
            }
        }
        Ok(Self(fewest))
    }

    pub fn from(&self, state: State) -> Option<u64> {
        self.0[state.index()]
    }

    pub fn after(&self, game: &Game, offer: Offer<'_>) -> Option<u64> {
        let turns =
            offer.outcomes().filter_map(|(_, to)| Some(self.0[lone_place(game, to.next)]? + u64::from(to.turns())));
        turns.min()
    }
}

/// The win with the fewest turns and then the fewest moves: its turns, and each move with the turns before it.
pub(super) fn shortest(model: &dyn Model, game: &Game, start: usize) -> Option<(u64, Vec<(u64, Move)>)> {
    let chain = model.chain();
    let mut best = vec![(u64::MAX, 0u32); chain.live.len()];
    let mut came_by = vec![(0u32, 0u32); chain.live.len()];
    best[start] = (0, 0);
    let mut frontier = BinaryHeap::from([Reverse((best[start], start))]);
    loop {
        let Reverse((cost, node)) = frontier.pop()?;
        if node == chain.won() {
            break;
        }
        if cost > best[node] || !chain.live[node] {
            continue;
        }
        for (index, edge) in (0..).zip(chain.edges(node)) {
            let onward = (cost.0 + u64::from(edge.turns), cost.1 + 1);
            if onward < best[edge.target] {
                (best[edge.target], came_by[edge.target]) = (onward, (node as u32, index));
                frontier.push(Reverse((onward, edge.target)));
            }
        }
    }

    let mut moves = Vec::new();
    let mut place = chain.won();
    while place != start {
        let (node, taken) = (came_by[place].0 as usize, came_by[place].1 as usize);
        let mut moved = None;
        model.moves(game, node, &mut |state, draw, edge| {
            if edge == taken {
                moved = moved.take().or_else(|| game.explain_cell(state, draw.cell));
            }
        });
        moves.extend(moved.map(|moved| (best[node].0, moved)));
        place = node;
    }
    moves.reverse();
    Some((best[chain.won()].0, moves))
}

/// Positions that may be tried, in about a tenth of a second.
const MAX_POSITIONS: usize = 300_000;

struct Visit {
    position: Position,
    turns: u64,
    /// The visit before, and the cell of the table that led from it, unless a turn was missed.
    came_from: (usize, Option<(State, usize)>),
}

/// A game that is won on a given turn, as each move with the turns before it. It needs no list of positions: the search
/// is best first, by the turns that the winner would need alone.
pub(super) fn game_of_length(
    game: &Game,
    profile: &Profile,
    opening: &Position,
    length: u64,
    watch: &dyn Watch,
) -> Result<Option<Vec<(u64, Move)>>, Cancelled> {
    let (fewest, seats) = (FewestTurns::find(game, watch)?, opening.tokens.len() as u64);
    let winner = opening.seat_after(((length - 1) % seats) as usize);
    let shortfall = |position: &Position, turns: u64| {
        let needed = fewest.from(position[winner].state).unwrap_or(length) + u64::from(position[winner].skip);
        needed.saturating_sub((length - turns).div_ceil(seats))
    };
    let mut visits = vec![Visit { position: opening.clone(), turns: 0, came_from: (0, None) }];
    let (mut frontier, mut known) = (BinaryHeap::from([(Reverse(0), 0, Reverse(0))]), FxHashSet::default());
    while let Some((.., Reverse(visit))) = frontier.pop().filter(|_| visits.len() < MAX_POSITIONS) {
        let (position, turns) = (visits[visit].position.clone(), visits[visit].turns);
        let state = position[position.mover].state;
        let cells = profile.chosen(game, &position).map_or(vec![None], |chosen| chosen.cells().map(Some).collect());
        for cell in cells {
            let mut next = position.clone();
            let advance = next.advance(game, cell.map(|cell| game.table().outcome(cell)));
            let (turns, came_from) = (turns + u64::from(advance.turn_over), (visit, cell.map(|cell| (state, cell))));
            if advance.won {
                return Ok(Some(moves_to(game, &visits, came_from)));
            } else if turns < length && known.insert((next.clone(), turns)) {
                frontier.push((Reverse(shortfall(&next, turns)), turns, Reverse(visits.len())));
                visits.push(Visit { position: next, turns, came_from });
            }
        }
    }
    Ok(None)
}

fn moves_to(game: &Game, visits: &[Visit], last: (usize, Option<(State, usize)>)) -> Vec<(u64, Move)> {
    let steps = std::iter::successors(Some(last), |&(visit, _)| (visit > 0).then(|| visits[visit].came_from));
    let explained = |(visit, cell): (usize, Option<(State, usize)>)| {
        Some((visits[visit].turns, cell.and_then(|(state, cell)| game.explain_cell(state, cell))?))
    };
    let mut moves = Vec::from_iter(steps.filter_map(explained));
    moves.reverse();
    moves
}
