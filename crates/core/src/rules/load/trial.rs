//! Trying every move of a game, which both proves its rules sound and fills its table.

use super::budget::{FaultKind, LoadBudget, LoadStop};
use super::parallel::fill_plain_rows;
use crate::rules::text::quoted;
use crate::rules::{
    ActionId, Attempt, Decision, Deck, Game, Input, MAX_WEIGHT, MaybeIndex, MoveFailure, Outcome, Problem, Question,
    RuleNeed, Scope, Span, State, Stop, TableBuilder, common_divisor, common_multiple, describe_failure, run_move,
    trace_move,
};

/// What one way through chance and choice costs beyond its rules, and the cells that it takes in memory until stored.
const STEPS_FOR_A_BRANCH: u64 = 30;
const CELLS_FOR_A_LEAF: usize = 12;

pub(super) fn try_every_move(game: &mut Game, budget: &mut LoadBudget<'_>) -> Result<(), LoadStop> {
    let (rows, question_rows) = (TableBuilder::new(&game.actions), TableBuilder::new(&game.actions));
    let mut trial =
        MoveTrial { game, budget, rows, question_rows, questions: Vec::new(), inputs: Vec::new(), leaves: Vec::new() };
    trial.rows.reserve(game.state_count());
    let filled = fill_plain_rows(game, &mut trial.rows, trial.budget)?;
    game.states().skip(filled).try_for_each(|state| trial.try_state(state))?;
    trial.budget.end_stage()?;

    let MoveTrial { mut rows, question_rows, questions, .. } = trial;
    let question_rows = question_rows.finish();
    (0..questions.len()).for_each(|row| rows.copy_row(&question_rows, State::new(row), |state| state));
    (game.table, game.states.questions) = (rows.finish(), questions);
    Ok(())
}

/// A weight that chance has made a fraction, in lowest terms. An `Option<Share>` is `None` once it has overflowed.
#[derive(Clone, Copy)]
struct Share {
    weight: u64,
    over: u64,
    /// The copies of the card that was drawn. They are never cancelled, so that a position can count its own instead.
    copies: u64,
}

impl Share {
    fn whole(weight: u64) -> Option<Self> {
        Some(Self { weight, over: 1, copies: 1 })
    }

    /// Of a throw, which may be a card.
    fn of(weight: u64, deck: Option<Deck>) -> Option<Self> {
        if deck.is_some() { Some(Self { weight: 1, over: 1, copies: weight }) } else { Self::whole(weight) }
    }

    fn times(self, weight: u64, over: u64) -> Option<Self> {
        let lowest = common_divisor(weight, over);
        let (weight, over) = (weight / lowest, over / lowest);
        let (across, back) = (common_divisor(self.weight, over), common_divisor(weight, self.over));
        Some(Self {
            weight: (self.weight / across).checked_mul(weight / back)?,
            over: (self.over / back).checked_mul(over / across)?,
            ..self
        })
    }
}

/// One throw from one state.
#[derive(Clone, Copy)]
struct Origin<'a> {
    state: State,
    start: &'a Scope,
    action: ActionId,
    /// Its place among the action's throws.
    throw: usize,
}

/// The kind of card that the face at this place is, if there is a deck.
#[inline]
pub(super) fn card_at(deck: Option<Deck>, place: usize) -> MaybeIndex {
    deck.map_or(MaybeIndex::NONE, |deck| MaybeIndex::of(deck.kinds().start + place))
}

struct MoveTrial<'a, 'b> {
    game: &'a Game,
    budget: &'a mut LoadBudget<'b>,
    rows: TableBuilder,
    /// These rows will follow all the others.
    question_rows: TableBuilder,
    questions: Vec<Question>,
    /// How chance and choice have gone in the move being tried.
    inputs: Vec<Input>,
    /// The outcomes of the choices being tried, innermost last.
    leaves: Vec<(Option<Share>, Outcome)>,
}

