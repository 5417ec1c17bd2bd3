//! The changes to a rules file that programs make by mistake, the likeliest first.

use dicerace_core::rules::{ActionId, Game, Overshoot, RuleId, Setting};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::keys;

/// Only this many rules are tried against each other.
const MAX_REORDERED: usize = 12;

/// A rules file, and the settings that go on top of the game's own.
pub(super) struct Change {
    pub text: String,
    pub settings: Vec<Setting>,
    pub kind: ChangeKind,
    /// These follow "as if".
    pub words: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChangeKind {
    Rules,
    Constant,
    /// This rule applies to every landing. No whole program plays like that.
    Forced(RuleId),
}

impl Change {
    fn of_text(text: impl ToString, words: impl Into<String>) -> Self {
        Self { text: text.to_string(), settings: Vec::new(), kind: ChangeKind::Rules, words: words.into() }
    }

    fn of_setting(game: &Game, name: &str, value: impl ToString, words: impl Into<String>) -> Self {
        Self::of_text(game.source().text(), words).with(name, value)
    }

    fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.settings.push(Setting::new(name, value.to_string()));
        self
    }
}

/// Another overshoot, or a constant a little off.
pub(super) fn of_settings(game: &Game) -> impl Iterator<Item = Change> {
    let overshoots = [
        (Overshoot::Win, "win", "going past the goal won"),
        (Overshoot::Stay, "stay", "a token stayed put when it would pass the goal"),
        (Overshoot::Bounce, "bounce", "a token bounced off the goal"),
    ];
    let overshoots = overshoots.into_iter().filter(|(other, ..)| *other != game.board().overshoot());
    let constants = [1, -1, 2, -2, 3, -3, 4, -4, 5, -5].into_iter().flat_map(move |step: i64| {
        game.constants().map(move |(name, right)| {
            let wrong = right.saturating_add(step);
            let change = Change::of_setting(game, name, wrong, format!("{name} were {wrong}, not {right}"));
            Change { kind: ChangeKind::Constant, ..change }
        })
    });
    overshoots.map(|(_, word, effect)| Change::of_setting(game, "overshoot", word, effect)).chain(constants)
}

/// A rule that comes first, chains otherwise, is dropped or always applies.
pub(super) fn of_rule_order(game: &Game) -> Option<impl Iterator<Item = Change>> {
    let mut file: DocumentMut = game.source().text().parse().ok()?;
    let rules = file.remove("rules")?.into_array_of_tables().ok()?;
    // Tables remember their place in the file, and would be printed in their old order.
    let rules: Vec<Table> = rules.into_iter().map(|rule| rule.into_inline_table().into_table()).collect();
    let with = move |rules: Vec<Table>, words: String| {
        let mut file = file.clone();
        file.insert("rules", Item::ArrayOfTables(ArrayOfTables::from_iter(rules)));
        Change::of_text(file, words)
    };
    let reordered = Vec::from_iter((1..rules.len().min(MAX_REORDERED)).map(|later| {
        let mut rules = rules.clone();
        rules[..=later].rotate_right(1);
        with(rules, format!("{} came first", game.rules()[later].name()))
    }));
    let altered = game.rules().iter().enumerate().flat_map(move |(place, rule)| {
        let (name, mut chained, mut others) = (rule.name(), rules.clone(), rules.clone());
        chained[place]["chain"] = value(!rule.chain);
        let again = format!("the rules were {}tried again after {name}", if rule.chain { "not " } else { "" });
        let forced = others.remove(place).remove("to").map(|to| {
            let always = [("name", value("forced")), ("when", value("true")), ("before", value(true)), ("to", to)];
            let change = with(vec![Table::from_iter(always)], format!("{name} applied")).with("overshoot", "win");
            Change { kind: ChangeKind::Forced(RuleId::new(place)), ..change }
        });
        [with(chained, again), with(others, format!("{name} did not apply"))].into_iter().chain(forced)
    });
    Some(reordered.into_iter().chain(altered))
}

