//! Trying one guess at which blanks tell the moves: the games are replayed by the rules, and every other blank gets the
//! role in which it follows the replay best.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use dicerace_core::rules::{Game, Move, Position, Seat};
use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Item, Run};
use super::known_moves::{KnownMoves, touches};
use super::parts::{Part, parts};
use crate::coverage::may_end_on;
use crate::positions::{self, Thrown, fixed_total};
use crate::reading::dialogue::{LISTED_SEATS, Role};

/// Roles are first chosen on a few moves of each run, before a fault is likely to have spoilt the replay, and then on
/// more, where the replay can go by the squares found so far.
const FIRST_MOVES: usize = 3;
const OPENING_MOVES: usize = 8;
/// The next move's die comes within this many blanks of the last.
const NEAR_BLANKS: usize = 8;
/// What a blank that is wrong costs, and what choosing a role does, where a blank that is right earns 1.
const MISS: f64 = 2.0;
const CHOICE: f64 = 1.5;
/// What each blank that tells a move earns, so that of two guesses that fit, the one that explains more wins.
const TELLING: f64 = 0.05;

/// What is tried for each blank; the earlier wins a tie. `None` is the size of the last throw, and then of the next.
const TRIED: [Option<Role>; 12 + LISTED_SEATS] = [
    None,
    None,
    Some(Role::To),
    Some(Role::Landed),
    Some(Role::From),
    Some(Role::At),
    Some(Role::Next),
    Some(Role::Square),
    Some(Role::Left),
    Some(Role::AtLeft),
    Some(Role::Player),
    Some(Role::Mover),
    Some(Role::Seat(0)),
    Some(Role::Seat(1)),
    Some(Role::Seat(2)),
    Some(Role::Seat(3)),
    Some(Role::Seat(4)),
    Some(Role::Seat(5)),
];

#[derive(Clone, Debug)]
pub(super) struct Guess {
    /// The role of the slots that begin a move.
    pub role: Role,
    pub slots: Vec<usize>,
    pub seats: usize,
    /// The line that names the mover, counted from the one where the move begins.
    pub naming_line: isize,
    /// The slots that are to have no role.
    pub ignored: Vec<usize>,
}

/// How much of a corpus is replayed.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub runs: usize,
    /// Of each run. A limit in moves would let a guess that overlooks a player read further.
    pub items: usize,
}

/// A move as it was replayed.
pub(super) struct Replayed {
    pub run: usize,
    /// Counted over all runs.
    pub game: usize,
    pub seat: usize,
    /// From the line where it begins to that where the next does.
    pub lines: Range<usize>,
    /// The throw, if dice made it and it can be told. At an end of the board, many go nowhere.
    pub total: Option<i64>,
    pub won: bool,
    is_refused: bool,
    /// Whether no rule has a part in it.
    pub is_plain: bool,
    /// Whether a square was told as the replay has it, and whether one was told otherwise.
    pub is_borne_out: bool,
    pub is_belied: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    hits: [u32; TRIED.len()],
    misses: [u32; TRIED.len()],
}

pub(super) struct Fit {
    pub guess: Guess,
    pub score: f64,
    /// For each slot, the place in [`TRIED`] of what it follows.
    follows: Vec<Option<usize>>,
    pub moves: Vec<Replayed>,
}

impl Fit {
    pub fn role(&self, slot: usize) -> Option<Role> {
        if self.guess.slots.contains(&slot) { Some(self.guess.role) } else { TRIED[self.follows[slot]?] }
    }

    /// The role of a slot that follows the size of the throws.
    pub fn size_role(&self, slot: usize) -> Option<Role> {
        [Role::Size, Role::NextSize].get(self.follows[slot]?).copied()
    }

    pub fn explains(&self, slot: usize) -> bool {
        self.follows[slot].is_some() || self.guess.slots.contains(&slot)
    }
}

