//! Judging what a program has told, by the rules: from stories to evidence, and to any doubt about the reading.

mod account;
mod belief;
mod departure;
mod follower;
mod last_moves;
mod moves;
mod runs;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use self::account::{Account, Followed};
use self::last_moves::LastMoves;
use self::moves::Sampler;
use super::coverage::{Coverage, Topic};
use super::evidence::Evidence;
use super::positions::{can_throw_nothing, fixed_total};
use super::reading::{Story, is_art, with_lines};
use super::recording::Recording;
use super::report::Status;
use crate::rules::{ActionId, Square};

const LINES_QUOTED: usize = 6;
/// Games that differ do so within this many moves.
const OPENING_MOVES: usize = 12;
/// So many different ordinary moves are not read rightly by chance.
const MOVES_TO_PROVE: usize = 50;

/// How a story was come by, which decides how far it can be trusted.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// The number of players, where their names do not show it.
    pub seats: usize,
    /// Whether it was read by the program's own dialogue, and not by a wording that is known to be right.
    pub is_learned: bool,
    /// Whether the wording is part of the assignment, so that a win must be announced.
    pub is_prescribed: bool,
    /// Whether it may begin anywhere and be made of excerpts, and no more of it can be had.
    pub is_transcript: bool,
}

/// Why the evidence may rest on a misreading.
pub(super) struct Doubt {
    /// These words follow "because".
    pub reason: &'static str,
    pub lines: Vec<String>,
    /// Whether more play may settle it.
    pub is_passing: bool,
}

pub(super) struct Judgement<'s> {
    pub evidence: Evidence<'s>,
    pub doubt: Option<Doubt>,
    /// How often a judged move has first landed on each square.
    pub landings: FxHashMap<Square, u32>,
    /// For each action, its right and its wrong moves.
    pub by_action: BTreeMap<ActionId, (u64, u64)>,
    /// The moves that were told, judged or not.
    pub told: u64,
    /// Whether any of them came with its throw.
    pub has_throws: bool,
    /// The places where the reading did not fit.
    pub mismatches: usize,
}

/// One game of one recording.
struct Played<'r> {
    recording: &'r Recording,
    account: Account<'r>,
    /// The same for games with the same throws, which a program that is seeded by the clock repeats.
    opening: u64,
}

pub(super) fn judge<'s>(coverage: &'s Coverage<'s>, told: &[(&Recording, Story)], manner: Manner) -> Judgement<'s> {
    let mut games = Vec::new();
    for (recording, story) in told {
        for account in follower::follow(coverage, story, manner) {
            let moves = account.moves.iter().take(OPENING_MOVES).map(|followed| followed.told);
            games.push(Played { recording, opening: hash(moves.collect::<Vec<_>>()), account });
        }
    }
    let unexplained_end = withdraw_unexplained_ends(coverage, &mut games, manner);
    settle_ends_past_the_goal(coverage, &mut games);
    settle_early_ends(&mut games, manner);
    let lone = withdraw_lone_faults(coverage, &mut games, manner);
    let ((landings, by_action), moves) = (Default::default(), || told.iter().flat_map(|(_, story)| story.moves()));
    let mut judgement = Judgement {
        evidence: Evidence::new(coverage),
        doubt: None,
        landings,
        by_action,
        told: moves().count() as u64,
        has_throws: moves().any(|told| told.thrown.total.is_some()),
        mismatches: 0,
    };
    // The user's own dice are not the program's to answer for.
    if !judgement.evidence.dice.is_empty() && !moves().any(|told| told.is_typed) {
        [Topic::Range, Topic::Fairness].into_iter().for_each(|topic| _ = judgement.evidence.include(topic));
    }
    let mut sampler = Sampler::default();
    for game in &games {
        judgement.enter(game, &mut sampler, manner);
    }
    judgement.evidence.notes.extend(games.iter().find_map(|game| game.account.remark.clone()));
    let mut last_moves = LastMoves::default();
    games.iter().flat_map(|game| &game.account.moves).for_each(|followed| last_moves.enter(coverage.game, followed));
    last_moves.judge(&mut judgement.evidence);
    judgement.doubt = judgement.doubt(&games, unexplained_end, lone, manner);
    for (recording, story) in told.iter().filter(|_| !manner.is_transcript) {
        runs::judge_run(&mut judgement.evidence, recording, story, manner.is_learned);
    }
    judgement
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// A program that wins too soon never plays on from those squares. Games that end anywhere are rather a sign of moves
/// that a learned reading has missed. Gives the lines of one.
fn withdraw_unexplained_ends(coverage: &Coverage<'_>, games: &mut [Played<'_>], manner: Manner) -> Option<Vec<String>> {
    let moves = games.iter().flat_map(|game| &game.account.moves).flat_map(|followed| followed.made.moves.first());
    let (board, furthest) = (coverage.game.board(), moves.map(|moved| moved.from().number()).max());
    // A goal in the first half of the board is less likely than a misreading.
    let furthest =
        furthest.filter(|_| manner.is_learned)?.max(board.start().number().midpoint(board.goal().number()) - 1);
    let ends: Vec<_> =
        games.iter().filter_map(|game| Some((game.recording, game.account.early_end.as_ref()?))).collect();
    // One game cannot show which squares the program plays on from.
    let unexplained: Vec<_> =
        ends.iter().filter(|(_, end)| end.is_far && (end.square <= furthest || games.len() == 1)).collect();
    let (recording, end) = unexplained.first().filter(|_| 4 * unexplained.len() >= ends.len())?;
    let lines = quoted_lines(recording, end.finding.entries.clone(), true);
    games.iter_mut().for_each(|game| game.account.early_end = None);
    Some(lines)
}

