//! Models of how a program makes a throw out of its random numbers: the ways that are right, and the usual wrong ones.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::repeat_n;

use dicerace_core::play::Generator;
use dicerace_core::rules::{Detail, Dice, Throw};

/// A total whose chance is off by more than this share is unfair. `rand() % 100 % 6` is off by less.
const TOLERANCE: f64 = 0.1;
/// Up to so many faces are tried in every order.
const MAX_SHUFFLED: usize = 5;
const MAX_SLIPS: usize = 3;
const MAX_CELLS: u64 = 4096;
/// A die of more cells is not changed cell by cell, and a draw of more values is not tried as a die of its own.
const MAX_EDITED: usize = 24;
/// A draw has at least so many values for each cell, unless they divide evenly.
const MIN_VALUES_PER_CELL: u32 = 10;

/// One draw, whose values fall evenly into cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct DrawnDie {
    /// For each cell. With `None`, the program draws again.
    pub faces: Vec<Option<i64>>,
    /// Whether the cell is a remainder, as in `rand() % 6`, and not a share of the range.
    pub by_remainder: bool,
}

/// The cell that the next draw is to fall into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub index: u32,
    pub of: u32,
    by_remainder: bool,
}

impl Cell {
    /// One of `count` values. Those near a cell's edges are favoured, since they show whether it ends where it should.
    pub fn value(self, count: u32, random: &mut Generator) -> u32 {
        let (index, cells, count) = (u64::from(self.index), u64::from(self.of), u64::from(count));
        let value = match self.by_remainder {
            true => index + cells * random.below((count / cells).max(1)),
            false => {
                let (first, end) = ((index * count).div_ceil(cells), ((index + 1) * count).div_ceil(cells));
                first + (end - first) * [1, 10, 19, random.below(18) + 1][random.below(4) as usize] / 20
            }
        };
        value.min(count - 1) as u32
    }
}

impl DrawnDie {
    fn new(faces: impl IntoIterator<Item = i64>) -> Self {
        Self { faces: faces.into_iter().map(Some).collect(), by_remainder: false }
    }

    /// `None` if a draw of `count` values cannot be this die.
    pub fn face(&self, value: u32, count: u32) -> Option<Option<i64>> {
        let cells = self.faces.len() as u32;
        let by_size = || (u64::from(value) * u64::from(cells) / u64::from(count)) as u32;
        let cell = if self.by_remainder { value % cells } else { by_size() };
        (count.is_multiple_of(cells) || count / cells >= MIN_VALUES_PER_CELL).then(|| self.faces[cell as usize])
    }

    fn cells(&self) -> impl Iterator<Item = (Cell, i64)> {
        let cell = |index| Cell { index, of: self.faces.len() as u32, by_remainder: self.by_remainder };
        (0..).zip(&self.faces).filter_map(move |(index, face)| Some((cell(index), (*face)?)))
    }
}

/// The draws that stand for one throw of some dice of the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct DiceModel {
    pub ruled: Dice,
    pub dice: Vec<DrawnDie>,
    /// Whether the faces are multiplied, as a size and a direction are, and not added.
    multiplies: bool,
    /// 0 if every total has the chance that the rules give it, and else how many slips it takes to make this.
    pub faults: usize,
}

impl DiceModel {
    fn new(ruled: &Dice, dice: Vec<DrawnDie>, multiplies: bool) -> Self {
        let model = Self { ruled: ruled.clone(), dice, multiplies, faults: 1 };
        let (own, right) = (model.chances(), chances(ruled));
        let is_near =
            |(total, right): (&i64, &f64)| own.get(total).is_some_and(|own| (own / right - 1.0).abs() <= TOLERANCE);
        Self { faults: usize::from(own.len() != right.len() || !right.iter().all(is_near)), ..model }
    }

    /// The sides of the first of the rules' dice, if they are single dice.
    pub fn sides(&self) -> Option<i64> {
        self.ruled.single_dice().map(|(sides, _)| sides[0])
    }

    pub fn is_fair(&self) -> bool {
        self.faults == 0
    }

    /// One draw with these faces.
    pub fn single(ruled: &Dice, faces: Vec<i64>, by_remainder: bool) -> Self {
        let model = Self::new(ruled, vec![DrawnDie { by_remainder, ..DrawnDie::new(faces) }], false);
        Self { faults: model.faults * MAX_SLIPS, ..model }
    }

