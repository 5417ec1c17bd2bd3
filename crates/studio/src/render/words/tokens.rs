//! Routes and several tokens, in words.

use dicerace_core::rules::text::{counted, stretches};
use dicerace_core::rules::{Game, Occupied, Overshoot};

use super::expression::Phrases;
use super::lists::MAX_LISTED;

/// Whether the board is drawn as a cross with yards, where the squares show no numbers.
pub(super) fn has_yards(game: &Game) -> bool {
    let board = game.board();
    let is_before_ring = board.shared().is_some_and(|(first, _)| board.index(first) == 1);
    game.has_several_tokens() && board.ring().is_some() && is_before_ring && board.start() == board.lowest()
}

/// How a game of several tokens is won.
pub(super) fn winning(game: &Game) -> String {
    let (board, goal) = (game.board(), game.board().goal());
    let home = if board.home() < goal { format!("{} or beyond", board.home()) } else { goal.to_string() };
    let past = match board.overshoot() {
        Overshoot::Win => format!(" A token that would pass {goal} stops there."),
        Overshoot::Stay => format!(" No token may pass {goal}."),
        Overshoot::Bounce => format!(" A token that would pass {goal} counts the rest backwards."),
        Overshoot::Rules => String::new(),
    };
    let (tokens, start) = (board.tokens(), board.start());
    if has_yards(game) {
        return format!(
            "Your {tokens} tokens start in your yard, square {start}. The first to bring them all home, to {home}, wins.{past}"
        );
    }
    format!("Your {tokens} tokens start on {start}. The first to bring them all to {home} wins.{past}")
}

pub(super) fn routes_and_tokens(game: &Game) -> Vec<String> {
    let (board, several) = (game.board(), game.has_several_tokens());
    let protected = stretches(game.protected_squares().iter().map(|square| square.number()), MAX_LISTED);
    let must = game.must().filter(|must| several && !Phrases::new(game).never_holds(must));
    let ring = if board.ring().is_some() { "the ring, " } else { "" };
    let lines = [
        several.then(|| "Move one token for each throw. If none can move, the throw is lost.".to_owned()),
        must.and_then(|must| Phrases::new(game).condition_of(must))
            .map(|when| format!("If you can, you must move {when}.")),
        board.shared().map(|(first, last)| format!("Players meet only on {ring}squares {first} to {last}.")),
        board.ring().map(|ring| {
            let (places, apart) = (ring.places(), counted(ring.arm_length.into(), "place"));
            format!("Everyone goes round one ring of {places} places, from entries {apart} apart. Count squares from your own entry.")
        }),
        (!protected.is_empty()).then(|| format!("You cannot end on another player on {protected}.")),
        (several && board.own() == Occupied::Block).then(|| "You cannot end on a token of your own.".to_owned()),
        board.wall().map(|wall| {
            let unless = if game.safe_squares().is_empty() { "" } else { " that is not safe" };
            let tokens = counted(wall as u64, "token");
            format!("You cannot land on or pass a square{unless} where one rival has {tokens} or more.")
        }),
        (board.capture_again() && board.occupied() == Occupied::Bump)
            .then(|| "If you send a token back, move again.".to_owned()),
    ];
    lines.into_iter().flatten().collect()
}
