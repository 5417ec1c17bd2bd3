//! Grading a program whose dice we do not choose, by playing it and reading its lines, until the evidence is in.

mod enough;
mod steering;

use std::hash::BuildHasher;

use dicerace_core::play::Generator;
use dicerace_core::rules::text::counted;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::enough::Enough;
use self::steering::{Steering, Tracker};
use crate::coverage::Coverage;
use crate::dice::{DiceLog, repetition_note};
use crate::judging::{Judgement, judge};
use crate::positions::{self, fixed_total};
use crate::reading::{End, Intent, Recording};
use crate::reading::{LineKind, LineReader, StoryBuilder, Told, Wording};
use crate::report::{Report, Ungraded};
use crate::rubric::Checklist;
use crate::talking::{Conversation, Responder, Run, Runner, Wants};

/// A run whose game never ends, or is not seen to, is started afresh after so many turns.
const MAX_TURNS: usize = 1500;
/// Moves in a row from off the board, before the run is given up.
const MAX_OFF_BOARD: u32 = 40;
/// Moves that are made after a win, to see whether the program lets them be.
const MOVES_AFTER_A_WIN: usize = 3;
/// The first runs all open with throws, so that a repeated seed shows.
const OPENED_RUNS: usize = 4;
/// Each hang costs a whole timeout, and a flood is much to keep, so few are sat through.
const MAX_HANGS: u32 = 2;
const MAX_BREAKDOWNS: u32 = 100;
const BREAKDOWNS_A_FLOOD: u32 = MAX_BREAKDOWNS / 4;
/// Runs in a row that add no move, and runs that only repeat another.
const MAX_FRUITLESS_RUNS: u32 = 24;
const MAX_REPEATS: u32 = 400;

pub(crate) fn grade(
    coverage: &Coverage<'_>,
    wording: &Wording,
    checklist: &Checklist<'_>,
    runner: &mut Runner<'_>,
) -> Result<Report, Ungraded> {
    let game = coverage.game;
    positions::check_followable(game)?;
    // The runs that hung before the watching began are no part of its evidence.
    let last_hang = runner.hangs + MAX_HANGS;
    let mut watcher = Watcher {
        coverage,
        responder: Responder::new(game, runner.plan),
        runner,
        reader: LineReader::new(wording, false),
        steering: Steering::new(coverage),
        dice: Generator::new(0),
        has_choices: positions::has_choices(game),
        opening_length: DiceLog::new(coverage).repeats.opening_length,
        seats: 1,
        runs: 0,
        has_tried_quitting: false,
    };
    let (mut recordings, mut fingerprints) = (Vec::<Recording>::new(), FxHashSet::default());
    let (mut breakdowns, mut fruitless, mut repeats, mut moves, mut next_review) = (0, 0, 0, 0, 0);
    let (enough, mut judgement) =
        (Enough::new(coverage, watcher.runner.plan.time_limit), judge(coverage, &mut watcher.reader, &[]));
    let mut sample = Recording::default();
    loop {
        let (recording, told, is_guess) = watcher.play()?;
        // One that gives up is played no further than one that crashes there, so that it cannot earn more.
        let has_given_up = judgement.evidence.broke_down && matches!(recording.end, End::Exited { .. });
        let weight = if recording.end == End::Overflowed { BREAKDOWNS_A_FLOOD } else { 1 };
        breakdowns += if recording.end.is_breakdown() || has_given_up { weight } else { 0 };
        fruitless = if told > 0 { 0 } else { fruitless + 1 };
        if recording.entries.len() > sample.entries.len() {
            sample.clone_from(&recording);
        }
        if !is_guess && fingerprints.insert(FxBuildHasher.hash_one(&recording)) {
            moves += told as u64;
            recordings.push(recording);
        } else {
            repeats += u32::from(told > 0);
        }
        // Moves that repeat earlier ones, or that come after a win, show nothing, so more are allowed.
        let allowance = if watcher.steering.is_repeating || judgement.plays_past_wins() { 10 } else { 1 };
        let is_last = watcher.runner.hangs >= last_hang
            || breakdowns >= MAX_BREAKDOWNS
            || fruitless >= MAX_FRUITLESS_RUNS
            || repeats >= MAX_REPEATS
            || moves >= watcher.runner.plan.max_moves.saturating_mul(allowance)
            || watcher.runner.is_out_of_time();
        if is_last || moves > next_review {
            judgement = judge(coverage, &mut watcher.reader, &recordings.iter().collect::<Vec<_>>());
            next_review = moves + moves / 4;
            watcher.adjust_to(&judgement);
            let is_met = enough.is_met(&judgement, watcher.runner.elapsed(), watcher.has_choices, repeats >= 10)
                && judgement.evidence.unreached(checklist).is_none();
            if is_last || is_met || (judgement.doubt.is_some() && moves >= MAX_TURNS as u64) {
                break;
            }
        }
    }
    judgement.evidence.is_cut_short = judgement.plays_past_wins();
    if repeats >= 10 && !judgement.evidence.dice.repeats.are_common() {
        judgement.evidence.notes.push(repetition_note("games"));
    }
    watcher.check_all_was_reached(&judgement, checklist, repeats >= 10)?;
    judgement.conclude(wording, &sample, checklist)
}

