//! Reading, editing and printing a rules file.

use dicerace_core::rules::Square;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::Context;
use super::description::description;
use super::request::{JsonAnswer, RulesText, SaveRequest, check_length, written};
use crate::design::duration::{Pace, PlayingTime};
use crate::design::edit::{self, EditError, SquareDesign, TextKey};
use crate::render::picture::Sheet;
use crate::render::special::SpecialSquare;
use crate::render::words::rule_in_words;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DescribeRequest {
    rules: RulesText,
    #[serde(default)]
    sheet: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EditRequest {
    rules: RulesText,
    edit: Edit,
}

/// The number that `Set` writes is sent as text, since JavaScript rounds large ones.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Edit {
    Set { name: String, value: String },
    AddJump { from: Square, to: Square },
    RemoveJump { from: Square },
    Square(SquareDesign),
    Text { key: TextKey, value: String },
    Dice { action: String, value: String },
    Deck { action: String, value: String },
    Chain { value: bool },
    Trim {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SquareRequest {
    rules: RulesText,
    at: Square,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SheetRequest {
    rules: RulesText,
    #[serde(default)]
    pace: Pace,
}

pub(super) fn describe(request: DescribeRequest, context: &Context) -> JsonAnswer {
    context.budget.allow_parsing(&request.rules.text)?;
    let game = context.draft(request.rules.source(), &[])?;
    let list = |(name, value)| json!({ "name": name, "value": value });
    let lists = Value::from_iter(edit::lists(&request.rules.text).into_iter().map(list));
    let texts = Value::from_iter(edit::text_of(&request.rules.text));
    let sheet = request.sheet.then(|| Sheet::new(&game, PlayingTime::Unknown, Pace::default()).drawing());
    written(&json!({ "game": description(&game, game.players()), "lists": lists, "texts": texts, "sheet": sheet }))
}

pub(super) fn edit(EditRequest { rules, edit }: EditRequest, context: &Context) -> JsonAnswer {
    check_length(&rules.text)?;
    context.budget.allow_parsing(&rules.text)?;
    let game = || context.draft(rules.source(), &[]);
    let text = match edit {
        Edit::Set { name, value } => edit::set_value(&rules.text, &name, &value)?,
        Edit::AddJump { from, to } => edit::add_jump(&*game()?, from, to)?,
        Edit::RemoveJump { from } => edit::remove_jump(&*game()?, from)?,
        Edit::Square(design) => edit::set_square(&*game()?, &design, context.watch)?,
        Edit::Text { key, value } => edit::set_text(&rules.text, key, &value)?,
        Edit::Dice { action, value } => edit::set_dice(&*game()?, &action, &value)?,
        Edit::Deck { action, value } => edit::set_deck(&*game()?, &action, &value)?,
        Edit::Chain { value } => edit::set_chains(&*game()?, value)?,
        Edit::Trim {} => edit::trim(&rules.text)?,
    };
    written(&json!({ "rules": RulesText { text, ..rules } }))
}

pub(super) fn square(SquareRequest { rules, at }: SquareRequest, context: &Context) -> JsonAnswer {
    let game = context.draft(rules.source(), &[])?;
    if !game.board().contains(at) {
        return Err(EditError::OffBoard(at).into());
    }
    let rule = SpecialSquare::on(&game, at).and_then(|special| special.rule);
    // Of a table of jumps, only this square's is told.
    let words = rule.cloned().map(|mut own| {
        own.jumps.iter_mut().for_each(|jumps| jumps.retain(|&(from, _)| from == at));
        rule_in_words(&game, &own)
    });
    written(&json!({ "square": SquareDesign::of(&game, at, rule), "words": words }))
}

pub(super) fn rules(request: SaveRequest, context: &Context) -> JsonAnswer {
    let (race, _) = context.resume(&request.save)?;
    context.budget.allow_parsing(race.game().source().text())?;
    written(&json!({ "rules": RulesText::of(race.game()) }))
}

pub(super) fn sheet(SheetRequest { rules, pace }: SheetRequest, context: &Context) -> JsonAnswer {
    let race = context.draft_race(&rules)?;
    context.budget.allow_solving_with(race.game(), PlayingTime::MEMORY)?;
    let duration = PlayingTime::of(&race, context.watch)?;
    written(&json!({ "svg": Sheet::new(race.game(), duration, pace).drawing() }))
}
