//! The throws that a program printed: their range and their fairness.
//!
//! Fair dice fail here less than once in 20,000 gradings: [`RISK`] for each of two counts, and [`MISSING_END`] for
//! each end of the range, all shared among the actions.

mod decks;
mod fairness;
mod repeats;
mod sample;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Deck, Dice, Game};

use self::decks::Decks;
pub(crate) use self::decks::Overdrawn;
use self::repeats::Repeats;
pub(crate) use self::repeats::repetition_note;
pub(crate) use self::sample::{BY_ONE_DRAW, BY_ROUNDING};
use self::sample::{ThrowSample, range_of_cards};
use crate::coverage::{Coverage, splits};
use crate::report::{CheckResult, CheckStatus};

const RISK: f64 = 2e-5;
const MISSING_END: f64 = 1e-6;
/// A deck is judged by the ranks of its cards, as faces of this die.
const RANKS: Dice = Dice::Sum { count: 1, sides: 6, bonus: 0 };

pub(crate) struct DiceLog<'g> {
    game: &'g Game,
    /// Where several actions throw the same kind of die, that die comes last.
    dice: Vec<ThrowSample>,
    decks: Decks<'g>,
    pub repeats: Repeats,
    /// Whether the last throw was one that no earlier game foretold.
    is_fresh: bool,
    random: Generator,
    /// The range and the fairness, where the draws have shown them and no throws need be counted.
    pub known: Option<[CheckResult; 2]>,
}

impl<'g> DiceLog<'g> {
    pub fn new(coverage: &Coverage<'g>) -> Self {
        let game = coverage.game;
        let of_action = |id| {
            let action = game.action(id);
            ThrowSample::new(action.deck.map_or(&action.dice, |_| &RANKS), Some(id), action.deck)
        };
        let mut dice: Vec<ThrowSample> = coverage.dice_actions().map(of_action).collect();
        let single = |die: &ThrowSample| match die.dice {
            Dice::Sum { sides, .. } if die.deck.is_none() => Some(Dice::Sum { count: 1, sides, bonus: 0 }),
            _ => None,
        };
        if let [first, _, ..] = &dice[..] {
            let common = single(first).filter(|_| dice.iter().all(|die| single(die) == single(first)));
            dice.extend(common.map(|common| ThrowSample::new(&common, None, None)));
        }
        let (decks, repeats) = (Decks::new(game.cards()), Repeats::new(dice.first().map_or(&[], |die| &die.chances)));
        Self { game, dice, decks, repeats, is_fresh: true, random: Generator::new(0), known: None }
    }

    /// Notes one move, whether it took a throw or not. `faces` are its single dice, where they are shown.
    pub fn record(&mut self, action: ActionId, total: i64, faces: &[i64]) {
        let Some(die) = self.dice.iter().position(|die| die.action == Some(action)) else {
            return self.repeats.record(None);
        };
        self.is_fresh = self.repeats.is_next_fresh();
        self.repeats.record(Some(total));
        if self.dice[die].deck.is_none() {
            self.dice[die].add(total, self.is_fresh);
            self.record_single_dice(die, total, faces);
        }
    }

    fn record_single_dice(&mut self, die: usize, total: i64, faces: &[i64]) {
        let mut faces = match self.dice[die].dice {
            Dice::Sum { count: 1, bonus, .. } => vec![total - bonus],
            _ => faces.to_vec(),
        };
        let [actions @ .., singles @ ThrowSample { action: None, .. }] = &mut self.dice[..] else { return };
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
        self.repeats.end_game();
    }

    fn count(&self, die: &ThrowSample) -> u64 {
        die.counts(self.repeats.has_any()).total()
    }

    /// Whether more throws of this action would still sharpen the verdict much.
    pub fn wants_more(&self, action: ActionId) -> bool {
        let own = self.dice.iter().find(|die| die.action == Some(action));
        let judged = own.filter(|die| !die.is_shown()).or(own.and(self.dice.last()));
        judged.is_some_and(|die| self.count(die) < 4 * die.needed())
    }

    /// Whether both ends of each range have come. Throws outside it are faults of their own.
    pub fn range(&self) -> CheckResult {
        let risk = MISSING_END / self.dice.len() as f64;
        let judge = |die: &ThrowSample| match die.action.zip(die.deck) {
            Some((action, deck)) => range_of_cards(self.game.action(action), deck, &self.decks, self.count(die), risk),
            None => die.range(self.count(die), risk),
        };
        self.known.clone().map_or_else(|| self.combined(judge), |[range, _]| range)
    }

    pub fn fairness(&self) -> CheckResult {
        let judge = |die: &ThrowSample| die.fairness(die.counts(self.repeats.has_any()), RISK / self.dice.len() as f64);
        self.known.clone().map_or_else(|| self.combined(judge), |[_, fairness]| fairness)
    }

    /// The worst status of any action's dice, with the words of those that have it.
    fn combined(&self, judge: impl Fn(&ThrowSample) -> CheckResult) -> CheckResult {
        // Single dice and the throws that they make up can each fail, but only one of them need pass.
        let has_shown = self.dice.iter().any(ThrowSample::is_shown);
        let is_needed = |die: &ThrowSample| if die.action.is_some() { !die.is_shown() } else { has_shown };
        let judged = |die| Some(judge(die)).filter(|result| result.status == CheckStatus::Failed || is_needed(die));
        let each: Vec<CheckResult> = self.dice.iter().filter_map(judged).collect();
        let is_met = |status: &CheckStatus| each.iter().any(|result| result.status == *status);
        let status =
            [CheckStatus::Failed, CheckStatus::Undecided].into_iter().find(is_met).unwrap_or(CheckStatus::Passed);
        let worst = each.into_iter().filter(|result| result.status == status);
        let (summaries, examples): (Vec<_>, Vec<_>) = worst.map(|result| (result.summary, result.examples)).unzip();
        CheckResult { status, summary: summaries.join("; "), examples: examples.concat() }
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
