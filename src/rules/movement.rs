//! One move, from the throw to the square where the token rests. Rivals play no part in it.

use super::board::Overshoot;
use super::dice::Throw;
use super::expr::{Arithmetic, Scope};
use super::game::Game;
use super::ids::{ActionId, RuleId, Square};
use super::table::Outcome;
use super::text::{grouped, quoted};

const MAX_HOPS: u32 = 1000;

/// Something that happened to the token during a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A rule applied.
    #[non_exhaustive]
    Rule {
        /// Which rule.
        rule: RuleId,
        /// The square that it judged.
        square: Square,
        /// Where it sent the token, which may be the same square.
        to: Square,
    },
    /// The token went past the goal, and the board's [`Overshoot`] dealt with it.
    #[non_exhaustive]
    Overshoot {
        /// The square past the goal.
        square: Square,
        /// Where the token was put.
        to: Square,
    },
    /// The token would have gone below the lowest square.
    #[non_exhaustive]
    Lowest {
        /// The square that the arithmetic gave.
        square: Square,
        /// The lowest square.
        to: Square,
    },
}

/// A resolved move and the story of how it went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    action: ActionId,
    from: Square,
    throw: Throw,
    first_landing: Square,
    to: Square,
    won: bool,
    outcome: Outcome,
    steps: Vec<Step>,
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

    /// The square that the throw alone reaches, on the board or not.
    pub fn landed(&self) -> Square {
        Square(self.from.0 + self.throw.total)
    }

    /// Where the move ends.
    pub fn to(&self) -> Square {
        self.to
    }

    /// Whether it ends on the goal.
    pub fn won(&self) -> bool {
        self.won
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
    pub(crate) fn first_landing(&self) -> Square {
        self.first_landing
    }

    pub(crate) fn outcome(&self) -> Outcome {
        self.outcome
    }
}

/// A move that cannot be made. A throw of the game's own dice from a square of its board never fails.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MoveError(String);

/// Why a move has no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Failure {
    pub cause: Cause,
    /// The square being judged.
    pub square: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// In `from + move`, or in a bounce.
    Overflow,
    Again(ActionId, Arithmetic),
    When(RuleId, Arithmetic),
    To(RuleId, Arithmetic),
    EndlessChain(RuleId),
    /// With the last rule that applied.
    PastGoal(Option<RuleId>),
}

/// Hears the story of a move. Filling the table listens with `()`, which costs nothing.
pub(super) trait Trace {
    fn step(&mut self, _step: Step) {}
    fn first_landing(&mut self, _square: Square) {}
}

impl Trace for () {}

impl Trace for Move {
    fn step(&mut self, step: Step) {
        self.steps.push(step);
    }

    fn first_landing(&mut self, square: Square) {
        self.first_landing = square;
    }
}

impl Trace for Vec<Step> {
    fn step(&mut self, step: Step) {
        self.push(step);
    }
}

/// A token in the course of one move.
struct Journey<'a, T> {
    game: &'a Game,
    scope: Scope,
    skip: u32,
    again: bool,
    trace: &'a mut T,
    steps: &'a mut u64,
}

