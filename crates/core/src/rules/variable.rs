//! A player's own whole numbers, and how all their values fit in one.

use super::expr::{Arithmetic, Expr, Node, Scope, Values, evaluate};
use super::ids::{Seat, Square};
use super::source::Span;

/// A whole number of which each player has their own.
#[derive(Clone, Debug)]
pub struct Variable {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) min: i64,
    pub(super) max: i64,
    /// By seat, or one for all.
    pub(super) starts: Vec<i64>,
    /// The `start`, if it reads `seat`.
    pub(super) start_by_seat: Option<Expr>,
    pub each_turn: Option<Expr>,
    /// In the author's own words.
    pub about: Option<String>,
}

impl Variable {
    /// Its name, which no constant or other variable has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its least value.
    pub fn min(&self) -> i64 {
        self.min
    }

    /// Its greatest value.
    pub fn max(&self) -> i64 {
        self.max
    }

    /// The first seat's first value, unless each turn begins by giving it another.
    pub fn start(&self) -> i64 {
        self.starts[0]
    }

    /// Each seat's first value where they may differ, and else the one for all. Further seats repeat them.
    pub fn starts(&self) -> &[i64] {
        &self.starts
    }

    /// Whether players should see it: it can change, and the file has not given it an empty `about`.
    pub fn is_shown(&self) -> bool {
        self.min < self.max && self.about.as_deref() != Some("")
    }

    pub(super) fn value_count(&self) -> u128 {
        u128::from(self.max.abs_diff(self.min)) + 1
    }

    /// A value that would leave the range stops at its end.
    pub(super) fn clamp(&self, value: i64) -> i64 {
        value.clamp(self.min, self.max)
    }
}

impl Node {
    /// Its value, if it reads nothing that can change. A variable with a range of one value cannot.
    pub fn constant(&self, variables: &[Variable]) -> Option<i64> {
        let is_constant = self.reads_only(&|place| variables[place].min() == variables[place].max());
        let scope = || Scope::standing(Square(0), Seat::FIRST, variables.iter().map(Variable::min).collect());
        is_constant.then(|| evaluate(self, &scope(), &mut 0).ok())?
    }
}

/// A `set`: for some variables, by their places, the new value.
#[derive(Clone, Debug, Default)]
pub struct Assignments(pub Vec<(usize, Expr)>);

impl Assignments {
    /// Makes all the changes at once. A failure names the one at fault by its place in the list.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        variables: &[Variable],
        scope: &mut Scope,
        steps: &mut u64,
    ) -> Result<(), (usize, Arithmetic)> {
        if self.0.is_empty() { Ok(()) } else { self.apply_all(variables, scope, steps) }
    }

    fn apply_all(&self, variables: &[Variable], scope: &mut Scope, steps: &mut u64) -> Result<(), (usize, Arithmetic)> {
        let mut values = Values::from_slice(&scope.variables);
        for (index, (place, value)) in self.0.iter().enumerate() {
            values[*place] = variables[*place].clamp(value.evaluate(scope, steps).map_err(|error| (index, error))?);
        }
        *steps += values.len() as u64;
        scope.variables = values;
        Ok(())
    }
}

/// A seat and the values of its variables, as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Packed(pub u32);

#[derive(Clone, Copy, Debug)]
struct Digit {
    min: i64,
    radix: u32,
    stride: u32,
}

/// Mixed-radix numbers. The lowest digit is the context, then come the variables that each turn replaces, and the
/// highest is the seat.
#[derive(Clone, Debug)]
pub(super) struct Packing {
    /// By variable.
    digits: Vec<Digit>,
    contexts: u32,
    /// The combinations of the context and the variables that have `each_turn`, and of it and all of them.
    replaced: u32,
    values: u32,
    /// The seats that the rules tell apart.
    pub seats: u32,
    count: u32,
}

impl Default for Packing {
    fn default() -> Self {
        Self::new(&[], 1, 1)
    }
}

impl Packing {
    /// The combinations must be within the limit on moves.
    pub fn new(variables: &[Variable], seats: usize, contexts: u32) -> Self {
        let digit = |variable: &Variable| Digit { min: variable.min, radix: variable.value_count() as u32, stride: 0 };
        let mut digits: Vec<Digit> = variables.iter().map(digit).collect();
        let mut stride = contexts;
        let [replaced, values] = [true, false].map(|is_replaced| {
            for (digit, _) in digits.iter_mut().zip(variables).filter(|(_, of)| of.each_turn.is_some() == is_replaced) {
                digit.stride = stride;
                stride *= digit.radix;
            }
            stride
        });
        Self { digits, contexts, replaced, values, seats: seats as u32, count: values * seats as u32 }
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    #[inline]
    pub fn contexts(&self) -> u32 {
        self.contexts
    }

    /// Any seat will do, since the rules' own seats repeat.
    #[inline]
    pub fn pack(&self, seat: Seat, values: &[i64]) -> Packed {
        let digits = self.digits.iter().zip(values).map(|(digit, value)| (value - digit.min) as u32 * digit.stride);
        Packed(seat.index() as u32 % self.seats * self.values + digits.sum::<u32>())
    }

    #[inline]
    pub fn seat(&self, packed: Packed) -> Seat {
        Seat::new((packed.0 / self.values) as usize)
    }

    pub fn values(&self, packed: Packed) -> Values {
        self.digits.iter().map(|digit| digit.min + i64::from(packed.0 / digit.stride % digit.radix)).collect()
    }

    /// The part that lasts from turn to turn, as a dense index.
    #[inline]
    pub fn lasting(&self, packed: Packed) -> u32 {
        packed.0 / self.replaced
    }

    /// `packed` with the variables that each turn replaces taken from `fresh`.
    #[inline]
    pub fn refreshed(&self, packed: Packed, fresh: Packed) -> Packed {
        Packed(self.lasting(packed) * self.replaced + fresh.0 % self.replaced)
    }
}
