//! Sampling a game by playing it many times.
//!
//! Games are played in numbered batches, each with its own stream, and only whole numbers are added up.
//! So the result depends on the seed alone, and not on which thread took which batch.

mod drama;
mod estimate;
mod independent;
mod lone;
mod plain;
mod sample;
mod sampler;
mod sampling;
mod scenario;
mod tally;
mod vector;

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use dicerace_core::play::Race;
use dicerace_core::rules::Watch;
pub use drama::Drama;
pub use estimate::Estimate;
pub use sample::Sample;
pub use sampling::Sampling;

use self::independent::IndependentSampler;
use self::lone::LoneSampler;
use self::plain::PlainSampler;
use self::sampler::{Batch, Sampler};
use self::scenario::Scenario;
use self::tally::GameTally;
use self::vector::VectorSampler;
use crate::analysis::AnalysisError;

/// Plays a race many times from where it stands, with each seat following its strategy.
///
/// If `watch` cancels, the games played so far are returned.
///
/// ```
/// use dicerace::{Game, Race, Sampling, Setup, Unwatched, simulate};
///
/// let race = Race::new(Game::built_in("goose").unwrap(), &Setup::new().seats(6))?;
/// let sample = simulate(&race, &Sampling::new(10_000).seed(1), &Unwatched)?;
/// assert_eq!((sample.games(), sample.unfinished()), (10_000, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the race is already won, or a seat's strategy cannot be worked out.
pub fn simulate(race: &Race, sampling: &Sampling, watch: &dyn Watch) -> Result<Sample, AnalysisError> {
    if race.status().standings().is_some() {
        return Err(AnalysisError::ALREADY_WON);
    }
    if sampling.drama && race.seats().len() == 1 {
        return Err(AnalysisError::Unsuitable("drama is about the lead, so it needs two players or more"));
    }
    let scenario = Scenario::new(race, sampling, watch)?;
    let tally = if scenario.is_hopeless(&scenario.opening) {
        let mut tally = GameTally::new(&scenario);
        tally.no_winner = sampling.games;
        tally
    } else {
        with_fastest_sampler(&scenario, |sampler| play_batches(sampler, &scenario, sampling, watch))
    };
    let (finishes_round, guesses_fastest) = (race.game().board().finishes_round(), scenario.profile.guesses_fastest);
    Ok(Sample { tally, sampling: *sampling, finishes_round, guesses_fastest })
}

/// A few games, which show how long the game is. The seed is always the same, so figures change only when it does.
pub fn trial_sample(race: &Race, drama: bool, watch: &dyn Watch) -> Result<Sample, AnalysisError> {
    simulate(race, &Sampling::new(16).threads(1).memory(0).drama(drama), watch)
}

/// As many games as take a moment on one thread, going by a [`trial_sample`].
pub fn quick_sample(race: &Race, drama: bool, watch: &dyn Watch) -> Result<Sample, AnalysisError> {
    const MAX_GAMES: u64 = 20_000;
    const TURN_BUDGET: f64 = 2e7;
    let trial = trial_sample(race, drama, watch)?;
    let turns_per_game = if trial.cut_off() > 0 { trial.max_turns() as f64 } else { trial.mean().unwrap_or(1.0) };
    // A turn among several tokens takes some ten times as long.
    let turns = if race.game().has_several_tokens() { TURN_BUDGET / 10.0 } else { TURN_BUDGET };
    let games = ((turns / turns_per_game) as u64).min(MAX_GAMES).max(trial.games());
    simulate(race, &Sampling::new(games).threads(1).memory(0).drama(drama), watch)
}

fn with_fastest_sampler<T>(scenario: &Scenario<'_>, run: impl FnOnce(&dyn Sampler) -> T) -> T {
    let plain = PlainSampler::new(scenario);
    let can_tie = scenario.game.board().finishes_round() && scenario.seats() > 1;
    if scenario.wants_drama || scenario.game.needs_positions() || scenario.profile.needs_positions() || can_tie {
        return run(&plain);
    }
    if let Some(lone) = LoneSampler::new(scenario, &plain) {
        return run(&lone);
    }
    if let Some(vector) = VectorSampler::new(scenario) {
        return run(&vector);
    }
    if let Some(alone) = IndependentSampler::one_token(scenario)
        && let Some(lone) = LoneSampler::new(&alone, &PlainSampler::new(&alone))
    {
        return run(&IndependentSampler { scenario, alone: (&alone, &lone) });
    }
    run(&plain)
}

fn play_batches(sampler: &dyn Sampler, scenario: &Scenario<'_>, sampling: &Sampling, watch: &dyn Watch) -> GameTally {
    let (next_batch, played) = (AtomicU64::new(0), AtomicU64::new(0));
    let work = || {
        let mut tally = GameTally::new(scenario);
        loop {
            let batch = next_batch.fetch_add(1, Ordering::Relaxed);
            let games = sampling.batch_size(batch);
            // A cancelled batch has finished only its shorter games, so none of it is counted.
            let mut part = Batch { generator: sampling.batch_generator(batch), tally: GameTally::new(scenario), watch };
            if games == 0 || sampler.play(games, &mut part).is_err() {
                return tally;
            }
            tally.merge(part.tally);
            let share = (played.fetch_add(games, Ordering::Relaxed) + games) as f64 / sampling.games as f64;
            if watch.check("Playing games", Some(share)).is_err() {
                return tally;
            }
        }
    };
    let threads = sampling.threads.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    thread::scope(|scope| {
        // A thread that cannot be started only leaves more batches for the others.
        let others: Vec<_> =
            (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut tally = work();
        for other in others {
            tally.merge(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        tally
    })
}

#[cfg(test)]
mod tests;