impl<T: Trace> Journey<'_, T> {
    fn fail(&self, cause: Cause) -> Failure {
        Failure { cause, square: self.scope.square() }
    }

    /// Applies the first matching rule among the `before` rules, or among the others.
    #[inline(always)]
    fn apply_first_rule(&mut self, before: bool) -> Result<Option<RuleId>, Failure> {
        let tried = self.game.rules_tried(before);
        // Thousands of rules do not stay in the cache, and the budget is meant to bound time.
        let cost = if tried.len() > 2000 { 5 } else { 1 };
        for &id in tried {
            let rule = self.game.rule(id);
            *self.steps += cost;
            if rule.matches(&self.scope, self.steps).map_err(|error| self.fail(Cause::When(id, error)))? {
                let to = rule.destination(&self.scope, self.steps).map_err(|error| self.fail(Cause::To(id, error)))?;
                self.trace.step(Step::Rule { rule: id, square: Square(self.scope.square()), to: Square(to) });
                self.scope.set_square(to);
                self.skip += rule.skip;
                self.again |= rule.again;
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Steps 1 and 2: deals with a token past either end. True if it must stay where this hop began.
    #[inline(always)]
    fn keep_on_board(&mut self, hop_began: i64) -> Result<bool, Failure> {
        let board = self.game.board();
        let (square, goal) = (self.scope.square(), board.goal.0);
        if square > goal && board.overshoot != Overshoot::Rules {
            let to = match board.overshoot {
                Overshoot::Stay => hop_began,
                Overshoot::Bounce => {
                    self.scope.turn_back();
                    square
                        .checked_sub(goal)
                        .and_then(|excess| goal.checked_sub(excess))
                        .ok_or(self.fail(Cause::Overflow))?
                }
                Overshoot::Win | Overshoot::Rules => goal,
            };
            self.trace.step(Step::Overshoot { square: Square(square), to: Square(to) });
            self.scope.set_square(to);
            if board.overshoot == Overshoot::Stay {
                return Ok(true);
            }
        }
        if self.scope.square() < board.lowest.0 {
            self.trace.step(Step::Lowest { square: Square(self.scope.square()), to: board.lowest });
            self.scope.set_square(board.lowest.0);
        }
        Ok(false)
    }

    /// Steps 0 to 4 of a move, as the manual numbers them.
    #[inline(always)]
    fn travel(&mut self, from: i64) -> Result<(), Failure> {
        let goal = self.game.board().goal.0;
        let mut last_rule = self.apply_first_rule(true)?;
        let (mut hop_began, mut try_rules) = (from, true);
        for hops in 0.. {
            *self.steps += 2;
            let stays = self.keep_on_board(hop_began)?;
            let square = self.scope.square();
            if hops == 0 {
                self.trace.first_landing(Square(square));
            }
            if stays || square == goal || !(try_rules || square > goal) {
                break;
            }
            let Some(rule) = self.apply_first_rule(false)? else { break };
            last_rule = Some(rule);
            let moved = self.scope.square() != square;
            if square > goal && !moved {
                break;
            }
            if moved && hops == MAX_HOPS {
                return Err(self.fail(Cause::EndlessChain(rule)));
            }
            (hop_began, try_rules) = (square, moved && self.game.rule(rule).chain);
        }
        if self.scope.square() > goal { Err(self.fail(Cause::PastGoal(last_rule))) } else { Ok(()) }
    }
}

impl Game {
    /// The one place where a move is decided. Its cost is added to `steps`.
    #[inline]
    pub(super) fn run_move(
        &self,
        from: Square,
        action: ActionId,
        throw: Throw,
        trace: &mut impl Trace,
        steps: &mut u64,
    ) -> Result<Outcome, Failure> {
        let landed = from.0.checked_add(throw.total).ok_or(Failure { cause: Cause::Overflow, square: from.0 })?;
        let mut journey =
            Journey { game: self, scope: Scope::new(from.0, throw, landed), skip: 0, again: false, trace, steps };
        if let Some(again) = &self.action(action).again {
            let value = again.evaluate(&journey.scope, journey.steps);
            journey.again = value.map_err(|error| journey.fail(Cause::Again(action, error)))? != 0;
        }
        journey.travel(from.0)?;

        let to = self.board().index(Square(journey.scope.square()));
        if to == self.board().size() {
            return Ok(Outcome { to, skip: 0, again: false });
        }
        Ok(Outcome { to, skip: journey.skip, again: journey.again && journey.skip == 0 && !self.holds(to) })
    }

    /// Resolves one move of a token that is alone on the board, and says which rules applied.
    ///
    /// The throw need not be one that the action can make, so a test can reach any square at once.
    ///
    /// ```
    /// use dicerace::{Game, Square, Throw};
    ///
    /// let game = Game::built_in("hundred").unwrap();
    /// let roll = game.action_named("roll").unwrap();
    /// let moved = game.resolve(Square::new(94), roll, Throw::of(10))?;
    /// assert_eq!(moved.to(), Square::new(4));
    /// assert_eq!(moved.rules().map(|id| game.rule(id).name()).collect::<Vec<_>>(), ["wrap"]);
    /// # Ok::<(), dicerace::MoveError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no move can begin on `from`, or if the rules break down on a throw that their dice cannot make.
    pub fn resolve(&self, from: Square, action: ActionId, throw: Throw) -> Result<Move, MoveError> {
        if !self.board().can_move_from(from) {
            let (lowest, last) = (self.board().lowest, self.board().goal.0 - 1);
            return Err(MoveError(format!(
                "no move begins on {from}: the squares before the goal are {lowest} to {last}"
            )));
        }
        let unmoved = Outcome { to: 0, skip: 0, again: false };
        let mut story = Move {
            action,
            from,
            throw,
            first_landing: from,
            to: from,
            won: false,
            outcome: unmoved,
            steps: Vec::new(),
        };
        let outcome = self.run_move(from, action, throw, &mut story, &mut 0);
        let outcome = outcome.map_err(|failure| MoveError(self.explain_failure(from, action, throw, failure)))?;
        let to = self.board().square(outcome.to);
        Ok(Move { to, won: to == self.board().goal, outcome, ..story })
    }

    /// [`Self::resolve`] for a square of the board and a throw of the action's own dice, which loading has tried.
    pub(crate) fn explain(&self, from: Square, action: ActionId, throw: Throw) -> Move {
        self.resolve(from, action, throw).expect("loading tried every throw from every square")
    }

    /// Each square of this move where a rule applied and a later one also matched, with the two rules.
    pub(crate) fn overlaps(&self, moved: &Move) -> Vec<(Square, RuleId, RuleId)> {
        self.overlaps_counted(moved, &mut 0)
    }

    /// As [`Self::overlaps`], with its cost added to `steps`.
    pub(crate) fn overlaps_counted(&self, moved: &Move, steps: &mut u64) -> Vec<(Square, RuleId, RuleId)> {
        let mut scope = Scope::new(moved.from.0, moved.throw, moved.from.0);
        let mut overlaps = Vec::new();
        for step in &moved.steps {
            match *step {
                Step::Overshoot { .. } if self.board().overshoot == Overshoot::Bounce => scope.turn_back(),
                Step::Rule { rule, square, .. } => {
                    scope.set_square(square.0);
                    let later = self.rules_tried(self.rule(rule).before).iter().filter(|&&other| other > rule);
                    let matching = later.filter(|&&other| self.rule(other).matches(&scope, steps) == Ok(true));
                    overlaps.extend(matching.map(|&other| (square, rule, other)));
                }
                _ => {}
            }
        }
        overlaps
    }

    pub(super) fn explain_failure(&self, from: Square, action: ActionId, throw: Throw, failure: Failure) -> String {
        let rule = |id| format!("rule {}", quoted(self.rule(id).name()));
        let square = failure.square;
        let what = match failure.cause {
            Cause::Overflow => "the square reached overflows 64 bits".to_owned(),
            Cause::Again(_, error) => format!("`again` {error} on square {square}"),
            Cause::When(id, error) | Cause::To(id, error) => format!("{} {error} on square {square}", rule(id)),
            Cause::PastGoal(None) => format!("the token ends on {square}, past the goal"),
            Cause::PastGoal(Some(id)) => format!("{} leaves the token on {square}, past the goal", rule(id)),
            Cause::EndlessChain(id) => {
                let mut steps = Vec::new();
                // The failure is known already; the move is rerun only for its route.
                let _ = self.run_move(from, action, throw, &mut steps, &mut 0);
                let judged = steps.iter().filter_map(|step| match step {
                    Step::Rule { square, .. } => Some(format!("{square} → ")),
                    _ => None,
                });
                let route: String = judged.take(5).collect();
                format!("{} makes an endless chain, {route}…, past the limit of {} hops", rule(id), grouped(MAX_HOPS))
            }
        };
        format!("{what} (from {from}, when {} moves {})", quoted(self.action(action).name()), throw.total)
    }
}
