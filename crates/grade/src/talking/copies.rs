//! Keeping the right number of copies running, and dealing with what each does.

use std::hash::BuildHasher;
use std::time::Duration;

use dicerace_core::rules::text::counted;
use rustc_hash::FxBuildHasher;

use super::Session;
use super::run::Run;
use crate::program::{Ending, Exit, Heard};
use crate::reading::{Kind, Token, is_art, tokens};
use crate::recording::End;
use crate::report::Ungraded;

/// A program that keeps a core busy runs this many times at once, and one that sleeps this many until it is understood.
pub(super) const USUAL_COPIES: usize = 2;
const COPIES_UNTIL_UNDERSTOOD: usize = 8;
/// Starting is the costly part.
const MOST_STARTING: usize = 3;
/// How often a silent copy is looked at, to see whether it sleeps or works, and by how many the copies then change.
const SAMPLE_EVERY: Duration = Duration::from_millis(20);
const COPIES_A_SAMPLE: usize = 4;
/// A program that shows the game's menu, but cannot be seen to wait, is taken to be waiting after so long.
const QUIET: Duration = Duration::from_millis(250);
/// A copy that repeats a game is seeded by the clock, if by anything, so the next is started this much later.
const AFTER_A_REPEAT: Duration = Duration::from_millis(100);
/// A flood is much to keep and read, and there is little to learn from a fifth.
const BREAKDOWNS_A_FLOOD: u32 = super::MOST_BREAKDOWNS / 4;
/// A reply with this many different lines of numbers is a game played by the program itself.
const LINES_OF_A_GAME: usize = 24;
/// Fewer will do if the program then ends cleanly. A rule book would have waited for its reader.
const LINES_OF_A_SHORT_GAME: usize = 4;

impl<'s> Session<'s> {
    pub(super) fn start_copies(&mut self) -> Result<(), Ungraded> {
        let now = self.program.elapsed();
        if now >= self.pace.next_sample {
            self.pace.next_sample = now + SAMPLE_EVERY;
            self.sample_a_copy(now);
        }
        let most =
            if self.is_understood { self.plan.most_copies } else { self.plan.most_copies.min(COPIES_UNTIL_UNDERSTOOD) };
        // The first copy is alone until it speaks, since it may have a compiler to wait for, or files to make.
        let most_starting = if self.pace.has_spoken { MOST_STARTING } else { 1 };
        while self.live.len() < self.pace.copies.min(most)
            && now >= self.pace.next_start
            && self.live.iter().filter(|run| !run.has_begun()).count() < most_starting
            && (self.live.is_empty() || self.live.len() < self.program.capacity())
        {
            let id = self.program.start().map_err(Ungraded::Refused)?;
            self.live.push(Run::new(self.coverage.game, id, self.pace.started, now));
            (self.pace.started, self.pace.next_start) = (self.pace.started + 1, now + self.pace.between_starts);
        }
        Ok(())
    }

    /// Sleep costs nothing, so a program that sleeps is run many times at once.
    fn sample_a_copy(&mut self, now: Duration) {
        let silent = self.live.iter().filter(|run| run.has_begun() && now - run.last_active >= SAMPLE_EVERY / 4);
        let Some(run) = silent.min_by_key(|run| FxBuildHasher.hash_one((run.id, now))) else { return };
        self.pace.copies = if self.program.is_asleep(run.id) {
            (self.pace.copies + COPIES_A_SAMPLE).min(self.live.len() + 2 * COPIES_A_SAMPLE)
        } else {
            self.pace.copies.saturating_sub(2 * COPIES_A_SAMPLE).max(USUAL_COPIES)
        };
    }

    /// Acts on what the copy at this place has done.
    pub(super) fn hear(&mut self, place: usize, heard: Heard) -> Result<(), Ungraded> {
        let mut run = self.live.swap_remove(place);
        run.last_active = self.program.elapsed();
        self.pace.has_spoken = true;
        let end = match heard {
            Heard::Output(bytes) => (!run.hear(&bytes)).then_some(End::Overflowed),
            Heard::Waiting => self.answer(&mut run),
            Heard::Ended(Ending { exit, strays }) => {
                run.hear_the_rest();
                Some(match exit {
                    Exit::Status(0) => End::Exited { strays },
                    Exit::Status(status) => End::Failed(status),
                    Exit::Aborted(words) => End::Crashed(words),
                    Exit::Unstarted(reason) => return Err(Ungraded::Refused(reason)),
                })
            }
        };
        match end {
            Some(end) => self.finish(run, end),
            None => self.live.push(run),
        }
        Ok(())
    }

    fn answer(&mut self, run: &mut Run<'s>) -> Option<End> {
        run.hear_the_rest();
        // What a spoilt run had to teach, it has taught.
        if run.talk.is_spoilt
            && run.talk.answers() > 0
            && self.typist.was_sure(&run.talk)
            && self.typist.is_at_a_turn(&run.talk)
        {
            return Some(End::Cut);
        }
        let (text, input) = match self.next_line(run) {
            Ok(line) => line,
            Err(end) => return Some(end),
        };
        self.program.type_line(run.id, &text);
        run.note_typed(text, input);
        None
    }

