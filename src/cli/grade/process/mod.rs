//! A program under test as a real process, on a terminal of its own and under a keeper.

mod family;
mod keeper;
mod terminal;

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub(super) use self::keeper::keep;
use self::terminal::Terminal;
use crate::grade::{Ending, Exit, Heard, Program};

/// A program that has just printed is usually about to wait, so the first look comes soon.
const FIRST_LOOK: Duration = Duration::from_micros(30);
const END_OF_INPUT: &[u8] = b"\x04";

pub(super) struct Process<'a> {
    command: &'a [OsString],
    folder: &'a Path,
    memory_mib: u64,
    began: Instant,
    run: Option<Run>,
}

struct Run {
    keeper: Child,
    /// The keeper tells here how the program ended. Closing it tells the keeper to end the program.
    link: UnixStream,
    terminal: Terminal,
    ending: Option<Ending>,
}

impl<'a> Process<'a> {
    pub fn new(command: &'a [OsString], folder: &'a Path, memory_mib: u64) -> Self {
        Self { command, folder, memory_mib, began: Instant::now(), run: None }
    }

    pub fn end_input(&mut self) {
        self.run.iter().for_each(|run| run.terminal.write(END_OF_INPUT));
    }

    fn spawn(&self) -> io::Result<Run> {
        let (terminal, (link, keepers_link)) = (Terminal::open()?, UnixStream::pair()?);
        let keeper = Command::new(std::env::current_exe()?)
            .args(["grade", "--keeper", "--memory", &self.memory_mib.to_string(), "-", "--"])
            .args(self.command)
            .current_dir(Path::new(".").join(self.folder))
            .envs([("TERM", "dumb"), ("NO_COLOR", "1")])
            .stdin(OwnedFd::from(keepers_link))
            .stdout(terminal.programs_end()?)
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Run { keeper, link, terminal, ending: None })
    }
}

impl Program for Process<'_> {
    fn start(&mut self) -> Result<(), String> {
        self.stop();
        self.run = Some(self.spawn().map_err(|error| format!("cannot start the program: {error}"))?);
        Ok(())
    }

    fn listen(&mut self, patience: Duration) -> Heard {
        let Some(run) = &mut self.run else { return Heard::Silence };
        let (deadline, mut pause) = (Instant::now() + patience, FIRST_LOOK);
        loop {
            // Asked before reading, so that all it printed before it began to wait is heard first.
            let is_waiting = run.ending.is_none() && run.terminal.has_waiting_reader();
            if let Some(output) = run.terminal.read() {
                return Heard::Output(output);
            } else if let Some(ending) = &run.ending {
                return Heard::Ended(ending.clone());
            } else if is_waiting {
                return Heard::Waiting;
            } else if Instant::now() >= deadline {
                return Heard::Silence;
            }
            let mut sources = [PollFd::new(&run.terminal, PollFlags::IN), PollFd::new(&run.link, PollFlags::IN)];
            // An interrupted wait is only a shorter one.
            let _ = poll(&mut sources, Timespec::try_from(pause).ok().as_ref());
            if !sources[1].revents().is_empty() {
                run.ending = Some(run.read_ending());
            }
            pause = (2 * pause).min(patience / 8);
        }
    }

    fn type_line(&mut self, line: &str) {
        self.run.iter().for_each(|run| run.terminal.write(format!("{line}\n").as_bytes()));
    }

    fn stop(&mut self) {
        self.run = None;
    }

    fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    fn rest(&mut self, time: Duration) {
        thread::sleep(time);
    }
}

impl Run {
    fn read_ending(&mut self) -> Ending {
        let mut message = Vec::new();
        let ending = self.link.read_to_end(&mut message).ok().and_then(|_| serde_json::from_slice(&message).ok());
        ending.unwrap_or(Ending { exit: Exit::Aborted("was lost sight of".to_owned()), strays: 0 })
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        // Either fails only if the keeper is gone already.
        let _ = self.link.shutdown(std::net::Shutdown::Both);
        let _ = self.keeper.wait();
    }
}
