//! What a prompt offers to be typed, found by its punctuation. A few common words only decide what is tried first.

use dicerace_core::rules::Game;
use rustc_hash::FxHashSet;

use crate::positions::dice_thrown;
use crate::reading::{LineItem, is_art, items, numbers_in, words_in};

pub(super) const NAMES: [&str; 8] = ["Ann", "Bob", "Cyd", "Dee", "Eli", "Fay", "Gus", "Hal"];
const BRACKETS: [(char, char); 9] =
    [('\'', '\''), ('"', '"'), ('`', '`'), ('[', ']'), ('(', ')'), ('<', '>'), ('{', '}'), ('“', '”'), ('«', '»')];
/// Only the last lines before a prompt are searched, and no more than this many of each kind of offer are tried.
const LINES_SEARCHED: usize = 24;
const MAX_OF_A_KIND: usize = 8;
const LONGEST_OFFER: usize = 24;
/// A prompt names the mover within so many words of its end.
const WORDS_BACK: usize = 6;
/// How prompts in a few languages ask for the number of players, for a name, and for Enter alone.
const ASKS_COUNT: &str =
    "how many|number of|no of|count|viele|anzahl|combien|nombre de joueurs|cuántos|cuantos|quantos|hoeveel";
/// A count of these is not the number of players, and one of them is enough.
const ASKS_GAMES: &str = "games|matches|races";
const ASKS_NAME: &str = "name|names|nickname|who|nom|nombre|nome|naam";
const ASKS_ENTER: &str = "press enter|hit enter|enter to|enter for|enter key|return|any key|intro|entrée|eingabetaste";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Answer {
    Text(String),
    /// This text and then a player's name, each player's in turn.
    WithName(String),
    /// This text and then one of the last words printed, as where a prompt names the mover. The very last is 1.
    WithWord(String, usize),
    /// A name that has not been typed yet.
    NewName,
    /// A throw of our choosing: its total, all its dice, or one of them.
    Throw,
    Dice,
    Die,
}

impl Answer {
    pub const ENTER: Self = Self::Text(String::new());

    /// From the way in which `--key` writes it.
    pub fn of_key(key: &str) -> Self {
        let with_word = || {
            let (command, place) = key.strip_suffix('}')?.rsplit_once("{word")?;
            Some(Self::WithWord(command.to_owned(), place.parse().ok().filter(|&place| place > 0)?))
        };
        match (key, key.strip_suffix("{name}")) {
            ("{move}", _) => Self::Throw,
            ("{dice}", _) => Self::Dice,
            ("{die}", _) => Self::Die,
            (_, Some(command)) => Self::WithName(command.to_owned()),
            _ => with_word().unwrap_or_else(|| Self::Text(key.to_owned())),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_number(&self) -> bool {
        self.text().is_some_and(|text| text.parse::<i64>().is_ok())
    }

    pub fn is_dice(&self) -> bool {
        matches!(self, Self::Throw | Self::Dice | Self::Die)
    }
}

/// The last lines that are not part of a drawing, the last first.
fn searched<'l>(lines: &[&'l str]) -> Vec<&'l str> {
    lines.iter().rev().copied().filter(|line| !is_art(line)).take(LINES_SEARCHED).collect()
}

/// The first few different texts that `find` finds in these lines.
fn found(lines: &[&str], find: &dyn Fn(&str) -> Vec<String>) -> std::vec::IntoIter<String> {
    let mut found: Vec<String> = Vec::new();
    for text in lines.iter().flat_map(|line| find(line)) {
        if !found.contains(&text) && found.len() < MAX_OF_A_KIND && text.len() <= LONGEST_OFFER {
            found.push(text);
        }
    }
    found.into_iter()
}

/// The answers that `lines` mark as such, with a placeholder, quotes, brackets or a slash.
pub(super) fn marked_offers(lines: &[&str]) -> Vec<Answer> {
    // A command that is spelt out with one of our names will have another's next time.
    let with_name = |text: &str| {
        let (command, name) = text.rsplit_once(' ').filter(|(_, name)| NAMES.contains(name))?;
        let place = (1..=2 * WORDS_BACK).find(|&place| word_back(lines, place) == Some(name))?;
        Some(Answer::WithWord(format!("{command} "), place))
    };
    let lines = searched(lines);
    let texts = found(&lines, &bracketed).chain(found(&lines, &slashed));
    let texts = texts.map(|text| with_name(&text).unwrap_or(Answer::Text(text)));
    found(&lines, &commands).map(Answer::WithName).chain(texts).collect()
}

