//! Judging what a program has told, by the rules: from stories to evidence, and to any doubt about the reading.

mod account;
mod doubt;
mod explanations;
mod follower;
mod knock_on;
mod moves;
mod runs;
mod seating;

use dicerace_core::rules::Square;
use rustc_hash::FxHashMap;

use self::account::{Account, FollowedMove};
use self::doubt::Doubt;
use self::moves::FairSample;
pub(crate) use self::runs::{judge_end, judge_run};
use crate::coverage::Coverage;
use crate::evidence::{Evidence, ONE_PLAYER, OWN_WORDS};
use crate::positions::path;
use crate::reading::{LineReader, Recording, Story, Wording, with_lines};
use crate::report::{Report, Ungraded, Unreadable};
use crate::rubric::Checklist;
use crate::topic::Topic;

const HELP: &str = "describe its own wording, as in --pattern 'position=Square {square}', or what to type, with --key";

/// How a story was read, which decides how far it can be trusted.
#[derive(Clone, Copy)]
pub(crate) struct ReadingMode {
    /// The number of players, where their names do not show it.
    pub seats: usize,
    /// Whether it was read by the user's patterns, which may be wrong.
    pub has_own_patterns: bool,
    /// Whether the wording is part of the assignment, so that a win must be announced.
    pub is_prescribed: bool,
    /// Whether it may begin anywhere and be made of excerpts, and no more of it can be had.
    pub is_transcript: bool,
}

pub(crate) struct Judgement<'s> {
    pub evidence: Evidence<'s>,
    pub mode: ReadingMode,
    /// Whether the program's moves could be read at all.
    pub is_understood: bool,
    pub doubt: Option<Doubt>,
    /// How often a judged move has first landed on each square.
    pub landings: FxHashMap<Square, u32>,
    /// The moves that were told, judged or not.
    told: u64,
    /// Whether any of them came with its throw.
    pub has_throws: bool,
}

/// Reads recordings by the game's wording, and follows them by its rules.
pub(crate) fn judge<'s>(
    coverage: &'s Coverage<'s>,
    reader: &mut LineReader<'_>,
    recordings: &[&Recording],
) -> Judgement<'s> {
    let game = coverage.game;
    let stories: Vec<Story> = recordings.iter().map(|recording| reader.story(game, recording)).collect();
    let (runs, moves) = (|| recordings.iter().zip(&stories), || stories.iter().flat_map(Story::moves));
    let is_alone = stories.iter().any(|story| story.has_nameless_square) && moves().all(|told| told.player.is_none());
    let Wording { has_own_patterns, is_prescribed, .. } = *reader.wording;
    let (seats, is_transcript) = (if is_alone { 1 } else { game.players() }, reader.is_transcript);
    let mode = ReadingMode { seats, has_own_patterns, is_prescribed, is_transcript };
    let mut games: Vec<Account<'_>> =
        runs().flat_map(|(recording, story)| follower::follow(coverage, recording, story, mode)).collect();
    settle_early_ends(coverage, &mut games);
    if game.reads_rival() || game.sends_rivals() {
        games.iter_mut().for_each(|account| knock_on::keep_first_faults(game, account));
    }

    let (mut evidence, has_throws) = (Evidence::new(coverage), moves().any(|told| told.thrown.total.is_some()));
    if coverage.dice_actions().next().is_some() {
        [Topic::Range, Topic::Fairness].into_iter().for_each(|topic| _ = evidence.include(topic));
    }
    if has_throws && moves().all(|told| told.distance.is_none()) {
        evidence.cannot_check(&[Topic::Distance], OWN_WORDS);
    }
    if !is_transcript && !stories.iter().any(|story| story.offers_quit) {
        evidence.cannot_check(&[Topic::Quitting], OWN_WORDS);
    }
    if !is_transcript && games.iter().all(|account| account.seats == 1) {
        evidence.cannot_check(&[Topic::Turns, Topic::Meeting], ONE_PLAYER);
    }
    let (mut sample, mut landings) = (FairSample::default(), FxHashMap::default());
    for account in &games {
        enter(&mut evidence, account, &mut sample, is_transcript);
        account
            .moves
            .iter()
            .filter_map(FollowedMove::landing)
            .for_each(|square| *landings.entry(square).or_default() += 1);
    }
    let doubt = doubt::find(&evidence, &games, mode, has_throws);
    for (recording, story) in runs().filter(|_| !is_transcript) {
        judge_run(&mut evidence, recording, story);
    }
    let has_squares = stories.iter().any(|story| story.has_squares) || moves().any(|told| told.distance.is_some());
    let is_understood = (has_squares && (evidence.moves > 0 || evidence.has_faults())) || runs::never_start(recordings);
    Judgement { evidence, mode, is_understood, doubt, landings, told: moves().count() as u64, has_throws }
}

