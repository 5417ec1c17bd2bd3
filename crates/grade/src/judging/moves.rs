//! Entering a followed move in the evidence: its throw, its end and the distance that was reported.

use dicerace_core::rules::text::counted;
use dicerace_core::rules::{ActionId, Game, Move, State, Step};
use rustc_hash::{FxHashMap, FxHashSet};

use super::account::FollowedMove;
use crate::coverage::{is_home, may_end_on};
use crate::dice::{Overdrawn, impossible};
use crate::evidence::{Evidence, size};
use crate::findings::the_move;
use crate::positions::{self, fixed_total};
use crate::topic::Topic;

/// Decides which throws are a fair sample of the dice. It goes by where a move began and never by how it came out,
/// since counting only the throws that could be read would make fair dice seem unfair.
#[derive(Default)]
pub(super) struct FairSample(FxHashMap<(State, ActionId), bool>);

impl FairSample {
    /// Whether every throw from here is sure to be told, and to be known from its squares.
    fn is_fair(&mut self, game: &Game, moved: &Move) -> bool {
        *self.0.entry((moved.state(), moved.action())).or_insert_with(|| {
            let (all, mut touched) = (positions::alternatives(game, moved), FxHashSet::default());
            let is_apart = |moved: &Move| {
                FxHashSet::from_iter(positions::path(moved)).into_iter().all(|square| touched.insert(square))
            };
            !all.iter().any(|moved| moved.won() || positions::is_refused(moved)) && all.iter().all(is_apart)
        })
    }
}

pub(super) fn enter_throw(
    evidence: &mut Evidence<'_>,
    sample: &mut FairSample,
    followed: &FollowedMove<'_>,
    proof: impl FnOnce() -> String,
) {
    let (coverage, game, moves) = (evidence.coverage, evidence.coverage.game, &followed.made.moves);
    let thrown = &followed.told.thrown;
    let fitting = || moves.iter().find(|moved| followed.end.is_some_and(|end| may_end_on(game, moved, end)));
    let inferred = if let [only] = &moves[..] { Some(only) } else { fitting() };
    let total = thrown.total.or(inferred.map(|moved| moved.throw().total()));
    let Some(total) = total.or_else(|| fixed_total(game, thrown.action?)) else { return };
    let action = thrown.action.or(inferred.or(moves.first()).map(Move::action));
    let action = action.unwrap_or_else(|| coverage.action_throwing(total));
    let is_fair = |moved: &Move| sample.is_fair(game, moved);
    let has_the_only_dice = |moved: &Move| positions::has_the_only_dice(game, moved);
    match impossible(game, action, total, &thrown.faces) {
        Some(example) => evidence.fault(Topic::Range, "", (0, total.unsigned_abs()), || example + &proof()),
        // Which dice were thrown cannot be told from their total without favouring some totals.
        None if thrown.action.is_none()
            && !moves.first().map_or(coverage.dice_actions().count() == 1, has_the_only_dice) => {}
        None if fixed_total(game, action).is_some() => evidence.dice.record(action, total, &thrown.faces),
        None if thrown.total.is_some() || moves.first().is_some_and(is_fair) => {
            evidence.credit(Topic::Range);
            evidence.dice.record(action, total, &thrown.faces);
        }
        None => {}
    }
}

/// Takes a move's cards from their decks. A card that is told must be one that is left.
pub(super) fn enter_cards(evidence: &mut Evidence<'_>, followed: &FollowedMove<'_>, proof: impl Fn() -> String) {
    let (coverage, game, thrown) = (evidence.coverage, evidence.coverage.game, &followed.told.thrown);
    let Some(first) = followed.made.moves.first() else { return };
    let rule_cards = first.steps().iter().filter_map(|step| match *step {
        Step::Rule { rule, .. } => Some((coverage.rule_topic(rule), game.rule(rule).roll.as_ref()?)),
        _ => None,
    });
    let rule_cards = rule_cards
        .enumerate()
        .map(|(place, (topic, roll))| (topic, roll.deck, &roll.labels, thrown.cards.get(place).copied()));
    let action = game.action(first.action());
    for (topic, deck, labels, face) in
        [(Topic::Fairness, action.deck, &action.labels, thrown.total)].into_iter().chain(rule_cards)
    {
        let Some(deck) = deck else { continue };
        match (evidence.dice.draw(deck, face), face) {
            (Err(Overdrawn { copies, drawn }), Some(face)) => evidence.fault(topic, "card", (drawn.into(), 0), || {
                let text = format!(
                    "the deck has {} of {}, and a card is not put back until all are drawn; the program drew {} in {}",
                    counted(copies.into(), "card"),
                    labels.shown(face),
                    copies + 1,
                    counted(drawn.into(), "card"),
                );
                text + &proof()
            }),
            (Ok(()), Some(_)) if topic == Topic::Fairness => evidence.credit(topic),
            _ => {}
        }
    }
}

