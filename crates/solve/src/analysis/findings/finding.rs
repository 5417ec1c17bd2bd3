//! One fault of design, and the phrases that messages about faults share.

use std::fmt;

use dicerace_core::rules::text::{list, quoted, stretches};
use dicerace_core::rules::{Concern, Game, Place, RuleId, Square};
use serde::Serialize;

/// Stretches of squares that a message spells out. A finding's `squares` has them all.
pub(super) const MAX_LISTED: usize = 12;

pub(super) const OPEN_A_WAY: &str = "open a way past the squares that stop every token";

/// How serious a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The game works, but perhaps not as meant.
    Warning,
    /// The game cannot work.
    Error,
}

/// One fault of design. It displays as `dicerace check` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    code: &'static str,
    level: Level,
    squares: Vec<Square>,
    rules: Vec<String>,
    message: String,
    help: &'static str,
    place: Place,
}

impl Finding {
    /// A finding that points at the first of `rules`, or at the goal if there are none.
    pub(super) fn new(
        game: &Game,
        concern: Concern,
        squares: impl IntoIterator<Item = Square>,
        rules: &[RuleId],
        message: String,
        help: &'static str,
    ) -> Self {
        let place = game.place_in_file(rules.first().copied());
        let rules = rules.iter().map(|&rule| game.rule(rule).name().to_owned()).collect();
        let level = if concern == Concern::Unwinnable { Level::Error } else { Level::Warning };
        Self { code: concern.code(), level, squares: squares.into_iter().collect(), rules, message, help, place }
    }

    /// Its kind, such as `overlap`, `trap` or `unwinnable`. The manual lists them all.
    pub fn code(&self) -> &str {
        self.code
    }

    /// How serious it is.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The squares concerned, in order.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn help(&self) -> &str {
        self.help
    }

    /// Where in the rules file to look.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.level == Level::Error { "error" } else { "warning" };
        write!(f, "{level}[{}]: {}\n{}\n  help: {}", self.code, self.message, self.place, self.help)
    }
}

pub(super) fn named_squares<'a>(squares: impl IntoIterator<Item = &'a Square>) -> String {
    stretches(squares.into_iter().map(|square| square.number()), MAX_LISTED)
}

/// "rule `a`" or "rules `a` and `b`".
pub(super) fn named_rules(game: &Game, rules: &[RuleId]) -> String {
    let mut names: Vec<String> = rules.iter().take(MAX_LISTED).map(|&rule| quoted(game.rule(rule).name())).collect();
    names.dedup();
    format!("rule{} {}", if names.len() == 1 { "" } else { "s" }, list(&names, "and"))
}

/// Whether rules are the cause, and each of them intends it.
pub(super) fn all_intend(game: &Game, causes: impl IntoIterator<Item = RuleId>, concern: Concern) -> bool {
    causes.into_iter().map(|rule| game.rule(rule).intends(concern)).reduce(|all, this| all && this) == Some(true)
}
