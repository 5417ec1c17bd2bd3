//! The page's files, embedded as they are written.

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::render::picture;

macro_rules! embedded {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("page/", $name))),)*] };
}

const PAGE_FILES: &[(&str, &str)] = embedded![
    "css/base.css",
    "css/design-layout.css",
    "css/design.css",
    "css/dialog.css",
    "css/editor.css",
    "css/finish.css",
    "css/lobby.css",
    "css/table-layout.css",
    "css/table.css",
    "icon.svg",
    "index.html",
    "js/api.js",
    "js/app.js",
    "js/board-view.js",
    "js/design/board-editor.js",
    "js/design/designer.js",
    "js/design/draft.js",
    "js/design/editor.js",
    "js/design/fields.js",
    "js/design/figures.js",
    "js/design/history.js",
    "js/design/inventor.js",
    "js/design/key-help.js",
    "js/design/numbers.js",
    "js/design/problems.js",
    "js/design/purposes.js",
    "js/design/questions.js",
    "js/design/shading.js",
    "js/design/square-panel.js",
    "js/design/tools.js",
    "js/design/trim.js",
    "js/design/typing.js",
    "js/dialog.js",
    "js/dom.js",
    "js/earlier.js",
    "js/files.js",
    "js/format.js",
    "js/main.js",
    "js/motion.js",
    "js/notice.js",
    "js/outlook.js",
    "js/play/acting.js",
    "js/play/advice.js",
    "js/play/confetti.js",
    "js/play/creatures.js",
    "js/play/dice.js",
    "js/play/finish.js",
    "js/play/kept.js",
    "js/play/lobby.js",
    "js/play/memory.js",
    "js/play/options.js",
    "js/play/panel.js",
    "js/play/review.js",
    "js/play/save-file.js",
    "js/play/seats.js",
    "js/play/sound.js",
    "js/play/table.js",
    "js/play/tap-guard.js",
    "js/play/tokens.js",
    "js/play/voice.js",
    "js/share/link.js",
    "js/share/packing.js",
    "js/share/receiving.js",
    "js/share/sending.js",
    "js/slow.js",
    "js/storage.js",
    "js/stored-list.js",
];

pub(super) fn routes() -> Router {
    let shared = [("css/picture.css", picture::STYLE), ("css/picture-dark.css", picture::DARK_STYLE)];
    PAGE_FILES.iter().copied().chain(shared).fold(Router::new(), |router, (name, text)| {
        let path = format!("/{}", name.trim_end_matches("index.html"));
        router.route(&path, get(async move || ([(header::CONTENT_TYPE, media_type(name))], text)))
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
