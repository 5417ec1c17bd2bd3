//! A player's own whole numbers, and the changes that `set` makes to them.

use super::{Arithmetic, Expr, Node, Scope, Seat, Span, Square, Values, evaluate};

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
