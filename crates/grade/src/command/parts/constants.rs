//! Whether each amount of the game is a constant that the code obeys, shown by changing it in a copy.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::text::{list, quoted};
use dicerace_core::rules::{Game, Overshoot};

use super::caller::Caller;
use super::methods::Finish;
use super::outline::{Constant, with_added};
use super::scheme::Scheme;
use super::workshop::{Compiled, Edit};
use crate::assignment::{Amount, amounts};
use crate::command::languages::SourceFile;
use crate::{Check, Language, Ungraded};

/// No more copies than this are built for one submission.
const MAX_BUILDS: usize = 26;

/// What some code does, as far as its parts can be called.
#[derive(Default)]
pub(super) struct Behaviour {
    /// Where each square and number leads, and whether that is right.
    pub moves: BTreeMap<(i64, i64), (i64, bool)>,
    /// The results that a throw can have.
    pub throws: BTreeSet<i64>,
    pub finishes: Vec<Finish>,
}

pub(super) struct Experiment<'e, 'w> {
    pub game: &'e Game,
    pub sources: &'e [&'e SourceFile],
    pub build: &'e dyn Fn(&[Edit]) -> Compiled<Caller<'w>>,
    pub observe: &'e dyn Fn(&mut Caller<'w>) -> Result<Behaviour, Ungraded>,
}

/// The copies of one submission.
struct Copies<'c, 'w> {
    experiment: &'c Experiment<'c, 'w>,
    constants: &'c [Constant<'c>],
    /// Java is slow to compile, so one copy has every constant read a change from its environment. That is not quite the
    /// same program, so it may only confirm a constant.
    adjustable: Option<Caller<'w>>,
    /// By the constant's place and its change. A copy that does not compile has no behaviour.
    seen: BTreeMap<(usize, i64), Option<Behaviour>>,
}

