//! The page's files, embedded as they are written.

use std::borrow::Cow;

use axum::Router;
use axum::http::header;
use axum::routing::get;
use dicerace_studio::render::picture;

#[derive(rust_embed::Embed)]
#[folder = "page"]
#[exclude = "tests/*"]
#[exclude = "js/types.js"]
struct Page;

pub(super) fn routes() -> Router {
    let shared = [("css/picture.css", picture::STYLE), ("css/picture-dark.css", picture::DARK_STYLE)];
    let shared = shared.map(|(name, text)| (Cow::from(name), Cow::from(text.as_bytes())));
    let own = Page::iter().filter_map(|name| Page::get(&name).map(|file| (name, file.data)));
    own.chain(shared).fold(Router::new(), |router, (name, bytes)| {
        let (path, media_type) = (format!("/{}", name.trim_end_matches("index.html")), media_type(&name));
        router.route(&path, get(async move || ([(header::CONTENT_TYPE, media_type)], bytes)))
    })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
