//! Checking a file's variables, and the `set`s that change them.

use super::checker::Checker;
use crate::rules::expr::{ExprContext, Meaning, Scope, Values};
use crate::rules::fault::Problem;
use crate::rules::file::{Amount, Text, VariableFile};
use crate::rules::ids::{Seat, Square};
use crate::rules::text::{quoted, suggestion};
use crate::rules::variable::{Assignments, Variable};

impl Checker<'_> {
    /// One for each that is written, even if it is at fault, so that expressions know their places.
    pub(super) fn variables(&mut self, written: &[VariableFile]) -> Vec<Variable> {
        written.iter().map(|variable| self.variable(variable)).collect()
    }

    fn variable(&mut self, file: &VariableFile) -> Variable {
        let (name, span) = (file.name.value.clone(), file.name.span.clone());
        let min = self.fixed_number(file.min.as_ref()).unwrap_or(0);
        // With a faulty board, its ends have no true values to judge a range by.
        let mut max = self.fixed_number(file.max.as_ref()).filter(|_| self.board.is_some());
        let start = self.fixed_number(file.start.as_ref()).unwrap_or(min);
        let fault = match max {
            Some(max) if max < min => Some(format!("`max` ({max}) cannot be below `min` ({min})")),
            Some(max) if !(min..=max).contains(&start) => {
                Some(format!("`start` ({start}) must be from {min} to {max}"))
            }
            _ => None,
        };
        if let Some(fault) = fault {
            self.problems.add(Problem::at(&span, format!("variable {}: {fault}", quoted(&name))));
            max = None;
        }
        let each_turn = self.number(file.each_turn.as_ref(), ExprContext::EACH_TURN);
        Variable { name, span, min, max: max.unwrap_or(min), start, each_turn, about: self.about(file.about.as_ref()) }
    }

    /// The value of a number or of an expression of constants.
    fn fixed_number(&mut self, amount: Option<&Amount>) -> Option<i64> {
        let expression = self.number(amount, ExprContext::RANGE)?;
        let value = expression.evaluate(&Scope::standing(Square(0), Seat::FIRST, Values::new()), &mut 0);
        self.problems.note(value.map_err(|error| Problem::at(&expression.span, format!("this {error}"))))
    }

    pub(super) fn assignments(&mut self, written: &[(Text, Amount)], context: ExprContext) -> Assignments {
        let assignment = |(name, value): &(Text, Amount)| {
            let value = self.number(Some(value), context);
            if let Some(&Meaning::Variable(place)) = self.names.get(&name.value) {
                return Some((place, value?));
            }
            let known: Vec<&str> = self.names.some(|meaning| matches!(meaning, Meaning::Variable(_))).collect();
            let help = match self.names.get(&name.value) {
                Some(_) => "it is a constant, which never changes".to_owned(),
                None if known.is_empty() => {
                    format!(
                        "declare it under `[variables]`, as in {}",
                        quoted(&format!("{} = {{ max = 3 }}", name.value))
                    )
                }
                None => suggestion(&name.value, &known),
            };
            self.problems
                .add(Problem::at(&name.span, format!("there is no variable {}", quoted(&name.value))).help(help));
            None
        };
        Assignments(written.iter().filter_map(assignment).collect())
    }
}
