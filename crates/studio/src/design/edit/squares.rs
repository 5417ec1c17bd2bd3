//! Saying what one square does.

use dicerace_core::rules::text::{counted, list};
use dicerace_core::rules::{Dice, Game, Rule, Square, Watch};
use serde::{Deserialize, Serialize};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value, value};

use super::document::{Order, SquareNames, add_rule, edited, has_no_squares, retain_rules, rules_mut};
use super::error::{EditError, reload};
use super::jumps::{NewJump, check_jump, replace_jumps, takes_jump, usual_name};
use super::values::set_in_section;

const MAX_CARDS: usize = 20;

/// What a square can be given to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SquarePurpose {
    Nothing,
    /// A ladder or a chute.
    Jump(Square),
    /// Forward or back by this much.
    Move(i64),
    Skip(u32),
    Again,
    /// One of these moves, each as likely.
    Card(Vec<i64>),
    Safe,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SquareDesign {
    pub at: Square,
    /// `None` for a rule that only the file can express, which an edit cannot ask for.
    #[serde(deserialize_with = "required")]
    does: Option<SquarePurpose>,
    /// Empty for the usual words.
    #[serde(default)]
    name: String,
    #[serde(default)]
    icon: String,
}

fn required<'de, D: serde::Deserializer<'de>>(purpose: D) -> Result<Option<SquarePurpose>, D::Error> {
    SquarePurpose::deserialize(purpose).map(Some)
}

impl SquareDesign {
    /// A square as it is, where `rule` is the one that marks it.
    pub fn of(game: &Game, at: Square, rule: Option<&Rule>) -> Self {
        let is_safe = game.safe_squares().contains(&at);
        let Some(rule) = rule else {
            let does = Some(if is_safe { SquarePurpose::Safe } else { SquarePurpose::Nothing });
            return Self { at, does, name: String::new(), icon: String::new() };
        };
        let does = SquarePurpose::of(rule, at);
        let is_usual = does.as_ref().is_some_and(|does| does.usual_name(at) == rule.name());
        let name = if is_usual || takes_jump(rule, true) || takes_jump(rule, false) { "" } else { rule.name() };
        Self { at, does, name: name.to_owned(), icon: rule.icon.clone().unwrap_or_default() }
    }

    /// The keys of its rule, but for those that say where it is.
    fn keys(&self, does: &SquarePurpose) -> Vec<(&'static str, Value)> {
        // A rule's name cannot have the plain sign.
        let name = Some(self.name.trim().replace('+', "＋")).filter(|name| !name.is_empty());
        let mut keys = vec![("name", name.unwrap_or_else(|| does.usual_name(self.at)).into())];
        keys.extend(Some(self.icon.trim()).filter(|icon| !icon.is_empty()).map(|icon| ("icon", icon.into())));
        match does {
            SquarePurpose::Jump(to) => {
                keys.push(("jumps", InlineTable::from_iter([(self.at.to_string(), to.number())]).into()))
            }
            SquarePurpose::Move(by) => {
                keys.push(("to", format!("square {} {}", if *by < 0 { '-' } else { '+' }, by.unsigned_abs()).into()));
            }
            SquarePurpose::Skip(turns) => keys.push(("skip", i64::from(*turns).into())),
            SquarePurpose::Again => keys.push(("again", true.into())),
            SquarePurpose::Card(moves) => {
                let labels = InlineTable::from_iter(moves.iter().map(|&by| (by.to_string(), card(by))));
                let cards =
                    Vec::from_iter((1..).zip(moves).map(|(face, &by): (u32, _)| format!("{face} is {}", card(by))));
                let how = match moves.len() {
                    sides @ (4 | 6 | 8 | 10 | 12 | 20) => format!("Throw a die with {sides} sides for a card"),
                    count => format!("Pick one of {count} numbered cards, face down"),
                };
                let about = format!("{how}: {}.", list(cards, "and"));
                keys.extend([("roll", Value::from_iter(moves.iter().copied())), ("labels", labels.into())]);
                keys.extend([("to", "square + rolled".into()), ("about", about.into())]);
            }
            SquarePurpose::Safe => keys.push(("about", "Nobody can be pushed off this square.".into())),
            SquarePurpose::Nothing => {}
        }
        keys
    }
}

