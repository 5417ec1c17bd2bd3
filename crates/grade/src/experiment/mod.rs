//! Grading by experiment: we choose a program's dice, and mark it only by rules that predict when its games end.

mod controls;
mod cups;
mod dealer;
mod dice;
mod findings;
mod hints;
mod planner;
mod report;
mod search;
mod tape;
mod theory;
mod trial;
mod variants;
mod winner;

use std::collections::BTreeSet;
use std::rc::Rc;

use dicerace_core::play::Generator;
use dicerace_core::rules::text::{counted, printable, quoted};

use self::dealer::{Controls, Dealer};
use self::hints::worth;
use self::planner::{Planner, Style};
use self::search::Search;
use self::tape::{Given, Tape, Tick};
use self::theory::{Step, Theory, Verdict};
use self::trial::Trial;
use self::variants::Variant;
use crate::assessment::{assess, sample_lines};
use crate::coverage::Coverage;
use crate::mutants::reload;
use crate::positions::{check_followable, has_choices};
use crate::reading::{Kind, Reader, Wording};
use crate::recording::{End, Entry, Recording};
use crate::report::{Report, Ungraded, Unreadable};
use crate::rubric::Checklist;
use crate::talking::{Answer, Runner};

/// So many runs may be spent on finding the way to a first throw.
const MAX_OPENINGS: usize = 40;
/// With a choice of actions, so many answers may play without dice before none is thought to have any.
const MAX_DICELESS: usize = 3;
/// The games at random that show which draws are throws.
const SCOUTS: usize = 3;
/// Each way of typing gets so many games to show that it is the right one.
const GAMES_FOR_CONTROLS: usize = 3;
/// Controls whose games are worth this much are right, though the program's faults keep them from being predicted.
const SURE_WORTH: i64 = 1000;
/// Less likely controls must do this much better, and half as well again.
const MARGIN: i64 = 100;
const HELP: &str = "read the program; if the wrong things were typed, give them with --answer and --key";

pub(crate) enum Conclusion {
    Graded(Report),
    /// Its dice cannot be chosen, or only its wording shows what it does.
    MustBeWatched,
}

pub(crate) fn grade(
    coverage: &Coverage<'_>,
    wording: &Wording,
    checklist: &Checklist<'_>,
    runner: &mut Runner<'_>,
) -> Result<Conclusion, Ungraded> {
    let (game, plan) = (coverage.game, runner.plan);
    let mut dealer = Dealer::new(game, runner);
    let (mut ways, first) = find_controls(coverage, &mut dealer)?;
    let mut reader = Reader::new(wording, false);
    if !ways.is_empty() && has_choices(game) && has_own_menu(&mut reader, &first.recording, game.actions().len()) {
        ways = vec![Controls {
            keys: game.action_ids().map(|action| plan.keys.of(action)).collect(),
            ..Controls::default()
        }];
    }
    let Some(teachers) = reload(game, game.source().text(), &[]).filter(|_| !ways.is_empty()) else {
        return Ok(Conclusion::MustBeWatched);
    };
    let mut trial = choose_controls(&mut dealer, ways, &Variant::teachers(teachers))?;
    if let Some(trial) = &mut trial {
        trial.run(&mut dealer)?;
        if let Some(throws) = &plan.replay {
            return Err(replay(&mut dealer, trial, throws)?);
        } else if trial.is_confirmed()
            && let Some(report) = report::conclude(coverage, wording, checklist, &mut dealer, trial)?
        {
            return Ok(Conclusion::Graded(report));
        }
    }
    let tapes = trial.as_ref().map_or(std::slice::from_ref(&first), |trial| &trial.search.tapes);
    let recordings: Vec<_> = tapes.iter().map(|tape| &tape.recording).collect();
    let worded = check_followable(game).is_ok() && assess(coverage, &mut reader, &recordings).is_understood;
    if worded && !dealer.runner.is_out_of_time() {
        return Ok(Conclusion::MustBeWatched);
    }
    Err(unpredicted(&dealer, trial.as_ref(), &first))
}

