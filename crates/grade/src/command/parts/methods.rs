//! The methods of a game object that throw dice: one player's move, the next move, and a whole game.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::play::Generator;
use dicerace_core::rules::Game;
use dicerace_core::rules::text::{counted, list, stretches};

use super::caller::{Breakdown, Called, Caller, attempt, within};
use super::die::{Throwing, Thrown};
use super::object::{Object, PLAYERS};
use super::scheme::Scheme;
use crate::assignment::{move_of, totals};
use crate::coverage::{is_home, may_end_on};
use crate::{Check, Ungraded};

/// The numbers of players that games are played with, in turn.
const SIZES: [usize; 3] = [PLAYERS, 2, 4];
const GAMES_BY_MOVES: u64 = 9;
const WHOLE_GAMES: u64 = 60;
/// Each way of coming to a second game is tried so many times.
const SECOND_GAMES: u64 = 6;
const MAX_MOVES: usize = 300;

pub(super) struct Methods<'m> {
    pub game: &'m Game,
    pub object: &'m Object,
    /// Where the code's own moves end. A wrong one costs marks there, and is not counted again here.
    pub own_ends: &'m BTreeMap<(i64, i64), i64>,
}

/// Where a whole game left the players, and how many random numbers it took.
pub(super) type Finish = (Vec<i64>, usize);

fn fault<T>(words: String) -> Called<T> {
    Ok(Err(Breakdown { words, is_fatal: false }))
}

