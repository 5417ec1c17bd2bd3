//! Faults of design: things that load and play, but that the author probably did not mean.

mod dead_ends;
mod finding;
mod jumps;
mod off_board;
mod routes;
mod rule_use;
mod search;
mod tokens;

use dicerace_core::rules::{Game, Watch};

pub use self::finding::{Finding, Level};
pub use self::jumps::unchained_jumps;
use self::off_board::OffBoard;
use self::rule_use::RuleUse;
use super::error::AnalysisError;

/// Finds a game's faults of design, errors first, but none that a rule marks as intended.
///
/// ```
/// use dicerace::{Game, Square, Unwatched, check};
///
/// let findings = check(&Game::built_in("hundred").unwrap(), &Unwatched)?;
/// assert!(findings.iter().any(|finding| finding.code() == "overlap" && finding.squares() == [Square::new(65)]));
/// # Ok::<(), dicerace::AnalysisError>(())
/// ```
///
/// # Errors
///
/// Only if `watch` cancels.
pub fn check(game: &Game, watch: &dyn Watch) -> Result<Vec<Finding>, AnalysisError> {
    let mut findings =
        if game.has_several_tokens() { tokens::find(game, watch)? } else { dead_ends::find(game, watch)? };
    findings.extend(routes::never_meets(game));
    let is_reached = game.reachable_from_start(&[]);
    let states = || game.states().filter(|state| is_reached[state.index()]);
    let mut off_board = OffBoard::default();
    let mut rule_use = RuleUse::new(game, states().map(|state| game.square_of(state)));
    let (mut done, mut next_report) = (0, 0);
    for state in states() {
        if done >= next_report {
            next_report = done + 4096;
            watch.check("Checking every move", Some(done as f64 / game.table().len() as f64))?;
        }
        game.visit_moves(state, |_, moved| {
            off_board.add(game, moved);
            rule_use.add(moved);
            done += 1;
        });
    }
    findings.extend(off_board.finding(game).into_iter().chain(rule_use.findings()));
    Ok(findings)
}
