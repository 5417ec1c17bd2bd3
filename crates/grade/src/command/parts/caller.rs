//! Calling a student's code through its driver, with the random numbers that we choose.

use std::time::{Duration, Instant};

use dicerace_core::play::Generator;
use dicerace_core::rules::text::quoted;

use super::drivers::MARK;
use crate::command::sandbox::Executable;
use crate::{Exit, Heard, Lines, Process, Ungraded, with_lines};

/// What is typed to code that asks for something. It does for Enter, a name or a number of players.
const TYPED: &str = "2";
/// A call that wants more random numbers or lines than this will not end.
const MAX_ASKED: usize = 20_000;
/// Once so many calls have hung, the rest are not tried.
const MAX_HANGS: usize = 5;
const LINES_SHOWN: usize = 3;

/// A function, method, constructor or field, as a driver lists it.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub kind: String,
    pub name: String,
    /// How many whole numbers it takes, unless it takes something else.
    pub parameters: Option<usize>,
    pub gives_number: bool,
    pub is_private: bool,
    pub declaration: String,
}

/// Why a call gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Breakdown {
    /// These words follow the call.
    pub words: String,
    /// Whether the driver had to be started again, which is too slow to do for every move.
    pub is_fatal: bool,
}

impl Breakdown {
    /// A fault after which the driver goes on.
    pub fn new(words: String) -> Self {
        Self { words, is_fatal: false }
    }

    /// This with the call that it came in.
    pub fn of(self, call: &str) -> Self {
        Self { words: format!("{call} {}", self.words), ..self }
    }
}

pub(super) type Called<T> = Result<T, Breakdown>;

/// What a call did with its generator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Randomness {
    pub draws: usize,
    pub seeds: usize,
}

/// Gives a draw from its number of values.
pub(super) type ChosenDraw = Box<dyn FnOnce(u32) -> u32>;

/// Once a call fails through no fault of the student's, every later one breaks down at once. So nothing that calls
/// have shown counts until [`Self::check`] has passed.
pub(super) struct Caller<'c> {
    process: Option<Box<dyn Process>>,
    driver: Executable<'c>,
    variable: Option<(String, i64)>,
    timeout: Duration,
    stopped: Option<Ungraded>,
    listed: Vec<String>,
    pub hangs: usize,
    pub has_just_hung: bool,
    pub random: Generator,
    /// The next call's first draw, in place of one from `random`.
    pub first_draw: Option<ChosenDraw>,
    /// That of the last call.
    pub used: Randomness,
}

impl<'c> Caller<'c> {
    pub fn new(driver: Executable<'c>, timeout: Duration) -> Self {
        Self {
            process: None,
            driver,
            variable: None,
            timeout,
            stopped: None,
            listed: Vec::new(),
            hangs: 0,
            has_just_hung: false,
            random: Generator::new(0),
            first_draw: None,
            used: Randomness::default(),
        }
    }

    /// The next call goes to a new run, which has this number in its environment.
    pub fn restart_with(&mut self, variable: String, value: i64) {
        (self.process, self.variable, self.hangs) = (None, Some((variable, value)), 0);
    }

    pub fn check(&self) -> Result<(), Ungraded> {
        self.stopped.clone().map_or(Ok(()), Err)
    }

    pub fn has_given_up(&self) -> bool {
        self.hangs >= MAX_HANGS || self.stopped.is_some()
    }

    pub fn members(&mut self) -> Called<Vec<Member>> {
        let member = |line: &String| {
            let [kind, name, count, traits, declaration] = line.splitn(5, '|').collect::<Vec<_>>()[..] else {
                return None;
            };
            Some(Member {
                kind: kind.to_owned(),
                name: name.to_owned(),
                parameters: count.parse().ok(),
                gives_number: traits.contains('n'),
                is_private: traits.contains('p'),
                declaration: declaration.to_owned(),
            })
        };
        self.ask("list", "all", &[])?;
        Ok(self.listed.iter().filter_map(member).collect())
    }

