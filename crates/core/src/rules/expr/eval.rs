//! A checked expression, and evaluating it.

use smallvec::SmallVec;

use super::names::{BUILT_IN_NAMES, BuiltIn, Function, Reads};
use super::tree::{Node, Operator};
use crate::rules::{Counts, Detail, Seat, Span, Square, Throw};

/// A checked expression and where it was written.
#[derive(Clone, Debug)]
pub struct Expr {
    pub(crate) root: Node,
    pub(crate) reads: Reads,
    /// Its operators and operands, which is what one evaluation costs of the loading budget.
    pub(crate) size: u64,
    /// As written, with the constants' values in place of their names.
    pub(crate) shown: String,
    pub(crate) span: Span,
}

impl Expr {
    pub(crate) fn number(value: i64, span: Span) -> Self {
        Self { root: Node::Value(value), reads: Reads::NOTHING, size: 1, shown: value.to_string(), span }
    }

    /// The value in `scope`, with its cost added to `steps`.
    #[inline]
    pub(crate) fn evaluate(&self, scope: &Scope, steps: &mut u64) -> Result<i64, Arithmetic> {
        *steps += self.size;
        evaluate(&self.root, scope, steps)
    }

    /// The value of an expression that loading has tried in this scope.
    #[inline]
    pub(crate) fn value(&self, scope: &Scope) -> i64 {
        evaluate(&self.root, scope, &mut 0).unwrap_or_default()
    }

    /// Whether its value is the same however the token came to the square.
    pub fn reads_only_square(&self) -> bool {
        self.reads.is_within(Reads::NOTHING.and(BuiltIn::Square))
    }

    pub(crate) fn detail(&self) -> Detail {
        if self.reads.has(BuiltIn::Low) || self.reads.has(BuiltIn::High) {
            Detail::Extremes
        } else if self.reads.has(BuiltIn::Doubles) {
            Detail::Doubles
        } else {
            Detail::Total
        }
    }

    /// Its tree, unless that is too large to be worth reading out.
    pub fn tree(&self) -> Option<&Node> {
        const MAX_SIZE: u64 = 200;
        (self.size <= MAX_SIZE).then_some(&self.root)
    }

    pub fn shown(&self) -> &str {
        &self.shown
    }
}

/// One value for each of a game's variables, in the order of the file.
pub type Values = SmallVec<[i64; 4]>;

/// The values of all that varies, at one moment of a move.
#[derive(Debug)]
pub(crate) struct Scope {
    built_ins: [i64; BUILT_IN_NAMES.len()],
    pub(crate) variables: Values,
}

impl Scope {
    /// A token that stands on a square and has thrown nothing yet.
    pub fn standing(square: Square, seat: Seat, variables: Values) -> Self {
        let mut scope = Self { built_ins: [0; BUILT_IN_NAMES.len()], variables };
        scope.set(BuiltIn::Square, square.0);
        scope.set(BuiltIn::From, square.0);
        scope.set(BuiltIn::Direction, 1);
        scope.set(BuiltIn::Seat, seat.number() as i64);
        scope
    }

    /// As `clone`, which is slow for the small vector.
    #[inline]
    pub fn copied(&self) -> Self {
        let variables = if self.variables.is_empty() { Values::new() } else { Values::from_slice(&self.variables) };
        Self { built_ins: self.built_ins, variables }
    }

    #[inline]
    pub fn get(&self, name: BuiltIn) -> i64 {
        self.built_ins[name as usize]
    }

    #[inline]
    pub fn set(&mut self, name: BuiltIn, value: i64) {
        self.built_ins[name as usize] = value;
    }

    #[inline]
    pub fn square(&self) -> i64 {
        self.get(BuiltIn::Square)
    }

    #[inline]
    pub fn set_counts(&mut self, counts: Counts) {
        self.set(BuiltIn::Waiting, counts.waiting.into());
        self.set(BuiltIn::Finished, counts.finished.into());
    }

    #[inline]
    pub fn set_throw(&mut self, throw: Throw) {
        self.set(BuiltIn::Move, throw.total);
        self.set(BuiltIn::Low, throw.low);
        self.set(BuiltIn::High, throw.high);
        self.set(BuiltIn::Doubles, throw.doubles.into());
    }
}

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
