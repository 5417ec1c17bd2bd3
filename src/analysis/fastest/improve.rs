//! Policy iteration: first for the chance of finishing, then for the turns, and last the rule for ties.

use std::marker::PhantomData;

use rayon::prelude::*;

use super::{Fastest, Prospects, place};
use crate::analysis::chain::Chain;
use crate::analysis::error::AnalysisError;
use crate::analysis::linear::{Real, Solver};
use crate::analysis::plan::{Plan, lone_target};
use crate::analysis::solution::{Values, accumulate, finish_chances, turn_costs};
use crate::rules::{ActionId, Game, Watch};

/// Values within this share of each other are tied.
const TIE: f64 = 1e-9;
/// Roundings that a gain must exceed before it is believed.
const NOISE: f64 = 1024.0;
/// Rounds after which the search goes on only while the values still improve as a whole.
const TRUSTED_ROUNDS: usize = 200;

const UNSOUND: AnalysisError =
    AnalysisError::TooHard("this game is too long, or too unlikely to finish, to find its best play");

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// Raise the chance of finishing.
    Finish,
    /// Lower the turns. A `strict` search gives up no chance of finishing at all, however small.
    Turns { strict: bool },
}

pub(super) struct Search<'a, N> {
    game: &'a Game,
    prospects: &'a Prospects,
    solver: Solver<'a>,
    /// The greatest share of a value that an action not taken might still gain in one move.
    unresolved: f64,
    number: PhantomData<N>,
}

impl<'a, N: Real> Search<'a, N> {
    pub fn new(game: &'a Game, prospects: &'a Prospects, watch: &'a dyn Watch) -> Self {
        Self { game, prospects, solver: Solver::new(watch), unresolved: 0.0, number: PhantomData }
    }

    pub fn run(mut self) -> Result<Fastest, AnalysisError> {
        let mut safest = self.prospects.first_guess(self.game);
        let finish = self.iterate(&mut safest, Aim::Finish, &[])?.ok_or(UNSOUND)?;
        let chances_are_close = std::mem::take(&mut self.unresolved) > 0.0;

        for strict in [false, true] {
            let mut actions = safest.clone();
            let Some(turns) = self.iterate(&mut actions, Aim::Turns { strict }, &finish)? else { continue };
            let best = Values { finish: finish.clone(), turns };
            // Each action may give up a tied share of the chance, and over a long game those add up.
            let Some(values) = self.break_ties(&mut actions, best, strict)? else { continue };

            let turns: Vec<f64> = (0..finish.len()).map(|place| values.mean(place).to_f64()).collect();
            let mut doubt = self.unresolved * turns.iter().copied().fold(0.0, f64::max);
            if chances_are_close && N::as_floats(&[]).is_some() && self.game.table().len() <= 5000 {
                // A slow but safer way can hide within rounding, and a board this small is cheap to search again.
                doubt = doubt.max(2.0 * TIE);
            }
            return Ok(Fastest {
                actions: actions.into(),
                finish: values.finish.iter().map(N::to_f64).collect(),
                turns,
                doubt,
            });
        }
        Err(UNSOUND)
    }

    fn chain(&self, actions: &[ActionId]) -> Chain {
        Plan::BySquare(actions.into()).lone_chain(self.game)
    }

