//! Policy iteration: first for the chance of finishing, then for the turns, and last the rule for ties.

use std::marker::PhantomData;

use dicerace_core::rules::{Game, Offer, State, Watch};
use rayon::prelude::*;

use super::estimate::estimate_choices;
use super::reachability::Reachability;
use super::strategy::Fastest;
use crate::analysis::chain::Chain;
use crate::analysis::error::AnalysisError;
use crate::analysis::linear::{Real, Solver};
use crate::analysis::lone::{Lone, lone_place};
use crate::analysis::policy::Policy;
use crate::analysis::solution::{PlaceValues, accumulate, finish_chances, turn_costs};

/// Values within this share of each other are tied.
const TIE: f64 = 1e-9;
/// Roundings that a gain must exceed before it is believed.
const NOISE: f64 = 1024.0;
/// Rounds after which the search goes on only while the values still improve as a whole.
const TRUSTED_ROUNDS: usize = 200;

const TOO_HARD: AnalysisError =
    AnalysisError::TooHard("this game is too long, or too unlikely to finish, to find its best play");

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// Raise the chance of finishing.
    Finish,
    /// Lower the turns. A `strict` search gives up no chance of finishing at all, however small.
    Turns { strict: bool },
}

pub(super) struct PolicyIteration<'a, N> {
    game: &'a Game,
    reachability: &'a Reachability,
    solver: Solver<'a>,
    /// The greatest share of a value that a choice not taken might still gain in one move.
    unresolved: f64,
    number: PhantomData<N>,
}

impl<'a, N: Real> PolicyIteration<'a, N> {
    pub fn new(game: &'a Game, reachability: &'a Reachability, watch: &'a dyn Watch) -> Self {
        Self { game, reachability, solver: Solver::new(watch), unresolved: 0.0, number: PhantomData }
    }

    pub fn run(mut self) -> Result<Fastest, AnalysisError> {
        let estimate = estimate_choices(self.game, self.reachability, self.solver.watch)?;
        let mut safest = self.reachability.first_guess(self.game, estimate.as_deref());
        drop(estimate);
        let finish = self.iterate(&mut safest, Aim::Finish, &[])?.ok_or(TOO_HARD)?;
        let chances_are_close = std::mem::take(&mut self.unresolved) > 0.0;

        for strict in [false, true] {
            let mut choices = safest.clone();
            let Some(turns) = self.iterate(&mut choices, Aim::Turns { strict }, &finish)? else { continue };
            let best = PlaceValues { finish: finish.clone(), turns };
            // Each choice may give up a tied share of the chance, and over a long game those add up.
            let Some(values) = self.break_ties(&mut choices, best, strict)? else { continue };

            let turns: Vec<f64> = (0..finish.len()).map(|place| values.mean(place).to_f64()).collect();
            let mut doubt = self.unresolved * turns.iter().copied().fold(0.0, f64::max);
            if chances_are_close && N::as_floats(&[]).is_some() && self.game.table().len() <= 5000 {
                // A slow but safer way can hide within rounding, and a board this small is cheap to search again.
                doubt = doubt.max(2.0 * TIE);
            }
            let finish = values.finish.iter().map(N::to_f64).collect();
            return Ok(Fastest { choices: choices.into(), finish, turns, doubt });
        }
        Err(TOO_HARD)
    }

    fn chain(&self, choices: &[u32]) -> Chain {
        Lone::new(self.game, &Policy::ByState(choices.into())).chain
    }