pub(super) fn fit(game: &Game, corpus: &Corpus<'_>, guess: Guess, sample: Sample) -> Fit {
    let mut tells = vec![false; corpus.slots.len()];
    guess.slots.iter().for_each(|&slot| tells[slot] = true);
    let runs = corpus.runs.iter().take(sample.runs);
    let split: Vec<Vec<Part>> = runs.map(|run| parts(game, run, &guess, &tells, sample.items)).collect();
    let mut fit = Fit { guess, score: 0.0, follows: vec![None; corpus.slots.len()], moves: Vec::new() };
    for (pass, most_moves) in [FIRST_MOVES, OPENING_MOVES, sample.items, sample.items].into_iter().enumerate() {
        // A lone run is all that there is to learn from, so it is given up later.
        let most_doubt = if split.len() == 1 { 5 } else { 3 };
        let mut replay = Replay {
            game,
            known_moves: &corpus.known_moves,
            fit: &fit,
            tells: &tells,
            most_doubt,
            tallies: FxHashMap::default(),
            moves: Vec::new(),
        };
        for (number, parts) in split.iter().enumerate() {
            replay.run(number, &corpus.runs[number], &parts[..parts.len().min(most_moves + 1)]);
        }
        let Replay { tallies, moves, .. } = replay;
        let (follows, score) = choose_roles(corpus, &tallies, fit.guess.role);
        // The moves were weighed by the roles of the pass before, so a late change to those needs one more.
        let is_changed = |(old, new): (&Option<usize>, &Option<usize>)| old.is_some() && old != new;
        let is_settled = pass >= 2 && !fit.follows.iter().zip(&follows).any(is_changed);
        (fit.follows, fit.score) = (follows, score);
        let blanks = if fit.guess.role == Role::Die { 2.0 } else { 1.0 };
        let worth = |moved: &Replayed| match (fit.guess.role, moved.is_belied) {
            // A number after the last move would pass for the first throw of a game that nothing bears out.
            (Role::Throw | Role::Die, false) if moved.is_borne_out || moved.won || moved.is_refused => TELLING * blanks,
            (Role::Throw | Role::Die, _) => 0.0,
            // The old square, told before the new one, passes for a throw of nothing.
            (_, false) if moved.total == Some(0) && moved.lines.is_empty() => 0.0,
            (_, false) => 1.0,
            (_, true) => -MISS,
        };
        let has_squares = fit.score > 0.0 || fit.guess.role.infers_throws();
        fit.score += moves.iter().map(worth).sum::<f64>();
        fit.moves = moves;
        if !has_squares && most_moves > FIRST_MOVES {
            fit.score = 0.0;
            break;
        } else if is_settled {
            break;
        }
    }
    fit
}

struct Replay<'a> {
    game: &'a Game,
    known_moves: &'a KnownMoves,
    fit: &'a Fit,
    tells: &'a [bool],
    /// A wrong move is a fault, and play goes on from it. Several running by one player mean that the replay has lost
    /// the game. An ordinary one counts as two.
    most_doubt: u32,
    tallies: FxHashMap<usize, Tally>,
    moves: Vec<Replayed>,
}

/// One game of a replay, just after a move or before the first.
struct Moment<'a> {
    known_moves: &'a KnownMoves,
    position: Position,
    last: Option<(Seat, Rc<Move>, Position)>,
    /// The place in the lexicon of each seat's name.
    names: Vec<Option<usize>>,
    /// Whether a move has been belied. It may have been out of turn, and the seats are then no longer their names'.
    has_strayed: bool,
}

