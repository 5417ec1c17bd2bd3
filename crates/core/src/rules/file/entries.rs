//! The `[[actions]]`, `[[rules]]` and `[strategies]` of a file, as they were written.

use super::keys;
use super::value::{Amount, Table, Text, Value, Written};
use crate::rules::concern::Concern;
use crate::rules::fault::{Problem, Problems};
use crate::rules::outcome::Swap;
use crate::rules::source::Span;

const TRIGGERS: [&str; 5] = ["when", "on", "jumps", "actions", "chance"];

#[derive(Debug)]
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
#[derive(Debug)]
pub(crate) struct ThrowFile {
    pub dice: Option<Written<MoveFile>>,
    pub labels: Vec<(Written<i64>, Text)>,
    /// Where it says `deck = true`, if it does.
    pub deck: Option<Span>,
}

#[derive(Debug)]
pub(crate) enum MoveFile {
    Fixed(i64),
    Notation(Text),
    /// Each face and its weight.
    Faces(Vec<(i64, Written<i64>)>),
}

/// The squares jumped from and to.
pub type Jump = (Amount, Amount);

#[derive(Debug)]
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

#[derive(Debug)]
pub(crate) struct StrategyFile {
    pub name: Written<String>,
    pub take: Vec<(Text, Text)>,
    pub prefer: Option<Amount>,
}

pub(super) fn read_strategies(table: &Table<'_>, problems: &mut Problems) -> Vec<StrategyFile> {
    let take = |value: Value<'_>, problems: &mut Problems| {
        value.pairs(("conditions for actions", "{ hold = \"pot >= 20\" }"), problems, Ok, Value::condition)
    };
    let strategy = |name: Written<String>| {
        let help = "give each strategy a name, as in `[strategies.careful]`";
        let keys = table.read(&name.value, problems, |value| value.table().map_err(|problem| problem.help(help)))?;
        keys.allow(&keys::STRATEGY.names(), problems);
        let take = keys.read_all("take", problems, take).unwrap_or_default();
        Some(StrategyFile { name, take, prefer: keys.read("prefer", problems, Value::amount) })
    };
    table.keys().into_iter().filter_map(strategy).collect()
}

pub(super) fn read_action(table: &Table<'_>, problems: &mut Problems) -> ActionFile {
    table.allow(&keys::ACTION.names(), problems);
    table.require("name", "name = \"roll\"", problems);
    table.require("move", "move = \"d6\"", problems);
    ActionFile {
        name: table.read("name", problems, Value::text),
        throw: read_throw(table, "move", problems),
        when: table.read("when", problems, Value::condition),
        to: table.read("to", problems, Value::amount),
        set: read_set(table, problems),
        again: table.read("again", problems, Value::condition),
        menu: table.read("menu", problems, Value::text),
        about: table.read("about", problems, Value::text),
        says: table.read("says", problems, Value::text),
    }
}

fn read_throw(table: &Table<'_>, key: &str, problems: &mut Problems) -> ThrowFile {
    let labels = |value: Value<'_>, problems: &mut Problems| {
        value.pairs(("names for throws", "{ 1 = \"red\", 2 = \"blue\" }"), problems, Text::into_integer, Value::text)
    };
    ThrowFile {
        dice: table.read_all(key, problems, read_move),
        labels: table.read_all("labels", problems, labels).unwrap_or_default(),
        deck: table.read("deck", problems, Value::switch).filter(|deck| deck.value).map(|deck| deck.span),
    }
}

fn read_move(value: Value<'_>, problems: &mut Problems) -> Option<Written<MoveFile>> {
    let span = value.span();
    let movement = if let Ok(fixed) = value.integer() {
        MoveFile::Fixed(fixed.value)
    } else if let Ok(notation) = value.text() {
        MoveFile::Notation(notation)
    } else if value.is_list() {
        let once = |face: Written<i64>| (face.value, Written { value: 1, span: face.span });
        MoveFile::Faces(value.integers(problems)?.into_iter().map(once).collect())
    } else if value.table().is_ok() {
        let face = |key: Text| key.into_integer().map(|face| face.value);
        MoveFile::Faces(value.pairs(("whole numbers", "{ 1 = 3, 2 = 1 }"), problems, face, Value::integer)?)
    } else {
        problems.add(value.not("a whole number, dice such as \"2d6\", a list of faces or a table of weights"));
        return None;
    };
    Some(Written { value: movement, span })
}

