//! From lexemes to a type-checked tree.

use std::sync::Arc;

use super::eval::Expr;
use super::lexer::{Lexeme, lexemes};
use super::names::{BUILT_IN_NAMES, BuiltIn, ExprContext, FUNCTIONS, Function, KEYWORDS, List, Meaning, Names, Reads};
use super::tree::{Node, Operator};
use crate::rules::text::{printable, quoted, suggestion};
use crate::rules::{Problem, Span};

const MAX_NESTING: usize = 64;
/// The functions that take a list first.
const LIST_FUNCTIONS: [&str; 2] = ["next", "item"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    Condition,
}

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

impl Precedence {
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
    lexemes: Vec<(Lexeme<'a>, Span)>,
    next: usize,
    nesting: usize,
    context: ExprContext,
    reads: Reads,
    /// Where constants were named, and their values.
    constants: Vec<(Span, i64)>,
}

/// Parses `text` as an expression of the given kind. Spans count from the start of `text`.
pub fn parse_expression(text: &str, kind: Kind, names: &Names, context: ExprContext) -> Result<Expr, Problem> {
    if text.trim().is_empty() {
        return Err(Problem::at(&(0..text.len()), "the expression is empty"));
    }
    let (lexemes, reads) = (lexemes(text)?, Reads::NOTHING);
    let mut parser = Parser { text, names, lexemes, next: 0, nesting: 0, context, reads, constants: Vec::new() };
    let term = parser.series(Precedence::Or)?;
    if parser.peek() != Lexeme::End {
        return Err(parser.unexpected("an operator"));
    }
    Ok(Expr {
        root: parser.expect(term, kind)?,
        reads: parser.reads,
        size: parser.lexemes.len() as u64 - 1,
        shown: parser.with_values(),
        span: 0..text.len(),
    })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Lexeme<'a> {
        self.lexemes[self.next].0
    }

    fn span(&self) -> Span {
        self.lexemes[self.next].1.clone()
    }

    /// From `start` to the end of the last lexeme taken.
    fn since(&self, start: usize) -> Span {
        start..self.lexemes[self.next - 1].1.end
    }