impl Replay<'_> {
    fn run(&mut self, number: usize, run: &Run<'_>, parts: &[Part]) {
        let (game, guess, known_moves) = (self.game, &self.fit.guess, self.known_moves);
        let opening = || Moment {
            known_moves,
            position: positions::opening(game, guess.seats),
            last: None,
            names: vec![None; guess.seats],
            has_strayed: false,
        };
        let (mut now, mut doubts) = (opening(), vec![0; guess.seats]);
        let mut game_number = self.moves.last().map_or(0, |moved| moved.game + 1);
        for (index, part) in parts.iter().enumerate() {
            let blanks = || run.items[part.items.clone()].iter().filter_map(|(item, _)| self.blank(item));
            let blanks: Vec<(usize, i64, Option<usize>)> = blanks().collect();
            let (mut is_borne_out, mut is_belied) = (false, false);
            for &(slot, value, named) in &blanks {
                let agrees = self.count(slot, |tried| now.bears_out(game, tried, value, named));
                match (self.fit.role(slot), agrees) {
                    (Some(Role::Player | Role::Mover) | None, _) | (_, None) => {}
                    (Some(role), Some(true)) => {
                        is_borne_out = true;
                        let seat = match role {
                            Role::Seat(seat) => Some(seat),
                            Role::At | Role::AtLeft => Some(now.position.mover.index()),
                            Role::Square => now.seat_named(named).map(Seat::index),
                            _ => None,
                        };
                        seat.inspect(|&seat| self.bear_out_last_move(game_number, seat));
                    }
                    (Some(role), Some(false)) => {
                        now.go_by(game, role, value, named);
                        is_belied = true;
                    }
                }
            }
            if let Some(moved) = self.moves.last_mut().filter(|_| index > 0) {
                (moved.is_borne_out, moved.is_belied) =
                    (moved.is_borne_out | is_borne_out, moved.is_belied | is_belied);
                let weight = if moved.is_plain { 2 } else { 1 };
                doubts[moved.seat] = if moved.is_belied { doubts[moved.seat] + weight } else { 0 };
                now.has_strayed |= moved.is_belied;
                if doubts[moved.seat] > self.most_doubt {
                    return;
                }
            }
            let Some(next) = parts.get(index + 1) else { return };
            if positions::is_over(game, &now.position) {
                (now, game_number) = (opening(), game_number + 1);
                // It may be the same game going on, which shows at once.
                doubts.fill(self.most_doubt);
            }
            let Some(is_reachable) = now.play(game, next) else { return };
            let Some((seat, moved, _)) = &now.last else { return };
            let naming_line = next.lines.start.saturating_add_signed(guess.naming_line);
            let near = run.items[part.items.start..next.items.end].iter().filter(|(_, line)| *line == naming_line);
            let named =
                near.filter_map(|(item, _)| if let Item::Blank { named, .. } = item { *named } else { None }).next();
            now.names[seat.index()] = now.names[seat.index()].or(named);
            let (mut is_borne_out, mut is_belied) = (next.reached.is_some() && is_reachable, !is_reachable);
            for (place, &(slot, value, _)) in blanks.iter().enumerate() {
                let agrees = self.count(slot, |tried| match (tried, TRIED[tried]) {
                    // An earlier die was for a move that went nowhere, and untold.
                    (1, _) if blanks[place + 1..].iter().take(NEAR_BLANKS).any(|later| later.0 == slot) => None,
                    (1, _) => Some(has_size(moved, value)),
                    (_, Some(Role::Next)) => Some(positions::path(moved).any(|square| square == value)),
                    (_, Some(Role::Player)) if !now.has_strayed => {
                        now.names[seat.index()].map(|name| name as i64 == value)
                    }
                    _ => None,
                });
                if let Some(agrees) = agrees.filter(|_| self.fit.role(slot) == Some(Role::Next)) {
                    (is_borne_out, is_belied) = (is_borne_out | agrees, is_belied | !agrees);
                }
            }
            let end = parts.get(index + 2).map_or_else(|| self.end_of(run, next), |after| after.lines.start);
            let (from, lowest) = (moved.from(), game.board().lowest());
            let is_at_an_end = from == lowest || positions::is_near_goal(game, from.number());
            let is_unknown = guess.role.infers_throws() && moved.to() == from && is_at_an_end;
            self.moves.push(Replayed {
                run: number,
                game: game_number,
                seat: seat.index(),
                lines: next.lines.start..end,
                total: (fixed_total(game, moved.action()).is_none() && !is_unknown).then(|| moved.throw().total()),
                won: moved.won() && is_reachable,
                is_refused: positions::is_refused(moved),
                is_plain: moved.steps().is_empty(),
                is_borne_out,
                is_belied,
            });
        }
    }

    /// Squares that are listed once a round speak for every move in it.
    fn bear_out_last_move(&mut self, game: usize, seat: usize) {
        let mut round = self.moves.iter_mut().rev().take(self.fit.guess.seats);
        round
            .find(|moved| (moved.game, moved.seat) == (game, seat))
            .into_iter()
            .for_each(|moved| moved.is_borne_out = true);
    }

    /// Where the lines of the last part of a sample end.
    fn end_of(&self, run: &Run<'_>, part: &Part) -> usize {
        run.items.get(part.items.end).map_or(run.lines.len(), |&(_, line)| line)
    }

    fn blank(&self, item: &Item<'_>) -> Option<(usize, i64, Option<usize>)> {
        match *item {
            Item::Blank { slot, value, named } if !self.tells[slot] && !self.fit.guess.ignored.contains(&slot) => {
                Some((slot, value, named))
            }
            _ => None,
        }
    }

    /// Counts one blank for or against each role, and says how it did in the role that its slot has so far.
    fn count(&mut self, slot: usize, agrees: impl Fn(usize) -> Option<bool>) -> Option<bool> {
        let tally = self.tallies.entry(slot).or_default();
        for tried in 0..TRIED.len() {
            match agrees(tried) {
                Some(true) => tally.hits[tried] += 1,
                Some(false) => tally.misses[tried] += 1,
                None => {}
            }
        }
        agrees(self.fit.follows[slot]?)
    }
}

