//! Routes that are laid out to meet, and never do.

use dicerace_core::rules::graph::reachable;
use dicerace_core::rules::{Concern, Game, Next, Occupied, Seat, Square};

use super::finding::Finding;

pub(super) fn never_meets(game: &Game) -> Option<Finding> {
    let (board, seats) = (game.board(), game.players());
    let (first, last) =
        board.shared().or(board.ring().map(|_| (board.lowest(), board.goal()))).filter(|_| seats > 1)?;
    // The table does not say where a move ends from `home` on, so all those squares count as reached.
    let onward = |index| {
        let states =
            Some(board.square(index)).filter(|&square| square < board.home()).map(|square| game.states_on(square));
        let successors = states.into_iter().flatten().flat_map(|state| game.table().successors(state));
        successors.filter_map(Next::state).map(|state| board.index(game.square_of(state)))
    };
    let is_reached = reachable(board.size() as usize + 1, [board.index(board.start())], onward);
    let can_stand_on = |&square: &Square| {
        let is_home = square >= board.home() && game.has_several_tokens();
        board.is_meeting_square(square) && (is_home || is_reached[board.index(square) as usize])
    };
    let matters =
        |square| game.occupied_on(square) != Occupied::Share || board.wall().is_some() && !game.is_safe(square);

    let pairs =
        (0..seats).flat_map(|mover| (0..seats).filter(move |&rival| rival != mover).map(move |rival| (mover, rival)));
    // With no ring, every pair of seats is like the first.
    let views = pairs.take(if board.ring().is_some() { usize::MAX } else { 1 });
    let mut met = views.flat_map(|(mover, rival)| {
        let view = board.view(Seat::new(mover), Seat::new(rival), seats);
        (first.number()..=last.number()).map(Square::new).filter(can_stand_on).filter_map(move |theirs| view.of(theirs))
    });
    (!met.any(|square| can_stand_on(&square) && matters(square))).then(|| {
        let message = format!("tokens never meet on the shared squares, {first} to {last}, in any way that matters");
        let help = "share squares that tokens land on, shorten the `ring`, or say what happens there with `occupied`";
        Finding::new(game, Concern::NeverMeets, [first, last], &[], message, help)
    })
}
