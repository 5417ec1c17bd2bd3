//! Whom a program names as the winner, where the known throws make that certain.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::Next;

use super::findings::Proofs;
use super::theory::{Followed, Prediction, TheoryStep};
use super::trace::RunTrace;
use crate::evidence::Evidence;
use crate::reading::{LineItem, is_art, items, numbers_in, with_lines};
use crate::topic::Topic;

const WINS: &str = "win wins won winner winning champion victory victorious congratulations congrats gana ganador ganado \
                    gagne gagné gagnant gewinnt gewonnen sieger wint winnaar vince vinto vincitore venceu vencedor ganhou";
/// With one of these, a line may be about the loser.
const LOSES: &str = "lose loses lost loser losing not no t never nearly almost opponent rival other sorry against over next \
                     better but perde pierde perd perdu verliert verloren";
/// A name comes with at least this share of its player's moves, and at most the rest of that with anybody else's.
const USUAL: f64 = 0.8;
const MIN_MOVES: usize = 4;

/// Enters a fault if some seat's wins are always given to another. False if no winner's name could be checked.
pub(super) fn judge_winners(evidence: &mut Evidence<'_>, proofs: &Proofs<'_>, traces: &[RunTrace]) -> bool {
    // By the winning seat: for each game, the fault in it if it has one.
    let mut games: BTreeMap<usize, Vec<Option<(usize, String)>>> = BTreeMap::new();
    for trace in traces.iter().filter(|trace| trace.planned > 0) {
        let Followed { prediction, steps, first_game } = proofs.theory.follow(trace);
        let (later, steps) = (steps.get(first_game), &steps[..first_game]);
        let wins: Vec<&TheoryStep> =
            steps.iter().filter(|step| step.outcome.next == Next::WON && step.effect.is_none()).collect();
        let (Prediction::Right, [win], Some(names)) = (prediction, &wins[..], names(trace, steps, proofs.theory.seats))
        else {
            continue;
        };
        let entries = trace.entries(win.ticks.start..later.map_or(trace.ticks.len(), |later| later.ticks.start));
        let named = |line: &str| {
            let terms = terms(line);
            let has = |words: &str| words.split_whitespace().any(|word| terms.contains(word));
            let mut seats = (0..names.len()).filter(|&seat| !names[seat].is_disjoint(&terms));
            seats.next().filter(|_| seats.next().is_none() && has(WINS) && !has(LOSES))
        };
        let lines: Vec<(usize, &str)> =
            trace.recording.printed(entries).filter_map(|line| Some((named(line)?, line))).collect();
        let Some(&(other, line)) = lines.first() else { continue };
        let fault = lines.iter().all(|(seat, _)| *seat != win.seat.index()).then(|| {
            let (winner, named) = (win.seat.number(), other + 1);
            let text = format!("player {winner} reached the goal; the program named player {named} as the winner");
            (steps.len(), with_lines(&text, &[line]) + &proofs.replay_line(steps))
        });
        games.entry(win.seat.index()).or_default().push(fault);
    }
    for (moves, text) in
        games.values().filter(|games| games.len() > 1 && games.iter().all(Option::is_some)).flatten().flatten()
    {
        evidence.fault(Topic::Winning, "winner", (*moves as u64, 0), || text.clone());
        evidence.include(Topic::Winning).both += 1;
    }
    !games.is_empty()
}

/// For each seat, what it alone is called: in the lines that tell its moves, or else in the last before each.
fn names(trace: &RunTrace, steps: &[TheoryStep], seats: usize) -> Option<Vec<BTreeSet<String>>> {
    let told = |place: usize| {
        let (step, next) = (&steps[place], steps.get(place + 1).map_or(trace.ticks.len(), |next| next.ticks.start));
        let own = [step.to.number(), step.moved.throw().total()];
        let tells =
            |line: &&str| !is_art(line) && numbers_in(&without_labels(line)).any(|number| own.contains(&number));
        let lines = trace.recording.printed(trace.entries(step.ticks.start..next));
        lines.filter(tells).flat_map(terms).collect::<BTreeSet<String>>()
    };
    let lines_before = |place: usize| trace.recording.printed(0..trace.entries(steps[place].ticks.clone()).start).rev();
    let before = |place: usize| lines_before(place).next().map(terms).unwrap_or_default();
    let by = |terms_of: &dyn Fn(usize) -> BTreeSet<String>, usual: f64| -> Option<Vec<BTreeSet<String>>> {
        let all: Vec<BTreeSet<String>> = (0..steps.len() - 1).map(terms_of).collect();
        let share = |term: &String, is_meant: &dyn Fn(usize) -> bool| {
            let moves = || (0..all.len()).filter(|&place| is_meant(steps[place].seat.index()));
            (moves().count() >= MIN_MOVES)
                .then(|| moves().filter(|&place| all[place].contains(term)).count() as f64 / moves().count() as f64)
        };
        let terms: BTreeSet<&String> = all.iter().flatten().collect();
        let own = |seat: usize| {
            let is_name = |term: &&&String| {
                share(term, &|own| own == seat) >= Some(usual)
                    && share(term, &|own| own != seat).is_some_and(|share| share <= 1.0 - usual)
            };
            Some(terms.iter().filter(is_name).map(|term| term.to_string()).collect::<BTreeSet<String>>())
                .filter(|names| !names.is_empty())
        };
        (0..seats).map(own).collect()
    };
    // The line that opens a turn may give the square that the rival has just reached. It shows itself before the first move.
    let is_own = |names: &Vec<BTreeSet<String>>| {
        let named = |line| Vec::from_iter((0..seats).filter(|&seat| !names[seat].is_disjoint(&terms(line))));
        let mut scores = lines_before(0).filter(|line| numbers_in(&without_labels(line)).next().is_some()).map(named);
        // A list of all the players' squares opens nobody's turn.
        let [last, earlier] = [(); 2].map(|()| scores.find(|named| !named.is_empty()));
        last.is_none_or(|last| last.contains(&steps[0].seat.index()) || earlier.is_some_and(|earlier| earlier != last))
    };
    by(&told, USUAL).filter(is_own).or_else(|| by(&before, 1.0))
}

/// The words of a line, and its labels such as `player 2`.
fn terms(line: &str) -> BTreeSet<String> {
    let items = items(line);
    let term = |(place, (item, _)): (usize, &(LineItem, _))| match (item, items.get(place + 1)) {
        (LineItem::Word(word), Some((LineItem::Number(number @ 0..=6), _))) if is_label(word) => {
            Some(format!("{word} {number}"))
        }
        (LineItem::Word(word), _) => Some(word.clone()),
        _ => None,
    };
    items.iter().enumerate().filter_map(term).collect()
}

fn is_label(word: &str) -> bool {
    ["p", "player", "spieler", "jugador", "joueur", "speler", "giocatore", "jogador", "team", "user"].contains(&word)
}

fn without_labels(line: &str) -> String {
    let items = items(line);
    let is_labelled = |place: usize| place > 0 && matches!(&items[place - 1].0, LineItem::Word(word) if is_label(word));
    let kept = (0..items.len()).filter(|&place| !is_labelled(place));
    kept.map(|place| &line[items[place].1.clone()]).collect::<Vec<_>>().join(" ")
}
