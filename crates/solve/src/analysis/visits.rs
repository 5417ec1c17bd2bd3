//! A lone player's chance of ever making a move of some kind: one that lands on a square, or ends with a value.

use std::collections::BTreeSet;

use dicerace_core::play::Race;
use dicerace_core::rules::{Move, Next, Quiet, Square, Watch};
use rayon::prelude::*;

use super::chain::{Builder, LOST, Label, WON};
use super::error::AnalysisError;
use super::linear::Solver;
use super::policy::PolicyMove;
use super::profile::Profile;
use super::solution::{Query, Solution};

/// Kinds times moves, since every kind has a chain of its own.
const MAX_WORK: u64 = 100_000_000;

/// For each square, the chance of a first landing there.
pub(super) fn visits(race: &Race, watch: &dyn Watch) -> Result<Vec<(Square, f64)>, AnalysisError> {
    let (board, moves) = (race.game().board(), race.game().table().len() as u64);
    if u64::from(board.size()) * moves > MAX_WORK {
        return Err(AnalysisError::TooHard("the board is too large to solve once for each square"));
    }
    let squares = Vec::from_iter(board.squares().chain([board.goal()]).map(Square::number));
    let chances = chances(race, Some(squares), &|moved| moved.first_landing().map(Square::number), watch)?;
    Ok(chances.into_iter().map(|(square, chance)| (Square::new(square), chance)).collect())
}

/// Each value that the variable at this place can have as the seat to move, alone, finishes or is put out, in ascending
/// order and with its chance, which is right to 10⁻⁹.
///
/// # Errors
///
/// If the game has several tokens or a deck, the seat's strategy watches its rivals, or the work is too much.
pub fn final_values(race: &Race, variable: usize, watch: &dyn Watch) -> Result<Vec<(i64, f64)>, AnalysisError> {
    let value = |moved: &Move| moved.variables().get(variable).copied().filter(|_| moved.won() || moved.lost());
    Ok(chances(race, None, &value, watch)?.into_iter().filter(|&(_, chance)| chance > 0.0).collect())
}

/// For each of `kinds`, or each that there is, solves the chain in which a move of that kind is the only way to win.
fn chances(
    race: &Race,
    kinds: Option<Vec<i64>>,
    kind_of: &dyn Fn(&Move) -> Option<i64>,
    watch: &dyn Watch,
) -> Result<Vec<(i64, f64)>, AnalysisError> {
    let (game, profile) = (race.game(), Profile::alone(race, watch)?);
    let (policy, token) = (&profile.policies[0], race.position()[race.mover()]);
    let start = game.when_alone(token.next()).state();
    // A cell that leads to a question has no move: the cells after the answer have all of it.
    let moves = game.states().flat_map(|state| game.cell_moves(state));
    let by_cell = Vec::from_iter(moves.map(|moved| kind_of(&moved?)));
    let kinds = kinds.unwrap_or_else(|| Vec::from_iter(BTreeSet::from_iter(by_cell.iter().flatten().copied())));
    if (kinds.len() as u64).saturating_sub(1) * by_cell.len() as u64 > MAX_WORK {
        return Err(AnalysisError::Unsuitable("the game is too large to solve once for each value of the variable"));
    }

    let chance_of = |kind| {
        watch.check("Solving for each square or value", None)?;
        let Some(start) = start else { return Ok((kind, 0.0)) };
        let target = |draw: &PolicyMove| match game.when_alone(draw.outcome.next) {
            _ if by_cell[draw.cell] == Some(kind) => WON,
            Next::State(state) => state.index() as u32,
            Next::End(_) => LOST,
        };
        let mut builder = Builder::default();
        for state in game.states() {
            let draws = Vec::from_iter(policy.draws(game, state));
            let labels = Vec::from_iter(draws.iter().map(|draw| Label { weight: draw.weight, turns: 1 }));
            let pattern = builder.pattern(&labels);
            builder.push(pattern, draws.iter().map(target));
        }
        let (mut chain, starts) = (builder.finish(), [start.index() as u32]);
        chain.restrict_to(starts);
        Ok((kind, Solution::new(Query::new(&chain, &starts), &Solver::new(&Quiet(watch)))?.summaries[0].finish))
    };
    kinds.into_par_iter().map(chance_of).collect()
}
