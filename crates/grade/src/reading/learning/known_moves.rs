//! The move that best fits what a line tells. A search replays the same few moves very many times, so they are kept.

use std::cell::RefCell;
use std::rc::Rc;

use dicerace_core::rules::{Game, Move, Position, State};
use rustc_hash::FxHashMap;

use crate::positions::{self, Thrown};

const MOST_KEPT: usize = 100_000;

/// Where a move begins, what is known of its throw, any square that it is said to reach, and whether its player seems
/// to move again.
type Told = (State, Thrown, Option<i64>, bool);

#[derive(Default)]
pub(super) struct KnownMoves(RefCell<FxHashMap<Told, Option<Rc<Move>>>>);

impl KnownMoves {
    /// The simplest of the mover's moves that end on `reached`, or else that touch it, or else of all.
    pub fn best(
        &self,
        game: &Game,
        position: &Position,
        thrown: &Thrown,
        reached: Option<i64>,
        again: bool,
    ) -> Option<Rc<Move>> {
        let mut known = self.0.borrow_mut();
        if known.len() > MOST_KEPT {
            known.clear();
        }
        let rank = |moved: &Move| {
            (
                !touches(moved, reached),
                Some(moved.to().number()) != reached,
                moved.steps().len(),
                moved.again() != again,
            )
        };
        let find = || positions::moves(game, position, thrown).into_iter().min_by_key(rank).map(Rc::new);
        known.entry((position[position.mover].state, thrown.clone(), reached, again)).or_insert_with(find).clone()
    }
}

/// True of any move if no square is given.
pub(super) fn touches(moved: &Move, square: Option<i64>) -> bool {
    square.is_none_or(|square| positions::path(moved).any(|touched| touched == square))
}
