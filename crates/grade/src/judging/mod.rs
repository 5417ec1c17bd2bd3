//! Judging what a program has told, by the rules: from stories to evidence, and to any doubt about the reading.

mod account;
mod belief;
mod departure;
mod doubt;
mod follower;
mod last_moves;
mod moves;
mod runs;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use dicerace_core::rules::{ActionId, Square};
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::account::{Account, Followed};
pub(super) use self::doubt::Doubt;
use self::last_moves::LastMoves;
use self::moves::Sampler;
use super::coverage::{Coverage, Topic};
use super::evidence::Evidence;
use super::positions::{fixed_total, path};
use super::reading::{Story, ToldMove, is_art, with_lines};
use super::recording::Recording;
use super::report::Gap;

const LINES_QUOTED: usize = 6;
/// Games that differ do so within this many moves.
const OPENING_MOVES: usize = 12;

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
    settle_ends_past_the_goal(coverage, &mut games, manner);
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
    let has_typed_throws = moves().any(|told| told.is_typed);
    if !judgement.evidence.dice.is_empty() && !has_typed_throws {
        [Topic::Range, Topic::Fairness].into_iter().for_each(|topic| _ = judgement.evidence.include(topic));
    }
    let hides_distance = manner.is_learned || (judgement.has_throws && moves().all(|told| told.distance.is_none()));
    let hides_quitting =
        manner.is_learned || !(manner.is_transcript || told.iter().any(|(_, story)| story.offers_quit));
    let is_alone = !manner.is_transcript && games.iter().all(|game| game.account.seats == 1);
    let (own_words, typed) = ("the program has its own words", "the program's user throws the dice");
    let out_of_sight = [
        (hides_distance, Topic::Distance, Gap::Waived, own_words),
        (hides_quitting, Topic::Quitting, Gap::Waived, own_words),
        (has_typed_throws, Topic::Range, Gap::Waived, typed),
        (has_typed_throws, Topic::Fairness, Gap::Waived, typed),
        (is_alone, Topic::Turns, Gap::Unseen, "the program has only one player"),
        (is_alone, Topic::Meeting, Gap::Unseen, "the program has only one player"),
    ];
    let out_of_sight = out_of_sight.into_iter().filter(|(holds, ..)| *holds);
    judgement.evidence.out_of_sight = out_of_sight.map(|(_, topic, gap, reason)| (topic, (gap, reason))).collect();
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

/// A program that ends the game whenever a throw passes the goal has taken that for a win, whatever else it says.
fn settle_ends_past_the_goal(coverage: &Coverage<'_>, games: &mut [Played<'_>], manner: Manner) {
    let goal = coverage.game.board().goal().number();
    let passes = |followed: &Followed<'_>| {
        let moves = &followed.made.moves;
        !moves.is_empty() && moves.iter().all(|moved| !moved.won() && path(moved).any(|square| square > goal))
    };
    let is_told_short =
        |followed: &Followed<'_>| followed.end.is_some() || followed.told.is_none_or(|told| told.distance.is_some());
    let ends_so = |account: &Account<'_>| {
        account.early_end.is_some() && account.moves.last().is_some_and(|last| passes(last) && !is_told_short(last))
    };
    let plays_on = |game: &Played<'_>| game.account.moves.iter().rev().skip(1).any(passes);
    // In one game, a rival's winning move may have gone untold.
    let fewest = if manner.is_learned { 2 } else { 1 };
    if games.iter().any(plays_on) || games.iter().filter(|game| ends_so(&game.account)).count() < fewest {
        return;
    }
    for Played { account, .. } in games.iter_mut().filter(|game| ends_so(&game.account)) {
        account.early_end = None;
        if let Some(last) = account.moves.last_mut() {
            last.end = Some(last.told.and_then(ToldMove::last_square).map_or(goal, |square| square.max(goal)));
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
    /// Whether the program plays on after its games are won, so that most of what it tells cannot be judged.
    pub fn plays_past_wins(&self) -> bool {
        self.evidence.has_fault(Topic::Winning) && 2 * self.evidence.moves < self.told
    }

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
            evidence.broke_down |= finding.kind == "unfinished";
        }
        self.mismatches += account.mismatches.len();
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
