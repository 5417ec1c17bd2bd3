//! What a program's printed numbers say of a theory: how well they agree, and what they would have changed.

use std::collections::BTreeSet;
use std::ops::Range;

use dicerace_core::rules::{Overshoot, Square};

use super::cups::{Cup, Die};
use super::tape::{Given, Hint, Tape};
use super::theory::{Effect, Followed, Source, Spot, Step, Theory, Verdict, leaves_board};

/// What a run is worth to a theory that predicts it, or leaves it open.
pub(super) const PREDICTED: i64 = 300;
const OPEN: i64 = 60;
/// What each of a move's [`hints`] is worth, and the share of that which it must earn to count at all.
const HINTS: [f64; 4] = [6.0, 6.0, 30.0, 15.0];
const DOUBT: f64 = 0.15;
/// The longest move that is looked for among the hints.
const MAX_MEASURED: i64 = 20;
/// A game's first moves show whether a program prints its squares, since few faults come so early.
const OPENING_MOVES: usize = 6;
/// Patches are tried on so many moves of a run.
const MAX_PATCHED: usize = 60;

/// The moves that `other` patches and `theory` does not, or not alike.
pub(super) fn new_spot(theory: &Theory, other: &Theory) -> Option<Spot> {
    other.patches.keys().copied().find(|spot| other.patches.get(spot) != theory.patches.get(spot))
}

pub(super) fn with_patch(theory: &Theory, spot: Spot, effect: Effect) -> Theory {
    let mut theory = theory.clone();
    theory.patches.insert(spot, effect);
    theory
}

/// The ticks in which a move may be told: its own, and those of the next `ahead`.
fn window(steps: &[Step], place: usize, ahead: usize, tape: &Tape) -> Range<usize> {
    let own = &steps[place].ticks;
    own.start
        ..steps
            .get(place + ahead)
            .map_or(tape.ticks.len().min(own.end + 2 * ahead), |later| later.ticks.start.max(own.end))
}

/// What would show a move: its throw, its end, and how far it went. An end that is also the throw shows nothing, nor does
/// standing still.
fn hints(step: &Step) -> [Option<Hint>; 4] {
    let (to, total) = (step.to.number(), step.moved.throw().total());
    let shift = Some(to - step.moved.from().number()).filter(|&shift| shift != 0);
    let end = shift.filter(|_| to != total && step.first_face != Some(to)).map(|_| Hint::Number(to));
    [step.first_face.map(Hint::Number), step.first_face.map(|_| Hint::Number(total.abs())), end, shift.map(Hint::Shift)]
}

/// Each kind of hint counts only as far as it goes on agreeing, since what follows a wrong move agrees by chance alone.
pub(super) fn worth(theory: &Theory, tape: &Tape) -> i64 {
    let Followed { verdict, steps, first_game } = theory.follow(tape);
    let (mut sums, mut most) = ([0.0; 4], [0.0f64; 4]);
    for (place, step) in steps[..first_game].iter().enumerate().take_while(|(_, step)| step.ticks.start < tape.horizon)
    {
        let windows = [1, theory.seats].map(|ahead| window(&steps, place, ahead, tape));
        for (kind, hint) in hints(step).into_iter().enumerate() {
            sums[kind] += hint.map_or(0.0, |hint| tape.surprise(hint, windows[kind / 2].clone()) - DOUBT);
            most[kind] = most[kind].max(sums[kind]);
        }
    }
    most.iter().zip(HINTS).map(|(most, worth)| most * worth).sum::<f64>() as i64
        + [0, OPEN, PREDICTED][verdict as usize]
}

