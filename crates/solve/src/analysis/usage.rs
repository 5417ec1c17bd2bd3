//! Reading a chain's edges as the game's moves: to count landings, and how often rules apply.

use std::collections::BTreeMap;

use dicerace_core::rules::{Game, Move, Square, State};

use super::chain::Chain;
use super::policy::{Policy, PolicyMove};
use super::rounds::Visits;

/// A chain that knows which moves its edges stand for.
pub(super) trait Model {
    fn chain(&self) -> &Chain;

    /// Where seats can tie: for each seat and node, the weight of the edges that end the game times the seat's share of
    /// the win, and then the weight of those that end it in a tie. Otherwise nothing, since the last to move wins.
    fn payoffs(&self) -> Vec<Vec<f64>> {
        Vec::new()
    }

    /// Tells `visit` of each move from a node: the mover's state, the move, and the place of its edge in the node's row.
    fn moves(&self, game: &Game, node: usize, visit: &mut dyn FnMut(State, PolicyMove, usize));
}

/// Means over the games that someone wins.
#[derive(Clone, Debug)]
pub(super) struct MeanCounts {
    pub landings: Vec<(Square, f64)>,
    /// By rule.
    pub rules: Vec<f64>,
}

/// How often each move of the table is made in a game, over the games that someone wins.
pub(super) struct MoveCounts(Vec<f64>);

impl MoveCounts {
    pub fn new(game: &Game) -> Self {
        Self(vec![0.0; game.table().len()])
    }

    /// `finish` is each place's chance of finishing, and `someone_wins` the whole game's.
    pub fn add(&mut self, model: &dyn Model, game: &Game, visits: &Visits, finish: &[f64], someone_wins: f64) {
        for (node, (rival_wins, own_win)) in visits.rival_wins.iter().zip(&visits.own_win).enumerate() {
            if rival_wins + own_win > 0.0 {
                let (targets, _) = model.chain().row(node);
                model.moves(game, node, &mut |_, draw, edge| {
                    self.0[draw.cell] +=
                        draw.weight as f64 * (rival_wins + own_win * finish[targets[edge] as usize]) / someone_wins;
                });
            }
        }
    }

    /// Adds this many moves from a state, in a game that is always won.
    pub fn add_moves(&mut self, game: &Game, policy: &Policy, state: State, moves: f64) {
        let each = moves / policy.total_weight(game, state) as f64;
        policy.draws(game, state).for_each(|draw| self.0[draw.cell] += draw.weight as f64 * each);
    }

    pub fn tally(&self, game: &Game) -> MeanCounts {
        let board = game.board();
        let mut landings: Vec<(Square, f64)> =
            board.squares().chain([board.goal()]).map(|square| (square, 0.0)).collect();
        let mut past_goal = BTreeMap::new();
        let mut rules = vec![0.0; game.rules().len()];
        let mut count = |moved: &Move, times: f64| {
            match moved.first_landing() {
                Some(square) if board.contains(square) => landings[board.index(square) as usize].1 += times,
                Some(square) if times > 0.0 => *past_goal.entry(square).or_insert(0.0) += times,
                _ => {}
            }
            moved.rules().for_each(|rule| rules[rule.index()] += times);
        };
        // A cell that leads to a question has no move: the cells after the answer count all of it.
        for state in game.states().filter(|&state| self.0[game.table().cells(state)].iter().any(|&times| times > 0.0)) {
            game.visit_moves(state, |cell, moved| count(moved, self.0[cell].max(0.0)));
        }
        landings.extend(past_goal);
        MeanCounts { landings, rules }
    }
}
