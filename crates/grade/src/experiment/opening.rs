//! The first runs of a program: finding the way to a throw, the controls that it takes, and a first theory.

use std::collections::BTreeSet;
use std::rc::Rc;

use dicerace_core::play::Generator;

use super::controller::Controller;
use super::controls::{self, Controls};
use super::hints::worth;
use super::planner::{Planner, Style};
use super::search::TheorySearch;
use super::theory::{Prediction, Theory, TheoryStep};
use super::trace::{RunTrace, Supplied, TraceTick};
use super::trial::TheoryTrial;
use super::variants::Variant;
use crate::positions::has_choices;
use crate::reading::{End, LineKind, LineReader, Recording};
use crate::report::Ungraded;
use crate::talking::Answer;

/// So many runs may be spent on finding the way to a first throw.
const MAX_OPENINGS: usize = 40;
/// With a choice of actions, so many answers may play without dice before none is thought to have any.
const MAX_DICELESS: usize = 3;
/// The games at random that show which draws are throws.
const RANDOM_GAMES: usize = 3;
/// Each way of typing gets so many games to show that it is the right one.
const GAMES_FOR_CONTROLS: usize = 3;
/// Controls whose games are worth this much are right, though the program's faults keep them from being predicted.
const SURE_WORTH: i64 = 1000;
/// Less likely controls must do this much better, and half as well again.
const MARGIN: i64 = 100;

/// Finds the way to a first throw. Gives the controls that may then be right, and the run that got there.
pub(super) fn find_controls(
    controller: &mut Controller<'_, '_>,
    reader: &mut LineReader<'_>,
) -> Result<(Vec<Controls>, RunTrace), Ungraded> {
    let (game, keys, main) = (controller.game, &controller.runner.plan.keys, controller.responder.main_action);
    let (mut diceless, mut played, mut drawn) = (0, 0, None);
    for _ in 0..MAX_OPENINGS {
        let finished = controller.play_at_random()?;
        let (trace, is_asked) = (&finished.trace, finished.trace.recording.inputs().next().is_some());
        if let Some(answer) = &finished.plays_by {
            diceless += 1;
            if !has_choices(game) || diceless >= MAX_DICELESS {
                let given = keys.given(main).map(Answer::of_key);
                return Ok((controls::typed(game, main, given.as_ref().unwrap_or(answer)), finished.trace));
            }
        } else if trace.ticks.is_empty() && (!is_asked || trace.recording.end != End::Cut)
            || controller.runner.is_out_of_time()
            || controller.runner.hangs > 2
        {
            break;
        } else if !trace.ticks.is_empty() {
            // It has played a while, or has ended by itself.
            played += usize::from(trace.ticks.len() >= 12 || trace.is_over);
            drawn = Some(finished.trace);
            if played >= if has_choices(game) { RANDOM_GAMES } else { 1 } {
                break;
            }
        }
    }
    let Some(trace) = drawn else { return Ok(Default::default()) };
    let ways = if has_choices(game) && has_own_menu(reader, &trace.recording, game.actions().len()) {
        vec![Controls { keys: game.action_ids().map(|action| keys.of(action)).collect(), ..Controls::default() }]
    } else {
        controls::with_keys(game, keys, &controller.responder)
    };
    Ok((ways, trace))
}

/// Whether a program has shown every line of the game's own menu, whose keys are then known.
fn has_own_menu(reader: &mut LineReader<'_>, recording: &Recording, actions: usize) -> bool {
    let is_entry =
        |line: &&str| line.contains(|mark: char| mark.is_ascii_digit()) && reader.kinds(line).contains(&LineKind::Menu);
    recording.printed(0..usize::MAX).filter(is_entry).collect::<BTreeSet<_>>().len() == actions
}