/// Finds the way to a first throw. Gives the controls that may then be right, and the run that got there.
fn find_controls(coverage: &Coverage<'_>, dealer: &mut Dealer<'_, '_>) -> Result<(Vec<Controls>, Tape), Ungraded> {
    let (game, mut diceless, mut played, mut drawn) = (coverage.game, 0, 0, None);
    for _ in 0..MAX_OPENINGS {
        let dealt = dealer.scout()?;
        let (tape, is_asked) = (&dealt.tape, dealt.tape.recording.inputs().next().is_some());
        if let Some(answer) = &dealt.plays_by {
            diceless += 1;
            if !has_choices(game) || diceless >= MAX_DICELESS {
                let given = dealer.runner.plan.keys.given(dealer.typist.main_action).map(Answer::of_key);
                return Ok((
                    controls::typed(game, dealer.typist.main_action, given.as_ref().unwrap_or(answer)),
                    dealt.tape,
                ));
            }
        } else if tape.ticks.is_empty() && (!is_asked || tape.recording.end != End::Cut)
            || dealer.runner.is_out_of_time()
            || dealer.runner.hangs > 2
        {
            break;
        } else if !tape.ticks.is_empty() {
            // It has played a while, or has ended by itself.
            played += usize::from(tape.ticks.len() >= 12 || tape.is_over);
            drawn = Some(dealt.tape);
            if played >= if has_choices(game) { SCOUTS } else { 1 } {
                break;
            }
        }
    }
    let ways =
        if drawn.is_some() { controls::with_keys(game, &dealer.runner.plan.keys, &dealer.typist) } else { Vec::new() };
    // A program that never asks for a choice may still be tried.
    Ok((if ways.is_empty() && drawn.is_some() { vec![Controls::default()] } else { ways }, drawn.unwrap_or_default()))
}

/// Whether a program has shown every line of the game's own menu, whose keys are then known.
fn has_own_menu(reader: &mut Reader<'_>, recording: &Recording, actions: usize) -> bool {
    let is_entry =
        |line: &&str| line.contains(|mark: char| mark.is_ascii_digit()) && reader.kinds(line).contains(&Kind::Menu);
    recording.printed(0..usize::MAX).filter(is_entry).collect::<BTreeSet<_>>().len() == actions
}

/// Begins a trial with the first of the controls that predict their games, or else with those that come nearest.
fn choose_controls(
    dealer: &mut Dealer<'_, '_>,
    ways: Vec<Controls>,
    teachers: &Rc<Variant>,
) -> Result<Option<Trial>, Ungraded> {
    let mut best: Option<(Merit, &Controls, Search)> = None;
    for controls in &ways {
        dealer.controls = controls.clone();
        let mut search = Search::new(teachers.clone(), controls.typed.as_ref().map(|(cup, _)| cup));
        scout(dealer, &mut search, 1)?;
        let merit = if ways.len() > 1 { try_controls(dealer, &mut search)? } else { Merit::default() };
        if best.as_ref().is_none_or(|(most, ..)| merit > Merit { worth: most.worth * 3 / 2 + MARGIN, ..*most }) {
            best = Some((merit, controls, search));
        }
        if merit.predicted + 1 >= GAMES_FOR_CONTROLS
            || (merit.worth > SURE_WORTH && merit.followed == GAMES_FOR_CONTROLS)
            || dealer.runner.is_out_of_time()
        {
            break;
        }
    }
    let Some((_, controls, mut search)) = best else { return Ok(None) };
    dealer.controls = controls.clone();
    scout(dealer, &mut search, SCOUTS - 1)?;
    Ok(search.first_theory().map(|theory| Trial::new(search, theory)))
}

