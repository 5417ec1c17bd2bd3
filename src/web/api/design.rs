//! Reading and editing a rules file.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Answer;
use super::subject::{RulesFile, check_length};
use crate::render::picture::BoardPicture;
use crate::render::words::rules_in_words;
use crate::rules::{Action, Dice, Game, Square, Watch};
use crate::web::edit::{self, Edit};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RulesRequest {
    pub rules: RulesFile,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EditRequest {
    rules: RulesFile,
    edit: Edit,
}

pub(super) fn describe(request: RulesRequest, watch: &dyn Watch) -> Answer {
    Ok(json!({ "game": description(&request.rules.load(watch)?) }))
}

pub(super) fn edit(EditRequest { rules, edit }: EditRequest, watch: &dyn Watch) -> Answer {
    check_length(&rules.text)?;
    let text = match edit {
        Edit::Set { name, value } => edit::set(&rules.text, &name, &value)?,
        Edit::AddJump { from, to } => edit::add_jump(&rules.load(watch)?, from, to)?,
        Edit::RemoveJump { from } => edit::remove_jump(&rules.load(watch)?, from)?,
    };
    Ok(json!({ "rules": RulesFile { text, ..rules } }))
}

/// All that the page shows of a game.
pub(super) fn description(game: &Game) -> Value {
    let (board, picture) = (game.board(), BoardPicture::new(game));
    let constant = |(name, value): (&str, i64)| json!({ "name": name, "value": value.to_string() });
    let jump = |&(from, to): &(Square, Square)| json!({ "from": from, "to": to });
    json!({
        "name": game.name(),
        "about": game.about(),
        "players": game.players(),
        "words": rules_in_words(game),
        "actions": Vec::from_iter(game.actions().iter().map(action)),
        "constants": Vec::from_iter(game.constants().map(constant)),
        "jumps": Vec::from_iter(game.rules().iter().flat_map(|rule| rule.jumps.iter().flatten()).map(jump)),
        "board": {
            "lowest": board.lowest(),
            "start": board.start(),
            "goal": board.goal(),
            "columns": picture.layout().columns(),
            "group": picture.layout().group(),
            "note": picture.note(),
            "svg": picture.svg(),
        },
    })
}

fn action(action: &Action) -> Value {
    let (dice, sides) = match action.dice {
        Dice::Fixed(_) => (0, None),
        Dice::Sum { count, sides, .. } => (count, Some(sides)),
        Dice::Faces(_) => (1, None),
    };
    json!({ "name": action.name(), "notation": action.dice.to_string(), "dice": dice, "sides": sides })
}
