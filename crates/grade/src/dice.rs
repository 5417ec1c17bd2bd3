//! The throws that a program printed: their range and their fairness.
//!
//! Fair dice fail here less than once in 20,000 gradings: [`RISK`] for each of two counts, and [`MISSING_END`] for
//! each end of the range, all shared among the actions.

use dicerace_core::play::Generator;
use dicerace_core::rules::text::{counted, grouped};
use dicerace_core::rules::{ActionId, Deck, Detail, Dice, Game};
use rustc_hash::FxHashMap;

use super::coverage::{Coverage, splits};
use super::decks::{Decks, Overdrawn};
use super::fairness::{Bias, BinCounts, rounded_sum};
use super::report::Status;

const RISK: f64 = 2e-5;
const MISSING_END: f64 = 1e-6;
/// Totals are pooled into about this many bins, so that a die of many sides is judged on as few throws.
const MAX_BINS: u64 = 40;
/// Fairness stays undecided on fewer throws than this for each bin.
const MIN_THROWS_PER_BIN: u64 = 100;
/// Two games that open with the same throws, against these odds, are taken for one game played twice.
const COINCIDENCE: f64 = 1e-6;

/// So many of an action's throws, all shown die by die, leave its fairness to the single dice of all actions.
const MIN_SHOWN: u64 = 10;
/// A deck is judged by the ranks of its cards, as faces of this die.
const RANKS: Dice = Dice::Sum { count: 1, sides: 6, bonus: 0 };

/// The status of a check, its summary and its examples.
pub(crate) type CheckResult = (Status, String, Vec<String>);

/// The throws of one action, or the single dice of all.
struct Die {
    action: Option<ActionId>,
    dice: Dice,
    deck: Option<Deck>,
    /// The throws whose single dice were counted too.
    shown: u64,
    /// The least and greatest total of each bin.
    bins: Vec<(i64, i64)>,
    chances: Vec<f64>,
    /// What the chances would be if each die were made by rounding.
    rounded: Option<Vec<f64>>,
    /// Whether the least and the greatest total have come.
    ends: [bool; 2],
    all: BinCounts,
    /// Without the throws that an earlier game may have foretold.
    fresh: BinCounts,
}

/// A game's throws, and its moves with or without one.
#[derive(Default)]
struct GameThrows {
    throws: Vec<i64>,
    moves: usize,
}

pub(crate) struct DiceLog<'g> {
    game: &'g Game,
    /// Where several actions throw the same kind of die, that die comes last.
    dice: Vec<Die>,
    decks: Decks<'g>,
    /// Whether the last throw was one that no earlier game foretold.
    is_fresh: bool,
    random: Generator,
    /// The longest earlier game with each opening or part of one. A program seeded by the clock, or by a
    /// constant, repeats its throws when it is restarted, and counting those again would make it seem unfair.
    explored: FxHashMap<Vec<i64>, GameThrows>,
    /// The number of throws that tell one game from another.
    pub opening_length: usize,
    current: GameThrows,
    /// Whether this game's throws have parted from those of the earlier game that it opened like.
    has_parted: bool,
    last_opening: Vec<i64>,
    /// The games that began as an earlier one did.
    pub replays: u64,
    pub games: u64,
    /// The range and the fairness, where the draws have shown them and no throws need be counted.
    pub known: Option<[CheckResult; 2]>,
}

impl<'g> DiceLog<'g> {
    pub fn new(coverage: &Coverage<'g>) -> Self {
        let of_action = |id| {
            let action = coverage.game.action(id);
            Die { action: Some(id), deck: action.deck, ..Die::new(action.deck.map_or(&action.dice, |_| &RANKS)) }
        };
        let mut dice: Vec<Die> = coverage.dice_actions().map(of_action).collect();
        let single = |die: &Die| match die.dice {
            Dice::Sum { sides, .. } if die.deck.is_none() => Some(Dice::Sum { count: 1, sides, bonus: 0 }),
            _ => None,
        };
        if let [first, _, ..] = &dice[..] {
            let common = single(first).filter(|_| dice.iter().all(|die| single(die) == single(first)));
            dice.extend(common.map(|common| Die::new(&common)));
        }
        let same_twice: f64 = dice.first().map_or(0.0, |die| die.chances.iter().map(|chance| chance * chance).sum());
        Self {
            game: coverage.game,
            dice,
            decks: Decks::new(coverage.game.cards()),
            is_fresh: true,
            random: Generator::new(0),
            opening_length: (COINCIDENCE.log(same_twice).ceil() as usize).clamp(4, 64),
            explored: FxHashMap::default(),
            current: GameThrows::default(),
            has_parted: false,
            last_opening: Vec::new(),
            replays: 0,
            games: 0,
            known: None,
        }
    }

