//! The report on a program whose theory is confirmed, with what its own words add.

use std::collections::BTreeMap;

use dicerace_core::play::Generator;

use super::controller::Controller;
use super::dice::judge_dice;
use super::findings::{Proofs, gather, is_wrong, ruled_move};
use super::hints::agrees_with_squares;
use super::planner::{Cue, Style};
use super::theory::TheoryStep;
use super::trial::TheoryTrial;
use super::winner::judge_winners;

use crate::coverage::Coverage;
use crate::evidence::{Evidence, ONE_PLAYER, OWN_WORDS, TYPED_DICE, size};
use crate::judging::{Judgement, judge, judge_run};
use crate::positions::check_followable;
use crate::reading::Recording;
use crate::reading::{LineKind, LineReader, Story, Wording};
use crate::report::{CheckStatus, Report, Ungraded};
use crate::rubric::Checklist;
use crate::topic::Topic;

/// A short game is played for so many wrong moves of each check, and of all.
const PROOFS: [usize; 2] = [2, 10];

/// `None` if the theory fails after all, or its faults may be our own.
pub(super) fn conclude(
    coverage: &Coverage<'_>,
    wording: &Wording,
    checklist: &Checklist<'_>,
    controller: &mut Controller<'_, '_>,
    trial: &mut TheoryTrial,
) -> Result<Option<Report>, Ungraded> {
    if !play_proofs(coverage, controller, trial)? {
        trial.run(controller)?;
    }
    // A player who is overlooked, or a key that does nothing, can be made up for by faults.
    let is_unsure = trial.theory().seats < coverage.game.players()
        || trial.is_narrow()
        || controller.responder.has_guessed_numbers()
        || !(controller.controls.keys.is_empty() || trial.has_right_keys());
    if !trial.is_confirmed() || (trial.theory().has_faults() && is_unsure) {
        return Ok(None);
    }
    let (theory, traces, game) = (trial.theory(), &trial.search.traces, coverage.game);
    let (proofs, mut reader) =
        (Proofs { theory, command: &controller.runner.plan.replay_command }, LineReader::new(wording, false));
    let mut evidence = gather(coverage, &proofs, traces);
    // Such rules predict the few games that they allow, and are likelier a mistake of ours than the program's.
    let plain = evidence.tallies.get(&Topic::Plain).map_or((0, 0), |tally| (tally.right, tally.wrong));
    let wrong_plain: u64 =
        evidence.seen.values().filter(|seen| seen.is_plain && !seen.is_right).map(|seen| seen.times).sum();
    let is_contradicted = theory.has_faults() && !agrees_with_squares(theory, &trial.search.bare(theory), traces);
    if plain.1 + wrong_plain > 2 * plain.0 || is_contradicted {
        return Ok(None);
    }
    evidence.cannot_check(&[Topic::Distance, Topic::Quitting], OWN_WORDS);
    if theory.seats == 1 {
        evidence.cannot_check(&[Topic::Turns, Topic::Meeting], ONE_PLAYER);
    }
    match controller.controls.typed {
        Some(_) => evidence.cannot_check(&[Topic::Range, Topic::Fairness], TYPED_DICE),
        None => judge_dice(&mut evidence, theory, traces),
    }
    let is_named = theory.seats == 1 || judge_winners(&mut evidence, &proofs, traces);
    if let Some(seat) = theory.computer {
        evidence.notes.push(format!("Player {} makes its own choices, and those were not checked.", seat.number()));
    }

    let offers_quit = traces[0].recording.printed(0..40).any(|line| reader.kinds(line).contains(&LineKind::MenuQuit));
    let tries_quitting =
        (offers_quit && !controller.controls.keys.is_empty()) || controller.runner.plan.keys.is_quit_given();
    let quit = tries_quitting.then(|| quit(controller, trial)).transpose()?.flatten();
    quit.iter().for_each(|recording| judge_run(&mut evidence, recording, &Story::default()));

    let recordings: Vec<&Recording> =
        traces.iter().filter(|trace| trace.planned > 0).map(|trace| &trace.recording).chain(&quit).collect();
    let is_worded = (wording.is_prescribed || wording.has_own_patterns) && check_followable(game).is_ok();
    let worded = is_worded.then(|| judge(coverage, &mut reader, &recordings));
    let worded = worded.filter(|worded| worded.is_understood && worded.has_throws);
    // The games have shown the moves to be right, so it is the patterns that are wrong.
    let misreads =
        |worded: &Judgement<'_>| worded.doubt.is_some() || (worded.evidence.wrong_moves() > 0 && !theory.has_faults());
    if wording.has_own_patterns && worded.as_ref().is_some_and(misreads) {
        let (reason, help) =
            ("what --pattern reads is not what the program does", "correct the patterns, or leave them out");
        return Err(Ungraded::no_grade(reason, help));
    }
    match worded.filter(|worded| worded.doubt.is_none()) {
        Some(worded) => add_what_was_said(&mut evidence, worded.evidence, theory.has_faults()),
        None if is_named => {}
        None => evidence.notes.push(format!("Not checked, since {}: the winner's name.", OWN_WORDS.1)),
    }
    if let Some(unreached) = evidence.unreached(checklist) {
        let help = "raise --time-limit; or leave a check out, with --weight CHECK=0";
        return Err(Ungraded::no_grade(&format!("no game that was played could test {unreached}"), help));
    }
    let report = Report { reading: typing_options(controller), ..evidence.report(checklist) };
    // A fault that no check shows must not pass for none.
    Ok(Some(report).filter(|report| !theory.has_faults() || report.count(CheckStatus::Failed) > 0))
}

