//! Moves that would go below a board whose `lowest` is not stated.

use std::collections::BTreeSet;

use dicerace_core::rules::text::{counted, grouped, list};
use dicerace_core::rules::{Concern, Game, Move, RuleId, Square, Step};
use rustc_hash::FxHashSet;

use super::finding::{Finding, MAX_LISTED, all_intend, named_rules};

/// Moves come in order of square, so older ones than this need not be kept.
const MAX_REMEMBERED: usize = 1 << 16;

#[derive(Default)]
pub(super) struct OffBoard {
    moves: u64,
    /// The latest moves, each as where it began, its throw and the square that it gave.
    seen: FxHashSet<(Square, i64, Square)>,
    examples: Vec<String>,
    from: BTreeSet<Square>,
    rules: BTreeSet<RuleId>,
}

impl OffBoard {
    pub fn add(&mut self, game: &Game, moved: &Move) {
        let Some(square) = moved.off_board().filter(|_| !game.board().states_lowest()) else { return };
        let causes = || {
            moved.steps().windows(2).filter_map(|steps| match steps {
                [Step::Rule { rule, .. }, Step::Lowest { .. }] => Some(*rule),
                _ => None,
            })
        };
        if all_intend(game, causes(), Concern::OffBoard) {
            return;
        }
        if self.seen.len() > MAX_REMEMBERED && !self.from.contains(&moved.from()) {
            self.seen.clear();
        }
        // Different dice or variables with one total are one move to a reader.
        if !self.seen.insert((moved.from(), moved.throw().total(), square)) {
            return;
        }
        self.moves += 1;
        self.from.insert(moved.from());
        if self.examples.len() < MAX_LISTED {
            self.examples.push(format!("{}{:+} gives {square}", moved.from(), moved.throw().total()));
        }
        self.rules.extend(causes());
    }

    pub fn finding(mut self, game: &Game) -> Option<Finding> {
        let rules = Vec::from_iter(self.rules);
        let cause = if rules.is_empty() { String::new() } else { format!(", through {}", named_rules(game, &rules)) };
        let unlisted = self.moves - self.examples.len() as u64;
        self.examples.extend((unlisted > 0).then(|| format!("{} more", grouped(unlisted))));
        let (moves, lowest, examples) =
            (counted(self.moves, "move"), game.board().lowest(), list(&self.examples, "and"));
        let message = format!("{moves} would leave the board{cause}: {examples}. The token stops on {lowest} instead");
        let help = "if that is what you mean, state `lowest` under `[board]`";
        (self.moves > 0).then(|| Finding::new(game, Concern::OffBoard, self.from, &rules, message, help))
    }
}
