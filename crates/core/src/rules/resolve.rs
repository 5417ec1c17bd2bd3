//! Making moves with their stories. A story comes from running the move again, and is never stored.

use super::text::quoted;
use super::{
    ActionId, BuiltIn, Chance, Decision, Deck, Dice, Game, Input, Move, Offer, Overshoot, Question, RuleId, RuleNeed,
    Seat, Square, State, Step, Throw, TokenMove, Values, describe_failure, trace_move,
};

/// A move that cannot be made. A throw of the game's own dice from a square of its board never breaks the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MoveError(String);

impl Game {
    /// Resolves one move of a token that is alone on the board, and says which rules applied.
    ///
    /// The throw need not be one that the action can make, so a test can reach any square at once. The token is the
    /// first seat's, as its first turn begins.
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
    /// If the action is not offered on `from`, or the rules break down on a throw that their dice cannot make. Also if a rule
    /// needs dice or an answer of its own, which a [`Race`](crate::play::Race) supplies.
    pub fn resolve(&self, from: Square, action: ActionId, throw: Throw) -> Result<Move, MoveError> {
        let moved = self.resolve_so_far(self.first_state_on(from)?, action, throw, &[])?;
        let Some(need) = moved.need else { return Ok(moved) };
        let what = if matches!(need, RuleNeed::Answer(_)) { "an answer" } else { "a throw of its own" };
        Err(MoveError(format!("this move needs {what} for rule {}", quoted(self.rule(need.rule()).name()))))
    }
}

#[doc(hidden)]
impl Game {
    /// The first seat's state on a square, as its first turn begins.
    pub fn first_state_on(&self, square: Square) -> Result<State, MoveError> {
        let (lowest, last) = (self.board.lowest, self.board.goal.0 - 1);
        let state = self.board.can_move_from(square).then(|| self.opening_state(Seat::FIRST, square));
        state.ok_or_else(|| {
            MoveError(format!("no move begins on {square}: the squares before the goal are {lowest} to {last}"))
        })
    }

    /// The move as far as `inputs` take it. If that is not its end, it has a [`Move::need`].
    pub fn resolve_so_far(
        &self,
        state: State,
        action: ActionId,
        throw: Throw,
        inputs: &[Input],
    ) -> Result<Move, MoveError> {
        if self.action(action).when.is_some() && self.offer_of(state, action).is_none() {
            let (name, square) = (quoted(self.action(action).name()), self.square_of(state));
            return Err(MoveError(format!("{name} is not offered on square {square}{}", self.beyond_square(state))));
        }
        match trace_move(self, state, action, throw, inputs) {
            (moved, None) => Ok(moved),
            (moved, Some(failure)) => Err(MoveError(describe_failure(self, &moved, failure).message)),
        }
    }

    /// [`Self::resolve_so_far`] for an action that is offered and a throw of its own dice, which loading has tried.
    pub(crate) fn explain(&self, state: State, action: ActionId, throw: Throw, inputs: &[Input]) -> Move {
        self.resolve_so_far(state, action, throw, inputs).expect("loading tried every way that a move can go")
    }

    /// The move so far, where a question is open in this state.
    pub fn open_move(&self, state: State) -> Option<Move> {
        let question = self.question_of(state)?;
        let throw = self.action(question.action).throws[question.throw as usize];
        Some(self.explain(question.origin, question.action, throw, &question.inputs))
    }

    /// The state that a token would be in if its rival were on `start`. The same question may not come up there.
    pub fn without_context(&self, state: State) -> Option<State> {
        let Some(Question { origin, action, throw, inputs }) = self.question_of(state) else {
            return Some(self.with_context(state, 0));
        };
        let throw = self.action(*action).throws[*throw as usize];
        let need = |state| self.open_move(state).map(|moved| moved.need());
        self.question_state(self.with_context(*origin, 0), *action, throw, inputs)
            .filter(|&lone| need(lone) == need(state))
    }

    /// Every way that chance and choice can take a move to its end. The action must be offered, and the throw its own.
    pub fn ways(&self, state: State, action: ActionId, throw: Throw) -> impl Iterator<Item = Move> {
        continuations(self, self.explain(state, action, throw, &[]), false)
    }

    /// The move in each of a state's cells of the move table, unless it leads to a question.
    pub fn cell_moves(&self, state: State) -> impl Iterator<Item = Option<Move>> {
        let moves = self.table.offers(state).flat_map(move |offer| offer_moves(self, state, offer));
        moves.map(|moved| moved.need.is_none().then_some(moved))
    }

    /// One of [`Self::cell_moves`].
    pub fn explain_cell(&self, state: State, cell: usize) -> Option<Move> {
        let offer = self.table.offers(state).find(|offer| offer.cells().contains(&cell))?;
        let place = cell - offer.cells().start;
        let moved = match offer.decision {
            Decision::Action(action) if offer.distribution.id == action.index() => {
                self.explain(state, action, self.action(action).throws[place], &[])
            }
            _ => offer_moves(self, state, offer).nth(place)?,
        };
        moved.need.is_none().then_some(moved)
    }

