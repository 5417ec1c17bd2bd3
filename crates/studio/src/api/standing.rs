//! How a game in progress stands, as the page shows it.

use dicerace_core::play::{Choice, Race};
use dicerace_core::rules::{Seat, Square, Standings, TokenMove};
use serde_json::{Value, json};

use crate::render::beats::ending;
use crate::render::dialogue::Speaker;
use crate::render::picture::route_of;
use crate::render::route::TokenRoute;

/// That, and the save from which to go on.
pub(super) fn standing(race: &Race) -> Value {
    let (status, game) = (race.status(), race.game());
    let token_move = |(place, moved): (usize, &TokenMove)| {
        let action = Choice::Token(place).name_in(race);
        json!({ "action": action, "from": moved.from(), "to": moved.to(), "captures": moved.captures() })
    };
    json!({
        "seats": Vec::from_iter(race.seats().map(|seat| of_seat(race, seat))),
        "to_move": race.mover().number(),
        "must_miss": !status.is_over() && race.must_miss().is_some(),
        "offered": Vec::from_iter(race.offered().map(|action| game.action(action).name())),
        "moves": Vec::from_iter(race.token_moves().iter().enumerate().map(token_move)),
        "question": question(race),
        "decks": decks(race),
        "turns": race.turns(),
        "over": status.is_over(),
        "winner": status.standings().and_then(Standings::sole_winner).map(Seat::number),
        "winners": Vec::from_iter(status.winners().map(Seat::number)),
        "ending": ending(race),
        "save": race.save(),
    })
}

fn of_seat(race: &Race, seat: Seat) -> Value {
    let (game, player, values) = (race.game(), race.player(seat), race.variables(seat));
    let shown = game.variables().iter().zip(&values).filter(|(variable, _)| variable.is_shown());
    json!({
        "name": player.name(),
        "bot": player.is_bot(),
        "strategy": player.strategy().name(game),
        "square": race.square(seat),
        "tokens": race.squares(seat),
        "route": route_of(game.board(), seat, race.seats().len()),
        "walls": walls(race, seat),
        "skip": race.position()[seat].skip,
        "held": race.position().is_held(game, seat),
        "out": race.is_out(seat),
        "place": race.place(seat),
        "pot": game.looks().pot.map(|place| values[place]),
        "variables": Value::from_iter(shown.map(|(variable, &value)| (variable.name(), value))),
    })
}

/// The squares on which a seat's tokens stop its rivals.
fn walls(race: &Race, seat: Seat) -> Vec<Square> {
    let (game, board, squares) = (race.game(), race.game().board(), race.squares(seat));
    let is_shared = |square| board.view(seat, seat, race.seats().len()).of(square).is_some();
    let stacks = squares.chunk_by(Square::eq).filter(|stack| board.wall().is_some_and(|wall| stack.len() >= wall));
    let is_open = |&square: &Square| is_shared(square) && board.is_meeting_square(square) && !game.is_safe(square);
    stacks.map(|stack| stack[0]).filter(is_open).collect()
}

/// The open question: its rule, its words, and the square to which the move has come.
fn question(race: &Race) -> Option<Value> {
    let (rule, moved) = (race.game().rule(race.question()?), &race.open_move()?.moved);
    let board = race.game().board();
    Some(json!({
        "rule": rule.name(),
        "asks": Speaker::of_mover(race).ask(moved, race.need()?),
        "square": TokenRoute::new(race.game(), moved).standing().clamp(board.lowest(), board.goal()),
    }))
}

fn decks(race: &Race) -> Vec<Value> {
    let mut fresh = race.clone();
    fresh.reset();
    let count = |faces: Vec<(i64, u32)>| faces.into_iter().map(|(_, copies)| u64::from(copies)).sum::<u64>();
    let deck = |((name, left), (_, all))| json!({ "name": name, "left": count(left), "cards": count(all) });
    race.decks().zip(fresh.decks()).map(deck).collect()
}
