//! Grading by experiment: we choose a program's dice, and mark it only by rules that predict when its games end.

mod baseline;
mod controller;
mod controls;
mod dice;
mod dice_models;
mod findings;
mod hints;
mod opening;
mod planner;
mod replay;
mod report;
mod search;
mod theory;
mod trace;
mod trial;
mod variants;
mod winner;

use dicerace_core::rules::text::{counted, printable, quoted};

use self::controller::Controller;
use self::opening::{choose_controls, find_controls};
use self::trace::RunTrace;
use self::trial::TheoryTrial;
use self::variants::Variant;
use crate::coverage::Coverage;
use crate::judging::judge;
use crate::positions::check_followable;
use crate::reading::{LineReader, RecordedLine, Wording};
use crate::report::{Report, Ungraded, Unreadable};
use crate::rubric::Checklist;
use crate::talking::Runner;

const HELP: &str = "read the program; if the wrong things were typed, give them with --answer and --key";

/// `None` if the program must be watched: its dice cannot be chosen, or only its wording shows what it does.
pub(crate) fn grade(
    coverage: &Coverage<'_>,
    wording: &Wording,
    checklist: &Checklist<'_>,
    runner: &mut Runner<'_>,
) -> Result<Option<Report>, Ungraded> {
    let (game, plan) = (coverage.game, runner.plan);
    let mut controller = Controller::new(game, runner);
    let mut reader = LineReader::new(wording, false);
    let (ways, first) = find_controls(&mut controller, &mut reader)?;
    if ways.is_empty() {
        return Ok(None);
    }

    let mut trial = choose_controls(&mut controller, ways, &Variant::teachers(coverage.shared_game()))?;
    if let Some(trial) = &mut trial {
        trial.run(&mut controller)?;
        if let Some(throws) = &plan.replay {
            return Err(replay(&mut controller, trial, throws)?);
        } else if trial.is_confirmed()
            && let Some(report) = report::conclude(coverage, wording, checklist, &mut controller, trial)?
        {
            return Ok(Some(report));
        }
    }
    let traces = trial.as_ref().map_or(std::slice::from_ref(&first), |trial| &trial.search.traces);
    let recordings: Vec<_> = traces.iter().map(|trace| &trace.recording).collect();
    let worded = check_followable(game).is_ok() && judge(coverage, &mut reader, &recordings).is_understood;
    if worded && !controller.runner.is_out_of_time() {
        return Ok(None);
    }
    Err(unpredicted(&controller, trial.as_ref(), &first))
}

fn replay(controller: &mut Controller<'_, '_>, trial: &TheoryTrial, throws: &str) -> Result<Ungraded, Ungraded> {
    let words: Vec<&str> = throws.split(',').map(str::trim).collect();
    let refusal = |word| {
        Ungraded::Refused(format!("cannot replay that game: the program has no way to {} at that point", quoted(word)))
    };
    let script = replay::parse(&trial.planner, &words).map_err(refusal)?;
    let finished = controller.play_script(&script.cues, trial.theory().dice_sites, true)?;
    let line = |entry: &RecordedLine| match entry {
        RecordedLine::Printed(line) => format!("{}\n", printable(line)),
        RecordedLine::Typed(text, _) => {
            format!("    typed: {}\n", if text.is_empty() { "Enter".into() } else { printable(text) })
        }
    };
    Ok(Ungraded::Replayed(finished.trace.recording.entries.iter().map(line).collect()))
}

/// Why there is no grade, with what was tried.
fn unpredicted(controller: &Controller<'_, '_>, trial: Option<&TheoryTrial>, first: &RunTrace) -> Ungraded {
    let mut tried = Vec::new();
    let mut reason = "none of its random numbers can be a throw of these dice";
    if let Some(trial) = trial {
        let (theory, games) = (trial.theory(), counted(trial.games as u64, "game"));
        reason = match () {
            () if controller.runner.is_out_of_time() => "no rules were found to predict its games within --time-limit",
            () if trial.is_confirmed() => {
                "it seems to go wrong, but that may come of what was typed, which was guessed"
            }
            () => "no rules were found that predict when its games end",
        };
        tried.push(format!("tried: {games} with chosen throws, of which {} ended as predicted", trial.predicted));
        tried.extend(theory.variant.changes.iter().map(|change| format!("tried, and not confirmed: as if {change}")));
    }
    let typed = report::typing_options(controller);
    tried.extend((!typed.is_empty()).then(|| format!("typed as with: {}", shell_words::join(typed))));
    let sample = trial.and_then(|trial| trial.search.traces.first()).unwrap_or(first);
    let (reason, lines) = (reason.to_owned(), sample.recording.sample_lines());
    Ungraded::Unreadable(Unreadable { reason, lines, tried, help: HELP })
}
