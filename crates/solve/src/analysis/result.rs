//! The one result of an analysis, from which text, JSON and pictures are all made.

use std::collections::BTreeMap;
use std::sync::Arc;

use dicerace_core::rules::{ActionId, Decision, Game, Move, RuleId, Seat, Square, State};
use serde::Serialize;

use super::duel::Departures;
use super::exact::Exact;
use super::fastest::Fastest;
use super::hint::Hint;
use super::length::Lengths;
use super::usage::MeanCounts;

/// `chances` is listed until less than this remains.
const LISTED_TAIL: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// One token's chain.
    Solo,
    /// Each token's own distribution, combined.
    Independent,
    /// The chain of whole positions.
    Joint,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solo => "solo",
            Self::Independent => "independent",
            Self::Joint => "joint",
        }
    }
}

/// One move of the shortest game.
#[derive(Clone, Debug, Serialize)]
pub(super) struct SeatMove {
    /// From 1.
    pub seat: usize,
    pub action: String,
    pub from: Square,
    #[serde(rename = "move")]
    pub total: i64,
    pub to: Square,
    #[serde(skip)]
    pub moved: Move,
}

/// How long a game lasts: all seats' turns together, missed ones too, over the games that someone wins.
#[derive(Clone, Debug, Serialize)]
pub struct Turns {
    pub(super) mean: f64,
    pub(super) error: f64,
    #[serde(flatten)]
    pub(super) shape: Option<LengthShape>,
}

/// What a brief analysis leaves out of [`Turns`]. A part that was too costly is `None`.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct LengthShape {
    pub sd: Option<f64>,
    pub min: u64,
    pub median: Option<u64>,
    pub mode: Option<u64>,
    pub percentiles: Option<BTreeMap<u8, u64>>,
    pub shortest: Vec<SeatMove>,
    pub tail: Option<f64>,
    pub chances: Option<Vec<f64>>,
    #[serde(skip)]
    pub lengths: Option<Lengths>,
}

impl LengthShape {
    /// Fills in all that follows from the chance of a win on each turn and after the last.
    pub fn with_chances(self, mut chances: Vec<f64>, mut tail: f64, finish: f64) -> Self {
        let lengths = Lengths::new((0..).zip(chances.iter().copied()), finish);
        while let Some(last) = chances.last().filter(|&last| chances.len() > 1 && tail + last < LISTED_TAIL) {
            tail += last;
            chances.pop();
        }
        let (median, mode, percentiles) =
            (Some(lengths.quantile(0.5)), Some(lengths.mode()), Some(lengths.percentiles()));
        Self { median, mode, percentiles, tail: Some(tail), chances: Some(chances), lengths: Some(lengths), ..self }
    }
}

impl Turns {
    /// The mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// A bound on the absolute error of the mean.
    pub fn error(&self) -> f64 {
        self.error
    }

    /// The standard deviation. This and all below are `None` in a brief analysis.
    pub fn sd(&self) -> Option<f64> {
        self.shape.as_ref()?.sd
    }

    /// The fewest turns that a win can take.
    pub fn min(&self) -> Option<u64> {
        self.shape.as_ref().map(|shape| shape.min)
    }

    /// The least length that half of the won games do not exceed. This and all below are `None` where too costly.
    pub fn median(&self) -> Option<u64> {
        self.shape.as_ref()?.median
    }

    /// The least of the likeliest lengths.
    pub fn mode(&self) -> Option<u64> {
        self.shape.as_ref()?.mode
    }

    /// At `n`, the chance of a win on turn `n` exactly, listed until less than 10⁻¹² remains.
    pub fn chances(&self) -> Option<&[f64]> {
        self.shape.as_ref()?.chances.as_deref()
    }

    /// The chance of a win after the last of [`Self::chances`].
    pub fn tail(&self) -> Option<f64> {
        self.shape.as_ref()?.tail
    }

    /// The least length that this percentage of the won games do not exceed.
    pub fn percentile(&self, percent: u8) -> Option<u64> {
        self.lengths().filter(|_| percent < 100).map(|lengths| lengths.percentile(percent))
    }

    #[doc(hidden)]
    pub fn lengths(&self) -> Option<&Lengths> {
        self.shape.as_ref()?.lengths.as_ref()
    }

    /// The moves of a shortest game, each as it would go with no rivals. A brief analysis has none.
    pub fn shortest_game(&self) -> impl DoubleEndedIterator<Item = (Seat, &Move)> {
        self.shape.iter().flat_map(|shape| &shape.shortest).map(|step| (Seat::new(step.seat - 1), &step.moved))
    }
}

