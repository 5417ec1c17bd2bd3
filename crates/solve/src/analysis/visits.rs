//! A lone player's chance of ever landing on each square.

use dicerace_core::play::Race;
use dicerace_core::rules::{Next, Quiet, Square, Watch};
use rayon::prelude::*;

use super::chain::{Builder, LOST, Label, WON};
use super::error::AnalysisError;
use super::linear::Solver;
use super::policy::Draw;
use super::profile::Profile;
use super::solution::{Query, Solution};

/// Squares times moves, since every square has a chain of its own.
const MAX_WORK: u64 = 100_000_000;

/// For each square, solves the chain in which landing there is the only way to win.
pub(super) fn visits(race: &Race, watch: &dyn Watch) -> Result<Vec<(Square, f64)>, AnalysisError> {
    let (game, board) = (race.game(), race.game().board());
    if u64::from(board.size()) * game.table().len() as u64 > MAX_WORK {
        return Err(AnalysisError::TooHard("the board is too large to solve once for each square"));
    }
    let profile = Profile::alone(race, watch)?;
    let (policy, token) = (&profile.policies[0], race.position()[race.mover()]);
    let start = game.when_alone(token.next()).state();
    // A cell that leads to a question has no move: the cells after the answer have its landing.
    let moves = game.states().flat_map(|state| game.cell_moves(state));
    let landings = Vec::from_iter(moves.map(|moved| moved?.first_landing()));

    let chance_of = |square| {
        watch.check("Solving for each square", None)?;
        let Some(start) = start else { return Ok((square, 0.0)) };
        let target = |draw: &Draw| match game.when_alone(draw.outcome.next) {
            _ if landings[draw.cell] == Some(square) => WON,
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
        Ok((square, Solution::new(Query::new(&chain, &starts), &Solver::new(&Quiet(watch)))?.summaries[0].finish))
    };
    Vec::from_iter(board.squares().chain([board.goal()])).into_par_iter().map(chance_of).collect()
}
