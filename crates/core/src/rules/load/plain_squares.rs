//! The squares on which no rule can match, so that most landings need try none.

use super::Limits;
use crate::rules::game::Game;

/// The search may take one part in so many of loading's steps, and is not counted among them.
const SHARE_OF_STEPS: u64 = 20;

/// By square, from the lowest and as far as the budget goes.
pub(super) fn plain_squares(game: &Game, limits: &Limits) -> Vec<bool> {
    let (rules, mut steps) = (game.rules_tried(false), 0);
    let is_plain = |square| {
        steps += rules.len() as u64;
        (steps < limits.steps / SHARE_OF_STEPS)
            .then(|| !rules.iter().any(|&id| game.rule(id).may_match(square, &mut steps)))
    };
    game.board.squares().map_while(is_plain).collect()
}
