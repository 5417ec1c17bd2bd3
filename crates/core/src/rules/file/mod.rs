//! A rules file as it was written: the right keys with values of the right shape, each with its place.

mod entries;
pub mod keys;
mod looks;
mod mending;
pub mod other;
mod punctuation;
mod syntax;
mod value;

pub(super) use entries::{ActionFile, Jump, MoveFile, RuleFile, StrategyFile, ThrowFile};
pub use looks::Looks;
pub(super) use value::{Amount, Text, Written, word};

use self::entries::{read_action, read_rule, read_strategies};
use self::looks::read_looks;
use self::value::{Table, Value};
use super::board::{Occupied, Overshoot};
use super::fault::{Problem, Problems};
use super::text::quoted;
use super::wording::Line;

/// The newest format that this version reads.
const FORMAT: i64 = 1;

/// A key that is absent, or whose fault has been noted, is `None`.
#[derive(Debug, Default)]
pub(super) struct RulesFile {
    pub name: Option<Text>,
    pub about: Option<Text>,
    pub players: Option<Written<i64>>,
    pub board: BoardFile,
    /// In the order of the file.
    pub constants: Vec<(Written<String>, Constant)>,
    pub variables: Vec<VariableFile>,
    pub actions: Option<Vec<ActionFile>>,
    pub rules: Vec<RuleFile>,
    pub strategies: Vec<StrategyFile>,
    pub text: Vec<(Line, Text)>,
    pub looks: Looks,
}

#[derive(Debug, Default)]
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
#[derive(Debug, Default)]
pub(super) struct SquaresFile {
    pub listed: Vec<Amount>,
    pub when: Option<Text>,
}

#[derive(Debug)]
pub(super) enum Constant {
    Number(i64),
    List(Vec<i64>),
}

#[derive(Debug)]
pub(super) struct VariableFile {
    pub name: Written<String>,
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
        let top = Table::top(&document.table, text, &document.broken);
        if let Some(format) = top.read("format", problems, Value::integer).filter(|format| format.value != FORMAT) {
            let problem = Problem::at(
                &format.span,
                format!("this file has format {}, but this dicerace reads format {FORMAT}", format.value),
            );
            // A newer file may use keys that we do not know, so this is its only fault worth telling.
            *problems = if format.value > FORMAT { problem.help("install a newer dicerace") } else { problem }.into();
            return None;
        }
        top.allow(&keys::TOP.names(), problems);
        if !top.has("board") {
            problems.add(
                Problem::at(&(0..0), "the file has no `[board]` with a `goal`")
                    .help("add the lines `[board]` and `goal = 100`"),
            );
        }

        let board = top.read("board", problems, Value::table).map(|board| read_board(&board, problems));
        let constants = top.read("constants", problems, Value::table).map(|table| read_constants(&table, problems));
        let variables = top.read("variables", problems, Value::table).map(|table| read_variables(&table, problems));
        let actions = top.read("actions", problems, Value::tables);
        if let Some(actions) = actions.as_ref().filter(|actions| actions.value.is_empty()) {
            problems.add(
                Problem::at(&actions.span, "a game needs at least one action")
                    .help("leave `actions` out to throw one die"),
            );
        }
        let rules = top.read("rules", problems, Value::tables).map(|rules| rules.value).unwrap_or_default();
        let wording = top.read("text", problems, Value::table).map(|table| read_wording(&table, problems));
        let strategies = top.read("strategies", problems, Value::table).map(|table| read_strategies(&table, problems));
        let (constants, variables) = (constants.unwrap_or_default(), variables.unwrap_or_default());
        let looks = top.read("looks", problems, Value::table);
        Some(Self {
            looks: looks.map(|table| read_looks(&table, &constants, &variables, problems)).unwrap_or_default(),
            strategies: strategies.unwrap_or_default(),
            name: top.read("name", problems, Value::text),
            about: top.read("about", problems, Value::text),
            players: top.read("players", problems, Value::integer),
            board: board.unwrap_or_default(),
            constants,
            variables,
            actions: actions.map(|actions| actions.value.iter().map(|action| read_action(action, problems)).collect()),
            rules: rules.iter().map(|rule| read_rule(rule, problems)).collect(),
            text: wording.unwrap_or_default(),
        })
    }
}

