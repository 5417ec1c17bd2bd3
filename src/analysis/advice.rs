//! Best play during a game: for bots, and as hints.

use std::sync::Arc;

use super::error::AnalysisError;
use super::fastest::Fastest;
use crate::play::{Choice, Chooser, Race, Strategy};
use crate::rules::{ActionId, Game, Unwatched, Watch};

/// What comes of one action for a lone player who plays best afterwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prospect {
    pub action: ActionId,
    pub finish_chance: f64,
    /// The mean turns left, this one included, over the games that finish.
    pub turns: Option<f64>,
}

/// Chooses for each seat by its [`Strategy`]. It solves the game only when it first needs to.
///
/// ```
/// use dicerace::{Bots, Game, Race, Setup, Square};
///
/// let mut race = Race::new(Game::built_in("hundred").unwrap(), &Setup::new().at([Square::new(94)]))?;
/// assert_eq!(race.make_move(&mut Bots::new())?.to(), Square::new(100)); // a step to 95, and the boost
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Bots {
    solved: Option<(Arc<Game>, Result<Fastest, AnalysisError>)>,
}

impl Bots {
    /// Bots that have solved nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn fastest(&mut self, game: &Arc<Game>, watch: &dyn Watch) -> Result<&Fastest, AnalysisError> {
        self.solved
            .take_if(|(known, result)| !Arc::ptr_eq(known, game) || matches!(result, Err(AnalysisError::Cancelled)));
        let (_, result) = self.solved.get_or_insert_with(|| (Arc::clone(game), Fastest::find(game, watch)));
        result.as_ref().map_err(Clone::clone)
    }

    /// Solves what the seat to move needs for its choice, with `watch` following.
    pub(crate) fn prepare(&mut self, race: &Race, watch: &dyn Watch) -> Result<(), AnalysisError> {
        if race.game().actions().len() > 1 && race.player(race.mover()).strategy() == Strategy::Fastest {
            self.fastest(race.game(), watch)?;
        }
        Ok(())
    }

    /// The best action for the seat to move in a game that goes on, and the prospect of each.
    pub(crate) fn hint(&mut self, race: &Race, watch: &dyn Watch) -> Result<(ActionId, Vec<Prospect>), AnalysisError> {
        let game = race.game();
        let (fastest, square) = (self.fastest(game, watch)?, game.board().index(race.square(race.mover())));
        Ok((fastest.action(square), game.action_ids().map(|action| fastest.prospect(game, square, action)).collect()))
    }
}

/// Where a game is too hard to solve, `fastest` falls back on chance.
impl Chooser for Bots {
    fn choose(&mut self, race: &Race) -> Choice {
        let (game, square) = (race.game(), race.square(race.mover()));
        match race.player(race.mover()).strategy() {
            Strategy::Always(action) => Choice::Action(action),
            Strategy::Fastest if game.board().can_move_from(square) => self
                .fastest(game, &Unwatched)
                .map_or(Choice::Random, |fastest| Choice::Action(fastest.action(game.board().index(square)))),
            Strategy::Fastest | Strategy::Random => Choice::Random,
        }
    }
}
