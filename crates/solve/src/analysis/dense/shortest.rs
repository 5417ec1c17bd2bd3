//! A game that is won on a given turn, found without listing the positions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dicerace_core::rules::{Cancelled, Game, Move, Position, State, Watch};
use rustc_hash::FxHashSet;

use crate::analysis::hint::FewestTurns;
use crate::analysis::profile::Profile;

/// Positions that may be tried, in about a tenth of a second.
const MAX_POSITIONS: usize = 300_000;

struct Visit {
    position: Position,
    turns: u64,
    /// The visit before, and the cell of the table that led from it, unless a turn was missed.
    came_from: (usize, Option<(State, usize)>),
}

/// Each move with the turns before it. The search is best first, by the turns that the winner would need alone.
pub(in crate::analysis) fn game_of_length(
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