impl Copies<'_, '_> {
    /// The first of these constants that the code obeys as `amount`.
    fn obeyed(&mut self, places: &[usize], amount: &Amount, base: &Behaviour) -> Result<Option<usize>, Ungraded> {
        let (experiment, constants) = (self.experiment, self.constants);
        let change =
            |place: usize| if constants[place].value == Some(-amount.value) { -amount.change } else { amount.change };
        let follows = |changed: &Behaviour| experiment.follows(amount, base, changed) == Some(true);
        for &place in places {
            let Some(caller) = &mut self.adjustable else { break };
            caller.restart_with(variable(place), change(place));
            if follows(&(experiment.observe)(caller)?) {
                return Ok(Some(place));
            }
        }
        for &place in places {
            let key = (place, change(place));
            if !self.seen.contains_key(&key) {
                if self.seen.len() >= MAX_BUILDS {
                    return Err(Ungraded::Refused(
                        "there is no grade: it has too many constants to try each".to_owned(),
                    ));
                }
                let built = (experiment.build)(&with_added([(&constants[place], key.1.to_string())]))?;
                self.seen.insert(key, built.ok().map(|mut caller| (experiment.observe)(&mut caller)).transpose()?);
            }
            if self.seen[&key].as_ref().is_some_and(follows) {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

fn variable(place: usize) -> String {
    format!("DICERACE_CONSTANT_{place}")
}

impl Experiment<'_, '_> {
    pub fn judge(&self, base: &Behaviour, scheme: Scheme<'_>) -> Result<Vec<Check>, Ungraded> {
        let has_main_files = self.sources.iter().any(|source| !source.is_side_file());
        let sources = self.sources.iter().filter(|source| !(has_main_files && source.is_side_file()));
        let constants: Vec<Constant<'_>> = sources.flat_map(|source| source.constants()).collect();
        let adjustment =
            |place| format!("Integer.parseInt(System.getenv().getOrDefault(\"{}\", \"0\"))", variable(place));
        let adjustable = match scheme.language == Language::Java && !constants.is_empty() {
            true => (self.build)(&with_added(constants.iter().zip((0..).map(adjustment))))?.ok(),
            false => None,
        };
        let mut copies = Copies { experiment: self, constants: &constants, adjustable, seen: BTreeMap::new() };
        let (mut taken, mut checks) = (BTreeSet::new(), Vec::new());
        for amount in &amounts(self.game) {
            let aspect = format!("{} ({})", amount.name, amount.value);
            let mut fitting: Vec<usize> = (0..constants.len()).filter(|place| !taken.contains(place)).collect();
            fitting.retain(|&place| constants[place].value.is_none_or(|value| may_be(amount, value)));
            fitting.sort_by_key(|&place| {
                (constants[place].value.is_none(), !has_a_word_of(constants[place].name, &amount.name))
            });
            let fixed: Vec<usize> = fitting.iter().copied().filter(|&place| !constants[place].is_variable).collect();
            let check = if !fixed.is_empty() && self.follows(amount, base, base).is_none() {
                scheme.hidden(&aspect, 1.0, "the parts that would show it")
            } else if let Some(place) = copies.obeyed(&fixed, amount, base)? {
                taken.insert(place);
                scheme.check(&aspect, 1.0, &format!("the game follows {}", quoted(constants[place].name)), None)
            } else {
                scheme.check(&aspect, 1.0, "", Some(unnamed(amount, fitting.iter().map(|&place| &constants[place]))))
            };
            checks.push(Check { name: amount.name.clone(), ..check });
        }
        Ok(scheme.marked(checks))
    }

    /// Whether code has changed as the game does with this amount, unless what can be called does not show that. A
    /// move that was wrong before is left out, since it has cost marks already.
    fn follows(&self, amount: &Amount, base: &Behaviour, changed: &Behaviour) -> Option<bool> {
        let is_by_games =
            (!base.finishes.is_empty()).then(|| !changed.finishes.is_empty() && changed.finishes != base.finishes);
        if amount.changes_die(self.game) {
            let is_by_throws = changed.throws.len() as i64 == base.throws.len() as i64 + amount.change;
            return if base.throws.len() > 1 { Some(is_by_throws) } else { is_by_games };
        } else if amount.is_goal() && self.game.board().overshoot() == Overshoot::Win {
            let goal = amount.changed.board().goal().number();
            let has_winner = |(squares, _): &Finish| squares.iter().any(|&square| square >= goal - 1);
            return is_by_games.map(|has_changed| has_changed && changed.finishes.iter().all(has_winner));
        } else if base.moves.is_empty() {
            return is_by_games;
        }
        let mut is_shown = false;
        for (&(from, total), &(end, is_right)) in &base.moves {
            let (Some(alters), Some((new, _))) =
                (amount.alters(self.game, from, total), changed.moves.get(&(from, total)))
            else {
                continue;
            };
            if is_right && alters != (*new != end) {
                return Some(false);
            }
            is_shown |= alters && *new != end;
        }
        Some(is_shown)
    }
}

/// A step back may be written as negative, and a board of 36 squares has its goal on 35.
fn may_be(amount: &Amount, value: i64) -> bool {
    value.unsigned_abs() == amount.value.unsigned_abs() || (amount.is_goal() && value.abs_diff(amount.value) == 1)
}

/// The constant whose name is nearest to the amount's is tried first, which only saves time.
fn has_a_word_of(constant: &str, amount: &str) -> bool {
    amount.split('_').next().is_some_and(|word| constant.to_lowercase().contains(word))
}

fn unnamed<'c>(amount: &Amount, fitting: impl Iterator<Item = &'c Constant<'c>>) -> String {
    let (variables, constants): (Vec<_>, Vec<_>) =
        fitting.filter(|constant| constant.value.is_some()).partition(|constant| constant.is_variable);
    let names = |constants: &[&Constant<'_>]| list(constants.iter().map(|constant| quoted(constant.name)), "or");
    let Amount { name, value, change, .. } = amount;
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
