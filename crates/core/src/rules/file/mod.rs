//! A rules file as it was written: the right keys with values of the right shape, each with its place.

mod bad_line;
mod brackets;
mod entries;
pub mod keys;
mod syntax;
mod value;

pub(super) use entries::{ActionFile, Jump, MoveFile, RuleFile, StrategyFile, ThrowFile};
pub use syntax::Faults;
pub(super) use value::{Amount, Text, Written, word};

use self::entries::{default_action, read_action, read_rule, read_strategies};
use self::value::{Table, TomlFile, Value};
use super::text::{printable, quoted, suggestion};
use super::{Line, Looks, Occupied, Overshoot, Problem, Problems};

/// The newest format that this version reads.
const FORMAT: i64 = 1;

/// A key that is absent, or whose fault has been noted, is `None`.
pub(super) struct RulesFile {
    pub name: Option<Text>,
    pub about: Option<Text>,
    pub players: Option<Written<i64>>,
    pub board: BoardFile,
    /// In the order of the file.
    pub constants: Vec<(Text, Constant)>,
    pub variables: Vec<VariableFile>,
    pub actions: Vec<ActionFile>,
    pub rules: Vec<RuleFile>,
    pub strategies: Vec<StrategyFile>,
    pub text: Vec<(Line, Text)>,
    pub looks: Looks,
}

#[derive(Default)]
pub(super) struct BoardFile {
    pub goal: Option<Written<i64>>,
    pub start: Option<Written<i64>>,
    pub lowest: Option<Written<i64>>,
    pub overshoot: Option<Written<Overshoot>>,
    pub occupied: Option<Written<Occupied>>,
    pub finish_round: bool,
    pub safe: SquaresFile,
    pub protected: SquaresFile,
    pub shared: Option<Written<Vec<Amount>>>,
    pub ring: Option<Amount>,
    pub arms: Option<Amount>,
    pub capture_again: Option<Text>,
    pub tokens: Option<Amount>,
    pub own: Option<Written<Occupied>>,
    pub wall: Option<Amount>,
    pub home: Option<Amount>,
    pub must: Option<Text>,
}

/// A list of squares, or else a condition on `square`.
#[derive(Default)]
pub(super) struct SquaresFile {
    pub listed: Vec<Amount>,
    pub when: Option<Text>,
}

pub(super) enum Constant {
    Number(i64),
    List(Vec<i64>),
}

pub(super) struct VariableFile {
    pub name: Text,
    pub min: Option<Amount>,
    pub max: Option<Amount>,
    pub start: Option<Amount>,
    pub each_turn: Option<Amount>,
    pub about: Option<Text>,
}

impl RulesFile {
    /// Reads as much of `text` as makes sense, noting every fault. `None` if nothing more can be told from it.
    pub fn read(text: &str, problems: &mut Problems) -> Option<Self> {
        let document = syntax::parse(text, problems)?;
        let file = TomlFile { text, broken: &document.broken, problems: std::mem::take(problems).into() };
        let top = Table::top(&file, &document.table);
        if let Some(Written { value, span }) = top.read("format", Value::integer).filter(|it| it.value != FORMAT) {
            // A newer file may use keys that we do not know, so this is its only fault worth telling.
            let message = format!("this file has format {value}, but this dicerace reads format {FORMAT}");
            problems.report(&span, message, if value > FORMAT { "install a newer dicerace" } else { "" });
            return None;
        }
        let rules = read_top(&top);
        *problems = file.problems.take();
        Some(rules)
    }
}

fn read_top(top: &Table<'_>) -> RulesFile {
    top.allow(&keys::TOP.names());
    if !top.has("board") {
        top.report(&top.span, "the file has no `[board]` with a `goal`", "add the lines `[board]` and `goal = 100`");
    }
    let section = |key| top.read(key, Value::table);
    let board = section("board").map(read_board).unwrap_or_default();
    let constants = section("constants").map(read_constants).unwrap_or_default();
    let variables = section("variables").map(read_variables).unwrap_or_default();
    let actions = top.read("actions", Value::tables);
    if let Some(actions) = actions.as_ref().filter(|actions| actions.value.is_empty()) {
        top.report(&actions.span, "a game needs at least one action", "leave `actions` out to throw one die");
    }
    let rules = top.read("rules", Value::tables).map(|rules| rules.value).unwrap_or_default();
    RulesFile {
        text: section("text").map(read_wording).unwrap_or_default(),
        strategies: section("strategies").map(read_strategies).unwrap_or_default(),
        looks: section("looks").map(|table| read_looks(&table, &constants, &variables)).unwrap_or_default(),
        name: top.read("name", Value::text),
        about: top.read("about", Value::text),
        players: top.read("players", Value::integer),
        board,
        constants,
        variables,
        actions: actions.map_or_else(|| vec![default_action()], |all| all.value.iter().map(read_action).collect()),
        rules: rules.iter().map(read_rule).collect(),
    }
}