    fn states(&self) -> impl DoubleEndedIterator<Item = State> + use<'a, N> {
        let can_finish = &self.reachability.can_finish;
        self.game.states().filter(|state| can_finish[state.index()])
    }

    /// The mean of `values` after this choice, plus the turns that it takes weighted by `finish` if that is given.
    #[inline]
    fn worth(&self, offer: Offer<'_>, values: &[N], finish: &[N]) -> N {
        let mut sum = N::of(0.0);
        for (weight, outcome) in offer.outcomes() {
            let place = lone_place(self.game, outcome.next);
            let value = finish
                .get(place)
                .map_or(values[place].clone(), |finish| values[place].plus(&finish.scaled(outcome.turns().into())));
            sum.add_product(&value, &N::of(weight as f64));
        }
        sum.over(&N::of(offer.distribution.total as f64))
    }

    /// Whether the choice attains the state's best chance of finishing.
    #[inline]
    fn is_safe(&self, state: State, offer: Offer<'_>, finish: &[N], strict: bool) -> bool {
        if self.reachability.is_safe_everywhere || strict && self.reachability.is_sure[state.index()] {
            return self.reachability.keeps_certainty(self.game, state, offer);
        }
        let (best, share) = (&finish[state.index()], if strict { N::rounding().scaled(NOISE) } else { N::of(TIE) });
        self.worth(offer, finish, &[]) >= best.minus(&best.times(&share))
    }

    /// Improves `choices` until no gain is left, and gives their values. `None` if they came to lose a finish.
    fn iterate(&mut self, choices: &mut [u32], aim: Aim, finish: &[N]) -> Result<Option<Vec<N>>, AnalysisError> {
        if aim == Aim::Finish && self.reachability.can_finish == self.reachability.is_sure {
            return Ok(Some(self.reachability.is_sure.iter().map(|&sure| N::of(u8::from(sure).into())).collect()));
        }
        let mut last_total: Option<N> = None;
        for round in 0.. {
            self.solver.watch.check("Finding the best play", None)?;
            let chain = self.chain(choices);
            if self.states().any(|state| !chain.live[state.index()]) {
                return Ok(None);
            }
            let values = match aim {
                Aim::Finish => finish_chances(&chain, &self.solver)?.0,
                Aim::Turns { .. } => accumulate(&chain, &turn_costs(&chain, finish), &self.solver, 0.0)?,
            };
            drop(chain);
            let is_sound = |value: f64| value.is_normal() && value > 0.0;
            if N::as_floats(&values).is_some_and(|floats| !self.states().all(|state| is_sound(floats[state.index()]))) {
                return Err(TOO_HARD);
            }

            // Noise in the values could otherwise swap two equal choices for ever.
            let total = values.iter().fold(N::of(0.0), |total, value| total.plus(value));
            let has_stalled =
                last_total.is_some_and(|last| if aim == Aim::Finish { total <= last } else { total >= last });
            if has_stalled && (round > TRUSTED_ROUNDS || self.solver.is_iterating())
                || !self.improve(choices, aim, &values, finish)
            {
                return Ok(Some(values));
            }
            last_total = Some(total);
        }
        unreachable!("the rounds never run out")
    }

    /// Takes the best choice by `values` in each state, and then looks one move further ahead, which is cheap
    /// and spares whole rounds. True if any choice changed.
    fn improve(&mut self, choices: &mut [u32], aim: Aim, values: &[N], finish: &[N]) -> bool {
        let mut ahead = values.to_vec();
        let (changed, unresolved) = self.look_ahead(choices, aim, values, finish, &mut ahead);
        self.unresolved = unresolved;
        if changed {
            self.look_ahead(choices, aim, &ahead.clone(), finish, &mut ahead);
        }
        changed
    }

    /// Writes each state's best choice by `values`, and its worth to `worths`. Gives whether any choice changed, and the
    /// greatest share that one not taken might gain.
    fn look_ahead(&self, choices: &mut [u32], aim: Aim, values: &[N], finish: &[N], worths: &mut [N]) -> (bool, f64) {
        const STATES_PER_TASK: usize = 1 << 14;
        let noise = N::rounding().scaled(NOISE);
        let min_doubt = 8.0 * N::rounding().to_f64();
        let choose = |(index, (chosen, best)): (usize, (&mut u32, &mut N))| {
            let (state, current, mut unresolved) = (State::new(index), *chosen, 0.0f64);
            if !self.reachability.can_finish[index] || aim == Aim::Finish && self.reachability.is_sure[index] {
                return (false, 0.0);
            }
            *best = self.worth(self.game.table().offers(state).at(current as usize), values, finish);
            for (choice, offer) in (0..).zip(self.game.table().offers(state)).filter(|&(choice, _)| choice != current) {
                if matches!(aim, Aim::Turns { strict } if !self.is_safe(state, offer, finish, strict)) {
                    continue;
                }
                let worth = self.worth(offer, values, finish);
                let gain = if aim == Aim::Finish { worth.minus(best) } else { best.minus(&worth) };
                if gain.abs() <= best.times(&noise) {
                    unresolved = unresolved.max(gain.over(best).to_f64().max(0.0) + min_doubt);
                } else if gain > N::of(0.0) {
                    (*chosen, *best) = (choice, worth);
                }
            }
            (*chosen != current, unresolved)
        };
        let choices = choices.par_iter_mut().zip(worths).enumerate().with_min_len(STATES_PER_TASK).map(choose);
        choices.reduce(|| (false, 0.0), |a, b| (a.0 || b.0, a.1.max(b.1)))
    }

    /// Changes `choices` to the earliest tied ones that still attain the best values, and gives their own values.
    /// `None` if not even `choices` as they are do.
    fn break_ties(
        &self,
        choices: &mut Vec<u32>,
        best: PlaceValues<N>,
        strict: bool,
    ) -> Result<Option<PlaceValues<N>>, AnalysisError> {
        // The shares that count as a tie, from the widest down to having no ties at all.
        for tie in [Some(N::of(TIE)), Some(N::rounding().scaled(NOISE)), None] {
            let mut earliest = choices.clone();
            for (state, tie) in self.states().zip(tie.iter().cycle()) {
                let limit = best.turns[state.index()].plus(&best.turns[state.index()].times(tie));
                let is_tied = |&choice: &u32| {
                    let offer = self.game.table().offers(state).at(choice as usize);
                    self.is_safe(state, offer, &best.finish, strict)
                        && self.worth(offer, &best.turns, &best.finish) < limit
                };
                let chosen = &mut earliest[state.index()];
                *chosen = (0..*chosen).find(is_tied).unwrap_or(*chosen);
            }
            let is_unchanged = earliest == *choices;
            if is_unchanged && self.reachability.is_safe_everywhere {
                return Ok(Some(best));
            }
            let values = PlaceValues::<N>::new(&self.chain(&earliest), &self.solver)?;
            let attains = |place: usize| {
                values.finish[place] >= best.finish[place].scaled(1.0 - TIE)
                    && (is_unchanged || values.mean(place) <= best.mean(place).scaled(1.0 + TIE))
            };
            if self.states().all(|state| attains(state.index())) {
                *choices = earliest;
                return Ok(Some(values));
            }
            if is_unchanged {
                break;
            }
        }
        Ok(None)
    }
}
