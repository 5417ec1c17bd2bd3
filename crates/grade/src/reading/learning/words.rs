//! The words that follow a replay: the players' names, and those that announce the end.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::Piece;
use rustc_hash::{FxHashMap, FxHashSet};

use super::corpus::Corpus;
use super::replay::Replayed;
use crate::reading::blanks::Token;
use crate::reading::pattern::Pattern;

/// Where the mover may be named, counted from the line on which the move begins; the likeliest first.
const NAMING_LINES: [isize; 8] = [0, -1, 1, -2, 2, -3, -4, -5];
/// A game's first move counts so many times, since only there does the last mover's name differ from the next one's.
const FIRST_MOVE: usize = 10;
const MOST_NAMES: usize = 16;
const MOST_ENDINGS: usize = 6;
/// The end is announced within this many lines of the last move.
const ENDING_LINES: usize = 60;

fn words(corpus: &Corpus<'_>, line: &str) -> Vec<String> {
    let word = |(token, _)| if let Token::Word(word) = token { Some(word) } else { None };
    corpus.lexicon.tokens(line).into_iter().filter_map(word).collect()
}

/// The words that keep to one seat in each game, and the line in which they come.
pub(super) fn names(corpus: &Corpus<'_>, moves: &[Replayed]) -> Option<(Vec<String>, isize)> {
    // A move that is belied may have been another seat's, and so may all that follow it.
    let sound = |game| <[Replayed]>::split(game, |moved| moved.is_belied).next();
    let games: Vec<&[Replayed]> = moves.chunk_by(|a, b| a.game == b.game).filter_map(sound).collect();
    let found = NAMING_LINES.into_iter().rev().filter_map(|line| Some((names_in(corpus, &games, line)?, line)));
    found.max_by_key(|((_, named), _)| *named).map(|((names, _), line)| (names, line))
}

/// With the weight of the moves that they name.
fn names_in(corpus: &Corpus<'_>, games: &[&[Replayed]], offset: isize) -> Option<(Vec<String>, usize)> {
    let said = |moved: &Replayed| {
        let line = moved.lines.start.checked_add_signed(offset).and_then(|line| corpus.runs[moved.run].lines.get(line));
        (moved.seat, line.map(|line| words(corpus, line)).unwrap_or_default())
    };
    let games: Vec<Vec<(usize, Vec<String>)>> = games.iter().map(|game| game.iter().map(said).collect()).collect();
    // For each word: the moves of the seats that it keeps to, and its strays.
    let mut loyalty: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for game in &games {
        let mut seats: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (seat, words) in game {
            BTreeSet::from_iter(words).into_iter().for_each(|word| seats.entry(word).or_default().push(*seat));
        }
        for (word, seats) in seats {
            let moves = game.iter().filter(|(seat, _)| *seat == seats[0]).count();
            let own = seats.iter().filter(|&&seat| seat == seats[0]).count();
            let (kept, strayed) = loyalty.entry(word).or_default();
            (*kept, *strayed) = (*kept + own, *strayed + 4 * (seats.len() - own) + (moves - own));
        }
    }
    let is_name =
        |word: &&String| matches!(loyalty[word.as_str()], (kept, strayed) if kept >= 2 && kept >= 3 * strayed);
    let (mut names, mut named, mut all) = (Vec::new(), 0, 0);
    for game in &games {
        let found: Vec<(usize, Option<&String>)> =
            game.iter().map(|(seat, words)| (*seat, words.iter().find(is_name))).collect();
        let mut times: FxHashMap<(usize, Option<&String>), usize> = FxHashMap::default();
        found.iter().for_each(|&one| *times.entry(one).or_default() += 1);
        for (place, &(seat, name)) in found.iter().enumerate() {
            // A seat has one name. Another word may keep to it because only that player was stuck near the goal.
            let is_rival = |(&(own, other), &count): (&(usize, Option<&String>), &usize)| {
                own == seat && other.is_some() && count > times[&(seat, name)]
            };
            let name = name.filter(|_| !times.iter().any(is_rival));
            let weight = if place == 0 { FIRST_MOVE } else { 1 };
            (named, all) = (named + if name.is_some() { weight } else { 0 }, all + weight);
            names.extend(name.filter(|name| !names.contains(*name)).cloned());
        }
    }
    ((2..=MOST_NAMES).contains(&names.len()) && 4 * named >= 3 * all).then_some((names, named))
}

/// The phrases that come after true wins, and never where play goes on.
pub(super) fn endings(corpus: &Corpus<'_>, moves: &[Replayed]) -> Vec<Pattern> {
    let lines = |moved: &Replayed| {
        let Replayed { run, lines, .. } = moved;
        corpus.runs[*run].lines[lines.start..lines.end.max(lines.start + 1)].iter().copied().take(ENDING_LINES)
    };
    let goes_on = |pair: &&[Replayed]| pair[0].game == pair[1].game && !pair[1].is_belied && !pair[0].is_belied;
    let usual: FxHashSet<&str> = moves.windows(2).filter(goes_on).flat_map(|pair| lines(&pair[0])).collect();
    let mut usual: FxHashSet<String> = usual.into_iter().flat_map(|line| words(corpus, line)).collect();
    usual.extend(corpus.lexicon.names.iter().cloned());
    let phrase = |line: &str| {
        let is_new = |token: &Token| matches!(token, Token::Word(word) if word.chars().all(char::is_alphabetic) && !usual.contains(word));
        let tokens = corpus.lexicon.tokens(line);
        let run = tokens.split(|(token, _)| !is_new(token)).rev().max_by_key(|run| run.len())?;
        Some(line[run.first()?.1.start..run.last()?.1.end].to_owned())
    };
    let wins = moves.iter().filter(|moved| moved.won && !moved.is_belied);
    let wins: Vec<Vec<String>> = wins.map(|moved| lines(moved).filter_map(phrase).take(2).collect()).collect();
    let times = |phrase: &String| wins.iter().filter(|phrases| phrases.contains(phrase)).count();
    let mut phrases: Vec<&String> = wins.iter().flatten().collect::<BTreeSet<_>>().into_iter().collect();
    phrases.retain(|phrase| 8 * times(phrase) >= wins.len());
    phrases.sort_by_key(|phrase| std::cmp::Reverse(times(phrase)));
    phrases.into_iter().take(MOST_ENDINGS).filter_map(|phrase| Pattern::new(&[Piece::Text(phrase.clone())])).collect()
}
