//! The keys of a rules file as help for the page, and as a JSON Schema for editors.

use dicerace_core::rules::keys::{Key, SECTIONS, Section, Shape, TOP};
use dicerace_core::rules::{Concern, Line, Occupied, Overshoot, Swap};
use serde_json::{Map, Value, json};

/// Each key with the heading that it stands under, its help and an example.
pub(crate) fn key_help() -> Value {
    let entry = |at, key, help: &str, text: &str| json!({ "section": at, "key": key, "help": help, "example": text });
    let keys = SECTIONS.iter().flat_map(|section| {
        section.keys.iter().map(|key| entry(section.heading, key.name, key.guide.help, key.guide.example))
    });
    keys.chain(Line::ALL.iter().map(|&line| entry("text", line.key(), &line_help(line), &line_example(line)))).collect()
}

fn line_help(line: Line) -> String {
    let fields = Vec::from_iter(line.fields().iter().map(|field| format!("`{{{}}}`", field.name())));
    format!("A line that the game says. It may use {}. Empty text silences it.", fields.join(", "))
}

fn line_example(line: Line) -> String {
    format!("{} = {}", line.key(), Value::from(line.english()))
}

/// In draft 7, which the editors of TOML read.
pub fn schema() -> Value {
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "dicerace rules file" });
    if let (Value::Object(schema), Value::Object(top)) = (&mut schema, of_section(&TOP)) {
        schema.extend(top);
    }
    schema
}

fn described(mut schema: Value, help: &str, example: &str) -> Value {
    schema["description"] = format!("{help}\n\n```toml\n{example}\n```").into();
    schema
}

fn of_section(section: &Section) -> Value {
    let property =
        |key: &Key| (key.name.to_owned(), described(of_shape(key.guide.shape), key.guide.help, key.guide.example));
    let properties = Map::from_iter(section.keys.iter().map(property));
    json!({ "type": "object", "required": section.required, "additionalProperties": false, "properties": properties })
}

fn of_words<T>(words: &[(&str, T)]) -> Value {
    json!({ "enum": Vec::from_iter(words.iter().map(|(word, _)| word)) })
}

fn of_shape(shape: Shape) -> Value {
    match shape {
        Shape::Integer => json!({ "type": "integer" }),
        Shape::Switch => json!({ "type": "boolean" }),
        Shape::Text => json!({ "type": "string" }),
        Shape::Condition => json!({ "type": ["string", "boolean"] }),
        Shape::Amount => json!({ "type": ["integer", "string"] }),
        Shape::Fraction => json!({ "type": ["string", "number"] }),
        Shape::Dice => {
            let shapes = [Shape::Amount, Shape::List(&Shape::Integer), Shape::Map(&Shape::Integer)];
            json!({ "anyOf": shapes.map(of_shape) })
        }
        Shape::Overshoot => of_words(&Overshoot::WORDS),
        Shape::Occupied => of_words(&Occupied::WORDS),
        Shape::Own => of_words(&Occupied::OWN_WORDS),
        Shape::Swap => of_words(&Swap::WORDS),
        Shape::Concern => of_words(&Concern::WARNINGS),
        Shape::Word(words) => json!({ "enum": words }),
        Shape::Wording => {
            let text = |&line: &Line| {
                (line.key().to_owned(), described(of_shape(Shape::Text), &line_help(line), &line_example(line)))
            };
            json!({ "type": "object", "additionalProperties": false, "properties": Map::from_iter(Line::ALL.iter().map(text)) })
        }
        Shape::Either(one, other) => json!({ "anyOf": [of_shape(*one), of_shape(*other)] }),
        Shape::List(item) => json!({ "type": "array", "items": of_shape(*item) }),
        Shape::Map(value) => json!({ "type": "object", "additionalProperties": of_shape(*value) }),
        Shape::Table(section) => of_section(section),
    }
}
