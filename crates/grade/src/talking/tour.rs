//! Choosing the throws for a program that has its user type them, so that every move is tried, and then tried again.

use std::collections::VecDeque;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Detail, Game, State, Throw};
use rustc_hash::FxHashSet;

use crate::coverage::Coverage;

/// One throw in this many is left to chance, since a faulty program may not go where a route leads.
const RANDOM_THROW: u64 = 8;
const TRIES_AT_A_SPLIT: usize = 200;

pub(super) struct Tour<'s> {
    game: &'s Game,
    /// By cell of the move table: whether this round has chosen it.
    is_tried: Vec<bool>,
    /// The cells that play can reach.
    size: usize,
    /// The throws since one was new.
    idle: usize,
    random: Generator,
}

impl<'s> Tour<'s> {
    pub fn new(coverage: &Coverage<'s>) -> Self {
        let (game, size) = (coverage.game, coverage.reachable_cells().count());
        Self { game, is_tried: vec![false; game.table().len()], size, idle: 0, random: Generator::new(0) }
    }

    /// A throw that has not been tried from `state`, or else one on the way to such a throw, or to the game's end.
    pub fn next_throw(&mut self, state: State, action: ActionId) -> Option<Throw> {
        let cells = self.game.offer_of(state, action)?.cells();
        let untried: Vec<usize> = cells.clone().filter(|&cell| !self.is_tried[cell]).collect();
        let cell = if untried.is_empty() {
            let routed = (self.random.below(RANDOM_THROW) > 0).then(|| self.route(state, action)).flatten();
            routed.unwrap_or_else(|| cells.start + self.random.below(cells.len() as u64) as usize)
        } else {
            untried[self.random.below(untried.len() as u64) as usize]
        };
        self.idle = if std::mem::replace(&mut self.is_tried[cell], true) { self.idle + 1 } else { 0 };
        if self.idle > self.size / 2 {
            self.is_tried.fill(false);
        }
        self.game.action(action).throws().get(cell - cells.start).copied()
    }

    /// The first cell of a shortest route to an untried one. With none ahead, it is that of the shortest to the end.
    fn route(&self, from: State, action: ActionId) -> Option<usize> {
        let (mut queue, mut seen, mut to_the_end) = (VecDeque::from([(from, None)]), FxHashSet::default(), None);
        while let Some((state, first)) = queue.pop_front() {
            for cell in self.game.offer_of(state, action).into_iter().flat_map(|offer| offer.cells()) {
                let first = first.or(Some(cell));
                match self.game.table().outcome(cell).next.state() {
                    _ if !self.is_tried[cell] => return first,
                    Some(next) => queue.extend(seen.insert(next).then_some((next, first))),
                    None => to_the_end = to_the_end.or(first),
                }
            }
        }
        to_the_end
    }

    /// Single dice that make a throw, if the action has any and a few tries find them.
    pub fn faces(&mut self, action: ActionId, throw: Throw) -> Option<Vec<i64>> {
        let dice = &self.game.action(action).dice;
        let (sides, bonus) = dice.single_dice()?;
        let mut split = || {
            let mut rest = throw.total() - bonus;
            let face = |place: usize| {
                let later = &sides[place + 1..];
                let least = (rest - later.iter().sum::<i64>()).max(1);
                let greatest = (rest - later.len() as i64).min(sides[place]);
                let face = least + self.random.below((greatest - least + 1) as u64) as i64;
                rest -= face;
                face
            };
            (0..sides.len()).map(face).collect::<Vec<i64>>()
        };
        let is_by_total = self.game.detail() == Detail::Total;
        let makes = |made: Throw| is_by_total || (made.low(), made.high()) == (throw.low(), throw.high());
        (0..TRIES_AT_A_SPLIT).map(|_| split()).find(|faces| dice.throw_of(faces).is_some_and(makes))
    }
}
