//! Reading everyday English about a dice race, for games that prescribe no wording of their own.

use super::glyphs::{Word, glyphs, is_counter, words};
use super::{Kind, Said};
use crate::rules::MAX_PLAYERS;

const THROW_VERBS: &[&str] = &["rolled", "rolls", "threw", "throws", "spun", "spins", "rolling", "throwing"];
/// These announce a throw only when its number comes straight after.
const THROW_NOUNS: &[&str] = &["roll", "throw", "die", "dice"];
const BEFORE_THROW: &[&str] = &["a", "an", "the", "die", "dice", "and", "got", "gets", "number", "total", "of"];
/// A number before one of these describes the dice.
const OF_DICE: &[&str] = &["die", "dice", "sided", "d", "times"];
const BEFORE_TOTAL: &[&str] = &["for", "a", "total", "totalling", "totaling", "sum", "of", "making", "equals"];
const PLACES: &[&str] = &["position", "pos", "square", "space", "spot", "cell", "tile", "field", "location"];
const ARRIVALS: &[&str] = &["to", "at", "on", "onto", "now", "reaches", "reached", "reaching"];
const DEPARTURES: &[&str] = &["from", "was", "old", "previous", "started", "starts"];
const BACKWARD: &[&str] = &["back", "backward", "backwards"];
const FORWARD: &[&str] = &["forward", "forwards", "ahead"];
const MOTION_STEMS: &[&str] =
    &["back", "forward", "ahead", "mov", "go", "slid", "climb", "advanc", "now", "new", "land", "jump", "sen", "end"];
const WINS: &[&str] = &["wins", "won", "winner"];
const DENIALS: &[&str] = &["no", "not", "nobody", "t", "yet", "first", "if", "whoever", "need", "needs"];
/// Words that come before a throw and are not its player's name.
const NO_NAMES: &[&str] = &[
    "it", "is", "s", "was", "has", "then", "now", "next", "just", "and", "the", "you", "your", "he", "she", "they",
    "after", "by", "moves", "moved", "goes",
];

pub(super) struct Guesser {
    dice_count: usize,
    /// The players who have moved.
    names: Vec<String>,
}

fn is_one_of(word: &Word, choices: &[&str]) -> bool {
    choices.contains(&word.text.as_str())
}

fn has_one_of(words: &[Word], choices: &[&str]) -> bool {
    words.iter().any(|word| is_one_of(word, choices))
}

impl Guesser {
    pub fn new(dice_count: usize) -> Self {
        Self { dice_count, names: Vec::new() }
    }

