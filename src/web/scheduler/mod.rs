//! Runs requests on worker threads, so that a heavy one neither holds up the rest nor exhausts memory.
//!
//! Nothing about a request says in advance how heavy it is. So only one job at a time has the full budget, which bounds
//! memory. While that slot is taken, a job is tried with growing budgets for a short time each, in queues for its
//! priority, and waits for the full slot only if none was enough.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use dicerace_core::rules::Watch;
use dicerace_studio::api::{Answer, ApiError, Budget, ErrorCode};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout};

/// How often a running job is considered for stopping.
const TICK: Duration = Duration::from_millis(10);

/// The job with the full budget is stopped when it takes the process past this, whatever was estimated.
const MAX_RESIDENT_BYTES: usize = 1100 << 20;
/// A job may always add this much, so that a small one is not stopped for memory that others hold.
const MIN_GROWTH_BYTES: usize = 32 << 20;

/// The most urgent first. A job gives up the full slot to a more urgent one, and begins again later.
#[derive(Clone, Copy, Debug)]
pub(super) enum Priority {
    /// Moves and hints.
    Move,
    /// Loading, drawing and editing.
    Open,
    /// Samples, which stand in for slow solutions and so must not wait behind them.
    Sample,
    Solve,
}

/// It may be run more than once, with a larger budget each time.
pub(super) type ApiJob = Arc<dyn Fn(&Budget, &dyn Watch) -> Answer + Send + Sync>;

/// Where jobs are tried with less than the full budget.
struct Queue {
    slots: Arc<Semaphore>,
    budget: &'static Budget,
    time_slice: Duration,
}

pub(super) struct Scheduler {
    /// By priority, in the order that they are tried.
    queues: [Vec<Queue>; 4],
    full_slot: Arc<Semaphore>,
    /// By priority, the jobs that wait for the full slot.
    waiting: [AtomicUsize; 4],
    resident_bytes: fn() -> usize,
}

impl Scheduler {
    pub fn new() -> Self {
        let queue = |slots, budget, milliseconds| Queue {
            slots: Arc::new(Semaphore::new(slots)),
            budget,
            time_slice: Duration::from_millis(milliseconds),
        };
        Self {
            queues: [
                // A game that is under way does not wait even for others to be loaded.
                vec![queue(2, &Budget::CACHED, 250), queue(2, &Budget::TINY, 100), queue(2, &Budget::SMALL, 500)],
                vec![queue(2, &Budget::TINY, 250), queue(1, &Budget::SMALL, 500)],
                vec![queue(1, &Budget::SMALL, 1000)],
                vec![queue(2, &Budget::TINY, 250), queue(1, &Budget::SMALL, 500)],
            ],
            full_slot: Arc::new(Semaphore::new(1)),
            waiting: Default::default(),
            resident_bytes: || memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem),
        }
    }

    /// Dropping the future stops the job.
    pub async fn run(&self, priority: Priority, job: ApiJob) -> Answer {
        if let Ok(slot) = Arc::clone(&self.full_slot).try_acquire_owned()
            && let Some(answer) = self.run_in_full(priority, &job, slot).await
        {
            return answer;
        }
        for Queue { slots, budget, time_slice } in &self.queues[priority as usize] {
            let slot = acquire(slots).await;
            let deadline = Instant::now() + *time_slice;
            match attempt(&job, budget, slot, || Instant::now() > deadline).await {
                Some(Err(error)) if error.is_over_budget() => {}
                Some(answer) => return answer,
                None => {}
            }
        }
        loop {
            let waiting = WaitGuard::begin(&self.waiting[priority as usize]);
            let slot = acquire(&self.full_slot).await;
            drop(waiting);
            if let Some(answer) = self.run_in_full(priority, &job, slot).await {
                return answer;
            }
        }
    }

    /// `None` if it gave way to a more urgent job.
    async fn run_in_full(&self, priority: Priority, job: &ApiJob, slot: OwnedSemaphorePermit) -> Option<Answer> {
        let must_give_way = || self.waiting[..priority as usize].iter().any(|jobs| jobs.load(Ordering::Relaxed) > 0);
        if must_give_way() {
            return None;
        }
        let max_bytes = MAX_RESIDENT_BYTES.max((self.resident_bytes)() + MIN_GROWTH_BYTES);
        let mut is_too_large = false;
        let must_stop = || {
            is_too_large = (self.resident_bytes)() > max_bytes;
            is_too_large || must_give_way()
        };
        attempt(job, &Budget::FULL, slot, must_stop).await.or_else(|| {
            let message =
                "this needs more memory than the page's server may use; the `dicerace` command has no such limit";
            is_too_large.then(|| Err(ApiError::new(ErrorCode::Refused, message)))
        })
    }
}

async fn acquire(slots: &Arc<Semaphore>) -> OwnedSemaphorePermit {
    Arc::clone(slots).acquire_owned().await.expect("the semaphore is never closed")
}

/// Runs a job on a thread of its own. `None` if it failed after `must_stop` came true.
async fn attempt(
    job: &ApiJob,
    budget: &'static Budget,
    slot: OwnedSemaphorePermit,
    mut must_stop: impl FnMut() -> bool,
) -> Option<Answer> {
    let (job, flag) = (Arc::clone(job), Arc::new(StopFlag::default()));
    let stop = StopOnDrop(Arc::clone(&flag));
    // The job holds its slot until it has really stopped, so abandoned ones cannot pile up.
    let mut running = tokio::task::spawn_blocking(move || (job(budget, &*flag), slot).0);
    let ended = loop {
        match timeout(TICK, &mut running).await {
            Ok(ended) => break ended,
            Err(_) if must_stop() => {
                drop(stop);
                return running.await.ok()?.ok().map(Ok);
            }
            Err(_) => {}
        }
    };
    let panicked =
        |_| Err(ApiError::new(ErrorCode::Internal, "dicerace failed on this request; its terminal says why"));
    Some(ended.unwrap_or_else(panicked))
}

#[derive(Default)]
struct StopFlag(AtomicBool);

impl Watch for StopFlag {
    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Raises the flag when its request ends, whether by time running out or by the connection closing.
struct StopOnDrop(Arc<StopFlag>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

/// Counts a job as waiting, for as long as it lives.
struct WaitGuard<'a>(&'a AtomicUsize);

impl<'a> WaitGuard<'a> {
    fn begin(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Ordering::Relaxed);
        Self(count)
    }
}

impl Drop for WaitGuard<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests;
