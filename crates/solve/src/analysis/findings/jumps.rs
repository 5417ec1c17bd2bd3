//! Jumps that end where another begins, which some players follow and some do not.

use dicerace_core::rules::{Game, RuleId, Square};
use rustc_hash::FxHashMap;

/// A jump without `chain` that leaves a token at the foot of another.
#[derive(Clone, Copy, Debug)]
pub struct UnchainedJump {
    pub rule: RuleId,
    pub from: Square,
    pub to: Square,
    /// The rule that is not followed there.
    pub next: RuleId,
}

/// A jump here is any rule that lists a square and always sends a token from it to the same other one.
pub fn unchained_jumps(game: &Game) -> Vec<UnchainedJump> {
    let jumps = game.rule_ids().filter(|&id| !game.rule(id).before).flat_map(|id| {
        let rule = game.rule(id);
        let listed = rule.listed_squares().filter(|&from| game.board().can_move_from(from));
        listed.filter_map(move |from| Some((id, from, rule.fixed_destination(from).filter(|&to| to != from)?)))
    });
    let jumps: Vec<(RuleId, Square, Square)> = jumps.collect();
    // Backwards, so that the first rule on a square is the one that stays.
    let begins: FxHashMap<Square, RuleId> = jumps.iter().rev().map(|&(rule, from, _)| (from, rule)).collect();
    let unchained = jumps.into_iter().filter(|&(rule, ..)| !game.rule(rule).chain);
    unchained.filter_map(|(rule, from, to)| Some(UnchainedJump { rule, from, to, next: *begins.get(&to)? })).collect()
}
