//! Where a token really goes during a move. The arithmetic passes through squares that no token comes to: those off
//! the board, and the one that a `before` rule keeps it from.

use dicerace_core::rules::{Game, Move, Overshoot, RuleId, Square, Step};

/// When the token goes from where it stood to the square that its action gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Walk {
    AtOnce,
    /// Once a `before` rule's die or question, which could have prevented it, has taken this many steps.
    After(usize),
    /// The token stays, or goes elsewhere, or the move is still open.
    Never,
}

#[derive(Clone, Copy)]
pub struct TokenRoute<'a> {
    game: &'a Game,
    moved: &'a Move,
    /// The steps of `before` rules, which come first.
    before_steps: usize,
}

impl<'a> TokenRoute<'a> {
    pub fn new(game: &'a Game, moved: &'a Move) -> Self {
        let is_before = |step: &&Step| match **step {
            Step::Rule { rule, .. } | Step::Spared { rule, .. } | Step::Declined { rule, .. } => game.rule(rule).before,
            Step::Overshoot { .. } | Step::Lowest { .. } => false,
        };
        Self { game, moved, before_steps: moved.steps().iter().take_while(is_before).count() }
    }

    /// Whether an end of the board keeps tokens from this square. Past the goal, a token may win or meet a rule.
    pub(super) fn is_off_board(self, square: Square) -> bool {
        let board = self.game.board();
        square < board.lowest()
            || square > board.goal() && matches!(board.overshoot(), Overshoot::Stay | Overshoot::Bounce)
    }

    fn waits_for_before_rule(self) -> bool {
        self.moved.need().is_some_and(|need| self.game.rule(need.rule()).before)
    }

    /// Whether a `before` rule has asked for a die or an answer, so that the throw was told before the rest was known.
    pub(super) fn is_interrupted(self) -> bool {
        let asks = |rule: RuleId| !self.game.rule(rule).is_certain() || self.game.rule(rule).roll.is_some();
        let steps = &self.moved.steps()[..self.before_steps];
        self.waits_for_before_rule()
            || steps.iter().any(|step| !matches!(*step, Step::Rule { rule, .. } if !asks(rule)))
    }

    /// Whether a `before` rule takes the move over, or still may.
    pub(super) fn is_diverted(self) -> bool {
        let diverts = |step: &Step| match *step {
            Step::Rule { rule, square, to, rolled } => to != square || rolled.is_some() || self.game.rule(rule).lose,
            _ => false,
        };
        self.waits_for_before_rule() || self.moved.steps()[..self.before_steps].iter().any(diverts)
    }

    pub(super) fn walk(self) -> Walk {
        let landed = self.moved.landed();
        match landed == self.moved.from() || self.is_off_board(landed) || self.is_diverted() {
            true => Walk::Never,
            false if self.is_interrupted() => Walk::After(self.before_steps),
            false => Walk::AtOnce,
        }
    }

    /// The square that the action's line may give as the token's.
    pub(super) fn landing(self) -> Square {
        match self.walk() {
            Walk::AtOnce => self.moved.landed(),
            _ if self.is_interrupted() => self.moved.from(),
            _ => self.moved.first_landing().unwrap_or(self.moved.from()),
        }
    }

    /// Where the token of an open move stands.
    pub fn standing(self) -> Square {
        if self.waits_for_before_rule() { self.moved.from() } else { self.moved.reached() }
    }

    /// Whether the token has yet to leave its square once the step at this place is over.
    pub(super) fn is_waiting(self, place: usize) -> bool {
        let leaves = |step| matches!(step, Step::Rule { rule, .. } if self.is_diverted() && !self.game.rule(rule).lose);
        place < self.before_steps && self.walk() != Walk::AtOnce && !leaves(self.moved.steps()[place])
    }

    /// Where the token stands before and after the rule at this place, whose step goes from `square` to `to`.
    pub(super) fn hop(self, place: usize, square: Square, to: Square) -> (Square, Square) {
        let from = if place < self.before_steps && self.walk() != Walk::AtOnce { self.moved.from() } else { square };
        let onward = self.moved.steps()[place + 1..].iter();
        let ends = onward.take_while(|step| matches!(step, Step::Overshoot { .. } | Step::Lowest { .. }));
        match ends.last() {
            _ if self.is_waiting(place) => (from, from),
            Some(end) if self.is_off_board(to) => (from, end.reached()),
            _ => (from, to),
        }
    }
}