fn read_board(table: Table<'_>) -> BoardFile {
    table.allow(&keys::BOARD.names());
    let squares = |value: Value<'_>| match value.text() {
        Ok(when) => Ok(SquaresFile { listed: Vec::new(), when: Some(when) }),
        Err(_) => Ok(SquaresFile { listed: value.squares()?, when: None }),
    };
    table.require("goal", "goal = 100");
    BoardFile {
        goal: table.read("goal", Value::integer),
        start: table.read("start", Value::integer),
        lowest: table.read("lowest", Value::integer),
        overshoot: table.read("overshoot", |value| value.word(&Overshoot::WORDS)),
        occupied: table.read("occupied", |value| value.word(&Occupied::WORDS)),
        finish_round: table.is_on("finish_round"),
        safe: table.read("safe", squares).unwrap_or_default(),
        protected: table.read("protected", squares).unwrap_or_default(),
        shared: table.read("shared", |value| Ok(value.given(value.squares()?))),
        ring: table.read("ring", Value::amount),
        arms: table.read("arms", Value::amount),
        capture_again: table.read("capture_again", Value::condition),
        tokens: table.read("tokens", Value::amount),
        own: table.read("own", |value| value.word(&Occupied::OWN_WORDS)),
        wall: table.read("wall", Value::amount),
        home: table.read("home", Value::amount),
        must: table.read("must", Value::condition),
    }
}

fn read_constants(table: Table<'_>) -> Vec<(Text, Constant)> {
    let read = |value: Value<'_>| match value.is_list() {
        true => Ok(Constant::List(value.integers()?.into_iter().map(|item| item.value).collect())),
        false => Ok(Constant::Number(value.integer()?.value)),
    };
    // A faulty constant stays known, so that its uses are not faults as well.
    let constant = |name: Text| {
        let value = table.read(&name.value, read);
        (name, value.unwrap_or(Constant::Number(1)))
    };
    table.keys().into_iter().map(constant).collect()
}

fn read_variables(table: Table<'_>) -> Vec<VariableFile> {
    let variable = |name: Text| {
        let example = format!("write {}", quoted(&format!("{} = {{ max = 3 }}", name.value)));
        let keys = table.read(&name.value, |value| value.table().map_err(|problem| problem.help(&example)));
        if let Some(keys) = &keys {
            keys.allow(&keys::VARIABLE.names());
            if !keys.has_or_misspells("max") {
                let message = format!("variable {} has no `max`, the end of its range", quoted(&name.value));
                table.report(&name.span, message, example);
            }
        }
        let about = keys.as_ref().and_then(|keys| keys.read("about", Value::text));
        let [min, max, start, each_turn] =
            ["min", "max", "start", "each_turn"].map(|key| keys.as_ref()?.read(key, Value::amount));
        VariableFile { name, min, max, start, each_turn, about }
    };
    table.keys().into_iter().map(variable).collect()
}

fn read_wording(table: Table<'_>) -> Vec<(Line, Text)> {
    table.allow(&Vec::from_iter(Line::ALL.iter().map(|line| line.key())));
    Line::ALL.iter().filter_map(|&line| Some((line, table.read(line.key(), Value::text)?))).collect()
}

fn read_looks(table: &Table<'_>, constants: &[(Text, Constant)], variables: &[VariableFile]) -> Looks {
    table.allow(&keys::LOOKS.names());
    let meanings = |words: &[&'static str]| Vec::from_iter(words.iter().map(|&word| (word, word)));
    let one_of = |key, words| table.read(key, |value| value.word(&meanings(words))).map(|word| word.value);
    let some_of = |key, words| table.read(key, |value| value.words(&meanings(words))).unwrap_or_default();
    let variables = Vec::from_iter(variables.iter().map(|variable| variable.name.value.as_str()));
    let numbers = constants.iter().filter(|(_, constant)| matches!(constant, Constant::Number(_)));
    let numbers = Vec::from_iter(numbers.map(|(name, _)| name.value.as_str()));
    let switches = |value: Value<'_>| {
        let constant = |name: Text| place_among(&name, &numbers, "constant of one number").map(|_| name.value);
        let label = |label: Value<'_>| label.text().map(|label| printable(label.value.trim()));
        value.pairs(("labels for constants", "{ walls = \"Walls\" }"), constant, label)
    };
    Looks {
        theme: one_of("theme", &Looks::THEMES),
        up: one_of("up", &Looks::UP),
        down: one_of("down", &Looks::DOWN),
        colours: some_of("colours", &Looks::COLOURS),
        creatures: some_of("creatures", &Looks::CREATURES),
        scores: table.is_on("scores"),
        pot: table.read("pot", |value| place_among(&value.text()?, &variables, "variable")),
        switches: table.read("switches", switches).unwrap_or_default(),
    }
}

fn place_among(name: &Text, known: &[&str], kind: &str) -> Result<usize, Problem> {
    known.iter().position(|known| *known == name.value).ok_or_else(|| {
        let problem = Problem::at(&name.span, format!("there is no {kind} called {}", quoted(&name.value)));
        if known.is_empty() { problem } else { problem.help(suggestion(&name.value, &known[..known.len().min(100)])) }
    })
}
