//! Running the method that a race needs, and putting its results together.

mod choice;
mod dense;
mod independent;
mod job;
mod single;

use dicerace_core::play::Race;
use dicerace_core::rules::Watch;

use self::choice::JointSolver;
use self::job::AnalysisJob;
use super::duel::{Odds, Purpose};
use super::error::{AnalysisError, optional};
use super::fastest::Fastest;
use super::joint::JointGame;
use super::options::Options;
use super::profile::Profile;
use super::result::{Analysis, Method, Turns};

const TOO_LONG: AnalysisError =
    AnalysisError::TooHard("this game is too long to follow turn by turn for several players");
const NO_STRATEGY: &str = "Best play could not be found accurately, so it is left out.";
const ONLY_ODDS: &str =
    "Listing the positions would take too much memory, so all but the chances and the mean length is left out.";

/// Solves a race from where it stands, with each seat playing by its strategy.
///
/// ```
/// use dicerace::{Game, Options, Race, Setup, Unwatched, analyze};
///
/// let race = Race::new(Game::built_in("shots-and-lattes").unwrap(), &Setup::new())?;
/// let analysis = analyze(&race, &Options::new(), &Unwatched)?;
/// assert!((analysis.wins()[0] - 0.561_935_870).abs() < 1e-9);
/// assert_eq!(analysis.turns().unwrap().median(), Some(17));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the race is already won, or cannot be solved within the memory allowed or to the accuracy promised.
pub fn analyze(race: &Race, options: &Options, watch: &dyn Watch) -> Result<Analysis, AnalysisError> {
    let (game, seats) = (race.game(), race.seats().len());
    if race.status().standings().is_some() {
        return Err(AnalysisError::ALREADY_WON);
    }
    if options.exact && seats > 1 {
        return Err(AnalysisError::Unsuitable("exact fractions are for one player only"));
    }
    let purpose = if options.brief { Purpose::BriefAnalysis } else { Purpose::FullAnalysis };
    let mut profile = Profile::new(race, purpose, options.memory, watch)?;
    let job = AnalysisJob { race, profile: &profile, options: *options, watch };
    let mut analysis = match profile.odds() {
        Some(odds) => job.with_odds(odds)?,
        None if profile.has_duels() && !options.brief => job.with_departures()?,
        None => job.solve()?,
    };
    settle_certainty(&mut analysis.wins, analysis.finish_chance);
    if let (Some(turns), Some(fastest), false) = (&mut analysis.turns, &profile.fastest, profile.has_duels()) {
        turns.error += turns.mean * fastest.doubt;
    }
    if !options.brief && !game.has_several_tokens() {
        if seats > 1 && !game.needs_positions() && !profile.policy(race.mover()).needs_positions() {
            analysis.alone = job.alone()?.map(Box::new);
        }
        analysis.fastest = optional(profile.fastest.take().map_or_else(|| Fastest::find(game, watch), Ok))?;
        analysis.notes.extend(analysis.fastest.is_none().then_some(NO_STRATEGY));
    }
    Ok(analysis)
}

/// Corrects rounding near 1: the only seat that can win gets all of `finish`, and one with a rival stays below 1.
fn settle_certainty(wins: &mut [f64], finish: f64) {
    let can_win = wins.iter().filter(|&&chance| chance > 0.0).count();
    for chance in wins.iter_mut().filter(|chance| **chance > 0.0) {
        *chance = if can_win == 1 { finish } else { chance.min(1f64.next_down()) };
    }
}

impl AnalysisJob<'_> {
    /// Only following a game turn by turn shows whether it ends soon enough. One that does not goes to a slower solver.
    fn solve(&self) -> Result<Analysis, AnalysisError> {
        match self.method() {
            Method::Solo => self.solo(),
            Method::Joint => self.joint(),
            Method::Independent => match self.independent()?.map_or_else(|| self.joint(), Ok) {
                Err(AnalysisError::TooLarge { .. }) => Err(TOO_LONG),
                other => other,
            },
        }
    }

    fn joint(&self) -> Result<Analysis, AnalysisError> {
        let joint = JointGame::new(self.race.game(), self.profile, self.race.position());
        match self.joint_solver(&joint)? {
            JointSolver::Dense(dense) => self.dense(dense)?.map_or_else(|| self.listed(&joint), Ok),
            JointSolver::List(dense_bytes) => self.listed(&joint).map_err(|mut error| {
                // A refusal names the least memory that would do for either solver.
                if let (AnalysisError::TooLarge { bytes, .. }, Some(dense_bytes)) = (&mut error, dense_bytes) {
                    *bytes = bytes.min(dense_bytes);
                }
                error
            }),
        }
    }

    /// A game whose brief analysis came with perfect play. A full one needs the list of positions as well.
    fn with_odds(&self, odds: Odds) -> Result<Analysis, AnalysisError> {
        let mut analysis = self.blank(Method::Joint, 1.0, self.by_seat(vec![odds.mover_wins, 1.0 - odds.mover_wins]));
        analysis.positions = Some(odds.positions);
        analysis.turns = Some(Turns { mean: odds.turns, error: odds.turns_error, shape: None });
        if !self.options.brief {
            match self.joint() {
                Err(AnalysisError::TooLarge { .. }) => analysis.notes.push(ONLY_ODDS),
                full => return full,
            }
        }
        Ok(analysis)
    }

    /// A game with `duel` seats, and what they gain over `fastest`.
    fn with_departures(&self) -> Result<Analysis, AnalysisError> {
        // The comparisons run beside the analysis, so they get a share of its memory.
        let options = self.options.brief(true).memory(self.options.memory / 4);
        let departures = || {
            let Some(mut departures) = self.profile.departures(self.race.game()) else { return Ok(None) };
            for seat in self.race.seats().filter(|_| departures.greatest.is_some()) {
                let Some(profile) = self.profile.without_duel_of(seat) else { continue };
                let compared = optional(AnalysisJob { profile: &profile, options, ..*self }.solve())?;
                departures.as_fastest.extend(compared.map(|other| (seat, other.wins[seat.index()])));
            }
            Ok::<_, AnalysisError>(Some(departures))
        };
        let (analysis, departures) = rayon::join(|| self.joint(), departures);
        Ok(Analysis { departures: departures?, ..analysis? })
    }
}
