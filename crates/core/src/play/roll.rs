//! One fall of an action's dice, thrown by us or typed by a player.

use std::collections::VecDeque;
use std::fmt;

use super::generator::Generator;
use crate::rules::text::{quoted, suggestion};
use crate::rules::{ActionId, Dice, Game, Labels, Move, Square, State, Throw, typed_numbers};

/// A throw together with the single dice that made it, where those are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roll {
    pub(super) throw: Throw,
    pub(super) dice: Vec<i64>,
}

/// A typed throw that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RollError(pub(super) String);

impl Roll {
    /// What the rules see.
    pub fn throw(&self) -> Throw {
        self.throw
    }

    /// The single dice; empty for a fixed move, a list of faces or a typed total.
    pub fn dice(&self) -> &[i64] {
        &self.dice
    }
}

#[doc(hidden)]
impl Roll {
    /// Throws the action's dice. A fixed move takes nothing from the generator.
    pub fn random(game: &Game, action: ActionId, generator: &mut Generator) -> Self {
        Self::of_dice(&game.action(action).dice, generator)
    }

    pub(super) fn of_dice(dice: &Dice, generator: &mut Generator) -> Self {
        match dice {
            Dice::Fixed(total) => Throw::of(*total).into(),
            Dice::Sum { .. } | Dice::Mixed { .. } => {
                let (sides, _) = dice.single_dice().unwrap_or_default();
                let faces: Vec<i64> = sides.into_iter().map(|sides| generator.die(sides as u64) as i64).collect();
                Self { throw: dice.throw_of(&faces).expect("these are the action's own dice"), dice: faces }
            }
            Dice::Faces(faces) => {
                let mut draw = generator.below(dice.total_weight());
                let mut is_drawn = |weight: u64| draw.checked_sub(weight).map(|rest| draw = rest).is_none();
                let (face, _) =
                    faces.iter().find(|(_, weight)| is_drawn(*weight)).expect("the draw is below the total weight");
                Throw::of(*face).into()
            }
        }
    }

    /// Reads a total (`9`), single dice (`3+6`, without any bonus) or a label, thrown for a move from `from`.
    /// A total is refused if the ways of making it give different results on this move.
    pub fn parse(game: &Game, action: ActionId, from: Square, text: &str) -> Result<Self, RollError> {
        Self::parse_in(game, game.first_state_on(from).ok(), action, text)
    }

    /// As [`Self::parse`], for a token in this state.
    pub(super) fn parse_in(game: &Game, state: Option<State>, id: ActionId, text: &str) -> Result<Self, RollError> {
        let action = game.action(id);
        let roll = Self::read(&action.dice, &action.labels, text)?;
        if !roll.dice.is_empty() {
            return Ok(roll);
        }
        let (throws, total) = (action.throws(), roll.throw.total());
        let splits = &throws[throws.partition_point(|throw| throw.total() < total)
            ..throws.partition_point(|throw| throw.total() <= total)];
        if game.has_several_tokens() && splits.len() > 1 {
            return Err(RollError(format!("it may matter which dice made {total}: give each die, joined by +")));
        }
        let Some(state) = state.filter(|&state| game.offer_of(state, id).is_some()) else {
            return Ok(splits[0].into());
        };
        let result = |moved: Move| (moved.outcome(), Vec::from_iter(moved.rules()), moved.variables().to_vec());
        let results = |throw| game.ways(state, id, throw).map(result);
        if splits[1..].iter().any(|&split| results(split).ne(results(splits[0]))) {
            let from = game.square_of(state);
            let message = format!("from square {from} it matters which dice made {total}: give each die, joined by +");
            return Err(RollError(message));
        }
        Ok(splits[0].into())
    }

    /// Reads a typed throw of these dice.
    pub(super) fn read(dice: &Dice, labels: &Labels, text: &str) -> Result<Self, RollError> {
        let numbers = labels.total_named(text).map(|total| vec![total]).or_else(|| typed_numbers(text));
        let numbers = numbers.ok_or_else(|| Self::not_a_throw(text, &[labels]))?;
        let (throw, faces) = match numbers[..] {
            [total] => (dice.can_make(total).then(|| Throw::of(total)), Vec::new()),
            _ => (dice.throw_of(&numbers), numbers),
        };
        let range = dice.range().filter(|_| faces.is_empty());
        throw.map(|throw| Self { throw, dice: faces }).ok_or_else(|| {
            let why = range.map(|range| format!(", which gives {} to {}", range.start(), range.end()));
            RollError(format!("{} is not a throw of {dice}{}", quoted(text.trim()), why.unwrap_or_default()))
        })
    }

    /// Refuses text that is no throw of any kind in this game.
    pub fn check_form(game: &Game, text: &str) -> Result<(), RollError> {
        let of_rules = game.rules().iter().flat_map(|rule| &rule.roll).map(|roll| &roll.labels);
        let labels: Vec<&Labels> = game.actions().iter().map(|action| &action.labels).chain(of_rules).collect();
        let is_throw = typed_numbers(text).is_some() || labels.iter().any(|labels| labels.total_named(text).is_some());
        if is_throw { Ok(()) } else { Err(Self::not_a_throw(text, &labels)) }
    }

    fn not_a_throw(text: &str, labels: &[&Labels]) -> RollError {
        let known: Vec<&str> =
            labels.iter().flat_map(|labels| labels.iter()).map(|(_, label)| label).take(200).collect();
        let help = match known[..] {
            [] => "give a total such as 9, or the dice as in 3+6".to_owned(),
            _ => suggestion(text.trim(), &known),
        };
        RollError(format!("{} is not a throw: {help}", quoted(text.trim())))
    }
}

impl From<Throw> for Roll {
    fn from(throw: Throw) -> Self {
        Self { throw, dice: Vec::new() }
    }
}

/// `4`, or `3 + 6 = 9`, with any bonus as one more term.
impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.throw.total();
        if self.dice.is_empty() || self.dice == [total] {
            return write!(f, "{total}");
        }
        let dice: Vec<String> = self.dice.iter().map(i64::to_string).collect();
        let bonus = match total - self.dice.iter().sum::<i64>() {
            0 => String::new(),
            bonus => format!(" {} {}", if bonus > 0 { '+' } else { '-' }, bonus.unsigned_abs()),
        };
        write!(f, "{}{bonus} = {total}", dice.join(" + "))
    }
}

/// Where a front end gets its throws. It is kept with the race, so that it is saved too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum DiceSource {
    #[default]
    Generated,
    /// The throws still to come, as typed.
    Listed(VecDeque<String>),
    Asked,
}
