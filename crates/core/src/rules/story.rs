//! A move with its story, for people and graders.

use super::chance::{Input, RuleNeed};
use super::dice::Throw;
use super::ids::{ActionId, RuleId, Square};
use super::outcome::{Next, Outcome};
use super::state::State;

/// Something that happened to the token during a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A rule applied.
    Rule {
        /// Which rule.
        rule: RuleId,
        /// The square that it judged.
        square: Square,
        /// Where it sent the token, which may be the same square.
        to: Square,
        /// What its `roll` gave, if it has one.
        rolled: Option<i64>,
    },
    /// A rule matched, but its `chance` did not come up.
    Spared {
        /// Which rule.
        rule: RuleId,
        /// The square that it judged.
        square: Square,
    },
    /// The player said no to an optional rule.
    Declined {
        /// Which rule.
        rule: RuleId,
        /// The square that it judged.
        square: Square,
    },
    /// The token went past the goal, and the board's [`Overshoot`](crate::rules::Overshoot) dealt with it.
    Overshoot {
        /// The square past the goal.
        square: Square,
        /// Where the token was put.
        to: Square,
    },
    /// The token would have gone below the lowest square.
    Lowest {
        /// The square that the arithmetic gave.
        square: Square,
        /// The lowest square.
        to: Square,
    },
}

impl Step {
    /// Where it leaves the token.
    pub fn reached(self) -> Square {
        match self {
            Self::Rule { to, .. } | Self::Overshoot { to, .. } | Self::Lowest { to, .. } => to,
            Self::Spared { square, .. } | Self::Declined { square, .. } => square,
        }
    }
}

/// A resolved move and the story of how it went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub(super) action: ActionId,
    pub(super) state: State,
    pub(super) from: Square,
    pub(super) throw: Throw,
    pub(super) inputs: Vec<Input>,
    pub(super) landed: Square,
    pub(super) first_landing: Option<Square>,
    pub(super) to: Square,
    pub(super) outcome: Outcome,
    /// What it waits for, if it has not ended. Only the crate sees such a move.
    pub(super) need: Option<RuleNeed>,
    pub(super) steps: Vec<Step>,
    /// All the variables after the action, and again after each step.
    pub(super) values: Vec<i64>,
}

impl Move {
    /// The action taken.
    pub fn action(&self) -> ActionId {
        self.action
    }

    /// Where the move began.
    pub fn from(&self) -> Square {
        self.from
    }

    /// What was thrown.
    pub fn throw(&self) -> Throw {
        self.throw
    }

    /// The square that the action alone reaches, on the board or not.
    pub fn landed(&self) -> Square {
        self.landed
    }

    /// Where the move ends. If it puts the player out, that is where it began.
    pub fn to(&self) -> Square {
        self.to
    }

    /// Whether it ends on the goal, or on `home` or beyond. One of several tokens does not win by that alone.
    pub fn won(&self) -> bool {
        self.outcome.next == Next::WON
    }

    /// Whether it puts the player out of the game.
    pub fn lost(&self) -> bool {
        self.outcome.next == Next::OUT
    }

    /// The values of [`Game::variables`](super::Game::variables) as the move ends.
    pub fn variables(&self) -> &[i64] {
        self.values_after(self.steps.len())
    }

    /// The variables once the action and this many steps have had their effect.
    #[doc(hidden)]
    pub fn values_after(&self, steps: usize) -> &[i64] {
        let count = self.values.len() / (self.steps.len() + 1);
        &self.values[steps * count..][..count]
    }

    /// How its rules' dice fell and their questions were answered, in order.
    #[doc(hidden)]
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Where the steps so far have taken the token, on the board or not.
    #[doc(hidden)]
    pub fn reached(&self) -> Square {
        self.steps.last().map_or(self.landed, |step| step.reached())
    }

    #[doc(hidden)]
    pub fn need(&self) -> Option<RuleNeed> {
        self.need
    }

    /// The turns that the player must now miss.
    pub fn skip(&self) -> u32 {
        self.outcome.skip
    }

    /// Whether the turn goes on. It never does after a win, a skip or a hold.
    pub fn again(&self) -> bool {
        self.outcome.again
    }

    /// What happened on the way, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The rules that applied, in order.
    pub fn rules(&self) -> impl Iterator<Item = RuleId> {
        self.steps.iter().filter_map(|step| match step {
            Step::Rule { rule, .. } => Some(*rule),
            _ => None,
        })
    }

    /// The square that the arithmetic gave where the lowest square stopped the token.
    pub fn off_board(&self) -> Option<Square> {
        self.steps.iter().rev().find_map(|step| match step {
            Step::Lowest { square, .. } => Some(*square),
            _ => None,
        })
    }

    /// Where the token first lands once `before` rules and the ends of the board have had their say.
    /// There is no landing if a `before` rule puts the player out.
    #[doc(hidden)]
    pub fn first_landing(&self) -> Option<Square> {
        self.first_landing
    }

    /// The state in which the move began.
    #[doc(hidden)]
    pub fn state(&self) -> State {
        self.state
    }

    #[doc(hidden)]
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }
}

/// Hears the story of a move, with the variables after each part. Filling the table listens with `()`, for nothing.
pub(super) trait Trace {
    fn landed(&mut self, _square: Square, _values: &[i64]) {}
    fn step(&mut self, _step: Step, _values: &[i64]) {}
    fn first_landing(&mut self, _square: Square) {}
    fn rests(&mut self, _square: Square) {}
}

impl Trace for () {}

impl Trace for Move {
    fn landed(&mut self, square: Square, values: &[i64]) {
        self.landed = square;
        self.values.extend(values);
    }

    fn step(&mut self, step: Step, values: &[i64]) {
        self.steps.push(step);
        self.values.extend(values);
    }

    fn first_landing(&mut self, square: Square) {
        self.first_landing = Some(square);
    }

    fn rests(&mut self, square: Square) {
        self.to = square;
    }
}
