//! One move, from the throw to the square where the token rests. Rivals play a part in it only as names to read.

use super::{
    ActionId, Arithmetic, BuiltIn, Dice, Ending, Expr, Extra, Game, Input, MaybeIndex, Move, Next, Outcome, Overshoot,
    Packed, Rule, RuleId, RuleNeed, Scope, Seat, Square, State, Step, Swap, Throw, Trace,
};

pub(super) const MAX_HOPS: u32 = 1000;
/// Dice and answers that one move's rules may ask for.
pub(super) const MAX_INPUTS: usize = 1000;

/// Why a move has not come to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Needs(RuleNeed),
    Fails(MoveFailure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveFailure {
    pub cause: Cause,
    /// The square being judged.
    pub square: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// In `from + move`, or in a bounce.
    Overflow,
    Action(ActionId, ExprKey, Arithmetic),
    Rule(RuleId, ExprKey, Arithmetic),
    EndlessChain(RuleId),
    TooManyInputs(RuleId),
    /// With the last rule that applied.
    PastGoal(Option<RuleId>),
    /// The move leaves the variables as no move with the game's own dice can.
    UnknownState,
}

/// One expression of an action or a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ExprKey {
    When,
    To,
    RivalTo,
    Again,
    /// With its place among the changes.
    Set(usize),
}

/// What is given for one move.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    /// The token before it throws.
    pub start: &'a Scope,
    pub action: ActionId,
    pub throw: Throw,
    /// What its rules ask for, in order.
    pub inputs: &'a [Input],
}

/// A token in the course of one move.
struct Mover<'a, T> {
    game: &'a Game,
    attempt: Attempt<'a>,
    inputs_used: usize,
    scope: Scope,
    skip: u32,
    again: bool,
    swap: Option<Swap>,
    rival_to: MaybeIndex,
    is_out: bool,
    trace: &'a mut T,
    steps: &'a mut u64,
}