    fn opening(&self) -> &[i64] {
        &self.current.throws[..self.current.throws.len().min(self.opening_length)]
    }

    /// The next throw of the earlier game that this one is repeating.
    fn repeated_throw(&self) -> Option<i64> {
        self.explored.get(self.opening())?.throws.get(self.current.throws.len()).copied().filter(|_| !self.has_parted)
    }

    /// Notes one move, whether it took a throw or not. `faces` are its single dice, where they are shown.
    pub fn record(&mut self, action: ActionId, total: i64, faces: &[i64]) {
        if let Some(die) = self.dice.iter().position(|die| die.action == Some(action)) {
            let is_opening = self.current.throws.len() < self.opening_length;
            // This looks only at earlier throws, so the throws that it keeps are still a fair sample.
            self.is_fresh = self.explored.get(self.opening()).is_none_or(|earlier| {
                // Throws part in a program that draws on its generator at every move, and then it is moves that count.
                let is_beyond = !self.has_parted || self.current.moves >= earlier.moves;
                !is_opening && is_beyond && self.current.throws.len() >= earlier.throws.len()
            });
            if self.dice[die].deck.is_none() {
                self.dice[die].add(total, self.is_fresh);
                self.record_single_dice(die, total, faces);
            }
            self.has_parted |= self.repeated_throw().is_some_and(|repeated| repeated != total);
            if is_opening {
                self.explored.entry(self.opening().to_vec()).or_default();
            }
            self.current.throws.push(total);
        }
        self.current.moves += 1;
    }

    fn record_single_dice(&mut self, die: usize, total: i64, faces: &[i64]) {
        let mut faces = match self.dice[die].dice {
            Dice::Sum { count: 1, bonus, .. } => vec![total - bonus],
            _ => faces.to_vec(),
        };
        let [actions @ .., singles @ Die { action: None, .. }] = &mut self.dice[..] else { return };
        actions[die].shown += u64::from(!faces.is_empty());
        // A program may sort its dice before it shows them.
        while !faces.is_empty() {
            singles.add(faces.swap_remove(self.random.below(faces.len() as u64) as usize), self.is_fresh);
        }
    }

    /// Notes a card of the last move, whose face may be unknown.
    pub fn draw(&mut self, deck: Deck, face: Option<i64>) -> Result<(), Overdrawn> {
        let rank = self.decks.draw(deck, face, RANKS.total_weight())?;
        if let Some((die, rank)) = self.dice.iter_mut().find(|die| die.deck == Some(deck)).zip(rank) {
            die.add(rank, self.is_fresh);
        }
        Ok(())
    }

    pub fn end_game(&mut self) {
        self.decks.end_game();
        let opening = self.opening().to_vec();
        let current = std::mem::take(&mut self.current);
        self.has_parted = false;
        if opening.is_empty() {
            return;
        }
        let is_whole = opening.len() == self.opening_length;
        let is_replay = if is_whole { self.explored.contains_key(&opening) } else { opening == self.last_opening };
        (self.games, self.replays) = (self.games + 1, self.replays + u64::from(is_replay));
        if is_whole {
            let earlier = self.explored.entry(opening.clone()).or_default();
            earlier.moves = earlier.moves.max(current.moves);
            if current.throws.len() > earlier.throws.len() {
                earlier.throws = current.throws;
            }
        }
        self.last_opening = opening;
    }

    /// Whether replays are too common to be chance.
    pub fn repeats_itself(&self) -> bool {
        self.replays >= 2 && 2 * self.replays >= self.games
    }