/// Begins a trial with the first of the controls that predict their games, or else with those that come nearest.
pub(super) fn choose_controls(
    controller: &mut Controller<'_, '_>,
    ways: Vec<Controls>,
    teachers: &Rc<Variant>,
) -> Result<Option<TheoryTrial>, Ungraded> {
    let mut best: Option<(Merit, &Controls, TheorySearch)> = None;
    for controls in &ways {
        controller.controls = controls.clone();
        let mut search = TheorySearch::new(teachers.clone(), controls.typed.as_ref().map(|(model, _)| model));
        add_random_games(controller, &mut search, 1)?;
        let merit = if ways.len() > 1 { try_controls(controller, &mut search)? } else { Merit::default() };
        if best.as_ref().is_none_or(|(most, ..)| merit > Merit { worth: most.worth * 3 / 2 + MARGIN, ..*most }) {
            best = Some((merit, controls, search));
        }
        if merit.predicted + 1 >= GAMES_FOR_CONTROLS
            || (merit.worth > SURE_WORTH && merit.followed == GAMES_FOR_CONTROLS)
            || controller.runner.is_out_of_time()
        {
            break;
        }
    }
    let Some((_, controls, mut search)) = best else { return Ok(None) };
    controller.controls = controls.clone();
    add_random_games(controller, &mut search, RANDOM_GAMES - 1)?;
    Ok(search.first_theory().map(|theory| TheoryTrial::new(search, theory)))
}

/// Adds so many games at random. A hang costs too much time to wait for another.
fn add_random_games(
    controller: &mut Controller<'_, '_>,
    search: &mut TheorySearch,
    games: usize,
) -> Result<(), Ungraded> {
    let wanted = search.traces.len() + games;
    for _ in 0..4 * games {
        if search.traces.len() < wanted && (controller.runner.hangs == 0 || search.traces.is_empty()) {
            let finished = controller.play_at_random()?;
            if !finished.is_invalid {
                search.add(finished.trace);
            }
        }
    }
    Ok(())
}

/// How well some controls have done.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// The games that wanted a key or a draw wherever the plan had one.
    followed: usize,
    worth: i64,
    predicted: usize,
}

/// Plays a few games of ordinary moves by every action.
fn try_controls(controller: &mut Controller<'_, '_>, search: &mut TheorySearch) -> Result<Merit, Ungraded> {
    let (mut merit, mut random) = (Merit::default(), Generator::new(5));
    // The key for a throw must at least lead to one.
    let throws =
        |pair: &[TraceTick]| matches!((pair[0].given, pair[1].given), (Supplied::Key(_), Supplied::Draw { .. }));
    let has_keys = |trace: &RunTrace| trace.ticks.iter().any(|tick| matches!(tick.given, Supplied::Key(_)));
    let is_refused = search.traces.iter().any(|trace| has_keys(trace) && !trace.ticks.windows(2).any(throws));
    let mut games = if is_refused { 0 } else { GAMES_FOR_CONTROLS };
    for _ in 0..2 * games {
        let Some(theory) = search.first_theory() else { break };
        let planner = Planner::new(Theory { seats: controller.game.players(), ..theory });
        let style = Style { visits: 3 + random.below(3) as usize, is_plain: true, ..Style::DIRECT };
        let main = controller.responder.main_action;
        let is_wanted = |step: &TheoryStep| {
            step.moved.steps().is_empty() && (step.moved.action() != main || controller.controls.keys.is_empty())
        };
        let Some(script) = planner.plan(style, &is_wanted, &mut random) else { break };
        let trace = controller.play_script(&script.cues, planner.theory.dice_sites, false)?.trace;
        let followed = planner.theory.follow(&trace);
        let (worth, sites) = (worth(&planner.theory, &trace), search.site_count());
        search.add(trace);
        // A choice may lead to a throw from a place that no run has shown, and the plan could not know it for one.
        if search.site_count() > sites && followed.prediction != Prediction::Right {
            continue;
        }
        merit.followed += usize::from(followed.steps.len() >= script.steps.len().min(6));
        merit.predicted += usize::from(followed.prediction == Prediction::Right);
        (merit.worth, games) = (merit.worth + worth, games - 1);
        // A key that ends the program, or throws no dice when it should, needs no second try.
        if games == 0 || followed.steps.len() < script.steps.len().min(3) {
            break;
        }
    }
    Ok(merit)
}
