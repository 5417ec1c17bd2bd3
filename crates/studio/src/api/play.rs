//! Playing: a save goes in, and the next save comes out.

use dicerace_core::play::{Choice, Chooser, Event, Needs, Player, Race, Setup, Strategy};
use dicerace_core::rules::text::{list, quoted, same_word, suggestion};
use dicerace_core::rules::{Action, ActionId};
use dicerace_solve::analysis::Bots;
use serde::Deserialize;
use serde_json::json;

use super::cache::{CacheKind, Loaded};
use super::context::Context;
use super::design::description;
use super::error::ApiError;
use super::good_bot;
use super::input::{ChoiceRequest, RulesText, SaveRequest};
use super::json::{Answer, written};
use super::standing::standing;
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

pub(super) fn start(request: StartRequest, entropy: u64, context: &Context) -> Answer {
    let game = context.load(&request.rules, CacheKind::Play)?;
    // Few enough bits for JavaScript to hold exactly.
    let mut setup = Setup::new().seed(request.seed.unwrap_or(entropy >> 11));
    if let Some(seats) = request.seats {
        let player = |seat: &NewSeat| if seat.bot { Player::bot(&seat.name) } else { Player::person(&seat.name) };
        let strategy = |seat: &NewSeat| match &seat.strategy {
            Some(name) => Strategy::named(&game, name),
            None => Ok(if seat.bot { good_bot::strategy(&game) } else { Strategy::Fastest }),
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

pub(super) fn resume(request: SaveRequest, context: &Context) -> Answer {
    game_and_standing(&context.resume(&request.save)?.0)
}

pub(super) fn restart(request: RestartRequest, context: &Context) -> Answer {
    let (mut race, _) = context.resume(&request.save)?;
    race.reset();
    if request.rotate {
        race.rotate_players();
    }
    game_and_standing(&race)
}

pub(super) fn make_move(request: ChoiceRequest, context: &Context) -> Answer {
    let (mut race, loaded) = context.resume(&request.save)?;
    let earlier = race.clone();
    let event = go_on(&mut race, &loaded, request.action.as_deref(), context)?;

    let beats = beats_since(&earlier, &race, event.as_ref());
    let record = event.as_ref().map(|event| event.record(race.game()));
    written(&json!({ "event": record, "beats": beats, "race": standing(&race) }))
}

/// Plays until a move ends or comes to a question or a choice of token. `choice` is as [`choice_named`] reads it.
fn go_on(race: &mut Race, loaded: &Loaded, choice: Option<&str>, context: &Context) -> Result<Option<Event>, ApiError> {
    let mut has_chosen = matches!(race.needs(), Needs::RuleThrow(_));
    let choose = |race: &Race| match choice {
        // A later question waits for the next request, and so does the first after a throw that a save left open.
        _ if std::mem::replace(&mut has_chosen, true) => Ok(None),
        Some(name) => choice_named(race, name).map(Some),
        None => own_choice(race, loaded, context).map(Some),
    };
    // Throws that a save still lists come first, as they would in the terminal.
    race.drive(choose, |race| Ok(race.take_roll()?.or_else(|| race.random_roll())))
}

/// What the strategy of the seat to move chooses. `duel` plays as a good bot where it is out of reach.
fn own_choice(race: &Race, loaded: &Loaded, context: &Context) -> Result<Choice, ApiError> {
    let strategy = race.player(race.mover()).strategy();
    if let Some(only) = race.only_action() {
        return Ok(Choice::Action(only));
    } else if !strategy.needs_solving() {
        return Ok(Bots::new().choose(race));
    }
    match (strategy == Strategy::Duel).then(|| context.duel(race)).transpose()?.flatten() {
        Some(Ok(duel)) => Ok(duel.as_ref().choose(race)),
        _ => good_bot::choice(race, loaded, context),
    }
}

/// An action's name, the answer to the open question, or a token's move such as `3 to 9`.
pub(super) fn choice_named(race: &Race, name: &str) -> Result<Choice, ApiError> {
    if race.question().is_some() {
        answer_named(name).map(Choice::Answer)
    } else if race.thrown().is_some() {
        token_named(race, name)
    } else {
        action_named(race, name).map(Choice::Action)
    }
}

fn token_named(race: &Race, name: &str) -> Result<Choice, ApiError> {
    let choices = (0..race.token_moves().len()).map(Choice::Token);
    choices.clone().find(|choice| same_word(&choice.name_in(race), name)).ok_or_else(|| {
        let known = list(choices.map(|choice| quoted(&choice.name_in(race))), "or");
        ApiError::refused(format!("a token must move, so give {known}, not {}", quoted(name)))
    })
}

fn answer_named(word: &str) -> Result<bool, ApiError> {
    let answer = [("yes", true), ("no", false)].into_iter().find(|(known, _)| same_word(known, word));
    let refusal = || ApiError::refused(format!("a question is open, so give `yes` or `no`, not {}", quoted(word)));
    answer.map(|(_, yes)| yes).ok_or_else(refusal)
}

fn action_named(race: &Race, name: &str) -> Result<ActionId, ApiError> {
    race.game().action_named(name).ok_or_else(|| {
        let known: Vec<&str> = race.game().actions().iter().map(Action::name).collect();
        ApiError::refused(format!("this game has no action {}; {}", quoted(name), suggestion(name, &known)))
    })
}

fn game_and_standing(race: &Race) -> Answer {
    written(&json!({ "game": description(race.game(), race.seats().len()), "race": standing(race) }))
}
