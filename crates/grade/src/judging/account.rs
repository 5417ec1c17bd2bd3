//! What following one game has shown, before it is weighed.

use std::ops::Range;

use dicerace_core::rules::{Detail, Game, Square};

use super::seating::Made;
use crate::coverage::may_end_on;
use crate::dice::impossible;
use crate::evidence::Size;
use crate::reading::{Recording, ToldMove};
use crate::topic::Topic;

pub(super) struct Account<'s> {
    pub recording: &'s Recording,
    pub seats: usize,
    pub moves: Vec<FollowedMove<'s>>,
    pub findings: Vec<ToldFault>,
    pub credits: Vec<Topic>,
    /// The entries where what was told disagreed with the rules, and later play did not bear that out.
    pub mismatches: Vec<Mismatch>,
    /// That the game ended with nobody told to be on the goal.
    pub early_end: Option<ToldFault>,
}

pub(super) struct FollowedMove<'s> {
    pub told: &'s ToldMove,
    pub made: Made,
    /// Where the program ended it, once that has been seen.
    pub end: Option<i64>,
    /// Whether the game was wrongly ended in the course of it, so that its distance says nothing of its end.
    pub is_cut_short: bool,
    /// The entries of the recording that show it.
    pub entries: Range<usize>,
}

impl<'s> Account<'s> {
    pub fn new(recording: &'s Recording, seats: usize) -> Self {
        let (moves, findings, credits, mismatches) = Default::default();
        Self { recording, seats, moves, findings, credits, mismatches, early_end: None }
    }
}

impl FollowedMove<'_> {
    /// Where it first landed, if its end has been seen.
    pub fn landing(&self) -> Option<Square> {
        let (moves, end) = (&self.made.moves, self.end?);
        Some(moves.iter().find(|moved| moved.to().number() == end).or(moves.first())?.landed())
    }

    /// Whether another token has rightly kept this one from where its move would end.
    pub fn is_diverted(&self) -> bool {
        self.end == Some(self.made.rests_on)
            && self.made.moves.first().is_some_and(|moved| moved.to().number() != self.made.rests_on)
    }

    /// Whether the rules read single dice, and these are none that they know. They then say nothing of the move.
    pub fn has_impossible_dice(&self, game: &Game) -> bool {
        let (thrown, moved) =
            (&self.told.thrown, self.made.moves.first().filter(|_| game.detail() == Detail::Extremes));
        moved
            .zip(thrown.total)
            .is_some_and(|(moved, total)| impossible(game, moved.action(), total, &thrown.faces).is_some())
    }

    pub fn is_wrong(&self, game: &Game) -> bool {
        let is_right = |end| self.made.moves.iter().any(|moved| may_end_on(game, moved, end));
        !self.made.moves.is_empty() && !self.is_diverted() && self.end.is_some_and(|end| !is_right(end))
    }
}

/// A fault other than a move that ends on the wrong square.
pub(super) struct ToldFault {
    pub topic: Topic,
    /// Of findings of one kind, only the one of least size is shown.
    pub kind: &'static str,
    pub size: Size,
    pub text: String,
    pub entries: Range<usize>,
    /// Whether it is about a move that has been credited for ending on the right square.
    pub ended_rightly: bool,
}

pub(super) struct Mismatch {
    pub entry: usize,
    /// Whether play went on by the rules, so that only the line or its reading was wrong.
    pub is_isolated: bool,
}
