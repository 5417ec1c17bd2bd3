//! Work on games, kept away from the sockets: a few jobs at a time, each stopped once nobody waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::Semaphore;

use super::refusal::{Code, Refusal};
use crate::rules::Watch;
use crate::rules::text::counted;

const JOBS_PER_LANE: usize = 3;

/// Each lane has its own queue, so that no amount of analysis keeps a move waiting.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lane {
    /// Loading, drawing, editing and moving.
    Play,
    Solve,
    Sample,
}

#[derive(Debug)]
pub(super) struct Workers {
    lanes: [Arc<Semaphore>; 3],
    time_limit: Duration,
}

#[derive(Clone, Debug, Default)]
struct StopFlag(Arc<AtomicBool>);

impl Watch for StopFlag {
    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Raises the flag when its request ends, whether by time running out or by the connection closing.
struct StopOnDrop(StopFlag);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

impl Workers {
    pub fn new(time_limit: Duration) -> Self {
        Self { lanes: std::array::from_fn(|_| Arc::new(Semaphore::new(JOBS_PER_LANE))), time_limit }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        lane: Lane,
        job: impl FnOnce(&dyn Watch) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let flag = StopFlag::default();
        let _stop = StopOnDrop(flag.clone());
        let queued = async {
            // The job holds its place until it has really stopped, so abandoned ones cannot pile up.
            let place = Arc::clone(&self.lanes[lane as usize]).acquire_owned().await;
            tokio::task::spawn_blocking(move || (job(&flag), place).0).await
        };
        match tokio::time::timeout(self.time_limit, queued).await {
            Ok(Ok(result)) => result,
            Ok(Err(_)) => Err(Refusal::new(Code::Internal, "dicerace failed on this request; its terminal says why")),
            Err(_) => {
                let limit = counted(self.time_limit.as_secs(), "second");
                Err(Refusal::new(Code::TooSlow, format!("this took over the limit of {limit}; --time-limit raises it")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::TcpStream;

    use axum::Router;
    use axum::routing::get;
    use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

    use super::*;

    const AMPLE: Duration = Duration::from_secs(3600);

    /// A job that ends only when told to, and reports both ends of its life.
    fn endless(news: UnboundedSender<&'static str>) -> impl FnOnce(&dyn Watch) -> Result<(), Refusal> {
        move |watch| {
            let _ = news.send("began");
            while !watch.cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
            let _ = news.send("stopped");
            Ok(())
        }
    }

    #[tokio::test]
    async fn a_job_past_the_time_limit_is_refused_and_stopped() {
        let (news, mut heard) = unbounded_channel();
        let refusal = Workers::new(Duration::from_millis(1)).run(Lane::Solve, endless(news)).await.unwrap_err();
        assert_eq!(refusal.code, Code::TooSlow);
        assert_eq!([heard.recv().await, heard.recv().await], [Some("began"), Some("stopped")]);
    }

    #[tokio::test]
    async fn closing_the_connection_stops_the_job() {
        let (news, mut heard) = unbounded_channel();
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let handler = async move || Workers::new(AMPLE).run(Lane::Solve, endless(news)).await;
        tokio::spawn(axum::serve(listener, Router::new().route("/", get(handler))).into_future());

        client.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        assert_eq!(heard.recv().await, Some("began"));
        drop(client);
        assert_eq!(heard.recv().await, Some("stopped"));
    }

    #[tokio::test]
    async fn a_full_lane_holds_up_no_other() {
        let (news, mut heard) = unbounded_channel();
        let workers = Arc::new(Workers::new(AMPLE));
        for _ in 0..=JOBS_PER_LANE {
            let (workers, job) = (Arc::clone(&workers), endless(news.clone()));
            tokio::spawn(async move { workers.run(Lane::Solve, job).await });
        }
        for _ in 0..JOBS_PER_LANE {
            assert_eq!(heard.recv().await, Some("began"));
        }
        assert_eq!(workers.run(Lane::Play, |_| Ok("moved")).await.unwrap(), "moved");
        assert!(heard.is_empty(), "one job too many began");
    }
}
