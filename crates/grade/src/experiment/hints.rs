//! What a program's printed numbers say of a theory: how well they agree, and what they would have changed.

use std::collections::BTreeSet;
use std::ops::Range;

use dicerace_core::rules::{Overshoot, Square};

use super::dice_models::{DiceModel, DrawnDie};
use super::theory::{Followed, PatchEffect, PatchScope, Prediction, Theory, TheoryStep, ThrowSource, leaves_board};
use super::trace::{PrintedHint, RunTrace, Supplied};
use crate::positions::path;

/// What a run is worth to a theory that predicts it, or leaves it open.
pub(super) const PREDICTED: i64 = 300;
const OPEN: i64 = 60;
/// What each of a move's [`hints`] is worth, and the share of that which it must earn to count at all.
const HINTS: [f64; 4] = [6.0, 6.0, 30.0, 15.0];
const BY_LUCK: f64 = 0.15;
/// The longest move that is looked for among the hints.
const MAX_MEASURED: i64 = 20;
/// A game's first moves show whether a program prints its squares, since few faults come so early.
const OPENING_MOVES: usize = 6;
/// Patches are tried on so many moves of a run.
const MAX_PATCHED: usize = 60;

/// The moves that `other` patches and `theory` does not, or not alike.
pub(super) fn new_scope(theory: &Theory, other: &Theory) -> Option<PatchScope> {
    other.patches.keys().copied().find(|scope| other.patches.get(scope) != theory.patches.get(scope))
}

/// The ticks in which a move may be told: its own, and those of the next `ahead`.
fn window(steps: &[TheoryStep], place: usize, ahead: usize, trace: &RunTrace) -> Range<usize> {
    let own = &steps[place].ticks;
    let later = steps.get(place + ahead).map(|later| later.ticks.start.max(own.end));
    own.start..later.unwrap_or(trace.ticks.len().min(own.end + 2 * ahead))
}

/// What would show a move: its throw, its end, and how far it went. An end that is also the throw shows nothing, nor does
/// standing still.
fn hints(step: &TheoryStep) -> [Option<PrintedHint>; 4] {
    let (to, total) = (step.to.number(), step.moved.throw().total());
    let shift = Some(to - step.moved.from().number()).filter(|&shift| shift != 0);
    let end = shift.filter(|_| to != total && step.first_face != Some(to)).map(|_| PrintedHint::Number(to));
    [
        step.first_face.map(PrintedHint::Number),
        step.first_face.map(|_| PrintedHint::Number(total.abs())),
        end,
        shift.map(PrintedHint::Shift),
    ]
}

/// Each kind of hint counts only as far as it goes on agreeing, since what follows a wrong move agrees by chance alone.
pub(super) fn worth(theory: &Theory, trace: &RunTrace) -> i64 {
    let Followed { prediction, steps, first_game } = theory.follow(trace);
    let (mut sums, mut most) = ([0.0; 4], [0.0f64; 4]);
    for (place, step) in steps[..first_game].iter().enumerate().take_while(|(_, step)| step.ticks.start < trace.horizon)
    {
        let windows = [1, theory.seats].map(|ahead| window(&steps, place, ahead, trace));
        for (kind, hint) in hints(step).into_iter().enumerate() {
            sums[kind] += hint.map_or(0.0, |hint| trace.surprise(hint, windows[kind / 2].clone()) - BY_LUCK);
            most[kind] = most[kind].max(sums[kind]);
        }
    }
    most.iter().zip(HINTS).map(|(most, worth)| most * worth).sum::<f64>() as i64
        + [0, OPEN, PREDICTED][prediction as usize]
}

/// The faces of a die of so many `cells` that its moves' hints suggest. The ends of the board only shorten a move, so
/// of several the longest is taken.
pub(super) fn measured(
    theory: &Theory,
    source: &ThrowSource,
    traces: &[(&RunTrace, Followed)],
    cells: usize,
    by_remainder: bool,
) -> Option<DiceModel> {
    let (ruled, numbered) =
        (&theory.models[source].ruled, DrawnDie { faces: (0..cells as i64).map(Some).collect(), by_remainder });
    // For each cell, and then for all: the moves, and how many of them had each shift.
    let mut tallies = vec![(0.0, [0.0; 2 * MAX_MEASURED as usize + 1]); cells + 1];
    for (trace, Followed { steps, .. }) in traces {
        for (place, step) in
            steps.iter().enumerate().filter(|(_, step)| *source == ThrowSource::Action(step.moved.action()))
        {
            let Supplied::Draw { value, count, .. } = trace.ticks[step.ticks.end.checked_sub(1)?].given else {
                continue;
            };
            let round = window(steps, place, theory.seats - step.seat.index(), trace);
            for cell in [numbered.face(value, count)?? as usize, cells] {
                tallies[cell].0 += 1.0;
                for (face, tally) in (-MAX_MEASURED..).zip(&mut tallies[cell].1) {
                    *tally += f64::from(trace.has(PrintedHint::Shift(face), round.clone()));
                }
            }
        }
    }
    let (all_moves, overall) = tallies.pop()?;
    let face = |(moves, tally): &(f64, [f64; _])| {
        let is_likely =
            |(own, all): (&f64, f64)| *own > 1.0 && own / moves - all / all_moves > 0.3 * (1.0 - all / all_moves);
        let likely = (-MAX_MEASURED..).zip(tally.iter().zip(overall)).filter(|(_, tallies)| is_likely(*tallies));
        likely.map(|(face, _)| face).max_by_key(|&face| (ruled.can_make(face), face.abs())).unwrap_or(0)
    };
    Some(DiceModel::single(ruled, tallies.iter().map(face).collect(), by_remainder))
}