/// Plays a short game through the simplest wrong moves. False if one is not predicted.
fn play_proofs(
    coverage: &Coverage<'_>,
    controller: &mut Controller<'_, '_>,
    trial: &mut TheoryTrial,
) -> Result<bool, Ungraded> {
    let mut wrong: BTreeMap<Vec<Topic>, Vec<_>> = BTreeMap::new();
    for step in trial.planner.steps().into_iter().filter(|_| trial.theory().has_faults()) {
        if let Some(moved) = ruled_move(coverage.game, trial.theory(), &step).filter(|moved| is_wrong(moved, &step)) {
            wrong.entry(coverage.topics_of(&moved)).or_default().push((size(&moved), step.moved));
        }
    }
    wrong.values_mut().for_each(|moves| moves.sort_by_key(|(size, _)| *size));
    for (_, moved) in wrong.values().flat_map(|moves| moves.iter().take(PROOFS[0])).take(PROOFS[1]) {
        let (theory, mut random) = (trial.theory(), Generator::new(3));
        let styles = theory.controlled_seats().into_iter().map(|subject| Style { subject, visits: 1, ..Style::DIRECT });
        let mut scripts = styles
            .filter_map(|style| trial.planner.plan(style, &|step: &TheoryStep| step.moved == *moved, &mut random));
        let script = scripts.find(|script| script.steps.iter().any(|step| step.moved == *moved));
        if let Some(script) = script.filter(|_| controller.runner.hangs == 0 && !controller.runner.is_out_of_time())
            && !trial.play(controller, &script)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A run that is told to quit after its first throw.
fn quit(controller: &mut Controller<'_, '_>, trial: &TheoryTrial) -> Result<Option<Recording>, Ungraded> {
    let style = Style { visits: 1, stops_short: true, ..Style::DIRECT };
    let is_quiet = |step: &TheoryStep| {
        step.moved.action() == controller.responder.main_action
            && step.moved.steps().is_empty()
            && step.effect.is_none()
    };
    let Some(script) = trial.planner.plan(style, &is_quiet, &mut Generator::new(4)) else { return Ok(None) };
    let finished =
        controller.play_script(&[&script.cues[..], &[Cue::Quit]].concat(), trial.theory().dice_sites, true)?;
    Ok(Some(finished.trace.recording))
}

/// The distance is only ever said. Other faults in what was said count where the program's play has none to explain them.
fn add_what_was_said<'c>(evidence: &mut Evidence<'c>, mut said: Evidence<'c>, has_faults: bool) {
    if !said.out_of_sight.contains_key(&Topic::Distance) {
        evidence.out_of_sight.remove(&Topic::Distance);
        evidence.tallies.extend(said.tallies.remove_entry(&Topic::Distance));
    }
    let is_own = |topic: &Topic| {
        !has_faults && !matches!(topic, Topic::Range | Topic::Fairness | Topic::Running | Topic::Quitting)
    };
    evidence.tallies.extend(said.tallies.into_iter().filter(|(topic, tally)| tally.wrong > 0 && is_own(topic)));
    evidence.seen.extend(said.seen.into_iter().filter(|(_, seen)| !seen.is_right && !has_faults));
}

/// The options that would type the same again, where they had to be found.
pub(super) fn typing_options(controller: &Controller<'_, '_>) -> Vec<String> {
    let plan = controller.runner.plan;
    let mut answers: Vec<&str> = controller.responder.guessed_answers().collect();
    answers.truncate(answers.iter().rposition(|answer| !answer.is_empty()).map_or(0, |last| last + 1));
    let keys = controller
        .game
        .action_ids()
        .zip(&controller.controls.keys)
        .filter(|(action, key)| plan.keys.of(*action) != **key);
    let keys =
        keys.map(|(action, key)| ["--key".to_owned(), format!("{}={key}", controller.game.action(action).name())]);
    let given = plan.answers.iter().map(String::as_str).filter(|_| !answers.is_empty());
    let answers = given.chain(answers.iter().copied()).map(|answer| ["--answer", answer].map(str::to_owned));
    answers.chain(keys).flatten().collect()
}