    /// Learns the players' names.
    pub fn meet<'s>(&mut self, moves: impl Iterator<Item = &'s Said>) {
        for name in moves.filter_map(|said| said.player.as_ref()) {
            if self.names.len() < MAX_PLAYERS && !self.names.contains(name) {
                self.names.push(name.clone());
            }
        }
    }

    pub fn guess(&self, line: &str) -> Vec<Said> {
        let words = words(&glyphs(line));
        let named = self.named(&words);
        let player = named.first().filter(|_| named.len() == 1).cloned();
        let is_denied = has_one_of(&words, DENIALS);
        let you_win = words.windows(2).any(|pair| pair[0].text == "you" && pair[1].text == "win");
        let is_win = (has_one_of(&words, WINS) || you_win) && !is_denied;
        let won = is_win.then(|| Said { kind: Kind::Won, player: player.clone(), ..Said::default() });

        let told = self.throw(&words).or_else(|| {
            if is_win || is_denied || named.len() > 1 {
                return None;
            }
            let places = Places::of(&words, true);
            if has_one_of(&words, &["turn"]) && places.from.is_none() && !is_motion(&words) {
                let player = player.or_else(|| owner_of_turn(&words));
                return player.is_some().then(|| Said {
                    kind: Kind::Position,
                    player,
                    square: places.to,
                    ..Said::default()
                });
            }
            let is_jump = (player.is_some() || is_motion(&words) || is_one_of(words.first()?, PLACES))
                && places.to.or(places.by).is_some();
            is_jump.then(|| Said { kind: Kind::Jump, player, landed: places.to, by: places.by, ..Said::default() })
        });
        told.into_iter().chain(won).collect()
    }

    /// The players that a line mentions: those who are known, and any called `Player 2`.
    fn named(&self, words: &[Word]) -> Vec<String> {
        let line: String = words.iter().map(|word| format!(" {}", word.text)).chain([" ".to_owned()]).collect();
        let known = self.names.iter().filter(|name| line.contains(&format!(" {name} "))).cloned();
        let mut named: Vec<String> = known.chain(words.windows(2).filter_map(numbered_player)).collect();
        named.sort();
        named.dedup();
        named
    }

    fn throw(&self, words: &[Word]) -> Option<Said> {
        let (verb, first) = (0..words.len()).find_map(|verb| Some((verb, thrown_at(words, verb)?)))?;
        let (total, faces, next) = self.dice(words, first)?;
        let (before, after) = (Places::of(&words[..verb], true), Places::of(&words[next..], false));
        let told_first = before.to.filter(|_| before.from.is_some());
        let landed = after.to.map(|to| to.saturating_add(after.by.unwrap_or(0))).or(told_first);
        let (from, player) = (after.from.or(before.from).or(before.to), thrower(&words[..verb]));
        let earlier = after.earlier;
        Some(Said {
            kind: Kind::Move(None),
            player,
            from,
            total: Some(total),
            faces,
            landed,
            earlier,
            ..Said::default()
        })
    }

    /// The total, the single dice and the place of the next word, from `9`, `3 and 6`, `3 + 6 = 9` or `9 (3 + 6)`.
    fn dice(&self, words: &[Word], first: usize) -> Option<(i64, Vec<i64>, usize)> {
        let is_part =
            |word: &Word| word.number.is_some() || is_one_of(word, &["and", "an"]) || is_one_of(word, BEFORE_TOTAL);
        let is_by_arrow =
            |place: usize| words[place..].iter().take(2).any(|word| word.number.is_some() && word.mark == Some('>'));
        let run =
            (first..words.len()).take_while(|&place| place == first || (is_part(&words[place]) && !is_by_arrow(place)));
        let (places, numbers): (Vec<usize>, Vec<i64>) =
            run.filter_map(|place| Some((place, words[place].number?))).unzip();
        let count = self.dice_count;
        let sum = |faces: &[i64]| faces.iter().fold(0i64, |sum, face| sum.saturating_add(*face));
        if count == 1 || numbers.len() < count {
            return Some((*numbers.first()?, Vec::new(), first + 1));
        }
        let (faces, used) = match numbers.get(..=count) {
            Some(all) if sum(&all[..count]) == all[count] => (&all[..count], count),
            Some(all) if sum(&all[1..]) == all[0] => (&all[1..], count),
            _ => (&numbers[..count], count - 1),
        };
        Some((sum(faces), faces.to_vec(), places[used] + 1))
    }
}

/// The place of the number thrown, if the word at `verb` announces one.
fn thrown_at(words: &[Word], verb: usize) -> Option<usize> {
    let fillers = match &words[verb] {
        word if is_one_of(word, THROW_VERBS) => BEFORE_THROW,
        word if is_one_of(word, THROW_NOUNS) && (verb == 0 || words[verb - 1].text != "to") => {
            &["is", "was", "of", "shows"]
        }
        _ => return None,
    };
    let place = (verb + 1..words.len()).find(|&place| !is_one_of(&words[place], fillers))?;
    let describes_dice = words.get(place + 1).is_some_and(|next| is_one_of(next, OF_DICE));
    // "Roll 7: Ann rolled 4" counts the throws.
    let is_count = is_one_of(&words[verb], THROW_NOUNS) && has_one_of(&words[place..], THROW_VERBS);
    (words[place].number.is_some() && !describes_dice && !is_count).then_some(place)
}

/// The name in "Ann's turn".
fn owner_of_turn(words: &[Word]) -> Option<String> {
    let is_claim = |run: &&[Word]| run[1].text == "s" && run[2].text == "turn" && !is_one_of(&run[0], NO_NAMES);
    words.windows(3).find(is_claim).map(|run| run[0].text.clone())
}

fn numbered_player(pair: &[Word]) -> Option<String> {
    (is_one_of(&pair[0], &["player", "p", "bot"]) && pair[1].number.is_some())
        .then(|| format!("{} {}", pair[0].text, pair[1].text))
}

