//! Listening to a program until it needs an answer, ends or misbehaves.

use std::time::Duration;

use super::Session;
use crate::grade::program::{Ending, Heard};
use crate::grade::reading::Kind;
use crate::rules::Cancelled;

/// Output with no move or prompt in it is a flood beyond either of these.
const FLOOD_BYTES: usize = 1 << 20;
const FLOOD_LINES: usize = 10_000;
/// A program that cannot be seen to wait is taken to be waiting after so long a silence.
const QUIET: Duration = Duration::from_millis(250);
/// One that is seen to wait, but has not said all that it should, is given so long to finish.
const UNFINISHED: Duration = Duration::from_millis(400);
const GLANCE: Duration = Duration::from_millis(25);

/// Why listening stopped.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Pause {
    /// It has told its move and wants the next.
    Prompt,
    /// It wants a line, but not a move, so far as can be told.
    Question,
    Ended(Ending),
    Hang,
    Flood,
    /// The moves or the time are used up, in a program that plays by itself.
    Enough,
}

impl Session<'_> {
    /// Listens to the reply to the last line typed. Unless `is_refereed`, it is only noted.
    pub(super) fn listen(&mut self, timeout: Duration, is_refereed: bool) -> Result<Pause, Cancelled> {
        let (mut bytes, mut lines) = (0, 0);
        let (mut last_output, mut last_move) = (self.program.elapsed(), self.program.elapsed());
        loop {
            self.watch.check("grading", Some(self.share_done()))?;
            let heard = self.program.listen(GLANCE);
            let now = self.program.elapsed();
            match heard {
                Heard::Output(output) => {
                    let moves = self.referee.moves_heard;
                    for line in self.lines.feed(&output) {
                        self.hear(&line, is_refereed);
                        lines += 1;
                    }
                    (bytes, last_output, self.has_replied) = (bytes + output.len(), now, true);
                    if self.referee.moves_heard > moves {
                        (bytes, lines, last_move) = (0, 0, now);
                        if self.is_spent()
                            && (self.moves_typed == 0 || self.referee.moves_heard - self.moves_at_last_line > 2)
                        {
                            return Ok(Pause::Enough);
                        }
                    }
                    if bytes > FLOOD_BYTES || lines > FLOOD_LINES {
                        return Ok(Pause::Flood);
                    }
                    if !self.is_seen_waiting && self.prompts.contains(&self.tail()) && self.is_reply_whole() {
                        return Ok(self.take_prompt(Pause::Prompt, is_refereed));
                    }
                }
                Heard::Ended(ending) => return Ok(self.take_prompt(Pause::Ended(ending), is_refereed)),
                Heard::Waiting if self.has_replied && self.is_reply_whole() => {
                    self.is_seen_waiting = true;
                    return Ok(self.take_prompt(Pause::Prompt, is_refereed));
                }
                Heard::Waiting => {
                    let is_familiar = self.has_replied && self.questions.contains(&self.tail());
                    // Silence at the very start may be a wrapper that reads ahead while the program loads.
                    let wait = if self.has_replied || self.typed > 0 { UNFINISHED } else { timeout / 2 };
                    if is_familiar || now - last_output >= wait {
                        self.questions.insert(self.tail());
                        return Ok(self.take_prompt(Pause::Question, is_refereed));
                    }
                    self.program.rest(GLANCE / 5);
                }
                Heard::Silence if !self.has_replied || now - last_output < QUIET => {}
                // A program may wait in one way for one question and in another for the next.
                Heard::Silence if self.is_seen_waiting && !(self.referee.reply.has_menu && self.is_reply_whole()) => {}
                Heard::Silence if self.is_reply_whole() => {
                    self.is_seen_waiting = false;
                    self.prompts.insert(self.tail());
                    return Ok(self.take_prompt(Pause::Prompt, is_refereed));
                }
                // Only an answer can tell an unknown question from a hang.
                Heard::Silence
                    if self.questions.contains(&self.tail())
                        || (self.looks_like_question() && now - last_output >= 4 * QUIET) =>
                {
                    self.questions.insert(self.tail());
                    return Ok(self.take_prompt(Pause::Question, is_refereed));
                }
                Heard::Silence => {}
            }
            if now - last_move >= timeout {
                return Ok(self.take_prompt(Pause::Hang, false));
            }
        }
    }

    fn hear(&mut self, line: &str, is_refereed: bool) {
        let said = self.referee.read(line);
        if is_refereed {
            return self.referee.hear(line, said);
        }
        let reply = &mut self.referee.reply;
        reply.has_move |= said.iter().any(|said| matches!(said.kind, Kind::Move(_)));
        reply.has_win |= said.iter().any(|said| said.kind == Kind::Won);
        reply.has_menu |= said.iter().any(|said| matches!(said.kind, Kind::Menu | Kind::MenuQuit));
        self.referee.remember(line);
    }

    /// Hears the unfinished last line, now that no more of it will come.
    fn take_prompt(&mut self, pause: Pause, is_refereed: bool) -> Pause {
        if let Some(line) = self.lines.take_partial() {
            self.hear(&line, is_refereed);
        }
        pause
    }

    /// Whether the program has said enough for the next move to be chosen.
    fn is_reply_whole(&mut self) -> bool {
        let partial = self.lines.partial().map(|line| self.referee.read(&line)).unwrap_or_default();
        let has = |kinds: &[Kind]| partial.iter().any(|said| kinds.contains(&said.kind));
        let reply = self.referee.reply;
        let has_menu = reply.has_menu || has(&[Kind::Menu, Kind::MenuQuit]);
        let has_no_choice = self.game.actions().len() == 1;
        (reply.has_square || reply.has_win || has(&[Kind::Position]))
            || (has_menu && (self.moves_typed == 0 || reply.has_move || has_no_choice))
            || (has_no_choice && reply.has_move)
    }

    /// The last line printed, without its numbers.
    pub(super) fn tail(&self) -> String {
        let line = self.lines.partial().or_else(|| self.referee.recent().next_back().cloned());
        line.unwrap_or_default().replace(|character: char| character.is_ascii_digit() || character == '-', "")
    }

    fn looks_like_question(&self) -> bool {
        !self.referee.has_understood()
            && (self.lines.partial().is_some() || self.referee.recent().any(|line| line.ends_with(['?', ':'])))
    }
}
