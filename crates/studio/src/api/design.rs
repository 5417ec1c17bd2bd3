//! Reading and editing a rules file.

use dicerace_core::rules::{Action, Dice, Game, Looks, MAX_PLAYERS, OwnStrategy, Position, Ring, Square};
use serde::Deserialize;
use serde_json::{Value, json};

use super::cache::CacheKind;
use super::context::Context;
use super::input::{RulesText, SaveRequest, check_length};
use super::json::{Answer, written};
use crate::design::duration::{Duration, Pace};
use crate::design::edit::{self, EditError, SquareDesign, TextKey};
use crate::render::picture::{BoardPicture, Sheet};
use crate::render::special::marking_rule;
use crate::render::words::{rule_in_words, rules_in_words};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DescribeRequest {
    rules: RulesText,
    #[serde(default)]
    sheet: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EditRequest {
    rules: RulesText,
    edit: Edit,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Edit {
    /// A constant, a number under `[board]`, or `players`. The value is text, since JavaScript rounds large numbers.
    Set {
        name: String,
        value: String,
    },
    AddJump {
        from: Square,
        to: Square,
    },
    RemoveJump {
        from: Square,
    },
    Square(SquareDesign),
    Text {
        key: TextKey,
        value: String,
    },
    Dice {
        action: String,
        value: String,
    },
    Deck {
        action: String,
        value: String,
    },
    /// Whether a jump that ends on another follows it.
    Chain {
        value: bool,
    },
    /// Drops what lies off the board.
    Trim {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SquareRequest {
    rules: RulesText,
    at: Square,
}

pub(super) fn describe(request: DescribeRequest, context: &Context) -> Answer {
    context.budget.allow_parsing(&request.rules.text)?;
    let game = context.load(&request.rules, CacheKind::Design)?;
    let list = |(name, value)| json!({ "name": name, "value": value });
    let lists = Value::from_iter(edit::lists(&request.rules.text).into_iter().map(list));
    let texts = Value::from_iter(edit::text_of(&request.rules.text));
    let sheet = request.sheet.then(|| Sheet::new(&game, Duration::Unknown, Pace::default()).drawing());
    written(&json!({ "game": description(&game, game.players()), "lists": lists, "texts": texts, "sheet": sheet }))
}

pub(super) fn edit(EditRequest { rules, edit }: EditRequest, context: &Context) -> Answer {
    check_length(&rules.text)?;
    context.budget.allow_parsing(&rules.text)?;
    let game = || context.load(&rules, CacheKind::Design);
    let text = match edit {
        Edit::Set { name, value } => edit::set_value(&rules.text, &name, &value)?,
        Edit::AddJump { from, to } => edit::add_jump(&*game()?, from, to)?,
        Edit::RemoveJump { from } => edit::remove_jump(&*game()?, from)?,
        Edit::Square(design) => edit::set_square(&*game()?, &design, context.watch)?,
        Edit::Text { key, value } => edit::set_text(&rules.text, key, &value)?,
        Edit::Dice { action, value } => edit::set_dice(&*game()?, &action, &value)?,
        Edit::Deck { action, value } => edit::set_deck(&*game()?, &action, &value)?,
        Edit::Chain { value } => edit::set_chains(&*game()?, value)?,
        Edit::Trim {} => edit::trim(&rules.text)?,
    };
    written(&json!({ "rules": RulesText { text, ..rules } }))
}

pub(super) fn square(SquareRequest { rules, at }: SquareRequest, context: &Context) -> Answer {
    let game = context.load(&rules, CacheKind::Design)?;
    if !game.board().contains(at) {
        return Err(EditError::OffBoard(at).into());
    }
    let rule = marking_rule(&game, at);
    // Of a table of jumps, only this square's is told.
    let words = rule.cloned().map(|mut own| {
        own.jumps.iter_mut().for_each(|jumps| jumps.retain(|&(from, _)| from == at));
        rule_in_words(&game, &own)
    });
    written(&json!({ "square": SquareDesign::of(&game, at, rule), "words": words }))
}

pub(super) fn rules(request: SaveRequest, context: &Context) -> Answer {
    let (race, _) = context.resume(&request.save)?;
    context.budget.allow_parsing(race.game().source().text())?;
    written(&json!({ "rules": RulesText::of(race.game()) }))
}

/// All that the page shows of a game for this many seats.
pub(super) fn description(game: &Game, seats: usize) -> Value {
    let (board, picture) = (game.board(), BoardPicture::for_seats(game, seats));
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
            "routes": picture.routes(),
            "columns": picture.columns(),
            "group": picture.layout().group(),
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
