//! Working out what the rules say of single squares, which moves then read.

use super::budget::{Limits, LoadBudget, LoadStop};
use crate::rules::{Board, Expr, Game, Occupied, Packed, Rule, Scope, Seat, Square, Values};

/// Finding plain squares may take a twentieth of loading's steps, and is not counted among them.
const SHARE_OF_STEPS: u64 = 20;

pub(super) fn try_every_square(game: &mut Game, budget: &mut LoadBudget<'_>) -> Result<(), LoadStop> {
    game.holding = holding_squares(&game.board, &game.rules);
    game.states.each_turn = each_turn(game, budget)?;
    find_safe_squares(game, budget)?;
    budget.end_stage()
}

fn holding_squares(board: &Board, rules: &[Rule]) -> Vec<bool> {
    let mut holding = Vec::new();
    let squares = rules.iter().filter(|rule| rule.hold).flat_map(|rule| rule.on.iter().flatten());
    for &square in squares {
        holding.resize(board.size() as usize, false);
        // The game has ended on the goal, so nothing is held there.
        if board.can_move_from(square) {
            holding[board.index(square) as usize] = true;
        }
    }
    holding
}

/// Lists the squares that conditions make safe and protected. If all are safe, tokens simply share.
fn find_safe_squares(game: &mut Game, budget: &mut LoadBudget<'_>) -> Result<(), LoadStop> {
    let board = game.board;
    let squares = || board.squares().chain((board.home < board.goal).then_some(board.goal));
    let mut list = |condition: &Option<Expr>, key, listed: &mut Vec<Square>| {
        let Some(condition) = condition else { return Ok(()) };
        squares().try_for_each(|square| {
            let scope = Scope::standing(square, Seat::FIRST, Values::new());
            listed.extend((budget.value(condition, key, &scope, String::new) != 0).then_some(square));
            budget.check_steps(|| 0.0)
        })
    };
    list(&game.safe_when, "safe", &mut game.safe)?;
    list(&game.protected_when, "protected", &mut game.protected)?;
    if game.safe_when.is_some() && game.safe.len() == squares().count() {
        (game.board.occupied, game.board.wall, game.safe, game.protected) = (Occupied::Share, None, vec![], vec![]);
    }
    Ok(())
}

/// By square and seat: the values that `each_turn` gives. Empty if a turn replaces nothing.
fn each_turn(game: &Game, budget: &mut LoadBudget<'_>) -> Result<Vec<Packed>, LoadStop> {
    let mut table = Vec::new();
    if game.variables.iter().all(|variable| variable.each_turn.is_none()) && game.states.packing.contexts() == 1 {
        return Ok(table);
    }
    for square in game.board.squares() {
        for seat in (0..game.seat_kinds()).map(Seat::new) {
            let scope = Scope::standing(square, seat, Values::new());
            let for_seat =
                || if game.seat_kinds() > 1 { format!(" with seat = {}", seat.number()) } else { String::new() };
            let values = game.variables.iter().map(|variable| match &variable.each_turn {
                Some(expression) => variable.clamp(budget.value(expression, "each_turn", &scope, for_seat)),
                None => variable.min,
            });
            table.push(game.states.packing.pack(seat, &values.collect::<Values>()));
            budget.steps += 4 * game.variables.len() as u64;
            budget.check_steps(|| 0.0)?;
        }
    }
    Ok(table)
}

/// Whether no rule can match, so that a landing need try none. By square, from the lowest and as far as the steps go.
pub(super) fn plain_squares(game: &Game, limits: &Limits) -> Vec<bool> {
    let (rules, mut steps) = (&game.rules_tried[0], 0);
    let is_plain = |square| {
        steps += rules.len() as u64;
        (steps < limits.steps / SHARE_OF_STEPS)
            .then(|| !rules.iter().any(|&id| game.rule(id).may_match(square, &mut steps)))
    };
    game.board.squares().map_while(is_plain).collect()
}
