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
mod scenario;
mod tally;
mod vector;

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use dicerace_core::play::{DEFAULT_MAX_TURNS, Generator, Race};
use dicerace_core::rules::{Cancelled, Status, Watch};
pub use drama::Drama;
pub use estimate::Estimate;
pub use sample::Sample;

use self::drama::DramaSampler;
use self::independent::IndependentSampler;
use self::lone::LoneSampler;
use self::plain::PlainSampler;
use self::scenario::Scenario;
use self::tally::Tally;
use self::vector::VectorSampler;
use crate::analysis::{AnalysisError, Options};

/// Batches begin small, so that slow games soon have something to show, and double every few until they reach this.
const FULL_BATCH: u64 = 1 << 16;
const BATCHES_OF_A_SIZE: u64 = 4;

/// How many games to sample, and how.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    games: u64,
    seed: u64,
    max_turns: u64,
    memory: u64,
    threads: Option<NonZero<usize>>,
    drama: bool,
}

impl Sampling {
    /// This many games with seed 0, on every core, each given up after a million turns.
    pub fn new(games: u64) -> Self {
        Self {
            games,
            seed: 0,
            max_turns: DEFAULT_MAX_TURNS,
            memory: Options::DEFAULT_MEMORY,
            threads: None,
            drama: false,
        }
    }

    /// Within one version, a seed gives the same sample on any machine and number of threads.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives a game up if nobody has won it in this many turns.
    #[must_use]
    pub fn max_turns(self, max_turns: u64) -> Self {
        Self { max_turns, ..self }
    }

    /// The bytes that working out `duel` may use; 2 GiB unless told otherwise.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The threads to use; 0 for one on each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZero::new(threads), ..self }
    }

    /// Follows the lead in every game as well, which needs two seats or more and is slower.
    #[must_use]
    pub fn drama(self, drama: bool) -> Self {
        Self { drama, ..self }
    }

    /// The number of games in a batch; 0 past the last.
    fn batch_size(&self, batch: u64) -> u64 {
        let doublings = (batch / BATCHES_OF_A_SIZE).min(FULL_BATCH.ilog2().into());
        let size = 1 << doublings;
        let before = BATCHES_OF_A_SIZE * (size - 1) + (batch - doublings * BATCHES_OF_A_SIZE).saturating_mul(size);
        self.games.saturating_sub(before).min(size)
    }

    fn batch_generator(&self, batch: u64) -> Generator {
        Generator::new(Generator::new(self.seed).bits() ^ batch.wrapping_mul(0xd6e8_feb8_6659_fd93))
    }
}

/// A way of playing games, each from the scenario's opening to its end.
trait Sampler: Sync {
    fn play(
        &self,
        games: u64,
        generator: &mut Generator,
        tally: &mut Tally,
        watch: &dyn Watch,
    ) -> Result<(), Cancelled>;
}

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
    if matches!(race.status(), Status::Won(_)) {
        return Err(AnalysisError::ALREADY_WON);
    }
    if sampling.drama && race.seats().len() == 1 {
        return Err(AnalysisError::Unsuitable("drama is about the lead, so it needs two players or more"));
    }
    let scenario = Scenario::new(race, sampling, watch)?;
    let tally = if scenario.is_hopeless(&scenario.opening) {
        Tally::hopeless(&scenario, sampling.games)
    } else if sampling.drama {
        let sampler = DramaSampler { scenario: &scenario, plain: &PlainSampler::new(&scenario) };
        play_batches(&sampler, &scenario, sampling, watch)
    } else {
        with_fastest_sampler(&scenario, |sampler| play_batches(sampler, &scenario, sampling, watch))
    };
    Ok(Sample::new(tally, sampling))
}

/// A few games, which show how long the game is. The seed is always the same, so figures change only when it does.
pub fn trial_sample(race: &Race, drama: bool, watch: &dyn Watch) -> Result<Sample, AnalysisError> {
    simulate(race, &Sampling::new(16).threads(1).memory(0).drama(drama), watch)
}

/// As many games as take a moment on one thread, going by a [`trial_sample`].
pub fn quick_sample(race: &Race, drama: bool, watch: &dyn Watch) -> Result<Sample, AnalysisError> {
    const MOST_GAMES: u64 = 20_000;
    const TURN_BUDGET: f64 = 2e7;
    let trial = trial_sample(race, drama, watch)?;
    let turns_a_game = if trial.cut_off() > 0 { trial.max_turns() as f64 } else { trial.mean().unwrap_or(1.0) };
    let games = ((TURN_BUDGET / turns_a_game) as u64).min(MOST_GAMES).max(trial.games());
    simulate(race, &Sampling::new(games).threads(1).memory(0).drama(drama), watch)
}

fn with_fastest_sampler<T>(scenario: &Scenario<'_>, run: impl FnOnce(&dyn Sampler) -> T) -> T {
    let plain = PlainSampler::new(scenario);
    if scenario.profile.has_duels() {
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

fn play_batches(sampler: &dyn Sampler, scenario: &Scenario<'_>, sampling: &Sampling, watch: &dyn Watch) -> Tally {
    let (next_batch, played) = (AtomicU64::new(0), AtomicU64::new(0));
    let work = || {
        let mut tally = Tally::new(scenario);
        loop {
            let batch = next_batch.fetch_add(1, Ordering::Relaxed);
            let games = sampling.batch_size(batch);
            // Part of a batch would be its shorter games, so it is dropped whole.
            let mut part = Tally::new(scenario);
            if games == 0 || sampler.play(games, &mut sampling.batch_generator(batch), &mut part, watch).is_err() {
                return tally;
            }
            tally.merge(part);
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
