//! Judging what a program has told, by the rules: from stories to evidence, and to any doubt about the reading.

mod account;
mod belief;
mod departure;
mod doubt;
mod follower;
mod knock_on;
mod moves;
mod runs;

use std::ops::Range;

use dicerace_core::rules::Square;
use rustc_hash::FxHashMap;

use self::account::{Account, Followed};
pub(super) use self::doubt::Doubt;
use self::moves::Sampler;
pub(super) use self::runs::judge_run;
use super::coverage::{Coverage, Topic};
use super::evidence::{Evidence, ONE_PLAYER, OWN_WORDS};
use super::positions::path;
use super::reading::{Story, is_art, with_lines};
use super::recording::Recording;
use super::report::Gap;

const LINES_QUOTED: usize = 6;

/// How a story was come by, which decides how far it can be trusted.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// The number of players, where their names do not show it.
    pub seats: usize,
    /// Whether it was read by the user's patterns, which may be wrong.
    pub has_own_patterns: bool,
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
}

pub(super) fn judge<'s>(coverage: &'s Coverage<'s>, told: &[(&Recording, Story)], manner: Manner) -> Judgement<'s> {
    let mut games = Vec::new();
    for (recording, story) in told {
        games
            .extend(follower::follow(coverage, story, manner).into_iter().map(|account| Played { recording, account }));
    }
    settle_early_ends(coverage, &mut games);
    if coverage.game.reads_rival() || coverage.game.sends_rivals() {
        games.iter_mut().for_each(|played| knock_on::keep_first_faults(coverage.game, &mut played.account));
    }
    let moves = || told.iter().flat_map(|(_, story)| story.moves());
    let mut judgement = Judgement {
        evidence: Evidence::new(coverage),
        doubt: None,
        landings: FxHashMap::default(),
        told: moves().count() as u64,
        has_throws: moves().any(|told| told.thrown.total.is_some()),
        mismatches: 0,
    };
    if !judgement.evidence.dice.is_empty() {
        [Topic::Range, Topic::Fairness].into_iter().for_each(|topic| _ = judgement.evidence.include(topic));
    }
    let hides_distance = judgement.has_throws && moves().all(|told| told.distance.is_none());
    let hides_quitting = !(manner.is_transcript || told.iter().any(|(_, story)| story.offers_quit));
    let is_alone = !manner.is_transcript && games.iter().all(|game| game.account.seats == 1);
    let out_of_sight = [
        (hides_distance, Topic::Distance, Gap::Waived, OWN_WORDS),
        (hides_quitting, Topic::Quitting, Gap::Waived, OWN_WORDS),
        (is_alone, Topic::Turns, Gap::Unseen, ONE_PLAYER),
        (is_alone, Topic::Meeting, Gap::Unseen, ONE_PLAYER),
    ];
    let out_of_sight = out_of_sight.into_iter().filter(|(holds, ..)| *holds);
    judgement.evidence.out_of_sight = out_of_sight.map(|(_, topic, gap, reason)| (topic, (gap, reason))).collect();
    let mut sampler = Sampler::default();
    for game in &games {
        // Cards can be counted only where none can have been missed.
        let start = coverage.game.board().start();
        let has_start = game
            .account
            .moves
            .first()
            .and_then(|first| first.made.moves.first())
            .is_some_and(|moved| moved.from() == start);
        let is_whole = !manner.is_transcript || (has_start && game.account.findings.is_empty());
        judgement.enter(game, &mut sampler, is_whole && game.account.mismatches.is_empty());
    }
    judgement.doubt = judgement.doubt(&games, manner);
    for (recording, story) in told.iter().filter(|_| !manner.is_transcript) {
        judge_run(&mut judgement.evidence, recording, story);
    }
    judgement
}

/// A program that ends the game whenever a throw passes the goal has taken that for a win, whatever else it says. Any
/// other early end is a finding of its own.
fn settle_early_ends(coverage: &Coverage<'_>, games: &mut [Played<'_>]) {
    let goal = coverage.game.board().goal().number();
    let passes = |followed: &Followed<'_>| {
        let moves = &followed.made.moves;
        !moves.is_empty() && moves.iter().all(|moved| !moved.won() && path(moved).any(|square| square > goal))
    };
    let plays_on = games.iter().any(|game| game.account.moves.iter().rev().skip(1).any(passes));
    for Played { account, .. } in games {
        let Some(finding) = account.early_end.take() else { continue };
        let is_told_short = |last: &Followed<'_>| last.end.is_some() || last.told.distance.is_some();
        match account.moves.last_mut().filter(|last| !plays_on && passes(last) && !is_told_short(last)) {
            Some(last) => last.end = Some(last.told.last_square().map_or(goal, |square| square.max(goal))),
            None => account.findings.push(finding),
        }
    }
}

impl Judgement<'_> {
    /// Whether the program plays on after its games are won, so that most of what it tells cannot be judged.
    pub fn plays_past_wins(&self) -> bool {
        self.evidence.has_fault(Topic::Winning) && 2 * self.evidence.moves < self.told
    }

    fn enter(&mut self, Played { recording, account }: &Played<'_>, sampler: &mut Sampler, counts_cards: bool) {
        let evidence = &mut self.evidence;
        for followed in &account.moves {
            let lines =
                || quoted_lines(recording, followed.entries.start.saturating_sub(1)..followed.entries.end, false);
            moves::enter_throw(evidence, sampler, followed, lines);
            if counts_cards {
                moves::enter_cards(evidence, followed, lines);
            }
            moves::enter_move(evidence, followed, lines);
            let fitting = followed.made.moves.iter().find(|moved| Some(moved.to().number()) == followed.end);
            if let Some(moved) = fitting.or(followed.made.moves.first()).filter(|_| followed.end.is_some()) {
                *self.landings.entry(moved.landed()).or_default() += 1;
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
pub(crate) fn quoted_lines(recording: &Recording, entries: Range<usize>, from_end: bool) -> Vec<String> {
    let lines = recording.printed(entries).filter(|line| !is_art(line)).map(str::to_owned);
    if !from_end {
        return lines.take(LINES_QUOTED).collect();
    }
    let mut last: Vec<String> = lines.rev().take(LINES_QUOTED).collect();
    last.reverse();
    last
}
