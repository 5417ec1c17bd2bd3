//! The signs that what has been judged was misread, so that it must not become a mark.

use super::{Judgement, Manner, Played, quoted_lines};
use crate::positions::fixed_total;

/// So many different ordinary moves are not read rightly by chance.
const MOVES_TO_PROVE: usize = 50;

/// Why the evidence may rest on a misreading.
pub(crate) struct Doubt {
    /// These words follow "because".
    pub reason: &'static str,
    pub lines: Vec<String>,
}

impl Judgement<'_> {
    /// Whether the reading has proved itself, however often a token that is stuck near the goal goes wrong there.
    fn fits_ordinary_moves(&self) -> bool {
        let ordinary = || self.evidence.seen.values().filter(|seen| seen.is_plain);
        let right = ordinary().filter(|seen| seen.is_right).count();
        right >= MOVES_TO_PROVE && 10 * (ordinary().count() - right) <= right
    }

    pub(super) fn doubt(&self, games: &[Played<'_>], manner: Manner) -> Option<Doubt> {
        let (evidence, game) = (&self.evidence, self.evidence.coverage.game);
        let around = |played: &Played<'_>, entry: usize| {
            quoted_lines(played.recording, entry.saturating_sub(3)..entry + 4, false)
        };
        let mismatch = |is_meant: fn(bool) -> bool| {
            let mut all =
                games.iter().flat_map(|played| played.account.mismatches.iter().map(move |one| (played, one)));
            all.find(|(_, one)| is_meant(one.has_healed)).map(|(played, one)| around(played, one.entry))
        };
        let wrong_move = || {
            let mut all = games.iter().flat_map(|played| played.account.moves.iter().map(move |one| (played, one)));
            all.find(|(_, one)| one.is_wrong(game)).map(|(played, one)| around(played, one.entries.start))
        };
        let moves = || games.iter().flat_map(|played| &played.account.moves);
        let has_names = moves().any(|followed| followed.told.player.is_some());
        let has_dice = game.action_ids().any(|action| fixed_total(game, action).is_none());
        // The game's wording can be misread only where several players' moves are taken for one's, or throws are missed.
        let may_mislead =
            manner.has_own_patterns || (game.players() > 1 && !has_names) || (has_dice && !self.has_throws);
        let (judged, has_faults) = (evidence.moves as usize, evidence.has_faults());
        let doubt = |reason, lines: Option<Vec<String>>| Some(Doubt { reason, lines: lines? });
        // Where faults come thick and fast, each hides what the last one led to.
        let healed = games.iter().flat_map(|played| &played.account.mismatches).filter(|one| one.has_healed).count();
        let (mismatches, allowed) = if has_faults { (healed, judged / 5) } else { (self.mismatches, judged / 25) };
        if may_mislead && 3 * evidence.wrong_moves() > evidence.moves && judged > 2 && !self.fits_ordinary_moves() {
            doubt("the reading makes too many of its moves wrong", wrong_move())
        } else if mismatches > allowed.max(1) {
            doubt("too many of its lines disagree with the reading", mismatch(|_| true))
        } else if manner.is_transcript && !has_faults {
            doubt("a line disagrees with the rules, and nothing after it shows why", mismatch(|healed| !healed))
        } else {
            None
        }
    }
}
