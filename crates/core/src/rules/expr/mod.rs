//! Expressions over checked whole numbers and conditions.

mod eval;
mod names;
mod parse;
mod token;

use std::sync::Arc;

pub(super) use eval::{Arithmetic, search_cost};
pub use names::{BuiltIn, Function, List};
pub(super) use names::{Context, Meaning, Names, Reads, is_reserved};
pub(super) use parse::{Kind, parse};
use smallvec::SmallVec;
pub(super) use token::{is_name, name};

use self::names::BUILT_INS;
use super::dice::{Detail, Throw};
use super::ids::{Seat, Square};
use super::source::Span;
use super::variable::Variable;

/// One value for each of a game's variables, in the order of the file.
pub type Values = SmallVec<[i64; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// A type-checked tree. Conditions are 0 and 1.
#[derive(Clone, Debug)]
pub enum Node {
    Value(i64),
    BuiltIn(BuiltIn),
    /// By its place among the game's variables.
    Variable(usize),
    Negate(Box<Node>),
    Not(Box<Node>),
    Call(Function, Box<[Node]>),
    In(Box<Node>, Arc<List>),
    /// The least item above a number, or else the goal, which is given last.
    Next(Arc<List>, Box<Node>, i64),
    /// Operators of one precedence, left to right. Being flat, a long sum needs no deep recursion.
    Series(Box<Node>, Box<[(Operator, Node)]>),
}

impl Node {
    fn reads_only(&self, is_fixed: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Value(_) => true,
            Self::BuiltIn(_) => false,
            Self::Variable(place) => is_fixed(*place),
            Self::Negate(only) | Self::Not(only) | Self::In(only, _) | Self::Next(_, only, _) => {
                only.reads_only(is_fixed)
            }
            Self::Call(_, arguments) => arguments.iter().all(|argument| argument.reads_only(is_fixed)),
            Self::Series(first, rest) => {
                first.reads_only(is_fixed) && rest.iter().all(|(_, next)| next.reads_only(is_fixed))
            }
        }
    }

    /// Its value, if it reads nothing that can change. A variable with a range of one value cannot.
    pub fn constant(&self, variables: &[Variable]) -> Option<i64> {
        let is_constant = self.reads_only(&|place| variables[place].min() == variables[place].max());
        let scope = || Scope::standing(Square(0), Seat::FIRST, variables.iter().map(Variable::min).collect());
        is_constant.then(|| eval::evaluate(self, &scope(), &mut 0).ok())?
    }
}

/// The values of all that varies, at one moment of a move.
#[derive(Debug)]
pub(crate) struct Scope {
    built_ins: [i64; BUILT_INS.len()],
    pub(super) variables: Values,
}

impl Scope {
    /// A token that stands on a square and has thrown nothing yet.
    pub fn standing(square: Square, seat: Seat, variables: Values) -> Self {
        let mut scope = Self { built_ins: [0; BUILT_INS.len()], variables };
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
    pub fn set_throw(&mut self, throw: Throw) {
        self.set(BuiltIn::Move, throw.total);
        self.set(BuiltIn::Low, throw.low);
        self.set(BuiltIn::High, throw.high);
        self.set(BuiltIn::Doubles, throw.doubles.into());
    }
}

/// A checked expression and where it was written.
#[derive(Clone, Debug)]
pub struct Expr {
    root: Node,
    pub(super) reads: Reads,
    /// Its operators and operands, which is what one evaluation costs of the loading budget.
    size: u64,
    /// As written, with the constants' values in place of their names.
    shown: String,
    pub(super) span: Span,
}

impl Expr {
    pub(super) fn number(value: i64, span: Span) -> Self {
        Self { root: Node::Value(value), reads: Reads::NOTHING, size: 1, shown: value.to_string(), span }
    }

    /// The value in `scope`, with its cost added to `steps`.
    #[inline]
    pub(super) fn evaluate(&self, scope: &Scope, steps: &mut u64) -> Result<i64, Arithmetic> {
        *steps += self.size;
        eval::evaluate(&self.root, scope, steps)
    }

