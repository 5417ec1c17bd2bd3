//! A rules file as TOML that can be changed: its rules, its lists of squares and its comments.

use dicerace_core::rules::Board;
use rustc_hash::FxHashMap;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};
use toml_parser::lexer::TokenKind;

use super::error::EditError;

pub(super) fn parse(text: &str) -> Result<DocumentMut, EditError> {
    text.parse().map_err(|_| EditError::Syntax)
}

/// The text after a change. Comments that went with a removed part are put back where the change begins.
pub(super) fn edited(
    text: &str,
    change: impl FnOnce(&mut DocumentMut) -> Result<(), EditError>,
) -> Result<String, EditError> {
    let mut document = parse(text)?;
    change(&mut document)?;
    let mut after = document.to_string();

    let mut kept = FxHashMap::<&str, i64>::default();
    spans(&after, TokenKind::Comment).for_each(|span| *kept.entry(after[span].trim_end()).or_default() += 1);
    let lost = spans(text, TokenKind::Comment).map(|span| text[span].trim_end()).filter(|comment| {
        let left = kept.entry(comment).or_default();
        *left -= 1;
        *left < 0
    });
    let lost = String::from_iter(lost.flat_map(|comment| [comment, "\n"]));
    let unchanged = text.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
    let line_starts = spans(&after, TokenKind::Newline).map(|span| span.end);
    let place = line_starts.take_while(|&start| start <= unchanged).last().unwrap_or(0);
    after.insert_str(place, &lost);
    Ok(after)
}

fn spans(text: &str, kind: TokenKind) -> impl Iterator<Item = std::ops::Range<usize>> {
    let tokens = toml_parser::Source::new(text).lex().filter(move |token| token.kind() == kind);
    tokens.map(|token| token.span().start()..token.span().end())
}

/// What the names that may stand for squares mean in one file.
pub(super) struct SquareNames(FxHashMap<String, i64>);

impl SquareNames {
    pub fn of(document: &DocumentMut) -> Self {
        let section = |name| document.get(name).and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
        let numbers = section("constants").chain(section("board").filter(|(key, _)| Board::KEYS.contains(key)));
        let mut names =
            FxHashMap::from_iter(numbers.filter_map(|(key, item)| Some((key.to_owned(), item.as_integer()?))));
        let start = *names.entry("start".to_owned()).or_insert(0);
        names.entry("lowest".to_owned()).or_insert(start);
        Self(names)
    }

    pub fn of_key(&self, key: &str) -> Option<i64> {
        key.trim().replace('_', "").parse().ok().or_else(|| self.0.get(key.trim()).copied())
    }

    pub fn of_value(&self, value: &Value) -> Option<i64> {
        value.as_integer().or_else(|| self.of_key(value.as_str()?))
    }

    /// Keeps the entries of a `jumps` table that pass, and any that are not understood.
    pub fn retain_jumps(&self, jumps: &mut Item, keep: impl Fn(i64, i64) -> bool) {
        let stays = |key: &str, to: Option<&Value>| {
            self.of_key(key).zip(to.and_then(|to| self.of_value(to))).is_none_or(|(from, to)| keep(from, to))
        };
        let Some(table) = jumps.as_table_like() else { return };
        let (count, was_multiline) = (table.len(), jumps.to_string().contains('\n'));
        match jumps {
            Item::Table(table) => table.retain(|key, to| stays(key, to.as_value())),
            Item::Value(Value::InlineTable(table)) => {
                // The text before a key holds the previous line's ending, so a removed key passes it to the next.
                let (mut gap, mut passed_on) = (None, Vec::new());
                for (key, to) in table.iter() {
                    match stays(key, Some(to)) {
                        true => passed_on.extend(gap.take().map(|decor| (key.to_owned(), decor))),
                        false => gap = gap.or_else(|| table.key(key).map(|key| key.leaf_decor().clone())),
                    }
                }
                table.retain(|key, to| stays(key, Some(to)));
                for (key, decor) in passed_on {
                    table.key_mut(&key).into_iter().for_each(|mut key| *key.leaf_decor_mut() = decor.clone());
                }
                if gap.is_some() && was_multiline {
                    table.set_trailing_comma(!table.is_empty());
                    table.set_trailing("\n");
                } else if table.len() < count && !was_multiline {
                    table.fmt();
                }
            }
            _ => {}
        }
        // Without the last of its dotted keys there would be no table.
        if jumps.as_table_like().is_some_and(|table| table.is_dotted() && table.is_empty()) {
            *jumps = Item::Value(Value::InlineTable(Default::default()));
        }
    }

    /// Keeps the items of a list of squares that pass, and any that are not understood.
    pub fn retain_squares(&self, list: &mut Item, keep: impl Fn(i64) -> bool) {
        let Some(list) = list.as_array_mut() else { return };
        let count = list.len();
        list.retain(|square| self.of_value(square).is_none_or(&keep));
        if list.len() < count {
            respace(list);
        }
    }

    /// Adds a square to a list, before the first that is greater.
    pub fn add_square(&self, list: &mut Array, square: i64) {
        let place = list.iter().position(|other| self.of_value(other) > Some(square));
        list.insert(place.unwrap_or(list.len()), square);
        respace(list);
    }
}

/// A list on several lines keeps its author's layout.
fn respace(list: &mut Array) {
    if !list.to_string().contains('\n') {
        list.fmt();
    }
}

/// The rules, whether they are written as `[[rules]]` or as a list.
pub(super) fn rules_mut(document: &mut DocumentMut) -> Vec<&mut dyn TableLike> {
    match document.get_mut("rules") {
        Some(Item::ArrayOfTables(rules)) => rules.iter_mut().map(|rule| rule as _).collect(),
        Some(Item::Value(Value::Array(rules))) => {
            rules.iter_mut().filter_map(Value::as_inline_table_mut).map(|rule| rule as _).collect()
        }
        _ => Vec::new(),
    }
}

/// Changes each rule, which is given with its place, and removes those for which `change` says false.
pub(super) fn retain_rules(document: &mut DocumentMut, mut change: impl FnMut(usize, &mut dyn TableLike) -> bool) {
    let stays = Vec::from_iter(rules_mut(document).into_iter().enumerate().map(|(place, rule)| change(place, rule)));
    let mut stays = stays.into_iter();
    match document.get_mut("rules") {
        Some(Item::ArrayOfTables(rules)) => rules.retain(|_| stays.next() != Some(false)),
        Some(Item::Value(Value::Array(rules))) => {
            rules.retain(|rule| !rule.is_inline_table() || stays.next() != Some(false))
        }
        _ => {}
    }
}

/// Whether a rule lists squares or jumps, and has none left.
pub(super) fn has_no_squares(rule: &dyn TableLike) -> bool {
    rule.get("on").and_then(Item::as_array).is_some_and(Array::is_empty)
        || rule.get("jumps").and_then(Item::as_table_like).is_some_and(TableLike::is_empty)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    First,
    Last,
}

pub(super) fn add_rule(document: &mut DocumentMut, mut rule: Table, order: Order) {
    match document.entry("rules").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
        Item::ArrayOfTables(rules) if order == Order::First => {
            rule.set_position(rules.get(0).and_then(Table::position));
            rules.insert(0, rule);
        }
        Item::ArrayOfTables(rules) => rules.push(rule),
        Item::Value(Value::Array(rules)) => {
            rules.insert(if order == Order::First { 0 } else { rules.len() }, rule.into_inline_table());
        }
        _ => {}
    }
}
