//! Nearly always the best choices on a long board, for far less than a round of policy iteration costs.
//!
//! Sweeps of value iteration run from the goal down, so a move forward meets values of the same sweep. A short move back
//! is taken to meet a value that rises as much as the state's own. Only differences between neighbours decide a choice,
//! and those settle in a few sweeps. The result is only a first guess for policy iteration.

use dicerace_core::rules::{Cancelled, Game, Offer, Watch};

use super::reachability::Reachability;
use crate::analysis::lone::lone_place;

/// On a shorter board, a round of policy iteration is fast enough.
const MIN_SQUARES: usize = 1 << 12;
const MAX_SWEEPS: usize = 8;
const SHORT_MOVE: usize = 64;

/// By state, the choice where a finish is sure. `None` unless the states are the squares of a long board, and settle.
pub(super) fn estimate_choices(
    game: &Game,
    reachability: &Reachability,
    watch: &dyn Watch,
) -> Result<Option<Vec<u32>>, Cancelled> {
    if !game.states_are_squares() || game.state_count() < MIN_SQUARES {
        return Ok(None);
    }
    let (mut choices, mut turns) = (vec![0; game.state_count()], vec![0.0; game.state_count() + 2]);
    let mut gains = Vec::new();
    for _ in 0..MAX_SWEEPS {
        watch.check("Finding the best play", None)?;
        let mut is_settled = true;
        for state in game.states().rev().filter(|state| reachability.is_sure[state.index()]) {
            let here = state.index();
            gains.clear();
            for (choice, offer) in (0..).zip(game.table().offers(state)) {
                if reachability.keeps_certainty(game, state, offer) {
                    gains.push((choice, Gain::of(game, offer, here, &turns)));
                }
            }
            let rise = gains.iter().filter_map(|(_, gain)| gain.own_rise()).reduce(f64::min).unwrap_or(0.0);
            let rises = gains.iter().map(|(choice, gain)| (*choice, gain.with(rise)));
            let best = rises.reduce(|best, next| if next.1 < best.1 { next } else { best });
            let Some((choice, rise)) = best.filter(|(_, rise)| rise.is_finite()) else { return Ok(None) };
            is_settled &= choices[here] == choice;
            choices[here] = choice;
            turns[here] += rise;
        }
        if is_settled {
            return Ok(Some(choices));
        }
    }
    Ok(None)
}

/// What a choice would add to a state's turns, before dividing by the `total` weight.
struct Gain {
    sum: f64,
    /// The weight of its short moves back.
    back: f64,
    total: f64,
}

impl Gain {
    #[inline]
    fn of(game: &Game, offer: Offer<'_>, here: usize, turns: &[f64]) -> Self {
        let (mut sum, mut back) = (0.0, 0);
        for (weight, outcome) in offer.outcomes() {
            let place = lone_place(game, outcome.next);
            sum += weight as i64 as f64 * (turns[place] + f64::from(outcome.turns()) - turns[here]);
            back += u64::from(here.wrapping_sub(place) <= SHORT_MOVE) * weight;
        }
        Self { sum, back: back as i64 as f64, total: offer.distribution.total as i64 as f64 }
    }

    /// The state's rise, where its neighbours below rise by this much.
    fn with(&self, rise: f64) -> f64 {
        (self.sum + self.back * rise) / self.total
    }

    /// The rise that is the same for the state and for them, if the choice ever leads elsewhere.
    fn own_rise(&self) -> Option<f64> {
        (self.back < self.total).then(|| self.sum / (self.total - self.back))
    }
}
