//! Checking the expressions and texts of a file against its names.

use crate::rules::board::Board;
use crate::rules::deck::Cards;
use crate::rules::expr::{self, Expr, ExprContext, Kind, Meaning, Names, Scope, Values};
use crate::rules::fault::{Problem, Problems};
use crate::rules::file::{Amount, Text};
use crate::rules::ids::{Seat, Square};
use crate::rules::template::{Field, Template};
use crate::rules::text::printable;
use crate::rules::wording::Line;

/// What the parts of a file are checked against.
pub(super) struct Checker<'a> {
    pub names: Names,
    /// `None` if the board itself is at fault.
    pub board: Option<Board>,
    pub cards: Cards,
    pub problems: &'a mut Problems,
}

impl Checker<'_> {
    pub fn expression(&mut self, text: &Text, kind: Kind, context: ExprContext) -> Option<Expr> {
        let parsed = expr::parse(&text.value, kind, &self.names, context).map_err(|problem| text.locate(problem));
        let mut expression = self.problems.note(parsed)?;
        expression.span = text.span.clone();
        Some(expression)
    }

    pub fn condition(&mut self, text: Option<&Text>, context: ExprContext) -> Option<Expr> {
        self.expression(text?, Kind::Condition, context)
    }

    pub fn number(&mut self, amount: Option<&Amount>, context: ExprContext) -> Option<Expr> {
        match amount? {
            Amount::Number(number) => Some(Expr::number(number.value, number.span.clone())),
            Amount::Text(text) => self.expression(text, Kind::Number, context),
        }
    }

    /// The value of an expression that reads nothing but constants and `seat`.
    pub fn fixed_value(&mut self, expression: &Expr, seat: Seat) -> Option<i64> {
        let value = expression.evaluate(&Scope::standing(Square(0), seat, Values::new()), &mut 0);
        self.problems.note(value.map_err(|error| Problem::at(&expression.span, format!("this {error}"))))
    }

    pub fn fixed_number(&mut self, amount: Option<&Amount>, context: ExprContext) -> Option<i64> {
        self.number(amount, context).and_then(|expression| self.fixed_value(&expression, Seat::FIRST))
    }

    pub fn has_several_tokens(&self) -> bool {
        self.board.is_some_and(|board| board.tokens > 1)
    }

    /// For what is read as an action is chosen.
    pub fn menu_context(&self) -> ExprContext {
        if self.has_several_tokens() { ExprContext::MENU_OF_TOKENS } else { ExprContext::MENU }
    }

    pub fn template(&mut self, text: Option<&Text>, fields: &[Field]) -> Option<Template> {
        let text = text?;
        self.problems.note(Template::parse(&text.value, fields, &self.names).map_err(|problem| text.locate(problem)))
    }

    /// A description, with its constants filled in.
    pub fn about(&mut self, text: Option<&Text>) -> Option<String> {
        self.template(text, &[]).map(|about| about.fill(|_| String::new()))
    }

    /// The name of an action or a rule, fit to print.
    pub fn name(&mut self, name: Option<&Text>) -> Option<String> {
        let name = name?;
        let shown = printable(&name.value).trim().to_owned();
        self.problems.note(if shown.is_empty() {
            Err(Problem::at(&name.span, "a name cannot be empty"))
        } else {
            Ok(shown)
        })
    }

    pub fn wording(&mut self, reworded: &[(Line, Text)]) -> Vec<Template> {
        // The neutral lines must not see constants, one of which may be named like a placeholder.
        let mut goal = Names::default();
        goal.insert("goal", Meaning::Number(self.names.number("goal").unwrap_or_default()));
        let template = |&line: &Line| {
            let text_of = |line| reworded.iter().find(|(reworded, _)| *reworded == line).map(|(_, text)| text);
            let general = text_of(line.more_general()).filter(|_| text_of(line).is_none());
            // A fault in the more general line is told once, for that line.
            let general = general.and_then(|text| Template::parse(&text.value, line.fields(), &self.names).ok());
            self.template(text_of(line), line.fields())
                .or(general)
                .or_else(|| Template::parse(line.english(), line.fields(), &goal).ok())
        };
        Line::ALL.iter().map(template).map(Option::unwrap_or_default).collect()
    }
}