    fn sample<'d>(&self, die: &'d Die) -> &'d BinCounts {
        if self.replays > 0 { &die.fresh } else { &die.all }
    }

    pub fn is_empty(&self) -> bool {
        self.dice.is_empty()
    }

    /// Whether more throws of this action would still sharpen the verdict much.
    pub fn wants_more(&self, action: ActionId) -> bool {
        let own = self.dice.iter().find(|die| die.action == Some(action));
        let judged = own.filter(|die| !die.is_shown()).or(own.and(self.dice.last()));
        judged.is_some_and(|die| self.sample(die).total() < 4 * die.needed())
    }

    pub fn is_satisfied(&self) -> bool {
        !self.dice.iter().filter_map(|die| die.action).any(|action| self.wants_more(action))
    }

    /// Whether both ends of each range have come. Throws outside it are faults of their own.
    pub fn range(&self) -> CheckResult {
        if let Some([range, _]) = &self.known {
            return range.clone();
        }
        self.combined(|die| {
            if let Some((action, deck)) = die.action.zip(die.deck) {
                return self.range_of_cards(action, deck, self.sample(die).total());
            }
            let (count, throws) = (self.sample(die).total(), die.dice.throws(Detail::Total));
            let ends = [throws[0], throws[throws.len() - 1]];
            let is_overdue = |end: usize| {
                let chance = ends[end].weight() as f64 / die.dice.total_weight() as f64;
                !die.ends[end] && count as f64 * (-chance).ln_1p() < (MISSING_END / self.dice.len() as f64).ln()
            };
            let (least, greatest, seen) = (ends[0].total(), ends[1].total(), counted(die.all.total(), "throw"));
            if let Some(end) = (0..2).find(|&end| is_overdue(end)) {
                let (dice, missing) = (&die.dice, ends[end].total());
                let example = format!("{dice} should give {least} to {greatest}; in {seen}, {missing} never came");
                (Status::Failed, format!("{missing} never came"), vec![example])
            } else if count == 0 {
                (Status::Undecided, "never reached".to_owned(), Vec::new())
            } else if die.ends == [true; 2] || count >= die.needed() {
                (Status::Passed, format!("{seen} within {least} to {greatest}"), Vec::new())
            } else {
                (Status::Undecided, format!("{least} and {greatest} have not both come in {seen}"), Vec::new())
            }
        })
    }

    /// Whether every kind of card has come. While one has not, its chance is no less than in a whole deck.
    fn range_of_cards(&self, id: ActionId, deck: Deck, count: u64) -> CheckResult {
        let (action, seen) = (self.game.action(id), counted(count, "card"));
        let unseen = action.throws().iter().filter(|card| !self.decks.has_come(deck, card.total()));
        let Some(card) = unseen.max_by_key(|card| card.weight()) else {
            return (Status::Passed, format!("every kind in {seen}"), Vec::new());
        };
        let (chance, name) = (card.weight() as f64 / action.total_weight() as f64, action.labels.shown(card.total()));
        let risk = MISSING_END / (self.dice.len() * action.throws().len()) as f64;
        if count as f64 * (-chance).ln_1p() < risk.ln() {
            let example =
                format!("the deck should have {} of {name}; in {seen}, none came", counted(card.weight(), "card"));
            (Status::Failed, format!("{name} never came"), vec![example])
        } else if count >= MIN_THROWS_PER_BIN * MAX_BINS {
            (Status::Passed, format!("{seen}, all of the deck"), Vec::new())
        } else {
            (Status::Undecided, format!("{name} has not come in {seen}"), Vec::new())
        }
    }

    pub fn fairness(&self) -> CheckResult {
        if let Some([_, fairness]) = &self.known {
            return fairness.clone();
        }
        self.combined(|die| {
            let counts = self.sample(die);
            let seen = counted(counts.total(), if die.deck.is_some() { "card" } else { "throw" });
            match counts.bias(&die.chances, die.rounded.as_deref(), RISK / self.dice.len() as f64) {
                Some(_) if die.deck.is_some() => {
                    let example =
                        format!("the deck should be shuffled; {seen} came in an order that chance does not explain");
                    (Status::Failed, format!("unfair in {seen}"), vec![example])
                }
                Some(bias) => (Status::Failed, format!("unfair in {seen}"), vec![die.describe(counts, bias)]),
                None if counts.total() < die.needed() => {
                    (Status::Undecided, format!("{seen} of the {} needed", grouped(die.needed())), Vec::new())
                }
                None if counts.leaning(&die.chances, die.rounded.as_deref()) > 0.0 => {
                    (Status::Undecided, format!("{seen} look unfair, but do not prove it"), Vec::new())
                }
                None => (Status::Passed, format!("no bias in {seen}"), Vec::new()),
            }
        })
    }

    /// The worst status of any action's dice, with the words of those that have it.
    fn combined(&self, judge: impl Fn(&Die) -> CheckResult) -> CheckResult {
        // Single dice and the throws that they make up can each fail, but only one of them need pass.
        let has_shown = self.dice.iter().any(Die::is_shown);
        let is_needed = |die: &Die| if die.action.is_some() { !die.is_shown() } else { has_shown };
        let judged = |die| Some(judge(die)).filter(|(status, ..)| *status == Status::Failed || is_needed(die));
        let mut each: Vec<CheckResult> = self.dice.iter().filter_map(judged).collect();
        let is_met = |status: &Status| each.iter().any(|(met, ..)| met == status);
        let worst = [Status::Failed, Status::Undecided].into_iter().find(is_met).unwrap_or(Status::Passed);
        each.retain(|(status, ..)| *status == worst);
        let summaries: Vec<&str> = each.iter().map(|(_, summary, _)| summary.as_str()).collect();
        (worst, summaries.join("; "), each.iter().flat_map(|(.., examples)| examples.clone()).collect())
    }
}

