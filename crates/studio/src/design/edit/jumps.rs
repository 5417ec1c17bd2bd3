//! Adding, removing and moving the jumps that a rules file lists.

use dicerace_core::rules::{Game, Part, Rule, RuleId, Square};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, value};

use super::document::{Order, SquareNames, add_rule, edited, has_no_squares, retain_rules, rules_mut};
use super::error::EditError;

/// A jump to be written.
#[derive(Clone, Copy, Debug)]
pub struct NewJump {
    /// Unless this is given, it joins a plain rule of jumps that go the same way, or else a new rule.
    pub rule: Option<RuleId>,
    pub from: Square,
    pub to: Square,
}

pub(super) fn check_jump(game: &Game, from: Square, to: Square) -> Result<(), EditError> {
    match [from, to].into_iter().find(|&square| !game.board().contains(square)) {
        Some(square) => Err(EditError::OffBoard(square)),
        None if from == game.board().goal() => Err(EditError::FromGoal),
        None if from == to => Err(EditError::SameSquare),
        None => Ok(()),
    }
}

pub fn add_jump(game: &Game, from: Square, to: Square) -> Result<String, EditError> {
    check_jump(game, from, to)?;
    if let Some(rule) = game.rule_on(from).map(|id| game.rule(id)) {
        return Err(EditError::Taken { square: from, rule: rule.name().to_owned() });
    }
    replace_jumps(game, &[], &[NewJump { rule: None, from, to }])
}

/// Removes the listed jump that leaves a square. A rule left with no jumps goes too, unless it has words to keep.
pub fn remove_jump(game: &Game, from: Square) -> Result<String, EditError> {
    let part = game.parts().find(|part| part.jump.is_some_and(|(start, _)| start == from));
    let part = part.ok_or(EditError::NoJump(from))?;
    edited(game.source().text(), |document| {
        take_out(document, &[part]);
        let has_words = |rule: &dyn TableLike| rule.contains_key("says") || rule.contains_key("about");
        retain_rules(document, |place, rule| place != part.rule.index() || !has_no_squares(rule) || has_words(rule));
        Ok(())
    })
}

/// Whether every listed jump goes on where it ends on another. `None` if there are none.
pub fn chains(game: &Game) -> Option<bool> {
    game.rules().iter().filter(|rule| rule.jumps.is_some()).map(|rule| rule.chain).reduce(|all, chains| all && chains)
}

pub fn set_chains(game: &Game, chains: bool) -> Result<String, EditError> {
    edited(game.source().text(), |document| {
        for rule in rules_mut(document).into_iter().filter(|rule| rule.contains_key("jumps")) {
            drop(if chains { rule.insert("chain", value(true)) } else { rule.remove("chain") });
        }
        Ok(())
    })
}

/// Takes out `old` and puts in `new`. A rule that this leaves with no jumps goes.
pub fn replace_jumps(game: &Game, old: &[Part], new: &[NewJump]) -> Result<String, EditError> {
    edited(game.source().text(), |document| {
        take_out(document, old);
        let names = SquareNames::of(document);
        for forward in [true, false] {
            let mut home = game.rules().iter().position(|rule| takes_jump(rule, forward));
            for jump in new.iter().filter(|jump| (jump.to > jump.from) == forward) {
                let place = jump.rule.map(RuleId::index).or(home).unwrap_or_else(|| {
                    let keys = [("name", value(usual_name(forward))), ("jumps", value(InlineTable::new()))];
                    add_rule(document, Table::from_iter(keys), Order::Last);
                    *home.insert(rules_mut(document).len() - 1)
                });
                let jumps = rules_mut(document).into_iter().nth(place).and_then(|rule| rule.get_mut("jumps"));
                jumps.into_iter().for_each(|jumps| insert_jump(&names, jumps, jump));
            }
        }
        retain_rules(document, |place, rule| {
            !(has_no_squares(rule) && old.iter().any(|part| part.rule.index() == place))
        });
        Ok(())
    })
}

fn take_out(document: &mut DocumentMut, parts: &[Part]) {
    let names = SquareNames::of(document);
    for (place, rule) in rules_mut(document).into_iter().enumerate() {
        let own = parts.iter().filter(|part| part.rule.index() == place).filter_map(|part| part.jump);
        let mut going = Vec::from_iter(own.map(|(from, _)| from.number()));
        going.sort_unstable();
        if let Some(jumps) = rule.get_mut("jumps").filter(|_| !going.is_empty()) {
            names.retain_jumps(jumps, |from, _| going.binary_search(&from).is_err());
        }
    }
}

pub(super) fn usual_name(forward: bool) -> &'static str {
    if forward { "ladder" } else { "chute" }
}

/// Whether a rule does nothing but jump, and always does.
fn is_plain(rule: &Rule) -> bool {
    let always_applies = rule.when.is_none() && rule.on.is_none() && rule.actions.is_none() && rule.is_certain();
    let does_more = rule.skip > 0
        || rule.again
        || rule.roll.is_some()
        || !rule.set.0.is_empty()
        || rule.swap.is_some()
        || rule.rival_to.is_some();
    always_applies && !does_more && !rule.before
}

/// Whether a rule's jumps can go elsewhere and leave the rest of it true. Its description may name their squares.
pub fn is_movable(rule: &Rule) -> bool {
    is_plain(rule) && !rule.about.as_ref().is_some_and(|about| about.contains(|letter: char| letter.is_ascii_digit()))
}

/// Whether the rule is a plain list of such jumps. One with a single jump, such as a bridge, is a place of its own.
pub(super) fn takes_jump(rule: &Rule, forward: bool) -> bool {
    let is_alike = |jumps: &Vec<(Square, Square)>| {
        (jumps.len() > 1 || rule.name() == usual_name(forward)) && jumps.iter().all(|(from, to)| (to > from) == forward)
    };
    is_plain(rule) && rule.jumps.as_ref().is_some_and(is_alike)
}

/// A table on one line is respaced, and stays in order if it was. Any other keeps its author's layout.
fn insert_jump(names: &SquareNames, jumps: &mut Item, jump: &NewJump) {
    let Some(table) = jumps.as_table_like_mut() else { return };
    let was_sorted = table.iter().map(|(key, _)| names.of_key(key)).is_sorted();
    table.insert(&jump.from.to_string(), value(jump.to.number()));
    if let Some(table) = jumps.as_inline_table_mut().filter(|table| !table.to_string().contains('\n')) {
        if was_sorted {
            table.sort_values_by(|a, _, b, _| names.of_key(a).cmp(&names.of_key(b)));
        }
        table.fmt();
    }
}