/// A program that ends the game whenever a token is told to be past the goal has left it there, whatever else it says.
fn settle_ends_past_the_goal(coverage: &Coverage<'_>, games: &mut [Played<'_>]) {
    let goal = coverage.game.board().goal().number();
    let past = |followed: &Followed<'_>| followed.told?.last_square().filter(|&square| square > goal);
    let plays_on = |game: &Played<'_>| game.account.moves.iter().rev().skip(1).any(|moved| past(moved).is_some());
    if games.iter().any(plays_on) {
        return;
    }
    for Played { account, .. } in games.iter_mut().filter(|game| game.account.early_end.is_some()) {
        if let Some(last) = account.moves.last_mut().filter(|last| past(last).is_some()) {
            (last.end, account.early_end) = (past(last), None);
        }
    }
}

/// Games that end short of the goal are faults, unless the program plainly never tells the move that wins.
fn settle_early_ends(games: &mut [Played<'_>], manner: Manner) {
    let ends = || games.iter().filter_map(|game| game.account.early_end.as_ref());
    let moves = games.iter().flat_map(|game| &game.account.moves).flat_map(|followed| followed.made.moves.first());
    let played_on_from: BTreeSet<i64> = moves.map(|moved| moved.from().number()).collect();
    // A program that wins on the wrong squares never plays on from them.
    let is_not_by_square =
        manner.seats > 1 || manner.is_transcript || ends().any(|end| played_on_from.contains(&end.square));
    let hides_wins = manner.is_learned && is_not_by_square && ends().all(|end| end.untold_win.is_some());
    for Played { account, .. } in games {
        let Some(end) = account.early_end.take() else { continue };
        match end.untold_win.filter(|_| hides_wins) {
            Some(made) => account.moves.push(Followed {
                told: None,
                is_cut_short: false,
                end: Some(made.rests_on),
                made,
                entries: end.finding.entries,
            }),
            None => account.findings.push(end.finding),
        }
    }
}

/// A learned reading must show a fault in two different games. Gives the lines of one that it has shown only once.
fn withdraw_lone_faults(coverage: &Coverage<'_>, games: &mut [Played<'_>], manner: Manner) -> Option<Vec<String>> {
    if !manner.is_learned || manner.is_transcript {
        return None;
    }
    let topic = |followed: &Followed<'_>| {
        let moved = followed.made.moves.first().filter(|_| followed.is_wrong(coverage.game))?;
        // A move whose throw is not known is not known to test any one thing.
        if followed.made.moves.len() > 1 { Some(Topic::Plain) } else { coverage.topics_of(moved).pop() }
    };
    let mut shown_in: BTreeMap<Topic, BTreeSet<u64>> = BTreeMap::new();
    // A fixed seed gives one game, and then two different places in it must do.
    let is_one_game = games.iter().all(|played| played.opening == games[0].opening);
    for Played { account, opening, .. } in games.iter() {
        let moves = account.moves.iter().filter_map(|followed| Some((topic(followed)?, followed.entries.start)));
        for (topic, entry) in moves.chain(account.findings.iter().map(|finding| (finding.topic, finding.entries.start)))
        {
            shown_in.entry(topic).or_default().insert(if is_one_game { entry as u64 } else { *opening });
        }
    }
    let (is_lone, mut lone) = (|topic: Topic| shown_in[&topic].len() < 2, None);
    for Played { account, recording, .. } in games {
        for followed in account.moves.iter_mut().filter(|followed| topic(followed).is_some_and(is_lone)) {
            (followed.end, lone) = (None, Some(quoted_lines(recording, followed.entries.clone(), false)));
        }
        for finding in account.findings.extract_if(.., |finding| is_lone(finding.topic)) {
            lone = Some(quoted_lines(recording, finding.entries, false));
        }
    }
    lone
}

