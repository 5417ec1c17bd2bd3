//! The page's files, embedded as they are written.

use std::borrow::Cow;

use axum::Router;
use axum::http::header;
use axum::routing::get;
use dicerace_studio::render::picture;

#[derive(rust_embed::Embed)]
#[folder = "page/js"]
#[prefix = "js/"]
struct Scripts;

#[derive(rust_embed::Embed)]
#[folder = "page/css"]
#[prefix = "css/"]
struct Styles;

const OTHERS: [(&str, &str); 4] = [
    ("index.html", include_str!("../../page/index.html")),
    ("icon.svg", include_str!("../../page/icon.svg")),
    ("css/picture.css", picture::STYLE),
    ("css/picture-dark.css", picture::DARK_STYLE),
];

pub(super) fn routes() -> Router {
    let scripts = Scripts::iter().filter_map(|name| Scripts::get(&name).map(|file| (name, file.data)));
    let styles = Styles::iter().filter_map(|name| Styles::get(&name).map(|file| (name, file.data)));
    let others = OTHERS.map(|(name, text)| (Cow::from(name), Cow::from(text.as_bytes())));
    scripts.chain(styles).chain(others).fold(Router::new(), |router, (name, bytes)| {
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