fn card(by: i64) -> String {
    match by {
        0 => "stay".to_owned(),
        _ => format!("{} {}", if by < 0 { "back" } else { "forward" }, by.unsigned_abs()),
    }
}

impl SquarePurpose {
    fn of(rule: &Rule, at: Square) -> Option<Self> {
        let is_simple = rule.is_certain()
            && rule.actions.is_none()
            && rule.set.0.is_empty()
            && rule.swap.is_none()
            && rule.rival_to.is_none()
            && rule.roll.as_ref().is_none_or(|roll| roll.deck.is_none());
        if !is_simple || rule.hold || rule.lose || !rule.belongs_to(at) {
            return None;
        }
        let moves = rule.fixed_destination(at).map(|to| (to, to.number().saturating_sub(at.number())));
        match (rule.roll.as_ref().map(|roll| &roll.dice), moves, rule.skip, rule.again) {
            (Some(Dice::Faces(faces)), None, 0, false) if rule.to.as_ref()?.shown() == "square + rolled" => {
                let cards = faces.iter().flat_map(|&(by, weight)| std::iter::repeat_n(by, weight.min(99) as usize));
                Some(Vec::from_iter(cards.take(MAX_CARDS + 1))).filter(|cards| cards.len() <= MAX_CARDS).map(Self::Card)
            }
            (None, Some((_, 0)), 0, false) => Some(if rule.about.is_some() { Self::Safe } else { Self::Nothing }),
            (None, Some((_, 0)), 0, true) => Some(Self::Again),
            (None, Some((_, 0)), skip, _) => Some(Self::Skip(skip)),
            (None, Some((to, _)), 0, false) if rule.jumps.is_some() => Some(Self::Jump(to)),
            (None, Some((_, by)), 0, false) => Some(Self::Move(by)),
            _ => None,
        }
    }

    fn usual_name(&self, at: Square) -> String {
        match self {
            Self::Nothing => "plain square".to_owned(),
            Self::Jump(to) => usual_name(*to > at).to_owned(),
            Self::Move(by) => card(*by),
            Self::Skip(1) => "miss a turn".to_owned(),
            Self::Skip(turns) => format!("miss {}", counted((*turns).into(), "turn")),
            Self::Again => "roll again".to_owned(),
            Self::Card(_) => "chance".to_owned(),
            Self::Safe => "safe".to_owned(),
        }
    }

    fn check(&self, game: &Game, at: Square) -> Result<(), EditError> {
        match self {
            Self::Jump(to) => check_jump(game, at, *to),
            _ if at == game.board().goal() => Err(EditError::OnGoal),
            _ if !game.board().contains(at) => Err(EditError::OffBoard(at)),
            Self::Move(by) => check_jump(game, at, Square::new(at.number().saturating_add(*by))),
            Self::Card(moves) if !(2..=MAX_CARDS).contains(&moves.len()) => Err(EditError::Cards),
            _ => Ok(()),
        }
    }
}

