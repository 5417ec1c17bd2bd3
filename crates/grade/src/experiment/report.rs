//! The report on a program whose theory is confirmed, with what its own words add.

use std::collections::BTreeMap;

use dicerace_core::play::Generator;
use dicerace_core::rules::Seat;
use dicerace_core::rules::text::{list, quoted};

use super::dealer::Dealer;
use super::dice::judge_dice;
use super::findings::{Proofs, gather, is_wrong, ruled_move};
use super::hints::agrees_with_squares;
use super::planner::{Cue, Style};
use super::theory::Step;
use super::trial::Trial;
use super::winner::judge_winners;
use crate::assessment::assess;
use crate::coverage::{Coverage, Topic};
use crate::evidence::{Evidence, ONE_PLAYER, OWN_WORDS, size};
use crate::judging::judge_run;
use crate::positions::check_followable;
use crate::reading::{Kind, Reader, Story, Wording};
use crate::recording::Recording;
use crate::report::{Gap, Report, Status, Ungraded};
use crate::rubric::Checklist;

const TYPED: &str = "the program's user throws the dice";
/// A short game is played for so many wrong moves of each check, and of all.
const PROOFS: [usize; 2] = [2, 10];

/// `None` if the theory fails after all, or its faults may be our own.
pub(super) fn conclude(
    coverage: &Coverage<'_>,
    wording: &Wording,
    checklist: &Checklist<'_>,
    dealer: &mut Dealer<'_, '_>,
    trial: &mut Trial,
) -> Result<Option<Report>, Ungraded> {
    if !play_proofs(coverage, dealer, trial)? {
        trial.run(dealer)?;
    }
    // A player who is overlooked, or a key that does nothing, can be made up for by faults.
    let is_unsure = trial.theory().seats < coverage.game.players()
        || trial.is_narrow()
        || dealer.typist.has_guessed_numbers()
        || !(dealer.controls.keys.is_empty() || trial.has_right_keys());
    if !trial.is_confirmed() || (trial.theory().has_faults() && is_unsure) {
        return Ok(None);
    }
    let (theory, tapes, game) = (trial.theory(), &trial.search.tapes, coverage.game);
    let (proofs, mut reader) =
        (Proofs { theory, command: &dealer.runner.plan.replay_command }, Reader::new(wording, false));
    let mut evidence = gather(coverage, &proofs, tapes);
    // Such rules predict the few games that they allow, and are likelier a mistake of ours than the program's.
    let plain = evidence.tallies.get(&Topic::Plain).map_or((0, 0), |tally| (tally.right, tally.wrong));
    let wrong_plain: u64 =
        evidence.seen.values().filter(|seen| seen.is_plain && !seen.is_right).map(|seen| seen.times).sum();
    let is_contradicted = theory.has_faults() && !agrees_with_squares(theory, &trial.search.bare(theory), tapes);
    if plain.1 + wrong_plain > 2 * plain.0 || is_contradicted {
        return Ok(None);
    }
    let mut hidden = vec![(Topic::Distance, Gap::Waived, OWN_WORDS), (Topic::Quitting, Gap::Waived, OWN_WORDS)];
    hidden.extend(
        [Topic::Turns, Topic::Meeting]
            .map(|topic| (topic, Gap::Unseen, ONE_PLAYER))
            .into_iter()
            .filter(|_| theory.seats == 1),
    );
    match dealer.controls.typed {
        Some(_) => hidden.extend([Topic::Range, Topic::Fairness].map(|topic| (topic, Gap::Waived, TYPED))),
        None => judge_dice(&mut evidence, theory, tapes),
    }
    evidence.out_of_sight = hidden.into_iter().map(|(topic, gap, reason)| (topic, (gap, reason))).collect();
    let is_named = theory.seats == 1 || judge_winners(&mut evidence, &proofs, tapes);
    evidence.notes.extend(
        theory
            .computer
            .map(|seat| format!("Player {} makes its own choices, and those were not checked.", seat.number())),
    );

    let offers_quit = tapes[0].recording.printed(0..40).any(|line| reader.kinds(line).contains(&Kind::MenuQuit));
    let tries_quitting = (offers_quit && !dealer.controls.keys.is_empty()) || dealer.runner.plan.keys.is_quit_given();
    let quit = tries_quitting.then(|| quit(dealer, trial)).transpose()?.flatten();
    quit.iter().for_each(|recording| judge_run(&mut evidence, recording, &Story::default()));

    let recordings: Vec<&Recording> =
        tapes.iter().filter(|tape| tape.planned > 0).map(|tape| &tape.recording).chain(&quit).collect();
    let is_worded = (wording.is_prescribed || wording.has_own_patterns) && check_followable(game).is_ok();
    let worded = is_worded.then(|| assess(coverage, &mut reader, &recordings));
    let said = match worded.filter(|worded| worded.is_understood && worded.judgement.has_throws) {
        // The games have shown the moves to be right, so it is the patterns that are wrong.
        Some(worded)
            if wording.has_own_patterns
                && (worded.judgement.doubt.is_some()
                    || (worded.judgement.evidence.wrong_moves() > 0 && !theory.has_faults())) =>
        {
            return Err(Ungraded::Refused("there is no grade: what --pattern reads is not what the program does\n  help: correct the patterns, or leave them out".to_owned()));
        }
        worded => worded.filter(|worded| worded.judgement.doubt.is_none()).map(|worded| worded.judgement.evidence),
    };
    if said.is_none() && !is_named {
        evidence.notes.push(format!("Not checked, since {OWN_WORDS}: the winner's name."));
    }
    said.into_iter().for_each(|said| add_what_was_said(&mut evidence, said, theory.has_faults()));

    let unreached = evidence.unreached(checklist);
    if !unreached.is_empty() {
        let unreached = list(unreached.iter().map(|topic| quoted(&topic.name(game))), "or");
        return Err(Ungraded::Refused(format!(
            "there is no grade: no game that was played could test {unreached}\n  help: raise --time-limit; or leave a check out, with --weight CHECK=0"
        )));
    }
    let report = Report { reading: typing_options(dealer), ..evidence.report(checklist) };
    // A fault that no check shows must not pass for none.
    Ok(Some(report).filter(|report| !theory.has_faults() || report.count(Status::Failed) > 0))
}