impl MoveTrial<'_, '_> {
    fn try_state(&mut self, state: State) -> Result<(), LoadStop> {
        let (game, start) = (self.game, &self.game.scope_of(state));
        self.budget.steps += 4 * game.variables.len() as u64;
        for id in game.action_ids() {
            let action = game.action(id);
            let mut holds = |when| self.budget.value(when, "when", start, || game.beyond_square(state)) != 0;
            if action.when.as_ref().is_some_and(|when| !holds(when)) {
                continue;
            }
            // Outcomes go straight to the table until a throw meets chance or choice.
            let mut direct = 0;
            for (place, &throw) in action.throws.iter().enumerate() {
                let attempt = Attempt { start, action: id, throw, inputs: &[] };
                match run_move(game, attempt, &mut (), &mut self.budget.steps) {
                    Ok(mut outcome) if self.leaves.is_empty() => {
                        outcome.extra.card = card_at(action.deck, place);
                        self.rows.push(outcome);
                        direct += 1;
                    }
                    result => {
                        let (first, origin) = (self.leaves.len(), Origin { state, start, action: id, throw: place });
                        self.follow(origin, result, Share::of(throw.weight, action.deck))?;
                        self.note_card(first, card_at(action.deck, place));
                    }
                }
                self.budget.check_steps(|| state.index() as f64 / game.state_count() as f64)?;
            }
            self.end_action(id, direct)?;
        }
        if !self.rows.end_row() && self.budget.problems.is_empty() {
            let last = game.actions.iter().flat_map(|action| &action.when).next_back();
            let span = last.map_or(&game.goal_span, |when| &when.span);
            let message =
                format!("no action is offered on square {}{}", game.square_of(state), game.beyond_square(state));
            let help = "loosen a `when`, or add an action that has none";
            self.budget.fault(FaultKind::NoAction, || Problem::at(span, message).help(help));
        }
        self.budget.check_steps(|| state.index() as f64 / game.state_count() as f64)
    }

    /// Ends an action's offer, whose first `direct` throws are in the table already.
    fn end_action(&mut self, id: ActionId, direct: usize) -> Result<(), LoadStop> {
        let action = self.game.action(id);
        self.leaves.iter().for_each(|&(_, outcome)| self.rows.push(outcome));
        if direct + self.leaves.len() == action.throws.len() {
            self.rows.end_action(id);
        } else {
            let shares = action.throws[..direct].iter().map(|throw| Share::whole(throw.weight));
            let shares: Vec<_> = shares.chain(self.leaves.iter().map(|&(share, _)| share)).collect();
            let weights = self.whole_weights(&shares, &action.span, || format!("action {}", quoted(action.name())));
            self.rows.end_offer(Decision::Action(id), &weights);
        }
        let has_grown = !self.leaves.is_empty();
        self.leaves.clear();
        if has_grown { self.check_room() } else { Ok(()) }
    }

    /// Chance is folded into whole weights over one denominator.
    fn whole_weights(&mut self, shares: &[Option<Share>], span: &Span, what: impl Fn() -> String) -> Vec<u64> {
        self.budget.steps += 20 * shares.len() as u64;
        let scaled = || {
            let common = shares.iter().try_fold(1, |common, share| common_multiple(common, share.as_ref()?.over))?;
            let whole = |share: &Share| share.weight.checked_mul(common / share.over)?.checked_mul(share.copies);
            let weights: Vec<u64> = shares.iter().flatten().map(whole).collect::<Option<_>>()?;
            let total = weights.iter().try_fold(0u64, |total, &weight| total.checked_add(weight))?;
            (total <= MAX_WEIGHT).then_some(weights)
        };
        scaled().unwrap_or_else(|| {
            // After another fault, shares are missing and prove nothing.
            if self.budget.problems.is_empty() {
                let message =
                    format!("with the dice that rules throw, {} has a total weight over the limit of 2^53", what());
                let help = "use rounder chances, or shorter chains";
                self.budget.fault(FaultKind::Weight, || Problem::at(span, message).help(help));
            }
            vec![1; shares.len()]
        })
    }

    fn check_room(&mut self) -> Result<(), LoadStop> {
        // A question's row is kept twice over for a while.
        self.budget.check_cells(self.rows.size() + 2 * self.question_rows.size() + CELLS_FOR_A_LEAF * self.leaves.len())
    }

