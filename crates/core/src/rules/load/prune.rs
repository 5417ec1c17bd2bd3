//! Dropping the states that no play can lead to, so that solvers never see them.

use crate::rules::{Game, Next, Seat, State, TableBuilder};

/// A game may begin on any square, and a token may be put on any. So whatever values can last from turn to turn are
/// kept on every square, with all that moves make of them.
fn playable_states(game: &Game) -> Vec<bool> {
    let states = &game.states;
    let mut is_kept = vec![false; game.state_count()];
    let mut is_spread = vec![false; states.packing.count() as usize];
    let seats = (0..game.seat_kinds()).map(Seat::new);
    let mut pending: Vec<State> = seats.map(|seat| game.opening_state(seat, game.board.start)).collect();
    pending.iter().for_each(|state| is_kept[state.index()] = true);
    while let Some(state) = pending.pop() {
        let (_, packed) = states.parts(state);
        let is_new = !std::mem::replace(&mut is_spread[states.packing.lasting(packed) as usize], true);
        let everywhere = (0..if is_new { game.board.size() } else { 0 }).map(|square| states.waiting(square, packed));
        let captures = game.table.offers(state).outcomes().take_while(|_| game.board.capture_again);
        let contexts = if game.question_of(state).is_none() && game.context_of(state) == 0 {
            states.packing.contexts()
        } else {
            1
        };
        let found = (game.table.successors(state).filter_map(Next::state).chain(everywhere))
            .chain(captures.filter_map(|outcome| outcome.extra.onward()))
            .chain((1..contexts).map(|context| game.with_context(state, context)));
        pending.extend(found.filter(|state| !std::mem::replace(&mut is_kept[state.index()], true)));
    }
    is_kept
}

pub(super) fn keep_playable_states(game: &mut Game) {
    // Several tokens share their variables, so no one token's moves tell which values go with its square.
    if game.has_only_squares() || game.has_several_tokens() {
        return;
    }
    let is_kept = playable_states(game);
    if !is_kept.contains(&false) {
        return;
    }
    let kept = || game.states().filter(|state| is_kept[state.index()]);
    let mut renumbered = vec![State::new(0); is_kept.len()];
    kept().enumerate().for_each(|(new, old)| renumbered[old.index()] = State::new(new));

    let mut table = TableBuilder::new(&game.actions);
    kept().for_each(|state| table.copy_row(&game.table, state, |old| renumbered[old.index()]));
    let listed = kept().filter(|&state| game.question_of(state).is_none()).map(|state| game.states.parts(state));
    game.states.listed = listed.collect();
    game.table = table.finish();

    let states = &mut game.states;
    let mut is_question_kept = is_kept[states.before_move..].iter();
    states.questions.retain(|_| is_question_kept.next() == Some(&true));
    states.questions.iter_mut().for_each(|question| question.origin = renumbered[question.origin.index()]);
    states.before_move = states.listed.len();
}
