//! Changing a rules file while keeping its comments and layout.

use toml_edit::{DocumentMut, Item, Table, Value};

use super::board::Board;
use super::game::Game;

/// Sets `key` under `[section]`, keeping the comment on its line.
pub(crate) fn set_value(document: &mut DocumentMut, section: &str, key: &str, mut value: Value) {
    let Some(table) = document.entry(section).or_insert(Item::Table(Table::new())).as_table_like_mut() else { return };
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

/// The game's rules file with its settings written in, so that it loads as the same game without them.
pub(crate) fn with_settings(game: &Game) -> String {
    let text = game.source().text();
    let Some(mut document) = text.parse::<DocumentMut>().ok().filter(|_| !game.settings().is_empty()) else {
        return text.to_owned();
    };
    for setting in game.settings() {
        let section = if Board::KEYS.contains(&setting.name()) { "board" } else { "constants" };
        let value =
            setting.value().replace('_', "").parse::<i64>().map_or_else(|_| setting.value().into(), Value::from);
        set_value(&mut document, section, setting.name(), value);
    }
    // A setting of `start` leaves `lowest` behind or pushes it down; in a file, that must be said.
    let board = game.board();
    let written = document["board"].get("lowest").and_then(Item::as_integer);
    if written.unwrap_or(board.start().number()) != board.lowest().number() {
        set_value(&mut document, "board", "lowest", board.lowest().number().into());
    }
    document.to_string()
}
