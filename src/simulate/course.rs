//! What every sampler needs to know: the game, its opening, each seat's plan, and when to give a game up.

use crate::analysis::{AnalysisError, Deadlocks, Plan, Plans};
use crate::play::{Race, move_allowance};
use crate::rules::reach::spread_backwards;
use crate::rules::{Game, Occupied, Outcome, Position, Watch};

/// The values of the one random byte that the fast samplers spend on a look-up.
pub(super) const BYTE: usize = 256;

pub(super) struct Course<'a> {
    pub game: &'a Game,
    pub opening: &'a Position,
    pub plans: Plans,
    pub max_turns: u64,
    pub max_moves: u64,
    /// By plan and dense index: whether a token there might still finish.
    has_hope: Vec<Vec<bool>>,
    deadlocks: Option<Deadlocks>,
}

impl<'a> Course<'a> {
    pub fn new(race: &'a Race, max_turns: u64, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let plans = Plans::new(race, watch)?;
        let (game, opening) = (race.game().as_ref(), race.position());
        let size = game.board().size();
        let is_stuck = |square: u32| square == size || opening.seats() == 1 && game.holds(square);
        // A swap can hand any square to any seat, so then every plan's moves count for all.
        let swaps = game.board().occupied() == Occupied::Swap;
        let hope_of = |own: usize| {
            let mut has_hope: Vec<bool> = (0..=size).map(|square| square == size).collect();
            let usable = if swaps { plans.distinct.as_slice() } else { &plans.distinct[own..=own] };
            spread_backwards(&mut has_hope, |square| {
                usable
                    .iter()
                    .filter(move |_| !is_stuck(square))
                    .flat_map(move |plan| plan.destinations(game, square))
                    .copied()
            });
            has_hope
        };
        let has_hope = (0..plans.distinct.len()).map(hope_of).collect();
        let deadlocks = Deadlocks::find(game, &plans, opening, watch)?;
        Ok(Self { game, opening, plans, max_turns, max_moves: move_allowance(max_turns), has_hope, deadlocks })
    }

    pub fn seats(&self) -> usize {
        self.opening.seats()
    }

    pub fn plan(&self, seat: usize) -> &Plan {
        &self.plans.distinct[self.plans.of_seat[seat]]
    }

    pub fn has_hope(&self, seat: usize, square: u32) -> bool {
        self.has_hope[self.plans.of_seat[seat]][square as usize]
    }

    /// Whether nobody can win from here, playing as they do. It may miss rivals that stop each other in a large game.
    pub fn is_hopeless(&self, position: &Position) -> bool {
        if let Some(deadlocks) = &self.deadlocks {
            return deadlocks.contains(position);
        }
        let (board, seats) = (self.game.board(), 0..self.seats());
        let can_be_bumped = self.seats() > 1 && board.occupied() == Occupied::Bump;
        let has_hope = |seat: usize| {
            self.has_hope(seat, position.tokens[seat].square)
                || can_be_bumped && self.has_hope(seat, board.index(board.start()))
        };
        !seats.clone().any(has_hope) || seats.into_iter().all(|seat| position.is_held(self.game, seat))
    }

    /// Whether [`Self::is_hopeless`] could ever come true.
    pub fn can_become_hopeless(&self) -> bool {
        let holds = (0..self.game.board().size()).filter(|&square| self.game.holds(square)).count();
        self.deadlocks.is_some()
            || holds >= self.seats()
            || self.has_hope.iter().all(|has_hope| has_hope.contains(&false))
    }

    /// How a move from this square ends, once for each unit of weight, if those fit in a byte.
    pub fn equally_likely(&self, plan: &Plan, square: u32) -> Option<Vec<Outcome>> {
        let repeated =
            plan.draws(self.game, square).flat_map(|draw| std::iter::repeat_n(draw.outcome, draw.weight as usize));
        (plan.total_weight(self.game, square) <= BYTE as u64).then(|| repeated.collect())
    }
}
