//! Picking the method that a race needs, and putting its results together.

mod independent;
mod joint;
mod single;

use std::sync::Arc;

use dicerace_core::play::Race;
use dicerace_core::rules::{Move, Seat, Status, Watch};

use super::chain::Chain;
use super::error::AnalysisError;
use super::fastest::Fastest;
use super::flow::ExtraMoves;
use super::linear::{Budget, Factors};
use super::lone::lone_place;
use super::profile::Profile;
use super::result::{Analysis, Method, SeatMove};

const TOO_LONG: AnalysisError =
    AnalysisError::TooHard("this game is too long to follow turn by turn for several players");
const NO_STRATEGY: &str = "Best play could not be found accurately, so it is left out.";

/// How much to compute.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    brief: bool,
    exact: bool,
    memory: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { brief: false, exact: false, memory: Self::DEFAULT_MEMORY }
    }
}

impl Options {
    pub(crate) const DEFAULT_MEMORY: u64 = 2 << 30;

    /// Everything but exact fractions, within 2 GiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only the chances of winning, and the mean length with its error.
    #[must_use]
    pub fn brief(self, brief: bool) -> Self {
        Self { brief, ..self }
    }

    /// Exact fractions as well, which needs a race of one seat.
    #[must_use]
    pub fn exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// The bytes that the joint game of tokens that affect each other may use.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }
}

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
    if matches!(race.status(), Status::Won(_)) {
        return Err(AnalysisError::ALREADY_WON);
    }
    if options.exact && seats > 1 {
        return Err(AnalysisError::Unsuitable("exact fractions are for one player only"));
    }
    let mut profile = Profile::new(race, options.memory, watch)?;
    let job = Job { race, options: *options, watch };
    let mut analysis = match seats {
        1 => job.solo(&profile)?,
        _ if profile.has_duels() && !options.brief => job.with_departures(&profile)?,
        _ => job.several(&profile)?,
    };
    settle_certainty(&mut analysis.wins, analysis.finish_chance);
    if let Some((turns, fastest)) =
        analysis.turns.as_mut().zip(profile.fastest.as_ref()).filter(|_| !profile.has_duels())
    {
        turns.error += turns.mean * fastest.doubt;
    }
    if !options.brief {
        if seats > 1 {
            analysis.alone = optional(Job { options: options.brief(true), ..job }.solo(&profile))?.map(Box::new);
        }
        analysis.fastest = optional(profile.fastest.take().map_or_else(|| Fastest::find(game, watch), Ok))?;
        analysis.notes.extend(analysis.fastest.is_none().then_some(NO_STRATEGY));
    }
    Ok(analysis)
}

/// Undoes what rounding does at the top: the only seat that can win has all of `finish`, and one with a rival has not.
fn settle_certainty(wins: &mut [f64], finish: f64) {
    let can_win = wins.iter().filter(|&&chance| chance > 0.0).count();
    for chance in wins.iter_mut().filter(|chance| **chance > 0.0) {
        *chance = if can_win == 1 { finish } else { chance.min(1f64.next_down()) };
    }
}

/// A part that the analysis can do without.
pub fn optional<T>(result: Result<T, impl Into<AnalysisError>>) -> Result<Option<T>, AnalysisError> {
    match result.map_err(Into::into) {
        Err(AnalysisError::Cancelled) => Err(AnalysisError::Cancelled),
        other => Ok(other.ok()),
    }
}

#[derive(Clone, Copy)]
struct Job<'a> {
    race: &'a Race,
    options: Options,
    watch: &'a dyn Watch,
}

/// Where a token's chain begins, and the turns that it must miss first.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Start {
    place: u32,
    delay: u32,
}

impl Job<'_> {
    fn several(&self, profile: &Profile) -> Result<Analysis, AnalysisError> {
        if self.race.game().tokens_interact() || profile.has_duels() {
            return self.joint(profile);
        }
        match self.independent(profile)? {
            Some(analysis) => Ok(analysis),
            // A game too long to follow turn by turn may still have few enough positions.
            None => self.joint(profile).map_err(|error| match error {
                AnalysisError::TooLarge { .. } => TOO_LONG,
                other => other,
            }),
        }
    }

    /// A game with `duel` seats, and what they gain over `fastest`.
    fn with_departures(&self, profile: &Profile) -> Result<Analysis, AnalysisError> {
        // The comparisons run beside the analysis, so they get a share of its memory.
        let aside = Job { options: self.options.brief(true).memory(self.options.memory / 4), ..*self };
        let departures = || {
            let Some(mut departures) = profile.departures(self.race.game()) else { return Ok(None) };
            for seat in self.race.seats().filter(|_| departures.greatest.is_some()) {
                let compared = profile.without_duel_of(seat).map(|profile| optional(aside.several(&profile)));
                departures
                    .as_fastest
                    .extend(compared.transpose()?.flatten().map(|other| (seat, other.wins[seat.index()])));
            }
            Ok::<_, AnalysisError>(Some(departures))
        };
        let (analysis, departures) = rayon::join(|| self.joint(profile), departures);
        Ok(Analysis { departures: departures?, ..analysis? })
    }

    fn blank(&self, method: Method, finish_chance: f64, wins: Vec<f64>) -> Analysis {
        let (game, is_brief) = (Arc::clone(self.race.game()), self.options.brief);
        Analysis {
            game,
            opening: self.race.position().tokens.iter().map(|token| token.state).collect(),
            is_brief,
            method,
            positions: None,
            finish_chance,
            wins,
            turns: None,
            alone: None,
            fastest: None,
            departures: None,
            counts: None,
            exact: None,
            notes: Vec::new(),
        }
    }

    /// Values that are counted on from the mover, in seat order.
    fn by_seat(&self, mut from_mover: Vec<f64>) -> Vec<f64> {
        from_mover.rotate_right(self.race.mover().index());
        from_mover
    }

    /// A move of the shortest game, which is made once this many turns have gone by.
    fn seat_move(&self, turns_before: u64, moved: Move) -> SeatMove {
        let seat = self.race.position().seat_after((turns_before % self.race.seats().len() as u64) as usize);
        SeatMove { seat, action: self.race.game().action(moved.action()).name().to_owned(), moved }
    }

    /// Where a seat's token begins in its own chain.
    fn lone_start(&self, seat: Seat) -> Start {
        let token = self.race.position()[seat];
        Start { place: lone_place(self.race.game(), token.next()) as u32, delay: token.skip }
    }

    /// `None` if settling them would cost too much.
    fn extra_moves(&self, chain: &Chain) -> Result<Option<ExtraMoves>, AnalysisError> {
        if !chain.has_extra_moves() {
            return Ok(Some(ExtraMoves::Never));
        }
        let factors = Factors::new(&chain.within_turn(), Budget::sparse(chain.edge_count()), self.watch);
        optional(factors.map(ExtraMoves::Settled))
    }
}
