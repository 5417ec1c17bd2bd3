//! Filling the table of a game of several tokens, once every move is known to be sound.

use super::budget::{LoadBudget, LoadStop};
use super::trial::card_at;
use crate::rules::{
    Action, ActionId, Decision, Extra, Game, Hop, MaybeIndex, MoveTable, Next, Outcome, Overshoot, Scope, State, Step,
    TableBuilder, Throw, TokenTable,
};

const STEPS_FOR_A_STORY: u64 = 40;

pub(super) fn fill_token_table(game: &Game, budget: &mut LoadBudget<'_>) -> Result<TokenTable, LoadStop> {
    let of_action = |id| game.action(id).throws.iter().map(move |&throw| (id, throw));
    let throws = Vec::from_iter(game.action_ids().flat_map(of_action));
    let mut hops = Vec::with_capacity(game.state_count() * throws.len());
    for state in game.states() {
        hops.extend(throws.iter().map(|&(action, throw)| hop(game, state, action, throw)));
        budget.steps += STEPS_FOR_A_STORY * throws.len() as u64;
        budget.check_steps(|| state.index() as f64 / game.state_count() as f64)?;
    }
    let offers = offers(game, budget)?;
    budget.end_stage()?;
    Ok(TokenTable { throws, hops, offers })
}

/// The states of the seat of `state` with these values: if its turn goes on, and if it ends.
fn seat_states(game: &Game, state: State, values: &[i64]) -> (State, State) {
    let start = game.board.start;
    let onward = game.state_with(start, game.seat_of(state), values).expect("such a game keeps every state");
    (onward, game.placed(onward, start))
}

/// An action that is not offered goes nowhere.
fn hop(game: &Game, state: State, action: ActionId, throw: Throw) -> Hop {
    let (from, is_offered) = (game.square_of(state), game.offer_of(state, action).is_some());
    if !is_offered {
        return Hop { to: from, landed: from, onward: state, rested: state, skip: 0, again: false, bounces: false };
    }
    let moved = game.explain(state, action, throw, &[]);
    let (onward, rested) = seat_states(game, state, moved.variables());
    let overshoots = moved.steps().iter().any(|step| matches!(step, Step::Overshoot { .. }));
    let bounces = overshoots && game.board.overshoot == Overshoot::Bounce;
    Hop { to: moved.to(), landed: moved.landed(), onward, rested, skip: moved.skip(), again: moved.again(), bounces }
}

fn offers(game: &Game, budget: &mut LoadBudget<'_>) -> Result<MoveTable, LoadStop> {
    let (board, mut rows) = (&game.board, TableBuilder::new(&game.actions));
    for state in game.states_on(board.start) {
        let (mut scope, mut pick) = (game.scope_of(state), 0);
        scope.set_counts(game.contexts.counts_in(board, game.context_of(state)).possible(board, None));
        for (id, action) in game.action_ids().zip(&game.actions) {
            let mut holds = |when| budget.value(when, "when", &scope, || game.beyond_square(state)) != 0;
            if action.when.as_ref().is_none_or(&mut holds) {
                for (place, &throw) in action.throws.iter().enumerate() {
                    scope.set_throw(throw);
                    let lost = lost_throw(game, state, action, &scope, budget);
                    let (card, pick) = (card_at(action.deck, place), MaybeIndex::of(pick + place));
                    rows.push(Outcome { extra: Extra { card, pick, ..lost.extra }, ..lost });
                }
                rows.end_action(id);
            }
            pick += action.throws.len();
        }
        // Counts with no action on offer cannot occur, as trying every move has shown, but each state needs a row.
        while !rows.end_row() {
            rows.push(Outcome::plain(Next::WON));
            rows.end_offer(Decision::Token(0), &[1]);
        }
        budget.check_steps(|| 1.0)?;
    }
    for moves in 1..=board.tokens {
        for place in 0..moves {
            let extra = Extra { pick: MaybeIndex::of(place), ..Extra::default() };
            rows.push(Outcome { extra, ..Outcome::plain(Next::WON) });
            rows.end_offer(Decision::Token(place), &[1]);
        }
        rows.end_row();
    }
    Ok(rows.finish())
}

/// What is left of a throw that no token can use: the action's `again` and `set`, judged on `start`.
fn lost_throw(game: &Game, state: State, action: &Action, scope: &Scope, budget: &mut LoadBudget<'_>) -> Outcome {
    let mut value = |expression, key| {
        budget.value(expression, key, scope, || format!(" when a throw is lost{}", game.beyond_square(state)))
    };
    let (again, mut values) =
        (action.again.as_ref().is_some_and(|again| value(again, "again") != 0), scope.variables.clone());
    for (place, expression) in &action.set.0 {
        values[*place] = game.variables[*place].clamp(value(expression, "set"));
    }
    let (onward, rested) = seat_states(game, state, &values);
    let extra = Extra { onward: MaybeIndex::of(onward.index()), ..Extra::default() };
    Outcome { again, extra, ..Outcome::plain(Next::State(if again { onward } else { rested })) }
}
