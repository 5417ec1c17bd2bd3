//! Writing single values into a rules file.

use dicerace_core::rules::{Board, Game, Setting};
use serde::Deserialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value, value};

use super::document::{edited, parse};
use super::error::EditError;

/// The keys of `[board]` that an empty value takes out.
const OPTIONAL_KEYS: [&str; 5] = ["tokens", "wall", "shared", "ring", "arms"];

/// Writes a constant, a number under `[board]` or `players`. The file need not load: this may be what mends it.
pub fn set_value(text: &str, name: &str, value: &str) -> Result<String, EditError> {
    let mut document = parse(text)?;
    let constant = document.get("constants").and_then(|constants| constants.get(name));
    let is_optional = constant.is_none() && OPTIONAL_KEYS.contains(&name);
    if is_optional && value.trim().is_empty() {
        document.get_mut("board").and_then(Item::as_table_like_mut).and_then(|board| board.remove(name));
        return Ok(document.to_string());
    }
    let number = if constant.map_or(name == "shared", Item::is_array) {
        Value::from_iter(Setting::new(name, value).numbers().ok_or_else(|| EditError::NotAList(name.to_owned()))?)
    } else {
        Value::from(value.trim().parse::<i64>().map_err(|_| EditError::NotANumber(name.to_owned()))?)
    };
    match name {
        _ if constant.is_some() => set_in_section(&mut document, "constants", name, number),
        _ if is_optional || Board::KEYS.contains(&name) => set_in_section(&mut document, "board", name, number),
        "players" => set(document.as_table_mut(), name, number),
        _ => return Err(EditError::NoConstant(name.to_owned())),
    }
    Ok(document.to_string())
}

/// The name of each constant that is a list, and its items as [`set_value`] takes them.
pub fn lists(text: &str) -> Vec<(String, String)> {
    let document = parse(text).unwrap_or_default();
    let constants = document.get("constants").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
    let list = |(name, item): (&str, &Item)| {
        let items = item.as_array()?.iter().filter_map(Value::as_integer).map(|item| item.to_string());
        Some((name.to_owned(), Vec::from_iter(items).join(", ")))
    };
    constants.filter_map(list).collect()
}

/// The keys whose values are text or a word.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextKey {
    Name,
    About,
    Overshoot,
    Occupied,
    Own,
    Theme,
    Down,
}

impl TextKey {
    const ALL: [Self; 7] =
        [Self::Name, Self::About, Self::Overshoot, Self::Occupied, Self::Own, Self::Theme, Self::Down];

    /// The heading that it stands under, if any, and its name.
    fn path(self) -> (Option<&'static str>, &'static str) {
        match self {
            Self::Name => (None, "name"),
            Self::About => (None, "about"),
            Self::Overshoot => (Some("board"), "overshoot"),
            Self::Occupied => (Some("board"), "occupied"),
            Self::Own => (Some("board"), "own"),
            Self::Theme => (Some("looks"), "theme"),
            Self::Down => (Some("looks"), "down"),
        }
    }
}

/// Each of the [`TextKey`]s that a file has, as it is written.
pub fn text_of(text: &str) -> impl Iterator<Item = (&'static str, String)> {
    let document = parse(text).unwrap_or_default();
    TextKey::ALL.map(TextKey::path).into_iter().filter_map(move |(section, name)| {
        let table = section.map_or(Some(document.as_item()), |section| document.get(section))?;
        Some((name, table.get(name)?.as_str()?.to_owned()))
    })
}

pub fn set_text(text: &str, key: TextKey, value: &str) -> Result<String, EditError> {
    edited(text, |document| {
        match key.path() {
            (Some(section), name) => set_in_section(document, section, name, value.into()),
            (None, name) => set(document.as_table_mut(), name, value.into()),
        }
        Ok(())
    })
}

/// Gives an action other dice. Where a constant gives the sides of its one die, another die is written there.
pub fn set_dice(game: &Game, action: &str, dice: &str) -> Result<String, EditError> {
    edited(game.source().text(), |document| {
        let action = action_mut(game, document, action)?;
        action.remove("deck");
        let constant = action.get("move").and_then(|old| old.as_str()?.strip_prefix("d(")?.strip_suffix(')'));
        let constant = game.constants().map(|(name, _)| name).find(|&name| Some(name) == constant);
        match constant.zip(dice.strip_prefix('d').and_then(|sides| sides.parse::<i64>().ok())) {
            Some((constant, sides)) => set_in_section(document, "constants", constant, sides.into()),
            None => set(action, "move", dice.into()),
        }
        Ok(())
    })
}

/// Has an action draw from a deck of these cards, such as `1, 1, 2`.
pub fn set_deck(game: &Game, action: &str, cards: &str) -> Result<String, EditError> {
    let cards = Setting::new("cards", cards).numbers().ok_or_else(|| EditError::NotAList("cards".to_owned()))?;
    edited(game.source().text(), |document| {
        let action = action_mut(game, document, action)?;
        set(action, "move", Value::from_iter(cards));
        set(action, "deck", true.into());
        Ok(())
    })
}

/// An action's table. The one that a file without any has is written out first.
fn action_mut<'a>(game: &Game, document: &'a mut DocumentMut, name: &str) -> Result<&'a mut dyn TableLike, EditError> {
    let place = game.action_named(name).ok_or_else(|| EditError::NoAction(name.to_owned()))?.index();
    let only = || Table::from_iter([("name", value(name))]);
    let actions = document.entry("actions").or_insert_with(|| ArrayOfTables::from_iter([only()]).into());
    actions.get_mut(place).and_then(Item::as_table_like_mut).ok_or(EditError::Syntax)
}

pub(super) fn set_in_section(document: &mut DocumentMut, section: &str, key: &str, value: Value) {
    if let Some(table) = document.entry(section).or_insert(Item::Table(Table::new())).as_table_like_mut() {
        set(table, key, value);
    }
}

/// Keeps the comment on the key's line.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

/// The game's rules file with its settings written in, so that it loads as the same game without them.
pub fn with_settings(game: &Game) -> String {
    let text = game.source().text();
    let Some(mut document) = text.parse::<DocumentMut>().ok().filter(|_| !game.settings().is_empty()) else {
        return text.to_owned();
    };
    for setting in game.settings() {
        let constant = document.get("constants").and_then(|constants| constants.get(setting.name()));
        let section = if constant.is_some() { "constants" } else { "board" };
        let is_list = constant.map_or(["safe", "protected", "shared"].contains(&setting.name()), Item::is_array);
        let value = match setting.numbers() {
            Some(items) if is_list => Value::from_iter(items),
            Some(items) if items.len() == 1 => items[0].into(),
            _ => setting.value().parse::<bool>().map_or_else(|_| setting.value().into(), Value::from),
        };
        set_in_section(&mut document, section, setting.name(), value);
    }
    // In a file `lowest` defaults to `start`, but a setting of `start` does not raise it, so write it out.
    let board = game.board();
    let written = document["board"].get("lowest").and_then(Item::as_integer);
    if written.unwrap_or(board.start().number()) != board.lowest().number() {
        set_in_section(&mut document, "board", "lowest", board.lowest().number().into());
    }
    document.to_string()
}
