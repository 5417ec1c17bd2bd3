//! `show --svg`, `analyze --report` and `serve`, without a browser.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod designing;
mod editing;
mod interface;
mod mechanics;
mod odds;
mod outlook;
mod pictures;
mod playing;
mod released;
mod report;
mod safety;
mod server;
mod tokens;

/// Markup that must stay text wherever a name or a line of wording goes.
const MARKUP: &str = "<script>alert('&')</script>\"><img src=x>";

/// A game that has [`MARKUP`] in every place that takes text.
fn marked_up_rules() -> String {
    format!(
        "name = '''{MARKUP}'''\nabout = '''{MARKUP}'''\n[board]\ngoal = 12\n\
         [[actions]]\nname = '''{MARKUP}'''\nmove = 'd6'\n[[actions]]\nname = '<b>'\nmove = 1\n\
         [[rules]]\nname = '''{MARKUP}'''\njumps = {{ 3 = 9 }}\nabout = '''{MARKUP}'''\nsays = '''{MARKUP}'''\n\
         [[rules]]\nname = '<i>'\non = [3]\n"
    )
}

#[track_caller]
fn assert_markup_is_text(document: &str) {
    assert!(document.contains("&#60;script&#62;"), "the name is missing");
    for tag in ["<script", "<img", "<b>", "<i>"] {
        assert!(!document.contains(tag), "{tag} got through");
    }
}