    /// For a user who types each die, or else the total.
    pub fn typed(ruled: &Dice, is_by_die: bool) -> Self {
        let (sides, bonus) = ruled.single_dice().unwrap_or_default();
        let dice = match is_by_die && !sides.is_empty() {
            true => sides.iter().map(|&sides| DrawnDie::new(1..=sides)).collect(),
            false => vec![DrawnDie::new(chances(ruled).keys().map(|total| total - bonus))],
        };
        Self { ruled: ruled.clone(), dice, multiplies: false, faults: 0 }
    }

    pub fn bonus(&self) -> i64 {
        if let Dice::Sum { bonus, .. } | Dice::Mixed { bonus, .. } = self.ruled { bonus } else { 0 }
    }

    pub fn throw(&self, faces: &[i64], detail: Detail) -> Throw {
        let total = if self.multiplies { faces.iter().product() } else { faces.iter().sum::<i64>() + self.bonus() };
        let has_dice =
            detail != Detail::Total && self.ruled.single_dice().is_some_and(|(sides, _)| sides.len() == faces.len());
        if has_dice { Throw::showing(total, faces) } else { Throw::of(total) }
    }

    /// The chance of each total.
    pub fn chances(&self) -> BTreeMap<i64, f64> {
        let first = if self.multiplies { 1 } else { self.bonus() };
        self.dice.iter().fold(BTreeMap::from([(first, 1.0)]), |totals, die| {
            let (mut next, cells) = (BTreeMap::new(), die.cells().count() as f64);
            for ((total, chance), (_, face)) in
                totals.iter().flat_map(|total| die.cells().map(move |cell| (total, cell)))
            {
                *next.entry(if self.multiplies { total * face } else { total + face }).or_default() += chance / cells;
            }
            next
        })
    }

    /// Each throw, with ways to draw it: all of them, or a sample where there are very many.
    pub fn throws(&self, detail: Detail) -> Vec<(Throw, Vec<Vec<Cell>>)> {
        let cells: Vec<Vec<(Cell, i64)>> = self.dice.iter().map(|die| die.cells().collect()).collect();
        let all = cells.iter().fold(1u64, |all, die| all.saturating_mul(die.len() as u64));
        let (mut throws, mut random) = (BTreeMap::new(), Generator::new(0));
        for number in 0..all.min(MAX_CELLS) {
            let mut rest = number;
            let pick = |die: &Vec<(Cell, i64)>| {
                let size = die.len() as u64;
                // A sample begins with the dice all alike, which gives the least and the greatest throw.
                let place = match all {
                    ..=MAX_CELLS => rest % size,
                    _ if number < size => number,
                    _ => random.below(size),
                };
                rest /= size;
                die[place as usize]
            };
            let (way, faces): (Vec<Cell>, Vec<i64>) = cells.iter().map(pick).unzip();
            let throw = self.throw(&faces, detail);
            throws.entry((throw.total(), throw.low(), throw.high())).or_insert((throw, Vec::new())).1.push(way);
        }
        throws.into_values().collect()
    }

    /// The models that differ from this in a face or two.
    pub fn neighbours(&self) -> Vec<Self> {
        let mut found = Vec::new();
        for (place, die) in self.dice.iter().enumerate().filter(|(_, die)| die.faces.len() <= MAX_EDITED) {
            let faces: BTreeSet<i64> = die.cells().map(|(_, face)| face).collect();
            let mut edits = Vec::new();
            let ruled = chances(&self.ruled).into_keys().filter(|_| self.dice.len() == 1).take(MAX_EDITED);
            for other in faces.iter().copied().chain(ruled).chain([0]).collect::<BTreeSet<i64>>().into_iter().map(Some)
            {
                edits.extend(
                    (0..die.faces.len()).map(|cell| [&die.faces[..cell], &[other], &die.faces[cell + 1..]].concat()),
                );
                edits.extend([[&[other], &die.faces[..]].concat(), [&die.faces[..], &[other]].concat()]);
            }
            let slips = |&old: &i64| [old - 1, old + 1, -old, 0, old / 10, old * 2, old / 2].map(|new| (old, new));
            for (old, new) in faces.iter().flat_map(slips) {
                edits.push(die.faces.iter().map(|&face| if face == Some(old) { Some(new) } else { face }).collect());
            }
            edits.extend([die.faces[1..].to_vec(), die.faces[..die.faces.len() - 1].to_vec()]);
            for faces in edits.into_iter().filter(|faces| *faces != die.faces && faces.iter().any(Option::is_some)) {
                let edited = DrawnDie { faces, ..*die };
                let is_edited = |alone: bool, at: usize| at == place || (!alone && self.dice[at] == *die);
                for alone in [false, true].into_iter().take(self.dice.len()) {
                    let dice =
                        self.dice.iter().enumerate().map(|(at, own)| if is_edited(alone, at) { &edited } else { own });
                    let model = Self::new(&self.ruled, dice.cloned().collect(), self.multiplies);
                    found.push(Self { faults: model.faults * (self.faults + 1).min(MAX_SLIPS), ..model });
                }
            }
        }
        found
    }
}

