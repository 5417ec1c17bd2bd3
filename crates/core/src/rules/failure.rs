//! Why a move has no end, in words, and where in the file to look.

use super::chance::Input;
use super::context::Contexts;
use super::expr::{BuiltIn, Expr};
use super::game::Game;
use super::movement::{Cause, ExprKey, MAX_HOPS, MAX_INPUTS, MoveFailure};
use super::source::Span;
use super::state::State;
use super::story::{Move, Step};
use super::text::{grouped, list, quoted};
use super::variable::Assignments;

#[doc(hidden)]
impl Game {
    /// The seat, variables and context of a state, as a clause to follow its square. Empty if there are none.
    pub fn beyond_square(&self, state: State) -> String {
        let seat = (self.seat_kinds() > 1).then(|| format!("seat = {}", self.seat_of(state).number()));
        let values = self.variables.iter().zip(self.values_of(state));
        let values = values.map(|(of, value)| format!("{} = {value}", of.name));
        let (scope, Contexts { rival, waiting, finished }) = (self.scope_of(state), self.contexts);
        let context = [
            (rival, "rival", BuiltIn::Rival),
            (waiting, "waiting", BuiltIn::Waiting),
            (finished, "finished", BuiltIn::Finished),
        ];
        let context = context.into_iter().filter(|&(is_read, ..)| is_read);
        let context = context.map(|(_, name, built_in)| format!("{name} = {}", scope.get(built_in)));
        let parts = list(seat.into_iter().chain(values).chain(context), "and");
        if parts.is_empty() { parts } else { format!(" with {parts}") }
    }

    /// `so_far` is the story of the move up to its failure.
    pub(super) fn explain_failure(&self, so_far: &Move, MoveFailure { cause, square }: MoveFailure) -> String {
        let rule = |id| format!("rule {}", quoted(self.rule(id).name()));
        let route = || {
            let judged = so_far.steps().iter().filter_map(|step| match step {
                Step::Rule { square, .. } => Some(format!("{square} → ")),
                _ => None,
            });
            judged.take(5).collect::<String>() + "…"
        };
        let what = match cause {
            Cause::Overflow => "the square reached overflows 64 bits".to_owned(),
            Cause::Action(_, key, error) => format!("`{}` {error} on square {square}", key.name()),
            Cause::Rule(id, _, error) => format!("{} {error} on square {square}", rule(id)),
            Cause::PastGoal(None) => format!("the token ends on {square}, past the goal"),
            Cause::PastGoal(Some(id)) => format!("{} leaves the token on {square}, past the goal", rule(id)),
            Cause::EndlessChain(id) => {
                format!(
                    "{} makes an endless chain, {}, past the limit of {} hops",
                    rule(id),
                    route(),
                    grouped(MAX_HOPS)
                )
            }
            Cause::TooManyInputs(id) => format!(
                "{} can make an endless chain, {}, past the limit of {} throws and answers in one move",
                rule(id),
                route(),
                grouped(MAX_INPUTS as u64)
            ),
            Cause::UnknownState => "the variables end as the game's own dice never leave them".to_owned(),
        };
        let input = |input: &Input| match *input {
            Input::Chance(true) => "a chance comes up".to_owned(),
            Input::Chance(false) => "a chance does not come up".to_owned(),
            Input::Answer(yes) => format!("the answer is {}", if yes { "yes" } else { "no" }),
            Input::Rolled(total) => format!("a rule rolls {total}"),
        };
        let thrown = format!("{} moves {}", quoted(self.action(so_far.action).name()), so_far.throw.total);
        let events = list([thrown].into_iter().chain(so_far.inputs.iter().take(3).map(input)), "and");
        format!("{what} (from {}{}, when {events})", so_far.from, self.beyond_square(so_far.state))
    }

    /// What to point at, and what to do about it.
    pub(super) fn advice<'a>(&'a self, so_far: &Move, cause: Cause) -> (&'a Span, &'static str) {
        const BRING_BACK: &str = "with `overshoot = \"rules\"` a rule must bring the token back, such as `when = \"square > goal\"` with `to = \"square - goal\"`";
        let at = |key, [when, to, again]: [Option<&'a Expr>; 3], set: &'a Assignments| match key {
            ExprKey::When => when,
            ExprKey::To | ExprKey::RivalTo => to,
            ExprKey::Again => again,
            ExprKey::Set(place) => Some(&set.0[place].1),
        };
        let action = self.action(so_far.action);
        match cause {
            Cause::Overflow | Cause::UnknownState => (&action.span, "use smaller numbers"),
            Cause::Action(_, key, _) => {
                let expression = at(key, [&action.when, &action.to, &action.again].map(Option::as_ref), &action.set);
                (expression.map_or(&action.span, |expression| &expression.span), GUARD)
            }
            Cause::Rule(id, key, _) => {
                let rule = self.rule(id);
                let to = if key == ExprKey::RivalTo { &rule.rival_to } else { &rule.to };
                let expression = at(key, [rule.when.as_ref(), to.as_ref(), None], &rule.set);
                (expression.map_or(&rule.span, |expression| &expression.span), GUARD)
            }
            Cause::EndlessChain(id) | Cause::TooManyInputs(id) => {
                (&self.rule(id).span, "remove `chain`, or break the loop")
            }
            Cause::PastGoal(Some(id)) => (&self.rule(id).span, BRING_BACK),
            Cause::PastGoal(None) => (&self.goal_span, BRING_BACK),
        }
    }
}

/// The advice for an expression that has no value.
pub(super) const GUARD: &str = "guard it with a condition, or keep its numbers smaller";

impl ExprKey {
    fn name(self) -> &'static str {
        match self {
            Self::When => "when",
            Self::To => "to",
            Self::RivalTo => "rival_to",
            Self::Again => "again",
            Self::Set(_) => "set",
        }
    }
}
