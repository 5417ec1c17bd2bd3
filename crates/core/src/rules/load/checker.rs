//! Checking the expressions and texts of a file against its names.

use crate::rules::file::{Amount, Constant, RulesFile, Text};
use crate::rules::text::{printable, quoted};
use crate::rules::{
    Board, Cards, Expr, ExprContext, Field, Kind, Line, List, Meaning, Names, Problem, Problems, Scope, Seat, Square,
    Template, Values, is_name, is_reserved, parse_expression,
};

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
        let parsed = parse_expression(&text.value, kind, &self.names, context).map_err(|problem| text.locate(problem));
        Some(Expr { span: text.span.clone(), ..self.problems.note(parsed)? })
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
        let empty = || Problem::at(&name.span, "a name cannot be empty");
        self.problems.note(Some(shown).filter(|shown| !shown.is_empty()).ok_or_else(empty))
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

pub(super) fn file_names(file: &RulesFile, board: Option<&Board>, problems: &mut Problems) -> Names {
    let ends = board.map_or([1, 0, 0], |board| [board.goal.0, board.start.0, board.lowest.0]);
    let mut names = Names::default();
    Board::KEYS.into_iter().zip(ends).for_each(|(name, end)| names.insert(name, Meaning::Number(end)));
    let constants = file.constants.iter().map(|(name, constant)| match constant {
        Constant::Number(number) => ("constant", name, Meaning::Number(*number)),
        Constant::List(items) => ("constant", name, Meaning::List(List::new(Some(&name.value), items.clone()))),
    });
    let variables =
        (0..).zip(&file.variables).map(|(place, variable)| ("variable", &variable.name, Meaning::Variable(place)));
    for (kind, name, meaning) in constants.chain(variables) {
        let (reason, help) = if is_reserved(&name.value) || Board::KEYS.contains(&name.value.as_str()) {
            ("the name is reserved", "choose another name")
        } else if names.get(&name.value).is_some() {
            ("a constant has that name", "choose another name")
        } else if !is_name(&name.value) {
            ("no expression could use it", "use letters, digits and `_`, and begin with a letter")
        } else {
            names.insert(&name.value, meaning);
            continue;
        };
        problems.report(&name.span, format!("a {kind} cannot be called {}: {reason}", quoted(&name.value)), help);
    }
    names
}