    fn take(&mut self, lexeme: Lexeme<'_>) -> bool {
        let found = self.peek() == lexeme;
        self.next += usize::from(found);
        found
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let span = self.span();
        match self.peek() {
            Lexeme::End => Problem::at(&span, format!("the expression ends where {wanted} should be")),
            Lexeme::Not if self.lexemes[self.next + 1].0 == Lexeme::Name("in") => {
                Problem::at(&span, "`not` must come first").help("write it as in `not square in [1, 2]`")
            }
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

    fn operand(&mut self, level: Precedence) -> Result<Term, Problem> {
        match level.tighter() {
            Some(tighter) => self.series(tighter),
            None => self.atom(),
        }
    }

    fn operator(&self, level: Precedence) -> Option<Operator> {
        match self.peek() {
            Lexeme::Operator(operator) if Precedence::of(operator) == level => Some(operator),
            _ => None,
        }
    }

    fn series(&mut self, level: Precedence) -> Result<Term, Problem> {
        let first = self.operand(level)?;
        if level == Precedence::Comparison && self.take(Lexeme::Name("in")) {
            return self.membership(first);
        }
        let Some(operator) = self.operator(level) else { return Ok(first) };
        let start = first.span.start;
        let (takes, gives) = match level {
            Precedence::Or | Precedence::And => (Kind::Condition, Kind::Condition),
            Precedence::Comparison if matches!(operator, Operator::Equal | Operator::Unequal) => {
                (first.kind, Kind::Condition)
            }
            Precedence::Comparison => (Kind::Number, Kind::Condition),
            Precedence::Sum | Precedence::Product => (Kind::Number, Kind::Number),
        };
        let first = self.expect(first, takes)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.operator(level) {
            if level == Precedence::Comparison && !rest.is_empty() {
                return Err(self.second_comparison());
            }
            self.next += 1;
            let operand = self.operand(level)?;
            rest.push((operator, self.expect(operand, takes)?));
        }
        Ok(Term { node: Node::Series(Box::new(first), rest.into()), kind: gives, span: self.since(start) })
    }

    fn second_comparison(&self) -> Problem {
        Problem::at(&self.span(), "one comparison cannot follow another")
            .help("join them with `&&`, as in `1 < square && square < 5`")
    }

    /// The rest of `number in list`.
    fn membership(&mut self, number: Term) -> Result<Term, Problem> {
        let start = number.span.start;
        let node = Node::In(Box::new(self.expect(number, Kind::Number)?), self.list()?);
        if self.operator(Precedence::Comparison).is_some() {
            return Err(self.second_comparison());
        }
        Ok(Term { node, kind: Kind::Condition, span: self.since(start) })
    }

    /// A list constant's name, or items in square brackets.
    fn list(&mut self) -> Result<Arc<List>, Problem> {
        let opening = self.span();
        if let Lexeme::Name(name) = self.peek() {
            self.next += 1;
            let lists: Vec<&str> =
                self.names.some(|meaning| matches!(meaning, Meaning::List(_))).chain(["[1, 2]"]).collect();
            return match self.names.get(name) {
                Some(Meaning::List(list)) => Ok(Arc::clone(list)),
                _ => {
                    Err(Problem::at(&opening, format!("{} is not a list", quoted(name))).help(suggestion(name, &lists)))
                }
            };
        }
        if !self.take(Lexeme::OpenList) {
            return Err(self.unexpected("a list such as `[1, 6]`"));
        }
        let mut items = Vec::new();
        while !self.take(Lexeme::CloseList) {
            if self.peek() == Lexeme::End {
                return Err(Problem::at(&opening, "this bracket is never closed").help("add `]`"));
            }
            items.push(self.item()?);
            if !self.take(Lexeme::Comma) && !matches!(self.peek(), Lexeme::CloseList | Lexeme::End) {
                return Err(self.unexpected("`,` or `]`"));
            }
        }
        Ok(List::new(None, items))
    }

    fn item(&mut self) -> Result<i64, Problem> {
        let is_negative = self.take(Lexeme::Operator(Operator::Subtract));
        let term = self.nested(Self::atom)?;
        match (term.node, term.kind) {
            (Node::Value(value), Kind::Number) => Ok(if is_negative { value.saturating_neg() } else { value }),
            _ => Err(Problem::at(&term.span, "the items of a list must be whole numbers or constants")),
        }
    }

    fn atom(&mut self) -> Result<Term, Problem> {
        let (lexeme, span) = (self.peek(), self.span());
        if lexeme == Lexeme::OpenList {
            return Err(
                Problem::at(&span, "a list can only follow `in`, `next(` or `item(`").help("to group, write `(`")
            );
        }
        if matches!(lexeme, Lexeme::End | Lexeme::Close | Lexeme::CloseList | Lexeme::Comma)
            || matches!(lexeme, Lexeme::Operator(sign) if sign != Operator::Subtract)
        {
            return Err(self.unexpected("a number or a name"));
        }
        self.next += 1;
        let (node, kind) = match lexeme {
            Lexeme::Number(value) => (Node::Value(value), Kind::Number),
            Lexeme::Name(name) => self.named(name, &span)?,
            // As in Python, `not square == 3` denies the whole comparison.
            Lexeme::Not => {
                let operand = self.nested(|parser| parser.series(Precedence::Comparison))?;
                (Node::Not(Box::new(self.expect(operand, Kind::Condition)?)), Kind::Condition)
            }
            Lexeme::Open => {
                let inner = self.nested(|parser| parser.series(Precedence::Or))?;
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
            _ if self.take(Lexeme::Close) => Ok(()),
            Lexeme::End => Err(Problem::at(opening, "this bracket is never closed").help("add `)`")),
            _ => Err(self.unexpected("an operator or `)`")),
        }
    }

    fn named(&mut self, name: &str, span: &Span) -> Result<(Node, Kind), Problem> {
        let function = FUNCTIONS.iter().find(|(known, _)| *known == name).map(|&(_, function)| function);
        let own = self.names.get(name);
        if (function.is_some() || LIST_FUNCTIONS.contains(&name)) && (own.is_none() || self.peek() == Lexeme::Open) {
            return self.call(function, name, span);
        }
        match own {
            Some(&Meaning::Number(value)) => {
                self.constants.push((span.clone(), value));
                return Ok((Node::Value(value), Kind::Number));
            }
            Some(&Meaning::Variable(place)) => {
                self.read(Reads::VARIABLES, name, span)?;
                return Ok((Node::Variable(place), Kind::Number));
            }
            Some(Meaning::List(_)) => {
                return Err(Problem::at(span, format!("{} is a list, but a number is needed", quoted(name)))
                    .help(format!("use it as in `square in {name}` or `next({name}, square)`")));
            }
            None => {}
        }
        if let Some(&(_, built_in)) = BUILT_IN_NAMES.iter().find(|(known, _)| *known == name) {
            self.read(Reads::NOTHING.and(built_in), name, span)?;
            let kind = if built_in == BuiltIn::Doubles { Kind::Condition } else { Kind::Number };
            return Ok((Node::BuiltIn(built_in), kind));
        }
        if let Ok(truth) = name.parse::<bool>() {
            return Ok((Node::Value(truth.into()), Kind::Condition));
        }
        let known: Vec<&str> = (BUILT_IN_NAMES.iter().map(|(name, _)| *name))
            .chain(self.names.some(|_| true))
            .chain(FUNCTIONS.iter().map(|(name, _)| *name))
            .chain(LIST_FUNCTIONS)
            .chain(KEYWORDS)
            .collect();
        Err(Problem::at(span, format!("unknown name {}", quoted(name))).help(suggestion(name, &known)))
    }

    fn read(&mut self, reads: Reads, name: &str, span: &Span) -> Result<(), Problem> {
        self.reads = self.reads.union(reads);
        if reads.is_within(self.context.allows) {
            Ok(())
        } else {
            let help = if reads.has(BuiltIn::Captures) { "it is for `must` and `prefer`" } else { self.context.help };
            Err(Problem::at(span, format!("{} cannot be read here", quoted(name))).help(help))
        }
    }

    /// A call of `function`, or of one of the [`LIST_FUNCTIONS`] if there is none.
    fn call(&mut self, function: Option<Function>, name: &str, span: &Span) -> Result<(Node, Kind), Problem> {
        let opening = self.span();
        if !self.take(Lexeme::Open) {
            return Err(Problem::at(span, format!("`{name}` is a function")).help(format!("write `{name}(…)`")));
        }
        let list = function.is_none().then(|| self.list()).transpose()?;
        let mut arguments = Vec::new();
        while arguments.is_empty() && list.is_none() || self.take(Lexeme::Comma) {
            let is_condition = function == Some(Function::If) && arguments.is_empty();
            let argument = self.nested(|parser| parser.series(Precedence::Or))?;
            arguments.push(self.expect(argument, if is_condition { Kind::Condition } else { Kind::Number })?);
        }
        self.close(&opening)?;
        let (counts, wanted) = match function {
            None => (1..=1, "a list and a number"),
            Some(Function::If) => (3..=3, "a condition and two numbers"),
            Some(Function::Min | Function::Max) => (2..=usize::MAX, "two or more numbers"),
            Some(_) => (1..=1, "one number"),
        };
        if !counts.contains(&arguments.len()) {
            return Err(Problem::at(&self.since(span.start), format!("`{name}` takes {wanted}")));
        }
        let node = match (function, list) {
            (Some(function), _) => Node::Call(function, arguments.into()),
            (None, list) => {
                let (list, number) = (list.expect("the list was read first"), Box::new(arguments.remove(0)));
                let goal = self.names.number("goal").unwrap_or_default();
                if name == "item" { Node::Item(list, number) } else { Node::Next(list, number, goal) }
            }
        };
        Ok((node, if function == Some(Function::IsPrime) { Kind::Condition } else { Kind::Number }))
    }

    /// The text with each constant's value in place of its name.
    fn with_values(&self) -> String {
        let (mut shown, mut copied) = (String::new(), 0);
        for (span, value) in &self.constants {
            shown += &self.text[copied..span.start];
            shown += &value.to_string();
            copied = span.end;
        }
        printable((shown + &self.text[copied..]).trim())
    }
}