    /// Every move that ends after a choice in this state, in the order of the move table.
    pub fn moves_from(&self, state: State) -> impl Iterator<Item = Move> {
        self.cell_moves(state).flatten()
    }

    /// [`Self::moves_from`] with each one's cell. Over a whole board, this takes a third less time than the iterator.
    pub fn visit_moves(&self, state: State, mut visit: impl FnMut(usize, &Move)) {
        let mut cell = self.table.cells(state).start;
        let mut visit_ended = |moved: &Move| {
            if moved.need.is_none() {
                visit(cell, moved);
            }
            cell += 1;
        };
        for offer in self.table.offers(state) {
            match offer.decision {
                Decision::Action(action) if offer.distribution.id == action.index() => {
                    let throws = self.action(action).throws.iter();
                    throws.for_each(|&throw| visit_ended(&trace_move(self, state, action, throw, &[]).0));
                }
                _ => offer_moves(self, state, offer).for_each(|moved| visit_ended(&moved)),
            }
        }
    }

    /// The state and the cell of the move table that tell a token's move.
    pub fn cell_of(&self, moved: TokenMove) -> Option<(State, usize)> {
        let (action, throw) = self.token_table.throws[moved.throw as usize];
        let place = self.action(action).place_of(throw, self.detail)?;
        Some((moved.state, self.offer_of(moved.state, action)?.cells().start + place))
    }

    /// Every move of the game, by state.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.states().flat_map(|state| self.moves_from(state))
    }

    /// Each square of this move where a rule applied and hid a later one that also matched, with the two rules.
    pub fn overlaps(&self, moved: &Move) -> Vec<(Square, RuleId, RuleId)> {
        self.overlaps_counted(moved, &mut 0)
    }

    /// As [`Self::overlaps`], with its cost added to `steps`.
    pub fn overlaps_counted(&self, moved: &Move, steps: &mut u64) -> Vec<(Square, RuleId, RuleId)> {
        let mut scope = self.scope_of(moved.state);
        scope.set_throw(moved.throw);
        let mut overlaps = Vec::new();
        for (steps_before, step) in moved.steps.iter().enumerate() {
            match *step {
                Step::Overshoot { .. } if self.board.overshoot == Overshoot::Bounce => {
                    scope.set(BuiltIn::Direction, -1)
                }
                Step::Rule { rule, square, .. } if self.rule(rule).is_certain() => {
                    scope.set(BuiltIn::Square, square.0);
                    scope.variables = Values::from_slice(moved.values_after(steps_before));
                    let later =
                        self.rules_tried[usize::from(self.rule(rule).before)].iter().filter(|&&other| other > rule);
                    let matching =
                        later.filter(|&&other| self.rule(other).matches(moved.action, &scope, steps) == Ok(true));
                    overlaps.extend(matching.map(|&other| (square, rule, other)));
                }
                _ => {}
            }
        }
        overlaps
    }
}

/// The move in each of an offer's cells. Where one leads to a question, it has that need.
fn offer_moves(game: &Game, state: State, offer: Offer<'_>) -> impl Iterator<Item = Move> {
    let action = if let Decision::Action(action) = offer.decision { Some(action) } else { None };
    let thrown = action
        .into_iter()
        .flat_map(move |id| game.action(id).throws.iter().map(move |&throw| game.explain(state, id, throw, &[])));
    let resumed = game.open_move(state).into_iter().flat_map(move |open| {
        let inputs = match offer.decision {
            Decision::Answer(yes) => vec![(Input::Answer(yes), 1)],
            _ => open.need.map(|need| need.inputs(game)).unwrap_or_default(),
        };
        inputs.into_iter().map(move |(input, _)| continued(game, &open, input))
    });
    thrown.chain(resumed).flat_map(|moved| continuations(game, moved, true))
}

/// Every way that a move which loading has tried can go on, until it ends or, if it `pauses`, is a state again.
fn continuations(game: &Game, moved: Move, pauses: bool) -> impl Iterator<Item = Move> {
    let (mut first, mut pending) = (Some(moved), Vec::new());
    std::iter::from_fn(move || {
        loop {
            let moved = first.take().or_else(|| pending.pop())?;
            let Some(need) = moved.need.filter(|need| !(pauses && need.is_state(game))) else { return Some(moved) };
            pending.extend(need.inputs(game).into_iter().rev().map(|(input, _)| continued(game, &moved, input)));
        }
    })
}

fn continued(game: &Game, moved: &Move, input: Input) -> Move {
    game.explain(moved.state, moved.action, moved.throw, &[moved.inputs(), &[input]].concat())
}

impl RuleNeed {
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

    /// The deck that it draws from, if it does.
    pub fn deck(self, game: &Game) -> Option<Deck> {
        game.rule(self.rule()).roll.as_ref()?.deck.filter(|_| matches!(self, Self::Roll(_)))
    }

    /// Whether a move that waits for it is a state of its own, because what follows is not a fixed chance.
    pub(crate) fn is_state(self, game: &Game) -> bool {
        matches!(self, Self::Answer(_)) || self.deck(game).is_some()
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
