//! Refusing a game that is too large, before any work is spent on it.

use super::limits::Limits;
use crate::rules::action::Action;
use crate::rules::dice::Detail;
use crate::rules::expr::{BuiltIn, Expr};
use crate::rules::fault::Problem;
use crate::rules::game::Game;
use crate::rules::rule::Rule;
use crate::rules::strategy::OwnStrategy;
use crate::rules::text::grouped;

/// A move of one of several tokens takes this many times the memory.
const ROOM_FOR_TOKENS: u64 = 5;
const MAX_THROWS: u128 = 2_000_000;
/// About a second's work.
const MAX_LISTING_WORK: u128 = 40_000_000;

/// The seats that the rules tell apart.
pub(super) fn seat_kinds(game: &Game) -> usize {
    if seat_reader(game).is_some() { game.players } else { 1 }
}

/// The numbers whose product is the game's moves, each with its name.
fn factors(game: &Game) -> [(u128, &'static str); 5] {
    let values = game.variables.iter().fold(1u128, |values, variable| values.saturating_mul(variable.value_count()));
    let throws: u128 = game.actions.iter().map(|action| action.dice.throw_count(game.detail)).sum();
    [
        (game.board.goal.0.abs_diff(game.board.lowest.0).into(), "squares"),
        (values, "values of the variables"),
        (seat_kinds(game) as u128, "seats"),
        (throws.max(1), "distinct throws"),
        (game.contexts.count(&game.board), if game.contexts.rival { "squares of `rival`" } else { "counts of tokens" }),
    ]
}

fn product(factors: &[(u128, &str)]) -> u128 {
    factors.iter().fold(1, |product, (factor, _)| product.saturating_mul(*factor))
}

/// The moves, counted thrice where the table is kept in a roomier form and then copied.
pub(super) fn weighted_moves(game: &Game) -> u128 {
    let factors = factors(game);
    let is_plain = product(&factors[1..3]) == 1 && game.actions.iter().all(|action| action.when.is_none());
    let room = if is_plain && game.beyond_lone_moves.is_none() { 1 } else { 3 };
    product(&factors) * if game.has_several_tokens() { 3 * ROOM_FOR_TOKENS as u128 } else { room }
}

pub(super) fn check(game: &Game) -> Result<(), Problem> {
    let mut work = 0u128;
    for action in &game.actions {
        work = work.saturating_add(action.dice.listing_work(game.detail));
        if work > MAX_LISTING_WORK {
            let message = "reading `low` or `high` of dice that differ in size is over the limit for dice this large";
            return Err(Problem::at(&action.span, message).help("use smaller dice, or dice of one size"));
        }
    }
    let factors = factors(game);
    let limit = Limits::FORMAT.moves / if game.has_several_tokens() { ROOM_FOR_TOKENS } else { 1 };
    if product(&factors) > limit.into() {
        let named = factors.iter().enumerate().filter(|&(place, &(count, _))| count > 1 || place % 3 == 0);
        let at_least = |count| if count == u128::MAX { "over " } else { "" };
        let named: Vec<String> =
            named.map(|(_, &(count, name))| format!("{}{} {name}", at_least(count), grouped(count))).collect();
        let (named, millions) = (named.join(" times "), limit / 1_000_000);
        let message = format!("{named} is over the limit of {} ({millions} million) moves", grouped(limit));
        let widest = game.variables.iter().max_by_key(|variable| variable.value_count());
        return Err(match widest.filter(|_| factors[1].0 >= factors[0].0) {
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

/// Those that decide a move.
pub(super) fn expressions(game: &Game) -> impl Iterator<Item = &Expr> {
    let each_turn = game.variables.iter().flat_map(|variable| &variable.each_turn);
    game.actions
        .iter()
        .flat_map(Action::expressions)
        .chain(game.rules.iter().flat_map(Rule::expressions))
        .chain(each_turn)
}

pub(super) fn all_expressions(game: &Game) -> impl Iterator<Item = &Expr> {
    let starts = game.variables.iter().flat_map(|variable| &variable.start_by_seat);
    expressions(game).chain(starts).chain(&game.must).chain(game.strategies.iter().flat_map(OwnStrategy::expressions))
}

pub(super) fn seat_reader(game: &Game) -> Option<&Expr> {
    all_expressions(game).find(|expression| expression.reads.has(BuiltIn::Seat))
}