/// Makes a square do just one thing. Where a formula would still match there, the new rule goes before it.
pub fn set_square(game: &Game, design: &SquareDesign, watch: &dyn Watch) -> Result<String, EditError> {
    let (at, does) = (design.at, design.does.as_ref().unwrap_or(&SquarePurpose::Nothing));
    does.check(game, at)?;
    let cleared = reload(game, &unlisted(game, game.source().text(), at, does, false)?, watch)?;
    let order = if cleared.rule_on(at).is_some() { Order::First } else { Order::Last };
    let is_usual = order == Order::Last && design.name.trim().is_empty() && design.icon.trim().is_empty();
    let text = match does {
        SquarePurpose::Nothing | SquarePurpose::Safe if is_usual => return Ok(cleared.source().text().to_owned()),
        // The new jump goes in before the old comes out, so that a rule keeps its wording.
        SquarePurpose::Jump(to) if is_usual => {
            let old = Vec::from_iter(game.parts().filter(|part| part.jump.is_some_and(|(from, _)| from == at)));
            let moved = replace_jumps(game, &old, &[NewJump { rule: None, from: at, to: *to }])?;
            unlisted(game, &moved, at, does, true)?
        }
        _ => edited(cleared.source().text(), |document| {
            let mut keys = design.keys(does);
            let intended = [(order == Order::First, "overlap"), (*does == SquarePurpose::Nothing, "no-effect")];
            let intended =
                Array::from_iter(intended.into_iter().filter_map(|(is_meant, code)| is_meant.then_some(code)));
            keys.extend((!intended.is_empty()).then(|| ("intended", intended.into())));
            put_rule(document, keys, at, order);
            Ok(())
        })?,
    };
    reload(game, &text, watch).map(|_| text)
}

/// A version of the game's file with the square in no rule's list, unless it `keeps_jump`, and safe only if it is to be.
fn unlisted(game: &Game, text: &str, at: Square, does: &SquarePurpose, keeps_jump: bool) -> Result<String, EditError> {
    let is_safe = *does == SquarePurpose::Safe;
    edited(text, |document| {
        let (names, square) = (SquareNames::of(document), at.number());
        retain_rules(document, |_, rule| {
            let had_no_squares = has_no_squares(rule);
            if let Some(jumps) = rule.get_mut("jumps").filter(|_| !keeps_jump) {
                names.retain_jumps(jumps, |from, _| from != square);
            }
            rule.get_mut("on").into_iter().for_each(|on| names.retain_squares(on, |other| other != square));
            had_no_squares || !has_no_squares(rule)
        });
        if game.safe_squares().contains(&at) == is_safe {
            return Ok(());
        }
        let mut safe = document["board"].get("safe").cloned().unwrap_or(value(Array::new()));
        match (safe.as_str(), is_safe) {
            (Some(condition), true) => safe = value(format!("({condition}) or square == {square}")),
            (Some(condition), false) => safe = value(format!("({condition}) and square != {square}")),
            (None, true) => safe.as_array_mut().into_iter().for_each(|list| names.add_square(list, square)),
            (None, false) => names.retain_squares(&mut safe, |other| other != square),
        }
        safe.into_value().into_iter().for_each(|safe| set_in_section(document, "board", "safe", safe));
        Ok(())
    })
}

/// Adds the square to a rule that has just these keys, or else writes one.
fn put_rule(document: &mut DocumentMut, mut keys: Vec<(&str, Value)>, at: Square, order: Order) {
    let (names, plain) = (SquareNames::of(document), |value: &Value| value.clone().decorated("", "").to_string());
    let is_same = |rule: &&mut dyn TableLike| {
        let has =
            |(key, wanted): &(&str, Value)| rule.get(key).and_then(Item::as_value).map(plain) == Some(plain(wanted));
        rule.len() == keys.len() + 1 && keys.iter().all(has)
    };
    if let Some(on) = rules_mut(document).into_iter().find(is_same).and_then(|rule| rule.get_mut("on")?.as_array_mut())
    {
        return names.add_square(on, at.number());
    }
    if keys.iter().all(|(key, _)| *key != "jumps") {
        keys.insert(1, ("on", Value::from_iter([at.number()])));
    }
    add_rule(document, Table::from_iter(keys), order);
}

/// The file with a last rule that does nothing, on every landing that no other rule takes.
pub fn with_catch_all(text: &str) -> Result<String, EditError> {
    edited(text, |document| {
        add_rule(document, Table::from_iter([("name", value("any")), ("when", value(true))]), Order::Last);
        Ok(())
    })
}
