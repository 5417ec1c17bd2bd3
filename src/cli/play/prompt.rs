//! What the prompt asks, and understanding what is typed there.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use dicerace_core::play::{Choice, Needs, Race};
use dicerace_core::rules::text::same_word;
use dicerace_core::rules::{ActionId, Line};
use dicerace_studio::render::dialogue::Speaker;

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

/// The lines that ask a person for what the race needs.
pub(super) fn question(race: &Race) -> Vec<String> {
    let speaker = Speaker::of_mover(race);
    match (race.needs(), race.open_move().zip(race.need())) {
        (_, Some((open, need))) => Vec::from_iter(speaker.ask(&open.moved, need)),
        (Needs::Throw(action), _) => Vec::from_iter(speaker.tell_action(Line::AskDice, action)),
        _ => speaker.prompt(),
    }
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

/// What can be typed and what it does: first what the race needs, then the words.
pub(super) fn help(race: &Race, can_undo: bool) -> Vec<String> {
    let enter = if race.only_action().is_some() { "Enter, " } else { "" };
    let typed = |id: ActionId| format!("{enter}{} or {}", id.index() + 1, race.game().action(id).name());
    let moves = match race.needs() {
        Needs::Action => race.offered().map(|id| (typed(id), "make your move")).collect(),
        Needs::Token => vec![(format!("1 to {}", race.token_moves().len()), "move that token")],
        Needs::Answer(_) => vec![("yes or no".to_owned(), "answer the question")],
        _ => vec![("7, or 3+4".to_owned(), "give the total to move, or each die as it fell")],
    };
    let words = [
        ("rules", "read the rules"),
        ("board", "see the board"),
        ("hint", "see how good each move is, and your odds"),
        ("save FILE", "save the game, to go on with it later"),
        ("quit", "stop playing"),
    ];
    let undo = can_undo.then_some(("undo or oops", "take back the last move"));
    let entries = moves.iter().map(|(typed, effect)| (typed.as_str(), *effect)).chain(undo).chain(words);
    let entries = entries.map(|(typed, effect)| format!("  {typed:18}  to {effect}"));
    ["You can type:".to_owned()].into_iter().chain(entries).collect()
}

/// No shell sees this path, but people type it as if one did.
fn expand_home(file: &str) -> PathBuf {
    file.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| file.into(), |(rest, home)| home.join(rest))
}

/// The answer, the token's move or the action that a line picks. `0` picks none, since it quits.
pub(super) fn choice(race: &Race, line: &str) -> Option<Choice> {
    let place = line.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    match (race.needs(), line.to_lowercase().as_str()) {
        (Needs::Answer(_), "yes" | "y") => Some(Choice::Answer(true)),
        (Needs::Answer(_), "no" | "n") => Some(Choice::Answer(false)),
        (Needs::Answer(_), _) | (_, "0") => None,
        (Needs::Token, _) => place.filter(|&place| place < race.token_moves().len()).map(Choice::Token),
        (_, "") => race.only_action().map(Choice::Action),
        _ => {
            let (game, squeezed) = (race.game(), |text: &str| Vec::from_iter(text.split_whitespace()).join(" "));
            let by_name =
                || game.action_ids().find(|&id| same_word(&squeezed(game.action(id).name()), &squeezed(line)));
            let action = place.and_then(|place| game.action_ids().nth(place)).or_else(by_name)?;
            race.offered().find(|&offered| offered == action).map(Choice::Action)
        }
    }
}
