//! Markdown in which a game's own text stays text, and the page made from it.

use dicerace_core::rules::Game;
use pulldown_cmark::html::push_html;
use pulldown_cmark::{Event, Options, Parser};

pub(super) fn escaped(text: &str) -> String {
    let (text, mut safe) = (text.trim(), String::new());
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    for (at, letter) in text.char_indices() {
        let begins_list = (at == 0 && "+-=".contains(letter)) || (at == digits && at > 0 && ".)".contains(letter));
        if begins_list || "\\`*_[]<>#|&~$".contains(letter) {
            safe.push('\\');
        }
        safe.push(if letter == '\n' { ' ' } else { letter });
    }
    safe
}

pub(super) fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {}", escaped(&item))).collect::<Vec<_>>().join("\n")
}

pub(super) fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line =
        |cells: Vec<String>| format!("| {} |", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "));
    let top = [line(headings.iter().map(|&heading| heading.to_owned()).collect()), "|---".repeat(headings.len()) + "|"];
    top.into_iter().chain(rows.into_iter().map(line)).collect::<Vec<_>>().join("\n")
}

pub(super) fn code_block(lines: &[String]) -> String {
    let backticks = lines.iter().flat_map(|line| line.split(|letter| letter != '`')).map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(backticks.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", lines.join("\n"))
}

/// The handout as a page that needs no other file.
pub fn html(game: &Game, markdown: &str) -> String {
    let (mut title, mut body) = (String::new(), String::new());
    push_html(&mut title, [Event::Text(game.name().into())].into_iter());
    push_html(&mut body, Parser::new_ext(markdown, Options::ENABLE_TABLES));
    let style = include_str!("handout.css");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<main>\n{body}</main>\n</html>\n"
    )
}