/// A program that ends the game whenever a throw passes the goal has taken that for a win, whatever else it says. Any
/// other early end is a finding of its own.
fn settle_early_ends(coverage: &Coverage<'_>, games: &mut [Account<'_>]) {
    let goal = coverage.game.board().goal().number();
    let passes = |followed: &FollowedMove<'_>| {
        let moves = &followed.made.moves;
        !moves.is_empty() && moves.iter().all(|moved| !moved.won() && path(moved).any(|square| square > goal))
    };
    let plays_on = games.iter().any(|account| account.moves.iter().rev().skip(1).any(passes));
    for account in games {
        let Some(finding) = account.early_end.take() else { continue };
        let is_told_short = |last: &FollowedMove<'_>| last.end.is_some() || last.told.distance.is_some();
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

    /// The report, unless it would rest on a doubtful reading. A `sample` is quoted if nothing could be read.
    pub fn conclude(
        self,
        wording: &Wording,
        sample: &Recording,
        checklist: &Checklist<'_>,
    ) -> Result<Report, Ungraded> {
        let (reason, lines) = match self.doubt {
            _ if !self.is_understood => {
                let need = match self.evidence.coverage.game.has_decks() {
                    _ if self.mode.is_transcript => "",
                    true => "cards must be read from what it prints, and ",
                    false => "its dice cannot be chosen, and ",
                };
                (format!("{need}its moves are not told in the game's own wording"), sample.sample_lines())
            }
            Some(Doubt { reason, lines }) => (reason.to_owned(), lines),
            None => return Ok(self.evidence.report(checklist)),
        };
        let tried = wording.patterns_tried().map(|pattern| format!("pattern tried: {pattern}")).collect();
        Err(Ungraded::Unreadable(Unreadable { reason, lines, tried, help: HELP }))
    }
}

/// Adds one game to the evidence.
fn enter(evidence: &mut Evidence<'_>, account: &Account<'_>, sample: &mut FairSample, is_transcript: bool) {
    // Cards can be counted only where none can have been missed.
    let first = account.moves.first().and_then(|first| first.made.moves.first());
    let has_start = first.is_some_and(|moved| moved.from() == evidence.coverage.game.board().start());
    let is_whole = account.mismatches.is_empty() && (!is_transcript || (has_start && account.findings.is_empty()));
    for followed in &account.moves {
        let entries = followed.entries.start.saturating_sub(1)..followed.entries.end;
        let proof = || with_lines("", &account.recording.first_lines(entries.clone()));
        moves::enter_throw(evidence, sample, followed, proof);
        if is_whole {
            moves::enter_cards(evidence, followed, proof);
        }
        moves::enter_move(evidence, followed, proof);
    }
    evidence.dice.end_game();
    account.credits.iter().for_each(|&topic| evidence.credit(topic));
    for finding in &account.findings {
        let example = || with_lines(&finding.text, &account.recording.last_lines(finding.entries.clone()));
        evidence.fault(finding.topic, finding.kind, finding.size, example);
        evidence.include(finding.topic).both += u64::from(finding.ended_rightly);
        evidence.broke_down |= finding.kind == "unfinished";
    }
}
