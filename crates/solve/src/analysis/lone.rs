//! The chain of a token with no rivals: a node for each state, and an edge for each move of its policy.

use dicerace_core::rules::{Game, Next, State};

use super::chain::{Builder, Chain, Label};
use super::policy::{Policy, PolicyMove};
use super::usage::Model;

/// The place in a vector of values to which a move leads a lone token.
#[inline(always)]
pub(super) fn lone_place(game: &Game, next: Next) -> usize {
    game.when_alone(next).place(game.state_count())
}

pub(super) struct Lone<'a> {
    policy: &'a Policy,
    pub chain: Chain,
}

impl<'a> Lone<'a> {
    pub fn new(game: &Game, policy: &'a Policy) -> Self {
        let edges = game.states().map(|state| policy.offers(game, state).cells().len()).sum();
        let mut builder = Builder::with_capacity(game.state_count(), edges);
        let mut labels = Vec::new();
        // Without skips and extra moves, the labels of a single choice depend on its weights alone.
        let mut by_distribution = vec![None; game.table().distributions().count()];
        for state in game.states() {
            let mut new_pattern = || {
                labels.clear();
                let label = |draw: PolicyMove| Label { weight: draw.weight, turns: draw.outcome.turns() };
                labels.extend(policy.draws(game, state).map(label));
                builder.pattern(&labels)
            };
            let mut offers = policy.offers(game, state);
            let pattern = match offers.next().filter(|_| offers.len() == 0 && !game.table().has_effects()) {
                Some(only) => *by_distribution[only.distribution.id].get_or_insert_with(new_pattern),
                None => new_pattern(),
            };
            builder.push(pattern, policy.offers(game, state).successors().map(|next| lone_place(game, next) as u32));
        }
        Self { policy, chain: builder.finish() }
    }
}

impl Model for Lone<'_> {
    fn chain(&self) -> &Chain {
        &self.chain
    }

    fn moves(&self, game: &Game, node: usize, visit: &mut dyn FnMut(State, PolicyMove, usize)) {
        let state = State::new(node);
        self.policy.draws(game, state).enumerate().for_each(|(edge, draw)| visit(state, draw, edge));
    }
}