/// The answers to try at the end of `lines`, the likeliest first. `key` is what the user says a turn takes.
pub(super) fn offers(game: &Game, key: Option<Answer>, lines: &[&str]) -> Vec<Answer> {
    let (last, before) = lines.split_last().unwrap_or((&"", &[]));
    let words = format!(" {} ", words_in(last).collect::<Vec<_>>().join(" "));
    let asks = |phrases: &str| phrases.split('|').any(|phrase| words.contains(&format!(" {phrase} ")));
    let count = if asks(ASKS_GAMES) && !asks("players") { 1 } else { game.players() };
    let (count, mut offered) = (Answer::Text(count.to_string()), marked_offers(&[last]));
    let menu =
        before.iter().rev().take_while(|line| is_menu_entry(line)).chain(Some(last).filter(|line| is_menu_entry(line)));
    let mut entries: Vec<&str> =
        menu.filter_map(|line| line.split(|mark: char| !mark.is_alphanumeric()).find(|key| !key.is_empty())).collect();
    entries.sort_by_key(|&key| (key == "0", key));
    offered.extend(entries.into_iter().map(|key| Answer::Text(key.to_owned())));

    let pairs = [["y", "n"], ["yes", "no"]].into_iter().filter(|pair| pair.iter().all(|word| asks(word)));
    offered.extend(pairs.flatten().map(|word| Answer::Text(word.to_owned())));
    // Any other answer than the one that is asked for may cost a player their turn.
    let is_question =
        offered.iter().any(|offer| matches!(offer, Answer::Text(text) if ["n", "no"].contains(&&*text.to_lowercase())));
    let asked = [(ASKS_COUNT, count.clone()), (ASKS_NAME, Answer::NewName)];
    let asked = asked.into_iter().filter(|(phrases, _)| asks(phrases) && !is_question);
    let asked: Vec<Answer> =
        asked.map(|(_, answer)| answer).chain(key).chain(asks(ASKS_ENTER).then_some(Answer::ENTER)).collect();
    let (marked, lines) = (marked_offers(lines), searched(lines));
    let each = |find: &dyn Fn(&str) -> Vec<String>| found(&lines, find);
    let spelt = |line: &str, is_meant: fn(&LineItem, &str) -> bool| {
        let items = items(line).into_iter().filter(|(item, span)| is_meant(item, &line[span.clone()]));
        items.map(|(_, span)| line[span].to_owned()).collect()
    };
    let is_word =
        |item: &LineItem, text: &str| matches!(item, LineItem::Word(_)) && text.chars().all(char::is_alphabetic);
    let mut numbers: Vec<String> =
        each(&|line| spelt(line, |item, _| matches!(item, LineItem::Number(0..=9)))).collect();
    // A menu puts the game before the way out, and 0 is more often the way out.
    numbers.sort_by_key(|number| (number == "0", number.clone()));
    let is_marked = |item: &LineItem, text: &str| {
        matches!(item, LineItem::Word(_)) && (text.len() == 1 || text.chars().all(char::is_uppercase))
    };
    let actions = game.actions().iter().map(|action| action.name().to_owned());
    let initials = game.actions().iter().map(|action| action.name().chars().take(1).collect());
    let dice =
        if dice_thrown(game, None).0 > 1 { &[Answer::Throw, Answer::Dice, Answer::Die][..] } else { &[Answer::Throw] };
    let names = &NAMES[..game.players().min(NAMES.len())];
    let with_words = |command: String| (1..=WORDS_BACK).map(move |place| Answer::WithWord(command.clone(), place));
    let all = asked
        .into_iter()
        .chain(offered)
        .chain([Answer::ENTER])
        .chain(marked)
        .chain(lines.first().and_then(|prompt| suggested_size(game, prompt)))
        .chain([count, Answer::NewName])
        .chain(numbers.into_iter().chain(each(&|line| spelt(line, is_marked))).map(Answer::Text))
        .chain(actions.chain(initials).chain(["y", "1", "2"].map(str::to_owned)).map(Answer::Text))
        .chain(dice.iter().cloned())
        .chain(each(&commands).take(2).flat_map(with_words))
        .chain([names.join(", "), names.join(" "), " ".to_owned()].map(Answer::Text))
        .chain(each(&|line| spelt(line, is_word)).flat_map(|word| [word.to_lowercase(), word]).map(Answer::Text));
    let mut seen = FxHashSet::default();
    all.filter(|answer| seen.insert(answer.clone())).collect()
}

/// The only number in a prompt, if the rules have it too: as the goal, the width of a square board, or a die's sides.
fn suggested_size(game: &Game, prompt: &str) -> Option<Answer> {
    let [size] = numbers_in(prompt).collect::<Vec<i64>>()[..] else { return None };
    let mut sides = game.actions().iter().filter_map(|action| action.dice.single_dice()).flat_map(|(sides, _)| sides);
    let is_size =
        [size, size.saturating_mul(size)].contains(&game.board().goal().number()) || sides.any(|own| own == size);
    is_size.then(|| Answer::Text(size.to_string()))
}