impl Judgement<'_> {
    fn enter(&mut self, Played { recording, account, .. }: &Played<'_>, sampler: &mut Sampler, manner: Manner) {
        let (game, evidence) = (self.evidence.coverage.game, &mut self.evidence);
        for followed in &account.moves {
            let lines =
                || quoted_lines(recording, followed.entries.start.saturating_sub(1)..followed.entries.end, false);
            moves::enter_throw(evidence, sampler, manner, followed, lines);
            moves::enter_move(evidence, followed, lines);
            let fitting = followed.made.moves.iter().find(|moved| Some(moved.to().number()) == followed.end);
            if let Some(moved) = fitting.or(followed.made.moves.first()).filter(|_| followed.end.is_some()) {
                *self.landings.entry(moved.landed()).or_default() += 1;
                let (right, wrong) = self.by_action.entry(moved.action()).or_default();
                let is_misthrown =
                    fixed_total(game, moved.action()).is_some_and(|total| total != moved.throw().total());
                *(if followed.is_wrong(game) || is_misthrown { wrong } else { right }) += 1;
            }
        }
        evidence.dice.end_game();
        account.credits.iter().for_each(|&topic| evidence.credit(topic));
        for finding in &account.findings {
            let example = || with_lines(&finding.text, &quoted_lines(recording, finding.entries.clone(), true));
            match &finding.despite {
                Some(moved) => evidence.overrule(finding.topic, finding.kind, moved, example),
                None => evidence.fault(finding.topic, finding.kind, finding.size, example),
            }
            evidence.broke_down |= finding.kind == "unfinished" && account.moves.is_empty();
        }
        self.mismatches += account.mismatches.len();
    }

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

    fn doubt(
        &self,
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
        let (judged, has_faults) = (evidence.moves as usize, evidence.has_faults());
        let doubt = |reason, is_passing, lines: Option<Vec<String>>| Some(Doubt { reason, lines: lines?, is_passing });
        // Where faults come thick and fast, each hides what the last one led to.
        let healed = games.iter().flat_map(|played| &played.account.mismatches).filter(|one| one.has_healed).count();
        let (mismatches, allowed) = if has_faults { (healed, judged / 5) } else { (self.mismatches, judged / 25) };
        if may_mislead && 3 * evidence.wrong_moves() > evidence.moves && judged > 2 && !self.fits_ordinary_moves() {
            doubt("the reading makes too many of its moves wrong", false, wrong_move())
        } else if is_weak && self.has_many_wrong_ordinary_moves() {
            doubt("too many of its ordinary moves go wrong for so uncertain a reading", false, wrong_move())
        } else if self.may_miscount_throws_of_nothing() {
            doubt(
                "throws that go nowhere may have been miscounted",
                false,
                games.first().map(|played| around(played, 4)),
            )
        } else if mismatches > allowed.max(1) {
            doubt("too many of its lines disagree with the reading", false, mismatch(|_| true))
        } else if has_faults {
            None
        } else if unexplained_end.is_some() {
            doubt("its games end far from the goal, so the reading may have missed moves", false, unexplained_end)
        } else if manner.is_transcript {
            doubt("a line disagrees with the rules, and nothing after it shows why", false, mismatch(|healed| !healed))
        } else {
            doubt("what looks like a fault came in only one game", true, lone)
        }
    }
}

/// The lines among some entries that are worth quoting: the first few, or the last few if `from_end`.
pub(super) fn quoted_lines(recording: &Recording, entries: Range<usize>, from_end: bool) -> Vec<String> {
    let lines = recording.printed(entries).filter(|line| !is_art(line)).map(str::to_owned);
    if !from_end {
        return lines.take(LINES_QUOTED).collect();
    }
    let mut last: Vec<String> = lines.rev().take(LINES_QUOTED).collect();
    last.reverse();
    last
}
