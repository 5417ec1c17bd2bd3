//! Checking a file's actions.

use std::collections::HashSet;

use super::checker::Checker;
use crate::rules::action::Action;
use crate::rules::dice::Dice;
use crate::rules::expr::ExprContext;
use crate::rules::fault::Problem;
use crate::rules::file::ActionFile;
use crate::rules::game::PROMPT_WORDS;
use crate::rules::labels::Labels;
use crate::rules::source::Span;
use crate::rules::strategy::STRATEGY_WORDS;
use crate::rules::text::quoted;
use crate::rules::variable::Assignments;
use crate::rules::wording::Line;

fn plain_action(name: String, span: Span, dice: Dice) -> Action {
    let (labels, set, throws) = (Labels::default(), Assignments::default(), Vec::new());
    Action {
        name,
        span,
        dice,
        labels,
        deck: None,
        when: None,
        to: None,
        set,
        again: None,
        throws,
        menu: None,
        says: None,
        about: None,
    }
}

impl Checker<'_> {
    pub(super) fn actions(&mut self, written: Option<&[ActionFile]>) -> Vec<Action> {
        let Some(written) = written else {
            return vec![plain_action("roll".to_owned(), 0..0, Dice::Sum { count: 1, sides: 6, bonus: 0 })];
        };
        let mut taken = HashSet::new();
        written.iter().filter_map(|action| self.action(action, &mut taken)).collect()
    }

    fn action(&mut self, file: &ActionFile, taken: &mut HashSet<String>) -> Option<Action> {
        let name = self.name(file.name.as_ref()).zip(file.name.as_ref());
        if let Some((name, written)) = &name {
            let folded = name.to_lowercase();
            let clash = if STRATEGY_WORDS[..3].contains(&folded.as_str()) {
                Some("it is reserved for a strategy")
            } else if PROMPT_WORDS.contains(&folded.as_str()) {
                Some("it is reserved as a word of the prompt")
            } else {
                (!taken.insert(folded)).then_some("another action has that name")
            };
            if let Some(clash) = clash {
                let message = format!("an action cannot be called {}: {clash}", quoted(name));
                self.problems.add(Problem::at(&written.span, message).help("choose another name"));
            }
        }
        let throw = self.throw(&file.throw);
        let when = self.condition(file.when.as_ref(), self.menu_context());
        let to = self.number(file.to.as_ref(), ExprContext::MOVE);
        let set = self.assignments(&file.set, ExprContext::MOVE);
        let again = self.condition(file.again.as_ref(), ExprContext::MOVE);
        let menu = self.template(file.menu.as_ref(), Line::MenuAction.fields());
        let says = self.template(file.says.as_ref(), Line::Threw.fields());
        let about = self.about(file.about.as_ref());
        let ((dice, labels, deck), span) = (throw?, file.throw.dice.as_ref()?.span.clone());
        Some(Action { labels, deck, when, to, set, again, menu, says, about, ..plain_action(name?.0, span, dice) })
    }
}