/// Adds so many games at random. A hang costs too much time to wait for another.
fn scout(dealer: &mut Dealer<'_, '_>, search: &mut Search, games: usize) -> Result<(), Ungraded> {
    let wanted = search.tapes.len() + games;
    for _ in 0..4 * games {
        if search.tapes.len() < wanted && (dealer.runner.hangs == 0 || search.tapes.is_empty()) {
            let dealt = dealer.scout()?;
            Some(dealt.tape).filter(|_| !dealt.is_spoilt).into_iter().for_each(|tape| search.add(tape));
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
fn try_controls(dealer: &mut Dealer<'_, '_>, search: &mut Search) -> Result<Merit, Ungraded> {
    let (mut merit, mut random) = (Merit::default(), Generator::new(5));
    // The key for a throw must at least lead to one.
    let throws = |pair: &[Tick]| matches!((pair[0].given, pair[1].given), (Given::Key(_), Given::Draw { .. }));
    let has_keys = |tape: &Tape| tape.ticks.iter().any(|tick| matches!(tick.given, Given::Key(_)));
    let is_refused = search.tapes.iter().any(|tape| has_keys(tape) && !tape.ticks.windows(2).any(throws));
    let mut games = if is_refused { 0 } else { GAMES_FOR_CONTROLS };
    for _ in 0..2 * games {
        let Some(theory) = search.first_theory() else { break };
        let planner = Planner::new(Theory { seats: dealer.game.players(), ..theory });
        let (style, main) = (
            Style { visits: 3 + random.below(3) as usize, is_plain: true, ..Style::DIRECT },
            dealer.typist.main_action,
        );
        let is_wanted = |step: &Step| {
            step.moved.steps().is_empty() && (step.moved.action() != main || dealer.controls.keys.is_empty())
        };
        let Some(script) = planner.plan(style, &is_wanted, &mut random) else { break };
        let tape = dealer.deal(&script.cues, planner.theory.dice_sites, false)?.tape;
        let followed = planner.theory.follow(&tape);
        let (worth, sites) = (worth(&planner.theory, &tape), search.site_count());
        search.add(tape);
        // A choice may lead to a throw from a place that no run has shown, and the plan could not know it for one.
        if search.site_count() > sites && followed.verdict != Verdict::Predicted {
            continue;
        }
        merit.followed += usize::from(followed.steps.len() >= script.steps.len().min(6));
        merit.predicted += usize::from(followed.verdict == Verdict::Predicted);
        (merit.worth, games) = (merit.worth + worth, games - 1);
        // A key that ends the program, or throws no dice when it should, needs no second try.
        if games == 0 || followed.steps.len() < script.steps.len().min(3) {
            break;
        }
    }
    Ok(merit)
}

fn replay(dealer: &mut Dealer<'_, '_>, trial: &Trial, throws: &str) -> Result<Ungraded, Ungraded> {
    let words: Vec<&str> = throws.split(',').map(str::trim).collect();
    let refusal = |word| {
        Ungraded::Refused(format!("cannot replay that game: the program has no way to {} at that point", quoted(word)))
    };
    let script = trial.planner.recite(&words).map_err(refusal)?;
    let dealt = dealer.deal(&script.cues, trial.theory().dice_sites, true)?;
    let line = |entry: &Entry| match entry {
        Entry::Printed(line) => format!("{}\n", printable(line)),
        Entry::Typed(text, _) => {
            format!("    typed: {}\n", if text.is_empty() { "Enter".into() } else { printable(text) })
        }
    };
    Ok(Ungraded::Replayed(dealt.tape.recording.entries.iter().map(line).collect()))
}

/// Why there is no grade, with what was tried.
fn unpredicted(dealer: &Dealer<'_, '_>, trial: Option<&Trial>, first: &Tape) -> Ungraded {
    let mut tried = Vec::new();
    let mut reason = "none of its random numbers can be a throw of these dice";
    if let Some(trial) = trial {
        let (theory, games) = (trial.theory(), counted(trial.games as u64, "game"));
        reason = match () {
            () if dealer.runner.is_out_of_time() => "no rules were found to predict its games within --time-limit",
            () if trial.is_confirmed() => {
                "it seems to go wrong, but that may come of what was typed, which was guessed"
            }
            () => "no rules were found that predict when its games end",
        };
        tried.push(format!("tried: {games} with chosen throws, of which {} ended as predicted", trial.predicted));
        tried.extend(theory.variant.changes.iter().map(|change| format!("tried, and not confirmed: as if {change}")));
    }
    let typed = report::typing_options(dealer);
    tried.extend((!typed.is_empty()).then(|| format!("typed as with: {}", shell_words::join(typed))));
    let sample = trial.and_then(|trial| trial.search.tapes.first()).unwrap_or(first);
    Ungraded::Unreadable(Unreadable {
        reason: reason.to_owned(),
        lines: sample_lines(&sample.recording),
        tried,
        help: HELP,
    })
}
