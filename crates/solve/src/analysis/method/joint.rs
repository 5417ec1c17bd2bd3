//! Tokens that affect each other: which of the two solvers a game gets, and what the dense one's result says.

use super::job::Job;
use super::single::NO_LANDINGS;
use crate::analysis::dense::{Dense, MOST_TURNS, game_of_length};
use crate::analysis::error::{AnalysisError, optional};
use crate::analysis::profile::Profile;
use crate::analysis::result::{Analysis, Method, Shape, Turns};
use crate::analysis::usage::Usage;

/// Listing a game that fits in this takes a few hundredths of a second, however long or sparse it is.
const SMALL_BYTES: u64 = 4 << 20;

const NO_SHORTEST: &str = "Finding the moves of a shortest game would cost too much, so they are left out.";

impl Job<'_> {
    pub fn joint(&self, profile: &Profile) -> Result<Analysis, AnalysisError> {
        let (game, memory) = (self.race.game(), self.options.memory);
        // Only the list can count landings over just the games that someone wins.
        let first_budget =
            match profile.has_duels() || !self.options.brief && game.may_go_unwon(self.race.seats().len()) {
                true => memory,
                false => memory.min(SMALL_BYTES),
            };
        let listed = self.listed(profile, first_budget);
        let Err(AnalysisError::TooLarge { positions, bytes: listed_bytes, .. }) = listed else { return listed };
        let dense = self.dense(profile);
        let bytes = match dense {
            Ok(None) => listed_bytes,
            Err(AnalysisError::TooLarge { bytes, .. }) => bytes.min(listed_bytes),
            Ok(Some(analysis)) => return Ok(analysis),
            Err(error) => return Err(error),
        };
        match if first_budget < memory { self.listed(profile, memory) } else { listed } {
            Err(AnalysisError::TooLarge { .. }) => Err(AnalysisError::TooLarge { positions, bytes, budget: memory }),
            listed => listed,
        }
    }

    /// `None` if the game does not suit the dense solver.
    fn dense(&self, profile: &Profile) -> Result<Option<Analysis>, AnalysisError> {
        let (game, opening) = (self.race.game(), self.race.position());
        let Some(dense) = Dense::new(game, profile, opening, !self.options.brief, self.options.memory)? else {
            return Ok(None);
        };
        // Games settle in some four times the rounds that a lone token takes, so a long one is not begun.
        let alone = optional(Job { options: self.options.brief(true), ..*self }.solo(profile))?;
        let rounds = alone.map(|alone| alone.turns.map_or(0.0, |turns| turns.mean));
        if rounds.is_none_or(|rounds| 4.0 * rounds * opening.tokens.len() as f64 > MOST_TURNS as f64) {
            return Ok(None);
        }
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
            let shape = Shape { sd: Some(moments.sd()), min, shortest, ..Shape::default() };
            turns.shape = Some(shape.with_chances(chances, remaining, finish));

            let mut usage = Usage::new(game);
            for &(seat, state, moves) in &followed.moves {
                usage.add_moves(game, profile.policy(seat), state, moves);
            }
            analysis.counts = followed.is_certain().then(|| usage.tally(game));
            analysis.notes.extend(analysis.counts.is_none().then_some(NO_LANDINGS));
        }
        Ok(Some(Analysis { positions: Some(followed.positions), turns: Some(turns), ..analysis }))
    }
}
