use std::io::Write;
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Router;
use axum::routing::get;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::*;
use crate::web::connection;

fn is_full(budget: &Budget) -> bool {
    *budget == Budget::FULL
}

/// Works until it is stopped.
fn work(watch: &dyn Watch) -> JsonAnswer {
    while !watch.cancelled() {
        std::thread::sleep(Duration::from_millis(1));
    }
    Err(ApiError::new(ErrorCode::Refused, "stopped"))
}

/// A job that never finishes, and reports both ends of each run with the full budget.
fn endless() -> (ApiJob, UnboundedReceiver<&'static str>) {
    let (sender, news) = unbounded_channel();
    let job = move |budget: &Budget, watch: &dyn Watch| {
        let tell = |what| is_full(budget).then(|| sender.send(what));
        tell("began");
        (work(watch), tell("stopped")).0
    };
    (Arc::new(job), news)
}

/// A scheduler whose full slot has been taken by the first of some endless jobs.
async fn busy(kind: JobKind, jobs: usize) -> (Arc<Scheduler>, UnboundedReceiver<&'static str>) {
    let (scheduler, (job, mut news)) = (Arc::new(Scheduler::new()), endless());
    for _ in 0..jobs {
        let (scheduler, job) = (Arc::clone(&scheduler), Arc::clone(&job));
        tokio::spawn(async move { scheduler.run(kind, job).await });
    }
    assert_eq!(news.recv().await, Some("began"));
    (scheduler, news)
}

#[tokio::test]
async fn closing_the_connection_stops_the_job() {
    let (job, mut news) = endless();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let handler = async move || (Scheduler::new().run(JobKind::Solve, job).await).unwrap_or_default();
    tokio::spawn(connection::accept(listener, Router::new().route("/", get(handler)), Duration::from_secs(3600)));

    client.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    assert_eq!(news.recv().await, Some("began"));
    drop(client);
    assert_eq!(news.recv().await, Some("stopped"));
}

#[tokio::test]
async fn light_work_of_any_kind_passes_heavy_work_of_which_only_one_has_the_full_budget() {
    let (scheduler, news) = busy(JobKind::Solve, 4).await;
    for kind in [JobKind::Move, JobKind::Open, JobKind::Solve] {
        assert_eq!(scheduler.run(kind, Arc::new(|_, _| Ok("done".to_owned()))).await.unwrap(), "done");
    }
    assert!(news.is_empty(), "a heavy job began or was stopped");
}

#[tokio::test]
async fn heavy_work_gives_way_to_a_heavy_move_and_then_begins_again() {
    let (scheduler, mut news) = busy(JobKind::Open, 3).await;
    let heavy_move =
        |budget: &Budget, watch: &dyn Watch| if is_full(budget) { Ok("moved".into()) } else { work(watch) };
    assert_eq!(scheduler.run(JobKind::Move, Arc::new(heavy_move)).await.unwrap(), "moved");
    assert_eq!([news.recv().await, news.recv().await], [Some("stopped"), Some("began")]);
}

#[tokio::test]
async fn a_job_that_keeps_taking_memory_is_stopped_and_refused() {
    static RESIDENT: AtomicUsize = AtomicUsize::new(0);
    let resident_bytes = || RESIDENT.fetch_add(300 << 20, Ordering::Relaxed);
    let error = Scheduler { resident_bytes, ..Scheduler::new() }.run(JobKind::Solve, endless().0).await.unwrap_err();
    assert!(error.to_json().contains("needs more memory"), "{error:?}");
}

#[tokio::test]
async fn a_panic_fails_only_its_own_request() {
    let scheduler = Scheduler::new();
    let error = scheduler.run(JobKind::Move, Arc::new(|_, _| panic!("on purpose"))).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Internal);
    assert_eq!(scheduler.full_slot.available_permits(), 1);
}
