//! Assignment files for a teacher to begin from.

use std::path::Path;

use dicerace_core::rules::{Game, Setting};
use dicerace_shell::args::built_in;
use dicerace_shell::failure::Failure;
use toml_edit::{DocumentMut, Item, Value, table, value};

use crate::Language;

/// Those that built-in games were set with, and then the one for any other game.
const READY: [&str; 3] = [
    include_str!("../../assignments/hundred.toml"),
    include_str!("../../assignments/shots-and-lattes.toml"),
    include_str!("../../assignments/any.toml"),
];

/// The file for a game that was loaded by this `name`, with all the game's numbers ready to be changed.
pub fn ready_file(game: &Game, name: &Path, language: Language) -> Result<String, Failure> {
    let is_this = |id: &&str| built_in(name).is_some() && built_in(id.as_ref()).as_ref() == Some(game.source());
    let id = Game::built_in_names().find(is_this).unwrap_or_default();
    let own = READY.into_iter().find(|text| text.contains(&format!("game = \"{id}\"")));
    let mut file: DocumentMut = own.unwrap_or(READY[2]).parse().map_err(Failure::new)?;
    if file["parts"].get("class").is_some() && !language.has_classes() {
        return Err(Failure::new("this assignment asks for a class, which can be tested only in Java or Python"));
    }
    file["game"] = value(id);
    file["language"] = value(language.name().to_lowercase());
    let numbers = [("goal", game.board().goal().number())].into_iter().chain(game.constants());
    let settings: Vec<Setting> =
        numbers.map(|(name, number)| Setting::new(name, number)).chain(game.settings().iter().cloned()).collect();
    edited(&file.to_string(), id.is_empty().then(|| game.source().text()), &settings)
}

/// An assignment's text with these settings, and holding any `rules` in place of naming them.
pub(super) fn edited(text: &str, rules: Option<&str>, settings: &[Setting]) -> Result<String, Failure> {
    let mut file: DocumentMut = text.parse().map_err(Failure::new)?;
    if let Some(rules) = rules {
        file.remove("game");
        file["rules"] = value(rules);
    }
    for setting in settings {
        let written = setting.value().parse::<Value>().unwrap_or_else(|_| setting.value().into());
        file.entry("set").or_insert_with(table)[setting.name()] = Item::Value(written);
    }
    Ok(file.to_string())
}
