//! Whether each amount of the game is a constant that the code obeys, shown by changing it in a copy.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::text::{list, quoted};
use dicerace_core::rules::{Game, Overshoot};

use super::Grading;
use super::caller::Caller;
use super::checks::{check, hidden};
use super::drivers::Driver;
use super::methods::Finish;
use super::moves::MoveEnds;
use super::outline::{SourceConstant, with_added};
use crate::assignment::{NamedAmount, PartKind, move_of};
use crate::coverage::may_end_on;
use crate::{Check, Language, Ungraded};

/// No more copies than this are built for one submission.
const MAX_BUILDS: usize = 26;

/// What some code does, as far as its parts can be called.
#[derive(Default)]
pub(super) struct Behaviour {
    pub ends: MoveEnds,
    /// The results that a throw can have.
    pub throws: BTreeSet<i64>,
    pub finishes: Vec<Finish>,
}

/// Finds what some code does. Where its moves are known already, it is given them.
type Observe<'o> = dyn Fn(&mut Caller<'_>, Option<MoveEnds>) -> Behaviour + 'o;

/// The copies of one submission.
struct Copies<'c, 'g> {
    grading: &'c Grading<'g>,
    driver: &'c Driver<'c>,
    observe: &'c Observe<'c>,
    constants: &'c [SourceConstant<'c>],
    /// Java is slow to compile, so one copy has every constant read a change from its environment. That is not quite the
    /// same program, so it may only confirm a constant.
    adjustable: Option<Caller<'g>>,
    /// By the constant's place and its change. A copy that does not compile has no behaviour.
    seen: BTreeMap<(usize, i64), Option<Behaviour>>,
}

impl Grading<'_> {
    /// Ends the calls to the code as it was handed in, whose moves have these `ends`, and marks its constants if they
    /// are asked for.
    pub(super) fn constants(
        &mut self,
        driver: &Driver<'_>,
        mut caller: Caller<'_>,
        ends: MoveEnds,
        observe: &Observe<'_>,
    ) -> Result<(), Ungraded> {
        let Some(part) = self.assignment.part(PartKind::Constants) else { return caller.check() };
        let base = observe(&mut caller, Some(ends));
        caller.check()?;
        let has_main_files = self.sources.iter().any(|source| !source.is_side_file());
        let sources = self.sources.iter().filter(|source| !(has_main_files && source.is_side_file()));
        let constants: Vec<SourceConstant<'_>> = sources.flat_map(|source| source.constants()).collect();
        let adjustment =
            |place| format!("Integer.parseInt(System.getenv().getOrDefault(\"{}\", \"0\"))", variable(place));
        let adjustable = match self.language == Language::Java && !constants.is_empty() {
            true => self.build_driver(driver, with_added(constants.iter().zip((0..).map(adjustment))))?.ok(),
            false => None,
        };
        let copies =
            Copies { grading: self, driver, observe, constants: &constants, adjustable, seen: BTreeMap::new() };
        let checks = copies.judge(&base)?;
        self.mark(part, checks);
        Ok(())
    }
}

impl Copies<'_, '_> {
    fn judge(mut self, base: &Behaviour) -> Result<Vec<Check>, Ungraded> {
        let (constants, mut taken, mut checks) = (self.constants, BTreeSet::new(), Vec::new());
        for amount in &self.grading.assignment.amounts {
            let aspect = format!("{} ({})", amount.name, amount.value);
            let mut fitting: Vec<usize> = (0..constants.len()).filter(|place| !taken.contains(place)).collect();
            fitting.retain(|&place| constants[place].value.is_none_or(|value| may_be(amount, value)));
            fitting.sort_by_key(|&place| {
                (constants[place].value.is_none(), !has_a_word_of(constants[place].name, &amount.name))
            });
            let fixed: Vec<usize> = fitting.iter().copied().filter(|&place| !constants[place].is_variable).collect();
            let judged = if !fixed.is_empty() && follows(self.grading.game, amount, base, base).is_none() {
                hidden(&aspect, 1.0, "the parts that would show it")
            } else if let Some(place) = self.obeyed(&fixed, amount, base)? {
                taken.insert(place);
                check(&aspect, 1.0, &format!("the game follows {}", quoted(constants[place].name)), None)
            } else {
                check(&aspect, 1.0, "", Some(unnamed(amount, fitting.iter().map(|&place| &constants[place]))))
            };
            checks.push(Check { name: amount.name.clone(), ..judged });
        }
        Ok(checks)
    }