    /// Adds to `leaves` every way that a move can go on from `result`, each ending in an outcome or a question.
    fn follow(
        &mut self,
        origin: Origin<'_>,
        result: Result<Outcome, Stop>,
        share: Option<Share>,
    ) -> Result<(), LoadStop> {
        match result {
            Ok(outcome) => self.leaves.push((share, outcome)),
            Err(Stop::Fails(failure)) => self.note_failure(origin, failure),
            Err(Stop::Needs(need)) if need.is_state(self.game) => {
                let question = self.ask(origin, need)?;
                self.leaves.push((share, Outcome::onward(question)));
            }
            Err(Stop::Needs(need)) => {
                let inputs = need.inputs(self.game);
                let total = inputs.iter().map(|(_, weight)| weight).sum();
                for (input, weight) in inputs {
                    self.try_input(origin, input, share.and_then(|share| share.times(weight, total)))?;
                }
            }
        }
        Ok(())
    }

    fn try_input(&mut self, origin: Origin<'_>, input: Input, share: Option<Share>) -> Result<(), LoadStop> {
        self.inputs.push(input);
        let result = self.rerun(origin)?;
        self.follow(origin, result, share)?;
        self.inputs.pop();
        Ok(())
    }

    /// Out of line, like [`Self::add_question`], because the callers recurse once for each input and must stay small.
    #[inline(never)]
    fn rerun(&mut self, origin: Origin<'_>) -> Result<Result<Outcome, Stop>, LoadStop> {
        let throw = self.game.action(origin.action).throws[origin.throw];
        let attempt = Attempt { start: origin.start, action: origin.action, throw, inputs: &self.inputs };
        let result = run_move(self.game, attempt, &mut (), &mut self.budget.steps);
        self.budget.steps += STEPS_FOR_A_BRANCH;
        self.budget.check_steps(|| origin.state.index() as f64 / self.game.state_count() as f64)?;
        self.check_room().map(|()| result)
    }

    /// Marks the leaves from `first` on as following a card.
    fn note_card(&mut self, first: usize, card: MaybeIndex) {
        self.leaves[first..].iter_mut().for_each(|(_, outcome)| outcome.extra.card = card);
    }

    /// Follows both answers or every card, and gives the state that waits for one.
    fn ask(&mut self, origin: Origin<'_>, need: RuleNeed) -> Result<State, LoadStop> {
        let (first, deck, mut last) = (self.leaves.len(), need.deck(self.game), 0);
        for (place, (input, weight)) in need.inputs(self.game).into_iter().enumerate() {
            last = self.leaves.len();
            self.try_input(origin, input, Share::of(weight, deck))?;
            self.note_card(last, card_at(deck, place));
        }
        Ok(self.add_question(origin, need, first, last))
    }

    /// Makes a row of the leaves from `first` on. For a question, those from `first_no` follow a no.
    #[inline(never)]
    fn add_question(&mut self, origin: Origin<'_>, need: RuleNeed, first: usize, first_no: usize) -> State {
        let (rule, end) = (self.game.rule(need.rule()), self.leaves.len());
        let offers = match need {
            RuleNeed::Answer(_) => {
                vec![(Decision::Answer(true), first..first_no), (Decision::Answer(false), first_no..end)]
            }
            _ => vec![(Decision::Draw, first..end)],
        };
        for (decision, leaves) in offers {
            let shares: Vec<_> = self.leaves[leaves.clone()].iter().map(|&(share, _)| share).collect();
            let weights = self.whole_weights(&shares, &rule.span, || format!("rule {}", quoted(rule.name())));
            self.leaves[leaves].iter().for_each(|&(_, outcome)| self.question_rows.push(outcome));
            self.question_rows.end_offer(decision, &weights);
        }
        self.question_rows.end_row();
        self.leaves.truncate(first);

        self.question_rows.charge(size_of::<Question>() + size_of_val(&self.inputs[..]));
        let Origin { state, action, throw, .. } = origin;
        self.questions.push(Question { origin: state, action, throw: throw as u32, inputs: self.inputs[..].into() });
        State::new(self.game.state_count() + self.questions.len() - 1)
    }

    #[cold]
    fn note_failure(&mut self, Origin { state, action, throw, .. }: Origin<'_>, failure: MoveFailure) {
        let (game, inputs) = (self.game, &self.inputs);
        self.budget.fault(FaultKind::Move(failure.cause), || {
            let (so_far, _) = trace_move(game, state, action, game.action(action).throws[throw], inputs);
            describe_failure(game, &so_far, failure)
        });
    }
}
