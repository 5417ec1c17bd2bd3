//! Checking what is thrown: dice, their labels, and a rule's `chance`.

use std::collections::{BTreeMap, HashSet};

use super::checker::Checker;
use super::notation::parse_dice;
use crate::rules::file::{MoveFile, Text, ThrowFile, Written};
use crate::rules::text::{grouped, printable, quoted};
use crate::rules::{Chance, Deck, Dice, Labels, MAX_CARDS, MAX_WEIGHT, Problem, Span, common_divisor, typed_numbers};

impl Checker<'_> {
    pub(super) fn throw(&mut self, file: &ThrowFile) -> Option<(Dice, Labels, Option<Deck>)> {
        let dice = self.dice(file.dice.as_ref()?)?;
        let (mut labels, mut taken) = (BTreeMap::new(), HashSet::new());
        for (total, written) in &file.labels {
            let label = printable(&written.value).trim().to_owned();
            let fault = match label.to_lowercase() {
                _ if label.is_empty() => Some("it is empty"),
                _ if label.contains(',') => Some("it holds a comma, which parts the throws of --dice"),
                _ if typed_numbers(&label).is_some() || reads_as_decimal(&label) => Some("it reads as a number"),
                folded if folded == "ask" => Some("`--dice ask` asks for real dice"),
                folded => (!taken.insert(folded)).then_some("another throw has that label"),
            };
            if let Some(fault) = fault {
                let message = format!("{} cannot be a label: {fault}", quoted(&label));
                self.problems.report(&written.span, message, "choose another label");
            } else if !dice.can_make(total.value) {
                let message = format!("{} has a label, but is not a throw of {dice}", total.value);
                self.problems.report(&total.span, message, "label the totals that can come up");
            } else if labels.insert(total.value, label).is_some() {
                self.problems.add(Problem::at(&total.span, format!("{} has two labels", total.value)));
            }
        }
        let deck = file.deck.as_ref().and_then(|span| self.deck(&dice, span));
        Some((dice, Labels(labels.into_iter().collect()), deck))
    }

    fn deck(&mut self, dice: &Dice, span: &Span) -> Option<Deck> {
        let cards = dice.total_weight() + u64::from(self.cards.copies.iter().sum::<u32>());
        self.problems.note(match dice {
            Dice::Faces(faces) if cards <= MAX_CARDS => Ok(self.cards.add_deck(faces)),
            Dice::Faces(_) => {
                Err(Problem::at(span, format!("the decks are over the limit of {} cards", grouped(MAX_CARDS))))
            }
            _ => Err(Problem::at(span, format!("a `deck` needs faces or weights, not {dice}"))
                .help("list its cards, as in `[1, 1, 2]` or `{ 1 = 4, 2 = 3 }`")),
        })
    }

    fn dice(&mut self, movement: &Written<MoveFile>) -> Option<Dice> {
        let faces = match &movement.value {
            MoveFile::Fixed(total) => return Some(Dice::Fixed(*total)),
            MoveFile::Notation(text) => {
                let dice = parse_dice(&text.value, &self.names);
                return self.problems.note(dice.map_err(|problem| text.locate(problem)));
            }
            MoveFile::Faces(faces) => faces,
        };
        let mut weights = BTreeMap::new();
        for (face, weight) in faces {
            if weight.value < 1 {
                let help = "leave out a face that never comes up";
                self.problems.report(&weight.span, "the lower limit for a weight is 1", help);
            }
            *weights.entry(*face).or_insert(0) += weight.value.max(1) as u128;
        }
        self.problems.note(match weights.values().sum::<u128>() {
            0 => Err(Problem::at(&movement.span, "a die needs at least 1 face")),
            total if total > MAX_WEIGHT.into() => {
                Err(Problem::at(&movement.span, "the total weight is over the limit of 2^53"))
            }
            _ => Ok(Dice::Faces(weights.into_iter().map(|(face, weight)| (face, weight as u64)).collect())),
        })
    }

    pub(super) fn chance(&mut self, text: &Text) -> Option<Chance> {
        let written = text.value.trim();
        let side = |side: &str| {
            let side = side.trim().trim_start_matches('(').trim_end_matches(')').trim();
            self.names.number(side).or_else(|| side.replace('_', "").parse().ok())
        };
        let fraction = match written.split_once('/') {
            Some((at_most, sides)) => side(at_most).zip(side(sides)),
            None => decimal(written),
        };
        let refuse = |reason: &str| Problem::at(&text.span, format!("the chance {} {reason}", quoted(written)));
        let too_fine = || refuse("needs a die with more sides than the limit of 2^53").help("use fewer digits");
        self.problems.note(match fraction {
            None if reads_as_decimal(written) && written.parse().is_ok_and(|share: f64| share > 0.0 && share < 1.0) => {
                Err(too_fine())
            }
            None if !reads_as_decimal(written) => {
                Err(refuse("is not a fraction").help("write it as in \"1/3\" or 0.25"))
            }
            Some((_, sides)) if sides > MAX_WEIGHT as i64 => Err(too_fine()),
            Some((at_most, sides)) if 0 < at_most && at_most < sides => Ok(Chance { at_most, sides }),
            _ => Err(refuse("must be above 0 and below 1")
                .help("write it as in \"1/3\" or 0.25; a rule that is certain needs none")),
        })
    }
}

fn reads_as_decimal(text: &str) -> bool {
    text.contains(|digit: char| digit.is_ascii_digit()) && text.replace('_', "").parse::<f64>().is_ok()
}

/// A decimal as a fraction in lowest terms, with no rounding.
fn decimal(text: &str) -> Option<(i64, i64)> {
    let text = text.replace('_', "");
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, part) = digits.split_once('.').unwrap_or((digits, ""));
    let part = part.trim_end_matches('0');
    let places = u32::try_from((part.len() as i64).checked_sub(exponent.parse().ok()?)?).ok()?;
    let (numerator, denominator): (u64, u64) = (format!("{whole}{part}").parse().ok()?, 10u64.checked_pow(places)?);
    let divisor = common_divisor(numerator, denominator);
    Some(((numerator / divisor).try_into().ok()?, (denominator / divisor).try_into().ok()?))
}
