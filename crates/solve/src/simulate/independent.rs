//! The sampler for a few tokens that play alike and never meet: each runs alone, and the first home wins.

use dicerace_core::rules::Cancelled;

use super::sampler::{Batch, Sampler};
use super::scenario::Scenario;
use super::tally::GameTally;

/// Every token runs to its own end, which wastes more as there are more of them.
const MAX_SEATS: usize = 8;

/// How one token's run ends. A lesser value beats a greater one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TokenResult {
    Home { turns: u64 },
    CutOff,
    Hopeless,
}

pub(super) struct IndependentSampler<'a> {
    pub scenario: &'a Scenario<'a>,
    /// The scenario of one token, and its sampler.
    pub alone: (&'a Scenario<'a>, &'a dyn Sampler),
}

impl IndependentSampler<'_> {
    /// The scenario of one of the tokens, if they suit this sampler.
    pub fn one_token<'a>(scenario: &Scenario<'a>) -> Option<Scenario<'a>> {
        let tokens = &scenario.opening.tokens;
        let are_alike = scenario.profile.policies.len() == 1 && tokens.iter().all(|token| *token == tokens[0]);
        (are_alike && (2..=MAX_SEATS).contains(&tokens.len()) && !scenario.game.tokens_interact())
            .then(|| scenario.alone())
    }
}

impl Sampler for IndependentSampler<'_> {
    fn play(&self, games: u64, batch: &mut Batch<'_>) -> Result<(), Cancelled> {
        let (seats, (alone, sampler)) = (self.scenario.seats(), self.alone);
        let whole_games = std::mem::replace(&mut batch.tally, GameTally::new(alone));
        sampler.play(games * seats as u64, batch)?;
        let (lone, Batch { generator, tally, .. }) = (std::mem::replace(&mut batch.tally, whole_games), batch);

        let counts = lone.lengths().map(|(turns, count)| (TokenResult::Home { turns }, count));
        let counts = counts.chain([(TokenResult::CutOff, lone.cut_off), (TokenResult::Hopeless, lone.no_winner)]);
        let mut runs: Vec<TokenResult> =
            counts.flat_map(|(run, count)| std::iter::repeat_n(run, count as usize)).collect();
        // The tally has sorted the runs, and a shuffle makes them independent again.
        for last in (1..runs.len()).rev() {
            runs.swap(last, generator.below(last as u64 + 1) as usize);
        }
        for game in runs.chunks_exact(seats) {
            match game.iter().zip(0..).min() {
                Some((TokenResult::Home { turns }, place)) => {
                    tally.win(self.scenario.opening.seat_after(place), (turns - 1) * seats as u64 + place as u64 + 1);
                }
                best => tally.give_up(!matches!(best, Some((TokenResult::CutOff, _)))),
            }
        }
        Ok(())
    }
}
