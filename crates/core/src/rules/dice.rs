//! What an action or a rule throws, as whole weights, and the names that a file gives to throws.

use std::fmt;
use std::ops::RangeInclusive;

use super::text::{list, same_word};

pub(super) const MAX_DICE: i64 = 64;
pub const MAX_WEIGHT: u64 = 1 << 53;

/// The greatest number that divides both.
pub(super) fn common_divisor(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The least number that both divide, if it fits.
pub fn common_multiple(a: u64, b: u64) -> Option<u64> {
    (a / common_divisor(a, b)).checked_mul(b)
}

/// All that the rules can see of a throw.
///
/// In a game's list of throws, one `Throw` stands for every fall of the dice that its rules cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Throw {
    pub(crate) total: i64,
    pub(crate) low: i64,
    pub(crate) high: i64,
    pub(crate) doubles: bool,
    pub(crate) weight: u64,
}

impl Throw {
    /// A move by this number, with no single dice to read.
    pub const fn of(total: i64) -> Self {
        Self { total, low: total, high: total, doubles: false, weight: 1 }
    }

    /// The throw that shows these single dice, whether or not any dice of the rules can.
    #[doc(hidden)]
    pub fn showing(total: i64, faces: &[i64]) -> Self {
        let [low, high] = [faces.iter().min(), faces.iter().max()].map(|face| face.copied().unwrap_or(total));
        Self { total, low, high, doubles: faces.len() > 1 && low == high, weight: 1 }
    }

    /// The number moved: `move` in expressions.
    pub const fn total(self) -> i64 {
        self.total
    }

    /// The lowest single die, or the total where there are no dice.
    pub const fn low(self) -> i64 {
        self.low
    }

    /// The highest single die, or the total where there are no dice.
    pub const fn high(self) -> i64 {
        self.high
    }

    /// Whether there are two or more dice, all equal.
    pub const fn doubles(self) -> bool {
        self.doubles
    }

    /// How many of the action's equally likely falls this throw stands for.
    pub const fn weight(self) -> u64 {
        self.weight
    }
}

/// How much of the single dice a game reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Total,
    Doubles,
    /// `low` or `high`.
    Extremes,
}

/// An action's `move`, within the limits on dice and weights.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dice {
    Fixed(i64),
    /// `count` dice numbered from 1 to `sides`, and `bonus` added to their sum.
    Sum {
        count: i64,
        sides: i64,
        bonus: i64,
    },
    /// Dice that differ in size: the sides of each, in the order written.
    Mixed {
        sides: Vec<i64>,
        bonus: i64,
    },
    /// Distinct faces in ascending order, each with its weight.
    Faces(Vec<(i64, u64)>),
}

