//! A program under test as real processes, each on a terminal of its own and under a supervisor.

mod descendants;
mod draws;
#[cfg_attr(not(target_os = "linux"), path = "no_proc.rs")]
mod inspect;
mod mirror;
mod supervisor;
mod terminal;

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use self::draws::Draws;
pub use self::supervisor::supervise;
use self::terminal::Terminal;
use super::invocation::Invocation;
use super::shims::Shims;
use crate::command::files::scratch::without_folders;
use crate::{Exit, Heard, Process, RunEnd};

/// A program that has just printed is usually about to wait, so the first look comes soon, and later ones less often.
const MIN_LOOK_INTERVAL: Duration = Duration::from_micros(30);
const MAX_LOOK_INTERVAL: Duration = Duration::from_millis(40);
/// Looking for a poll costs more than looking for a read, so it waits this long, unless the program is known to poll.
const POLL_CHECK_DELAY: Duration = Duration::from_millis(15);
/// A program that has printed nothing is taken to wait only after so long: it may not have left its last read yet, or
/// be a wrapper that reads ahead while the real one loads.
const WAIT_AFTER_INPUT: Duration = Duration::from_millis(40);
const WAIT_AFTER_START: Duration = Duration::from_millis(400);
const END_OF_INPUT: &[u8] = b"\x04";

/// One run of a command.
struct Supervised {
    supervisor: Child,
    /// The supervisor tells here how the program ended. Closing it tells the supervisor to end the program.
    link: UnixStream,
    terminal: Terminal,
    ending: Option<RunEnd>,
    /// When it last printed or was typed to, and how long from then it must be seen to wait before that is believed.
    last_active: Instant,
    settle_time: Duration,
    /// When it is next looked at. `None` once it is known to wait.
    next_look: Option<Instant>,
    is_known_to_poll: bool,
    /// The rest of a line, for a program that takes it key by key.
    keys: VecDeque<char>,
    /// `None` for a build, which keeps its own random numbers and is given no input.
    draws: Option<Draws>,
    heard: VecDeque<Heard>,
}

pub fn start(invocation: Invocation, shims: &Shims) -> Result<Box<dyn Process>, String> {
    Ok(Box::new(Supervised::spawn(invocation, shims).map_err(|error| format!("cannot start the program: {error}"))?))
}

impl Supervised {
    fn spawn(mut invocation: Invocation, shims: &Shims) -> io::Result<Self> {
        let (terminal, (mut link, supervisors_link)) = (Terminal::open()?, UnixStream::pair()?);
        let draws = (!invocation.is_build).then(|| Draws::open(shims, terminal.path(), &mut invocation)).transpose()?;
        let supervisor = Command::new(std::env::current_exe()?)
            .args(["grade", "--supervise", "-"])
            .envs([("TERM", "dumb"), ("NO_COLOR", "1")])
            .envs(utf8_locale())
            .stdin(OwnedFd::from(supervisors_link))
            .stdout(terminal.programs_end()?)
            .stderr(Stdio::null())
            .spawn()?;
        link.write_all((serde_json::to_string(&invocation)? + "\n").as_bytes())?;
        Ok(Self {
            supervisor,
            link,
            terminal,
            ending: None,
            last_active: Instant::now(),
            settle_time: WAIT_AFTER_START,
            next_look: Some(Instant::now()),
            is_known_to_poll: false,
            keys: VecDeque::new(),
            draws,
            heard: VecDeque::new(),
        })
    }

    fn write(&mut self, bytes: &[u8]) {
        self.terminal.write(bytes);
        self.mark_active(WAIT_AFTER_INPUT);
    }

    fn mark_active(&mut self, settle_time: Duration) {
        (self.last_active, self.settle_time) = (Instant::now(), settle_time);
        self.next_look = Some(self.last_active + settle_time);
    }

