//! A strategy made definite: which choices a seat makes in each state, and so which moves, how often.

use std::fmt::Debug;
use std::sync::Arc;

use dicerace_core::rules::{ActionId, Decision, Game, MAX_WEIGHT, Offers, Outcome, Position, State, common_multiple};

use super::error::AnalysisError;

#[derive(Clone, Debug)]
pub enum Policy {
    /// This action where it is offered, and else the first choice: yes to a question, or the token furthest ahead.
    Always(ActionId),
    /// By state: the place of the choice among those offered.
    ByState(Arc<[u32]>),
    /// Each choice equally often.
    Uniform,
    /// By more than the mover's state, so that from a state alone any choice may be made.
    ByPosition(Arc<dyn PositionPolicy>),
}

pub trait PositionPolicy: Debug + Send + Sync {
    /// The place of the mover's choice among several offers.
    fn place(&self, game: &Game, position: &Position) -> usize;
}

const TOO_HEAVY: AnalysisError =
    AnalysisError::Unsuitable("choosing at random among these dice needs a total weight over the limit of 2^53");

/// One move that a policy can make.
#[derive(Clone, Copy, Debug)]
pub struct PolicyMove {
    /// Its place in the move table.
    pub cell: usize,
    pub outcome: Outcome,
    /// Out of [`Policy::total_weight`].
    pub weight: u64,
}

/// The least total weight that each of these offers can be scaled to in whole numbers.
fn common_total(mut offers: Offers<'_>) -> Option<u64> {
    offers.try_fold(1, |common, offer| common_multiple(common, offer.distribution.total))
}

/// The moves by these choices, each taken as often.
pub(super) fn draws_of(offers: Offers<'_>) -> impl Iterator<Item = PolicyMove> {
    let each_total = common_total(offers.clone()).expect("the weights were checked when the policy was made");
    offers.flat_map(move |offer| {
        let scale = each_total / offer.distribution.total;
        let draw = move |(cell, (weight, outcome))| PolicyMove { cell, outcome, weight: weight * scale };
        offer.cells().zip(offer.outcomes()).map(draw)
    })
}

/// As [`draws_of`], with the cards that a position has left.
pub(super) fn draws_at(game: &Game, position: &Position, offers: Offers<'_>) -> Result<Vec<PolicyMove>, AnalysisError> {
    let weighed = |place| {
        let draws = draws_of(offers.clone().only(place));
        let draws = draws.map(|draw| PolicyMove { weight: position.weight(game, draw.weight, draw.outcome), ..draw });
        let draws = Vec::from_iter(draws.filter(|draw| draw.weight > 0));
        (draws.iter().map(|draw| draw.weight).sum::<u64>(), draws)
    };
    let each = Vec::from_iter(offers.places().map(weighed));
    let common = each.iter().try_fold(1, |common, &(total, _)| common_multiple(common, total));
    let common = common.filter(|&common| common <= MAX_WEIGHT / each.len() as u64).ok_or(TOO_HEAVY)?;
    let scaled = |(total, draws): (u64, Vec<PolicyMove>)| {
        draws.into_iter().map(move |draw| PolicyMove { weight: draw.weight * (common / total), ..draw })
    };
    Ok(each.into_iter().flat_map(scaled).collect())
}

impl Policy {
    /// Sizes are estimated as if such a policy chose at random, so that must be possible.
    pub(super) fn by_position(game: &Game, policy: Arc<dyn PositionPolicy>) -> Result<Self, AnalysisError> {
        Self::uniform(game).map(|_| Self::ByPosition(policy))
    }

    pub(crate) fn needs_positions(&self) -> bool {
        matches!(self, Self::ByPosition(_))
    }

    /// Those of a position's offers that it takes, each as often.
    #[inline(always)]
    pub(crate) fn taken_at<'a>(&self, game: &Game, position: &Position, offers: Offers<'a>) -> Offers<'a> {
        match self {
            Self::ByPosition(policy) if offers.len() > 1 => offers.only(policy.place(game, position)),
            _ => self.taken(offers),
        }
    }

    pub(super) fn uniform(game: &Game) -> Result<Self, AnalysisError> {
        let fits = |state| {
            let offers = game.table().offers(state);
            let total = common_total(offers.clone()).and_then(|common| common.checked_mul(offers.len() as u64));
            total.is_some_and(|total| total <= MAX_WEIGHT)
        };
        game.states().all(fits).then_some(Self::Uniform).ok_or(TOO_HEAVY)
    }

    /// The offers that it takes, each as often.
    #[inline(always)]
    pub(crate) fn taken<'a>(&self, offers: Offers<'a>) -> Offers<'a> {
        let place = match self {
            Self::Always(action) => offers.place_of(Decision::Action(*action)).unwrap_or(0),
            Self::ByState(places) => places[offers.state().index()] as usize,
            Self::Uniform | Self::ByPosition(_) => return offers,
        };
        offers.only(place)
    }

    /// What a lone token takes in a state.
    #[inline(always)]
    pub fn offers<'a>(&self, game: &'a Game, state: State) -> Offers<'a> {
        self.taken(game.table().offers(state))
    }

    pub fn total_weight(&self, game: &Game, state: State) -> u64 {
        let offers = self.offers(game, state);
        offers.len() as u64 * common_total(offers).expect("the weights were checked when the policy was made")
    }

    /// The moves from a state, in the order of the move table.
    pub fn draws<'a>(&self, game: &'a Game, state: State) -> impl Iterator<Item = PolicyMove> + use<'a> {
        draws_of(self.offers(game, state))
    }
}
