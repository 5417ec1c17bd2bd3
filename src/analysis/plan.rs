//! Strategies made definite: which moves a seat can make from a square, and how often.

use std::ops::Range;
use std::sync::Arc;

use super::chain::{Builder, Chain, LOST, Label, WON};
use super::error::AnalysisError;
use super::fastest::Fastest;
use crate::play::{Race, Strategy};
use crate::rules::{ActionId, Game, Outcome, Throw, Watch};

#[derive(Clone, Debug)]
pub(crate) enum Plan {
    Always(ActionId),
    BySquare(Arc<[ActionId]>),
    /// Each action equally often. Scaling every action to this total weight keeps the weights whole.
    Evenly(u64),
}

/// One move that a plan can make.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Draw {
    pub action: ActionId,
    pub throw: Throw,
    /// Its place in the move table.
    pub cell: usize,
    pub outcome: Outcome,
    /// Out of [`Plan::total_weight`].
    pub weight: u64,
}

/// Where a move leads a lone token, for which a holding square is the end.
#[inline]
pub(super) fn lone_target(game: &Game, to: u32) -> u32 {
    match to {
        _ if to == game.board().size() => WON,
        _ if game.holds(to) => LOST,
        _ => to,
    }
}

/// The place of `item` among the distinct items seen so far, to which it is added if new.
pub(super) fn place_in<T: PartialEq>(seen: &mut Vec<T>, item: T) -> usize {
    seen.iter().position(|known| *known == item).unwrap_or_else(|| {
        seen.push(item);
        seen.len() - 1
    })
}

/// The least number that both divide, if it fits.
fn common_multiple(a: u64, b: u64) -> Option<u64> {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b)
}

impl Plan {
    pub(super) fn evenly(game: &Game) -> Result<Self, AnalysisError> {
        let common = game.actions().iter().try_fold(1, |common, action| common_multiple(common, action.total_weight()));
        let fits = |common: &u64| common.checked_mul(game.actions().len() as u64).is_some_and(|total| total <= 1 << 53);
        let too_fine = AnalysisError::Unsuitable(
            "choosing at random among these dice needs a total weight over the limit of 2^53",
        );
        common.filter(fits).map(Self::Evenly).ok_or(too_fine)
    }

    /// The ids of the actions that it picks among, each as often, on the square with this index.
    #[inline]
    pub fn actions(&self, game: &Game, square: u32) -> Range<u32> {
        let only = |action: ActionId| action.0..action.0 + 1;
        match self {
            Self::Always(action) => only(*action),
            Self::BySquare(actions) => only(actions[square as usize]),
            Self::Evenly(_) => 0..game.actions().len() as u32,
        }
    }

    pub fn total_weight(&self, game: &Game, square: u32) -> u64 {
        match self {
            Self::Evenly(common) => common * game.actions().len() as u64,
            _ => game.action(ActionId(self.actions(game, square).start)).total_weight(),
        }
    }

    /// The moves from the square with this index, in the order of the move table.
    pub fn draws(&self, game: &Game, square: u32) -> impl Iterator<Item = Draw> {
        self.actions(game, square).map(ActionId).flat_map(move |action| {
            let scale = if let Self::Evenly(common) = self { common / game.action(action).total_weight() } else { 1 };
            let draw = move |(&throw, cell): (&Throw, usize)| Draw {
                action,
                throw,
                cell,
                outcome: game.table().outcome(cell),
                weight: throw.weight() * scale,
            };
            game.action(action).throws().iter().zip(game.cells(square, action)).map(draw)
        })
    }

    /// Where [`Self::draws`] end.
    #[inline]
    pub fn destinations<'a>(&self, game: &'a Game, square: u32) -> &'a [u32] {
        let actions = self.actions(game, square);
        game.table().destinations(
            game.cells(square, ActionId(actions.start)).start..game.cells(square, ActionId(actions.end - 1)).end,
        )
    }

    /// A lone token's chain: a node for each square and an edge for each draw.
    pub(super) fn lone_chain(&self, game: &Game) -> Chain {
        let size = game.board().size();
        let edges = (0..size).map(|square| self.destinations(game, square).len()).sum();
        let mut builder = Builder::with_capacity(size as usize, edges);
        let mut labels = Vec::new();
        // Without skips and extra moves, the labels depend on the action alone.
        let mut by_action = vec![None; game.actions().len()];
        for square in 0..size {
            let shared = &mut by_action[self.actions(game, square).start as usize];
            let pattern = shared.filter(|_| !game.table().has_effects()).unwrap_or_else(|| {
                labels.clear();
                labels.extend(
                    self.draws(game, square).map(|draw| Label { weight: draw.weight, turns: draw.outcome.turns() }),
                );
                *shared.insert(builder.pattern(&labels))
            });
            builder.push(pattern, self.destinations(game, square).iter().map(|&to| lone_target(game, to)));
        }
        builder.finish()
    }
}

/// The plans of a race's seats, each distinct one once.
#[derive(Debug)]
pub(crate) struct Plans {
    pub distinct: Vec<Plan>,
    /// Each seat's place in `distinct`.
    pub of_seat: Vec<usize>,
    /// Best play, if a seat needed it.
    pub(super) fastest: Option<Fastest>,
}

impl Plans {
    pub fn new(race: &Race, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let game = race.game();
        let mut plans = Self { distinct: Vec::new(), of_seat: Vec::new(), fastest: None };
        let mut strategies = Vec::new();
        for player in race.players() {
            let strategy = if game.actions().len() == 1 { Strategy::Always(ActionId(0)) } else { player.strategy() };
            plans.of_seat.push(place_in(&mut strategies, strategy));
        }
        for strategy in strategies {
            plans.distinct.push(match strategy {
                Strategy::Always(action) => Plan::Always(action),
                Strategy::Random => Plan::evenly(game)?,
                Strategy::Fastest => plans.fastest.insert(Fastest::find(game, watch)?).plan(),
            });
        }
        Ok(plans)
    }

    /// A plan's mean length from each place, if finding the plan gave that too.
    pub(super) fn known_means(&self, plan: &Plan) -> Option<&[f64]> {
        self.fastest.as_ref().filter(|_| matches!(plan, Plan::BySquare(_))).map(Fastest::means)
    }

    pub(super) fn shared(plan: Plan, seats: usize) -> Self {
        Self { distinct: vec![plan], of_seat: vec![0; seats], fastest: None }
    }

    /// Where any seat's moves from the square with this index can end. None begin on the goal.
    pub fn destinations(&self, game: &Game, square: u32) -> impl Iterator<Item = u32> {
        let plans = if square < game.board().size() { self.distinct.as_slice() } else { &[] };
        plans.iter().flat_map(move |plan| plan.destinations(game, square)).copied()
    }
}