/// A solved game. It serialises as `dicerace analyze --json` prints it.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub(super) game: Arc<Game>,
    /// Where the tokens stood.
    pub(super) opening: Vec<State>,
    pub(super) is_brief: bool,
    pub(super) method: Method,
    /// The nodes of the chain, for a joint game.
    pub(super) positions: Option<usize>,
    pub(super) finish_chance: f64,
    pub(super) wins: Vec<f64>,
    pub(super) tie_chance: f64,
    pub(super) turns: Option<Turns>,
    /// With several seats: how the seat to move would do alone.
    pub(super) alone: Option<Box<Analysis>>,
    pub(super) fastest: Option<Fastest>,
    pub departures: Option<Departures>,
    pub(super) counts: Option<MeanCounts>,
    pub(super) exact: Option<Exact>,
    pub(super) notes: Vec<&'static str>,
}

impl Analysis {
    /// The chance that someone wins, right to 10⁻⁹.
    pub fn finish_chance(&self) -> f64 {
        self.finish_chance
    }

    /// Each seat's chance of winning, right to 10⁻⁹. A tie is shared equally among its winners.
    pub fn wins(&self) -> &[f64] {
        &self.wins
    }

    /// The chance of a tie, right to 10⁻⁹. `None` unless the game has `finish_round`.
    pub fn tie_chance(&self) -> Option<f64> {
        self.game.board().finishes_round().then_some(self.tie_chance)
    }

    /// How long the game lasts, unless nobody can win it.
    pub fn turns(&self) -> Option<&Turns> {
        self.turns.as_ref()
    }

    /// The chance that someone has won by this turn, right to 10⁻⁹. `None` where [`Turns::chances`] is.
    pub fn within(&self, turns: u64) -> Option<f64> {
        let Some(length) = &self.turns else { return Some(0.0) };
        let chances = length.chances()?;
        if turns >= chances.len() as u64 - 1 && length.tail() == Some(0.0) {
            return Some(self.finish_chance);
        }
        let sum = (0..=turns).zip(chances).fold(0.0, |sum, (_, chance)| sum + chance);
        Some(sum.min(self.finish_chance.next_down()))
    }

    /// The action that `fastest` takes on each square, for the first seat as its first turn begins. `None` in a brief analysis.
    pub fn strategy(&self) -> Option<impl Iterator<Item = (Square, ActionId)>> {
        let (game, fastest) = (&self.game, self.fastest.as_ref()?);
        let offers = move |square| game.table().offers(game.opening_state(Seat::FIRST, square));
        let action = move |square| match fastest.decision(&offers(square)) {
            Decision::Action(action) => Some((square, action)),
            _ => None,
        };
        Some(game.board().squares().filter_map(action))
    }

    /// Each state that play can reach and that offers a choice, with what `fastest` chooses there.
    #[doc(hidden)]
    pub fn decisions(&self) -> Option<impl Iterator<Item = (State, Decision)>> {
        let (game, fastest) = (&self.game, self.fastest.as_ref()?);
        let is_visited = game.reachable_from_start(&self.opening);
        let is_alone = move |&state: &State| is_visited[state.index()] && game.context_of(state) == 0;
        let states = game.states().filter(is_alone).filter(|&state| game.table().offers(state).len() > 1);
        Some(states.map(|state| (state, fastest.decision(&game.table().offers(state)))))
    }

    /// What each choice in a state is worth to a lone player. There are none in a brief analysis.
    #[doc(hidden)]
    pub fn hints_in(&self, state: State) -> impl Iterator<Item = Hint> {
        self.fastest.iter().flat_map(move |fastest| fastest.hints(&self.game, self.game.table().offers(state)))
    }

    /// The mean first landings on each square, by all seats, over the games that someone wins.
    ///
    /// The board's squares come in order, and then any past the goal that a rule brings tokens back from.
    pub fn landings(&self) -> Option<impl Iterator<Item = (Square, f64)>> {
        Some(self.counts.as_ref()?.landings.iter().copied())
    }

    /// The mean times that each rule applies, over the games that someone wins.
    pub fn rule_counts(&self) -> Option<impl Iterator<Item = (RuleId, f64)>> {
        Some(self.game.rule_ids().zip(self.counts.as_ref()?.rules.iter().copied()))
    }

    /// The exact mean length as `p/q`, if that was asked for and the game can be won.
    pub fn exact_mean(&self) -> Option<&str> {
        self.exact.as_ref()?.mean.as_deref()
    }

    /// The exact chance of finishing as `p/q`, if that was asked for.
    pub fn exact_finish_chance(&self) -> Option<&str> {
        self.exact.as_ref().map(|exact| exact.finish_chance.as_str())
    }

    /// Sentences that say what was left out, and why.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().copied()
    }

    #[doc(hidden)]
    pub fn method(&self) -> Method {
        self.method
    }

    /// The positions that play can reach, if tokens affect each other and so were solved together.
    pub fn positions(&self) -> Option<usize> {
        self.positions
    }

    /// With several seats, and unless brief: how the seat to move would do alone.
    pub fn alone(&self) -> Option<&Self> {
        self.alone.as_deref()
    }

    /// What each action on a square is worth to a lone player. There are none in a brief analysis.
    pub fn hints(&self, square: Square) -> impl Iterator<Item = Hint> {
        self.game.first_state_on(square).into_iter().flat_map(|state| self.hints_in(state))
    }
}
