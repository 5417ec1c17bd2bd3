//! The browser page and its JSON interface. The server keeps nothing between requests.

mod api;
mod assets;
mod edit;
mod guard;
mod narration;
mod refusal;
mod work;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::{Router, middleware};

pub(crate) use api::Shelf;
pub(crate) use guard::Hosts;

use self::refusal::{Code, Refusal};
use self::work::Workers;

const MAX_REQUEST_BYTES: usize = 4 << 20;

/// What a server is started with.
pub(crate) struct Options {
    pub shelf: Shelf,
    pub hosts: Hosts,
    /// How long one request may work, waiting included.
    pub time_limit: Duration,
}

/// Serves the page until the process ends.
pub(crate) fn serve(listener: TcpListener, options: Options) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    // One thread is enough for the sockets, since all work on games is done elsewhere.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router(options)).await })
}

fn router(Options { shelf, hosts, time_limit }: Options) -> Router {
    assets::routes()
        .nest("/api/v1", api::routes(shelf, Workers::new(time_limit)))
        .fallback(async || Refusal::new(Code::NotFound, "there is nothing at this address"))
        .method_not_allowed_fallback(async || Refusal::new(Code::WrongMethod, "this address takes another method"))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(Arc::new(hosts), guard::admit))
}