/// The chance of each total by the rules.
pub(super) fn chances(dice: &Dice) -> BTreeMap<i64, f64> {
    let chance = |throw: Throw| (throw.total(), throw.weight() as f64 / dice.total_weight() as f64);
    dice.throws(Detail::Total).into_iter().map(chance).collect()
}

/// The likely models for some dice, the plainest first. `counts` are those of the draws that the program makes.
pub(super) fn models(ruled: &Dice, counts: &BTreeSet<u32>) -> Vec<DiceModel> {
    let mut all: Vec<(Vec<DrawnDie>, bool)> = Vec::new();
    let own_ranges = || {
        let counts = counts.iter().map(|&count| i64::from(count)).filter(|&count| count <= MAX_EDITED as i64);
        counts.flat_map(|count| [DrawnDie::new(1..=count), DrawnDie::new(0..count), DrawnDie::new(2..count + 2)])
    };
    let throws = ruled.throws(Detail::Total);
    let mut weights: Vec<(i64, u64)> = throws.iter().map(|throw| (throw.total(), throw.weight())).collect();
    if let Some((sides, bonus)) =
        ruled.single_dice().filter(|(sides, _)| sides.iter().all(|&sides| sides <= MAX_CELLS as i64))
    {
        let mut forms: Vec<_> = sides.iter().map(|&sides| forms_of_die(sides).into_iter()).collect();
        all.extend(std::iter::from_fn(|| Some((forms.iter_mut().map(Iterator::next).collect::<Option<_>>()?, false))));
        all.extend(own_ranges().map(|die| (vec![die; sides.len()], false)));
        if let [first, _, ..] = sides[..] {
            let (count, most) = (sides.len() as i64, sides.iter().sum::<i64>());
            let singles = [
                DrawnDie::new(count..=most),
                DrawnDie::new(1..=most),
                DrawnDie::new(1..=first),
                DrawnDie::new((1..=first).map(|face| face * count)),
            ];
            all.extend(singles.into_iter().map(|die| (vec![die], false)));
            weights.iter_mut().for_each(|(total, _)| *total -= bonus);
            all.extend(weighted(&weights).into_iter().take(1).map(|die| (vec![die], false)));
        }
    } else {
        all.extend(weighted(&weights).into_iter().chain(own_ranges()).map(|die| (vec![die], false)));
        let size =
            DrawnDie::new(1..=weights.iter().map(|(total, _)| total.abs()).max().unwrap_or(1).min(MAX_EDITED as i64));
        let signs =
            orders(&[1, 0, -1]).into_iter().chain(orders(&[1, -1])).filter(|_| weights[0].0 < 0).map(DrawnDie::new);
        let signed = signs.flat_map(|sign| [vec![size.clone(), sign.clone()], vec![sign, size.clone()]]);
        all.extend(signed.filter(|dice| DiceModel::new(ruled, dice.clone(), true).is_fair()).map(|dice| (dice, true)));
    }
    let fits = |die: &DrawnDie| counts.iter().any(|&count| die.face(0, count).is_some());
    let has_remainders = |die: &DrawnDie| counts.iter().any(|&count| count as usize > die.faces.len());
    let mut models: Vec<DiceModel> = Vec::new();
    for (dice, multiplies) in all.into_iter().filter(|(dice, _)| dice.iter().all(fits)) {
        for by_remainder in [false, true].into_iter().take(1 + usize::from(dice.iter().any(has_remainders))) {
            let dice: Vec<DrawnDie> = dice.iter().map(|die| DrawnDie { by_remainder, ..die.clone() }).collect();
            models
                .extend(models.iter().all(|model| model.dice != dice).then(|| DiceModel::new(ruled, dice, multiplies)));
        }
    }
    models.sort_by_key(|model| !model.is_fair());
    models
}

