//! HTTP: the page's files, and the JSON interface behind its routes.

mod assets;
mod connection;
mod hosts;
mod routes;
mod scheduler;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::{Router, middleware};
use dicerace_studio::api::{Api, ApiError, ErrorCode};
pub(crate) use hosts::{AllowedHost, Hosts};

/// Serves the page until the process ends. `time_limit` is how long one request may work, waiting included.
pub(crate) fn serve(listener: TcpListener, api: Api, hosts: Hosts, time_limit: Duration) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let router = router(api, hosts, time_limit);
    // One thread is enough for the sockets, since all work on games is done elsewhere.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        connection::accept(tokio::net::TcpListener::from_std(listener)?, router, time_limit).await;
        Ok(())
    })
}

fn router(api: Api, hosts: Hosts, time_limit: Duration) -> Router {
    assets::routes()
        .nest("/api/v1", routes::routes(api, time_limit))
        .fallback(async || routes::refusal(ApiError::new(ErrorCode::NotFound, "there is nothing at this address")))
        .method_not_allowed_fallback(async || {
            routes::refusal(ApiError::new(ErrorCode::WrongMethod, "this address takes another method"))
        })
        .layer(middleware::from_fn_with_state(Arc::new(hosts), hosts::admit))
}