fn read_set(table: &Table<'_>, problems: &mut Problems) -> Vec<(Text, Amount)> {
    let read = |value: Value<'_>, problems: &mut Problems| {
        value.pairs(("new values for variables", "{ coins = \"coins + 1\" }"), problems, Ok, Value::amount)
    };
    table.read_all("set", problems, read).unwrap_or_default()
}

pub(super) fn read_rule(table: &Table<'_>, problems: &mut Problems) -> RuleFile {
    table.allow(&keys::RULE.names(), problems);
    table.require("name", "name = \"ladder\"", problems);
    let switch = |key| table.read(key, problems, Value::switch).is_some_and(|given| given.value);
    let [again, chain, hold, before, optional, lose] =
        ["again", "chain", "hold", "before", "optional", "lose"].map(switch);
    let jumps = |value: Value<'_>, problems: &mut Problems| {
        value.pairs(("whole numbers", "{ 4 = 14, 9 = 31 }"), problems, Text::into_square, Value::square)
    };
    let actions =
        |value: Value<'_>, problems: &mut Problems| value.list(("names", "[\"roll\"]"), problems, Value::text);
    let rule = RuleFile {
        name: table.read("name", problems, Value::text),
        when: table.read("when", problems, Value::condition),
        on: table.read_all("on", problems, Value::squares),
        jumps: table.read_all("jumps", problems, jumps),
        actions: table.read_all("actions", problems, actions),
        chance: table.read("chance", problems, Value::fraction),
        optional,
        roll: table.has("roll").then(|| read_throw(table, "roll", problems)),
        to: table.read("to", problems, Value::amount),
        rival_to: table.read("rival_to", problems, Value::amount),
        set: read_set(table, problems),
        skip: table.read("skip", problems, Value::integer),
        again,
        chain,
        hold,
        swap: table.read("swap", problems, |value| value.word(&Swap::WORDS)).map(|given| given.value),
        lose,
        before,
        says: table.read("says", problems, Value::text),
        asks: table.read("asks", problems, Value::text),
        about: table.read("about", problems, Value::text),
        icon: table.read("icon", problems, Value::text),
        intended: table.read("intended", problems, |value| value.words(&Concern::WARNINGS)).unwrap_or_default(),
    };
    note_clashes(table, &rule, problems);
    rule
}

/// Keys that do not go together.
fn note_clashes(table: &Table<'_>, rule: &RuleFile, problems: &mut Problems) {
    let mut clash = |span: Span, message: &str, help: &str| problems.add(Problem::at(&span, message).help(help));
    if !TRIGGERS.iter().any(|trigger| table.has_or_misspells(trigger)) {
        let help = "say where it applies with `when`, `on`, `jumps`, `actions` or `chance`";
        clash(table.span(), "this rule has no trigger", help);
    } else if rule.hold && TRIGGERS.iter().any(|&trigger| trigger != "on" && table.has(trigger)) {
        let help = "list the holding squares, as in `on = [31]`";
        clash(table.key_span("hold"), "`hold` needs `on` as the rule's only trigger", help);
    }
    if rule.hold && rule.optional {
        let message = "a rule with `hold` cannot be `optional`";
        clash(table.key_span("optional"), message, "a holding square holds a token however it came there");
    }
    if table.has("jumps") && table.has("to") {
        let help = "remove one of them: each jump says where it goes";
        clash(table.key_span("to"), "a rule with `jumps` cannot also have `to`", help);
    }
    let skips = rule.skip.as_ref().is_some_and(|skip| skip.value != 0);
    let switches = [("skip", skips), ("again", rule.again), ("chain", rule.chain), ("hold", rule.hold)];
    let effects =
        ["to", "rival_to", "jumps", "set", "swap"].map(|key| (key, table.has(key))).into_iter().chain(switches);
    for (key, _) in effects.filter(|&(_, is_there)| is_there && rule.lose) {
        let message = format!("a rule with `lose` can have no other effect, but this one has `{key}`");
        clash(table.key_span(key), &message, "remove it: the move ends at once, and the player is out");
    }
    if table.has("labels") && !table.has_or_misspells("roll") {
        let help = "add a `roll`, or put the labels on the action";
        clash(table.key_span("labels"), "a rule's `labels` name the throws of its `roll`, and it has none", help);
    }
    if table.has("deck") && !table.has_or_misspells("roll") {
        let help = "list its cards, as in `roll = [1, 1, 2]`";
        clash(table.key_span("deck"), "a rule's `deck` is made of its `roll`, and it has none", help);
    }
    if table.has("asks") && !rule.optional {
        clash(table.key_span("asks"), "`asks` is the question of an optional rule", "add `optional = true`");
    }
}
