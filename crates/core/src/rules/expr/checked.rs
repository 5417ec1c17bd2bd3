//! A checked expression.

use super::eval::{self, Arithmetic};
use super::names::{BuiltIn, Reads};
use super::scope::Scope;
use super::tree::Node;
use crate::rules::dice::Detail;
use crate::rules::source::Span;

/// A checked expression and where it was written.
#[derive(Clone, Debug)]
pub struct Expr {
    pub(super) root: Node,
    pub(crate) reads: Reads,
    /// Its operators and operands, which is what one evaluation costs of the loading budget.
    pub(super) size: u64,
    /// As written, with the constants' values in place of their names.
    pub(super) shown: String,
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
        eval::evaluate(&self.root, scope, steps)
    }

    /// The value of an expression that loading has tried in this scope.
    #[inline]
    pub(crate) fn value(&self, scope: &Scope) -> i64 {
        eval::evaluate(&self.root, scope, &mut 0).unwrap_or_default()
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
