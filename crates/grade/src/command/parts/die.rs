//! Whether a call throws one fair die.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::Game;
use dicerace_core::rules::text::{counted, grouped, stretches};

use super::caller::{Breakdown, Called, Caller, ChosenDraw, Randomness};
use super::checks::{check, hidden};
use super::object::Object;
use crate::Check;
use crate::assignment::die_of;

/// The first throws take their draws evenly from the whole range, so for each face so many show most dice to be fair.
const EVEN_THROWS: usize = 100;
/// Any other die is thrown at random, so many times for its least likely face.
const RANDOM_THROWS: f64 = 1200.0;
const MAX_THROWS: usize = 40_000;
/// A face is unfair if it is off by this share, and by so many standard deviations, which chance does less than once
/// in a million.
const TOLERANCE: f64 = 0.1;
const DEVIATIONS: f64 = 5.0;

/// A function that gives a throw, or a method that moves a player of a new game by one.
pub(super) struct CalledDie<'d> {
    name: &'d str,
    object: Option<&'d Object>,
    /// Such as "`roll()`" and "gave".
    call: String,
    verb: &'static str,
    /// The results that there should be, with their chances.
    chances: BTreeMap<i64, f64>,
}

/// A result, and what its call did with the generator.
type DieCall = (i64, Randomness);

impl<'d> CalledDie<'d> {
    pub fn of_function(game: &Game, name: &'d str) -> Self {
        Self {
            name,
            object: None,
            call: format!("`{name}()`"),
            verb: "gave",
            chances: die_of(game).into_iter().collect(),
        }
    }

    pub fn of_method(object: &'d Object, name: &'d str, chances: BTreeMap<i64, f64>) -> Self {
        let call = format!("`{name}(player)` on a new game");
        Self { name, object: Some(object), call, verb: "left the player on", chances }
    }

    fn throw(&self, caller: &mut Caller<'_>, first_draw: Option<ChosenDraw>) -> Called<DieCall> {
        let Some(object) = self.object else {
            caller.first_draw = first_draw;
            return Ok((caller.number("call", self.name, &[])?, caller.used));
        };
        let player = object.begin(caller, 2)?.saturating_sub(1);
        caller.first_draw = first_draw;
        caller.ask("call", self.name, &[object.number(player)])?;
        let used = caller.used;
        Ok((object.square(caller, player)?, used))
    }

    /// The results that it can have, or none if it breaks down.
    pub fn results(&self, caller: &mut Caller<'_>) -> BTreeSet<i64> {
        self.even(caller, EVEN_THROWS / 5 * self.chances.len())
            .into_iter()
            .flatten()
            .map(|(result, _)| result)
            .collect()
    }

    /// Throws whose first draws are spread evenly, both by their size and by their remainders.
    fn even(&self, caller: &mut Caller<'_>, throws: usize) -> Called<Vec<DieCall>> {
        let spread = |index: u64| {
            move |count: u32| {
                let (count, all) = (u64::from(count), throws as u64);
                let first = index * count / all;
                (if count > 4 * all * all { first.next_multiple_of(all) + index } else { first }) as u32
            }
        };
        (0..throws as u64).map(|index| self.throw(caller, Some(Box::new(spread(index))))).collect()
    }

    pub fn judge(&self, caller: &mut Caller<'_>) -> Called<Vec<Check>> {
        let in_call = |breakdown: Breakdown| breakdown.of(&self.call);
        let mut thrown = self.even(caller, EVEN_THROWS * self.chances.len()).map_err(in_call)?;
        let is_stray = |(result, _): &DieCall| !self.chances.contains_key(result);
        let is_in_doubt = self.worst(&thrown).1 > TOLERANCE || thrown.last().is_some_and(|(_, used)| used.draws == 0);
        let mut unfairness = None;
        if is_in_doubt && !thrown.iter().any(is_stray) {
            let least = self.chances.values().copied().fold(1.0, f64::min);
            let throws = ((RANDOM_THROWS / least) as usize).min(MAX_THROWS);
            thrown = (0..throws).map(|_| self.throw(caller, None)).collect::<Called<_>>().map_err(in_call)?;
            unfairness = self.bias(&thrown).or_else(|| self.dependence(&thrown));
        }
        if thrown.iter().all(|(_, used)| used.seeds > 0) {
            unfairness =
                Some(format!("the generator should be seeded once; {} seeds it again for every throw", self.call));
        }
        let (seen, throws) = (Self::counts(&thrown), counted(thrown.len() as u64, "throw"));
        let is_overdue = |(face, chance): (&i64, &f64)| !seen.contains_key(face) && chance * thrown.len() as f64 > 20.0;
        let range = (thrown.iter().any(is_stray) || self.chances.iter().any(is_overdue)).then(|| {
            let [right, own] = [Vec::from_iter(self.chances.keys()), Vec::from_iter(seen.keys())]
                .map(|results| stretches(results.into_iter().copied(), 8));
            format!("in {throws}, {} {} {own}, where it should be {right}", self.call, self.verb)
        });
        let fairness = match range {
            Some(_) => hidden("fairness", 1.0, "the right numbers"),
            None => check("fairness", 1.0, &format!("no bias in {throws}"), unfairness),
        };
        Ok(vec![check("range", 1.0, "every face comes, and no other", range), fairness])
    }

    fn counts(thrown: &[DieCall]) -> BTreeMap<i64, u64> {
        let mut counts = BTreeMap::new();
        thrown.iter().for_each(|(result, _)| *counts.entry(*result).or_default() += 1);
        counts
    }

    /// The result that is furthest from its chance, and by what share.
    fn worst(&self, thrown: &[DieCall]) -> (i64, f64) {
        let counts = Self::counts(thrown);
        let error = |(&face, chance): (&i64, &f64)| {
            (face, (counts.get(&face).copied().unwrap_or(0) as f64 / thrown.len() as f64 / chance - 1.0).abs())
        };
        self.chances.iter().map(error).max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_default()
    }

    fn bias(&self, thrown: &[DieCall]) -> Option<String> {
        let face = self.worst(thrown).0;
        let (times, due) =
            is_off(Self::counts(thrown).get(&face).copied().unwrap_or(0), thrown.len(), self.chances[&face])?;
        let throws = counted(thrown.len() as u64, "throw");
        Some(format!("in {throws}, {} {} {face} {times}, where it should be about {due}", self.call, self.verb))
    }

    /// Code that counts up, and throws nothing, gives every face equally often.
    fn dependence(&self, thrown: &[DieCall]) -> Option<String> {
        let pairs = thrown.chunks_exact(2);
        let repeats = pairs.clone().filter(|pair| pair[0].0 == pair[1].0).count() as u64;
        let (times, due) = is_off(repeats, pairs.len(), self.chances.values().map(|chance| chance * chance).sum())?;
        let pairs = counted(pairs.len() as u64, "pair");
        let Self { call, verb, .. } = self;
        Some(format!("in {pairs} of throws, {call} {verb} the same twice {times}, where it should be about {due}"))
    }
}

/// The count and the one that was due, in words, if chance cannot explain the difference.
fn is_off(count: u64, tries: usize, chance: f64) -> Option<(String, String)> {
    let due = chance * tries as f64;
    let allowed = f64::max(TOLERANCE * due, DEVIATIONS * (due * (1.0 - chance)).sqrt());
    ((count as f64 - due).abs() > allowed).then(|| (counted(count, "time"), grouped(due.round() as u64)))
}