/// Whether the move may have shown a die of this size. One that goes nowhere may have shown any.
fn has_size(moved: &Move, size: i64) -> bool {
    let throw = moved.throw().total();
    throw.abs() == size.abs() || (moved.to() == moved.from() && size.abs() <= 6.max(throw.abs()))
}

impl Moment<'_> {
    /// Whether `value` is what a role would have here. `None` if the role says nothing of this moment.
    fn bears_out(&self, game: &Game, tried: usize, value: i64, named: Option<usize>) -> Option<bool> {
        let (board, position) = (game.board(), &self.position);
        let stands = |seat: Seat, square: i64| positions::stands_on(game, position, seat, square);
        let from_goal = board.goal().number().saturating_sub(value);
        let has_won = self.last.as_ref().is_some_and(|(_, moved, _)| moved.won());
        if has_won && value == board.start().number() {
            // It is the next game's.
            return None;
        }
        let last = self.last.as_ref();
        let due = (!has_won).then_some(position.mover);
        let ends_on = |square| last.map(|(seat, moved, _)| stands(*seat, square) || may_end_on(game, moved, square));
        match TRIED[tried] {
            None if tried == 0 => last.map(|(_, moved, _)| has_size(moved, value)),
            Some(Role::To) => ends_on(value),
            Some(Role::Left) => ends_on(from_goal),
            Some(Role::Landed) => last
                .map(|(seat, moved, _)| stands(*seat, value) || positions::path(moved).any(|square| square == value)),
            Some(Role::From) => last.map(|(_, moved, _)| moved.from().number() == value),
            Some(Role::At) => due.map(|seat| stands(seat, value)),
            Some(Role::AtLeft) => due.map(|seat| stands(seat, from_goal)),
            Some(Role::Square) => self.seat_named(named).map(|seat| stands(seat, value)),
            Some(Role::Seat(seat)) => position.seats().nth(seat).map(|seat| stands(seat, value)),
            Some(Role::Mover) if !self.has_strayed => {
                last.and_then(|(seat, ..)| self.names[seat.index()]).map(|name| name as i64 == value)
            }
            _ => None,
        }
    }

    fn seat_named(&self, name: Option<usize>) -> Option<Seat> {
        self.names.iter().position(|&own| own.is_some() && own == name).map(Seat::new)
    }

    /// Goes on from where the program says that a token is.
    fn go_by(&mut self, game: &Game, role: Role, value: i64, named: Option<usize>) {
        let from_goal = game.board().goal().number().saturating_sub(value);
        let mover = self.last.as_ref().map(|(seat, ..)| *seat);
        let (seat, square) = match role {
            Role::To | Role::Landed | Role::From => (mover, value),
            Role::Left => (mover, from_goal),
            Role::At => (Some(self.position.mover), value),
            Role::AtLeft => (Some(self.position.mover), from_goal),
            Role::Square => (self.seat_named(named), value),
            Role::Seat(seat) => (Some(Seat::new(seat)), value),
            _ => (None, value),
        };
        let Some(seat) = seat else { return };
        match (role, self.last.take()) {
            // The move is made again, from where it seems to have begun.
            (Role::Landed | Role::From, Some((_, moved, mut before))) => {
                let total = moved.throw().total();
                positions::put(
                    game,
                    &mut before,
                    seat,
                    if role == Role::From { value } else { value.saturating_sub(total) },
                );
                self.position = before;
                let thrown = Thrown { action: Some(moved.action()), total: Some(total), ..Thrown::default() };
                self.play(game, &Part { thrown, ..Part::default() });
            }
            (_, last) => {
                let was_over = positions::is_over(game, &self.position);
                positions::put(game, &mut self.position, seat, square);
                if was_over {
                    positions::pass_turn(&mut self.position);
                }
                self.last = last;
            }
        }
    }

    /// Makes a part's move, and says whether it can reach the square that the part gives.
    fn play(&mut self, game: &Game, part: &Part) -> Option<bool> {
        let (seat, before) = (self.position.mover, self.position.clone());
        let moved = self.known_moves.best(game, &self.position, &part.thrown, part.reached, part.seems_to_go_again)?;
        let is_reachable = touches(&moved, part.reached);
        positions::play(game, &mut self.position, &moved);
        if let Some(square) = part.reached.filter(|_| !is_reachable) {
            positions::put(game, &mut self.position, seat, square);
        }
        positions::pass_misses(game, &mut self.position);
        self.last = Some((seat, moved, before));
        Some(is_reachable)
    }
}

