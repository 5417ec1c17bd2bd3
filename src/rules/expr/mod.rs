//! Expressions over checked whole numbers and conditions.

mod eval;
mod parse;
mod token;

use super::dice::{Detail, Throw};
use super::source::Span;

pub(super) use eval::Arithmetic;
pub(super) use parse::{Kind, Names, parse};
pub(super) use token::{is_name, name};

/// The names whose value changes from move to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Variable {
    Square,
    From,
    Move,
    Low,
    High,
    Doubles,
    Direction,
}

const VARIABLES: [(&str, Variable); 7] = [
    ("square", Variable::Square),
    ("from", Variable::From),
    ("move", Variable::Move),
    ("low", Variable::Low),
    ("high", Variable::High),
    ("doubles", Variable::Doubles),
    ("direction", Variable::Direction),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    Abs,
    Min,
    Max,
    IsPrime,
    DigitSum,
}

const FUNCTIONS: [(&str, Function); 5] = [
    ("abs", Function::Abs),
    ("min", Function::Min),
    ("max", Function::Max),
    ("is_prime", Function::IsPrime),
    ("digit_sum", Function::DigitSum),
];

const KEYWORDS: [&str; 5] = ["true", "false", "and", "or", "not"];

/// Whether expressions give this word a meaning of their own.
pub(super) fn is_reserved(word: &str) -> bool {
    VARIABLES.iter().any(|(name, _)| *name == word)
        || FUNCTIONS.iter().any(|(name, _)| *name == word)
        || KEYWORDS.contains(&word)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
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
enum Node {
    Value(i64),
    Variable(Variable),
    Negate(Box<Node>),
    Not(Box<Node>),
    Call(Function, Box<[Node]>),
    /// Operators of one precedence, left to right. Being flat, a long sum needs no deep recursion.
    Series(Box<Node>, Box<[(Operator, Node)]>),
}

/// The values of the variables at one landing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope([i64; VARIABLES.len()]);

impl Scope {
    pub fn new(from: i64, throw: Throw, square: i64) -> Self {
        Self([square, from, throw.total, throw.low, throw.high, throw.doubles.into(), 1])
    }

    pub fn square(&self) -> i64 {
        self.0[Variable::Square as usize]
    }

    pub fn set_square(&mut self, square: i64) {
        self.0[Variable::Square as usize] = square;
    }

    pub fn turn_back(&mut self) {
        self.0[Variable::Direction as usize] = -1;
    }
}

/// A checked expression and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    root: Node,
    /// One bit for each [`Variable`] that it reads.
    reads: u8,
    /// Its operators and operands, which is what one evaluation costs of the loading budget.
    size: u64,
    /// As written, with the constants' values in place of their names.
    shown: String,
    pub(super) span: Span,
}

impl Expr {
    pub(super) fn number(value: i64, span: Span) -> Self {
        Self { root: Node::Value(value), reads: 0, size: 1, shown: value.to_string(), span }
    }

    /// The value in `scope`, with its cost added to `steps`.
    #[inline]
    pub(super) fn evaluate(&self, scope: &Scope, steps: &mut u64) -> Result<i64, Arithmetic> {
        *steps += self.size;
        eval::evaluate(&self.root, scope, steps)
    }

    fn reads(&self, variable: Variable) -> bool {
        self.reads & 1 << variable as u8 != 0
    }

    /// Whether its value is the same however the token came to the square.
    pub fn reads_only_square(&self) -> bool {
        self.reads & !(1 << Variable::Square as u8) == 0
    }

    pub(super) fn detail(&self) -> Detail {
        if self.reads(Variable::Low) || self.reads(Variable::High) {
            Detail::Extremes
        } else if self.reads(Variable::Doubles) {
            Detail::Doubles
        } else {
            Detail::Total
        }
    }

    pub fn shown(&self) -> &str {
        &self.shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str, kind: Kind) -> Result<i64, String> {
        let names = Names::from_iter([("goal".to_owned(), 100), ("latté".to_owned(), 7)]);
        let expr = parse(text, kind, &names).map_err(|problem| format!("{} ({:?})", problem.message, problem.help))?;
        expr.evaluate(&Scope::new(10, Throw::of(3), 13), &mut 0).map_err(|error| error.to_string())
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
