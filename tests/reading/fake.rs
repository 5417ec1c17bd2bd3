//! A program in memory, with a clock of its own. Its script runs on a thread, and says, asks and draws.

use std::cell::Cell;
use std::panic::{Location, resume_unwind};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use dicerace_grade::command::in_memory::{Draw, Exit, Heard, Process, Program, RunEnd};

/// The pace of a slow Java program, so that the time limit binds as it would there.
const START: Duration = Duration::from_millis(100);
const REPLY: Duration = Duration::from_micros(200);

#[derive(Clone)]
pub struct Console {
    heard: SyncSender<Heard>,
    given: Arc<Mutex<Receiver<String>>>,
}

impl Console {
    /// A script whose run has been stopped unwinds here.
    fn tell(&self, heard: Heard) {
        self.heard.send(heard).unwrap_or_else(|_| resume_unwind(Box::new(())));
    }

    fn want(&self, heard: Heard) -> String {
        self.tell(heard);
        let given = self.given.lock().unwrap().recv();
        given.unwrap_or_else(|_| resume_unwind(Box::new(())))
    }

    pub fn say(&self, line: impl AsRef<str>) {
        self.tell(Heard::Output(format!("{}\n", line.as_ref()).into()));
    }

    pub fn ask(&self, prompt: impl AsRef<str>) -> String {
        if !prompt.as_ref().is_empty() {
            self.tell(Heard::Output(prompt.as_ref().into()));
        }
        self.want(Heard::Waiting)
    }

    #[track_caller]
    pub fn draw(&self, count: u32) -> u32 {
        self.want(Heard::Draws(Draw { count, callers: vec![Location::caller().to_string()] })).parse().unwrap()
    }

    pub fn seed(&self) {
        self.tell(Heard::Seeds);
    }
}

/// Plays one run, given its number and the time. It ends with `None` when it crashes.
type Launch = dyn Fn(Console, u64, Duration) -> Option<()> + Send + Sync;

pub struct FakeProgram {
    launch: Arc<Launch>,
    started: u64,
    clock: Rc<Cell<Duration>>,
}

impl FakeProgram {
    pub fn new(launch: impl Fn(Console, u64, Duration) -> Option<()> + Send + Sync + 'static) -> Self {
        Self { launch: Arc::new(launch), started: 0, clock: Rc::default() }
    }
}

impl Program for FakeProgram {
    fn start(&mut self) -> Result<Box<dyn Process>, String> {
        self.started += 1;
        self.clock.set(self.clock.get() + START);
        let ((tell, heard), (given, taken)) = (sync_channel(64), channel());
        let console = Console { heard: tell, given: Arc::new(Mutex::new(taken)) };
        let (launch, run, time) = (self.launch.clone(), self.started, self.clock.get());
        thread::spawn(move || {
            let status = launch(console.clone(), run, time).map_or(1, |()| 0);
            (status != 0).then(|| console.say("Exception"));
            console.tell(Heard::Ended(RunEnd { exit: Exit::Status(status), strays: 0 }));
        });
        Ok(Box::new(FakeProcess { heard, given, clock: self.clock.clone() }))
    }

    fn elapsed(&self) -> Duration {
        self.clock.get()
    }
}

struct FakeProcess {
    heard: Receiver<Heard>,
    given: Sender<String>,
    clock: Rc<Cell<Duration>>,
}

impl Process for FakeProcess {
    fn listen(&mut self, _patience: Duration) -> Option<Heard> {
        Some(self.heard.recv().unwrap_or(Heard::Ended(RunEnd { exit: Exit::Aborted("panicked".into()), strays: 0 })))
    }

    fn type_line(&mut self, line: &str) {
        self.clock.set(self.clock.get() + REPLY);
        self.given.send(line.to_owned()).unwrap();
    }

    fn supply(&mut self, value: u32) {
        self.type_line(&value.to_string());
    }
}