    /// Deals with the copies that have been silent for long.
    pub(super) fn check_silences(&mut self) -> Result<(), Ungraded> {
        let now = self.program.elapsed();
        for place in (0..self.live.len()).rev() {
            let (run, is_crowded) = (&self.live[place], self.live.len() > COPIES_UNTIL_UNDERSTOOD);
            let (silence, is_first) = (now.saturating_sub(run.last_active), !self.pace.has_spoken);
            let timeout = self.plan.timeout * if is_first || is_crowded { 2 } else { 1 };
            if silence < QUIET.min(timeout) {
                continue;
            }
            let mut run = self.live.swap_remove(place);
            // A program that looks for input now and then is never seen to wait, and only an answer tells it from a hang.
            let may_poll = !self.pace.is_seen_waiting && run.has_replied() && !run.has_quit();
            if may_poll && (silence >= timeout * 3 / 4 || self.worded_reply(&run).contains(&Kind::Menu)) {
                self.live.push(run);
                self.hear(self.live.len() - 1, Heard::Waiting)?;
            } else if silence >= timeout {
                run.hear_the_rest();
                self.pace.hangs += 1;
                self.finish(run, End::Hung(seconds(timeout)));
            } else {
                self.live.push(run);
            }
        }
        Ok(())
    }

    fn finish(&mut self, mut run: Run<'s>, end: End) {
        self.program.stop(run.id);
        let (is_clean, revision) = (matches!(end, End::Exited { .. }), self.typist.revision);
        let has_played = match is_clean {
            true => lines_of_numbers(&run, run.reply) >= LINES_OF_A_SHORT_GAME,
            false => lines_of_numbers(&run, 0) >= LINES_OF_A_GAME,
        };
        let last_input = run.recording.inputs().next_back().map(|(_, input)| input.clone());
        let is_guess = end != End::Cut
            && !run.is_sure
            && (last_input.is_some_and(|input| self.menu.ended_after(&input))
                || (!(has_played && is_clean) && self.typist.ended_on_a_guess(&run.talk, is_clean)));
        if is_guess {
            self.last_refused = Some(run.recording.clone());
            run.recording.entries.truncate(run.reply - 1);
        }
        run.recording.end = if is_guess { End::Cut } else { end };
        if has_played || lines_of_numbers(&run, 0) >= LINES_OF_A_GAME || (self.typist.has_proven() && !is_guess) {
            self.typist.played(&run.talk);
        }
        let has_broken_down = !matches!(run.recording.end, End::Cut | End::Exited { .. } | End::Asking);
        // It is played no further than one that crashes there, so that it cannot earn more.
        let has_given_up = is_clean && !is_guess && self.has_given_up(&mut run);
        self.pace.breakdowns += match run.recording.end {
            End::Overflowed => BREAKDOWNS_A_FLOOD,
            _ => (has_broken_down || has_given_up).into(),
        };
        self.has_tried_quitting &= !(run.has_quit() && run.recording.end == End::Cut);
        if let Some(mut tracker) = run.tracker.take() {
            run.narrator.catch_up(self.assessor.reader(self.manner.is_learned), &run.recording);
            self.steering.follow(&mut tracker, &run.narrator, self.manner.seats);
            self.steering.close(tracker, has_broken_down || has_given_up);
        }
        self.pace.barren_runs += 1;
        if run.talk.is_spoilt || self.typist.revision != revision {
            self.last_refused = Some(run.recording);
        } else if self.fingerprints.insert(FxBuildHasher.hash_one(&run.recording)) {
            self.pace.last_novelty = self.program.elapsed();
            self.finished.push(run.recording);
        } else if !is_guess && !has_broken_down {
            self.pace.repeats += 1;
            self.pace.barren_runs -= 1;
            self.pace.next_start = self.pace.next_start.max(self.program.elapsed() + AFTER_A_REPEAT);
        }
    }

    /// Whether a run that has ended never announced the win that its wording prescribes, nor was told to quit.
    fn has_given_up(&mut self, run: &mut Run<'s>) -> bool {
        self.manner.is_prescribed && self.pace.is_seen_breaking_down && !run.has_quit() && {
            run.narrator.catch_up(self.assessor.reader(false), &run.recording);
            run.narrator.story.wins == 0
        }
    }
}

/// How many different lines with numbers a run has printed from this entry on.
fn lines_of_numbers(run: &Run<'_>, entry: usize) -> usize {
    let has_number =
        |line: &&str| !is_art(line) && tokens(line).iter().any(|(token, _)| matches!(token, Token::Number(..)));
    let lines: rustc_hash::FxHashSet<&str> = run.recording.printed(entry..entry + 16 * LINES_OF_A_GAME).collect();
    lines.into_iter().filter(has_number).count()
}

fn seconds(time: Duration) -> String {
    if time.subsec_nanos() == 0 { counted(time.as_secs(), "second") } else { format!("{} seconds", time.as_secs_f64()) }
}
