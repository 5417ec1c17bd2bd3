//! A game's rules and board, as the page shows them.

use dicerace_core::rules::{Action, Dice, Game, Looks, MAX_PLAYERS, OwnStrategy, Position, Ring, Square};
use serde_json::{Value, json};

use crate::design::edit;
use crate::render::picture::BoardPicture;
use crate::render::words::rules_in_words;

pub(super) fn description(game: &Game, seats: usize) -> Value {
    let (board, picture) = (game.board(), BoardPicture::new(game, seats));
    let constant = |(name, value): (&str, i64)| json!({ "name": name, "value": value.to_string() });
    let jump = |&(from, to): &(Square, Square)| json!({ "from": from, "to": to });
    json!({
        "name": game.name(),
        "about": game.about(),
        "players": game.players(),
        "max_players": board.ring().map_or(MAX_PLAYERS, |ring| ring.arms as usize),
        "looks": looks(game.looks(), Some(game)),
        "chains": edit::chains(game),
        "has_choices": game.has_choices(),
        "winnable": !Position::new(game, vec![board.start(); game.players()]).status(game).is_over(),
        "words": rules_in_words(game),
        "actions": Vec::from_iter(game.actions().iter().map(action)),
        "strategies": Vec::from_iter(game.strategies().iter().map(OwnStrategy::name)),
        "constants": Vec::from_iter(game.constants().map(constant)),
        "jumps": Vec::from_iter(game.rules().iter().flat_map(|rule| rule.jumps.iter().flatten()).map(jump)),
        "board": {
            "lowest": board.lowest(),
            "start": board.start(),
            "goal": board.goal(),
            "home": board.home(),
            "tokens": board.tokens(),
            "wall": board.wall(),
            "shared": board.shared(),
            "ring": board.ring().map(Ring::places),
            "arms": board.ring().map(|ring| ring.arms),
            "routes": picture.routes,
            "columns": picture.columns,
            "group": picture.layout.group(),
            "note": picture.note(),
            "svg": picture.svg(),
        },
    })
}

/// With no `game`, every switch is off.
pub(super) fn looks(looks: &Looks, game: Option<&Game>) -> Value {
    let switch = |(name, label): &(String, String)| {
        let is_on = game.into_iter().flat_map(Game::constants).any(|(constant, value)| constant == name && value != 0);
        json!({ "name": name, "label": label, "on": is_on })
    };
    json!({
        "theme": looks.theme.unwrap_or("plain"),
        "creatures": looks.creatures,
        "scores": looks.scores && !game.is_some_and(Game::has_several_tokens),
        "pot": looks.pot.is_some(),
        "switches": Vec::from_iter(looks.switches.iter().map(switch)),
    })
}

fn action(action: &Action) -> Value {
    let (dice, sides) = match action.dice {
        Dice::Fixed(_) => (0, None),
        Dice::Sum { count, sides, .. } => (count, Some(sides)),
        Dice::Mixed { ref sides, .. } => (sides.len() as i64, sides.iter().copied().max()),
        Dice::Faces(_) => (1, None),
    };
    let cards = match &action.dice {
        Dice::Faces(faces) if action.deck.is_some() => Some(faces),
        _ => None,
    };
    json!({ "name": action.name(), "notation": action.dice.to_string(), "dice": dice, "sides": sides, "cards": cards })
}
