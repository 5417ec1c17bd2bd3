//! What the dense solver's result says.

use super::job::AnalysisJob;
use super::single::NO_LANDINGS;
use crate::analysis::dense::Dense;
use crate::analysis::error::AnalysisError;
use crate::analysis::result::{Analysis, LengthShape, Method, Turns};
use crate::analysis::shortest::game_of_length;
use crate::analysis::usage::MoveCounts;

const NO_SHORTEST: &str = "Finding the moves of a shortest game would cost too much, so they are left out.";

impl AnalysisJob<'_> {
    /// `None` if the game does not settle.
    pub fn dense(&self, dense: Dense<'_>) -> Result<Option<Analysis>, AnalysisError> {
        let (game, profile, opening) = (self.race.game(), self.profile, self.race.position());
        let Some(followed) = dense.follow(self.watch)? else { return Ok(None) };

        let moments = &followed.moments;
        let finish = if followed.is_certain() { 1.0 } else { moments.finish().min(1f64.next_down()) };
        let mut analysis = self.blank(Method::Joint, finish, self.by_seat(moments.wins.clone()));
        let mut turns = Turns { mean: moments.mean(), error: followed.mean_error, shape: None };
        if !self.options.brief {
            let (min, (chances, remaining)) = (followed.shortest(), followed.distribution(1e-14 * finish));
            let moves = game_of_length(game, profile, opening, min, self.watch)?;
            analysis.notes.extend(moves.is_none().then_some(NO_SHORTEST));
            let shortest = moves.into_iter().flatten().map(|(before, moved)| self.seat_move(before, moved)).collect();
            let shape = LengthShape { sd: Some(moments.sd()), min, shortest, ..LengthShape::default() };
            turns.shape = Some(shape.with_chances(chances, remaining, finish));

            let mut usage = MoveCounts::new(game);
            for &(seat, state, moves) in &followed.moves {
                usage.add_moves(game, profile.policy(seat), state, moves);
            }
            analysis.counts = followed.is_certain().then(|| usage.tally(game));
            analysis.notes.extend(analysis.counts.is_none().then_some(NO_LANDINGS));
        }
        Ok(Some(Analysis { positions: Some(followed.positions), turns: Some(turns), ..analysis }))
    }
}
