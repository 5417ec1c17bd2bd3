//! All that one step can come to: each action, each of its throws, and each token that the throw lets move.

use dicerace_core::rules::{Advance, Game, Position};

/// What a branch is the last of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ends {
    Nothing,
    Throw,
    /// The last branch of an action also ends its last throw.
    Action,
}

pub(super) struct Branch<'a> {
    pub next: &'a Position,
    pub advance: Advance,
    /// The chance of its throw.
    pub chance: f64,
    pub ends: Ends,
}

/// Room to try moves in, so that walking allocates nothing.
pub(super) struct BranchWalker {
    thrown: Position,
    moved: Position,
}

impl BranchWalker {
    pub fn new(like: &Position) -> Self {
        Self { thrown: like.clone(), moved: like.clone() }
    }

    /// Visits the branches in the order in which they are offered, until `visit` gives `None`. Where a throw is already
    /// open, each token's move counts as an action.
    pub fn walk(
        &mut self,
        game: &Game,
        position: &Position,
        mut visit: impl FnMut(Branch<'_>) -> Option<()>,
    ) -> Option<()> {
        let Self { thrown, moved } = self;
        let Some(offers) = position.needs(game).offers() else {
            moved.copy_from(position);
            let advance = moved.advance(game, None);
            return visit(Branch { next: moved, advance, chance: 1.0, ends: Ends::Action });
        };
        for offer in offers {
            for (throw, (weight, outcome)) in offer.outcomes().enumerate() {
                let chance = weight as f64 / offer.distribution.total as f64;
                let ends = if throw + 1 == offer.cells().len() { Ends::Action } else { Ends::Throw };
                thrown.copy_from(position);
                let advance = thrown.advance(game, Some(outcome));
                let moves = thrown.token_moves().len();
                if moves == 0 {
                    visit(Branch { next: thrown, advance, chance, ends })?;
                    continue;
                }
                for (place, pick) in thrown.offers(game).enumerate() {
                    moved.copy_from(thrown);
                    let advance = moved.advance(game, Some(pick.outcome(0)));
                    let ends = if place + 1 == moves { ends } else { Ends::Nothing };
                    visit(Branch { next: moved, advance, chance, ends })?;
                }
            }
        }
        Some(())
    }
}
