//! Connections: how many may be open, and for how long.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::Semaphore;
use tokio::time::timeout;

/// Enough for 160 browsers, since each opens up to six.
const MAX_CONNECTIONS: usize = 960;
const BUFFER_BYTES: usize = 64 << 10;

/// For the head of a request to arrive. An idle connection is closed after as long.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// For the body of a request to arrive, and again for its answer to be taken.
pub(super) const BODY_TIMEOUT: Duration = Duration::from_secs(20);
/// An older connection takes no new request, so a client that never reads its answer is dropped in the end.
const MAX_CONNECTION_AGE: Duration = Duration::from_secs(30);

/// Serves each connection that comes, for ever.
pub(super) async fn accept(mut listener: impl Listener, router: Router, time_limit: Duration) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let permit = Arc::clone(&permits).acquire_owned().await;
        let served = serve(listener.accept().await.0, router.clone(), time_limit);
        tokio::spawn(async move { (served.await, permit).0 });
    }
}

/// A connection that fails or runs out of time is simply closed, since there is nobody left to tell.
async fn serve(stream: impl AsyncRead + AsyncWrite + Unpin, router: Router, time_limit: Duration) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_buf_size(BUFFER_BYTES);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    if timeout(MAX_CONNECTION_AGE, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(HEAD_TIMEOUT + time_limit + 2 * BODY_TIMEOUT, connection).await;
    }
}

#[cfg(test)]
mod tests {
    use dicerace_studio::api::Api;
    use tokio::io::{AsyncReadExt, AsyncWriteExt, duplex};
    use tokio::time::Instant;

    use super::*;
    use crate::web::{Hosts, router};

    /// Sends this and then neither sends nor reads: the seconds until the server hangs up, and what it had written.
    async fn stall_after(sent: &str) -> (u64, String) {
        let (time_limit, hosts) = (Duration::from_secs(30), Hosts::new([127, 0, 0, 1].into(), Vec::new()));
        let router = router(Api::new(None).unwrap(), hosts, time_limit);
        let ((mut client, server), began, mut reply) = (duplex(1024), Instant::now(), String::new());
        client.write_all(sent.as_bytes()).await.unwrap();
        timeout(Duration::from_secs(3600), serve(server, router, time_limit)).await.expect("it stays open");
        client.read_to_string(&mut reply).await.unwrap();
        (began.elapsed().as_secs(), reply)
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_stalls_at_any_point_is_hung_up_on() {
        assert_eq!(stall_after("").await.0, 10);
        assert_eq!(stall_after("GET / HTTP/1.1\r\nHo").await.0, 10);
        assert_eq!(stall_after("GET /css/base.css HTTP/1.1\r\nHost: localhost\r\n\r\n").await.0, 110);

        let head = "POST /api/v1/move HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json";
        let (seconds, reply) = stall_after(&format!("{head}\r\nContent-Length: 9\r\n\r\n{{")).await;
        assert!(seconds == 20 && reply.contains("did not arrive within 20 seconds"), "{seconds} s: {reply}");
    }
}
