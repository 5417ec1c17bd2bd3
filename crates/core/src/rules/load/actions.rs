//! Checking a file's actions, and the strategies that choose among them.

use std::collections::HashSet;

use super::checker::Checker;
use crate::rules::file::{ActionFile, StrategyFile, Text};
use crate::rules::text::{printable, quoted, same_word, suggestion};
use crate::rules::{Action, ActionId, ExprContext, Line, OwnStrategy, PROMPT_WORDS, Problem, STRATEGY_WORDS};

impl Checker<'_> {
    pub(super) fn actions(&mut self, written: &[ActionFile]) -> Vec<Action> {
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
                self.problems.report(&written.span, message, "choose another name");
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
        let (name, throws) = (name?.0, Vec::new());
        Some(Action { name, span, dice, labels, deck, when, to, set, again, throws, menu, says, about })
    }

    /// `actions` are the game's, unless one is at fault.
    pub(super) fn strategies(&mut self, written: &[StrategyFile], actions: Option<&[Action]>) -> Vec<OwnStrategy> {
        let of_actions = actions.into_iter().flatten().map(|action| action.name().to_lowercase());
        let mut taken: HashSet<String> = of_actions.chain(STRATEGY_WORDS.map(str::to_owned)).collect();
        let strategy = |file: &StrategyFile| {
            let name = printable(&file.name.value).trim().to_owned();
            if name.is_empty() || !taken.insert(name.to_lowercase()) {
                let reason =
                    if name.is_empty() { "it is empty" } else { "an action or another strategy has that name" };
                let message = format!("a strategy cannot be called {}: {reason}", quoted(&name));
                self.problems.report(&file.name.span, message, "choose another name");
            }
            let mut take = Vec::new();
            for (action, condition) in &file.take {
                let id = actions.and_then(|actions| self.action_ids(std::slice::from_ref(action), actions).pop());
                take.extend(id.zip(self.condition(Some(condition), self.menu_context())));
            }
            OwnStrategy { name, take, prefer: self.number(file.prefer.as_ref(), ExprContext::TOKEN_MOVE) }
        };
        written.iter().map(strategy).collect()
    }

    pub(super) fn action_ids(&mut self, names: &[Text], actions: &[Action]) -> Vec<ActionId> {
        let id = |name: &Text| {
            if self.problems.is_full() {
                return None;
            }
            let found = actions.iter().position(|action| same_word(action.name(), name.value.trim()));
            self.problems.note(found.map(|place| ActionId(place as u32)).ok_or_else(|| {
                let known: Vec<&str> = actions.iter().take(100).map(Action::name).collect();
                let message = format!("there is no action {}", quoted(&name.value));
                Problem::at(&name.span, message).help(suggestion(&name.value, &known))
            }))
        };
        let mut ids: Vec<ActionId> = names.iter().filter_map(id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}
