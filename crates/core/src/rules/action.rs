//! One action: when it is offered, what it throws and what that does.

use super::{Assignments, Deck, Detail, Dice, Expr, Labels, Span, Template, Throw};

/// The words of the prompt, which no action may take as its name.
pub(crate) const PROMPT_WORDS: [&str; 6] = ["help", "rules", "board", "hint", "save", "quit"];

/// Something that a player may do on a turn.
#[derive(Clone, Debug)]
pub struct Action {
    pub(super) name: String,
    pub span: Span,
    pub dice: Dice,
    pub labels: Labels,
    /// If its faces are cards.
    pub deck: Option<Deck>,
    /// It is offered only while this holds.
    pub when: Option<Expr>,
    /// In place of `from + move`.
    pub to: Option<Expr>,
    pub set: Assignments,
    pub again: Option<Expr>,
    pub(super) throws: Vec<Throw>,
    pub menu: Option<Template>,
    pub says: Option<Template>,
    /// The action in the author's own words.
    pub about: Option<String>,
}

impl Action {
    /// Its name, which no other action has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every throw that the game's rules can tell apart, by ascending total.
    pub fn throws(&self) -> &[Throw] {
        &self.throws
    }

    /// The sum of its throws' weights.
    pub fn total_weight(&self) -> u64 {
        self.dice.total_weight()
    }

    /// The name that the file gives to a throw with this total.
    pub fn label(&self, total: i64) -> Option<&str> {
        self.labels.of(total)
    }

    /// The place among [`Self::throws`] of the one that rules reading `detail` cannot tell from `throw`.
    pub fn place_of(&self, throw: Throw, detail: Detail) -> Option<usize> {
        let seen = |throw: &Throw| {
            let doubles = detail >= Detail::Doubles && throw.doubles;
            (throw.total, doubles, (detail == Detail::Extremes).then_some((throw.low, throw.high)))
        };
        self.throws.binary_search_by_key(&seen(&throw), seen).ok()
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.when.iter().chain(&self.to).chain(&self.again).chain(self.set.0.iter().map(|(_, value)| value))
    }
}