    /// A call that must give a whole number.
    pub fn number(&mut self, verb: &str, name: &str, arguments: &[i64]) -> Called<i64> {
        let result = self.ask(verb, name, arguments)?;
        let shown = || if result.is_empty() { "nothing".to_owned() } else { quoted(&result) };
        result.parse().map_err(|_| Breakdown::new(format!("gave {}, which is no whole number", shown())))
    }

    pub fn ask(&mut self, verb: &str, name: &str, arguments: &[i64]) -> Called<String> {
        let request = arguments.iter().fold(format!("{verb} {name}"), |line, number| format!("{line} {number}"));
        self.check().and_then(|()| self.send(&request)).unwrap_or_else(|ungraded| {
            self.stopped = Some(ungraded);
            Err(Breakdown { words: String::new(), is_fatal: true })
        })
    }

    fn send(&mut self, request: &str) -> Result<Called<String>, Ungraded> {
        self.driver.work_dir.watch.check("calling its code", None)?;
        let (mut process, patience) = match self.process.take() {
            Some(process) => (process, self.timeout),
            // Starting takes longer than any call should.
            None => (self.driver.start(self.variable.as_slice()).map_err(Ungraded::Refused)?, 2 * self.timeout),
        };
        process.type_line(request);
        self.listed.clear();
        (self.used, self.has_just_hung) = (Randomness::default(), false);
        let answer = self.hear(&mut *process, patience)?;
        self.first_draw = None;
        if let Err(breakdown) = &answer {
            self.driver.work_dir.sandbox.check_breakdown(&breakdown.words)?;
        }
        self.process = Some(process).filter(|_| !answer.as_ref().is_err_and(|breakdown| breakdown.is_fatal));
        Ok(answer)
    }

    fn hear(&mut self, process: &mut dyn Process, patience: Duration) -> Result<Called<String>, Ungraded> {
        let (mut lines, mut printed, mut typed) = (Lines::default(), Vec::new(), 0);
        let mut deadline = Instant::now() + patience;
        let words = loop {
            if Instant::now() >= deadline || self.used.draws + typed >= MAX_ASKED {
                (self.hangs, self.has_just_hung) = (self.hangs + 1, true);
                break "kept running, and had to be stopped".to_owned();
            }
            match process.listen(Duration::from_millis(50)) {
                Some(Heard::Output(bytes)) => {
                    for line in lines.feed(&bytes) {
                        match line.strip_prefix(MARK).and_then(|rest| rest.split_at_checked(1)) {
                            Some(("=", result)) => return Ok(Ok(result.to_owned())),
                            Some(("!", error)) => return Ok(Err(Breakdown::new(with_lines("crashed:", &[error])))),
                            Some((_, member)) => self.listed.push(member.to_owned()),
                            None => printed.push(line),
                        }
                    }
                    printed.drain(..printed.len().saturating_sub(LINES_SHOWN));
                }
                Some(Heard::Draws(draw)) => {
                    self.used.draws += 1;
                    let chosen = self.first_draw.take().map(|choose| choose(draw.count));
                    process.supply(chosen.unwrap_or_else(|| self.random.below(draw.count.into()) as u32));
                    // The time that our own answers take is not the code's.
                    deadline = Instant::now() + patience;
                }
                Some(Heard::Seeds) => self.used.seeds += 1,
                Some(Heard::Waiting) => {
                    typed += MAX_ASKED / 500;
                    process.type_line(TYPED);
                }
                Some(Heard::Ended(ending)) => match ending.exit {
                    Exit::Unstarted(reason) => return Err(Ungraded::Refused(reason)),
                    Exit::Status(code) => {
                        break format!("ended the whole program (exit status {code}) and did not return");
                    }
                    Exit::Aborted(words) => break words,
                },
                None => self.driver.work_dir.watch.check("calling its code", None)?,
            }
        };
        Ok(Err(Breakdown { words: with_lines(&words, &printed), is_fatal: true }))
    }
}
