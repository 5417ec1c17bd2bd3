//! Learning a program's dialogue from its numbers, with no knowledge of any language.
//!
//! A guess says which blanks give the throws, and how many play. The games are replayed by the rules on that guess, and
//! the blanks that follow the replay are the squares. A wrong guess has none, so the search climbs to the guess that
//! explains the most. Where no throws are printed, the guess is at the blanks that give the new square instead.

mod corpus;
mod known_moves;
mod parts;
mod replay;
mod search;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::Game;

use self::corpus::{Corpus, MOST_LINES};
use self::replay::Fit;
use self::search::{best_of_any_count, best_with_names, is_die, unexplained_die, without_impostors};
use super::blanks::Lexicon;
use super::dialogue::{Dialogue, Role, as_pattern, labels_in};
use super::view::{View, drawn_mark};
use crate::recording::Recording;

pub(crate) struct Learned {
    pub dialogue: Dialogue,
    pub miscount: Option<Miscount>,
}

/// A sign that the players have been miscounted, in a reading that does not have the game's number of them.
#[derive(Clone)]
pub(crate) struct Miscount {
    pub line: String,
    /// Whether it has a throw that nothing explains. If not, it only lacks the throws that would settle the matter.
    pub has_stray_throw: bool,
}

/// The reading that fits these recordings far beyond chance, if there is one.
pub(crate) fn learn(game: &Game, recordings: &[&Recording], view: View) -> Option<Learned> {
    if view == View::Plain {
        return learn_as_seen(game, recordings, view);
    }
    let within_limit = |lines: &mut usize, recording: &&Recording| {
        (std::mem::replace(lines, *lines + recording.entries.len()) < MOST_LINES).then(|| view.of(recording))
    };
    let seen: Vec<Recording> = recordings.iter().scan(0, within_limit).collect();
    let differs = seen.iter().zip(recordings).any(|(seen, recording)| seen != *recording);
    differs.then(|| learn_as_seen(game, &seen.iter().collect::<Vec<_>>(), view))?
}

fn learn_as_seen(game: &Game, recordings: &[&Recording], view: View) -> Option<Learned> {
    let mut corpus = Corpus::new(recordings, Lexicon::default());
    let mut labels = corpus.labels();
    labels.extend(corpus.slots.iter().filter_map(|slot| drawn_mark(slot.example)).flat_map(labels_in));
    if !labels.is_empty() {
        corpus = Corpus::new(recordings, Lexicon { labels, names: Vec::new() });
    }
    let mut best = best_of_any_count(game, &corpus)?;
    if let Some((names, naming_line)) = words::names(&corpus, &best.moves).filter(|_| best.guess.seats > 1) {
        let named = Corpus::new(recordings, Lexicon { names, ..corpus.lexicon.clone() });
        if let Some(again) = best_with_names(game, &named, &best, naming_line) {
            (corpus, best) = (named, again);
        }
    }
    let best = without_impostors(game, &corpus, best);
    let endings = words::endings(&corpus, &best.moves);
    let dialogue =
        Dialogue::new(patterns(game, &corpus, &best), &corpus.lexicon.names, best.guess.seats, endings, view).ok()?;
    let (role, seats) = (best.guess.role, best.guess.seats);
    let stray_throw = unexplained_die(game, &corpus, &best).filter(|_| seats < game.players());
    let unsettled = best.guess.slots.first().filter(|_| role.infers_throws() && seats != game.players());
    let line = stray_throw.or(unsettled.map(|&slot| corpus.slots[slot].example));
    let miscount = line.map(|line| Miscount { line: line.to_owned(), has_stray_throw: stray_throw.is_some() });
    Some(Learned { dialogue, miscount })
}

/// A few of the program's own lines, with placeholders, that between them hold every blank with a role.
fn patterns(game: &Game, corpus: &Corpus<'_>, fit: &Fit) -> Vec<String> {
    let size_role = |slot| fit.size_role(slot).filter(|_| fit.guess.role == Role::New && is_die(game, corpus, slot));
    let role_of = |slot: usize| fit.role(slot).or_else(|| size_role(slot));
    let role = |(id, slot): (usize, &'_ corpus::Slot<'_>)| Some((slot.key.clone(), role_of(id)?));
    let roles: BTreeMap<String, Role> = corpus.slots.iter().enumerate().filter_map(role).collect();
    let mut slots: Vec<usize> = (0..corpus.slots.len()).filter(|&slot| role_of(slot).is_some()).collect();
    slots.sort_by_key(|&slot| std::cmp::Reverse(corpus.slots[slot].key.len()));
    let (mut shown, mut lines) = (BTreeSet::new(), BTreeMap::new());
    for slot in slots {
        let line = corpus.slots[slot].example;
        if !shown.contains(&corpus.slots[slot].key) {
            shown.extend(corpus.lexicon.blanks(line).into_iter().map(|blank| blank.key));
            lines.insert(slot, as_pattern(&corpus.lexicon, line, |key| roles.get(key).copied()));
        }
    }
    lines.into_values().collect()
}
