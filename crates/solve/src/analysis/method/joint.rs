//! Tokens that affect each other: which of the two solvers a game gets, and what the dense one's result says.

use super::job::AnalysisJob;
use super::single::NO_LANDINGS;
use crate::analysis::dense::{Dense, MAX_TURNS, game_of_length};
use crate::analysis::error::{AnalysisError, optional};
use crate::analysis::joint::{Joint, space_of};
use crate::analysis::profile::Profile;
use crate::analysis::result::{Analysis, LengthShape, Method, Turns};
use crate::analysis::space::Space;
use crate::analysis::usage::MoveCounts;

/// Listing a game that fits in this takes a few hundredths of a second, however long or sparse it is.
const SMALL_BYTES: u64 = 4 << 20;

const NO_SHORTEST: &str = "Finding the moves of a shortest game would cost too much, so they are left out.";

impl AnalysisJob<'_> {
    pub fn joint(&self, profile: &Profile) -> Result<Analysis, AnalysisError> {
        let (space, size) = space_of(self.race.game(), profile, self.race.position());
        let (game, seats, memory) = (self.race.game(), self.race.seats().len(), self.options.memory);
        let dense_bytes = Dense::bytes_needed(&space, profile, seats);
        let dense_fits = dense_bytes.is_some_and(|bytes| bytes <= memory.min(isize::MAX as u64) as f64);
        // Only the list can count landings over just the games that someone wins. Such a game can also be slow to
        // settle, and with two seats the dense solver has too little to gain by trying.
        let needs_list = (!self.options.brief || seats == 2) && game.may_go_unwon(seats);
        let small = if needs_list { memory } else { memory.min(SMALL_BYTES) };
        if dense_fits && !size.fits(small) {
            // The size is an upper bound, and play may reach far fewer positions.
            if let Some(joint) = optional(Joint::new(game, profile, self.race.position(), small, self.watch))? {
                return self.listed(&joint);
            }
            // Only following a game shows whether it settles. The list solves those that do not.
            if self.should_settle(profile)?
                && let Some(analysis) = self.dense(&space, profile)?
            {
                return Ok(analysis);
            }
        }
        let joint = Joint::explore(space, &size, profile, memory, self.watch).map_err(|mut error| {
            // A refusal names the least memory that would do for either solver.
            if let (AnalysisError::TooLarge { bytes, .. }, Some(dense), false) = (&mut error, dense_bytes, dense_fits) {
                *bytes = bytes.min(dense);
            }
            error
        })?;
        self.listed(&joint)
    }

    /// Games settle in about four times the rounds that a lone token takes, so a longer one is not begun.
    fn should_settle(&self, profile: &Profile) -> Result<bool, AnalysisError> {
        let alone = optional(AnalysisJob { options: self.options.brief(true), ..*self }.solo(profile))?;
        let rounds = alone.map(|alone| alone.turns.map_or(0.0, |turns| turns.mean));
        Ok(rounds.is_some_and(|rounds| 4.0 * rounds * self.race.seats().len() as f64 <= MAX_TURNS as f64))
    }

    /// `None` if a turn can go round in a circle of several moves, or the game does not settle.
    fn dense(&self, space: &Space<'_>, profile: &Profile) -> Result<Option<Analysis>, AnalysisError> {
        let (game, opening) = (self.race.game(), self.race.position());
        let Some(dense) = Dense::new(space, profile, opening, !self.options.brief) else { return Ok(None) };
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