impl Die {
    fn new(dice: &Dice) -> Self {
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
        Self { action: None, dice, deck: None, shown: 0, bins, chances, rounded, ends: [false; 2], all, fresh }
    }

    fn is_shown(&self) -> bool {
        self.shown >= MIN_SHOWN && self.shown == self.all.total()
    }

    fn needed(&self) -> u64 {
        MIN_THROWS_PER_BIN * (self.bins.len() as u64).max(6)
    }

    fn bin_of(&self, total: i64) -> Option<usize> {
        self.bins.iter().position(|&(least, greatest)| (least..=greatest).contains(&total))
    }

    fn add(&mut self, total: i64, is_fresh: bool) {
        let Some(bin) = self.bin_of(total) else { return };
        self.ends[0] |= total == self.bins[0].0;
        self.ends[1] |= total == self.bins[self.bins.len() - 1].1;
        self.all.add(bin);
        if is_fresh {
            self.fresh.add(bin);
        }
    }

    fn describe(&self, counts: &BinCounts, bias: Bias) -> String {
        let label = |bin: usize| match self.bins[bin] {
            (least, greatest) if least == greatest => least.to_string(),
            (least, greatest) => format!("{least} to {greatest}"),
        };
        let came = |counts: &[u64], bin: usize| {
            let fair = (counts.iter().sum::<u64>() as f64 * self.chances[bin]).round() as u64;
            format!(
                "{} came {}, where fair dice give about {}",
                label(bin),
                counted(counts[bin], "time"),
                grouped(fair)
            )
        };
        let throws = format!("in {} of {}", counted(counts.total(), "throw"), self.dice);
        match bias {
            Bias::Sequence(first, second) => {
                format!(
                    "one throw depends on the last: {throws}, after {}, {}",
                    label(first),
                    came(counts.after(first), second)
                )
            }
            Bias::Rounding => {
                let cause =
                    "as if each die were made by rounding, which halves the chance of its lowest and highest face";
                format!("{throws}, {}, {cause}", came(&counts.bins, 0))
            }
            Bias::Share(bin) => {
                let share = |bin: usize| counts.bins[bin] as f64 / (counts.total() as f64 * self.chances[bin]);
                let is_flat = self.chances[0] < self.chances[1] && share(0) > 2.0 && share(self.bins.len() - 1) > 2.0;
                let hint = if is_flat { ", as if one random number stood for all the dice" } else { "" };
                format!("{throws}, {}{hint}", came(&counts.bins, bin))
            }
        }
    }
}

/// What is wrong with a printed throw, if the action cannot make it. `faces` are its single dice, where shown.
pub(crate) fn impossible(game: &Game, action: ActionId, total: i64, faces: &[i64]) -> Option<String> {
    let (name, dice) = (game.action(action).name(), &game.action(action).dice);
    let is_possible = !splits(game, action, total).1.is_empty();
    if is_possible && (faces.is_empty() || dice.throw_of(faces).is_some_and(|throw| throw.total() == total)) {
        return None;
    }
    let throws = game.action(action).throws();
    let (least, greatest) = (throws[0].total(), throws[throws.len() - 1].total());
    Some(if is_possible {
        let faces: Vec<String> = faces.iter().map(i64::to_string).collect();
        format!("the program threw {} = {total}, which is not a throw of {dice}", faces.join(" + "))
    } else if least == greatest {
        format!("{name} should always move {least}; the program moved {total}")
    } else {
        format!("the program threw {total}, which is not a throw of {dice} ({least} to {greatest})")
    })
}
