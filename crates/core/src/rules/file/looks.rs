//! The `[looks]` of a file: how the game is drawn and offered. No move depends on any of it.

use super::value::{Table, Text, Value};
use super::{Constant, VariableFile, Written, keys};
use crate::rules::fault::{Problem, Problems};
use crate::rules::text::{printable, quoted, suggestion};

/// How a game is drawn and offered. Each word is one of those that [`Looks`] lists for its key.
#[derive(Clone, Debug, Default)]
pub struct Looks {
    pub theme: Option<&'static str>,
    /// What a listed jump forward is drawn as, and one back.
    pub up: Option<&'static str>,
    pub down: Option<&'static str>,
    /// Of the plain squares in turn, from the one after the start.
    pub colours: Vec<&'static str>,
    /// By seat.
    pub creatures: Vec<&'static str>,
    /// Whether a player's square is a score.
    pub scores: bool,
    /// The place among the variables of the one that holds points not yet banked.
    pub pot: Option<usize>,
    /// The constants that are house rules, each with its label.
    pub switches: Vec<(String, String)>,
}

impl Looks {
    pub const THEMES: [&str; 8] = ["plain", "jungle", "playground", "pond", "track", "sweets", "wood", "clay"];
    pub const UP: [&str; 2] = ["ladder", "arrow"];
    pub const DOWN: [&str; 3] = ["chute", "snake", "arrow"];
    pub const COLOURS: [&str; 7] = ["red", "orange", "yellow", "green", "blue", "purple", "white"];
    pub const CREATURES: [&str; 10] =
        ["cat", "bear", "frog", "rabbit", "chick", "monster", "mouse", "robot", "tortoise", "hare"];
}

pub(super) fn read_looks(
    table: &Table<'_>,
    constants: &[(Written<String>, Constant)],
    variables: &[VariableFile],
    problems: &mut Problems,
) -> Looks {
    table.allow(&keys::LOOKS.names(), problems);
    let variables = Vec::from_iter(variables.iter().map(|variable| variable.name.value.as_str()));
    let numbers = constants.iter().filter(|(_, constant)| matches!(constant, Constant::Number(_)));
    let numbers = Vec::from_iter(numbers.map(|(name, _)| name.value.as_str()));
    let switches = |value: Value<'_>, problems: &mut Problems| {
        let constant = |name: Text| place_among(&name, &numbers, "constant of one number").map(|_| name.value);
        let label = |label: Value<'_>| label.text().map(|label| printable(label.value.trim()));
        value.pairs(("labels for constants", "{ walls = \"Walls\" }"), problems, constant, label)
    };
    Looks {
        theme: table.read("theme", problems, |value| one_of(value, Looks::THEMES)),
        up: table.read("up", problems, |value| one_of(value, Looks::UP)),
        down: table.read("down", problems, |value| one_of(value, Looks::DOWN)),
        colours: table.read("colours", problems, |value| some_of(value, Looks::COLOURS)).unwrap_or_default(),
        creatures: table.read("creatures", problems, |value| some_of(value, Looks::CREATURES)).unwrap_or_default(),
        scores: table.read("scores", problems, Value::switch).is_some_and(|given| given.value),
        pot: table.read("pot", problems, |value| place_among(&value.text()?, &variables, "variable")),
        switches: table.read_all("switches", problems, switches).unwrap_or_default(),
    }
}

fn one_of<const COUNT: usize>(value: Value<'_>, words: [&'static str; COUNT]) -> Result<&'static str, Problem> {
    Ok(value.word(&words.map(|word| (word, word)))?.value)
}

fn some_of<const COUNT: usize>(value: Value<'_>, words: [&'static str; COUNT]) -> Result<Vec<&'static str>, Problem> {
    value.words(&words.map(|word| (word, word)))
}

fn place_among(name: &Text, known: &[&str], kind: &str) -> Result<usize, Problem> {
    known.iter().position(|known| *known == name.value).ok_or_else(|| {
        let problem = Problem::at(&name.span, format!("there is no {kind} called {}", quoted(&name.value)));
        if known.is_empty() { problem } else { problem.help(suggestion(&name.value, &known[..known.len().min(100)])) }
    })
}