/// An end of the board one off, another way to meet, or another end to the last round.
pub(super) fn of_board(game: &Game) -> Vec<Change> {
    let (board, mut changes) = (game.board(), Vec::new());
    for step in [1, -1] {
        let [goal, start, lowest] = [board.goal(), board.start(), board.lowest()].map(|square| square.number() + step);
        changes.push(Change::of_setting(game, "goal", goal, format!("the goal were {goal}")));
        changes.push(Change::of_setting(game, "start", start, format!("tokens began on {start}")));
        // Where the rules leave the lowest square open, a program cannot get it wrong.
        if board.states_lowest() {
            changes.push(Change::of_setting(game, "lowest", lowest, format!("the lowest square were {lowest}")));
            let words = format!("the board began on {lowest}");
            changes.push(Change::of_setting(game, "start", start, words).with("lowest", lowest));
        }
    }
    let meetings = [
        ("share", "tokens shared a square"),
        ("bump", "tokens bumped each other"),
        ("swap", "tokens swapped places"),
        ("block", "tokens blocked each other"),
    ];
    if game.players() > 1 {
        changes.extend(meetings.map(|(word, effect)| Change::of_setting(game, "occupied", word, effect)));
        let effect = match board.finishes_round() {
            true => "the first token home ended the game",
            false => "the round were played out after a win",
        };
        changes.push(Change::of_setting(game, "finish_round", !board.finishes_round(), effect));
    }
    changes
}

/// One key of an action, a rule, the board or a variable.
pub(super) fn of_keys(game: &Game) -> Option<Vec<Change>> {
    let mut file: DocumentMut = game.source().text().parse().ok()?;
    let default = Table::from_iter([("name", value("roll")), ("move", value("d6"))]);
    file.entry("actions").or_insert(Item::ArrayOfTables(ArrayOfTables::from_iter([default])));
    let mut changes = Vec::new();
    for list in ["actions", "rules"] {
        let Some(tables) = file.remove(list).and_then(|item| item.into_array_of_tables().ok()) else { continue };
        file[list] = Item::ArrayOfTables(tables.clone());
        for (place, table) in tables.iter().enumerate() {
            let (name, is_action) = (table.get("name")?.as_str()?, list == "actions");
            let own =
                if is_action { keys::of_action(game, ActionId::new(place), table) } else { keys::of_rule(game, table) };
            for (key, item, words) in own.into_iter().chain(keys::of_expressions(table)) {
                let mut changed = file.clone();
                changed[list][place][key] = item.clone();
                changes.push(Change::of_text(&changed, words.replace('@', name)));
                // A program has one piece of code for actions that differ only in their dice.
                let written = |place: usize| tables.get(place)?.get(key)?.as_str();
                let alike: Vec<usize> = (0..tables.len()).filter(|&other| written(other) == written(place)).collect();
                if is_action && written(place).is_some() && alike.len() > 1 && alike[0] == place {
                    alike.iter().for_each(|&other| changed[list][other][key] = item.clone());
                    changes.push(Change::of_text(changed, words.replace('@', &format!("{name} and its like"))));
                }
            }
        }
    }
    let mut changed = file.clone();
    if changed["board"].as_table_like_mut()?.remove("safe").is_some() {
        changes.push(Change::of_text(changed, "no square were safe"));
    }
    let (mut changed, below) = (file.clone(), game.board().lowest().number() - 1);
    let mut stop = Table::from_iter(
        [("name", "lowest"), ("when", "square < lowest"), ("to", "lowest + 1")].map(|(key, text)| (key, value(text))),
    );
    stop["before"] = value(true);
    changed.entry("rules").or_insert(Item::ArrayOfTables(ArrayOfTables::new())).as_array_of_tables_mut()?.push(stop);
    if game.board().states_lowest() {
        changes.push(Change::of_text(changed, format!("a token could stand on {below}")).with("lowest", below));
    }
    for variable in game.variables().iter().filter(|variable| variable.each_turn.is_some()) {
        let mut changed = file.clone();
        changed["variables"][variable.name()].as_table_like_mut()?.remove("each_turn");
        changes.push(Change::of_text(changed, format!("{} were kept from turn to turn", variable.name())));
    }
    Some(changes)
}
