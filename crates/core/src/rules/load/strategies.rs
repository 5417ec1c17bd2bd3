//! Checking a file's own strategies, and trying them and `must` wherever play can read them.

use std::collections::HashSet;

use super::checker::Checker;
use super::tally::{Abandoned, Tally};
use crate::rules::action::Action;
use crate::rules::context::Counts;
use crate::rules::expr::{BuiltIn, Expr, ExprContext, Scope};
use crate::rules::fault::Problem;
use crate::rules::file::StrategyFile;
use crate::rules::game::{Game, MAX_PLAYERS};
use crate::rules::ids::Square;
use crate::rules::state::State;
use crate::rules::strategy::{OwnStrategy, STRATEGY_WORDS};
use crate::rules::text::{printable, quoted};
use crate::rules::token_table::TokenMove;

impl Checker<'_> {
    /// `actions` are the game's, unless one is at fault.
    pub(super) fn strategies(&mut self, written: &[StrategyFile], actions: Option<&[Action]>) -> Vec<OwnStrategy> {
        let of_actions = actions.into_iter().flatten().map(|action| action.name().to_lowercase());
        let mut taken: HashSet<String> = of_actions.chain(STRATEGY_WORDS.map(str::to_owned)).collect();
        let strategy = |file: &StrategyFile| {
            let name = printable(&file.name.value).trim().to_owned();
            if name.is_empty() || !taken.insert(name.to_lowercase()) {
                let reason =
                    if name.is_empty() { "it is empty" } else { "an action or another strategy has that name" };
                let message = format!("a strategy cannot be called {}: {reason}", quoted(&name));
                self.problems.add(Problem::at(&file.name.span, message).help("choose another name"));
            }
            let mut take = Vec::new();
            for (action, condition) in &file.take {
                let id = actions.and_then(|actions| self.action_ids(std::slice::from_ref(action), actions).pop());
                take.extend(id.zip(self.condition(Some(condition), self.menu_context())));
            }
            OwnStrategy { name, take, prefer: self.number(file.prefer.as_ref(), ExprContext::TOKEN_MOVE) }
        };
        written.iter().map(strategy).collect()
    }
}

pub(super) fn try_choices(game: &Game, tally: &mut Tally<'_>) -> Result<(), Abandoned> {
    let is_start_of_move = |&state: &State| game.question_of(state).is_none();
    for (action, condition) in game.strategies.iter().flat_map(|strategy| &strategy.take) {
        let is_offered = |&state: &State| game.offer_of(state, *action).is_some();
        let is_seat = |&state: &State| !game.has_several_tokens() || game.square_of(state) == game.board.start;
        for state in game.states().filter(is_start_of_move).filter(is_seat).filter(is_offered) {
            try_take(game, condition, state, tally)?;
        }
    }
    let prefer = game.strategies.iter().flat_map(|strategy| &strategy.prefer).map(|prefer| ("prefer", prefer));
    for (key, expression) in game.must.iter().map(|must| ("must", must)).chain(prefer) {
        for state in game.states().filter(|_| game.has_several_tokens()) {
            try_moves(game, key, expression, state, tally)?;
        }
    }
    Ok(())
}

/// The counts of several tokens that go with a state's context, or one of them if `expression` reads none.
fn counts_in(game: &Game, expression: &Expr, state: State, square: Option<Square>) -> Vec<Counts> {
    let is_read = expression.reads.has(BuiltIn::Waiting) || expression.reads.has(BuiltIn::Finished);
    let fits = |&counts: &Counts| game.contexts.of_counts(&game.board, counts) == game.context_of(state);
    Counts::all(&game.board, square).filter(fits).take(if is_read { usize::MAX } else { 1 }).collect()
}

fn try_take(game: &Game, condition: &Expr, state: State, tally: &mut Tally<'_>) -> Result<(), Abandoned> {
    let mut scope = game.scope_of(state);
    let mut try_in = |scope: &Scope| {
        tally.steps += 10;
        tally.value(condition, "take", scope, || game.beyond_square(state));
        tally.go_on(|| 1.0)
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

fn try_moves(game: &Game, key: &str, expression: &Expr, state: State, tally: &mut Tally<'_>) -> Result<(), Abandoned> {
    let (board, from, mut scope) = (&game.board, game.square_of(state), game.scope_of(state));
    let rivals = board.ring.map_or(MAX_PLAYERS as u32, |ring| ring.arms) - 1;
    let most_captures = if expression.reads.has(BuiltIn::Captures) { rivals * board.tokens as u32 } else { 0 };
    tally.steps += (board.tokens * board.tokens) as u64;
    for counts in counts_in(game, expression, state, Some(from)) {
        scope.set_counts(counts);
        for throw in 0..game.token_table.throws.len() as u32 {
            let hop = game.token_table.hop(state, throw);
            for captures in (0..=most_captures).filter(|_| hop.to != from) {
                let moved = TokenMove { from, to: hop.to, landed: hop.landed, captures, state, throw };
                let place = || format!(" in a move from {from}{}", game.beyond_square(state));
                tally.value(expression, key, game.scope_of_move(&mut scope, moved), place);
            }
            tally.steps += 4;
            tally.go_on(|| 1.0)?;
        }
    }
    Ok(())
}