/// The theories with one more patch on a move of this run: to what the program printed, or else `anywhere`.
pub(super) fn patched(theory: &Theory, trace: &RunTrace, anywhere: bool) -> Vec<Theory> {
    let (Followed { steps, first_game, .. }, board) = (theory.follow(trace), theory.game().board());
    // Once a token may be off the board, nothing is known of the moves that follow.
    let first_game = steps[..first_game].iter().take_while(|step| !leaves_board(theory.game(), step)).count();
    let is_doubtful = |place: usize| {
        hints(&steps[place])[2].is_none_or(|end| !trace.has(end, window(&steps, place, theory.seats, trace)))
    };
    let is_suspect = |&place: &usize| {
        let next = (place + 1..first_game).find(|&next| steps[next].seat == steps[place].seat);
        anywhere || is_doubtful(place) || next.is_none_or(is_doubtful)
    };
    let mut patches = BTreeSet::new();
    // The likeliest are those near where the printed squares stop agreeing.
    let lead = |lead: &mut f64, place: usize| {
        *lead += hints(&steps[place])[2]
            .map_or(0.0, |end| trace.surprise(end, window(&steps, place, theory.seats, trace)) - BY_LUCK);
        Some((*lead, place))
    };
    let (_, parting) =
        (0..first_game).scan(0.0, lead).fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best });
    let mut suspects: Vec<usize> = (0..first_game).filter(is_suspect).collect();
    suspects.sort_by_key(|&place| place.abs_diff(parting).min(2 * place));
    for place in suspects.into_iter().take(MAX_PATCHED) {
        let (step, [own, landing, square]) = (&steps[place], PatchScope::of(&steps[place].moved));
        let passed = path(&step.moved).map(Square::new).chain([step.moved.from(), step.moved.to()]);
        let squares: Vec<Square> = match anywhere {
            true => board.squares().filter(|square| square.number().abs_diff(step.to.number()) <= 150).collect(),
            false => trace.numbers(window(&steps, place, theory.seats, trace)).map(Square::new).chain(passed).collect(),
        };
        // A square is worth a patch of its own only where a rule or a bounce makes its landings differ.
        let is_varied = square != PatchScope::Square(None)
            && (!step.moved.steps().is_empty() || board.overshoot() == Overshoot::Bounce);
        let scopes = [Some(landing), is_varied.then_some(square), (!anywhere).then_some(own)];
        let changes_turn = step.moved.rules().next().is_some() && (step.moved.again() || step.moved.skip() > 0);
        let effects = |to: Square| {
            [(to != step.to).then_some(PatchEffect::EndsOn(to)), changes_turn.then_some(PatchEffect::OnlyEndsOn(to))]
        };
        let effects = squares.into_iter().filter(|&to| board.can_move_from(to)).flat_map(effects).flatten();
        patches.extend(effects.flat_map(|effect| scopes.into_iter().flatten().map(move |scope| (scope, effect))));
    }
    for (place, step) in steps[..first_game].iter().enumerate() {
        let asks_anew =
            trace.ticks[window(&steps, place, 1, trace)].iter().any(|tick| tick.asks_since <= steps[0].ticks.start);
        let is_last = place + 1 == first_game;
        let effects = [
            (is_last && trace.has_broken_down, PatchEffect::BreaksDown),
            ((is_last || asks_anew || theory.restarts) && !step.moved.won(), PatchEffect::EndsGame),
            (step.moved.won(), PatchEffect::EndsOn(Square::new(board.goal().number() - 1))),
            (step.moved.won(), PatchEffect::EndsOn(step.moved.from())),
        ];
        let [own, landing, _] = PatchScope::of(&step.moved);
        let effects = effects.into_iter().filter(|(applies, _)| *applies);
        patches.extend(effects.flat_map(|(_, effect)| [(own, effect), (landing, effect)]));
    }
    patches.into_iter().map(|(scope, effect)| theory.with_patch(scope, effect)).collect()
}

/// Whether the squares that a program prints are a theory's, if it prints any. The `bare` theory shows whether it does.
pub(super) fn agrees_with_squares(theory: &Theory, bare: &Theory, traces: &[RunTrace]) -> bool {
    let share = |theory: &Theory, moves: usize| {
        let (mut told, mut all) = (0.0, 0.0);
        for trace in traces.iter().filter(|trace| trace.planned > 0) {
            let Followed { prediction, steps, first_game } = theory.follow(trace);
            let ends = (0..first_game.min(moves)).filter_map(|place| Some((place, hints(&steps[place])[2]?)));
            for (place, end) in ends.filter(|_| moves < usize::MAX || prediction == Prediction::Right) {
                (told, all) = (told + trace.surprise(end, window(&steps, place, theory.seats, trace)), all + 1.0);
            }
        }
        told / f64::max(all, 1.0)
    };
    share(theory, usize::MAX) > share(bare, OPENING_MOVES) / 2.0 - BY_LUCK
}
