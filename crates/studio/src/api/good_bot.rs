//! How the page's good bot plays. Hints and odds fall back on it too.

use dicerace_core::play::{Choice, Chooser, Race, Strategy};
use dicerace_core::rules::Game;
use dicerace_solve::analysis::Bots;

use super::budget::Budget;
use super::cache::Loaded;
use super::context::Context;
use super::error::ApiError;

/// `fastest` where the page solves a game for it. That pays no heed to rivals, so it never suits several tokens.
pub(super) fn strategy(game: &Game) -> Strategy {
    let is_solved = !game.has_several_tokens() && Budget::FULL.allow_solving(game).is_ok();
    if is_solved { Strategy::Fastest } else { Strategy::Lookahead }
}

/// What the seat to move chooses, if its strategy needs the game solved or a good bot plays in its place.
pub(super) fn choice(race: &Race, loaded: &Loaded, context: &Context) -> Result<Choice, ApiError> {
    Ok(match strategy(race.game()) {
        Strategy::Lookahead => Bots::unsolved_choice(race),
        _ => context.solved_bots(loaded, race)?.choose(race),
    })
}