    fn squares(&self) -> impl DoubleEndedIterator<Item = u32> + use<'a, N> {
        let can_finish = &self.prospects.can_finish;
        (0..self.game.board().size()).filter(|&square| can_finish[square as usize])
    }

    /// The mean of `values` after this action, plus the turns that it takes weighted by `finish` if that is given.
    #[inline]
    fn worth(&self, square: u32, action: ActionId, values: &[N], finish: &[N]) -> N {
        let mut sum = N::of(0.0);
        for (throw, outcome) in self.game.outcomes(square, action) {
            let place = place(self.game, lone_target(self.game, outcome.to));
            let value = finish
                .get(place)
                .map_or(values[place].clone(), |finish| values[place].plus(&finish.scaled(outcome.turns().into())));
            sum.add_product(&value, &N::of(throw.weight() as f64));
        }
        sum.over(&N::of(self.game.action(action).total_weight() as f64))
    }

    /// Whether the action attains the square's best chance of finishing.
    #[inline]
    fn is_safe(&self, square: u32, action: ActionId, finish: &[N], strict: bool) -> bool {
        if self.prospects.is_safe_everywhere || strict && self.prospects.is_sure[square as usize] {
            return self.prospects.keeps_certainty(self.game, square, action);
        }
        let (best, share) = (&finish[square as usize], if strict { N::rounding().scaled(NOISE) } else { N::of(TIE) });
        self.worth(square, action, finish, &[]) >= best.minus(&best.times(&share))
    }

    /// Improves `actions` until no gain is left, and gives their values. `None` if they came to lose a finish.
    fn iterate(&mut self, actions: &mut [ActionId], aim: Aim, finish: &[N]) -> Result<Option<Vec<N>>, AnalysisError> {
        if aim == Aim::Finish && self.prospects.can_finish == self.prospects.is_sure {
            return Ok(Some(self.prospects.is_sure.iter().map(|&sure| N::of(u8::from(sure).into())).collect()));
        }
        let mut last_total: Option<N> = None;
        for round in 0.. {
            self.solver.watch.check("Finding the best play", None)?;
            let chain = self.chain(actions);
            if self.squares().any(|square| !chain.live[square as usize]) {
                return Ok(None);
            }
            let values = match aim {
                Aim::Finish => finish_chances(&chain, &self.solver)?.0,
                Aim::Turns { .. } => accumulate(&chain, &turn_costs(&chain, finish), &self.solver, 0.0)?,
            };
            drop(chain);
            let is_sound = |value: f64| value.is_normal() && value > 0.0;
            if N::as_floats(&values)
                .is_some_and(|floats| !self.squares().all(|square| is_sound(floats[square as usize])))
            {
                return Err(UNSOUND);
            }

            // Noise in the values could otherwise swap two equal actions for ever.
            let total = values.iter().fold(N::of(0.0), |total, value| total.plus(value));
            let has_stalled =
                last_total.is_some_and(|last| if aim == Aim::Finish { total <= last } else { total >= last });
            if has_stalled && (round > TRUSTED_ROUNDS || self.solver.is_iterating())
                || !self.improve(actions, aim, &values, finish)
            {
                return Ok(Some(values));
            }
            last_total = Some(total);
        }
        unreachable!("the rounds never run out")
    }

    /// Takes the best action by `values` on each square, and then looks one move further ahead, which is cheap
    /// and spares whole rounds. True if any action changed.
    fn improve(&mut self, actions: &mut [ActionId], aim: Aim, values: &[N], finish: &[N]) -> bool {
        let mut ahead = values.to_vec();
        let (changed, unresolved) = self.look_ahead(actions, aim, values, finish, &mut ahead);
        self.unresolved = unresolved;
        if changed {
            self.look_ahead(actions, aim, &ahead.clone(), finish, &mut ahead);
        }
        changed
    }

    /// Writes each square's best action by `values`, and its worth to `worths`. Gives whether any action changed,
    /// and the greatest share that one not taken might gain.
    fn look_ahead(
        &self,
        actions: &mut [ActionId],
        aim: Aim,
        values: &[N],
        finish: &[N],
        worths: &mut [N],
    ) -> (bool, f64) {
        const SQUARES_TO_A_TASK: usize = 1 << 14;
        let noise = N::rounding().scaled(NOISE);
        let least_doubt = 8.0 * N::rounding().to_f64();
        let choose = |(index, (chosen, best)): (usize, (&mut ActionId, &mut N))| {
            let (square, current, mut unresolved) = (index as u32, *chosen, 0.0f64);
            if !self.prospects.can_finish[index] || aim == Aim::Finish && self.prospects.is_sure[index] {
                return (false, 0.0);
            }
            *best = self.worth(square, current, values, finish);
            for action in self.game.action_ids().filter(|&action| action != current) {
                if matches!(aim, Aim::Turns { strict } if !self.is_safe(square, action, finish, strict)) {
                    continue;
                }
                let worth = self.worth(square, action, values, finish);
                let gain = if aim == Aim::Finish { worth.minus(best) } else { best.minus(&worth) };
                if gain.abs() <= best.times(&noise) {
                    unresolved = unresolved.max(gain.over(best).to_f64().max(0.0) + least_doubt);
                } else if gain > N::of(0.0) {
                    (*chosen, *best) = (action, worth);
                }
            }
            (*chosen != current, unresolved)
        };
        let choices = actions.par_iter_mut().zip(worths).enumerate().with_min_len(SQUARES_TO_A_TASK).map(choose);
        choices.reduce(|| (false, 0.0), |a, b| (a.0 || b.0, a.1.max(b.1)))
    }

    /// Changes `actions` to the earliest tied ones that still attain the best values, and gives their own values.
    /// `None` if not even `actions` as they are do.
    fn break_ties(
        &self,
        actions: &mut Vec<ActionId>,
        best: Values<N>,
        strict: bool,
    ) -> Result<Option<Values<N>>, AnalysisError> {
        for tie in [N::of(TIE), N::rounding().scaled(NOISE), N::of(-1.0)] {
            let mut earliest = actions.clone();
            for square in self.squares() {
                let limit = best.turns[square as usize].plus(&best.turns[square as usize].times(&tie));
                let is_tied = |&action: &ActionId| {
                    self.is_safe(square, action, &best.finish, strict)
                        && self.worth(square, action, &best.turns, &best.finish) < limit
                };
                let chosen = &mut earliest[square as usize];
                *chosen = self.game.action_ids().take(chosen.index()).find(is_tied).unwrap_or(*chosen);
            }
            let is_unchanged = earliest == *actions;
            if is_unchanged && self.prospects.is_safe_everywhere {
                return Ok(Some(best));
            }
            let values = Values::<N>::new(&self.chain(&earliest), &self.solver)?;
            let attains = |square: usize| {
                values.finish[square] >= best.finish[square].scaled(1.0 - TIE)
                    && (is_unchanged || values.mean(square) <= best.mean(square).scaled(1.0 + TIE))
            };
            if self.squares().all(|square| attains(square as usize)) {
                *actions = earliest;
                return Ok(Some(values));
            }
            if is_unchanged {
                break;
            }
        }
        Ok(None)
    }
}
