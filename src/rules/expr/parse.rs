//! From tokens to a type-checked tree.

use std::collections::BTreeMap;

use super::token::{Token, tokens};
use super::{Expr, FUNCTIONS, Function, KEYWORDS, Node, Operator, VARIABLES, Variable};
use crate::rules::fault::Problem;
use crate::rules::source::Span;
use crate::rules::text::{printable, quoted, suggestion};

const MAX_NESTING: usize = 64;

/// The names with one value for the whole game: the constants, `start`, `goal` and `lowest`.
pub(crate) type Names = BTreeMap<String, i64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    Condition,
}

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

impl Level {
    fn of(operator: Operator) -> Self {
        match operator {
            Operator::Or => Self::Or,
            Operator::And => Self::And,
            Operator::Add | Operator::Subtract => Self::Sum,
            Operator::Multiply | Operator::Divide | Operator::Remainder => Self::Product,
            _ => Self::Comparison,
        }
    }

    fn tighter(self) -> Option<Self> {
        [Self::And, Self::Comparison, Self::Sum, Self::Product].get(self as usize).copied()
    }
}

struct Term {
    node: Node,
    kind: Kind,
    span: Span,
}

struct Parser<'a> {
    text: &'a str,
    names: &'a Names,
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    nesting: usize,
    reads: u8,
}

