//! How a game in progress stands, as the page shows it.

use dicerace_core::play::{Choice, Race};
use dicerace_core::rules::{Seat, Standings, TokenMove};
use serde_json::{Value, json};

use crate::render::beats::ending;
use crate::render::dialogue::Speaker;
use crate::render::picture::route_of;
use crate::render::preview::MovePreview;
use crate::render::route::TokenRoute;

/// That, and the save from which to go on.
pub(super) fn standing(race: &Race) -> Value {
    let (status, game) = (race.status(), race.game());
    let token_move = |(place, moved): (usize, &TokenMove)| {
        let (action, does) = (Choice::Token(place).name_in(race), MovePreview::of(race, Choice::Token(place)));
        let does = does.map(|preview| preview.effects());
        json!({ "action": action, "from": moved.from(), "to": moved.to(), "captures": moved.captures(), "does": does })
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
        "walls": Vec::from_iter(race.position().walls(game, seat)),
        "skip": race.position()[seat].skip,
        "held": race.position().is_held(game, seat),
        "out": race.is_out(seat),
        "place": race.place(seat),
        "pot": game.looks().pot.map(|place| values[place]),
        "variables": Value::from_iter(shown.map(|(variable, &value)| (variable.name(), value))),
    })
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
    let cards = race.game().cards();
    let left = race.decks().map(|(name, faces)| (name, faces.iter().map(|&(_, left)| left).sum::<u32>()));
    let deck = |((name, left), deck)| json!({ "name": name, "left": left, "cards": cards.size(deck) });
    left.zip(cards.decks()).map(deck).collect()
}
