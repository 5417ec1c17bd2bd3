//! Dead ends of a game of several tokens: a home that cannot be filled, and tokens that lock each other for good.

use dicerace_core::rules::text::{counted, list};
use dicerace_core::rules::{Concern, Game, Position, Square, Watch};

use super::finding::{Finding, OPEN_A_WAY};
use super::search::{Winnability, search};
use crate::analysis::error::AnalysisError;

const LOCKED: &str = "give the moves more variety, or let tokens share squares and pass each other";

pub(super) fn find(game: &Game, watch: &dyn Watch) -> Result<Vec<Finding>, AnalysisError> {
    let (board, seats) = (game.board(), game.players());
    let (start, home, goal) = (board.start(), board.home(), board.goal());
    let finding =
        |concern, squares: Vec<Square>, message, help| Finding::new(game, concern, squares, &[], message, help);
    let unwinnable =
        |reason, help| Ok(vec![finding(Concern::Unwinnable, vec![start], format!("nobody can win: {reason}"), help)]);

    let (room, tokens) = (goal.number().abs_diff(home.number()) + 1, counted(board.tokens() as u64, "token"));
    if board.is_for_one(goal) && room < board.tokens() as u64 {
        let reason =
            format!("the home, {home} to {goal}, has {} for {tokens} that may not share one", counted(room, "square"));
        return unwinnable(reason, "lower `home`, or use fewer `tokens`");
    } else if Position::new(game, vec![start; seats]).status(game).is_over() {
        return unwinnable(format!("no throws lead from {start} to {home}"), OPEN_A_WAY);
    }

    let (players, together) = (counted(seats as u64, "player"), search(game, seats, watch)?);
    let mut findings = Vec::new();
    match together {
        Some(Winnability::Unwinnable) => {
            return unwinnable(format!("with {players}, no moves bring all {tokens} home"), LOCKED);
        }
        Some(Winnability::CanStick(squares)) => {
            let message = format!("with {players}, tokens can be locked for good, as on {}", list(&squares, "and"));
            findings.push(finding(Concern::NoWinner, squares, message, LOCKED));
        }
        _ => {}
    }
    let stuck_alone = match (seats > 1).then(|| search(game, 1, watch)).transpose()?.flatten() {
        Some(Winnability::Unwinnable) => vec![start],
        Some(Winnability::CanStick(squares)) => squares,
        _ => return Ok(findings),
    };
    let message =
        format!("a lone player can have tokens on {} and never bring them all home", list(&stuck_alone, "and"));
    findings.push(finding(Concern::Trap, stuck_alone, message, LOCKED));
    Ok(findings)
}
