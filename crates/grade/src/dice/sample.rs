//! The throws of one kind of dice, counted and judged.

use dicerace_core::rules::text::{counted, grouped};
use dicerace_core::rules::{Action, ActionId, Deck, Detail, Dice};

use super::decks::Decks;
use super::fairness::{Bias, BinCounts, rounded_sum};
use crate::report::CheckResult;

/// Totals are pooled into about this many bins, so that a die of many sides is judged on as few throws.
const MAX_BINS: u64 = 40;
/// Fairness stays undecided on fewer throws than this for each bin.
const MIN_THROWS_PER_BIN: u64 = 100;
/// So many of an action's throws, all shown die by die, leave its fairness to the single dice of all actions.
const MIN_SHOWN: u64 = 10;

/// The usual causes of unfair dice.
pub(crate) const BY_ROUNDING: &str =
    ", as if each die were made by rounding, which halves the chance of its lowest and highest face";
pub(crate) const BY_ONE_DRAW: &str = ", as if one random number stood for all the dice";

/// The throws of one action, or the single dice of all.
pub(super) struct ThrowSample {
    pub action: Option<ActionId>,
    pub dice: Dice,
    pub deck: Option<Deck>,
    /// The throws whose single dice were counted too.
    pub shown: u64,
    /// The least and greatest total of each bin.
    bins: Vec<(i64, i64)>,
    pub chances: Vec<f64>,
    /// What the chances would be if each die were made by rounding.
    rounded: Option<Vec<f64>>,
    /// Whether the least and the greatest total have come.
    ends: [bool; 2],
    all: BinCounts,
    /// Without the throws that an earlier game may have foretold.
    fresh: BinCounts,
}

impl ThrowSample {
    pub fn new(dice: &Dice, action: Option<ActionId>, deck: Option<Deck>) -> Self {
        let (totals, whole) = (dice.throws(Detail::Total), dice.total_weight());
        let min_weight = if totals.len() as u64 > MAX_BINS { 2 * whole / MAX_BINS } else { 1 };
        let (mut bins, mut weights) = (Vec::<(i64, i64)>::new(), Vec::<u64>::new());
        for (total, weight) in totals.iter().map(|throw| (throw.total(), throw.weight())) {
            match bins.last_mut().zip(weights.last_mut()) {
                Some((bin, pooled)) if *pooled < min_weight => (bin.1, *pooled) = (total, *pooled + weight),
                _ => {
                    bins.push((total, total));
                    weights.push(weight);
                }
            }
        }
        let counts = BinCounts::new(bins.len());
        let chances = weights.iter().map(|&weight| weight as f64 / whole as f64).collect();
        let rounded = match *dice {
            Dice::Sum { count, sides: sides @ 3.., .. } if totals.len() == bins.len() => {
                Some(rounded_sum(count as usize, sides as usize))
            }
            _ => None,
        };
        let (dice, all, fresh) = (dice.clone(), counts.clone(), counts);
        Self { action, dice, deck, shown: 0, bins, chances, rounded, ends: [false; 2], all, fresh }
    }

    pub fn is_shown(&self) -> bool {
        self.shown >= MIN_SHOWN && self.shown == self.all.total()
    }

    pub fn needed(&self) -> u64 {
        MIN_THROWS_PER_BIN * (self.bins.len() as u64).max(6)
    }

    pub fn add(&mut self, total: i64, is_fresh: bool) {
        let Some(bin) = self.bins.iter().position(|&(least, greatest)| (least..=greatest).contains(&total)) else {
            return;
        };
        self.ends[0] |= total == self.bins[0].0;
        self.ends[1] |= total == self.bins[self.bins.len() - 1].1;
        self.all.add(bin);
        if is_fresh {
            self.fresh.add(bin);
        }
    }

    /// Where games have been `repeated`, only the throws that no earlier one foretold are a sample.
    pub fn counts(&self, repeated: bool) -> &BinCounts {
        if repeated { &self.fresh } else { &self.all }
    }