/// What each slot follows, and the score of the squares among that. A family takes one role where that does as well.
fn choose_roles(corpus: &Corpus<'_>, tallies: &FxHashMap<usize, Tally>, telling: Role) -> (Vec<Option<usize>>, f64) {
    let mut families: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    tallies.keys().for_each(|&slot| families.entry(corpus.slots[slot].family).or_default().push(slot));
    let best = |slots: &[usize]| {
        let is_name = corpus.slots[slots[0]].is_name;
        let score = |tried: usize| {
            let sum = |counts: fn(&Tally) -> &[u32; TRIED.len()]| {
                slots.iter().map(|slot| counts(&tallies[slot])[tried]).sum::<u32>()
            };
            let (hits, misses) = (f64::from(sum(|tally| &tally.hits)), f64::from(sum(|tally| &tally.misses)));
            // A name is right by chance far more often than a square, but one move out of turn must not discredit it.
            let cost = if is_name { (2.0 * misses - 1.0).max(0.0) } else { misses };
            hits - MISS * cost - CHOICE
        };
        let suits = |&tried: &usize| is_name == matches!(TRIED[tried], Some(Role::Player | Role::Mover));
        let scores = (0..TRIED.len()).rev().filter(suits).map(|tried| (tried, score(tried)));
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, score)| score > 0.0 && (is_name || corpus.varies(slots)))
    };
    let (mut follows, mut score) = (vec![None; corpus.slots.len()], 0.0);
    let mut worth = |(tried, worth): (usize, f64)| {
        score += match TRIED[tried] {
            // Old squares follow the rules as well as new ones do, but a move late, so that the dice do not fit.
            None if telling.infers_throws() => TELLING * worth,
            None | Some(Role::Player | Role::Mover) => 0.0,
            Some(_) => worth,
        };
        tried
    };
    for slots in families.values() {
        let alone: Vec<Option<(usize, f64)>> = slots.iter().map(|&slot| best(&[slot])).collect();
        match best(slots).filter(|pooled| pooled.1 >= alone.iter().flatten().map(|(_, score)| score).sum()) {
            Some(pooled) => {
                let tried = worth(pooled);
                let agrees = |slot: &&usize| tallies[slot].hits[tried] >= tallies[slot].misses[tried];
                slots.iter().filter(agrees).for_each(|&slot| follows[slot] = Some(tried));
            }
            None => slots.iter().zip(alone).for_each(|(&slot, own)| follows[slot] = own.map(&mut worth)),
        }
    }
    (follows, score)
}
