//! The tree of an expression.

use std::sync::Arc;

use super::names::{BuiltIn, Function, List};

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
    /// The item at a place in the list as it is written, from 1.
    Item(Arc<List>, Box<Node>),
    /// Operators of one precedence, left to right. Being flat, a long sum needs no deep recursion.
    Series(Box<Node>, Box<[(Operator, Node)]>),
}

impl Node {
    pub(crate) fn reads_only(&self, is_fixed: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Value(_) => true,
            Self::BuiltIn(_) => false,
            Self::Variable(place) => is_fixed(*place),
            Self::Negate(only) | Self::Not(only) | Self::In(only, _) | Self::Next(_, only, _) | Self::Item(_, only) => {
                only.reads_only(is_fixed)
            }
            Self::Call(_, arguments) => arguments.iter().all(|argument| argument.reads_only(is_fixed)),
            Self::Series(first, rest) => {
                first.reads_only(is_fixed) && rest.iter().all(|(_, next)| next.reads_only(is_fixed))
            }
        }
    }
}
