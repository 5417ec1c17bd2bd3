//! The `[[actions]]`, `[[rules]]` and `[strategies]` of a file, as they were written.

use super::keys;
use super::value::{Amount, Table, Text, Value, Written};
use crate::rules::{Concern, Problem, Span, Swap};

const TRIGGERS: [&str; 5] = ["when", "on", "jumps", "actions", "chance"];

#[derive(Default)]
pub(crate) struct ActionFile {
    pub name: Option<Text>,
    pub throw: ThrowFile,
    pub when: Option<Text>,
    pub to: Option<Amount>,
    pub set: Vec<(Text, Amount)>,
    pub again: Option<Text>,
    pub menu: Option<Text>,
    pub about: Option<Text>,
    pub says: Option<Text>,
}

/// An action's `move` or a rule's `roll`, and its `labels`.
#[derive(Default)]
pub(crate) struct ThrowFile {
    pub dice: Option<Written<MoveFile>>,
    pub labels: Vec<(Written<i64>, Text)>,
    /// Where it says `deck = true`, if it does.
    pub deck: Option<Span>,
}

pub(crate) enum MoveFile {
    Fixed(i64),
    Notation(Text),
    /// Each face and its weight.
    Faces(Vec<(i64, Written<i64>)>),
}

/// The squares jumped from and to.
pub type Jump = (Amount, Amount);

pub(crate) struct RuleFile {
    pub name: Option<Text>,
    pub when: Option<Text>,
    pub on: Option<Vec<Amount>>,
    pub jumps: Option<Vec<Jump>>,
    pub actions: Option<Vec<Text>>,
    pub chance: Option<Text>,
    pub optional: bool,
    pub roll: Option<ThrowFile>,
    pub to: Option<Amount>,
    pub rival_to: Option<Amount>,
    pub set: Vec<(Text, Amount)>,
    pub skip: Option<Written<i64>>,
    pub again: bool,
    pub chain: bool,
    pub hold: bool,
    pub swap: Option<Swap>,
    pub lose: bool,
    pub before: bool,
    pub says: Option<Text>,
    pub asks: Option<Text>,
    pub about: Option<Text>,
    pub icon: Option<Text>,
    pub intended: Vec<Concern>,
}

pub(crate) struct StrategyFile {
    pub name: Text,
    pub take: Vec<(Text, Text)>,
    pub prefer: Option<Amount>,
}

pub(super) fn read_strategies(table: Table<'_>) -> Vec<StrategyFile> {
    let take =
        |value: Value<'_>| value.pairs(("conditions for actions", "{ hold = \"pot >= 20\" }"), Ok, Value::condition);
    let strategy = |name: Text| {
        let help = "give each strategy a name, as in `[strategies.careful]`";
        let keys = table.read(&name.value, |value| value.table().map_err(|problem| problem.help(help)))?;
        keys.allow(&keys::STRATEGY.names());
        let take = keys.read("take", take).unwrap_or_default();
        Some(StrategyFile { name, take, prefer: keys.read("prefer", Value::amount) })
    };
    table.keys().into_iter().filter_map(strategy).collect()
}

/// The action of a file that gives none.
pub(super) fn default_action() -> ActionFile {
    let dice = Some(Written { value: MoveFile::Notation(Text::at("d6", 0..0)), span: 0..0 });
    let throw = ThrowFile { dice, ..ThrowFile::default() };
    ActionFile { name: Some(Text::at("roll", 0..0)), throw, ..ActionFile::default() }
}

pub(super) fn read_action(table: &Table<'_>) -> ActionFile {
    table.allow(&keys::ACTION.names());
    table.require("name", "name = \"roll\"");
    table.require("move", "move = \"d6\"");
    ActionFile {
        name: table.read("name", Value::text),
        throw: read_throw(table, "move"),
        when: table.read("when", Value::condition),
        to: table.read("to", Value::amount),
        set: table.read("set", read_set).unwrap_or_default(),
        again: table.read("again", Value::condition),
        menu: table.read("menu", Value::text),
        about: table.read("about", Value::text),
        says: table.read("says", Value::text),
    }
}

fn read_throw(table: &Table<'_>, key: &str) -> ThrowFile {
    let labels = ("names for throws", "{ 1 = \"red\", 2 = \"blue\" }");
    ThrowFile {
        dice: table.read(key, read_move),
        labels: table.read("labels", |value| value.pairs(labels, Text::into_integer, Value::text)).unwrap_or_default(),
        deck: table.read("deck", Value::switch).filter(|deck| deck.value).map(|deck| deck.span),
    }
}