/// The faces of a die of so many `cells` that its moves' hints suggest. The ends of the board only shorten a move, so
/// of several the longest is taken.
pub(super) fn measured(
    theory: &Theory,
    source: &Source,
    tapes: &[(&Tape, Followed)],
    cells: usize,
    by_remainder: bool,
) -> Option<Cup> {
    let (ruled, numbered) =
        (&theory.cups[source].ruled, Die { faces: (0..cells as i64).map(Some).collect(), by_remainder });
    // For each cell, and then for all: the moves, and how many of them had each shift.
    let mut tallies = vec![(0.0, [0.0; 2 * MAX_MEASURED as usize + 1]); cells + 1];
    for (tape, Followed { steps, .. }) in tapes {
        for (place, step) in steps.iter().enumerate().filter(|(_, step)| *source == Source::Action(step.moved.action()))
        {
            let Given::Draw { value, count, .. } = tape.ticks[step.ticks.end.checked_sub(1)?].given else { continue };
            let round = window(steps, place, theory.seats - step.seat.index(), tape);
            for cell in [numbered.face(value, count)?? as usize, cells] {
                tallies[cell].0 += 1.0;
                (-MAX_MEASURED..)
                    .zip(&mut tallies[cell].1)
                    .for_each(|(face, tally)| *tally += f64::from(tape.has(Hint::Shift(face), round.clone())));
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
    Some(Cup::single(ruled, tallies.iter().map(face).collect(), by_remainder))
}

/// The theories with one more patch on a move of this run: to what the program printed, or else `anywhere`.
pub(super) fn patched(theory: &Theory, tape: &Tape, anywhere: bool) -> Vec<Theory> {
    let (Followed { steps, first_game, .. }, board) = (theory.follow(tape), theory.game().board());
    // Once a token may be off the board, nothing is known of the moves that follow.
    let first_game = steps[..first_game].iter().take_while(|step| !leaves_board(theory.game(), step)).count();
    let is_doubtful = |place: usize| {
        hints(&steps[place])[2].is_none_or(|end| !tape.has(end, window(&steps, place, theory.seats, tape)))
    };
    let is_suspect = |&place: &usize| {
        let next = (place + 1..first_game).find(|&next| steps[next].seat == steps[place].seat);
        anywhere || is_doubtful(place) || next.is_none_or(is_doubtful)
    };
    let mut patches = BTreeSet::new();
    // The likeliest are those near where the printed squares stop agreeing.
    let lead = |lead: &mut f64, place: usize| {
        *lead += hints(&steps[place])[2]
            .map_or(0.0, |end| tape.surprise(end, window(&steps, place, theory.seats, tape)) - DOUBT);
        Some((*lead, place))
    };
    let (_, parting) =
        (0..first_game).scan(0.0, lead).fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best });
    let mut suspects: Vec<usize> = (0..first_game).filter(is_suspect).collect();
    suspects.sort_by_key(|&place| place.abs_diff(parting).min(2 * place));
    for place in suspects.into_iter().take(MAX_PATCHED) {
        let (step, [own, landing, square]) = (&steps[place], Spot::of(&steps[place].moved));
        let passed = step.moved.steps().iter().map(|step| step.reached()).chain([
            step.moved.landed(),
            step.moved.from(),
            step.moved.to(),
        ]);
        let squares: Vec<Square> = match anywhere {
            true => board.squares().filter(|square| square.number().abs_diff(step.to.number()) <= 150).collect(),
            false => tape.numbers(window(&steps, place, theory.seats, tape)).map(Square::new).chain(passed).collect(),
        };
        // A square is worth a patch of its own only where a rule or a bounce makes its landings differ.
        let is_varied =
            square != Spot::Square(None) && (!step.moved.steps().is_empty() || board.overshoot() == Overshoot::Bounce);
        let spots = [Some(landing), is_varied.then_some(square), (!anywhere).then_some(own)];
        let changes_turn = step.moved.rules().next().is_some() && (step.moved.again() || step.moved.skip() > 0);
        let effects = |to: Square| {
            [(to != step.to).then_some(Effect::EndsOn(to)), changes_turn.then_some(Effect::OnlyEndsOn(to))]
        };
        let effects = squares.into_iter().filter(|&to| board.can_move_from(to)).flat_map(effects).flatten();
        patches.extend(effects.flat_map(|effect| spots.into_iter().flatten().map(move |spot| (spot, effect))));
    }
    for (place, step) in steps[..first_game].iter().enumerate() {
        let asks_anew =
            tape.ticks[window(&steps, place, 1, tape)].iter().any(|tick| tick.asks_since <= steps[0].ticks.start);
        let is_last = place + 1 == first_game;
        let effects = [
            (is_last && tape.has_broken_down, Effect::BreaksDown),
            ((is_last || asks_anew || theory.restarts) && !step.moved.won(), Effect::EndsGame),
            (step.moved.won(), Effect::EndsOn(Square::new(board.goal().number() - 1))),
            (step.moved.won(), Effect::EndsOn(step.moved.from())),
        ];
        let effects = effects.into_iter().filter(|(applies, _)| *applies);
        patches.extend(
            effects.flat_map(|(_, effect)| Spot::of(&step.moved).into_iter().take(2).map(move |spot| (spot, effect))),
        );
    }
    patches.into_iter().map(|(spot, effect)| with_patch(theory, spot, effect)).collect()
}

/// Whether the squares that a program prints are a theory's, if it prints any. The `bare` theory shows whether it does.
pub(super) fn agrees_with_squares(theory: &Theory, bare: &Theory, tapes: &[Tape]) -> bool {
    let share = |theory: &Theory, moves: usize| {
        let (mut told, mut all) = (0.0, 0.0);
        for tape in tapes.iter().filter(|tape| tape.planned > 0) {
            let Followed { verdict, steps, first_game } = theory.follow(tape);
            let ends = (0..first_game.min(moves)).filter_map(|place| Some((place, hints(&steps[place])[2]?)));
            for (place, end) in ends.filter(|_| moves < usize::MAX || verdict == Verdict::Predicted) {
                (told, all) = (told + tape.surprise(end, window(&steps, place, theory.seats, tape)), all + 1.0);
            }
        }
        told / f64::max(all, 1.0)
    };
    share(theory, usize::MAX) > share(bare, OPENING_MOVES) / 2.0 - DOUBT
}
