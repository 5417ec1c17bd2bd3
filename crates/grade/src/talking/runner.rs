//! Running a program, one game at a time, and recording what it does.

use std::time::Duration;

use dicerace_core::rules::Watch;
use dicerace_core::rules::text::counted;

use super::plan::Plan;
use super::program::{Draw, Exit, Heard, Process, Program, RunEnd};
use crate::reading::Lines;
use crate::reading::{End, Intent, RecordedLine, Recording};
use crate::report::Ungraded;

/// A run may print no more than this without wanting anything.
const MAX_BYTES: usize = 1 << 20;
const MAX_LINES: usize = 10_000;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) struct Runner<'r> {
    program: &'r mut dyn Program,
    pub plan: &'r Plan,
    watch: &'r dyn Watch,
    /// Starting is the costly part, so the next run starts while this one is played.
    spare: Option<Box<dyn Process>>,
    has_spoken: bool,
    is_seen_waiting: bool,
    /// Whether it looks for input now and then, so that only its silence shows that it waits.
    polls: bool,
    pub hangs: u32,
}

pub(crate) struct Run {
    process: Box<dyn Process>,
    pub recording: Recording,
    lines: Lines,
    /// The entry after the last line typed.
    reply: usize,
    /// The bytes and lines since it last wanted something.
    unasked: (usize, usize),
    /// Whether the last line was typed only because it was silent.
    is_unprompted: bool,
    /// How many times it has seeded its generator.
    pub seeds: usize,
}

pub(crate) enum Wants {
    Line,
    Draw(Draw),
    /// It has ended, as its recording says.
    Nothing,
}

impl<'r> Runner<'r> {
    pub fn new(program: &'r mut dyn Program, plan: &'r Plan, watch: &'r dyn Watch) -> Self {
        Self { program, plan, watch, spare: None, has_spoken: false, is_seen_waiting: false, polls: false, hangs: 0 }
    }

    pub fn elapsed(&self) -> Duration {
        self.program.elapsed()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.elapsed() >= self.plan.time_limit
    }

    pub fn start(&mut self) -> Result<Run, Ungraded> {
        let process = self.spare.take().map_or_else(|| self.program.start(), Ok).map_err(Ungraded::Refused)?;
        // The first run is alone, since it may have a compiler to wait for.
        if self.has_spoken && self.plan.starts_ahead {
            self.spare = self.program.start().ok();
        }
        let (recording, lines) = Default::default();
        Ok(Run { process, recording, lines, reply: 0, unasked: (0, 0), is_unprompted: false, seeds: 0 })
    }

    /// Records a run until it wants something.
    pub fn next(&mut self, run: &mut Run) -> Result<Wants, Ungraded> {
        let mut last_heard = self.elapsed();
        let end = loop {
            self.watch.check("grading", Some(self.elapsed().div_duration_f64(self.plan.time_limit)))?;
            let timeout = self.plan.timeout * if self.has_spoken { 1 } else { 2 };
            let heard = run.process.listen(POLL_INTERVAL.min(timeout));
            let silence = self.elapsed() - last_heard;
            if heard.is_some() {
                self.polls |= std::mem::take(&mut run.is_unprompted) && silence < POLL_INTERVAL;
                (self.has_spoken, last_heard) = (true, self.elapsed());
            }
            // Only an answer tells a program that polls from one that hangs.
            let may_poll = !self.is_seen_waiting && run.unasked.0 > 0;
            match heard {
                _ if self.is_out_of_time() => break End::Cut,
                Some(Heard::Output(bytes)) if !run.hear(&bytes) => break End::Overflowed,
                Some(Heard::Output(_)) => {}
                Some(Heard::Seeds) => run.seeds += 1,
                Some(Heard::Draws(draw)) => return Ok(Wants::Draw(draw)),
                Some(Heard::Waiting) => {
                    self.is_seen_waiting = true;
                    run.hear_the_rest();
                    return Ok(Wants::Line);
                }
                Some(Heard::Ended(RunEnd { exit, strays })) => match exit {
                    Exit::Status(0) => break End::Exited { strays },
                    Exit::Status(status) => break End::Failed(status),
                    Exit::Aborted(words) => break End::Crashed(words),
                    Exit::Unstarted(reason) => return Err(Ungraded::Refused(reason)),
                },
                None if may_poll && (self.polls || silence >= timeout * 3 / 4) => {
                    run.is_unprompted = true;
                    run.hear_the_rest();
                    return Ok(Wants::Line);
                }
                None if silence >= timeout => {
                    self.hangs += 1;
                    break End::Hung(seconds(timeout));
                }
                None => {}
            }
        };
        run.hear_the_rest();
        run.recording.end = end;
        Ok(Wants::Nothing)
    }
}

impl Run {
    /// False once it has printed more than a run may.
    fn hear(&mut self, bytes: &[u8]) -> bool {
        let lines = self.lines.feed(bytes);
        self.unasked = (self.unasked.0 + bytes.len(), self.unasked.1 + lines.len());
        self.recording.entries.extend(lines.into_iter().map(RecordedLine::Printed));
        self.unasked.0 <= MAX_BYTES && self.unasked.1 <= MAX_LINES
    }

    /// Hears the unfinished last line, now that no more of it will come.
    fn hear_the_rest(&mut self) {
        self.recording.entries.extend(self.lines.take_partial().map(RecordedLine::Printed));
    }

    /// The lines since one was typed.
    pub fn reply(&self) -> Vec<&str> {
        self.recording.printed(self.reply..usize::MAX).collect()
    }

    /// Whether it has printed nothing since it was last given something.
    pub fn is_silent(&self) -> bool {
        self.unasked.0 == 0
    }

    pub fn type_line(&mut self, text: String, input: Intent) {
        self.process.type_line(&text);
        self.recording.entries.push(RecordedLine::Typed(text, input));
        (self.reply, self.unasked) = (self.recording.entries.len(), (0, 0));
    }

    pub fn supply(&mut self, value: u32) {
        self.process.supply(value);
        self.unasked = (0, 0);
    }
}

fn seconds(time: Duration) -> String {
    if time.subsec_nanos() == 0 { counted(time.as_secs(), "second") } else { format!("{} seconds", time.as_secs_f64()) }
}