fn read_move(value: Value<'_>) -> Result<Written<MoveFile>, Problem> {
    let movement = if let Ok(fixed) = value.integer() {
        MoveFile::Fixed(fixed.value)
    } else if let Ok(notation) = value.text() {
        MoveFile::Notation(notation)
    } else if value.is_list() {
        let once = |face: Written<i64>| (face.value, Written { value: 1, span: face.span });
        MoveFile::Faces(value.integers()?.into_iter().map(once).collect())
    } else if value.table().is_ok() {
        let face = |key: Text| key.into_integer().map(|face| face.value);
        MoveFile::Faces(value.pairs(("whole numbers", "{ 1 = 3, 2 = 1 }"), face, Value::integer)?)
    } else {
        return Err(value.not("a whole number, dice such as \"2d6\", a list of faces or a table of weights"));
    };
    Ok(value.given(movement))
}

fn read_set(value: Value<'_>) -> Result<Vec<(Text, Amount)>, Problem> {
    value.pairs(("new values for variables", "{ coins = \"coins + 1\" }"), Ok, Value::amount)
}

pub(super) fn read_rule(table: &Table<'_>) -> RuleFile {
    table.allow(&keys::RULE.names());
    table.require("name", "name = \"ladder\"");
    let jumps = ("whole numbers", "{ 4 = 14, 9 = 31 }");
    let rule = RuleFile {
        name: table.read("name", Value::text),
        when: table.read("when", Value::condition),
        on: table.read("on", Value::squares),
        jumps: table.read("jumps", |value| value.pairs(jumps, Text::into_square, Value::square)),
        actions: table.read("actions", |value| value.list(("names", "[\"roll\"]"), Value::text)),
        chance: table.read("chance", Value::fraction),
        optional: table.is_on("optional"),
        roll: table.has("roll").then(|| read_throw(table, "roll")),
        to: table.read("to", Value::amount),
        rival_to: table.read("rival_to", Value::amount),
        set: table.read("set", read_set).unwrap_or_default(),
        skip: table.read("skip", Value::integer),
        again: table.is_on("again"),
        chain: table.is_on("chain"),
        hold: table.is_on("hold"),
        swap: table.read("swap", |value| value.word(&Swap::WORDS)).map(|given| given.value),
        lose: table.is_on("lose"),
        before: table.is_on("before"),
        says: table.read("says", Value::text),
        asks: table.read("asks", Value::text),
        about: table.read("about", Value::text),
        icon: table.read("icon", Value::text),
        intended: table.read("intended", |value| value.words(&Concern::WARNINGS)).unwrap_or_default(),
    };
    note_clashes(table, &rule);
    rule
}

/// Keys that do not go together.
fn note_clashes(table: &Table<'_>, rule: &RuleFile) {
    let clash = |key: &str, message: &str, help: &str| table.report(&table.key_span(key), message, help);
    if !TRIGGERS.iter().any(|trigger| table.has_or_misspells(trigger)) {
        let help = "say where it applies with `when`, `on`, `jumps`, `actions` or `chance`";
        table.report(&table.span, "this rule has no trigger", help);
    } else if rule.hold && TRIGGERS.iter().any(|&trigger| trigger != "on" && table.has(trigger)) {
        clash("hold", "`hold` needs `on` as the rule's only trigger", "list the holding squares, as in `on = [31]`");
    }
    if rule.hold && rule.optional {
        let help = "a holding square holds a token however it came there";
        clash("optional", "a rule with `hold` cannot be `optional`", help);
    }
    if table.has("jumps") && table.has("to") {
        clash("to", "a rule with `jumps` cannot also have `to`", "remove one of them: each jump says where it goes");
    }
    let skips = rule.skip.as_ref().is_some_and(|skip| skip.value != 0);
    let switches = [("skip", skips), ("again", rule.again), ("chain", rule.chain), ("hold", rule.hold)];
    let effects =
        ["to", "rival_to", "jumps", "set", "swap"].map(|key| (key, table.has(key))).into_iter().chain(switches);
    for (key, _) in effects.filter(|&(_, is_there)| is_there && rule.lose) {
        let message = format!("a rule with `lose` can have no other effect, but this one has `{key}`");
        clash(key, &message, "remove it: the move ends at once, and the player is out");
    }
    if table.has("labels") && !table.has_or_misspells("roll") {
        let help = "add a `roll`, or put the labels on the action";
        clash("labels", "a rule's `labels` name the throws of its `roll`, and it has none", help);
    }
    if table.has("deck") && !table.has_or_misspells("roll") {
        let help = "list its cards, as in `roll = [1, 1, 2]`";
        clash("deck", "a rule's `deck` is made of its `roll`, and it has none", help);
    }
    if table.has("asks") && !rule.optional {
        clash("asks", "`asks` is the question of an optional rule", "add `optional = true`");
    }
}
