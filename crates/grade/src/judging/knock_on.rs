//! Sifting faults where rules read or send the rival. There, one wrong square makes the next moves of all seem wrong.

use dicerace_core::rules::Game;

use super::account::{Account, FollowedMove, ToldFault};
use crate::coverage::is_home;
use crate::evidence::size;
use crate::findings::landed_wrongly;
use crate::topic::Topic;

/// Leaves only the faults that follow two rounds without any, and blames a wrong landing on no rule.
pub(super) fn keep_first_faults(game: &Game, account: &mut Account<'_>) {
    let mut last_fault = None;
    for (place, followed) in account.moves.iter_mut().enumerate() {
        let is_its = |finding: &ToldFault| finding.entries.start == followed.entries.start;
        if !followed.is_wrong(game) && !account.findings.iter().any(is_its) {
            continue;
        }
        let is_first = last_fault.replace(place).is_none_or(|last| place > last + 2 * account.seats);
        let is_first = is_first && !followed.has_impossible_dice(game);
        let landing = wrong_landing(game, followed).filter(|_| is_first);
        if !is_first || landing.is_some() {
            account
                .findings
                .retain(|finding| !is_its(finding) || matches!(finding.topic, Topic::Quitting | Topic::Winning));
            account.findings.extend(landing);
            followed.end = None;
        }
    }
}

/// Where a rule should have applied, but the throw itself has gone astray.
fn wrong_landing(game: &Game, followed: &FollowedMove<'_>) -> Option<ToldFault> {
    let (said, moves) = (followed.told.landed?, &followed.made.moves);
    let is_right = |landed: i64| landed == said || (is_home(game, landed) && is_home(game, said));
    let moved = moves.first().filter(|moved| moved.rules().next().is_some())?;
    let text = landed_wrongly(game, moved, said);
    let (size, entries) = (size(moved), followed.entries.start..followed.entries.start + 2);
    let finding = ToldFault { topic: Topic::Plain, kind: "landing", size, text, entries, ended_rightly: false };
    Some(finding).filter(|_| !moves.iter().any(|moved| is_right(moved.landed().number())))
}