fn read_board(table: &Table<'_>, problems: &mut Problems) -> BoardFile {
    table.allow(&keys::BOARD.names(), problems);
    let [safe, protected] = ["safe", "protected"].map(|key| {
        let when = table.read(key, problems, |value| Ok(value.text().ok())).flatten();
        let listed = if when.is_some() { None } else { table.read_all(key, problems, Value::squares) };
        SquaresFile { listed: listed.unwrap_or_default(), when }
    });
    let [ring, arms, tokens, wall, home] =
        ["ring", "arms", "tokens", "wall", "home"].map(|key| table.read(key, problems, Value::amount));
    let ends = |value: Value<'_>, problems: &mut Problems| {
        Some(Written { value: value.squares(problems)?, span: value.span() })
    };
    table.require("goal", "goal = 100", problems);
    BoardFile {
        goal: table.read("goal", problems, Value::integer),
        start: table.read("start", problems, Value::integer),
        lowest: table.read("lowest", problems, Value::integer),
        overshoot: table.read("overshoot", problems, |value| value.word(&Overshoot::WORDS)),
        occupied: table.read("occupied", problems, |value| value.word(&Occupied::WORDS)),
        finish_round: table.read("finish_round", problems, Value::switch).is_some_and(|given| given.value),
        safe,
        protected,
        shared: table.read_all("shared", problems, ends),
        ring,
        arms,
        capture_again: table.read("capture_again", problems, Value::condition),
        tokens,
        own: table.read("own", problems, |value| value.word(&Occupied::OWN_WORDS)),
        wall,
        home,
        must: table.read("must", problems, Value::condition),
    }
}

fn read_constants(table: &Table<'_>, problems: &mut Problems) -> Vec<(Written<String>, Constant)> {
    let read = |value: Value<'_>, problems: &mut Problems| {
        if value.is_list() {
            value.integers(problems).map(|items| Constant::List(items.into_iter().map(|item| item.value).collect()))
        } else {
            problems.note(value.integer()).map(|number| Constant::Number(number.value))
        }
    };
    // A faulty constant stays known, so that its uses are not faults as well.
    let constant = |name: Written<String>| {
        let value = table.read_all(&name.value, problems, read);
        (name, value.unwrap_or(Constant::Number(1)))
    };
    table.keys().into_iter().map(constant).collect()
}

fn read_variables(table: &Table<'_>, problems: &mut Problems) -> Vec<VariableFile> {
    let variable = |name: Written<String>| {
        let example = format!("write {}", quoted(&format!("{} = {{ max = 3 }}", name.value)));
        let keys = table.read(&name.value, problems, |value| value.table().map_err(|problem| problem.help(&example)));
        if let Some(keys) = &keys {
            keys.allow(&keys::VARIABLE.names(), problems);
            if !keys.has_or_misspells("max") {
                let message = format!("variable {} has no `max`, the end of its range", quoted(&name.value));
                problems.add(Problem::at(&name.span, message).help(example));
            }
        }
        let about = keys.as_ref().and_then(|keys| keys.read("about", problems, Value::text));
        let mut amount = |key| keys.as_ref()?.read(key, problems, Value::amount);
        VariableFile {
            min: amount("min"),
            max: amount("max"),
            start: amount("start"),
            each_turn: amount("each_turn"),
            about,
            name,
        }
    };
    table.keys().into_iter().map(variable).collect()
}

fn read_wording(table: &Table<'_>, problems: &mut Problems) -> Vec<(Line, Text)> {
    table.allow(&Line::ALL.iter().map(|line| line.key()).collect::<Vec<_>>(), problems);
    Line::ALL.iter().filter_map(|&line| Some((line, table.read(line.key(), problems, Value::text)?))).collect()
}