pub(super) fn enter_move(evidence: &mut Evidence<'_>, followed: &FollowedMove<'_>, proof: impl Fn() -> String) {
    let (game, moves) = (evidence.coverage.game, &followed.made.moves);
    let distance = followed.told.distance.filter(|_| !followed.is_cut_short);
    let Some(first) = moves.first() else {
        evidence.off_board += 1;
        return;
    };
    if followed.has_impossible_dice(game) {
        return;
    }
    let by_distance = distance.filter(|_| !evidence.has_fault(Topic::Distance));
    let Some(end) = followed.end.or(by_distance.map(|by| first.from().number().saturating_add(by))) else { return };
    let has_unknown_card = moves.iter().any(|moved| moved.inputs() != first.inputs());
    if followed.is_diverted() {
        if !positions::swaps(first) {
            evidence.credit(Topic::Meeting);
        }
        evidence.judge(moves, first.to().number(), &proof);
    } else if followed.is_wrong(game) && moves.iter().any(|moved| moved.throw().total() != first.throw().total()) {
        enter_wrong_end_of_unknown_throw(evidence, moves, end, &proof);
    } else if let Some(rule) = first.rules().next().filter(|_| followed.is_wrong(game) && has_unknown_card) {
        let example =
            || format!("{}: no card of {} leads to {end}{}", the_move(game, first), game.rule(rule).name(), proof());
        evidence.fault(evidence.coverage.rule_topic(rule), "no card", size(first), example);
    } else {
        // A refusal looks like a throw of 0 where throws are not printed. Were it not made, that would show.
        let refused = moves.iter().find(|moved| positions::is_refused(moved) && moved.to().number() == end);
        evidence.judge(refused.map_or(moves, std::slice::from_ref), end, &proof);
    }
    if let Some(said) = distance.filter(|_| followed.end.is_some()) {
        enter_distance(evidence, first, end, said, proof);
    }
}

/// With no throw to go by, the blame goes to a move that passes `end`, to dice one too wide, or to a rule.
fn enter_wrong_end_of_unknown_throw(evidence: &mut Evidence<'_>, moves: &[Move], end: i64, proof: impl Fn() -> String) {
    let (game, first, last) = (evidence.coverage.game, &moves[0], &moves[moves.len() - 1]);
    let total = end.saturating_sub(first.from().number());
    let passing = moves.iter().find(|moved| positions::path(moved).any(|square| square == end));
    let nearest =
        moves.iter().filter(|moved| !moved.steps().is_empty()).min_by_key(|moved| moved.to().number().abs_diff(end));
    let is_just_outside = [first.throw().total() - 1, last.throw().total() + 1].contains(&total);
    let is_refusal = total == 0 && nearest.is_some_and(|moved| moved.landed() > game.board().goal());
    match passing.or(nearest.filter(|_| !is_just_outside || is_refusal)) {
        Some(moved) => evidence.judge(std::slice::from_ref(moved), end, proof),
        None => {
            let example = || format!("no throw leads from {} to {end}{}", first.from(), proof());
            evidence.fault(if is_just_outside { Topic::Range } else { Topic::Plain }, "no throw", size(first), example);
        }
    }
}

/// Goes by the program's own squares, so that a wrong move is not a wrong distance as well.
fn enter_distance(evidence: &mut Evidence<'_>, moved: &Move, end: i64, said: i64, proof: impl Fn() -> String) {
    let (game, from) = (evidence.coverage.game, moved.from().number());
    let distance = end.saturating_sub(from);
    if said == distance || (is_home(game, end) && is_home(game, from.saturating_add(said))) {
        // A distance that equals the throw cannot show that the program knows the difference.
        if distance != moved.throw().total() || !evidence.coverage.has_detours {
            evidence.credit(Topic::Distance);
        }
        return;
    }
    let hint = match said {
        _ if said == moved.throw().total() => ", which is the throw",
        _ if said == distance.saturating_neg() => ", with the wrong sign",
        _ => "",
    };
    let example = || {
        let story = format!("{} ended on {end}, a distance of {distance}", the_move(game, moved));
        format!("{story}; the program reported {said}{hint}{}", proof())
    };
    evidence.fault(Topic::Distance, hint, size(moved), example);
}