    /// The first of these constants that the code obeys as `amount`.
    fn obeyed(&mut self, places: &[usize], amount: &NamedAmount, base: &Behaviour) -> Result<Option<usize>, Ungraded> {
        let Self { grading, constants, .. } = *self;
        let change =
            |place: usize| if constants[place].value == Some(-amount.value) { -amount.change } else { amount.change };
        let is_obeyed = |changed: &Behaviour| follows(grading.game, amount, base, changed) == Some(true);
        let observe = |caller: &mut Caller<'_>| {
            let behaviour = (self.observe)(caller, None);
            caller.check().map(|()| behaviour)
        };
        for &place in places {
            let Some(caller) = &mut self.adjustable else { break };
            caller.restart_with(variable(place), change(place));
            if is_obeyed(&observe(caller)?) {
                return Ok(Some(place));
            }
        }
        for &place in places {
            let key = (place, change(place));
            if !self.seen.contains_key(&key) {
                if self.seen.len() >= MAX_BUILDS {
                    return Err(Ungraded::Refused("there is no grade: it has too many constants to try each".into()));
                }
                let built = grading.build_driver(self.driver, with_added([(&constants[place], key.1.to_string())]))?;
                self.seen.insert(key, built.ok().map(|mut caller| observe(&mut caller)).transpose()?);
            }
            if self.seen[&key].as_ref().is_some_and(is_obeyed) {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

fn variable(place: usize) -> String {
    format!("DICERACE_CONSTANT_{place}")
}

/// Whether code has changed as the game does with this amount, unless what can be called does not show that. A
/// move that was wrong before is left out, since it has cost marks already.
fn follows(game: &Game, amount: &NamedAmount, base: &Behaviour, changed: &Behaviour) -> Option<bool> {
    let is_by_games =
        (!base.finishes.is_empty()).then(|| !changed.finishes.is_empty() && changed.finishes != base.finishes);
    if amount.changes_die(game) {
        let is_by_throws = changed.throws.len() as i64 == base.throws.len() as i64 + amount.change;
        return if base.throws.len() > 1 { Some(is_by_throws) } else { is_by_games };
    } else if amount.is_goal() && game.board().overshoot() == Overshoot::Win {
        let goal = amount.changed.board().goal().number();
        let has_winner = |(squares, _): &Finish| squares.iter().any(|&square| square >= goal - 1);
        return is_by_games.map(|has_changed| has_changed && changed.finishes.iter().all(has_winner));
    } else if base.ends.is_empty() {
        return is_by_games;
    }
    let mut is_shown = false;
    for (&(from, total), &end) in &base.ends {
        let Some((alters, &new)) = amount.alters(game, from, total).zip(changed.ends.get(&(from, total))) else {
            continue;
        };
        if alters != (new != end) && move_of(game, from, total).is_some_and(|moved| may_end_on(game, &moved, end)) {
            return Some(false);
        }
        is_shown |= alters && new != end;
    }
    Some(is_shown)
}

/// A step back may be written as negative, and a board of 36 squares has its goal on 35.
fn may_be(amount: &NamedAmount, value: i64) -> bool {
    value.unsigned_abs() == amount.value.unsigned_abs() || (amount.is_goal() && value.abs_diff(amount.value) == 1)
}

/// The constant whose name is nearest to the amount's is tried first, which only saves time.
fn has_a_word_of(constant: &str, amount: &str) -> bool {
    amount.split('_').next().is_some_and(|word| constant.to_lowercase().contains(word))
}

fn unnamed<'c>(amount: &NamedAmount, fitting: impl Iterator<Item = &'c SourceConstant<'c>>) -> String {
    let (variables, constants): (Vec<_>, Vec<_>) =
        fitting.filter(|constant| constant.value.is_some()).partition(|constant| constant.is_variable);
    let names = |constants: &[&SourceConstant<'_>]| list(constants.iter().map(|constant| quoted(constant.name)), "or");
    let NamedAmount { name, value, change, .. } = amount;
    match (&variables[..], &constants[..]) {
        ([], []) => format!("looked for a constant of its own for {name}, with the value {value}; found none"),
        (_, []) => {
            format!("looked for a constant for {name}; {} has the value {value}, but is not `final`", names(&variables))
        }
        _ => format!(
            "changing {} by {change} in a copy should change just what {name} decides; it changed something else, or not all of that",
            names(&constants)
        ),
    }
}