    /// Whether both ends of the range have come in `count` throws. Right dice fail with at most this `risk`.
    pub fn range(&self, count: u64, risk: f64) -> CheckResult {
        let (dice, throws) = (&self.dice, self.dice.throws(Detail::Total));
        let ends = [throws[0], throws[throws.len() - 1]];
        let is_missing =
            |&end: &usize| !self.ends[end] && is_overdue(ends[end].weight(), dice.total_weight(), count, risk);
        let (least, greatest, seen) = (ends[0].total(), ends[1].total(), counted(self.all.total(), "throw"));
        if let Some(missing) = (0..2).find(is_missing).map(|end| ends[end].total()) {
            let example = format!("{dice} should give {least} to {greatest}; in {seen}, {missing} never came");
            CheckResult::failed(format!("{missing} never came"), vec![example])
        } else if count == 0 {
            CheckResult::undecided("never reached")
        } else if self.ends == [true; 2] || count >= self.needed() {
            CheckResult::passed(format!("{seen} within {least} to {greatest}"))
        } else {
            CheckResult::undecided(format!("{least} and {greatest} have not both come in {seen}"))
        }
    }

    pub fn fairness(&self, counts: &BinCounts, risk: f64) -> CheckResult {
        let seen = counted(counts.total(), if self.deck.is_some() { "card" } else { "throw" });
        if let Some(bias) = counts.bias(&self.chances, self.rounded.as_deref(), risk) {
            let example = match self.deck {
                Some(_) => format!("the deck should be shuffled; {seen} came in an order that chance does not explain"),
                None => self.describe(counts, bias),
            };
            CheckResult::failed(format!("unfair in {seen}"), vec![example])
        } else if counts.total() < self.needed() {
            CheckResult::undecided(format!("{seen} of the {} needed", grouped(self.needed())))
        } else if counts.leaning(&self.chances, self.rounded.as_deref()) > 0.0 {
            CheckResult::undecided(format!("{seen} look unfair, but do not prove it"))
        } else {
            CheckResult::passed(format!("no bias in {seen}"))
        }
    }

    fn describe(&self, counts: &BinCounts, bias: Bias) -> String {
        let label = |bin: usize| match self.bins[bin] {
            (least, greatest) if least == greatest => least.to_string(),
            (least, greatest) => format!("{least} to {greatest}"),
        };
        let came = |counts: &[u64], bin: usize| {
            let fair = grouped((counts.iter().sum::<u64>() as f64 * self.chances[bin]).round() as u64);
            format!("{} came {}, where fair dice give about {fair}", label(bin), counted(counts[bin], "time"))
        };
        let throws = format!("in {} of {}", counted(counts.total(), "throw"), self.dice);
        match bias {
            Bias::Sequence(first, second) => {
                let came = came(&counts.after[first], second);
                format!("one throw depends on the last: {throws}, after {}, {came}", label(first))
            }
            Bias::Rounding => format!("{throws}, {}{BY_ROUNDING}", came(&counts.bins, 0)),
            Bias::Share(bin) => {
                let share = |bin: usize| counts.bins[bin] as f64 / (counts.total() as f64 * self.chances[bin]);
                let is_flat = self.chances[0] < self.chances[1] && share(0) > 2.0 && share(self.bins.len() - 1) > 2.0;
                format!("{throws}, {}{}", came(&counts.bins, bin), if is_flat { BY_ONE_DRAW } else { "" })
            }
        }
    }
}

/// Whether every kind of card has come among `count`. While one has not, its chance is no less than in a whole deck.
pub(super) fn range_of_cards(action: &Action, deck: Deck, decks: &Decks<'_>, count: u64, risk: f64) -> CheckResult {
    let seen = counted(count, "card");
    let unseen = action.throws().iter().filter(|card| !decks.has_come(deck, card.total()));
    let Some(card) = unseen.max_by_key(|card| card.weight()) else {
        return CheckResult::passed(format!("every kind in {seen}"));
    };
    let name = action.labels.shown(card.total());
    if is_overdue(card.weight(), action.total_weight(), count, risk / action.throws().len() as f64) {
        let example =
            format!("the deck should have {} of {name}; in {seen}, none came", counted(card.weight(), "card"));
        CheckResult::failed(format!("{name} never came"), vec![example])
    } else if count >= MIN_THROWS_PER_BIN * MAX_BINS {
        CheckResult::passed(format!("{seen}, all of the deck"))
    } else {
        CheckResult::undecided(format!("{name} has not come in {seen}"))
    }
}

/// Whether a throw of this `weight` in the `whole` is missed `count` times in a row with less than this `risk`.
fn is_overdue(weight: u64, whole: u64, count: u64, risk: f64) -> bool {
    count as f64 * (-(weight as f64 / whole as f64)).ln_1p() < risk.ln()
}
