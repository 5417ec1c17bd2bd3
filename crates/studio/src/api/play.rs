//! Playing: a save goes in, and the next save comes out.

use dicerace_core::play::{Choice, Chooser, Event, Needs, Player, Race, Setup, Strategy};
use dicerace_core::rules::text::{quoted, same_word, suggestion};
use dicerace_core::rules::{Action, ActionId, Seat, Standings};
use dicerace_solve::analysis::Bots;
use serde::Deserialize;
use serde_json::{Value, json};

use super::cache::{CacheKind, Loaded};
use super::context::Context;
use super::design::description;
use super::error::ApiError;
use super::input::{RulesText, SaveRequest};
use super::json::{Answer, written};
use crate::render::beats::{beats_since, ending};
use crate::render::dialogue::Speaker;
use crate::render::route::TokenRoute;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StartRequest {
    rules: RulesText,
    seats: Option<Vec<NewSeat>>,
    seed: Option<u64>,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MoveRequest {
    save: String,
    action: Option<String>,
}

pub(super) fn start(request: StartRequest, entropy: u64, context: &Context) -> Answer {
    let game = context.load(&request.rules, CacheKind::Play)?;
    // Few enough bits for JavaScript to hold exactly.
    let mut setup = Setup::new().seed(request.seed.unwrap_or(entropy >> 11));
    if let Some(seats) = request.seats {
        let player = |seat: &NewSeat| if seat.bot { Player::bot(&seat.name) } else { Player::person(&seat.name) };
        let strategy =
            |seat: &NewSeat| seat.strategy.as_ref().map_or(Ok(Strategy::Fastest), |name| Strategy::named(&game, name));
        setup = setup
            .players(seats.iter().map(player))
            .strategies(seats.iter().map(strategy).collect::<Result<Vec<_>, _>>()?);
    }
    game_and_standing(&Race::new(game, &setup)?)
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

pub(super) fn make_move(request: MoveRequest, context: &Context) -> Answer {
    let (mut race, loaded) = context.resume(&request.save)?;
    let earlier = race.clone();
    let event = go_on(&mut race, &loaded, request.action.as_deref(), context)?;

    let beats = beats_since(&earlier, &race, event.as_ref());
    let record = event.as_ref().map(|event| event.record(race.game()));
    written(&json!({ "event": record, "beats": beats, "race": standing(&race) }))
}

/// Plays until a move ends or comes to a question. `choice` is an action's name, or the answer to an open question.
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

/// What the strategy of the seat to move chooses. `duel` plays `fastest` where it is out of reach.
fn own_choice(race: &Race, loaded: &Loaded, context: &Context) -> Result<Choice, ApiError> {
    let strategy = race.player(race.mover()).strategy();
    if let Some(only) = race.only_action() {
        return Ok(Choice::Action(only));
    } else if !strategy.needs_solving() {
        return Ok(Bots::new().choose(race));
    }
    match (strategy == Strategy::Duel).then(|| context.duel(race)).transpose()?.flatten() {
        Some(Ok(duel)) => Ok(duel.as_ref().choose(race)),
        _ => Ok(context.solved_bots(loaded, race)?.choose(race)),
    }
}

/// An action's name, or the answer to the open question.
pub(super) fn choice_named(race: &Race, name: &str) -> Result<Choice, ApiError> {
    if race.question().is_some() {
        answer_named(name).map(Choice::Answer)
    } else {
        action_named(race, name).map(Choice::Action)
    }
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
    written(&json!({ "game": description(race.game()), "race": standing(race) }))
}

/// How the game stands, and the save from which to go on.
fn standing(race: &Race) -> Value {
    let (status, game) = (race.status(), race.game());
    let seat = |seat: Seat| {
        let shown = game.variables().iter().zip(race.variables(seat)).filter(|(variable, _)| variable.is_shown());
        json!({
            "name": race.player(seat).name(),
            "bot": race.player(seat).is_bot(),
            "strategy": race.player(seat).strategy().name(game),
            "square": race.square(seat),
            "skip": race.position()[seat].skip,
            "held": race.position().is_held(game, seat),
            "out": race.is_out(seat),
            "variables": Value::from_iter(shown.map(|(variable, value)| (variable.name(), value))),
        })
    };
    json!({
        "seats": Vec::from_iter(race.seats().map(seat)),
        "to_move": race.mover().number(),
        "must_miss": !status.is_over() && race.must_miss().is_some(),
        "offered": Vec::from_iter(race.offered().map(|action| game.action(action).name())),
        "question": question(race),
        "turns": race.turns(),
        "over": status.is_over(),
        "winner": status.standings().and_then(Standings::sole_winner).map(Seat::number),
        "winners": Vec::from_iter(status.winners().map(Seat::number)),
        "ending": ending(race),
        "save": race.save(),
    })
}

/// The open question: its rule, its words, and the square to which the move has come.
fn question(race: &Race) -> Option<Value> {
    let (rule, moved) = (race.game().rule(race.question()?), &race.open_move()?.moved);
    let board = race.game().board();
    Some(json!({
        "rule": rule.name(),
        "asks": Speaker::of_mover(race).ask(moved, race.need()?),
        "square": TokenRoute::new(race.game(), moved).standing().clamp(board.lowest(), board.goal()),
    }))
}
