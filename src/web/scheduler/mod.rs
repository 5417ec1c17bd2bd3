//! Runs requests on worker threads, so that a heavy one neither holds up the rest nor exhausts memory.
//!
//! Nothing about a request says in advance how heavy it is. So only one job at a time has the full budget, which bounds
//! memory. While that slot is taken, a job is tried with growing budgets for a short time each, in queues for its
//! kind, and waits for the full slot only if none was enough. Any other job gives up that slot to a move, and begins
//! again later.

use std::sync::{Arc, Weak};
use std::time::Duration;

use dicerace_core::rules::Watch;
use dicerace_solve::analysis::kept_bytes;
use dicerace_studio::api::{ApiError, Budget, ErrorCode, JobKind, JsonAnswer};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout};

/// How often a running job is considered for stopping.
const TICK: Duration = Duration::from_millis(10);

/// The job with the full budget is stopped when it takes the process past this, whatever was estimated.
const MAX_RESIDENT_BYTES: usize = 1100 << 20;
/// A job may always add this much, so that a small one is not stopped for memory that others hold.
const MIN_GROWTH_BYTES: usize = 32 << 20;

/// It may be run more than once, with a larger budget each time.
pub(super) type ApiJob = Arc<dyn Fn(&Budget, &dyn Watch) -> JsonAnswer + Send + Sync>;

/// Where jobs are tried with less than the full budget.
struct Queue {
    slots: Arc<Semaphore>,
    budget: &'static Budget,
    time_slice: Duration,
}

pub(super) struct Scheduler {
    /// By kind, so that a flood of one does not hold up another, and then in the order that they are tried.
    queues: [Vec<Queue>; 3],
    full_slot: Arc<Semaphore>,
    /// Each move that waits for the full slot holds a clone.
    moves_waiting: Arc<()>,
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
                vec![queue(2, &Budget::TINY, 250), queue(2, &Budget::SMALL, 1000)],
            ],
            full_slot: Arc::new(Semaphore::new(1)),
            moves_waiting: Arc::default(),
            // A kept solution is one that the server's owner has chosen to make, and is held only once.
            resident_bytes: || {
                memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem.saturating_sub(kept_bytes()))
            },
        }
    }

    /// Dropping the future stops the job.
    pub async fn run(&self, kind: JobKind, job: ApiJob) -> JsonAnswer {
        if let Ok(slot) = Arc::clone(&self.full_slot).try_acquire_owned()
            && let Some(answer) = self.run_in_full(kind, &job, slot).await
        {
            return answer;
        }
        for Queue { slots, budget, time_slice } in &self.queues[kind as usize] {
            let slot = acquire(slots).await;
            let deadline = Instant::now() + *time_slice;
            match attempt(&job, budget, slot, || Instant::now() > deadline).await {
                Some(Err(error)) if error.is_over_budget => {}
                Some(answer) => return answer,
                None => {}
            }
        }
        loop {
            let waiting = (kind == JobKind::Move).then(|| Arc::clone(&self.moves_waiting));
            let slot = acquire(&self.full_slot).await;
            drop(waiting);
            if let Some(answer) = self.run_in_full(kind, &job, slot).await {
                return answer;
            }
        }
    }

    /// `None` if it gave way to a move.
    async fn run_in_full(&self, kind: JobKind, job: &ApiJob, slot: OwnedSemaphorePermit) -> Option<JsonAnswer> {
        let must_give_way = || kind != JobKind::Move && Arc::strong_count(&self.moves_waiting) > 1;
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
) -> Option<JsonAnswer> {
    let (job, request) = (Arc::clone(job), Arc::new(()));
    let watch = WhileWanted(Arc::downgrade(&request));
    // The job holds its slot until it has really stopped, so abandoned ones cannot pile up.
    let mut running = tokio::task::spawn_blocking(move || (job(budget, &watch), slot).0);
    let ended = loop {
        match timeout(TICK, &mut running).await {
            Ok(ended) => break ended,
            Err(_) if must_stop() => {
                drop(request);
                return running.await.ok()?.ok().map(Ok);
            }
            Err(_) => {}
        }
    };
    let panicked =
        |_| Err(ApiError::new(ErrorCode::Internal, "dicerace failed on this request; its terminal says why"));
    Some(ended.unwrap_or_else(panicked))
}

/// Cancels once its request has gone, whether by time running out or by the connection closing.
struct WhileWanted(Weak<()>);

impl Watch for WhileWanted {
    fn cancelled(&self) -> bool {
        self.0.strong_count() == 0
    }
}

#[cfg(test)]
mod tests;
