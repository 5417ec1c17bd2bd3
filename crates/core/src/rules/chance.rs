//! Chance and choice inside a move. Both are arguments to a step that is itself certain.

use serde::{Deserialize, Serialize};

use super::dice::{Dice, Throw};
use super::game::Game;
use super::ids::{ActionId, RuleId};
use super::labels::Labels;
use super::state::State;

/// A rule's `chance`: a die of `sides` is thrown, and the rule goes on at `at_most` or less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance {
    pub at_most: i64,
    pub sides: i64,
}

impl Chance {
    pub fn die(self) -> Dice {
        Dice::Sum { count: 1, sides: self.sides, bonus: 0 }
    }
}

/// A rule's `roll`.
#[derive(Clone, Debug)]
pub struct RuleRoll {
    pub dice: Dice,
    pub labels: Labels,
    /// One for each total.
    pub(super) throws: Vec<Throw>,
}

/// What a move waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Chance(RuleId),
    Answer(RuleId),
    Roll(RuleId),
}

/// What meets a [`Need`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Whether the rule goes on.
    Chance(bool),
    Answer(bool),
    Rolled(i64),
}

/// A move that has come as far as an optional rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The state in which the move began.
    pub origin: State,
    pub action: ActionId,
    /// Its place among the action's throws.
    pub throw: u32,
    pub inputs: Box<[Input]>,
}

impl Need {
    pub fn rule(self) -> RuleId {
        let (Self::Chance(rule) | Self::Answer(rule) | Self::Roll(rule)) = self;
        rule
    }

    /// Each input that meets it, with its weight, in the order of the move table.
    pub fn inputs(self, game: &Game) -> Vec<(Input, u64)> {
        let rule = game.rule(self.rule());
        match self {
            Self::Answer(_) => vec![(Input::Answer(true), 1), (Input::Answer(false), 1)],
            Self::Chance(_) => (rule.chance.iter())
                .flat_map(|&Chance { at_most, sides }| [(true, at_most), (false, sides - at_most)])
                .map(|(goes_on, weight)| (Input::Chance(goes_on), weight as u64))
                .collect(),
            Self::Roll(_) => {
                let throws = rule.roll.iter().flat_map(|roll| &roll.throws);
                throws.map(|throw| (Input::Rolled(throw.total), throw.weight)).collect()
            }
        }
    }

    /// The dice that meet it, unless it is a question.
    pub fn dice(self, game: &Game) -> Option<Dice> {
        let rule = game.rule(self.rule());
        match self {
            Self::Answer(_) => None,
            Self::Chance(_) => rule.chance.map(Chance::die),
            Self::Roll(_) => rule.roll.as_ref().map(|roll| roll.dice.clone()),
        }
    }

    /// What a throw of [`Self::dice`] comes to.
    pub fn met_by(self, game: &Game, total: i64) -> Input {
        match game.rule(self.rule()).chance {
            Some(chance) if matches!(self, Self::Chance(_)) => Input::Chance(total <= chance.at_most),
            _ => Input::Rolled(total),
        }
    }
}

impl Game {
    /// The state of a move that has come as far as a question, if its throw is one of the action's own.
    pub(crate) fn question_state(
        &self,
        origin: State,
        action: ActionId,
        throw: Throw,
        inputs: &[Input],
    ) -> Option<State> {
        let throw = self.action(action).place_of(throw, self.detail)? as u32;
        let questions = &self.states.questions;
        let first = questions
            .partition_point(|question| (question.origin, question.action, question.throw) < (origin, action, throw));
        let mut alike =
            questions[first..].iter().take_while(|at| (at.origin, at.action, at.throw) == (origin, action, throw));
        alike
            .position(|question| *question.inputs == *inputs)
            .map(|at| State::new(self.states.before_move + first + at))
    }
}
