//! What each choice is worth to a player.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dicerace_core::play::Choice;
use dicerace_core::rules::{Cancelled, Game, Next, Offer, State, Watch};

use super::lone::lone_place;

/// What comes of one choice for a lone player who plays `fastest` afterwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hint {
    pub(super) choice: Choice,
    pub(super) is_best: bool,
    pub(super) finish_chance: f64,
    pub(super) turns: Option<f64>,
    pub(super) fewest_turns: Option<u64>,
}

impl Hint {
    /// The choice that this is about.
    pub fn choice(&self) -> Choice {
        self.choice
    }

    /// Whether `fastest` makes this choice, and can finish by it.
    pub fn is_best(&self) -> bool {
        self.is_best
    }

    /// The chance of finishing.
    pub fn finish_chance(&self) -> f64 {
        self.finish_chance
    }

    /// The mean turns left, this one included, over the games that finish.
    pub fn turns(&self) -> Option<f64> {
        self.turns
    }

    /// The turns left with the best of luck, this one included. Only [`Bots::hints`](super::Bots::hints) finds them.
    pub fn fewest_turns(&self) -> Option<u64> {
        self.fewest_turns
    }
}

/// What comes of one choice among the rivals, for a player who plays `duel` afterwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WinChance {
    pub(super) choice: Choice,
    pub(super) chance: f64,
    pub(super) is_best: bool,
}

impl WinChance {
    /// The choice that this is about.
    pub fn choice(&self) -> Choice {
        self.choice
    }

    /// The chance of winning by it, right to 10⁻⁹.
    pub fn chance(&self) -> f64 {
        self.chance
    }

    /// Whether `duel` makes this choice.
    pub fn is_best(&self) -> bool {
        self.is_best
    }
}

/// By place: the fewest turns in which any choices and throws bring a lone token to the goal.
#[derive(Debug)]
pub(super) struct FewestTurns(Vec<Option<u64>>);

impl FewestTurns {
    /// Dijkstra's search, backwards from the goal.
    pub fn find(game: &Game, watch: &dyn Watch) -> Result<Self, Cancelled> {
        const STAGE: &str = "Finding the shortest way";
        let mut edges = Vec::new();
        for state in game.states() {
            let outcomes = game.table().offers(state).outcomes();
            edges.extend(outcomes.map(|to| (lone_place(game, to.next) as u32, state.index() as u32, to.turns())));
        }
        watch.check(STAGE, None)?;
        edges.sort_unstable();
        watch.check(STAGE, None)?;

        let mut fewest = vec![None; game.state_count() + 2];
        let mut frontier = BinaryHeap::from([Reverse((0, lone_place(game, Next::WON) as u32))]);
        while let Some(Reverse((turns, place))) = frontier.pop() {
            if fewest[place as usize].is_none() {
                fewest[place as usize] = Some(turns);
                let arrivals = &edges[edges.partition_point(|edge| edge.0 < place)..];
                let open =
                    arrivals.iter().take_while(|edge| edge.0 == place).filter(|edge| fewest[edge.1 as usize].is_none());
                frontier.extend(open.map(|&(_, from, more)| Reverse((turns + u64::from(more), from))));
            }
        }
        Ok(Self(fewest))
    }

    pub fn from(&self, state: State) -> Option<u64> {
        self.0[state.index()]
    }

    pub fn after(&self, game: &Game, offer: Offer<'_>) -> Option<u64> {
        let turns =
            offer.outcomes().filter_map(|(_, to)| Some(self.0[lone_place(game, to.next)]? + u64::from(to.turns())));
        turns.min()
    }
}
