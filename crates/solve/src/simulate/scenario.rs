//! What every sampler needs to know: the game, its opening, each seat's policy, and when to give a game up.

use dicerace_core::play::{Race, move_allowance};
use dicerace_core::rules::{Game, Outcome, Position, Seat, State, Watch};

use super::sampling::Sampling;
use crate::analysis::{AnalysisError, Deadlocks, Policy, Profile, Purpose};

/// The values of the one random byte that the fast samplers spend on a look-up.
pub(super) const BYTE: usize = 256;

pub(super) struct Scenario<'a> {
    pub game: &'a Game,
    pub opening: Position,
    pub profile: Profile,
    pub max_turns: u64,
    pub max_moves: u64,
    pub wants_drama: bool,
    /// By policy and state: whether a token there might still finish.
    has_path: Vec<Vec<bool>>,
    deadlocks: Option<Deadlocks>,
}

impl<'a> Scenario<'a> {
    pub fn new(race: &'a Race, sampling: &Sampling, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let (profile, max_turns) = (Profile::new(race, Purpose::Sampling, sampling.memory, watch)?, sampling.max_turns);
        let (game, opening) = (race.game().as_ref(), race.position());
        let paths = |policy: &Policy| match opening.tokens.len() {
            _ if profile.needs_positions() || game.has_several_tokens() => {
                game.paths_among_rivals(|state| game.table().successors(state))
            }
            _ if !game.tokens_interact() => game.paths_to_goal(|state| policy.offers(game, state).successors()),
            1 => game.paths_to_goal(|state| policy.offers(game, state).successors().map(|next| game.when_alone(next))),
            _ if game.tokens_exchange_squares() => {
                game.paths_among_rivals(|state| profile.outcomes(game, state).map(|outcome| outcome.next))
            }
            _ => game.paths_among_rivals(|state| policy.offers(game, state).successors()),
        };
        let has_path = profile.policies.iter().map(paths).collect();
        let deadlocks = Deadlocks::find(game, &profile, opening, watch)?;
        let (opening, max_moves, wants_drama) = (opening.clone(), move_allowance(max_turns), sampling.drama);
        Ok(Self { game, opening, profile, max_turns, max_moves, wants_drama, has_path, deadlocks })
    }

    /// The first seat by itself, in a game whose tokens do not interact.
    pub fn alone(&self) -> Self {
        Self {
            opening: Position::of(vec![self.opening[Seat::FIRST]]),
            profile: Profile::shared(self.profile.policy(Seat::FIRST).clone(), 1),
            has_path: vec![self.has_path[self.profile.place_of(Seat::FIRST)].clone()],
            deadlocks: None,
            // Enough turns of its own to outlast the whole game's limit.
            max_turns: self.max_turns.div_ceil(self.seats() as u64),
            ..*self
        }
    }

    pub fn seats(&self) -> usize {
        self.opening.tokens.len()
    }

    pub fn has_path(&self, seat: Seat, state: State) -> bool {
        self.has_path[self.profile.place_of(seat)][state.index()]
    }

    /// Whether nobody can win from here, playing as they do. It may miss rivals that stop each other in a large game.
    pub fn is_hopeless(&self, position: &Position) -> bool {
        match &self.deadlocks {
            Some(deadlocks) => deadlocks.contains(position),
            None => position.status_by(self.game, |seat, state| self.has_path(seat, state)).is_over(),
        }
    }

    /// Whether [`Self::is_hopeless`] could ever come true.
    pub fn can_become_hopeless(&self) -> bool {
        self.deadlocks.is_some()
            || self.game.could_stop_all(self.seats())
            || self.has_path.iter().all(|has_path| has_path.contains(&false))
    }

    /// How a move from this state ends, once for each unit of weight, if those fit in a byte.
    pub fn equally_likely(&self, policy: &Policy, state: State) -> Option<Vec<Outcome>> {
        let repeated =
            policy.draws(self.game, state).flat_map(|draw| std::iter::repeat_n(draw.outcome, draw.weight as usize));
        (policy.total_weight(self.game, state) <= BYTE as u64).then(|| repeated.collect())
    }
}
