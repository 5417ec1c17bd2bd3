//! Evaluating a checked expression.

use super::names::Function;
use super::scope::Scope;
use super::tree::{Node, Operator};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub(crate) enum Arithmetic {
    #[error("overflows 64 bits")]
    Overflow,
    #[error("divides by zero")]
    DivisionByZero,
    #[error("asks for an `item` that is out of its list's range")]
    NoItem,
}

/// What one search of a sorted list costs of the loading budget. The last halvings of a huge list miss the cache.
pub(crate) fn search_cost(length: usize) -> u64 {
    let halvings = u64::from(usize::BITS - length.leading_zeros());
    halvings + 20 * halvings.saturating_sub(16)
}

/// Leaves are handled in line, since most operands are leaves.
#[inline(always)]
pub(crate) fn evaluate(node: &Node, scope: &Scope, steps: &mut u64) -> Result<i64, Arithmetic> {
    match node {
        Node::Value(value) => Ok(*value),
        Node::BuiltIn(name) => Ok(scope.get(*name)),
        _ => evaluate_branch(node, scope, steps),
    }
}

fn evaluate_branch(node: &Node, scope: &Scope, steps: &mut u64) -> Result<i64, Arithmetic> {
    match node {
        Node::Series(first, rest) => {
            let mut value = evaluate(first, scope, steps)?;
            for (operator, operand) in rest {
                if matches!((operator, value), (Operator::Or, 1) | (Operator::And, 0)) {
                    break;
                }
                value = apply(*operator, value, evaluate(operand, scope, steps)?)?;
            }
            Ok(value)
        }
        Node::Variable(place) => Ok(scope.variables[*place]),
        _ => evaluate_rare(node, scope, steps),
    }
}

/// Kept apart so that the commonest nodes need few registers.
#[inline(never)]
fn evaluate_rare(node: &Node, scope: &Scope, steps: &mut u64) -> Result<i64, Arithmetic> {
    match node {
        Node::Negate(operand) => evaluate(operand, scope, steps)?.checked_neg().ok_or(Arithmetic::Overflow),
        Node::Not(operand) => Ok(1 - evaluate(operand, scope, steps)?),
        Node::Call(Function::If, arguments) => {
            let holds = evaluate(&arguments[0], scope, steps)? != 0;
            evaluate(&arguments[if holds { 1 } else { 2 }], scope, steps)
        }
        Node::Call(function, arguments) => call(*function, arguments, scope, steps),
        Node::In(number, list) => {
            *steps += search_cost(list.items.len());
            Ok(list.items.binary_search(&evaluate(number, scope, steps)?).is_ok().into())
        }
        Node::Next(list, number, goal) => {
            *steps += search_cost(list.items.len());
            let number = evaluate(number, scope, steps)?;
            Ok(*list.items.get(list.items.partition_point(|&item| item <= number)).unwrap_or(goal))
        }
        Node::Item(list, place) => {
            let place = usize::try_from(evaluate(place, scope, steps)?).ok().and_then(|place| place.checked_sub(1));
            place.and_then(|place| list.written.get(place)).copied().ok_or(Arithmetic::NoItem)
        }
        Node::Value(_) | Node::BuiltIn(_) | Node::Variable(_) | Node::Series(..) => evaluate(node, scope, steps),
    }
}

#[inline(always)]
fn apply(operator: Operator, left: i64, right: i64) -> Result<i64, Arithmetic> {
    let value = match operator {
        Operator::Or | Operator::And => Some(right),
        Operator::Equal => Some((left == right).into()),
        Operator::Unequal => Some((left != right).into()),
        Operator::Less => Some((left < right).into()),
        Operator::AtMost => Some((left <= right).into()),
        Operator::Greater => Some((left > right).into()),
        Operator::AtLeast => Some((left >= right).into()),
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide | Operator::Remainder if right == 0 => return Err(Arithmetic::DivisionByZero),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => Some(left.wrapping_rem(right)),
    };
    value.ok_or(Arithmetic::Overflow)
}

fn call(function: Function, arguments: &[Node], scope: &Scope, steps: &mut u64) -> Result<i64, Arithmetic> {
    let mut value = evaluate(&arguments[0], scope, steps)?;
    for argument in &arguments[1..] {
        let other = evaluate(argument, scope, steps)?;
        value = if function == Function::Min { value.min(other) } else { value.max(other) };
    }
    let bits = u64::from(u64::BITS - value.unsigned_abs().leading_zeros());
    match function {
        Function::Min | Function::Max | Function::If => Ok(value),
        Function::Abs => value.checked_abs().ok_or(Arithmetic::Overflow),
        Function::IsPrime => {
            // The test takes more rounds, each longer, as the number grows.
            *steps += bits * bits * bits / 64;
            Ok((value >= 2 && primal_check::miller_rabin(value as u64)).into())
        }
        Function::DigitSum => {
            *steps += bits / 4;
            let rests = std::iter::successors(Some(value.unsigned_abs()), |rest| (*rest >= 10).then_some(rest / 10));
            Ok(rests.map(|rest| (rest % 10) as i64).sum())
        }
    }
}
