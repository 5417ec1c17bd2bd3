//! Reading and understanding what is typed at the prompt.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use dicerace_core::play::Race;
use dicerace_core::rules::ActionId;
use dicerace_core::rules::text::same_word;

const MAX_LINE_BYTES: u64 = 4096;

/// A word of the prompt. None of them costs a turn.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Request {
    Help,
    Rules,
    Board,
    Hint,
    Save(Option<PathBuf>),
    Undo,
    Quit,
}

/// The next line without its surrounding spaces, or `None` at the end of input.
pub(super) fn read_line() -> io::Result<Option<String>> {
    let mut stdin = io::stdin().lock();
    let mut line = Vec::new();
    if stdin.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        stdin.skip_until(b'\n')?;
    }
    Ok(Some(
        String::from_utf8_lossy(&line).trim_matches(|edge: char| edge.is_whitespace() || edge == '\u{feff}').to_owned(),
    ))
}

pub(super) fn request(line: &str) -> Option<Request> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let file = rest.trim().trim_matches(['"', '\'']);
    Some(match (word.to_lowercase().as_str(), file) {
        ("help" | "?", "") => Request::Help,
        ("rules", "") => Request::Rules,
        ("board", "") => Request::Board,
        ("hint", "") => Request::Hint,
        // The second word is for a game that has an action called `undo`.
        ("undo" | "oops", "") => Request::Undo,
        ("quit" | "exit", "") => Request::Quit,
        ("save", "") => Request::Save(None),
        ("save", file) => Request::Save(Some(expand_home(file))),
        _ => return None,
    })
}

/// What can be typed and what it does: `moves` first, then the words.
pub(super) fn help(moves: &[(String, &str)], can_undo: bool) -> Vec<String> {
    let words = [
        ("rules", "read the rules"),
        ("board", "see the board"),
        ("hint", "see how good each move is, and your odds"),
        ("save FILE", "save the game, to go on with it later"),
        ("quit", "stop playing"),
    ];
    let undo = can_undo.then_some(("undo or oops", "take back the last move"));
    let entries = moves.iter().map(|(typed, effect)| (typed.as_str(), *effect)).chain(undo).chain(words);
    ["You can type:".to_owned()]
        .into_iter()
        .chain(entries.map(|(typed, effect)| format!("  {typed:18}  to {effect}")))
        .collect()
}

/// No shell sees this path, but people type it as if one did.
fn expand_home(file: &str) -> PathBuf {
    file.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| file.into(), |(rest, home)| home.join(rest))
}

/// The action on offer that a line picks by number or name, or by being empty when there is only one.
pub(super) fn action(race: &Race, line: &str) -> Option<ActionId> {
    let (game, offered) = (race.game(), Vec::from_iter(race.offered()));
    if line.is_empty() {
        return offered.first().copied().filter(|_| offered.len() == 1);
    }
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let by_number = line.parse::<usize>().ok().and_then(|number| game.action_ids().nth(number.checked_sub(1)?));
    let by_name = || game.action_ids().find(|&id| same_word(&squeezed(game.action(id).name()), &squeezed(line)));
    by_number.or_else(by_name).filter(|action| offered.contains(action))
}

/// The place of the token's move that a line picks by its number in the menu.
pub(super) fn token(race: &Race, line: &str) -> Option<usize> {
    line.parse::<usize>().ok()?.checked_sub(1).filter(|&place| place < race.token_moves().len())
}

pub(super) fn yes_or_no(line: &str) -> Option<bool> {
    match line.to_lowercase().as_str() {
        "yes" | "y" => Some(true),
        "no" | "n" => Some(false),
        _ => None,
    }
}
