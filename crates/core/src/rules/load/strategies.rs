//! Trying a file's own strategies, and `must`, wherever play can read them.

use super::budget::{LoadBudget, LoadStop};
use crate::rules::{BuiltIn, Counts, Expr, Game, MAX_PLAYERS, Scope, Square, State, TokenMove};

pub(super) fn try_choices(game: &Game, budget: &mut LoadBudget<'_>) -> Result<(), LoadStop> {
    let is_start_of_move = |&state: &State| game.question_of(state).is_none();
    for (action, condition) in game.strategies.iter().flat_map(|strategy| &strategy.take) {
        let is_offered = |&state: &State| game.offer_of(state, *action).is_some();
        let is_seat = |&state: &State| !game.has_several_tokens() || game.square_of(state) == game.board.start;
        for state in game.states().filter(is_start_of_move).filter(is_seat).filter(is_offered) {
            try_take(game, condition, state, budget)?;
        }
    }
    let prefer = game.strategies.iter().flat_map(|strategy| &strategy.prefer).map(|prefer| ("prefer", prefer));
    for (key, expression) in game.must.iter().map(|must| ("must", must)).chain(prefer) {
        for state in game.states().filter(|_| game.has_several_tokens()) {
            try_moves(game, key, expression, state, budget)?;
        }
    }
    budget.end_stage()
}

/// The counts of several tokens that go with a state's context, or one of them if `expression` reads none.
fn counts_in(game: &Game, expression: &Expr, state: State, square: Option<Square>) -> Vec<Counts> {
    let is_read = expression.reads.has(BuiltIn::Waiting) || expression.reads.has(BuiltIn::Finished);
    let fits = |&counts: &Counts| game.contexts.of_counts(&game.board, counts) == game.context_of(state);
    Counts::all(&game.board, square).filter(fits).take(if is_read { usize::MAX } else { 1 }).collect()
}

fn try_take(game: &Game, condition: &Expr, state: State, budget: &mut LoadBudget<'_>) -> Result<(), LoadStop> {
    let mut scope = game.scope_of(state);
    let mut try_in = |scope: &Scope| {
        budget.steps += 10;
        budget.value(condition, "take", scope, || game.beyond_square(state));
        budget.check_steps(|| 1.0)
    };
    if game.has_several_tokens() {
        counts_in(game, condition, state, None).into_iter().try_for_each(|counts| {
            scope.set_counts(counts);
            try_in(&scope)
        })
    } else if condition.reads.has(BuiltIn::Rival) && !game.contexts.rival {
        game.board.squares().try_for_each(|rival| {
            scope.set(BuiltIn::Rival, rival.0);
            try_in(&scope)
        })
    } else {
        try_in(&scope)
    }
}

fn try_moves(
    game: &Game,
    key: &str,
    expression: &Expr,
    state: State,
    budget: &mut LoadBudget<'_>,
) -> Result<(), LoadStop> {
    let (board, from, mut scope) = (&game.board, game.square_of(state), game.scope_of(state));
    let rivals = board.ring.map_or(MAX_PLAYERS as u32, |ring| ring.arms) - 1;
    let most_captures = if expression.reads.has(BuiltIn::Captures) { rivals * board.tokens as u32 } else { 0 };
    budget.steps += (board.tokens * board.tokens) as u64;
    for counts in counts_in(game, expression, state, Some(from)) {
        scope.set_counts(counts);
        for throw in 0..game.token_table.throws.len() as u32 {
            let hop = game.token_table.hop(state, throw);
            for captures in (0..=most_captures).filter(|_| hop.to != from) {
                let moved = TokenMove { from, to: hop.to, landed: hop.landed, captures, state, throw };
                let place = || format!(" in a move from {from}{}", game.beyond_square(state));
                budget.value(expression, key, game.token_table.scope_of_move(&mut scope, moved), place);
            }
            budget.steps += 4;
            budget.check_steps(|| 1.0)?;
        }
    }
    Ok(())
}
