//! `games` and `show`, and what is said when no command is given.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::args::{DEFAULT_GAME, GameArgs};
use super::failure::{Failure, Verdict};
use super::output::{WIDTH, print, print_json};
use super::picture;
use crate::render::words::{rules_in_words, wrap};
use crate::rules::text::is_unprintable;
use crate::rules::{Game, edit};

#[derive(Debug, clap::Args)]
pub(super) struct ListArgs {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct ShowArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Draw the board as SVG, fit to print and play on
    #[arg(long, conflicts_with = "json")]
    svg: bool,
    /// Print the file and its rules in words as JSON
    #[arg(long)]
    json: bool,
}

fn built_ins() -> impl Iterator<Item = (&'static str, Game)> {
    Game::built_in_names().filter_map(|name| Some((name, Game::built_in(name)?)))
}

fn listing() -> String {
    let column = Game::built_in_names().map(UnicodeWidthStr::width).max().unwrap_or(0) + 2;
    let entry = |(id, game): (&str, Game)| {
        format!("{id:column$}{}\n", wrap(&format!("{}. {}", game.name(), game.about()), WIDTH, column))
    };
    built_ins().map(entry).collect()
}

pub(super) fn list(args: &ListArgs) -> Result<Verdict, Failure> {
    if !args.json {
        return print(&listing());
    }
    let entry = |(id, game): (&str, Game)| json!({ "id": id, "name": game.name(), "about": game.about(), "players": game.players() });
    print_json(&json!({ "games": built_ins().map(entry).collect::<Vec<_>>() }))
}

pub(super) fn welcome() -> Result<Verdict, Failure> {
    let starts = [
        (format!("play {DEFAULT_GAME}"), "play here; any game above will do"),
        ("serve".to_owned(), "play and design in a browser"),
        (format!("show {DEFAULT_GAME} > mine.toml"), "begin a game of your own"),
        ("--help".to_owned(), "see every command"),
    ];
    let starts: String =
        starts.iter().map(|(command, purpose)| format!("  dicerace {command:28}{purpose}\n")).collect();
    print(&format!("{}\nTo start:\n{starts}", listing()))
}

pub(super) fn show(args: &ShowArgs) -> Result<Verdict, Failure> {
    let game = args.game.load()?;
    if args.svg {
        return picture::print_board(&game);
    }
    // TOML allows a few control characters unescaped; as escapes they mean the same and stay harmless.
    let escaped = |character: char| match character {
        '\n' | '\t' => character.to_string(),
        _ if is_unprintable(character) => format!("\\u{:04X}", u32::from(character)),
        _ => character.to_string(),
    };
    let text: String = edit::with_settings(&game).chars().map(escaped).collect();
    if args.json {
        return print_json(
            &json!({ "name": game.name(), "about": game.about(), "words": rules_in_words(&game), "text": text }),
        );
    }
    print(&text)
}
