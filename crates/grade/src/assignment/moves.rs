//! A game as its parts see it, with one die and moves by a number, and the games that cannot be seen so.

use std::collections::BTreeSet;

use dicerace_core::rules::text::grouped;
use dicerace_core::rules::{Detail, Game, Move, Occupied, Square, Throw};

use super::part::PartKind;
use crate::positions::{changes_turns, swaps};

/// Each move is a call, and each changed constant makes them all again.
const MAX_MOVES: usize = 50_000;
/// A die is judged face by face.
const MAX_FACES: usize = 100;

/// Why a game has no such part, if it has none.
pub(super) fn unfitness(kind: PartKind, game: &Game) -> Option<String> {
    let is_own_way = |moved: Move| changes_turns(game, &moved) || swaps(&moved);
    let has_rivals = || game.board().occupied() != Occupied::Share || game.board().finishes_round();
    match kind {
        PartKind::Program | PartKind::Uses => None,
        _ if game.beyond_lone_moves().is_some() => Some("it has several tokens, rivals or a deck".to_owned()),
        PartKind::Roll if die_of(game).is_empty() => {
            Some(format!("it has no one kind of die, of up to {MAX_FACES} faces"))
        }
        PartKind::Roll => None,
        _ if game.table().len() > MAX_MOVES => {
            Some(format!("it has more than the limit of {} moves", grouped(MAX_MOVES as u64)))
        }
        _ if !has_simple_moves(game) => Some("its moves depend on more than a square and a number".to_owned()),
        PartKind::Move | PartKind::Constants => None,
        _ if game.actions().len() > 1 => Some("its players have a choice of actions".to_owned()),
        _ if has_rivals() || game.moves().any(is_own_way) => {
            Some("its tokens meet, or its players do not simply take turns".to_owned())
        }
        _ => (!(2..=MAX_FACES).contains(&totals(game).len()))
            .then(|| format!("its dice do not have from 2 to {MAX_FACES} throws")),
    }
}

/// Whether a square and a number settle every move.
fn has_simple_moves(game: &Game) -> bool {
    let is_as_any = |moved: Move| {
        move_of(game, moved.from().number(), moved.throw().total()).is_some_and(|first| first.to() == moved.to())
    };
    game.variables().is_empty()
        && game.seat_kinds() == 1
        && game.detail() == Detail::Total
        && game.rules().iter().all(|rule| rule.is_certain() && rule.roll.is_none())
        && game.moves().all(is_as_any)
}

/// Every number that a token can move by.
pub(crate) fn totals(game: &Game) -> BTreeSet<i64> {
    game.actions().iter().flat_map(|action| action.throws()).map(|throw| throw.total()).collect()
}

/// The move by the first action that can make this total.
pub(crate) fn move_of(game: &Game, from: i64, total: i64) -> Option<Move> {
    let mut actions = game.action_ids().filter(|&action| game.action(action).dice.can_make(total));
    actions.find_map(|action| game.resolve(Square::new(from), action, Throw::of(total)).ok())
}

/// The faces of the game's die, each with its chance. It is empty unless there is one kind of die.
pub(crate) fn die_of(game: &Game) -> Vec<(i64, f64)> {
    let mut thrown = game.actions().iter().filter(|action| action.throws().len() > 1);
    let (Some(action), None) = (thrown.next(), thrown.next()) else { return Vec::new() };
    let faces: Vec<(i64, f64)> = match action.dice.single_dice() {
        Some((dice, _)) if dice.iter().any(|&sides| sides != dice[0] || sides > MAX_FACES as i64) => Vec::new(),
        Some((dice, _)) => (1..=dice[0]).map(|face| (face, 1.0 / dice[0] as f64)).collect(),
        None => {
            let chance = |throw: &Throw| throw.weight() as f64 / action.total_weight() as f64;
            action.throws().iter().map(|throw| (throw.total(), chance(throw))).collect()
        }
    };
    if faces.len() <= MAX_FACES { faces } else { Vec::new() }
}