impl<T: Trace> Mover<'_, T> {
    fn fail(&self, cause: Cause) -> Stop {
        Stop::Fails(MoveFailure { cause, square: self.scope.square() })
    }

    fn tell(&mut self, step: Step) {
        self.trace.step(step, &self.scope.variables);
    }

    fn go_to(&mut self, square: i64) {
        self.scope.set(BuiltIn::Square, square);
    }

    /// The action's own part of the move.
    #[inline(always)]
    fn act(&mut self) -> Result<(), Stop> {
        let (id, throw) = (self.attempt.action, self.attempt.throw);
        let action = self.game.action(id);
        self.scope.set_throw(throw);
        self.go_to(self.scope.square().checked_add(throw.total).ok_or(self.fail(Cause::Overflow))?);
        let value = |mover: &mut Self, expression: &Expr, key| {
            expression.evaluate(&mover.scope, mover.steps).map_err(|error| mover.fail(Cause::Action(id, key, error)))
        };
        if let Some(to) = &action.to {
            let square = value(self, to, ExprKey::To)?;
            self.go_to(square);
        }
        if let Some(again) = &action.again {
            self.again = value(self, again, ExprKey::Again)? != 0;
        }
        let changed = action.set.apply(&self.game.variables, &mut self.scope, self.steps);
        changed.map_err(|(place, error)| self.fail(Cause::Action(id, ExprKey::Set(place), error)))?;
        self.trace.landed(Square(self.scope.square()), &self.scope.variables);
        Ok(())
    }

    fn next_input(&mut self, need: RuleNeed) -> Result<Input, Stop> {
        if self.inputs_used == MAX_INPUTS {
            return Err(self.fail(Cause::TooManyInputs(need.rule())));
        }
        self.inputs_used += 1;
        self.attempt.inputs.get(self.inputs_used - 1).copied().ok_or(Stop::Needs(need))
    }

    /// Whether a rule that matches gets past its `chance` and its question.
    #[cold]
    fn goes_on(&mut self, id: RuleId, rule: &Rule) -> Result<bool, Stop> {
        let square = Square(self.scope.square());
        if rule.chance.is_some() && self.next_input(RuleNeed::Chance(id))? != Input::Chance(true) {
            self.tell(Step::Spared { rule: id, square });
            return Ok(false);
        }
        if rule.optional && self.next_input(RuleNeed::Answer(id))? != Input::Answer(true) {
            self.tell(Step::Declined { rule: id, square });
            return Ok(false);
        }
        Ok(true)
    }

    #[cold]
    fn roll(&mut self, id: RuleId, dice: &Dice) -> Result<i64, Stop> {
        let rolled = match *dice {
            Dice::Fixed(total) => total,
            _ => match self.next_input(RuleNeed::Roll(id))? {
                Input::Rolled(total) => total,
                _ => return Err(Stop::Needs(RuleNeed::Roll(id))),
            },
        };
        self.scope.set(BuiltIn::Rolled, rolled);
        Ok(rolled)
    }

    #[inline(always)]
    fn apply(&mut self, id: RuleId, rule: &Rule) -> Result<(), Stop> {
        let rolled = rule.roll.as_ref().map(|roll| self.roll(id, &roll.dice)).transpose()?;
        let to = rule
            .destination(&self.scope, self.steps)
            .map_err(|error| self.fail(Cause::Rule(id, ExprKey::To, error)))?;
        if let Some(rival_to) = &rule.rival_to {
            let (board, square) = (self.game.board(), rival_to.evaluate(&self.scope, self.steps));
            let square = square.map_err(|error| self.fail(Cause::Rule(id, ExprKey::RivalTo, error)))?;
            self.rival_to =
                MaybeIndex::of(board.index(Square(square.clamp(board.lowest.0, board.home.0 - 1))) as usize);
        }
        let changed = rule.set.apply(&self.game.variables, &mut self.scope, self.steps);
        changed.map_err(|(place, error)| self.fail(Cause::Rule(id, ExprKey::Set(place), error)))?;
        self.tell(Step::Rule { rule: id, square: Square(self.scope.square()), to: Square(to), rolled });
        self.go_to(to);
        self.skip += rule.skip;
        self.again |= rule.again;
        self.swap = rule.swap.or(self.swap);
        self.is_out = rule.lose;
        Ok(())
    }

    /// Applies the first rule that gets so far among the `before` rules, or among the others.
    #[inline(always)]
    fn apply_first_rule(&mut self, before: bool) -> Result<Option<RuleId>, Stop> {
        let tried = &self.game.rules_tried[usize::from(before)];
        // Thousands of rules do not stay in the cache, and the budget is meant to bound time.
        let cost = if tried.len() > 2000 { 5 } else { 1 };
        for &id in tried {
            let rule = self.game.rule(id);
            *self.steps += cost;
            let matches = rule.matches(self.attempt.action, &self.scope, self.steps);
            if matches.map_err(|error| self.fail(Cause::Rule(id, ExprKey::When, error)))?
                && (rule.is_certain() || self.goes_on(id, rule)?)
            {
                self.apply(id, rule)?;
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Steps 1 and 2: deals with a token past either end. True if it must stay where this hop began.
    #[inline(always)]
    fn keep_on_board(&mut self, hop_began: i64) -> Result<bool, Stop> {
        let board = self.game.board();
        let (square, goal) = (self.scope.square(), board.goal.0);
        if square > goal && board.overshoot != Overshoot::Rules {
            let to = match board.overshoot {
                Overshoot::Stay => hop_began,
                Overshoot::Bounce => {
                    self.scope.set(BuiltIn::Direction, -1);
                    square
                        .checked_sub(goal)
                        .and_then(|excess| goal.checked_sub(excess))
                        .ok_or(self.fail(Cause::Overflow))?
                }
                Overshoot::Win | Overshoot::Rules => goal,
            };
            self.tell(Step::Overshoot { square: Square(square), to: Square(to) });
            self.go_to(to);
            if board.overshoot == Overshoot::Stay {
                return Ok(true);
            }
        }
        if self.scope.square() < board.lowest.0 {
            self.tell(Step::Lowest { square: Square(self.scope.square()), to: board.lowest });
            self.go_to(board.lowest.0);
        }
        Ok(false)
    }

    /// Steps 0 to 4 of a move, as the manual numbers them.
    #[inline(always)]
    fn travel(&mut self, from: i64) -> Result<(), Stop> {
        let goal = self.game.board().goal.0;
        let mut last_rule = self.apply_first_rule(true)?;
        let (mut hop_began, mut try_rules) = (from, true);
        for hops in 0.. {
            if self.is_out {
                return Ok(());
            }
            *self.steps += 2;
            let stays = self.keep_on_board(hop_began)?;
            let square = self.scope.square();
            if hops == 0 {
                self.trace.first_landing(Square(square));
            }
            if stays || square == goal || !(try_rules || square > goal) || self.game.is_plain(Square(square)) {
                break;
            }
            let Some(rule) = self.apply_first_rule(false)? else { break };
            last_rule = Some(rule);
            let moved = self.scope.square() != square;
            if square > goal && !moved && !self.is_out {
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

/// The one place where a move is decided. Its cost is added to `steps`.
#[inline(always)]
pub(super) fn run_move(
    game: &Game,
    attempt: Attempt<'_>,
    trace: &mut impl Trace,
    steps: &mut u64,
) -> Result<Outcome, Stop> {
    let scope = attempt.start.copied();
    let mut mover = Mover {
        game,
        attempt,
        inputs_used: 0,
        scope,
        skip: 0,
        again: false,
        swap: None,
        rival_to: MaybeIndex::NONE,
        is_out: false,
        trace,
        steps,
    };
    mover.act()?;
    mover.travel(attempt.start.square())?;
    let mut extra = Extra { rival_to: mover.rival_to, ..Extra::default() };
    if mover.is_out {
        return Ok(Outcome { extra, ..Outcome::plain(Next::End(Ending::Out)) });
    }
    let to = Square(mover.scope.square());
    mover.trace.rests(to);
    let (skip, again) = (mover.skip, mover.again && mover.skip == 0 && !game.holds(to));
    if to >= game.board.home {
        // One of several tokens need not win by coming home, and its seat then plays on.
        let won = Outcome::plain(Next::WON);
        return Ok(if game.has_several_tokens() { Outcome { skip, again, ..won } } else { won });
    }

    let (square, seat) = (game.board.index(to), Seat::new(mover.scope.get(BuiltIn::Seat) as usize - 1));
    let (state, packed) = if game.has_only_squares() {
        (State::new(square as usize), Packed(0))
    } else {
        *mover.steps += 8 + 2 * game.variables.len() as u64;
        let packed = game.states.packing.pack(seat, &mover.scope.variables);
        // What the next turn will replace is forgotten at once, so that states which differ only there are one.
        let kept = if again { packed } else { game.states.refreshed(square, packed) };
        (game.states.find(square, kept).ok_or(mover.fail(Cause::UnknownState))?, packed)
    };
    if game.board.capture_again && skip == 0 {
        extra.onward = MaybeIndex::of(game.states.find(square, packed).ok_or(mover.fail(Cause::UnknownState))?.index());
    }
    Ok(Outcome { next: Next::State(state), skip, again, swap: mover.swap, extra })
}

/// The story of a move up to its end, its need or its failure.
pub(super) fn trace_move(
    game: &Game,
    state: State,
    action: ActionId,
    throw: Throw,
    inputs: &[Input],
) -> (Move, Option<MoveFailure>) {
    let from = game.square_of(state);
    let mut story = Move {
        action,
        state,
        from,
        throw,
        inputs: inputs.to_vec(),
        landed: from,
        first_landing: None,
        to: from,
        outcome: Outcome::onward(state),
        need: None,
        steps: Vec::new(),
        values: Vec::new(),
    };
    match run_move(game, Attempt { start: &game.scope_of(state), action, throw, inputs }, &mut story, &mut 0) {
        Ok(outcome) => (Move { outcome, ..story }, None),
        Err(Stop::Needs(need)) => (Move { need: Some(need), ..story }, None),
        Err(Stop::Fails(failure)) => (story, Some(failure)),
    }
}