impl Dice {
    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::Fixed(_))
    }

    pub fn total_weight(&self) -> u64 {
        match self {
            Self::Fixed(_) => 1,
            Self::Sum { count, sides, .. } => (*sides as u64).pow(*count as u32),
            Self::Mixed { sides, .. } => sides.iter().product::<i64>() as u64,
            Self::Faces(faces) => faces.iter().map(|(_, weight)| weight).sum(),
        }
    }

    /// The sides of each single die, and what is added to their sum. A fixed move and a list of faces have none.
    pub fn single_dice(&self) -> Option<(Vec<i64>, i64)> {
        match *self {
            Self::Sum { count, sides, bonus } => Some((vec![sides; count as usize], bonus)),
            Self::Mixed { ref sides, bonus } => Some((sides.clone(), bonus)),
            Self::Fixed(_) | Self::Faces(_) => None,
        }
    }

    /// The throw that these single dice make, in any order, if they are a fall of these dice.
    pub fn throw_of(&self, faces: &[i64]) -> Option<Throw> {
        let ((mut sides, bonus), mut faces) = (self.single_dice()?, faces.to_vec());
        sides.sort_unstable();
        faces.sort_unstable();
        let low = *faces.first()?;
        let fits =
            faces.len() == sides.len() && low >= 1 && faces.iter().zip(sides).all(|(&face, sides)| face <= sides);
        fits.then(|| Throw::showing(faces.iter().sum::<i64>() + bonus, &faces))
    }

    /// Whether some fall gives this total.
    pub fn can_make(&self, total: i64) -> bool {
        match self {
            Self::Fixed(only) => *only == total,
            Self::Faces(faces) => faces.binary_search_by_key(&total, |&(face, _)| face).is_ok(),
            _ => self.range().is_some_and(|range| range.contains(&total)),
        }
    }

    /// The totals of single dice, which have no gaps.
    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        self.single_dice().map(|(sides, bonus)| sides.len() as i64 + bonus..=sides.iter().sum::<i64>() + bonus)
    }

    /// The work of telling the lowest and highest of mixed dice apart, which no formula does.
    pub fn listing_work(&self, detail: Detail) -> u128 {
        let (Self::Mixed { sides, .. }, Detail::Extremes) = (self, detail) else { return 0 };
        let ends = [sides.iter().min(), sides.iter().max()].map(|sides| sides.map_or(0, |&sides| sides as u128));
        (ends[0] * ends[1]).saturating_mul(self.throw_count(Detail::Total) * sides.len() as u128)
    }

    /// The length of [`Self::throws`], known without listing them unless there is [`Self::listing_work`].
    pub fn throw_count(&self, detail: Detail) -> u128 {
        let (count, sides) = match *self {
            Self::Fixed(_) => return 1,
            Self::Faces(ref faces) => return faces.len() as u128,
            Self::Mixed { .. } if detail == Detail::Extremes => return self.throws(detail).len() as u128,
            Self::Mixed { ref sides, .. } => {
                let doubles = sides.iter().min().filter(|_| detail == Detail::Doubles).map_or(0, |fewest| fewest - 1);
                return (sides.iter().map(|sides| sides - 1).sum::<i64>() + 1 + doubles) as u128;
            }
            Self::Sum { count, sides, .. } => (count as u128, sides as u128),
        };
        let totals = count * (sides - 1) + 1;
        match detail {
            _ if count == 1 || sides == 1 => totals,
            Detail::Total => totals,
            Detail::Doubles => totals + sides - 2,
            Detail::Extremes => sides * (sides + 1) / 2 + (count - 2) * (sides * sides * sides - sides) / 6,
        }
    }

    /// Every throw that a game reading `detail` can tell apart, by ascending total.
    pub fn throws(&self, detail: Detail) -> Vec<Throw> {
        let (sides, bonus) = match *self {
            Self::Fixed(total) => return vec![Throw::of(total)],
            Self::Faces(ref faces) => {
                return faces.iter().map(|&(face, weight)| Throw { weight, ..Throw::of(face) }).collect();
            }
            Self::Sum { .. } | Self::Mixed { .. } => self.single_dice().unwrap_or_default(),
        };
        let (count, fewest) = (sides.len() as i64, sides.iter().copied().min().unwrap_or(0));
        let all_equal = |die| Throw { total: count * die, low: die, high: die, doubles: count > 1, weight: 1 };
        let by_total = || {
            let ways = ways_by_sum(sides.iter().copied());
            (count..).zip(ways).map(|(total, weight)| Throw { weight, ..Throw::of(total) })
        };
        let is_doubles = |total: i64| total % count == 0 && total / count <= fewest;
        let mut throws: Vec<Throw> = match (detail, self) {
            _ if count == 1 => Vec::new(),
            (Detail::Total, _) => by_total().collect(),
            (Detail::Doubles, _) => by_total()
                .map(|throw| Throw { weight: throw.weight - u64::from(is_doubles(throw.total)), ..throw })
                .filter(|throw| throw.weight > 0)
                .collect(),
            (Detail::Extremes, Self::Mixed { .. }) => {
                let most = sides.iter().copied().max().unwrap_or(0);
                let ends = (1..=fewest).flat_map(|low| (low + 1..=most).map(move |high| (low, high)));
                ends.flat_map(|(low, high)| with_ends(&sides, low, high)).collect()
            }
            // With dice of one size, only the gap between the ends matters to the weights.
            (Detail::Extremes, _) => (1..fewest).flat_map(|gap| with_gap(&sides, gap)).collect(),
        };
        if count == 1 || detail != Detail::Total {
            throws.extend((1..=fewest).map(all_equal));
        }
        throws.iter_mut().for_each(|throw| throw.total += bonus);
        throws.sort_by_key(|throw| (throw.total, throw.doubles, throw.low, throw.high));
        throws
    }
}

/// How many falls of dice with these sides give each sum, from the least sum up.
fn ways_by_sum(sides: impl Iterator<Item = i64>) -> Vec<u64> {
    sides.fold(vec![1], |ways, sides| {
        let Some(sides) = usize::try_from(sides).ok().filter(|&sides| sides > 0 && !ways.is_empty()) else {
            return Vec::new();
        };
        let at = |sum: Option<usize>| sum.and_then(|sum| ways.get(sum)).copied().unwrap_or(0);
        let mut window = 0;
        (0..ways.len() + sides - 1)
            .map(|sum| {
                window = window + at(Some(sum)) - at(sum.checked_sub(sides));
                window
            })
            .collect()
    })
}

