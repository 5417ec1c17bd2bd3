//! `games`, `show` and `schema`, and what is said when no command is given.

use std::fs;
use std::sync::Arc;

use dicerace_core::play::{Race, Setup};
use dicerace_core::rules::text::is_unprintable;
use dicerace_core::rules::{Game, Introduction, Source, introduction};
use dicerace_shell::args::{DEFAULT_GAME, GameArgs, pace};
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::Format;
use dicerace_shell::output::{OutputArgs, WIDTH, print, print_json, write_or_print};
use dicerace_shell::progress::Progress;
use dicerace_studio::design::duration::{Pace, PlayingTime};
use dicerace_studio::design::edit;
use dicerace_studio::render;
use dicerace_studio::render::lines::wrap;
use dicerace_studio::render::picture::Sheet;
use dicerace_studio::render::words::rules_in_words;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

#[derive(Debug, clap::Args)]
pub(super) struct GamesArgs {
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
    /// The seconds that a turn takes, for the printed board's "How long will it take?" [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "svg", value_parser = pace)]
    pace: Option<Pace>,
    /// Print the file and its rules in words as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    to: OutputArgs,
}

/// Each one, with its id.
fn built_ins() -> impl Iterator<Item = (&'static str, Introduction)> {
    Game::built_in_names().filter_map(|id| Some((id, introduction(&Source::built_in(id)?)?)))
}

fn listing() -> String {
    let column = Game::built_in_names().map(UnicodeWidthStr::width).max().unwrap_or(0) + 2;
    let entry = |(id, Introduction { name, about, .. })| {
        format!("{id:column$}{}\n", wrap(&format!("{name}. {about}"), WIDTH, column))
    };
    built_ins().map(entry).collect()
}

pub(super) fn list(args: &GamesArgs) -> Result<Verdict, Failure> {
    if !args.json {
        return print(&listing());
    }
    let games = built_ins()
        .map(|(id, game)| json!({ "id": id, "name": game.name, "about": game.about, "players": game.players }));
    print_json(&json!({ "games": Vec::from_iter(games) }))
}

pub(super) fn welcome() -> Result<Verdict, Failure> {
    let starts = [
        (format!("play {DEFAULT_GAME}"), "play here; any game above will do"),
        ("serve".to_owned(), "play and design in a browser"),
        ("invent --minutes 10 -o mine.toml".to_owned(), "begin a board of your own"),
        ("--help".to_owned(), "see every command"),
    ];
    let starts: String =
        starts.iter().map(|(command, purpose)| format!("  dicerace {command:34}{purpose}\n")).collect();
    print(&format!("{}\nTo start:\n{starts}", listing()))
}

pub(super) fn show(args: &ShowArgs) -> Result<Verdict, Failure> {
    let game = Arc::new(args.game.load()?);
    let (format, text) = if args.svg {
        let duration = PlayingTime::of(&Race::new(Arc::clone(&game), &Setup::new())?, &Progress::new())?;
        (Format::Svg, Sheet::new(&game, duration, args.pace.unwrap_or_default()).file())
    } else if args.json {
        let (words, text) = (rules_in_words(&game), rules_file(&game));
        let description = json!({ "name": game.name(), "about": game.about(), "words": words, "text": text });
        (Format::Json, format!("{description}\n"))
    } else {
        (Format::Rules, rules_file(&game))
    };
    // Replacing a rules file needs --force, but a script that is run twice should not fail for that.
    let is_written = args.to.output.as_ref().is_some_and(|path| {
        fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == text.len() as u64)
            && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
    });
    if is_written { Ok(Verdict::Done) } else { write_or_print(args.to.file(format, args.game.input())?, &text) }
}

pub(super) fn schema(to: &OutputArgs) -> Result<Verdict, Failure> {
    write_or_print(to.file(Format::Json, None)?, &format!("{:#}\n", render::schema::schema()))
}

fn rules_file(game: &Game) -> String {
    escape_controls(&edit::with_settings(game))
}

/// A rules file that is safe to print.
pub(super) fn escape_controls(text: &str) -> String {
    // TOML allows a few control characters unescaped; as escapes they mean the same and stay harmless.
    let escaped = |character: char| match character {
        '\n' | '\t' => character.to_string(),
        _ if is_unprintable(character) => format!("\\u{:04X}", u32::from(character)),
        _ => character.to_string(),
    };
    text.chars().map(escaped).collect()
}
