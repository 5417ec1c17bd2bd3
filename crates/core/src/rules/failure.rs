//! Why a move has no end, in words, and where in the file to look.

use super::text::{grouped, list, quoted};
use super::{
    Assignments, Cause, Expr, ExprKey, Game, Input, MAX_HOPS, MAX_INPUTS, Move, MoveFailure, Problem, Span, Step,
};

/// The advice for an expression that has no value.
pub(super) const GUARD: &str = "guard it with a condition, or keep its numbers smaller";

/// `so_far` is the story of the move up to its failure.
pub(super) fn describe_failure(game: &Game, so_far: &Move, MoveFailure { cause, square }: MoveFailure) -> Problem {
    let rule = |id| format!("rule {}", quoted(game.rule(id).name()));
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
            let limit = grouped(MAX_HOPS);
            format!("{} makes an endless chain, {}, past the limit of {limit} hops", rule(id), route())
        }
        Cause::TooManyInputs(id) => {
            let limit = format!("{} throws and answers in one move", grouped(MAX_INPUTS as u64));
            format!("{} can make an endless chain, {}, past the limit of {limit}", rule(id), route())
        }
        Cause::UnknownState => "the variables end as the game's own dice never leave them".to_owned(),
    };
    let input = |input: &Input| match *input {
        Input::Chance(true) => "a chance comes up".to_owned(),
        Input::Chance(false) => "a chance does not come up".to_owned(),
        Input::Answer(yes) => format!("the answer is {}", if yes { "yes" } else { "no" }),
        Input::Rolled(total) => format!("a rule rolls {total}"),
    };
    let thrown = format!("{} moves {}", quoted(game.action(so_far.action).name()), so_far.throw.total);
    let events = list([thrown].into_iter().chain(so_far.inputs.iter().take(3).map(input)), "and");
    let message = format!("{what} (from {}{}, when {events})", so_far.from, game.beyond_square(so_far.state));
    let (span, help) = advice(game, so_far, cause);
    Problem::at(span, message).help(help)
}

/// What to point at, and what to do about it.
fn advice<'a>(game: &'a Game, so_far: &Move, cause: Cause) -> (&'a Span, &'static str) {
    const BRING_BACK: &str = "with `overshoot = \"rules\"` a rule must bring the token back, such as `when = \"square > goal\"` with `to = \"square - goal\"`";
    let at = |key, [when, to, again]: [Option<&'a Expr>; 3], set: &'a Assignments| match key {
        ExprKey::When => when,
        ExprKey::To | ExprKey::RivalTo => to,
        ExprKey::Again => again,
        ExprKey::Set(place) => Some(&set.0[place].1),
    };
    let action = game.action(so_far.action);
    match cause {
        Cause::Overflow | Cause::UnknownState => (&action.span, "use smaller numbers"),
        Cause::Action(_, key, _) => {
            let expression = at(key, [&action.when, &action.to, &action.again].map(Option::as_ref), &action.set);
            (expression.map_or(&action.span, |expression| &expression.span), GUARD)
        }
        Cause::Rule(id, key, _) => {
            let rule = game.rule(id);
            let to = if key == ExprKey::RivalTo { &rule.rival_to } else { &rule.to };
            let expression = at(key, [rule.when.as_ref(), to.as_ref(), None], &rule.set);
            (expression.map_or(&rule.span, |expression| &expression.span), GUARD)
        }
        Cause::EndlessChain(id) | Cause::TooManyInputs(id) => {
            (&game.rule(id).span, "remove `chain`, or break the loop")
        }
        Cause::PastGoal(Some(id)) => (&game.rule(id).span, BRING_BACK),
        Cause::PastGoal(None) => (&game.goal_span, BRING_BACK),
    }
}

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
