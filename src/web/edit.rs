//! Changes to a rules file that keep its comments and layout.

use serde::Deserialize;
use toml_edit::{ArrayOfTables, Document, DocumentMut, InlineTable, Item, Table, Value, value};

use super::refusal::Refusal;
use crate::rules::edit::set_value;
use crate::rules::text::quoted;
use crate::rules::{Board, Game, Rule, Square};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Edit {
    /// A constant, a number under `[board]`, or `players`. The value is text, since JavaScript rounds large numbers.
    Set {
        name: String,
        value: String,
    },
    AddJump {
        from: Square,
        to: Square,
    },
    RemoveJump {
        from: Square,
    },
}

/// Writes a number into a file, which need not load: a number may be the very thing that mends it.
pub(super) fn set(text: &str, name: &str, number: &str) -> Result<String, Refusal> {
    let mut document = parse(text)?;
    let number: i64 =
        number.trim().parse().map_err(|_| Refusal::refused(format!("{} takes a whole number", quoted(name))))?;
    let is_constant = document.get("constants").and_then(|constants| constants.get(name)).is_some();
    match name {
        _ if is_constant => set_value(&mut document, "constants", name, number.into()),
        _ if Board::KEYS.contains(&name) => set_value(&mut document, "board", name, number.into()),
        "players" => match document.get_mut(name).and_then(Item::as_value_mut) {
            Some(old) => {
                let decor = old.decor().clone();
                *old = number.into();
                *old.decor_mut() = decor;
            }
            None => document[name] = value(number),
        },
        _ => return Err(Refusal::refused(format!("this game has no constant {}", quoted(name)))),
    }
    Ok(document.to_string())
}

/// Adds a jump to a rule of jumps that go the same way, or else to a new rule.
pub(super) fn add_jump(game: &Game, from: Square, to: Square) -> Result<String, Refusal> {
    let board = game.board();
    if let Some(square) = [from, to].into_iter().find(|&square| !board.contains(square)) {
        return Err(Refusal::refused(format!("square {square} is off the board")));
    } else if from == board.goal() {
        return Err(Refusal::refused("no jump can leave the goal, where the game has already ended"));
    } else if from == to {
        return Err(Refusal::refused("a jump needs two different squares"));
    } else if let Some(rule) = game.rule_on(from).map(|id| game.rule(id)) {
        return Err(Refusal::refused(format!("square {from} already has the rule {}", quoted(rule.name()))));
    }

    let mut document = parse(game.source().text())?;
    let name = if to > from { "ladder" } else { "chute" };
    let home = game.rules().iter().position(|rule| takes_jump(rule, name, to > from));
    match home.and_then(|home| document.get_mut("rules")?.get_mut(home)?.get_mut("jumps")) {
        Some(jumps) => insert_jump(jumps, from, to),
        None => {
            let jumps = InlineTable::from_iter([(from.to_string(), to.number())]);
            push_rule(&mut document, Table::from_iter([("name", value(name)), ("jumps", value(jumps))]));
        }
    }
    Ok(document.to_string())
}

/// Removes the listed jump that leaves a square. A rule left with no jumps goes too, unless it has words to keep.
pub(super) fn remove_jump(game: &Game, from: Square) -> Result<String, Refusal> {
    let missing = || Refusal::refused(format!("no listed jump leaves square {from}"));
    let leaves = |rule: &Rule| rule.jumps.iter().flatten().any(|&(start, _)| start == from);
    let (index, rule) = game.rules().iter().enumerate().find(|(_, rule)| leaves(rule)).ok_or_else(missing)?;
    let edited = cut_jump(game.source().text(), index, from).ok_or_else(missing)?;

    let is_spent = rule.jumps.iter().flatten().count() == 1 && rule.says.is_none() && rule.about.is_none();
    let mut document = parse(&edited)?;
    let Some(rules) = document["rules"].as_array_of_tables_mut().filter(|_| is_spent) else { return Ok(edited) };
    rules.remove(index);
    let shorter = document.to_string();
    Ok(if shorter.matches('#').count() == edited.matches('#').count() { shorter } else { edited })
}

/// Cuts `from = to` out of the text itself, because the parsed form would take the comments around it along.
fn cut_jump(text: &str, rule: usize, from: Square) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let item = document.get("rules")?.get(rule)?.get("jumps")?;
    let jumps = item.as_table_like()?;
    let (name, _) = jumps.iter().find(|(key, _)| square_of(key) == Some(from.number()))?;
    let (key, to) = jumps.get_key_value(name)?;
    let (before, after) = (&text[..key.span()?.start], &text[to.span()?.end..]);
    if item.is_table() {
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        return Some(format!(
            "{}{}",
            &before[..line_start],
            after.strip_prefix('\n').unwrap_or(after).trim_start_matches(' ')
        ));
    }
    Some(match after.trim_start().strip_prefix(',') {
        Some(rest) => format!("{before}{}", rest.trim_start_matches(' ')),
        None => {
            let before = before.trim_end_matches(' ');
            format!("{}{after}", before.strip_suffix(',').unwrap_or(before))
        }
    })
}

fn parse(text: &str) -> Result<DocumentMut, Refusal> {
    text.parse().map_err(|_| Refusal::refused("the file cannot be edited this way until its syntax is mended"))
}

/// Whether the rule is a plain list of such jumps. One with a single jump, such as a bridge, is a place of its own.
fn takes_jump(rule: &Rule, usual_name: &str, forward: bool) -> bool {
    let is_plain = rule.when.is_none() && rule.on.is_none() && rule.skip == 0 && !rule.again && !rule.before;
    let is_alike = |jumps: &Vec<(Square, Square)>| {
        (jumps.len() > 1 || rule.name() == usual_name) && jumps.iter().all(|(from, to)| (to > from) == forward)
    };
    is_plain && rule.jumps.as_ref().is_some_and(is_alike)
}

fn square_of(key: &str) -> Option<i64> {
    key.trim().replace('_', "").parse().ok()
}

/// A table on one line is respaced, and stays in order if it was. Any other keeps its author's layout.
fn insert_jump(jumps: &mut Item, from: Square, to: Square) {
    let Some(table) = jumps.as_table_like_mut() else { return };
    let was_sorted = table.iter().map(|(key, _)| square_of(key)).is_sorted();
    table.insert(&from.to_string(), value(to.number()));
    if let Some(table) = jumps.as_inline_table_mut().filter(|table| !table.to_string().contains('\n')) {
        if was_sorted {
            table.sort_values_by(|a, _, b, _| square_of(a).cmp(&square_of(b)));
        }
        table.fmt();
    }
}

fn push_rule(document: &mut DocumentMut, rule: Table) {
    match document.entry("rules").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
        Item::ArrayOfTables(rules) => rules.push(rule),
        Item::Value(Value::Array(rules)) => rules.push(rule.into_inline_table()),
        _ => {}
    }
}
