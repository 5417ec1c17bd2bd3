//! A designer's first questions, answered as far as that is cheap.

use std::sync::Arc;

use dicerace_core::play::{Player, Race, Setup};
use dicerace_core::rules::{Quiet, Square, Watch};
use dicerace_solve::analysis::{Analysis, AnalysisError, Impact, Options, analyze, impact, optional};
use dicerace_solve::simulate::{Drama, quick_sample};

/// What one question's solves may add up to, as [`solving_cost`] counts: a second or so.
const BUDGET: f64 = 2e6;
const HEAD_STARTS_TRIED: usize = 12;

/// Each is `None` where it does not apply or would cost too much.
#[derive(Debug)]
pub struct Questions {
    pub impact: Option<Impact>,
    pub drama: Option<Drama>,
    pub head_start: Option<HeadStart>,
}

/// Starting squares that make a game more even, and each seat's chance from there.
#[derive(Debug)]
pub struct HeadStart {
    pub squares: Vec<Square>,
    pub wins: Vec<f64>,
}

impl Questions {
    /// `known` is the impact, if it has been found already.
    pub fn answer(
        race: &Race,
        analysis: &Analysis,
        known: Option<Impact>,
        options: &Options,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let (game, rivals, options) = (race.game(), race.seats().len() - 1, options.brief(true).exact(false));
        let affords =
            |solves: usize| analysis.turns().is_some() && solves as f64 * solving_cost(race, analysis) <= BUDGET;
        let is_fresh = race.turns() == 0
            && race.seats().flat_map(|seat| race.squares(seat)).all(|square| square == game.board().start());
        let impact = match known {
            None if affords(game.parts().count().max(game.board().size() as usize / 20)) => {
                optional(impact(race, &options, watch))?
            }
            known => known,
        };
        let drama = if affords(0) { Self::sampled(race, watch)?.drama } else { None };
        let head_start = (rivals > 0 && is_fresh && affords(rivals * HEAD_STARTS_TRIED))
            .then(|| HeadStart::find(race, analysis, &options, watch));
        Ok(Self { impact, drama, head_start: head_start.transpose()?.flatten() })
    }

    /// Only what needs no solving.
    pub fn sampled(race: &Race, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let drama = optional(quick_sample(race, true, watch))?.and_then(|sample| sample.drama().copied());
        Ok(Self { impact: None, drama: drama.filter(|drama| drama.games() > 0), head_start: None })
    }
}

/// Roughly the steps of one brief analysis.
pub(super) fn solving_cost(race: &Race, analysis: &Analysis) -> f64 {
    let size = race.game().table().len().max(analysis.positions().unwrap_or(0)) as f64;
    let turns = analysis.turns().filter(|_| race.seats().len() > 1).map_or(0.0, |turns| turns.mean());
    size * (1.0 + turns / 100.0)
}

impl HeadStart {
    /// Moves each seat but the best, from the worst up, to the plain square nearby that evens the chances most.
    fn find(
        race: &Race,
        analysis: &Analysis,
        options: &Options,
        watch: &dyn Watch,
    ) -> Result<Option<Self>, AnalysisError> {
        let (game, start) = (race.game(), race.game().board().start());
        let setup = Setup::new().strategies(race.players().iter().map(Player::strategy));
        let mut best = Self { squares: vec![start; race.seats().len()], wins: analysis.wins().to_vec() };
        let mut seats = Vec::from_iter(0..best.wins.len());
        seats.sort_by(|&a, &b| best.wins[a].total_cmp(&best.wins[b]));
        seats.pop();
        for seat in seats {
            let plain = game.board().squares().filter(|&square| square > start && game.rule_on(square).is_none());
            for square in plain.take(HEAD_STARTS_TRIED) {
                watch.check("Trying head starts", None)?;
                let mut squares = best.squares.clone();
                squares[seat] = square;
                let Ok(race) = Race::new(Arc::clone(game), &setup.clone().at(squares.clone())) else { continue };
                let solved =
                    optional(analyze(&race, options, &Quiet(watch)))?.filter(|solved| solved.turns().is_some());
                let tried = solved.map(|solved| Self { squares, wins: solved.wins().to_vec() });
                best = tried.filter(|tried| tried.unevenness() < best.unevenness() - 1e-9).unwrap_or(best);
            }
        }
        Ok(Some(best).filter(|best| best.squares.iter().any(|&square| square != start)))
    }

    /// Least when the seats' shares of the won games are equal.
    fn unevenness(&self) -> f64 {
        let won: f64 = self.wins.iter().sum();
        self.wins.iter().map(|chance| (chance / won).powi(2)).sum()
    }
}