/// The name in the words before a throw: their last run that is not about turns or squares.
fn thrower(words: &[Word]) -> Option<String> {
    let is_name = |word: &Word| {
        let is_jargon =
            [NO_NAMES, PLACES, ARRIVALS, DEPARTURES, THROW_NOUNS].iter().any(|words| is_one_of(word, words));
        word.number.is_none() && !is_counter(word) && !is_jargon
    };
    words.windows(2).rev().find_map(numbered_player).or_else(|| {
        let last = words.iter().rposition(is_name)?;
        let number = words.get(last + 1).filter(|next| next.number.is_some() && matches!(next.mark, None | Some('#')));
        Some(number.map_or(words[last].text.clone(), |number| format!("{} {}", words[last].text, number.text)))
    })
}

fn is_motion(words: &[Word]) -> bool {
    words.iter().any(|word| MOTION_STEMS.iter().any(|stem| word.text.starts_with(stem)))
}

/// The squares that some words speak of.
#[derive(Default)]
struct Places {
    from: Option<i64>,
    /// The last square reached.
    to: Option<i64>,
    /// The one before it.
    earlier: Option<i64>,
    /// How far the token went after that.
    by: Option<i64>,
}

impl Places {
    /// Straight after a throw, "forward 4" is the throw again. It is a jump only where `is_under_way`.
    fn of(words: &[Word], is_under_way: bool) -> Self {
        let mut places = Self::default();
        for (place, word) in words.iter().enumerate() {
            let Some(number) = word.number else { continue };
            let before = &words[place.saturating_sub(3)..place];
            let before = &before[before.iter().rposition(|word| word.number.is_some()).map_or(0, |last| last + 1)..];
            let after = &words[place + 1..words.len().min(place + 3)];
            let follows = |choices| before.last().is_some_and(|word| is_one_of(word, choices));
            let leads_on = after.first().is_some_and(|next| next.number.is_some() && next.mark == Some('>'));
            let is_place = follows(PLACES)
                || follows(ARRIVALS)
                || follows(DEPARTURES)
                || word.mark == Some('>')
                || (follows(&["is"]) && has_one_of(before, PLACES));
            let is_departure = leads_on || (is_place && has_one_of(before, DEPARTURES));
            if is_departure && places.from.is_none() && places.to.is_none() {
                places.from = Some(number);
            } else if is_place && !has_one_of(before, &["of", "multiple"]) {
                (places.earlier, places.to, places.by) = (places.to, Some(number), None);
            } else if is_under_way || places.to.is_some() {
                let is_near = |choices| has_one_of(before, choices) || has_one_of(after, choices);
                let by = [(BACKWARD, -number.abs()), (FORWARD, number)].into_iter().find(|(words, _)| is_near(words));
                places.by = by.map(|(_, by)| by).or(places.by);
            }
        }
        places
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn throws_are_read_in_many_wordings() {
        for (line, player, from, landed) in [
            ("Player 2 rolled 4 and moved from 3 to 12", "player 2", Some(3), Some(12)),
            ("Turn 9: Ann rolls a 4, lands on 7, drinks a latte and is now at position 12.", "ann", None, Some(12)),
            ("P1 roll=4 3 -> 7 (latte) -> 12", "p 1", Some(3), Some(12)),
            (
                "Bob (on square 3) throws 4 and moves forward 4 spaces to square 7: latte, forward 5!",
                "bob",
                Some(3),
                Some(12),
            ),
            ("Player #0 rolled: 4. Old position: 3. New position: 12", "player 0", Some(3), Some(12)),
            ("Ann rolled the die and got a 4", "ann", None, None),
        ] {
            let said = &Guesser::new(1).guess(line)[0];
            assert_eq!(
                (said.player.as_deref(), said.total, said.from, said.landed),
                (Some(player), Some(4), from, landed),
                "{line}"
            );
        }
    }

    #[test]
    fn single_dice_are_added_up() {
        for line in [
            "Ann rolled 3 and 6",
            "Ann rolled 3 + 6 = 9",
            "Ann rolled 9 (3+6)",
            "Ann rolls a 3 and a 6 for a total of 9",
        ] {
            let said = &Guesser::new(2).guess(&format!("{line}, to 20"))[0];
            assert_eq!((said.total, &said.faces[..], said.landed), (Some(9), &[3, 6][..], Some(20)), "{line}");
        }
    }

    #[test]
    fn instructions_and_scoreboards_say_nothing() {
        for line in [
            "The first to 35 wins",
            "Each player rolls 1 die",
            "Press 1 to roll 2 to quit",
            "Player 1 is on 4, Player 2 is on 9",
        ] {
            assert_eq!(Guesser::new(1).guess(line), [], "{line}");
        }
    }
}