struct Watcher<'w, 'r> {
    coverage: &'w Coverage<'w>,
    runner: &'w mut Runner<'r>,
    responder: Responder<'w>,
    reader: LineReader<'w>,
    steering: Steering<'w>,
    /// For a program that asks us for its random numbers.
    dice: Generator,
    has_choices: bool,
    /// The number of throws that tell one game from another.
    opening_length: usize,
    seats: usize,
    runs: usize,
    has_tried_quitting: bool,
}

/// One run, as far as it has been told.
struct Watched<'w> {
    run: Run,
    talk: Conversation,
    builder: StoryBuilder<'w>,
    tracker: Tracker,
    /// The moves that have been told, and the turns that we have taken.
    told: usize,
    turns: usize,
    off_board: u32,
}

impl<'w> Watcher<'w, '_> {
    /// One run, with the number of its moves, and whether it ended on a guess before any.
    fn play(&mut self) -> Result<(Recording, usize, bool), Ungraded> {
        let (game, run) = (self.coverage.game, self.runner.start()?);
        let (builder, tracker) = (StoryBuilder::new(game), Tracker::new(game, self.seats));
        let mut watched =
            Watched { run, talk: Conversation::default(), builder, tracker, told: 0, turns: 0, off_board: 0 };
        self.runs += 1;
        for _ in 0..MAX_TURNS * if self.steering.is_repeating { 40 } else { 4 } {
            let wants = self.runner.next(&mut watched.run)?;
            self.catch_up(&mut watched);
            match wants {
                Wants::Draw(draw) => watched.run.supply(self.dice.below(draw.count.into()) as u32),
                Wants::Line => match self.next_line(&mut watched) {
                    Ok((text, input)) => watched.run.type_line(text, input),
                    Err(end) => {
                        watched.run.recording.end = end;
                        break;
                    }
                },
                Wants::Nothing => break,
            }
        }
        let Watched { run: Run { mut recording, .. }, talk, tracker, builder, told, .. } = watched;
        let is_guess = recording.end != End::Cut && self.responder.rule_out_guess(&talk);
        if is_guess {
            recording.end = End::Cut;
        }
        let has_quit = recording.quit_key().is_some();
        let has_given_up = matches!(recording.end, End::Exited { .. }) && !has_quit && builder.story.wins == 0;
        self.steering
            .close(tracker, recording.end.is_breakdown() || (has_given_up && self.reader.wording.is_prescribed));
        Ok((recording, told, is_guess && told == 0))
    }

    fn catch_up(&mut self, watched: &mut Watched<'w>) {
        let known = watched.builder.story.events.len();
        watched.builder.catch_up(&mut self.reader, &watched.run.recording);
        let told =
            watched.builder.story.events[known..].iter().filter(|event| matches!(event.told, Told::Move(_))).count();
        if told > 0 {
            watched.told += told;
            self.responder.moved(&mut watched.talk);
        }
        if self.has_choices {
            self.steering.follow(&mut watched.tracker, &watched.builder, self.seats);
        }
    }

    /// The line to type to a run that is waiting, or else how the run is to end.
    fn next_line(&mut self, watched: &mut Watched<'w>) -> Result<(String, Intent), End> {
        let (game, keys) = (self.coverage.game, &self.runner.plan.keys);
        let Watched { run, talk, builder, .. } = watched;
        let kinds: Vec<LineKind> = run.reply().iter().flat_map(|line| self.reader.kinds(line)).collect();
        // Many a dialogue of its own offers to quit in the game's words.
        let has_menu = kinds.contains(&LineKind::Menu) || (kinds.contains(&LineKind::MenuQuit) && self.has_choices);
        let is_playing = has_menu || kinds.iter().any(|kind| matches!(kind, LineKind::Move(_) | LineKind::Position));
        match run.recording.lines_since_quit() {
            // "Are you sure?"
            Some(0) if !run.is_silent() && !is_playing => return Ok(("y".to_owned(), Intent::Other)),
            Some(_) => return Err(End::Asking),
            None => {}
        }
        if let Some(given) = self.responder.given_answer(talk) {
            return Ok((given, Intent::Other));
        }
        let prompt = self.responder.hear(talk, run);
        let is_keyed = game.action_ids().all(|action| keys.given(action).is_some());
        let is_turn = has_menu || (kinds.contains(&LineKind::Position) && (is_keyed || watched.turns > 0));
        // After a win a program may offer another game, but not another move.
        if builder.story.wins > 0 {
            let since_win = builder.story.events.iter().rev().take_while(|event| !matches!(event.told, Told::Won(_)));
            if !is_turn || since_win.filter(|event| matches!(event.told, Told::Move(_))).count() >= MOVES_AFTER_A_WIN {
                return Err(End::Cut);
            }
        }
        let offers_quit = is_turn && (self.has_choices || builder.story.offers_quit);
        let may_quit = offers_quit || (keys.is_quit_given() && self.responder.recurs(prompt));
        if may_quit && !self.has_tried_quitting && watched.told > self.opening_length && builder.story.wins == 0 {
            self.has_tried_quitting = true;
            return Ok((keys.quit().to_owned(), Intent::Quit));
        } else if !is_turn {
            return self.responder.answer(talk, prompt, run).map(|text| (text, Intent::Other)).ok_or(End::Cut);
        }
        self.responder.moved(talk);
        watched.turns += 1;
        let main = self.responder.main_action;
        match game.actions().len() {
            _ if watched.turns > MAX_TURNS && !self.steering.is_repeating => return Err(End::Cut),
            1 if fixed_total(game, main).is_some() => return Ok((keys.of(main), Intent::Action(main))),
            // The one action that is offered has a number that depends on the player.
            2.. if !self.has_choices && !is_keyed => return Ok((String::new(), Intent::Other)),
            _ if !self.has_choices => return Ok((keys.of(main), Intent::Other)),
            _ => {}
        }
        watched.off_board = if watched.tracker.position.is_some() { 0 } else { watched.off_board + 1 };
        let is_opening =
            (self.runs <= OPENED_RUNS || self.steering.is_repeating) && watched.turns <= self.opening_length;
        let action = self.steering.choose(&mut watched.tracker, is_opening.then_some(main));
        if watched.off_board > MAX_OFF_BOARD { Err(End::Cut) } else { Ok((keys.of(action), Intent::Action(action))) }
    }

    fn adjust_to(&mut self, judgement: &Judgement<'_>) {
        let dice = &judgement.evidence.dice;
        self.steering.wants_throws = self.coverage.game.action_ids().map(|action| dice.wants_more(action)).collect();
        (self.steering.is_repeating, self.seats) = (dice.repeats.are_common(), judgement.mode.seats);
    }

    /// What play did not come to may be our own failing, so it costs no marks: there is no grade.
    fn check_all_was_reached(
        &self,
        judgement: &Judgement<'_>,
        checklist: &Checklist<'_>,
        repeats: bool,
    ) -> Result<(), Ungraded> {
        let evidence = &judgement.evidence;
        let is_read = judgement.is_understood && judgement.doubt.is_none();
        let Some(unreached) = evidence.unreached(checklist).filter(|_| is_read) else { return Ok(()) };
        let (moves, seconds) = (counted(evidence.moves, "move"), counted(self.runner.elapsed().as_secs(), "second"));
        let help = match repeats || evidence.dice.repeats.are_common() {
            true if self.coverage.game.has_decks() => {
                "its games repeat, so see that it shuffles, and with no fixed seed"
            }
            true => "its games repeat, as with a fixed seed, so have that taken out",
            false => "raise --time-limit or --max-moves",
        };

        let help = format!("{help}; or leave a check out, with --weight CHECK=0");
        Err(Ungraded::no_grade(&format!("{moves} in {seconds} never reached {unreached}"), &help))
    }
}
