//! The checks of a game object's methods: where players begin, a move at random, the next move, and a whole game.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::play::Generator;
use dicerace_core::rules::Game;
use dicerace_core::rules::text::{counted, list, stretches};

use super::caller::{Breakdown, Called, Caller};
use super::checks::{check, hidden};
use super::die::CalledDie;
use super::moves::MoveEnds;
use super::object::{Object, PLAYERS};
use crate::Check;
use crate::assignment::{move_of, totals};
use crate::coverage::{is_home, may_end_on};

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
    pub own_ends: MoveEnds,
}

/// Where a whole game left the players, and how many random numbers it took.
pub(super) type Finish = (Vec<i64>, usize);

/// A method's name, and its arguments.
type Call<'c> = (&'c str, &'c [i64]);

fn fault_of(called: Called<()>) -> Option<String> {
    called.err().map(|breakdown| breakdown.words)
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

    /// Whether new games have everyone on the start, when their players are counted from 0.
    pub fn location(&self, caller: &mut Caller<'_>) -> Vec<Check> {
        let (object, start) = (Object { first: 0, ..self.object.clone() }, self.game.board().start().number());
        let tried = [PLAYERS, 2, 6].into_iter().try_for_each(|size| {
            let players = object.begin(caller, size)?;
            let squares = object.squares(caller, players)?;
            if squares.iter().all(|&square| square == start) {
                return Ok(());
            }
            let (players, squares) = (counted(players as u64, "player"), list(squares, "and"));
            Err(Breakdown::new(format!(
                "a new game should have everyone on {start}; one of {players} has them on {squares}"
            )))
        });
        vec![check("", 1.0, "a new game has everyone on the start", fault_of(tried))]
    }

    /// The first moves that the method `name` makes, as throws of a die.
    pub fn die<'d>(&'d self, name: &'d str) -> CalledDie<'d> {
        let (start, action) = (self.game.board().start().number(), &self.game.actions()[0]);
        let mut chances = BTreeMap::new();
        for throw in action.throws() {
            let chance = throw.weight() as f64 / action.total_weight() as f64;
            *chances.entry(self.end(start, throw.total()).unwrap_or(start)).or_default() += chance;
        }
        CalledDie::of_method(self.object, name, chances)
    }

    pub fn next_move(&self, caller: &mut Caller<'_>, name: &str) -> Vec<Check> {
        let at_once = fault_of(self.games_by_moves(caller, name, 1));
        let games = format!("right in {}", counted(GAMES_BY_MOVES, "game"));
        let in_turn = match at_once {
            Some(_) => hidden("taking turns", 2.0, "a first move"),
            None => check("taking turns", 2.0, &games, fault_of(self.games_by_moves(caller, name, MAX_MOVES))),
        };
        vec![check("on a new game", 1.0, "the first player moves", at_once), in_turn]
    }

    /// Plays new games for so many moves. Each must move the next player by a throw, and nobody else.
    fn games_by_moves(&self, caller: &mut Caller<'_>, name: &str, moves: usize) -> Called<()> {
        for (seed, size) in (0..GAMES_BY_MOVES).zip(SIZES.into_iter().cycle()) {
            caller.random = Generator::new(seed);
            let players = self.object.begin(caller, size)?;
            let mut squares = self.object.squares(caller, players)?;
            for (number, player) in (1..=moves).zip((0..players).cycle()) {
                let call =
                    || format!("in a new game of {}, call {number} of `{name}()`", counted(players as u64, "player"));
                caller.ask("call", name, &[]).map_err(|breakdown| breakdown.of(&call()))?;
                let after = self.object.squares(caller, players)?;
                let moved: Vec<usize> = (0..players).filter(|&other| after[other] != squares[other]).collect();
                if moved.iter().any(|&other| other != player) || !self.can_throw(squares[player], after[player]) {
                    let did = |&other: &usize| {
                        format!("player {} from {} to {}", self.object.number(other), squares[other], after[other])
                    };
                    let did = if moved.is_empty() { "nobody".to_owned() } else { list(moved.iter().map(did), "and") };
                    let throws = stretches(totals(self.game), 8);
                    let (call, due) = (call(), self.object.number(player));
                    return Err(Breakdown::new(format!(
                        "{call} should move player {due} by a throw of {throws}; it moved {did}"
                    )));
                } else if is_home(self.game, after[player]) {
                    break;
                }
                squares = after;
            }
        }
        Ok(())
    }

    /// A whole game by the method `name`, on the object as it is, with the random numbers of this seed.
    fn finish(&self, caller: &mut Caller<'_>, name: &str, players: usize, seed: u64) -> Called<Finish> {
        caller.random = Generator::new(seed);
        caller.ask("call", name, &[]).map_err(|breakdown| breakdown.of(&format!("`{name}()`")))?;
        let draws = caller.used.draws;
        Ok((self.object.squares(caller, players)?, draws))
    }

    /// So many whole games, each on a new object.
    pub fn finishes(&self, caller: &mut Caller<'_>, name: &str, games: u64) -> Called<Vec<Finish>> {
        let mut finishes = Vec::new();
        for (seed, size) in (0..games).zip(SIZES.into_iter().cycle()) {
            caller.random = Generator::new(seed);
            let players = self.object.begin(caller, size)?;
            finishes.push(self.finish(caller, name, players, seed)?);
        }
        Ok(finishes)
    }

    /// `earlier` is a call that moves a player, if the object has one.
    pub fn whole_game(&self, caller: &mut Caller<'_>, name: &str, earlier: Option<Call<'_>>) -> Called<Vec<Check>> {
        let finishes = self.finishes(caller, name, WHOLE_GAMES)?;
        let winners = |squares: &Vec<i64>| squares.iter().filter(|&&square| is_home(self.game, square)).count();
        let unfinished = finishes.iter().find(|(squares, _)| winners(squares) != 1).map(|(squares, _)| {
            let (goal, squares) = (self.game.board().goal(), list(squares, "and"));
            format!("just one player should have reached {goal} when `{name}()` returns; a game left them on {squares}")
        });
        let games = format!("right in {}", counted(WHOLE_GAMES, "game"));
        let afresh = if finishes.iter().all(|(squares, _)| squares.iter().all(|&square| square == squares[0])) {
            hidden("beginning afresh", 1.0, "a game")
        } else {
            let stale = fault_of(self.second_games(caller, name, earlier));
            check("beginning afresh", 1.0, "a second game is like a first", stale)
        };
        Ok(vec![check("stopping at the first win", 1.0, &games, unfinished), afresh])
    }

    /// With the same random numbers, a game must go the same way whatever came before it.
    fn second_games(&self, caller: &mut Caller<'_>, name: &str, earlier: Option<Call<'_>>) -> Called<()> {
        let (mut repeats, mut firsts) = (0, BTreeSet::new());
        for seed in 0..SECOND_GAMES {
            let mut play = |before: Option<Call<'_>>| -> Called<(Vec<i64>, Finish)> {
                caller.random = Generator::new(seed + WHOLE_GAMES);
                let players = self.object.begin(caller, PLAYERS)?;
                let mut left = Vec::new();
                if let Some((call, arguments)) = before {
                    // A fault in that call costs its own marks.
                    if caller.ask("call", call, arguments).is_err() {
                        self.object.begin(caller, PLAYERS)?;
                    }
                    left = self.object.squares(caller, players).unwrap_or_default();
                }
                Ok((left, self.finish(caller, name, players, seed)?))
            };
            let (_, fresh) = play(None)?;
            // Only where our numbers decide a game can two be compared.
            let is_repeatable = play(None)?.1 == fresh && fresh.1 > 0;
            for (call, arguments) in [(name, &[][..])].into_iter().chain(earlier) {
                let (left, later) = play(Some((call, arguments)))?;
                repeats += u64::from(call == name && later.0 == left);
                if is_repeatable && later != fresh {
                    let [fresh, later] = [&fresh, &later].map(|(squares, draws)| {
                        format!("{}, after {}", list(squares, "and"), counted(*draws as u64, "random number"))
                    });
                    return Err(Breakdown::new(format!(
                        "on a new game, `{name}()` left the players on {fresh}; with the same numbers after an earlier \
                         call of `{call}`, it left them on {later}"
                    )));
                }
            }
            firsts.insert(fresh.0);
        }
        if repeats == SECOND_GAMES && firsts.len() > 1 {
            return Err(Breakdown::new(format!("a second call of `{name}()` left every player where the first had")));
        }
        Ok(())
    }
}
