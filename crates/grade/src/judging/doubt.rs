//! The signs that what has been judged was misread, so that it must not become a mark.

use dicerace_core::rules::Move;

use super::{Judgement, Manner, Played, quoted_lines};
use crate::positions::{can_throw_nothing, fixed_total};
use crate::report::Status;
use crate::topic::Topic;

/// So many different ordinary moves are not read rightly by chance.
const MOVES_TO_PROVE: usize = 50;

/// Why the evidence may rest on a misreading.
pub(crate) struct Doubt {
    /// These words follow "because".
    pub reason: &'static str,
    pub lines: Vec<String>,
    /// Whether more play may settle it.
    pub is_passing: bool,
}

impl Judgement<'_> {
    /// Whether the reading has proved itself, however often a token that is stuck near the goal goes wrong there.
    fn fits_ordinary_moves(&self) -> bool {
        let ordinary = || self.evidence.seen.values().filter(|seen| seen.is_plain);
        let right = ordinary().filter(|seen| seen.is_right).count();
        right >= MOVES_TO_PROVE && 10 * (ordinary().count() - right) <= right
    }

    fn has_many_wrong_ordinary_moves(&self) -> bool {
        let right = self.evidence.tallies.get(&Topic::Plain).map_or(0, |plain| plain.right);
        self.evidence.wrong_ordinary_moves() > (right / 20).max(2)
    }

    /// Whether the dice seem unfair only because their throws are inferred from moves.
    fn may_miscount_throws_of_nothing(&self) -> bool {
        let evidence = &self.evidence;
        !self.has_throws
            && can_throw_nothing(evidence.coverage.game)
            && evidence.dice.fairness().0 == Status::Failed
            && evidence.dice.is_far_from_its_share(0)
    }

    /// Withdraws the faults that look like misreadings, and says whether they were half or more.
    fn sets_aside_most_faults(&mut self) -> bool {
        let evidence = &mut self.evidence;
        let erratic = evidence.withdraw_erratic_moves() + evidence.unexplained;
        let filed: u64 = evidence.tallies.values().map(|tally| tally.wrong).sum();
        erratic > 0 && erratic >= evidence.wrong_moves() + filed - evidence.unexplained
    }

    pub(super) fn doubt(
        &mut self,
        games: &[Played<'_>],
        unexplained_end: Option<Vec<String>>,
        lone: Option<Vec<String>>,
        manner: Manner,
    ) -> Option<Doubt> {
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
        let has_names = moves().any(|followed| followed.told.is_some_and(|told| told.player.is_some()));
        let has_dice = game.action_ids().any(|action| fixed_total(game, action).is_none());
        // A known wording can be misread only where several players' moves are taken for one's, or throws are missed.
        let may_mislead = manner.is_learned || (game.players() > 1 && !has_names) || (has_dice && !self.has_throws);
        let is_weak = manner.is_learned && (!self.has_throws || manner.seats > game.players());
        let hides_extra_turns = |moves: &[Move]| moves.windows(2).any(|pair| pair[0].again() != pair[1].again());
        let guesses_turns = manner.is_learned && moves().any(|followed| hides_extra_turns(&followed.made.moves));
        let (judged, has_faults) = (evidence.moves as usize, evidence.has_faults());
        let doubt = |reason, is_passing, lines: Option<Vec<String>>| Some(Doubt { reason, lines: lines?, is_passing });
        // Where faults come thick and fast, each hides what the last one led to.
        let healed = games.iter().flat_map(|played| &played.account.mismatches).filter(|one| one.has_healed).count();
        let (mismatches, allowed) = if has_faults { (healed, judged / 5) } else { (self.mismatches, judged / 25) };
        if may_mislead && 3 * evidence.wrong_moves() > evidence.moves && judged > 2 && !self.fits_ordinary_moves() {
            doubt("the reading makes too many of its moves wrong", false, wrong_move())
        } else if is_weak && self.has_many_wrong_ordinary_moves() {
            doubt("too many of its ordinary moves go wrong for so uncertain a reading", false, wrong_move())
        } else if guesses_turns && (evidence.has_fault(Topic::Turns) || evidence.wrong_ordinary_moves() > 0) {
            let lines = wrong_move().or_else(|| games.first().map(|played| around(played, 4)));
            doubt("it does not show which throws earn another turn, and the turns cannot be followed", false, lines)
        } else if self.may_miscount_throws_of_nothing() {
            doubt(
                "throws that go nowhere may have been miscounted",
                false,
                games.first().map(|played| around(played, 4)),
            )
        } else if mismatches > allowed.max(1) {
            doubt("too many of its lines disagree with the reading", false, mismatch(|_| true))
        } else if has_faults {
            let is_erratic = manner.is_learned && self.sets_aside_most_faults();
            doubt(
                "the same moves go right and wrong by turns",
                false,
                is_erratic.then(|| wrong_move().unwrap_or_default()),
            )
        } else if unexplained_end.is_some() {
            doubt("its games end far from the goal, so the reading may have missed moves", false, unexplained_end)
        } else if manner.is_transcript {
            doubt("a line disagrees with the rules, and nothing after it shows why", false, mismatch(|healed| !healed))
        } else {
            doubt("what looks like a fault came in only one game", true, lone)
        }
    }
}
