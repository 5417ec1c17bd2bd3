//! Calling a student's code through its driver, with the random numbers that we choose.

use std::time::{Duration, Instant};

use dicerace_core::play::Generator;
use dicerace_core::rules::Watch;
use dicerace_core::rules::text::quoted;

use super::drivers::MARK;
use super::workshop::Built;
use crate::command::confinement::refusal;
use crate::command::process::Supervised;
use crate::{Exit, Heard, Lines, Process, Ungraded, with_lines};

/// What is typed to code that asks for something. It does for Enter, a name or a number of players.
const TYPED: &str = "2";
/// A call that wants more random numbers or lines than this will not end.
const MAX_ASKED: usize = 20_000;
/// Once so many calls have hung, the rest are not tried.
const MAX_HANGS: usize = 5;
const LINES_SHOWN: usize = 3;
pub(super) const HUNG: &str = "kept running, and had to be stopped";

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

/// What a call did with its generator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Randomness {
    pub draws: usize,
    pub seeds: usize,
}

/// The outer error ends the grading, and the inner one is the student's.
pub(super) type Called<T> = Result<Result<T, Breakdown>, Ungraded>;

/// Ends a function that gives a [`Called`] at the first breakdown.
macro_rules! attempt {
    ($called:expr) => {
        match $called? {
            Ok(value) => value,
            Err(breakdown) => return Ok(Err(breakdown)),
        }
    };
}
pub(super) use attempt;

/// A breakdown with the call that it came in.
pub(super) fn within<T>(call: impl FnOnce() -> String, called: Called<T>) -> Called<T> {
    Ok(called?.map_err(|breakdown| Breakdown { words: format!("{} {}", call(), breakdown.words), ..breakdown }))
}

pub(super) struct Caller<'c> {
    built: Built<'c>,
    process: Option<Supervised>,
    variable: Option<(String, i64)>,
    timeout: Duration,
    watch: &'c dyn Watch,
    hangs: usize,
    listed: Vec<String>,
    pub random: Generator,
    /// Gives the next draw from its number of values, in place of `random`.
    pub first_draw: Option<Box<dyn FnOnce(u32) -> u32>>,
    /// That of the last call.
    pub used: Randomness,
}

impl<'c> Caller<'c> {
    pub fn new(built: Built<'c>, timeout: Duration, watch: &'c dyn Watch) -> Self {
        let (random, used) = (Generator::new(0), Randomness::default());
        Self {
            built,
            process: None,
            variable: None,
            timeout,
            watch,
            hangs: 0,
            listed: Vec::new(),
            random,
            first_draw: None,
            used,
        }
    }

    /// The next call goes to a new run, which has this number in its environment.
    pub fn restart_with(&mut self, variable: String, value: i64) {
        (self.process, self.variable, self.hangs) = (None, Some((variable, value)), 0);
    }

    pub fn has_given_up(&self) -> bool {
        self.hangs >= MAX_HANGS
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
        Ok(self.ask("list", "all", &[])?.map(|_| self.listed.iter().filter_map(member).collect()))
    }

    /// A call that must give a whole number.
    pub fn number(&mut self, verb: &str, name: &str, arguments: &[i64]) -> Called<i64> {
        let not_whole = |result: String| {
            let shown = if result.is_empty() { "nothing".to_owned() } else { quoted(&result) };
            Breakdown { words: format!("gave {shown}, which is no whole number"), is_fatal: false }
        };
        Ok(self.ask(verb, name, arguments)?.and_then(|result| result.parse().map_err(|_| not_whole(result))))
    }

    pub fn ask(&mut self, verb: &str, name: &str, arguments: &[i64]) -> Called<String> {
        self.watch.check("calling its code", None)?;
        // Starting takes longer than any call should.
        let patience = if self.process.is_some() { self.timeout } else { 2 * self.timeout };
        let mut process = self.process.take().map_or_else(
            || self.built.start(self.variable.as_ref().map(|(name, value)| (&**name, *value)).as_slice()),
            Ok,
        )?;
        process.type_line(&arguments.iter().fold(format!("{verb} {name}"), |line, number| format!("{line} {number}")));
        self.listed.clear();
        self.used = Randomness::default();
        let answer = self.hear(&mut process, patience)?;
        self.first_draw = None;
        self.process = Some(process).filter(|_| !answer.as_ref().is_err_and(|breakdown| breakdown.is_fatal));
        match answer {
            Err(Breakdown { words, .. }) if self.built.may_be_for_confinement(&words) => Err(refusal(&words)),
            answer => Ok(answer),
        }
    }

    fn hear(&mut self, process: &mut Supervised, patience: Duration) -> Called<String> {
        let (mut lines, mut printed, mut typed) = (Lines::default(), Vec::new(), 0);
        let fatal = |words: String, printed: &[String]| {
            let words = with_lines(&words, &printed[printed.len().saturating_sub(LINES_SHOWN)..]);
            Ok(Err(Breakdown { words, is_fatal: true }))
        };
        let mut deadline = Instant::now() + patience;
        while Instant::now() < deadline && self.used.draws + typed < MAX_ASKED {
            match process.listen(Duration::from_millis(50)) {
                Some(Heard::Output(bytes)) => {
                    for line in lines.feed(&bytes) {
                        match line.strip_prefix(MARK).and_then(|rest| rest.split_at_checked(1)) {
                            Some(("=", result)) => return Ok(Ok(result.to_owned())),
                            Some(("!", error)) => {
                                let words = with_lines("crashed:", &[error]);
                                return Ok(Err(Breakdown { words, is_fatal: false }));
                            }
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
                Some(Heard::Ended(ending)) => {
                    return match ending.exit {
                        Exit::Unstarted(reason) => Err(Ungraded::Refused(reason)),
                        Exit::Status(status) => fatal(
                            format!("ended the whole program (exit status {status}) and did not return"),
                            &printed,
                        ),
                        Exit::Aborted(words) => fatal(words, &printed),
                    };
                }
                None => self.watch.check("calling its code", None)?,
            }
        }
        self.hangs += 1;
        fatal(HUNG.to_owned(), &printed)
    }
}
