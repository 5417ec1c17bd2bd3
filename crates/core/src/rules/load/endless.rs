//! The fault that some choices keep a turn going for ever, whatever is thrown.

use crate::rules::graph::drop_doomed_choices;
use crate::rules::text::{quoted, stretches};
use crate::rules::{Decision, Game, Next, Offer, Outcome, Problem, State};

pub(super) fn endless_turn(game: &Game) -> Option<Problem> {
    if !game.table.has_effects() {
        return None;
    }
    // Begin with every choice that always moves again, then drop those that can lead to a state with none left.
    // A move that sends a rival changes the context, so it is not counted as going on for ever.
    let goes_on = |outcome: Outcome| {
        outcome.again && outcome.next != Next::WON && !(game.contexts.rival && outcome.extra.rival_to.get().is_some())
    };
    let choices = || {
        let all = game.states().flat_map(|state| game.table.offers(state).map(move |offer| (state, offer)));
        all.filter(|(_, offer)| offer.outcomes().all(|(_, outcome)| goes_on(outcome)))
    };
    let owners: Vec<u32> = choices().map(|(state, _)| state.index() as u32).collect();
    let leads = (0..).zip(choices()).flat_map(|(choice, (state, offer))| {
        let in_context = move |next| match game.question_of(next) {
            Some(_) => next,
            None => game.with_context(next, game.context_of(state)),
        };
        offer.successors().filter_map(Next::state).map(move |next| (choice, in_context(next).index() as u32))
    });
    let dropped = drop_doomed_choices(game.state_count(), &owners, leads);
    let endless = || choices().zip(&dropped).filter(|(_, dropped)| !**dropped).map(|(choice, _)| choice);

    // Questions come last, and no turn goes round without an action.
    let (state, Offer { decision: Decision::Action(id), .. }): (State, _) = endless().next()? else { return None };
    let action = game.action(id);
    let rules = game.ways(state, id, action.throws[0]).find(|moved| moved.again()).into_iter();
    let rule = rules.flat_map(|moved| Vec::from_iter(moved.rules())).map(|id| game.rule(id)).find(|rule| rule.again);
    let span = rule.map(|rule| &rule.span).or(action.again.as_ref().map(|again| &again.span)).unwrap_or(&action.span);
    let before_move = endless().filter(|(state, _)| game.question_of(*state).is_none());
    let mut squares: Vec<i64> = before_move.map(|(state, _)| game.square_of(state).0).collect();
    squares.dedup();
    let squares = stretches(squares, 6);
    let example = if game.has_only_squares() {
        String::new()
    } else {
        format!(" (as on {}{})", game.square_of(state), game.beyond_square(state))
    };
    let through = rule.map(|rule| format!(" and rule {}", quoted(rule.name()))).unwrap_or_default();
    let name = quoted(action.name());
    let message = format!("a turn can go on for ever: from {squares}{example}, {name}{through} can always move again");
    Some(Problem::at(span, message).help("make `again` false for at least one throw"))
}
