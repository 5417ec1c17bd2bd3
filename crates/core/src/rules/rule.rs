//! One rule: what sets it off and what it does.

use super::{
    ActionId, Arithmetic, Assignments, Chance, Expr, RuleId, RuleRoll, Scope, Seat, Span, Square, Swap, Template,
    Values, search_cost,
};

/// A checked rule of a game.
#[derive(Clone, Debug)]
pub struct Rule {
    pub(super) name: String,
    pub span: Span,
    pub when: Option<Expr>,
    /// In ascending order.
    pub on: Option<Vec<Square>>,
    /// In ascending order of the square jumped from.
    pub jumps: Option<Vec<(Square, Square)>>,
    /// The actions whose moves it is for, in ascending order.
    pub actions: Option<Vec<ActionId>>,
    pub chance: Option<Chance>,
    pub optional: bool,
    pub roll: Option<RuleRoll>,
    pub set: Assignments,
    pub swap: Option<Swap>,
    pub lose: bool,
    pub to: Option<Expr>,
    /// Where the rival furthest ahead goes.
    pub rival_to: Option<Expr>,
    pub skip: u32,
    pub again: bool,
    pub chain: bool,
    pub hold: bool,
    pub before: bool,
    /// What is said when it applies.
    pub says: Option<Template>,
    /// The question, if it is optional.
    pub asks: Option<Template>,
    /// The rule in the author's own words.
    pub about: Option<String>,
    /// The emoji or letters that stand for it on a board.
    pub icon: Option<String>,
    /// The findings that its author has seen and wants no more.
    pub(super) intended: Vec<Concern>,
}

impl Rule {
    /// Its name, which other rules may share.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn intends(&self, concern: Concern) -> bool {
        self.intended.contains(&concern)
    }

    /// Whether applying it can change anything.
    pub fn has_effect(&self) -> bool {
        let moves = self.to.is_some() || self.jumps.is_some() || self.swap.is_some() || self.rival_to.is_some();
        moves || self.skip > 0 || self.again || self.hold || self.lose || !self.set.0.is_empty()
    }

    /// The squares that it jumps from, or else that it is on, in ascending order.
    pub fn listed_squares(&self) -> impl Iterator<Item = Square> {
        let on = self.on.iter().flatten().filter(|_| self.jumps.is_none());
        self.jumps.iter().flatten().map(|&(from, _)| from).chain(on.copied())
    }

    #[inline]
    fn jump_from(&self, square: i64) -> Option<Square> {
        let jumps = self.jumps.as_ref()?;
        jumps.binary_search_by_key(&square, |(from, _)| from.0).ok().map(|found| jumps[found].1)
    }

    /// Whether it applies wherever it matches, with no die or answer in between.
    pub fn is_certain(&self) -> bool {
        self.chance.is_none() && !self.optional
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.when.iter().chain(&self.to).chain(&self.rival_to).chain(self.set.0.iter().map(|(_, value)| value))
    }

    /// Whether every trigger but `chance` holds in a move made by `action`.
    #[inline(always)]
    pub(super) fn matches(&self, action: ActionId, scope: &Scope, steps: &mut u64) -> Result<bool, Arithmetic> {
        if let Some(actions) = &self.actions {
            *steps += search_cost(actions.len());
            if actions.binary_search(&action).is_err() {
                return Ok(false);
            }
        }
        self.matches_landing(scope, steps)
    }

    /// `when` comes last, so that `on` can guard a division.
    #[inline(always)]
    fn matches_landing(&self, scope: &Scope, steps: &mut u64) -> Result<bool, Arithmetic> {
        if !self.lists_allow(scope.square(), steps) {
            return Ok(false);
        }
        self.when.as_ref().map_or(Ok(true), |when| Ok(when.evaluate(scope, steps)? != 0))
    }

    /// Whether the square is in each of `on` and `jumps` that it has.
    #[inline(always)]
    fn lists_allow(&self, square: i64, steps: &mut u64) -> bool {
        if let Some(on) = &self.on {
            *steps += search_cost(on.len());
            if on.binary_search(&Square(square)).is_err() {
                return false;
            }
        }
        self.jumps.as_ref().is_none_or(|jumps| {
            *steps += search_cost(jumps.len());
            self.jump_from(square).is_some()
        })
    }

    /// False only if the square alone rules out every landing there.
    pub fn may_match(&self, square: Square, steps: &mut u64) -> bool {
        match self.when.as_ref().is_none_or(Expr::reads_only_square) {
            true => self.matches_landing(&on_square(square), steps) != Ok(false),
            false => self.lists_allow(square.0, steps),
        }
    }

    /// Where the rule sends a token that it matches.
    #[inline]
    pub(super) fn destination(&self, scope: &Scope, steps: &mut u64) -> Result<i64, Arithmetic> {
        match &self.to {
            Some(to) => to.evaluate(scope, steps),
            None => Ok(self.jump_from(scope.square()).map_or(scope.square(), Square::number)),
        }
    }

    /// Whether its `when`, `on` and `jumps` match every landing on `square`, however the token came there.
    pub fn belongs_to(&self, square: Square) -> bool {
        !self.before
            && self.when.as_ref().is_none_or(Expr::reads_only_square)
            && self.matches_landing(&on_square(square), &mut 0) == Ok(true)
    }

    /// Where it sends a token from `square`, unless that depends on more than the square.
    pub fn fixed_destination(&self, square: Square) -> Option<Square> {
        let is_fixed = self.to.as_ref().is_none_or(Expr::reads_only_square);
        is_fixed.then(|| self.destination(&on_square(square), &mut 0).ok().map(Square))?
    }
}

/// A scope for expressions that read only `square`.
fn on_square(square: Square) -> Scope {
    Scope::standing(square, Seat::FIRST, Values::new())
}

/// What a finding is about. It is named here because a rule can say that it intends one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    Unwinnable,
    NoWinner,
    Trap,
    OffBoard,
    Overlap,
    DeadRule,
    DeadSquare,
    NoEffect,
    Unchained,
    NeverMeets,
}

impl Concern {
    /// Those that a rule may intend, by their codes. Nobody intends a game that cannot be won.
    pub const WARNINGS: [(&str, Self); 8] = [
        ("no-winner", Self::NoWinner),
        ("trap", Self::Trap),
        ("off-board", Self::OffBoard),
        ("overlap", Self::Overlap),
        ("dead-rule", Self::DeadRule),
        ("dead-square", Self::DeadSquare),
        ("no-effect", Self::NoEffect),
        ("unchained", Self::Unchained),
    ];

    pub fn code(self) -> &'static str {
        let of_board = if self == Self::NeverMeets { "never-meets" } else { "unwinnable" };
        Self::WARNINGS.iter().find(|(_, warning)| *warning == self).map_or(of_board, |(code, _)| code)
    }
}

/// What can be left out of a game to see what it does: a listed jump, or a whole rule that lists none.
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
