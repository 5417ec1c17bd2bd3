//! Checking a file's variables, and the `set`s that change them.

use super::checker::Checker;
use crate::rules::file::{Amount, Text, VariableFile};
use crate::rules::text::{quoted, suggestion};
use crate::rules::{Assignments, BuiltIn, ExprContext, Meaning, Problem, Seat, Variable};

impl Checker<'_> {
    /// One for each that is written, even if it is at fault, so that expressions know their places.
    pub(super) fn variables(&mut self, written: &[VariableFile], players: usize) -> Vec<Variable> {
        written.iter().map(|variable| self.variable(variable, players)).collect()
    }

    fn variable(&mut self, file: &VariableFile, players: usize) -> Variable {
        let (name, span) = (file.name.value.clone(), file.name.span.clone());
        let min = self.fixed_number(file.min.as_ref(), ExprContext::RANGE).unwrap_or(0);
        // With a faulty board, its ends have no true values to judge a range by.
        let mut max = self.fixed_number(file.max.as_ref(), ExprContext::RANGE).filter(|_| self.board.is_some());
        let start = self.number(file.start.as_ref(), ExprContext::START);
        let start_by_seat = start.clone().filter(|start| start.reads.has(BuiltIn::Seat));
        let seats = (0..if start_by_seat.is_some() { players } else { 1 }).map(Seat::new);
        // A fault is told for the first seat that has it.
        let starts: Option<Vec<i64>> = seats.map(|seat| self.fixed_value(start.as_ref()?, seat)).collect();
        let starts = starts.unwrap_or(vec![min]);
        let fault = max.and_then(|max| match starts.iter().find(|start| !(min..=max).contains(start)) {
            _ if max < min => Some(format!("`max` ({max}) cannot be below `min` ({min})")),
            start => start.map(|start| format!("`start` ({start}) must be from {min} to {max}")),
        });
        if let Some(fault) = fault {
            self.problems.add(Problem::at(&span, format!("variable {}: {fault}", quoted(&name))));
            max = None;
        }
        let context = if self.has_several_tokens() { ExprContext::EACH_TURN_OF_TOKENS } else { ExprContext::EACH_TURN };
        let (each_turn, about) = (self.number(file.each_turn.as_ref(), context), self.about(file.about.as_ref()));
        Variable { name, span, min, max: max.unwrap_or(min), starts, start_by_seat, each_turn, about }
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
                    let example = quoted(&format!("{} = {{ max = 3 }}", name.value));
                    format!("declare it under `[variables]`, as in {example}")
                }
                None => suggestion(&name.value, &known),
            };
            self.problems.report(&name.span, format!("there is no variable {}", quoted(&name.value)), help);
            None
        };
        Assignments(written.iter().filter_map(assignment).collect())
    }
}
