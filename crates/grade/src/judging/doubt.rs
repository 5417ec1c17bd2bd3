//! The signs that what has been judged was misread, so that it must not become a mark.

use super::ReadingMode;
use super::account::Account;
use crate::evidence::Evidence;

/// So many different ordinary moves are not read rightly by chance.
const MOVES_TO_PROVE: usize = 50;

/// Why the evidence may rest on a misreading.
pub(crate) struct Doubt {
    /// These words follow "because".
    pub reason: &'static str,
    pub lines: Vec<String>,
}

/// `has_throws` if any move was told with its throw.
pub(super) fn find(
    evidence: &Evidence<'_>,
    games: &[Account<'_>],
    mode: ReadingMode,
    has_throws: bool,
) -> Option<Doubt> {
    let game = evidence.coverage.game;
    let moves = || games.iter().flat_map(|account| account.moves.iter().map(move |one| (account, one)));
    let mismatches = || games.iter().flat_map(|account| account.mismatches.iter().map(move |one| (account, one)));
    let doubt = |reason, account: &Account<'_>, entry: usize| {
        let lines = account.recording.first_lines(entry.saturating_sub(3)..entry + 4);
        Some(Doubt { reason, lines: lines.into_iter().map(str::to_owned).collect() })
    };
    let has_names = moves().any(|(_, followed)| followed.told.player.is_some());
    let has_dice = evidence.coverage.dice_actions().next().is_some();
    // The game's wording can be misread only where several players' moves are taken for one's, or throws are missed.
    let may_mislead = mode.has_own_patterns || (game.players() > 1 && !has_names) || (has_dice && !has_throws);
    let (judged, has_faults) = (evidence.moves as usize, evidence.has_faults());
    // In a faulty program, a mismatch that lasts may come of one fault close behind another.
    let unexplained = mismatches().filter(|(_, one)| one.is_isolated || !has_faults).count();
    let allowed = judged / if has_faults { 5 } else { 25 };
    if may_mislead && 3 * evidence.wrong_moves() > evidence.moves && judged > 2 && !fits_ordinary_moves(evidence) {
        let (account, wrong) = moves().find(|(_, followed)| followed.is_wrong(game))?;
        doubt("the reading makes too many of its moves wrong", account, wrong.entries.start)
    } else if unexplained > allowed.max(1) {
        let (account, first) = mismatches().next()?;
        doubt("too many of its lines disagree with the reading", account, first.entry)
    } else if mode.is_transcript && !has_faults {
        let (account, lasting) = mismatches().find(|(_, one)| !one.is_isolated)?;
        doubt("a line disagrees with the rules, and nothing after it shows why", account, lasting.entry)
    } else {
        None
    }
}

/// Whether the reading has proved itself, however often a token that is stuck near the goal goes wrong there.
fn fits_ordinary_moves(evidence: &Evidence<'_>) -> bool {
    let ordinary = || evidence.seen.values().filter(|seen| seen.is_plain);
    let right = ordinary().filter(|seen| seen.is_right).count();
    right >= MOVES_TO_PROVE && 10 * (ordinary().count() - right) <= right
}
