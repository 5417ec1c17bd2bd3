//! The sampler for any game: one move at a time, by what the position needs.

use dicerace_core::play::Generator;
use dicerace_core::rules::{Cancelled, Distribution, Offers, Outcome, Position, PositionNeed, Standings};

use super::drama::leader;
use super::sampler::{Batch, Sampler};
use super::scenario::Scenario;

const MOVES_BETWEEN_CHECKS: u64 = 64;
const MOVES_BETWEEN_WATCHES: u64 = 1 << 20;

/// From a number below a choice's total weight to the place of an outcome.
enum Lookup {
    Listed(Vec<u32>),
    /// The running total after each outcome.
    Searched(Vec<u64>),
}

impl Lookup {
    fn new(distribution: &Distribution) -> Self {
        let weights = distribution.weights.iter().copied();
        // Chance inside moves can make a great many distributions.
        if distribution.total <= 1 << 12 && distribution.id < 1 << 10 {
            return Self::Listed(
                (0..).zip(weights).flat_map(|(place, weight)| std::iter::repeat_n(place, weight as usize)).collect(),
            );
        }
        let running = weights.scan(0, |total, weight| {
            *total += weight;
            Some(*total)
        });
        Self::Searched(running.collect())
    }

    #[inline(always)]
    fn draw(&self, generator: &mut Generator) -> usize {
        match self {
            Self::Listed(places) => places[generator.below(places.len() as u64) as usize] as usize,
            Self::Searched(totals) => {
                let draw = generator.below(totals[totals.len() - 1]);
                totals.partition_point(|&total| total <= draw)
            }
        }
    }
}

pub(super) struct PlainSampler<'a> {
    scenario: &'a Scenario<'a>,
    /// By distribution.
    lookups: Vec<Lookup>,
}

impl<'a> PlainSampler<'a> {
    pub fn new(scenario: &'a Scenario<'a>) -> Self {
        Self { scenario, lookups: scenario.game.offer_table().distributions().map(Lookup::new).collect() }
    }

    #[inline(always)]
    fn draw(&self, position: &Position, offers: Offers<'_>, generator: &mut Generator) -> Outcome {
        let taken = self.scenario.profile.taken(self.scenario.game, position, offers);
        let drawn = if taken.len() > 1 { generator.below(taken.len() as u64) as usize } else { 0 };
        let offer = taken.at(taken.places().start + drawn);
        loop {
            let outcome = offer.outcome(self.lookups[offer.distribution.id].draw(generator));
            // A card is drawn as from a whole deck, and again if that copy of it is gone.
            let cards = position.copies_left(self.scenario.game, outcome);
            if cards.is_none_or(|(left, copies)| generator.below(copies) < left) {
                return outcome;
            }
        }
    }

    /// Plays a game to its end from `position`, where `turns` have already gone by, and tells who won. `after_turn` sees
    /// the position after each turn but the last of a won game.
    #[inline]
    pub fn play_on(
        &self,
        position: &mut Position,
        mut turns: u64,
        batch: &mut Batch<'_>,
        mut after_turn: impl FnMut(&Position),
    ) -> Result<Option<Standings>, Cancelled> {
        let scenario = self.scenario;
        for moves in 1.. {
            let offers = match position.needs(scenario.game) {
                PositionNeed::Choice(offers) => Some(offers),
                PositionNeed::Pass(_) => None,
                PositionNeed::Nothing(standings) => {
                    batch.tally.share_win(standings, turns);
                    return Ok(Some(standings));
                }
            };
            let is_too_long = turns >= scenario.max_turns || moves > scenario.max_moves;
            if is_too_long || moves % MOVES_BETWEEN_CHECKS == 0 && scenario.is_hopeless(position) {
                break;
            }
            if moves % MOVES_BETWEEN_WATCHES == 0 {
                batch.check_cancelled()?;
            }
            // Two calls, so that each is compiled for its own case.
            let advance = match offers {
                Some(offers) => {
                    position.advance(scenario.game, Some(self.draw(position, offers, &mut batch.generator)))
                }
                None => position.advance(scenario.game, None),
            };
            turns += u64::from(advance.turn_over);
            if advance.turn_over && !advance.won {
                after_turn(position);
            }
        }
        batch.tally.give_up(scenario.is_hopeless(position));
        Ok(None)
    }
}

impl Sampler for PlainSampler<'_> {
    fn play(&self, games: u64, batch: &mut Batch<'_>) -> Result<(), Cancelled> {
        let Scenario { game, opening, .. } = self.scenario;
        let (mut position, mut leaders) = (opening.clone(), Vec::new());
        for _ in 0..games {
            batch.check_cancelled()?;
            position.copy_from(opening);
            if !self.scenario.wants_drama {
                self.play_on(&mut position, 0, batch, |_| {})?;
                continue;
            }
            leaders.clear();
            let after_turn = |position: &Position| {
                leaders.extend((position.mover == opening.mover).then(|| leader(game, position)));
            };
            if let Some(standings) = self.play_on(&mut position, 0, batch, after_turn)? {
                batch.tally.drama.add(game, &leaders, &position, standings);
            }
        }
        Ok(())
    }
}