/// Plays a short game through the simplest wrong moves. False if one is not predicted.
fn play_proofs(coverage: &Coverage<'_>, dealer: &mut Dealer<'_, '_>, trial: &mut Trial) -> Result<bool, Ungraded> {
    let mut wrong: BTreeMap<Vec<Topic>, Vec<_>> = BTreeMap::new();
    for step in trial.planner.steps().into_iter().filter(|_| trial.theory().has_faults()) {
        if let Some(moved) = ruled_move(coverage.game, trial.theory(), &step).filter(|moved| is_wrong(moved, &step)) {
            wrong.entry(coverage.topics_of(&moved)).or_default().push((size(&moved), step.moved));
        }
    }
    wrong.values_mut().for_each(|moves| moves.sort_by_key(|(size, _)| *size));
    for (_, moved) in wrong.values().flat_map(|moves| moves.iter().take(PROOFS[0])).take(PROOFS[1]) {
        let (theory, mut random) = (trial.theory(), Generator::new(3));
        let heroes = (0..theory.seats).map(Seat::new).filter(|&seat| theory.computer != Some(seat));
        let styles = heroes.map(|hero| Style { hero, visits: 1, ..Style::DIRECT });
        let mut scripts =
            styles.filter_map(|style| trial.planner.plan(style, &|step: &Step| step.moved == *moved, &mut random));
        let script = scripts.find(|script| script.steps.iter().any(|step| step.moved == *moved));
        if let Some(script) = script.filter(|_| dealer.runner.hangs == 0 && !dealer.runner.is_out_of_time())
            && !trial.play(dealer, &script)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A run that is told to quit after its first throw.
fn quit(dealer: &mut Dealer<'_, '_>, trial: &Trial) -> Result<Option<Recording>, Ungraded> {
    let style = Style { visits: 1, stops_short: true, ..Style::DIRECT };
    let is_quiet = |step: &Step| {
        step.moved.action() == dealer.typist.main_action && step.moved.steps().is_empty() && step.effect.is_none()
    };
    let Some(script) = trial.planner.plan(style, &is_quiet, &mut Generator::new(4)) else { return Ok(None) };
    let dealt = dealer.deal(&[&script.cues[..], &[Cue::Quit]].concat(), trial.theory().dice_sites, true)?;
    Ok(Some(dealt.tape.recording))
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
pub(super) fn typing_options(dealer: &Dealer<'_, '_>) -> Vec<String> {
    let plan = dealer.runner.plan;
    let mut answers: Vec<&str> = dealer.typist.guessed_answers().collect();
    answers.truncate(answers.iter().rposition(|answer| !answer.is_empty()).map_or(0, |last| last + 1));
    let keys =
        dealer.game.action_ids().zip(&dealer.controls.keys).filter(|(action, key)| plan.keys.of(*action) != **key);
    let keys = keys.map(|(action, key)| ["--key".to_owned(), format!("{}={key}", dealer.game.action(action).name())]);
    let given = plan.answers.iter().map(String::as_str).filter(|_| !answers.is_empty());
    given
        .chain(answers.iter().copied())
        .map(|answer| ["--answer", answer].map(str::to_owned))
        .chain(keys)
        .flatten()
        .collect()
}
