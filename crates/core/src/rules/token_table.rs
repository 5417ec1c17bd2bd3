//! For a game of several tokens: where each throw takes a token from each square, whatever the others do.

use super::{ActionId, BuiltIn, MoveTable, Scope, Square, State, Throw};

pub const MAX_TOKENS: usize = 16;

/// Steps 0 to 4 of one token's move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    pub to: Square,
    /// Where the action alone takes it. A wall up to there stops it.
    pub landed: Square,
    /// The seat's state if the turn goes on, and if it ends. Such a state is always on `start`.
    pub onward: State,
    pub rested: State,
    pub skip: u32,
    pub again: bool,
    pub bounces: bool,
}

#[derive(Debug, Default)]
pub(crate) struct TokenTable {
    /// Every throw of every action, in menu order.
    pub throws: Vec<(ActionId, Throw)>,
    /// By a token's state and a throw.
    pub hops: Vec<Hop>,
    /// What a seat is offered. There is a row of actions for each state on `start`, whose outcomes are the throws as
    /// they go if lost, and then a row for a choice among one token, among two, and so on.
    pub offers: MoveTable,
}

/// A move that one of several tokens may make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TokenMove {
    pub(super) from: Square,
    pub(super) to: Square,
    pub(super) landed: Square,
    pub(super) captures: u32,
    /// The token's own state, with its context.
    pub(crate) state: State,
    pub(super) throw: u32,
}

impl TokenMove {
    /// Where the token stands.
    pub fn from(self) -> Square {
        self.from
    }

    /// Where it would end.
    pub fn to(self) -> Square {
        self.to
    }

    /// How many tokens it would bump.
    pub fn captures(self) -> usize {
        self.captures as usize
    }
}

impl TokenTable {
    #[inline]
    pub fn hop(&self, state: State, throw: u32) -> &Hop {
        &self.hops[state.index() * self.throws.len() + throw as usize]
    }

    /// Turns a seat's scope into the one in which `must` and `prefer` judge a move.
    #[inline]
    pub fn scope_of_move<'a>(&self, scope: &'a mut Scope, moved: TokenMove) -> &'a Scope {
        scope.set_throw(self.throws[moved.throw as usize].1);
        scope.set(BuiltIn::From, moved.from.0);
        scope.set(BuiltIn::Square, moved.to.0);
        scope.set(BuiltIn::Captures, moved.captures.into());
        scope.set(BuiltIn::Direction, if self.hop(moved.state, moved.throw).bounces { -1 } else { 1 });
        scope
    }
}
