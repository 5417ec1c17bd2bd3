//! Checking one rule of a file.

use unicode_width::UnicodeWidthStr;

use super::checker::Checker;
use crate::rules::file::{Amount, Jump, RuleFile, Text, Written};
use crate::rules::text::{grouped, printable, quoted, suggestion};
use crate::rules::{Action, ExprContext, Line, Meaning, Problem, Rule, RuleRoll, Square};

const MAX_SKIP: u32 = 1000;
/// Room for the longest emoji, which joins ten characters.
const MAX_ICON_BYTES: usize = 40;

impl Checker<'_> {
    /// `actions` are the game's, unless one is at fault.
    pub(super) fn rule(&mut self, file: &RuleFile, actions: Option<&[Action]>) -> Option<Rule> {
        let name = self.name(file.name.as_ref());
        let label = name.as_ref().map_or("a rule".to_owned(), |name| format!("rule {}", quoted(name)));
        if let Some(name) = file.name.as_ref().filter(|name| name.value.contains('+')) {
            let message = "a rule's name cannot contain `+`, which joins names in tables";
            self.problems.report(&name.span, message, "write `and`");
        }
        if let Some(skip) = file.skip.as_ref().filter(|skip| !(0..=MAX_SKIP.into()).contains(&skip.value)) {
            self.problems
                .add(Problem::at(&skip.span, format!("`skip` must be from 0 to the limit of {}", grouped(MAX_SKIP))));
        }
        let (context, line) = if file.roll.is_some() {
            (ExprContext::AFTER_ROLL, Line::RuleThrew)
        } else {
            (ExprContext::MOVE, Line::RuleForward)
        };
        let roll = file.roll.as_ref().and_then(|roll| self.throw(roll));
        Some(Rule {
            when: self.condition(file.when.as_ref(), ExprContext::MOVE),
            on: file.on.as_ref().map(|squares| self.squares(squares, &format!("{label} is on"))),
            jumps: file.jumps.as_ref().map(|jumps| self.jumps(jumps, &label)),
            actions: file.actions.as_ref().zip(actions).map(|(names, actions)| self.action_ids(names, actions)),
            chance: file.chance.as_ref().and_then(|chance| self.chance(chance)),
            optional: file.optional,
            roll: roll.map(|(dice, labels, deck)| RuleRoll { dice, labels, deck, throws: Vec::new() }),
            to: self.number(file.to.as_ref(), context),
            rival_to: self.number(file.rival_to.as_ref(), context),
            set: self.assignments(&file.set, context),
            swap: file.swap,
            lose: file.lose,
            skip: file.skip.as_ref().map_or(0, |skip| skip.value as u32),
            again: file.again,
            chain: file.chain,
            hold: file.hold,
            before: file.before,
            says: self.template(file.says.as_ref(), line.fields()),
            asks: self.template(file.asks.as_ref(), Line::Question.fields()),
            about: self.about(file.about.as_ref()),
            icon: file.icon.as_ref().and_then(|icon| self.icon(icon)),
            intended: file.intended.clone(),
            span: file.name.as_ref()?.span.clone(),
            name: name?,
        })
    }

    fn icon(&mut self, icon: &Text) -> Option<String> {
        let shown = printable(&icon.value).trim().to_owned();
        self.problems.note(if shown.len() <= MAX_ICON_BYTES && (1..=2).contains(&shown.width()) {
            Ok(shown)
        } else {
            Err(Problem::at(&icon.span, "an `icon` must be one emoji, or one or two letters")
                .help("paste the picture itself, as in `icon = \"🐸\"`"))
        })
    }

    /// Squares of the board, in ascending order.
    pub(super) fn squares(&mut self, written: &[Amount], role: &str) -> Vec<Square> {
        let square = |square| self.named_number(square).map(|number| self.on_board(&number, role));
        let mut squares: Vec<Square> = written.iter().filter_map(square).collect();
        squares.sort_unstable();
        squares.dedup();
        squares
    }

    /// A number, or the constant of this name.
    fn named_number(&mut self, amount: &Amount) -> Option<Written<i64>> {
        let name = match amount {
            Amount::Number(number) => return Some(number.clone()),
            Amount::Text(name) => name,
        };
        let (shown, span) = (quoted(&name.value), name.span.clone());
        let problem = match self.names.get(name.value.trim()) {
            Some(&Meaning::Number(value)) => return Some(Written { value, span }),
            Some(Meaning::List(_)) => Problem::at(&span, format!("{shown} is a list, but one square is needed"))
                .help(format!("to match its squares, write `when = \"square in {}\"`", name.value)),
            _ if self.problems.is_full() => Problem::at(&span, ""),
            _ => Problem::at(&span, format!("{shown} is not a whole number or a constant"))
                .help(suggestion(&name.value, &self.names.some_numbers())),
        };
        self.problems.add(problem);
        None
    }

    fn on_board(&mut self, square: &Written<i64>, role: &str) -> Square {
        if let Some(board) = self.board.filter(|board| !board.contains(Square(square.value))) {
            let message = format!("{role} {}, which is off the board", square.value);
            let help = format!("the board runs from {} to the goal, {}", board.lowest, board.goal);
            self.problems.report(&square.span, message, help);
        }
        Square(square.value)
    }

    fn jumps(&mut self, written: &[Jump], label: &str) -> Vec<(Square, Square)> {
        let numbers = |(from, to): &Jump| self.named_number(from).zip(self.named_number(to));
        let mut written: Vec<(Written<i64>, Written<i64>)> = written.iter().filter_map(numbers).collect();
        written.sort_by_key(|(from, _)| from.value);
        let (leaves, reaches) = (format!("{label} jumps from"), format!("{label} jumps to"));
        let mut jumps: Vec<(Square, Square)> = Vec::new();
        for (from, to) in &written {
            let jump = (self.on_board(from, &leaves), self.on_board(to, &reaches));
            if self.board.is_some_and(|board| board.goal == jump.0) {
                let message = format!("{leaves} the goal, {}, where the game has already ended", jump.0);
                self.problems.report(&from.span, message, "remove this jump");
            } else if jumps.last().is_some_and(|last| last.0 == jump.0) {
                self.problems.add(Problem::at(&from.span, format!("{leaves} {} twice", jump.0)));
            }
            jumps.push(jump);
        }
        jumps
    }
}