    /// Notes what it has done, given whether its terminal and its link have something to read.
    fn look(&mut self, has_output: bool, has_ended: bool) {
        if has_ended && self.ending.is_none() {
            self.ending = Some(self.read_ending());
            self.keys.clear();
        }
        let now = Instant::now();
        let is_due = self.ending.is_none() && !has_output && self.next_look.is_some_and(|look| look <= now);
        // Asked before reading, so that all it printed before it began to wait is heard first.
        let is_waiting = is_due && now >= self.last_active + self.settle_time && self.is_waiting(now);
        if is_due {
            self.next_look = Some(now + ((now - self.last_active) / 2).clamp(MIN_LOOK_INTERVAL, MAX_LOOK_INTERVAL));
        }
        if let Some(output) =
            (has_output || is_waiting || self.ending.is_some()).then(|| self.terminal.read()).flatten()
        {
            self.mark_active(Duration::ZERO);
            let heard = match &mut self.draws {
                Some(draws) => draws.separate(&output),
                None => vec![Heard::Output(output)],
            };
            self.heard.extend(heard.into_iter().filter_map(|heard| match heard {
                // Such a program draws its prompt again with each key, which is no more its reply than an echo is.
                Heard::Output(bytes) => self.keys.is_empty().then(|| Heard::Output(without_folders(bytes))),
                other => Some(other),
            }));
        } else if is_waiting && let Some(key) = self.keys.pop_front() {
            self.write(key.to_string().as_bytes());
        } else if is_waiting && self.draws.is_none() {
            self.write(END_OF_INPUT);
        } else {
            self.next_look.take_if(|_| is_waiting);
            self.heard.extend(self.ending.clone().map(Heard::Ended).or(is_waiting.then_some(Heard::Waiting)));
        }
    }

    fn is_waiting(&mut self, now: Instant) -> bool {
        let may_poll = self.is_known_to_poll || now >= self.last_active + POLL_CHECK_DELAY;
        self.terminal.has_no_input()
            && (self.terminal.has_reader() || {
                let descendants = || inspect::descendants(Pid::from_child(&self.supervisor));
                let is_polling = may_poll && inspect::are_polling(&descendants(), self.terminal.path());
                self.is_known_to_poll |= is_polling;
                is_polling
            })
    }

    fn read_ending(&mut self) -> RunEnd {
        let mut message = Vec::new();
        let ending = self.link.read_to_end(&mut message).ok().and_then(|_| serde_json::from_slice(&message).ok());
        ending.unwrap_or(RunEnd { exit: Exit::Aborted("was lost sight of".to_owned()), strays: 0 })
    }
}

impl Process for Supervised {
    fn listen(&mut self, patience: Duration) -> Option<Heard> {
        let deadline = Instant::now() + patience;
        while self.heard.is_empty() && Instant::now() < deadline {
            let wait =
                self.next_look.map_or(deadline, |look| look.min(deadline)).saturating_duration_since(Instant::now());
            let mut sources = [PollFd::new(&self.terminal, PollFlags::IN), PollFd::new(&self.link, PollFlags::IN)];
            // An interrupted wait is only a shorter one.
            let _ = poll(&mut sources, Timespec::try_from(wait).ok().as_ref());
            let [has_output, has_ended] = sources.map(|source| !source.revents().is_empty());
            self.look(has_output, has_ended);
        }
        self.heard.pop_front()
    }

    /// A program that reads the keys itself, as Node's prompt-sync does, needs them one at a time, and Enter as CR.
    fn type_line(&mut self, line: &str) {
        if self.terminal.is_raw() && self.terminal.has_reader() {
            self.keys = line.chars().chain(['\r']).collect();
            self.mark_active(Duration::ZERO);
        } else {
            self.write(format!("{line}\n").as_bytes());
        }
    }

    fn supply(&mut self, value: u32) {
        self.draws.iter().for_each(|draws| draws.supply(value));
        self.mark_active(Duration::ZERO);
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        // This tells the supervisor to end the program, and fails only if it is gone already.
        let _ = self.link.shutdown(std::net::Shutdown::Both);
        let _ = self.supervisor.wait();
    }
}

/// Without a UTF-8 locale, javac 17 refuses an accent in a comment, and Java prints one as `?`.
fn utf8_locale() -> Option<(&'static str, &'static str)> {
    let set = |name| Some((name, std::env::var(name).ok().filter(|value| !value.is_empty())?));
    let (name, locale) = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set).unwrap_or(("LANG", String::new()));
    let is_utf8 = locale.to_lowercase().replace('-', "").contains("utf8");
    (!is_utf8).then_some((name, if cfg!(target_os = "linux") { "C.UTF-8" } else { "en_US.UTF-8" }))
}
