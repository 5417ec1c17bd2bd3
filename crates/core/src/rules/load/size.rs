//! Refusing a game that is too large, before any work is spent on it.

use super::budget::Limits;
use super::features::seat_kinds;
use crate::rules::text::grouped;
use crate::rules::{Detail, Game, Problem, Variable};

/// A move of one of several tokens takes this many times the memory.
const ROOM_FOR_TOKENS: u64 = 5;
const MAX_THROWS: u128 = 2_000_000;
/// About a second's work.
const MAX_LISTING_WORK: u128 = 40_000_000;

/// The numbers whose product is the game's moves.
fn factors(game: &Game) -> [u128; 5] {
    let squares = game.board.goal.0.abs_diff(game.board.lowest.0).into();
    let values = game.variables.iter().map(Variable::value_count).fold(1, u128::saturating_mul);
    let throws: u128 = game.actions.iter().map(|action| action.dice.throw_count(game.detail)).sum();
    [squares, values, seat_kinds(game) as u128, throws.max(1), game.contexts.count(&game.board)]
}

fn move_count(game: &Game) -> u128 {
    factors(game).into_iter().fold(1, u128::saturating_mul)
}

/// The moves, weighted by their memory. A table that is not plain has larger rows and is copied, so it counts thrice.
pub(super) fn weighted_moves(game: &Game) -> u128 {
    let [_, values, seats, ..] = factors(game);
    let is_plain = values == 1 && seats == 1 && game.actions.iter().all(|action| action.when.is_none());
    let room = if is_plain && game.beyond_lone_moves.is_none() { 1 } else { 3 };
    move_count(game) * if game.has_several_tokens() { 3 * ROOM_FOR_TOKENS as u128 } else { room }
}

pub(super) fn check_size(game: &Game) -> Result<(), Problem> {
    let mut work = 0u128;
    for action in &game.actions {
        work = work.saturating_add(action.dice.listing_work(game.detail));
        if work > MAX_LISTING_WORK {
            let message = "reading `low` or `high` of dice that differ in size is over the limit for dice this large";
            return Err(Problem::at(&action.span, message).help("use smaller dice, or dice of one size"));
        }
    }
    let limit = Limits::FORMAT.moves / if game.has_several_tokens() { ROOM_FOR_TOKENS } else { 1 };
    if move_count(game) > limit.into() {
        let [squares, values, seats, throws, contexts] = factors(game);
        let named = |count, name| format!("{}{} {name}", if count == u128::MAX { "over " } else { "" }, grouped(count));
        let if_several = |count, name| (count > 1).then(|| named(count, name));
        let named = [
            Some(named(squares, "squares")),
            if_several(values, "values of the variables"),
            if_several(seats, "seats"),
            Some(named(throws, "distinct throws")),
            if_several(contexts, if game.contexts.rival { "squares of `rival`" } else { "counts of tokens" }),
        ];
        let (named, millions) = (Vec::from_iter(named.into_iter().flatten()).join(" times "), limit / 1_000_000);
        let message = format!("{named} is over the limit of {} ({millions} million) moves", grouped(limit));
        let widest = game.variables.iter().max_by_key(|variable| variable.value_count());
        return Err(match widest.filter(|_| values >= squares) {
            Some(variable) => Problem::at(&variable.span, message).help("use fewer variables, or narrower ranges"),
            None => Problem::at(&game.goal_span, message).help("use a shorter board or smaller dice"),
        });
    }

    let by_actions = game.actions.iter().map(|action| (action.dice.throw_count(game.detail), &action.span));
    let by_rules =
        game.rules.iter().filter_map(|rule| Some((rule.roll.as_ref()?.dice.throw_count(Detail::Total), &rule.span)));
    let counts: Vec<_> = by_actions.chain(by_rules).collect();
    let throws: u128 = counts.iter().map(|(count, _)| count).sum();
    match counts.into_iter().max_by_key(|(count, _)| *count).filter(|_| throws > MAX_THROWS) {
        Some((_, largest)) => {
            let message = format!("{} distinct throws is over the limit of {}", grouped(throws), grouped(MAX_THROWS));
            Err(Problem::at(largest, message).help("use smaller dice"))
        }
        None => Ok(()),
    }
}
