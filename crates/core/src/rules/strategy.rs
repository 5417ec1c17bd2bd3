//! A way to play that the rules file gives.

use super::{ActionId, BuiltIn, Decision, Expr, Offers, Scope};

/// The strategies that every game has. The last came after the first release, so an action may have its name.
pub(crate) const STRATEGY_WORDS: [&str; 4] = ["fastest", "random", "duel", "lookahead"];

/// One of a file's `[strategies]`.
#[derive(Clone, Debug)]
pub struct OwnStrategy {
    pub(super) name: String,
    pub(super) take: Vec<(ActionId, Expr)>,
    pub(super) prefer: Option<Expr>,
}

impl OwnStrategy {
    /// Its name, which no action or other strategy has.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.take.iter().map(|(_, condition)| condition).chain(&self.prefer)
    }

    pub fn reads_rival(&self) -> bool {
        self.expressions().any(|expression| expression.reads.has(BuiltIn::Rival))
    }

    /// The place of the offer that `take` picks. To a question, that is yes.
    pub(super) fn taken(&self, scope: &Scope, mut offers: Offers<'_>) -> usize {
        let is_taken = |decision| {
            self.take.iter().any(|(action, holds)| decision == Decision::Action(*action) && holds.value(scope) != 0)
        };
        offers.position(|offer| is_taken(offer.decision)).unwrap_or(0)
    }
}
