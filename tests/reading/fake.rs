//! A program in memory, with a clock of its own. Its script is an `async` function that says, asks and sleeps.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use dicerace_grade::command::in_memory::{CopyId, Ending, Exit, Heard, Program};

/// The pace of a slow Java program, so that the time limit binds as it would there.
const START: Duration = Duration::from_millis(150);
const REPLY: Duration = Duration::from_millis(1);

/// A script ends with `None` when it crashes.
pub type Running = Pin<Box<dyn Future<Output = Option<()>>>>;

#[derive(Default)]
struct Streams {
    output: String,
    input: VecDeque<String>,
    is_asking: bool,
    sleep: Duration,
}

#[derive(Clone, Default)]
pub struct Console(Rc<RefCell<Streams>>);

impl Console {
    pub fn say(&self, line: impl AsRef<str>) {
        self.0.borrow_mut().output += &format!("{}\n", line.as_ref());
    }

    pub async fn ask(&self, prompt: impl AsRef<str>) -> String {
        self.0.borrow_mut().output += prompt.as_ref();
        poll_fn(|_| {
            let mut streams = self.0.borrow_mut();
            streams.is_asking = streams.input.is_empty();
            streams.input.pop_front().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    pub async fn sleep(&self, milliseconds: u64) {
        self.0.borrow_mut().sleep = Duration::from_millis(milliseconds);
        let mut has_slept = false;
        poll_fn(|_| if std::mem::replace(&mut has_slept, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}

struct Copy {
    console: Console,
    script: Running,
    /// When it next runs, unless it waits for a line, and whether it sleeps until then.
    wakes: Option<Duration>,
    is_asleep: bool,
}

pub struct FakeProgram {
    /// Starts the script, given the number of the run and the time.
    launch: Box<dyn Fn(Console, u64, Duration) -> Running>,
    copies: BTreeMap<CopyId, Copy>,
    started: u64,
    clock: Duration,
}

impl FakeProgram {
    pub fn new(launch: impl Fn(Console, u64, Duration) -> Running + 'static) -> Self {
        Self { launch: Box::new(launch), copies: BTreeMap::new(), started: 0, clock: Duration::ZERO }
    }
}

impl Program for FakeProgram {
    fn start(&mut self) -> Result<CopyId, String> {
        self.started += 1;
        let console = Console::default();
        let script = (self.launch)(console.clone(), self.started, self.clock);
        self.copies.insert(self.started, Copy { console, script, wakes: Some(self.clock + START), is_asleep: false });
        Ok(self.started)
    }

    fn listen(&mut self, patience: Duration) -> Vec<(CopyId, Heard)> {
        self.clock = self.copies.values().filter_map(|copy| copy.wakes).fold(self.clock + patience, Duration::min);
        let (now, mut heard) = (self.clock, Vec::new());
        for (&id, copy) in self.copies.iter_mut().filter(|(_, copy)| copy.wakes.is_some_and(|wakes| wakes <= now)) {
            let polled = copy.script.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            let mut streams = copy.console.0.borrow_mut();
            let output = std::mem::take(&mut streams.output);
            heard.extend((!output.is_empty()).then(|| (id, Heard::Output(output.into_bytes()))));
            copy.is_asleep = polled.is_pending() && !streams.is_asking;
            copy.wakes = copy.is_asleep.then(|| now + streams.sleep);
            match polled {
                Poll::Ready(end) => {
                    heard.push((id, Heard::Ended(Ending { exit: Exit::Status(end.map_or(1, |()| 0)), strays: 0 })));
                }
                Poll::Pending if streams.is_asking => heard.push((id, Heard::Waiting)),
                Poll::Pending => {}
            }
        }
        heard
    }

    fn type_line(&mut self, copy: CopyId, line: &str) {
        let copy = self.copies.get_mut(&copy).unwrap();
        copy.console.0.borrow_mut().input.push_back(line.to_owned());
        copy.wakes = copy.wakes.or(Some(self.clock + REPLY));
    }

    fn stop(&mut self, copy: CopyId) {
        self.copies.remove(&copy);
    }

    fn is_asleep(&self, copy: CopyId) -> bool {
        self.copies[&copy].is_asleep
    }

    fn capacity(&mut self) -> usize {
        usize::MAX
    }

    fn elapsed(&self) -> Duration {
        self.clock
    }
}