/// The ways in which programs make one die. The lists for different numbers of sides begin alike.
fn forms_of_die(sides: i64) -> Vec<DrawnDie> {
    let plain = DrawnDie::new(1..=sides);
    let redrawn = [[&[None], &plain.faces[..]].concat(), [&plain.faces[..], &[None]].concat()];
    let cycled = |cells| DrawnDie::new((0..cells).map(|cell| cell % sides + 1));
    let rounded = |low: i64, high: i64| DrawnDie::new((2 * low + 1..=2 * high).map(|half| half / 2));
    let mut forms = vec![plain, DrawnDie::new((1..=sides).rev()), DrawnDie::new([sides].into_iter().chain(1..sides))];
    forms.extend(redrawn.map(|faces| DrawnDie { faces, by_remainder: false }));
    forms.extend([10, 100, 1000].map(cycled));
    forms.extend([(1, sides.max(2)), (0, sides), (1, sides + 1)].map(|(low, high)| rounded(low, high)));
    forms.extend((0..=2).flat_map(|low| [-1, 0, 1].map(|more| DrawnDie::new(low..=(sides + more).max(low)))));
    let loaded = (1..=4).flat_map(|extra| (1..=sides.min(8)).map(move |face| (sides + 1 - face, extra)));
    forms.extend(loaded.map(|(face, extra)| {
        DrawnDie::new((1..=sides).flat_map(|own| repeat_n(own, if own == face { 1 + extra } else { 1 })))
    }));
    forms
}

/// Dice with a run of cells for each face: as the weights are written, in their lowest terms, and as percentages.
fn weighted(weights: &[(i64, u64)]) -> Vec<DrawnDie> {
    let total: u64 = weights.iter().map(|(_, weight)| weight).sum();
    let divides = |cells: &u64| {
        *cells <= MAX_CELLS
            && weights.iter().all(|(_, weight)| (u128::from(*weight) * u128::from(*cells)).is_multiple_of(total.into()))
    };
    let sizes = [total].into_iter().chain((1..total.min(MAX_CELLS)).find(divides)).chain([100]).filter(divides);
    let orders = if weights.len() <= MAX_SHUFFLED {
        orders(weights)
    } else {
        vec![weights.to_vec(), weights.iter().rev().copied().collect()]
    };
    let runs = |cells: u64, order: &[(i64, u64)]| {
        DrawnDie::new(order.iter().flat_map(|&(face, weight)| {
            repeat_n(face, (u128::from(weight) * u128::from(cells) / u128::from(total)) as usize)
        }))
    };
    let dice: Vec<DrawnDie> = sizes.flat_map(|cells| orders.iter().map(move |order| runs(cells, order))).collect();
    // A range from 0 is often tested as if it began on 1.
    let shifted = dice.iter().filter(|_| weights.len() <= 3).map(|die| {
        let mut die = die.clone();
        die.faces.rotate_right(1);
        die
    });
    dice.iter().cloned().chain(shifted).collect()
}

fn orders<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
    let Some((&last, earlier)) = items.split_last() else { return vec![Vec::new()] };
    let inserted =
        |order: Vec<T>| (0..=order.len()).rev().map(move |at| [&order[..at], &[last], &order[at..]].concat());
    orders(earlier).into_iter().flat_map(inserted).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WORD;

    #[test]
    fn a_chosen_cell_is_the_one_that_its_value_falls_into() {
        let mut random = Generator::new(1);
        for (count, by_remainder) in [6, 60, 100, WORD].into_iter().flat_map(|count| [(count, false), (count, true)]) {
            let die = DrawnDie { by_remainder, ..DrawnDie::new(1..=6) };
            for (cell, face) in die.cells().collect::<Vec<_>>().repeat(20) {
                assert_eq!(die.face(cell.value(count, &mut random), count), Some(Some(face)), "{count} {cell:?}");
            }
        }
        assert_eq!(DrawnDie::new(1..=6).face(0, 7), None);
    }

    #[test]
    fn only_models_with_the_chances_of_the_rules_are_fair() {
        let two = Dice::Sum { count: 2, sides: 6, bonus: 0 };
        let fair = |dice: Vec<DrawnDie>| DiceModel::new(&two, dice, false).is_fair();
        assert!(fair(vec![DrawnDie::new(1..=6), DrawnDie::new((1..=6).rev())]));
        assert!(!fair(vec![DrawnDie::new(2..=12)]) && !fair(vec![DrawnDie::new([1, 2, 2, 3, 3, 4, 4, 5, 5, 6]); 2]));
    }
}
