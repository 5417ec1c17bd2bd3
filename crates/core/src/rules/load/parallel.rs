//! The rows of a large table that need no chance, choice or fault, tried on every core.

use std::ops::Range;

use rayon::prelude::*;

use super::budget::{LoadBudget, LoadStop};
use crate::rules::{Attempt, Game, State, TableBuilder, run_move};

const MOVES_A_TASK: usize = 1 << 14;
const TASKS_A_WAVE: usize = 16;
/// A task that takes more steps than this is left to the single thread, which checks the budget after every move.
const MAX_STEPS: u64 = 200 * MOVES_A_TASK as u64;

/// Fills rows from the first until one needs more than that, and gives their number.
pub(super) fn fill_plain_rows(
    game: &Game,
    rows: &mut TableBuilder,
    budget: &mut LoadBudget<'_>,
) -> Result<usize, LoadStop> {
    let width: usize = game.actions.iter().map(|action| action.throws.len()).sum();
    let is_plain = game.beyond_lone_moves.is_none() && game.actions.iter().all(|action| action.when.is_none());
    if width > MOVES_A_TASK / 16 || !is_plain {
        return Ok(0);
    }
    let states_a_task = MOVES_A_TASK.div_ceil(width);
    let mut filled = 0;
    // Starting threads for a table of less than one wave would cost more than it gains.
    while filled + TASKS_A_WAVE * states_a_task <= game.state_count() {
        let states = |task| filled + task * states_a_task..filled + (task + 1) * states_a_task;
        let wave: Vec<_> = (0..TASKS_A_WAVE).into_par_iter().map(|task| try_states(game, states(task))).collect();
        for tried in wave {
            let Some((part, steps)) = tried else { return Ok(filled) };
            rows.append_plain(part);
            (filled, budget.steps) = (filled + states_a_task, budget.steps + steps);
            budget.check_steps(|| filled as f64 / game.state_count() as f64)?;
        }
    }
    Ok(filled)
}

/// Their rows, and the steps that those took.
fn try_states(game: &Game, states: Range<usize>) -> Option<(TableBuilder, u64)> {
    let (mut rows, mut steps) = (TableBuilder::new(&game.actions), 0);
    rows.reserve(states.len());
    for state in states.map(State::new) {
        let start = &game.scope_of(state);
        steps += 4 * game.variables.len() as u64;
        for action in game.action_ids() {
            for &throw in game.action(action).throws.iter() {
                let outcome = run_move(game, Attempt { start, action, throw, inputs: &[] }, &mut (), &mut steps);
                rows.push(outcome.ok().filter(|_| steps <= MAX_STEPS)?);
            }
        }
    }
    Some((rows, steps))
}