/// The words that may end a list of names: a blank line, or the last word of what the prompt has in quotes or brackets.
pub(super) fn list_endings(lines: &[&str]) -> Vec<String> {
    let last_word = |inside: &str| Some(bare(inside.split_whitespace().next_back()?).to_owned());
    let last_words = |line: &str| enclosed(line).filter_map(last_word).collect();
    [String::new()].into_iter().chain(found(&searched(lines), &last_words).take(2)).collect()
}

/// The word of [`Answer::WithWord`], as it was printed.
pub(super) fn word_back<'l>(lines: &[&'l str], place: usize) -> Option<&'l str> {
    let words = |line: &&'l str| {
        let (line, words) =
            (*line, items(line).into_iter().rev().filter(|(item, _)| matches!(item, LineItem::Word(_))));
        words.map(move |(_, span)| &line[span])
    };
    lines.iter().rev().flat_map(words).nth(place - 1)
}

/// Whether a line asks something, or for a key of its own.
pub(super) fn is_question(line: &str) -> bool {
    let words: Vec<String> = words_in(line).collect();
    let has_word = |word: &str| words.iter().any(|own| own == word);
    let ends_open =
        line.trim_end().ends_with([':', '>']) && !has_word("enter") && !has_word("key") && !has_word("return");
    line.contains(['?', '？']) || ends_open || marked_offers(&[line]).len() > 1 || has_word("y") || has_word("yes")
}

/// Whether a line is like `2) Quit` or `[r] Roll`: one digit or letter, a mark, and no other number.
pub(super) fn is_menu_entry(line: &str) -> bool {
    let mut rest = line.trim_start_matches(['[', '(']).chars();
    let is_keyed = rest.next().is_some_and(char::is_alphanumeric)
        && rest.as_str().trim_start().starts_with([')', ']', '.', ':', '-', '=']);
    is_keyed && !rest.as_str().contains(|mark: char| mark.is_ascii_digit())
}

/// The texts in quotes or brackets.
fn enclosed(line: &str) -> impl Iterator<Item = &str> {
    let inside = |(place, mark): (usize, char)| {
        let (_, close) = BRACKETS.into_iter().find(|(open, _)| *open == mark)?;
        // An apostrophe opens nothing.
        let opens = mark != '\'' || !line[..place].ends_with(char::is_alphanumeric);
        line[place + mark.len_utf8()..].split_once(close).filter(|_| opens).map(|(inside, _)| inside)
    };
    line.char_indices().filter_map(inside)
}

/// The short ones of those, each of `y/n` apart.
fn bracketed(line: &str) -> Vec<String> {
    let choices = enclosed(line).flat_map(|inside| inside.split(['/', '|', ',']));
    let is_choice = |text: &&str| text.starts_with(char::is_alphabetic) && text.split(' ').count() <= 2;
    choices.map(str::trim).filter(is_choice).map(str::to_owned).collect()
}

/// Whether a word is like `/roll` or `:roll`.
fn is_slashed(word: &str) -> bool {
    word.strip_prefix(['/', ':', '!']).is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

/// A word without the punctuation around it, but with the slash of a command.
fn bare(word: &str) -> &str {
    let is_mark = |mark: char| !mark.is_alphanumeric();
    word.trim_end_matches(is_mark).trim_start_matches(|mark| is_mark(mark) && !is_slashed(word))
}

fn slashed(line: &str) -> Vec<String> {
    line.split_whitespace().filter(|word| is_slashed(word)).map(|word| bare(word).to_owned()).collect()
}

/// The `move ` of `move <name>`, and the `add player ` of `add player NAME`.
fn commands(line: &str) -> Vec<String> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_placeholder = |word: &str| {
        let is_capitals = bare(word).chars().count() > 2 && bare(word).chars().all(char::is_uppercase);
        (word.starts_with(['<', '[', '{']) && bare(word).chars().count() > 2) || is_capitals
    };
    let is_command = |word: &&&str| {
        word.ends_with(char::is_lowercase)
            && bare(word).chars().skip(usize::from(is_slashed(word))).all(char::is_lowercase)
    };
    let mut commands = Vec::new();
    for place in (1..words.len()).filter(|&place| is_placeholder(words[place])) {
        let mut command = String::new();
        for word in words[..place].iter().rev().take(2).take_while(is_command) {
            command = format!("{} {command}", bare(word));
            commands.push(command.clone());
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_commands_are_found_by_their_punctuation() {
        assert_eq!(bracketed("Ann's go: (w)erfen, [j/n] or 'lancer' (1-6)"), ["w", "j", "n", "lancer"]);
        assert_eq!(marked_offers(&["Say 'go Bob' to move"]), [Answer::of_key("go {word3}")]);
        assert_eq!(commands("Use: add player <name>, 'move NAME' or stop"), ["player ", "add player ", "move "]);
        assert_eq!(
            (slashed("/add NAME, :go or y/n"), commands("/add NAME")),
            (vec!["/add".into(), ":go".into()], vec!["/add ".into()])
        );
    }
}