    /// Whether its value is the same however the token came to the square.
    pub fn reads_only_square(&self) -> bool {
        self.reads.is_within(Reads::NOTHING.and(BuiltIn::Square))
    }

    pub(super) fn detail(&self) -> Detail {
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
        const LARGEST: u64 = 200;
        (self.size <= LARGEST).then_some(&self.root)
    }

    pub fn shown(&self) -> &str {
        &self.shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str, kind: Kind) -> Result<i64, String> {
        let mut names = Names::default();
        names.insert("goal", Meaning::Number(100));
        names.insert("latté", Meaning::Number(7));
        names.insert("red", Meaning::List(List::new(Some("red"), vec![13, 1, 20])));
        names.insert("pot", Meaning::Variable(0));
        let expr = parse(text, kind, &names, Context::MOVE);
        let expr = expr.map_err(|problem| format!("{} ({:?})", problem.message, problem.help))?;
        let mut scope = Scope::standing(Square(10), Seat::new(1), Values::from_slice(&[5]));
        scope.set_throw(Throw::of(3));
        scope.set(BuiltIn::Square, 13);
        expr.evaluate(&scope, &mut 0).map_err(|error| error.to_string())
    }

    #[test]
    fn arithmetic_follows_java() {
        for (text, expected) in [
            ("1 + 2 * 3", 7),
            ("(1 + 2) * 3", 9),
            ("10 - 3 - 2", 5),
            ("-7 / 2", -3),
            ("-7 % 2", -1),
            ("- -from", 10),
            ("goal - latté * move", 79),
            ("abs(-4) + min(3, 1, 2) + max(1, square)", 18),
            ("digit_sum(-1_234)", 10),
            ("if(pot > seat, pot, 1 / 0) + if(doubles, 1 / 0, seat)", 7),
            ("next(red, 0) + next(red, square) + next(red, 20)", 121),
            ("next([4, latté], 4)", 7),
        ] {
            assert_eq!(value(text, Kind::Number), Ok(expected), "{text}");
        }
    }

    #[test]
    fn conditions_short_circuit() {
        for (text, expected) in [
            ("true || 1 / 0 == 1", 1),
            ("false and 1 / 0 == 1", 0),
            ("not square == 13", 0),
            ("!doubles && is_prime(square) && !is_prime(1) && !is_prime(-7)", 1),
            ("true || false && false", 1),
            ("doubles == false", 1),
            ("doubles != !true", 0),
            ("square in red and move + 4 in [-1, latté,] and not from in []", 1),
        ] {
            assert_eq!(value(text, Kind::Condition), Ok(expected), "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("square = 3", "`==`"),
            ("square % 5", "`square % 5` is a number"),
            ("1 < square < 5", "&&"),
            ("sqare == 1", "did you mean `square`"),
            ("square ≤ 3", "`<=`"),
            ("(square == 1", "never closed"),
            ("doubles + 1 == 2", "`doubles` is a condition"),
            ("abs(1, 2) == 1", "one number"),
            ("square == 1.5", "whole"),
            ("square / (move - 3) == 1", "zero"),
            ("9223372036854775807 + square > 0", "overflow"),
            ("", "empty"),
            ("red == 1", "`red` is a list"),
            ("square in latté", "a list"),
            ("square in [pot]", "whole numbers or constants"),
            ("square in [1, 2", "never closed"),
            ("square not in red", "`not square in"),
            ("square in red == true", "cannot follow"),
            ("if(1, 2, 3) == 2", "a condition is needed"),
            ("if(true, 2) == 2", "a condition and two numbers"),
            ("rolled == 1", "has a `roll`"),
        ] {
            let message = value(text, Kind::Condition).unwrap_err();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    #[test]
    fn nesting_is_limited_but_length_is_not() {
        let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(value(&nested(64), Kind::Number), Ok(1));
        assert!(value(&nested(65), Kind::Number).unwrap_err().contains("64"));
        assert_eq!(value(&["move"; 100_000].join("+"), Kind::Number), Ok(300_000));
    }
}