/// The throws whose lowest die is `low` and whose highest is `high`, which is greater.
fn with_ends(sides: &[i64], low: i64, high: i64) -> Vec<Throw> {
    // Inclusion and exclusion: falls within the range, less those that miss either end.
    let ranges = [(low, high), (low + 1, high), (low, high - 1), (low + 1, high - 1)];
    let count = sides.len() as i64;
    let ways =
        ranges.map(|(low, high)| (count * low, ways_by_sum(sides.iter().map(|&sides| sides.min(high) - low + 1))));
    let throw = |total: i64| {
        let [within, no_low, no_high, neither] = ways.each_ref().map(|(least, ways)| {
            usize::try_from(total - least).ok().and_then(|excess| ways.get(excess)).copied().unwrap_or(0)
        });
        Throw { total, low, high, doubles: false, weight: within + neither - no_low - no_high }
    };
    (count * low..).take(ways[0].1.len()).map(throw).filter(|throw| throw.weight > 0).collect()
}

/// For dice of one size, the throws whose highest die is `gap` above the lowest.
fn with_gap(sides: &[i64], gap: i64) -> Vec<Throw> {
    let raised = |throw: Throw| {
        let total = move |by| throw.total + by * sides.len() as i64;
        (0..sides[0] - gap).map(move |by| Throw { total: total(by), low: 1 + by, high: 1 + gap + by, ..throw })
    };
    with_ends(sides, 1, 1 + gap).into_iter().flat_map(raised).collect()
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_LISTED: usize = 12;
        match *self {
            Self::Fixed(total) => write!(f, "{total}"),
            Self::Sum { .. } | Self::Mixed { .. } => {
                let (sides, bonus) = self.single_dice().unwrap_or_default();
                let group = |alike: &[i64]| match alike.len() {
                    1 => format!("d{}", alike[0]),
                    count => format!("{count}d{}", alike[0]),
                };
                f.write_str(&sides.chunk_by(|a, b| a == b).map(group).collect::<Vec<_>>().join("+"))?;
                if bonus == 0 { Ok(()) } else { write!(f, "{bonus:+}") }
            }
            Self::Faces(ref faces) if faces.len() > MAX_LISTED => write!(f, "one of {} faces", faces.len()),
            Self::Faces(ref faces) => f.write_str(&list(faces.iter().map(|(face, _)| face), "or")),
        }
    }
}

/// Names that are shown and typed in place of totals, in ascending order of total. No two are alike, and none reads as a throw.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels(pub(super) Vec<(i64, String)>);

impl Labels {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (i64, &str)> {
        self.0.iter().map(|(total, label)| (*total, label.as_str()))
    }

    pub fn of(&self, total: i64) -> Option<&str> {
        self.0.binary_search_by_key(&total, |&(total, _)| total).ok().map(|found| self.0[found].1.as_str())
    }

    /// The label of a total, or else its number.
    pub fn shown(&self, total: i64) -> String {
        self.of(total).map_or_else(|| total.to_string(), str::to_owned)
    }

    pub fn total_named(&self, text: &str) -> Option<i64> {
        self.iter().find(|(_, label)| same_word(label, text.trim())).map(|(total, _)| total)
    }
}

/// The one or more numbers of a typed throw such as `9` or `3+6`, unless it is something else.
pub fn typed_numbers(text: &str) -> Option<Vec<i64>> {
    let parts = text.split(|next: char| next == '+' || next == ',' || next.is_whitespace());
    let numbers = parts.filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    numbers.collect::<Option<Vec<i64>>>().filter(|numbers| !numbers.is_empty())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn seen(throw: Throw, detail: Detail) -> (i64, bool, i64, i64) {
        match detail {
            Detail::Total => (throw.total, false, 0, 0),
            Detail::Doubles => (throw.total, throw.doubles, 0, 0),
            Detail::Extremes => (throw.total, throw.doubles, throw.low, throw.high),
        }
    }

    #[test]
    fn classes_agree_with_listing_every_fall() {
        let alike = (1..=4).flat_map(|count| (1..=6).map(move |sides| Dice::Sum { count, sides, bonus: -2 }));
        let mixed =
            [vec![6, 4], vec![1, 2], vec![2, 8, 2], vec![3, 5, 4, 5]].map(|sides| Dice::Mixed { sides, bonus: 1 });
        for dice in alike.chain(mixed) {
            for detail in [Detail::Total, Detail::Doubles, Detail::Extremes] {
                let mut listed = BTreeMap::new();
                for mut fall in 0..dice.total_weight() as i64 {
                    let face = |sides| {
                        let face = fall % sides + 1;
                        fall /= sides;
                        face
                    };
                    let faces: Vec<i64> = dice.single_dice().unwrap().0.into_iter().map(face).collect();
                    *listed.entry(seen(dice.throw_of(&faces).unwrap(), detail)).or_insert(0) += 1;
                }
                let throws = dice.throws(detail);
                let counted: Vec<_> = throws.iter().map(|&throw| (seen(throw, detail), throw.weight)).collect();
                assert_eq!(counted, Vec::from_iter(listed), "{dice} by {detail:?}");
                assert_eq!(dice.throw_count(detail), throws.len() as u128, "{dice} by {detail:?}");
            }
        }
    }
}