impl Methods<'_> {
    fn end(&self, from: i64, total: i64) -> Option<i64> {
        self.own_ends.get(&(from, total)).copied().or_else(|| Some(move_of(self.game, from, total)?.to().number()))
    }

    fn can_throw(&self, from: i64, to: i64) -> bool {
        let leads_there = |&total: &i64| {
            // Nothing is known of a move from off the board.
            self.end(from, total) == Some(to)
                || move_of(self.game, from, total).is_none_or(|moved| may_end_on(self.game, &moved, to))
        };
        totals(self.game).iter().any(leads_there)
    }

    /// Gives `judge` the first moves that the method `name` makes for a player of a new game.
    pub fn throwing<'c, T>(&self, name: &str, judge: impl FnOnce(&Throwing<'_, 'c>) -> T) -> T {
        let (object, start, action) = (self.object, self.game.board().start().number(), &self.game.actions()[0]);
        let throw = |caller: &mut Caller<'c>, ready: &mut dyn FnMut(&mut Caller<'c>)| -> Called<Thrown> {
            let player = attempt!(object.begin(caller, 2)).saturating_sub(1);
            ready(caller);
            attempt!(caller.ask("call", name, &[object.first + player as i64]));
            let used = caller.used;
            let square = attempt!(object.square(caller, player));
            caller.used = used;
            Ok(Ok((square, used.seeds > 0)))
        };
        let mut chances = BTreeMap::new();
        for throw in action.throws() {
            let chance = throw.weight() as f64 / action.total_weight() as f64;
            *chances.entry(self.end(start, throw.total()).unwrap_or(start)).or_default() += chance;
        }
        let call = format!("`{name}(player)` on a new game");
        judge(&Throwing { call, verb: "left the player on", chances, throw: &throw })
    }

    pub fn next_move(&self, caller: &mut Caller<'_>, name: &str, scheme: Scheme<'_>) -> Result<Vec<Check>, Ungraded> {
        let at_once = self.games_by_moves(caller, name, 1)?.err().map(|breakdown| breakdown.words);
        let in_turn = match at_once {
            Some(_) => scheme.hidden("taking turns", 2.0, "a first move"),
            None => {
                let fault = self.games_by_moves(caller, name, MAX_MOVES)?.err().map(|breakdown| breakdown.words);
                scheme.check("taking turns", 2.0, &format!("right in {}", counted(GAMES_BY_MOVES, "game")), fault)
            }
        };
        Ok(scheme.marked(vec![scheme.check("on a new game", 1.0, "the first player moves", at_once), in_turn]))
    }

    /// Plays new games for so many moves. Each must move the next player by a throw, and nobody else.
    fn games_by_moves(&self, caller: &mut Caller<'_>, name: &str, moves: usize) -> Called<()> {
        for (seed, size) in (0..GAMES_BY_MOVES).zip(SIZES.into_iter().cycle()) {
            caller.random = Generator::new(seed);
            let players = attempt!(self.object.begin(caller, size));
            let mut squares = attempt!(self.object.squares(caller, players));
            for (number, player) in (1..=moves).zip((0..players).cycle()) {
                let call =
                    || format!("in a new game of {}, call {number} of `{name}()`", counted(players as u64, "player"));
                attempt!(within(call, caller.ask("call", name, &[])));
                let after = attempt!(self.object.squares(caller, players));
                let moved: Vec<usize> = (0..players).filter(|&other| after[other] != squares[other]).collect();
                if moved.iter().any(|&other| other != player) || !self.can_throw(squares[player], after[player]) {
                    let did = |&other: &usize| {
                        format!("player {} from {} to {}", self.number(other), squares[other], after[other])
                    };
                    let did = if moved.is_empty() { "nobody".to_owned() } else { list(moved.iter().map(did), "and") };
                    let throws = stretches(totals(self.game), 8);
                    return fault(format!(
                        "{} should move player {} by a throw of {throws}; it moved {did}",
                        call(),
                        self.number(player)
                    ));
                } else if is_home(self.game, after[player]) {
                    break;
                }
                squares = after;
            }
        }
        Ok(Ok(()))
    }

    fn number(&self, player: usize) -> i64 {
        self.object.first + player as i64
    }

    /// A whole game by the method `name`, on the object as it is, with the random numbers of this seed.
    fn finish(&self, caller: &mut Caller<'_>, name: &str, players: usize, seed: u64) -> Called<Finish> {
        caller.random = Generator::new(seed);
        attempt!(within(|| format!("`{name}()`"), caller.ask("call", name, &[])));
        let draws = caller.used.draws;
        Ok(Ok((attempt!(self.object.squares(caller, players)), draws)))
    }

    /// So many whole games, each on a new object.
    pub fn finishes(&self, caller: &mut Caller<'_>, name: &str, games: u64) -> Called<Vec<Finish>> {
        let mut finishes = Vec::new();
        for (seed, size) in (0..games).zip(SIZES.into_iter().cycle()) {
            caller.random = Generator::new(seed);
            let players = attempt!(self.object.begin(caller, size));
            finishes.push(attempt!(self.finish(caller, name, players, seed)));
        }
        Ok(Ok(finishes))
    }

    /// `earlier` is a call that moves a player, if the object has one.
    pub fn whole_game(
        &self,
        caller: &mut Caller<'_>,
        name: &str,
        earlier: Option<(&str, &[i64])>,
        scheme: Scheme<'_>,
    ) -> Result<Vec<Check>, Ungraded> {
        let finishes = match self.finishes(caller, name, WHOLE_GAMES)? {
            Ok(finishes) => finishes,
            Err(Breakdown { words, .. }) => return Ok(scheme.lost("it breaks down", words)),
        };
        let winners = |squares: &Vec<i64>| squares.iter().filter(|&&square| is_home(self.game, square)).count();
        let unfinished =
            finishes.iter().map(|(squares, _)| squares).find(|squares| winners(squares) != 1).map(|squares| {
                let (goal, squares) = (self.game.board().goal(), list(squares, "and"));
                format!(
                    "just one player should have reached {goal} when `{name}()` returns; a game left them on {squares}"
                )
            });
        let games = format!("right in {}", counted(WHOLE_GAMES, "game"));
        let afresh = if finishes.iter().all(|(squares, _)| squares.iter().all(|&square| square == squares[0])) {
            scheme.hidden("beginning afresh", 1.0, "a game")
        } else {
            let stale = self.second_games(caller, name, earlier)?.err().map(|breakdown| breakdown.words);
            scheme.check("beginning afresh", 1.0, "a second game is like a first", stale)
        };
        Ok(scheme.marked(vec![scheme.check("stopping at the first win", 1.0, &games, unfinished), afresh]))
    }

    /// With the same random numbers, a game must go the same way whatever came before it.
    fn second_games(&self, caller: &mut Caller<'_>, name: &str, earlier: Option<(&str, &[i64])>) -> Called<()> {
        let (mut repeats, mut firsts) = (0, BTreeSet::new());
        for seed in 0..SECOND_GAMES {
            let mut play = |before: Option<(&str, &[i64])>| -> Called<(Vec<i64>, Finish)> {
                caller.random = Generator::new(seed + WHOLE_GAMES);
                let players = attempt!(self.object.begin(caller, PLAYERS));
                let mut left = Vec::new();
                if let Some((call, arguments)) = before {
                    // A fault in that call costs its own marks.
                    if caller.ask("call", call, arguments)?.is_err() {
                        attempt!(self.object.begin(caller, PLAYERS));
                    }
                    left = self.object.squares(caller, players)?.unwrap_or_default();
                }
                Ok(Ok((left, attempt!(self.finish(caller, name, players, seed)))))
            };
            let (_, fresh) = attempt!(play(None));
            // Only where our numbers decide a game can two be compared.
            let is_repeatable = attempt!(play(None)).1 == fresh && fresh.1 > 0;
            for (call, arguments) in [(name, &[][..])].into_iter().chain(earlier) {
                let (left, later) = attempt!(play(Some((call, arguments))));
                repeats += u64::from(call == name && later.0 == left);
                if is_repeatable && later != fresh {
                    let [fresh, later] = [&fresh, &later].map(|(squares, draws)| {
                        format!("{}, after {}", list(squares, "and"), counted(*draws as u64, "random number"))
                    });
                    return fault(format!(
                        "on a new game, `{name}()` left the players on {fresh}; with the same numbers after an earlier \
                         call of `{call}`, it left them on {later}"
                    ));
                }
            }
            firsts.insert(fresh.0);
        }
        if repeats == SECOND_GAMES && firsts.len() > 1 {
            return fault(format!("a second call of `{name}()` left every player where the first had"));
        }
        Ok(Ok(()))
    }
}
