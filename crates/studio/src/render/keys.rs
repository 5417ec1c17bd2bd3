//! The keys of a rules file, as help for the page.

use dicerace_core::rules::Line;
use dicerace_core::rules::keys::SECTIONS;
use serde_json::{Value, json};

/// Each key with the heading that it stands under, its help and an example.
pub fn help() -> Value {
    let entry = |section, key, help: &str, example: &str| json!({ "section": section, "key": key, "help": help, "example": example });
    let keys = SECTIONS.iter().flat_map(|section| {
        section.keys.iter().map(|key| entry(section.heading, key.name, key.guide.help, key.guide.example))
    });
    keys.chain(Line::ALL.iter().map(|&line| entry("text", line.key(), &line_help(line), &line_example(line)))).collect()
}

pub(super) fn line_help(line: Line) -> String {
    let fields = Vec::from_iter(line.fields().iter().map(|field| format!("`{{{}}}`", field.name())));
    format!("A line that the game says. It may use {}. Empty text silences it.", fields.join(", "))
}

pub(super) fn line_example(line: Line) -> String {
    format!("{} = {}", line.key(), Value::from(line.english()))
}
