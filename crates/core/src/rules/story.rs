//! A move with its story, for people and graders.

use super::{ActionId, Input, Next, Outcome, RuleId, RuleNeed, Square, State, Throw};

/// Something that happened to the token during a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A rule applied on `square`, and sent the token to `to`, which may be the same. `rolled` is from its `roll`.
    Rule { rule: RuleId, square: Square, to: Square, rolled: Option<i64> },
    /// A rule matched, but its `chance` did not come up.
    Spared { rule: RuleId, square: Square },
    /// The player said no to an optional rule.
    Declined { rule: RuleId, square: Square },
    /// The token came to a square past the goal, and the board's `overshoot` put it on `to`.
    Overshoot { square: Square, to: Square },
    /// The token would have gone below the lowest square, which is `to`.
    Lowest { square: Square, to: Square },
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
    /// What it waits for, if it has not ended. The library never gives such a move.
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

    /// The turns that the player must now miss.
    pub fn skip(&self) -> u32 {
        self.outcome.skip
    }

    /// Whether the turn goes on. It never does after a win, a skip or a hold.
    pub fn again(&self) -> bool {
        self.outcome.again
    }

    /// The rules that applied, in order.
    pub fn rules(&self) -> impl Iterator<Item = RuleId> {
        self.steps.iter().filter_map(|step| match step {
            Step::Rule { rule, .. } => Some(*rule),
            _ => None,
        })
    }
}

#[doc(hidden)]
impl Move {
    /// What happened on the way, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The square that the arithmetic gave where the lowest square stopped the token.
    pub fn off_board(&self) -> Option<Square> {
        self.steps.iter().rev().find_map(|step| match step {
            Step::Lowest { square, .. } => Some(*square),
            _ => None,
        })
    }

    /// The variables once the action and this many steps have had their effect.
    pub fn values_after(&self, steps: usize) -> &[i64] {
        let count = self.values.len() / (self.steps.len() + 1);
        &self.values[steps * count..][..count]
    }

    /// How its rules' dice fell and their questions were answered, in order.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Where the steps so far have taken the token, on the board or not.
    pub fn reached(&self) -> Square {
        self.steps.last().map_or(self.landed, |step| step.reached())
    }

    pub fn need(&self) -> Option<RuleNeed> {
        self.need
    }

    /// Where the token first lands once `before` rules and the ends of the board have had their say.
    /// There is no landing if a `before` rule puts the player out.
    pub fn first_landing(&self) -> Option<Square> {
        self.first_landing
    }

    /// The state in which the move began.
    pub fn state(&self) -> State {
        self.state
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }
}

/// Records the parts of a move, with the variables after each. Filling the table uses `()`, which records nothing.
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