/// Parses `text` as an expression of the given kind. Spans count from the start of `text`.
pub(crate) fn parse(text: &str, kind: Kind, names: &Names) -> Result<Expr, Problem> {
    if text.trim().is_empty() {
        return Err(Problem::at(&(0..text.len()), "the expression is empty"));
    }
    let mut parser = Parser { text, names, tokens: tokens(text)?, next: 0, nesting: 0, reads: 0 };
    let term = parser.series(Level::Or)?;
    if parser.peek() != Token::End {
        return Err(parser.unexpected("an operator"));
    }
    Ok(Expr {
        root: parser.expect(term, kind)?,
        reads: parser.reads,
        size: parser.tokens.len() as u64 - 1,
        shown: parser.with_values(),
        span: 0..text.len(),
    })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn span(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: usize) -> Span {
        start..self.tokens[self.next - 1].1.end
    }

    fn take(&mut self, token: Token<'_>) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let span = self.span();
        match self.peek() {
            Token::End => Problem::at(&span, format!("the expression ends where {wanted} should be")),
            _ => Problem::at(&span, format!("found {} where {wanted} should be", quoted(&self.text[span.clone()]))),
        }
    }

    fn expect(&self, term: Term, kind: Kind) -> Result<Node, Problem> {
        if term.kind == kind {
            return Ok(term.node);
        }
        let text = &self.text[term.span.clone()];
        Err(match kind {
            Kind::Number => Problem::at(&term.span, format!("{} is a condition, but a number is needed", quoted(text))),
            Kind::Condition => {
                Problem::at(&term.span, format!("{} is a number, but a condition is needed", quoted(text)))
                    .help(format!("compare it with something, as in {}", quoted(&format!("{text} == 0"))))
            }
        })
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T, Problem>) -> Result<T, Problem> {
        if self.nesting == MAX_NESTING {
            return Err(Problem::at(
                &self.span(),
                format!("the expression is nested past the limit of {MAX_NESTING} levels"),
            ));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    fn operand(&mut self, level: Level) -> Result<Term, Problem> {
        match level.tighter() {
            Some(tighter) => self.series(tighter),
            None => self.atom(),
        }
    }

    fn operator(&self, level: Level) -> Option<Operator> {
        match self.peek() {
            Token::Operator(operator) if Level::of(operator) == level => Some(operator),
            _ => None,
        }
    }

    fn series(&mut self, level: Level) -> Result<Term, Problem> {
        let first = self.operand(level)?;
        let Some(operator) = self.operator(level) else { return Ok(first) };
        let start = first.span.start;
        let (takes, gives) = match level {
            Level::Or | Level::And => (Kind::Condition, Kind::Condition),
            Level::Comparison if matches!(operator, Operator::Equal | Operator::Unequal) => {
                (first.kind, Kind::Condition)
            }
            Level::Comparison => (Kind::Number, Kind::Condition),
            Level::Sum | Level::Product => (Kind::Number, Kind::Number),
        };
        let first = self.expect(first, takes)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.operator(level) {
            if level == Level::Comparison && !rest.is_empty() {
                return Err(Problem::at(&self.span(), "one comparison cannot follow another")
                    .help("join them with `&&`, as in `1 < square && square < 5`"));
            }
            self.next += 1;
            let operand = self.operand(level)?;
            rest.push((operator, self.expect(operand, takes)?));
        }
        Ok(Term { node: Node::Series(Box::new(first), rest.into()), kind: gives, span: self.since(start) })
    }

    fn atom(&mut self) -> Result<Term, Problem> {
        let (token, span) = (self.peek(), self.span());
        if matches!(token, Token::End | Token::Close | Token::Comma)
            || matches!(token, Token::Operator(sign) if sign != Operator::Subtract)
        {
            return Err(self.unexpected("a number or a name"));
        }
        self.next += 1;
        let (node, kind) = match token {
            Token::Number(value) => (Node::Value(value), Kind::Number),
            Token::Name(name) => self.named(name, &span)?,
            // As in Python, `not square == 3` denies the whole comparison.
            Token::Not => {
                let operand = self.nested(|parser| parser.series(Level::Comparison))?;
                (Node::Not(Box::new(self.expect(operand, Kind::Condition)?)), Kind::Condition)
            }
            Token::Open => {
                let inner = self.nested(|parser| parser.series(Level::Or))?;
                self.close(&span)?;
                (inner.node, inner.kind)
            }
            _ => {
                let operand = self.nested(Self::atom)?;
                (Node::Negate(Box::new(self.expect(operand, Kind::Number)?)), Kind::Number)
            }
        };
        Ok(Term { node, kind, span: self.since(span.start) })
    }

    fn close(&mut self, opening: &Span) -> Result<(), Problem> {
        match self.peek() {
            _ if self.take(Token::Close) => Ok(()),
            Token::End => Err(Problem::at(opening, "this bracket is never closed").help("add `)`")),
            _ => Err(self.unexpected("an operator or `)`")),
        }
    }

    fn named(&mut self, name: &str, span: &Span) -> Result<(Node, Kind), Problem> {
        if let Some(&value) = self.names.get(name) {
            return Ok((Node::Value(value), Kind::Number));
        }
        if let Some(&(_, variable)) = VARIABLES.iter().find(|(known, _)| *known == name) {
            self.reads |= 1 << variable as u8;
            let kind = if variable == Variable::Doubles { Kind::Condition } else { Kind::Number };
            return Ok((Node::Variable(variable), kind));
        }
        if let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) {
            return self.call(function, name, span);
        }
        if let Ok(truth) = name.parse::<bool>() {
            return Ok((Node::Value(truth.into()), Kind::Condition));
        }
        let known: Vec<&str> = (VARIABLES.iter().map(|(name, _)| *name))
            .chain(self.names.keys().take(100).map(String::as_str))
            .chain(FUNCTIONS.iter().map(|(name, _)| *name))
            .chain(KEYWORDS)
            .collect();
        Err(Problem::at(span, format!("unknown name {}", quoted(name))).help(suggestion(name, &known)))
    }

    fn call(&mut self, function: Function, name: &str, span: &Span) -> Result<(Node, Kind), Problem> {
        let opening = self.span();
        if !self.take(Token::Open) {
            return Err(Problem::at(span, format!("`{name}` is a function")).help(format!("write `{name}(…)`")));
        }
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.take(Token::Comma) {
            let argument = self.nested(|parser| parser.series(Level::Or))?;
            arguments.push(self.expect(argument, Kind::Number)?);
        }
        self.close(&opening)?;
        let takes_several = matches!(function, Function::Min | Function::Max);
        if takes_several != (arguments.len() > 1) {
            let wanted = if takes_several { "two or more numbers" } else { "one number" };
            return Err(Problem::at(&self.since(span.start), format!("`{name}` takes {wanted}")));
        }
        let kind = if function == Function::IsPrime { Kind::Condition } else { Kind::Number };
        Ok((Node::Call(function, arguments.into()), kind))
    }

    /// The text with each constant's value in place of its name.
    fn with_values(&self) -> String {
        let (mut shown, mut copied) = (String::new(), 0);
        for (token, span) in &self.tokens {
            if let Token::Name(name) = token
                && let Some(value) = self.names.get(*name)
            {
                shown += &self.text[copied..span.start];
                shown += &value.to_string();
                copied = span.end;
            }
        }
        printable((shown + &self.text[copied..]).trim())
    }
}
