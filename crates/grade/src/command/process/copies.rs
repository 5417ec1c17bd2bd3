//! The copies of one program that are running.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, getrlimit};

use super::{Process, inspect};
use crate::command::invocation::Invocation;
use crate::{CopyId, Heard, Program};

const MEASURE_EVERY: Duration = Duration::from_millis(250);
/// The files that the grader holds open for each copy.
const FILES_PER_COPY: u64 = 3;

pub(in crate::command) struct Copies {
    invocation: Invocation,
    began: Instant,
    running: BTreeMap<CopyId, Process>,
    /// Those that have been told to end, and may not have yet.
    ending: Vec<Process>,
    started: CopyId,
    /// How many there is room for, and when that is to be measured again.
    capacity: (usize, Duration),
}

impl Copies {
    pub fn new(invocation: Invocation) -> Self {
        let (running, ending, capacity) = Default::default();
        Self { invocation, began: Instant::now(), running, ending, started: 0, capacity }
    }
}

impl Program for Copies {
    fn start(&mut self) -> Result<CopyId, String> {
        self.ending.retain_mut(|process| matches!(process.supervisor.try_wait(), Ok(None)));
        self.started += 1;
        self.running.insert(self.started, Process::start(&self.invocation)?);
        Ok(self.started)
    }

    fn listen(&mut self, patience: Duration) -> Vec<(CopyId, Heard)> {
        let (ids, mut processes): (Vec<CopyId>, Vec<&mut Process>) = self.running.iter_mut().unzip();
        super::listen(&mut processes, patience).into_iter().map(|(place, heard)| (ids[place], heard)).collect()
    }

    fn type_line(&mut self, copy: CopyId, line: &str) {
        self.running.get_mut(&copy).into_iter().for_each(|process| process.type_line(line));
    }

    fn stop(&mut self, copy: CopyId) {
        self.ending.extend(self.running.remove(&copy).inspect(Process::dismiss));
    }

    fn is_asleep(&self, copy: CopyId) -> bool {
        let is_asleep = |process: &Process| {
            let all = process.descendants();
            let is_asked = || process.terminal.has_reader() || inspect::are_polling(&all, process.terminal.path());
            !all.is_empty() && !inspect::are_working(&all) && !is_asked() && !process.terminal.has_output()
        };
        self.running.get(&copy).is_some_and(is_asleep)
    }

    fn capacity(&mut self) -> usize {
        if let Some(oldest) = self.running.values().next().filter(|_| self.elapsed() >= self.capacity.1) {
            let all = [oldest.descendants(), vec![Pid::from_child(&oldest.supervisor)]].concat();
            let by_memory = (self.invocation.memory_mib << 20) / inspect::proportional_bytes(&all).max(1);
            // Other submissions of a class may be using as many.
            let graders = std::thread::available_parallelism().map_or(1, usize::from) as u64;
            let by_files =
                getrlimit(Resource::Nofile).current.map_or(u64::MAX, |limit| limit / (FILES_PER_COPY * graders + 1));
            self.capacity = (by_memory.min(by_files) as usize, self.elapsed() + MEASURE_EVERY);
        }
        self.capacity.0
    }

    fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }
}
