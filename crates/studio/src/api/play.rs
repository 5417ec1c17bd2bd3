//! Playing: a save goes in, and the next save comes out.

use dicerace_core::play::{Choice, Needs, Player, Race, Setup, Strategy};
use dicerace_core::rules::Action;
use dicerace_core::rules::text::{list, quoted, same_word, suggestion};
use serde::Deserialize;
use serde_json::json;

use super::context::Context;
use super::description::description;
use super::error::ApiError;
use super::request::{ChoiceRequest, JsonAnswer, RulesText, SaveRequest, written};
use super::standing::standing;
use super::strategies::{good_strategy, own_choice};
use crate::render::beats::beats_since;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StartRequest {
    rules: RulesText,
    seats: Option<Vec<NewSeat>>,
    seed: Option<u64>,
    #[serde(default)]
    places: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct NewSeat {
    name: String,
    bot: bool,
    strategy: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RestartRequest {
    save: String,
    #[serde(default)]
    rotate: bool,
}

pub(super) fn start(request: StartRequest, context: &Context) -> JsonAnswer {
    let game = context.game_to_play(&request.rules)?;
    // Few enough bits for JavaScript to hold exactly.
    let mut setup = Setup::new().seed(request.seed.unwrap_or(context.entropy >> 11));
    if let Some(seats) = request.seats {
        let player = |seat: &NewSeat| if seat.bot { Player::bot(&seat.name) } else { Player::person(&seat.name) };
        let strategy = |seat: &NewSeat| match &seat.strategy {
            Some(name) => Strategy::named(&game, name),
            None => Ok(if seat.bot { good_strategy(&game) } else { Strategy::Fastest }),
        };
        setup = setup
            .players(seats.iter().map(player))
            .strategies(seats.iter().map(strategy).collect::<Result<Vec<_>, _>>()?);
    }
    let mut race = Race::new(game, &setup)?;
    if request.places {
        race.play_for_places();
    }
    game_and_standing(&race)
}

pub(super) fn resume(request: SaveRequest, context: &Context) -> JsonAnswer {
    game_and_standing(&context.resume(&request.save)?.0)
}

pub(super) fn restart(request: RestartRequest, context: &Context) -> JsonAnswer {
    let (mut race, _) = context.resume(&request.save)?;
    race.reset();
    if request.rotate {
        race.rotate_players();
    }
    game_and_standing(&race)
}

/// Plays until a move ends, or comes to a question or a choice of token.
pub(super) fn make_move(request: ChoiceRequest, context: &Context) -> JsonAnswer {
    let (mut race, loaded) = context.resume(&request.save)?;
    let (earlier, mut has_chosen) = (race.clone(), matches!(race.needs(), Needs::RuleThrow(_)));
    let choose = |race: &Race| match &request.action {
        // A later question waits for the next request, and so does the first after a throw that a save left open.
        _ if std::mem::replace(&mut has_chosen, true) => Ok(None),
        Some(name) => choice_named(race, name).map(Some),
        None => own_choice(race, &loaded, context).map(Some),
    };
    // Throws that a save still lists come first, as they would in the terminal.
    let event = race.drive(choose, |race| Ok(race.take_roll()?.or_else(|| race.random_roll())))?;

    let beats = beats_since(&earlier, &race, event.as_ref());
    let record = event.as_ref().map(|event| event.record(race.game()));
    written(&json!({ "event": record, "beats": beats, "race": standing(&race) }))
}

/// An action's name, the answer to the open question, or a token's move such as `3 to 9`.
pub(super) fn choice_named(race: &Race, name: &str) -> Result<Choice, ApiError> {
    let (why, choices) = if race.question().is_some() {
        ("a question is open", vec![Choice::Answer(true), Choice::Answer(false)])
    } else if race.thrown().is_some() {
        ("a token must move", (0..race.token_moves().len()).map(Choice::Token).collect())
    } else {
        return race.game().action_named(name).map(Choice::Action).ok_or_else(|| {
            let known = Vec::from_iter(race.game().actions().iter().map(Action::name));
            ApiError::refused(format!("this game has no action {}; {}", quoted(name), suggestion(name, &known)))
        });
    };
    choices.iter().copied().find(|choice| same_word(&choice.name_in(race), name)).ok_or_else(|| {
        let known = list(choices.iter().map(|choice| quoted(&choice.name_in(race))), "or");
        ApiError::refused(format!("{why}, so give {known}, not {}", quoted(name)))
    })
}

fn game_and_standing(race: &Race) -> JsonAnswer {
    written(&json!({ "game": description(race.game(), race.seats().len()), "race": standing(race) }))
}
