//! The parts of a game that can be left out one at a time, to see what each does.

use super::game::Game;
use super::ids::{RuleId, Square};
use super::rule::Rule;

/// A listed jump, or a whole rule that lists none.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub rule: RuleId,
    pub jump: Option<(Square, Square)>,
}

impl Part {
    pub(super) fn remove_from(self, rules: &mut Vec<Rule>) {
        match self.jump.zip(rules[self.rule.index()].jumps.as_mut()) {
            Some((jump, jumps)) => jumps.retain(|&other| other != jump),
            None => drop(rules.remove(self.rule.index())),
        }
    }
}

#[doc(hidden)]
impl Game {
    /// In the order of the file.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.rule_ids().flat_map(|rule| {
            let jumps = self.rule(rule).jumps.as_ref();
            let listed = jumps.into_iter().flatten().copied().map(Some);
            listed.chain(jumps.is_none().then_some(None)).map(move |jump| Part { rule, jump })
        })
    }
}
