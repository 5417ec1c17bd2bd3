//! Making every move through an object, whose players can be put on a square only by moving them there.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::caller::{Called, Caller};
use super::moves::CalledMoves;
use super::object::{Object, PLAYERS};
use crate::Coverage;
use crate::assignment::totals;

/// Code whose moves do not repeat could keep a tour going for ever, so each move may take only so many calls.
const CALLS_PER_MOVE: usize = 30;

pub(super) struct Tour<'t> {
    coverage: &'t Coverage<'t>,
    totals: BTreeSet<i64>,
    tried: BTreeSet<(i64, i64)>,
    calls_left: usize,
    pub moves: CalledMoves<'t>,
    /// The first move that moved another player.
    pub bystander: Option<String>,
}

impl<'t> Tour<'t> {
    /// CalledMoves the players in turn by the method `name`, each towards a move that has not been tried. The error is a
    /// breakdown that came before any move.
    pub fn make(coverage: &'t Coverage<'t>, caller: &mut Caller<'_>, object: &Object, name: &str) -> Called<Self> {
        let (totals, moves) = (totals(coverage.game), CalledMoves::new(coverage));
        let calls_left = CALLS_PER_MOVE * coverage.game.table().len();
        let mut tour = Self { coverage, totals, tried: BTreeSet::new(), calls_left, moves, bystander: None };
        loop {
            let players = object.begin(caller, PLAYERS)?;
            let squares = object.squares(caller, players)?;
            if !tour.play(caller, object, name, squares) || tour.calls_left == 0 || caller.has_given_up() {
                return Ok(tour);
            }
        }
    }

    /// One game, until it is won or nobody can come to a new move. False if no move was made.
    fn play(&mut self, caller: &mut Caller<'_>, object: &Object, name: &str, mut squares: Vec<i64>) -> bool {
        let (mut has_moved, mut idle) = (false, 0);
        for player in (0..squares.len()).cycle() {
            let (from, number) = (squares[player], object.number(player));
            let Some(total) = self.towards_untried(from).filter(|_| self.calls_left > 0) else {
                idle += 1;
                if idle == squares.len() { break } else { continue }
            };
            (has_moved, idle, self.calls_left) = (true, 0, self.calls_left - 1);
            let after = caller.ask("call", name, &[number, total]).and_then(|_| object.squares(caller, squares.len()));
            let call = format!("with player {number} on {from}, {name}({number}, {total})");
            self.tried.insert((from, total));
            self.moves.enter(from, total, &after.clone().map(|after| after[player]), &call, "left them on");
            let Ok(after) = after else {
                self.moves.ends.remove(&(from, total));
                break;
            };
            if let Some(other) = (0..squares.len()).find(|&other| other != player && after[other] != squares[other]) {
                let (number, old, new) = (object.number(other), squares[other], after[other]);
                self.bystander.get_or_insert(format!("{call} also moved player {number}, from {old} to {new}"));
            }
            squares = after;
            if squares.iter().any(|&square| square >= self.coverage.game.board().goal().number()) {
                break;
            }
        }
        has_moved
    }

    /// The first move on a shortest way from a square to a move that has not been tried, by the code's own moves.
    fn towards_untried(&self, start: i64) -> Option<i64> {
        let (mut queue, mut firsts) = (VecDeque::from([start]), BTreeMap::from([(start, None)]));
        while let Some(from) = queue.pop_front() {
            let first = firsts[&from];
            let is_untried = |&&total: &&i64| !self.tried.contains(&(from, total)) && self.moves.wants(from, total);
            if let Some(&total) = self.totals.iter().find(is_untried) {
                return first.or(Some(total));
            }
            for &total in &self.totals {
                if let Some(&end) = self.moves.ends.get(&(from, total)).filter(|end| !firsts.contains_key(end)) {
                    firsts.insert(end, first.or(Some(total)));
                    queue.push_back(end);
                }
            }
        }
        None
    }
}
