//! What the mover sees of a position beyond its own token, and what a strategy of the file makes of that.

use super::context::Counts;
use super::expr::{BuiltIn, Scope};
use super::game::Game;
use super::ids::{Seat, Square};
use super::outcome::{Outcome, Swap};
use super::position::Position;
use super::state::State;
use super::strategy::OwnStrategy;

#[doc(hidden)]
impl Position {
    /// The rival furthest ahead, and its square, in a game of one token.
    pub fn rival(&self, game: &Game, seat: Seat) -> Option<(Seat, Square)> {
        self.furthest_rival(game, seat, Swap::Leader)
    }

    pub fn rival_square(&self, game: &Game, seat: Seat) -> Square {
        self.rival(game, seat).map_or(game.board.start, |(_, square)| square)
    }

    /// The state from which a seat's one token moves: its own, with the context that the rules read.
    pub fn state_of(&self, game: &Game, seat: Seat) -> State {
        let state = self[seat].state;
        if game.contexts.rival { game.facing(state, self.rival_square(game, seat)) } else { state }
    }

    /// The rival that an outcome's `rival_to` moves, and where to.
    pub fn sent_by(&self, game: &Game, seat: Seat, outcome: Outcome) -> Option<(Seat, Square)> {
        let square = game.sends_to(outcome)?;
        Some((self.rival(game, seat)?.0, square))
    }

    /// How many cards like the one that an outcome draws are left, and how many a whole deck has.
    #[inline]
    pub fn copies_left(&self, game: &Game, outcome: Outcome) -> Option<(u64, u64)> {
        let kind = outcome.extra.card.get()? as usize;
        Some((self.rest.cards[kind].into(), game.cards.copies[kind].into()))
    }

    /// Whether any card that an outcome draws is left.
    pub fn is_possible(&self, game: &Game, outcome: Outcome) -> bool {
        self.copies_left(game, outcome).is_none_or(|(left, _)| left > 0)
    }

    /// The weight that an outcome has here, from the one that it has with whole decks. It is 0 for a card that is gone.
    #[inline]
    pub fn weight(&self, game: &Game, weight: u64, outcome: Outcome) -> u64 {
        self.copies_left(game, outcome).map_or(weight, |(left, copies)| weight / copies * left)
    }

    /// What the mover's expressions read before it throws.
    #[inline]
    pub(super) fn scope(&self, game: &Game) -> Scope {
        let mut scope = game.scope_of(self[self.mover].state);
        if game.has_several_tokens() {
            scope.set_counts(Counts::of(&game.board, self.own(game, self.mover)));
        } else {
            scope.set(BuiltIn::Rival, self.rival_square(game, self.mover).0);
        }
        scope
    }

    /// The place among the mover's offers of the one that this strategy chooses.
    pub fn chosen_by(&self, game: &Game, strategy: &OwnStrategy) -> usize {
        match (self.token_moves(), &strategy.prefer) {
            ([], _) => strategy.taken(&self.scope(game), self.offers(game)),
            (_, None) => 0,
            (moves, Some(prefer)) => {
                let mut scope = self.scope(game);
                let values = moves.iter().map(|&moved| prefer.value(game.scope_of_move(&mut scope, moved))).enumerate();
                values.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(0, |(place, _)| place)
            }
        }
    }
}

impl Game {
    /// As [`Position::chosen_by`], for one token and a strategy that does not read `rival`.
    #[doc(hidden)]
    pub fn chosen_by(&self, state: State, strategy: &OwnStrategy) -> usize {
        strategy.taken(&self.scope_of(state), self.table.offers(state))
    }
}
