//! What an expression is evaluated in.

use smallvec::SmallVec;

use super::names::{BUILT_INS, BuiltIn};
use crate::rules::context::Counts;
use crate::rules::dice::Throw;
use crate::rules::ids::{Seat, Square};

/// One value for each of a game's variables, in the order of the file.
pub type Values = SmallVec<[i64; 4]>;

/// The values of all that varies, at one moment of a move.
#[derive(Debug)]
pub(crate) struct Scope {
    built_ins: [i64; BUILT_INS.len()],
    pub(crate) variables: Values,
}

impl Scope {
    /// A token that stands on a square and has thrown nothing yet.
    pub fn standing(square: Square, seat: Seat, variables: Values) -> Self {
        let mut scope = Self { built_ins: [0; BUILT_INS.len()], variables };
        scope.set(BuiltIn::Square, square.0);
        scope.set(BuiltIn::From, square.0);
        scope.set(BuiltIn::Direction, 1);
        scope.set(BuiltIn::Seat, seat.number() as i64);
        scope
    }

    /// As `clone`, which is slow for the small vector.
    #[inline]
    pub fn copied(&self) -> Self {
        let variables = if self.variables.is_empty() { Values::new() } else { Values::from_slice(&self.variables) };
        Self { built_ins: self.built_ins, variables }
    }

    #[inline]
    pub fn get(&self, name: BuiltIn) -> i64 {
        self.built_ins[name as usize]
    }

    #[inline]
    pub fn set(&mut self, name: BuiltIn, value: i64) {
        self.built_ins[name as usize] = value;
    }

    #[inline]
    pub fn square(&self) -> i64 {
        self.get(BuiltIn::Square)
    }

    #[inline]
    pub fn set_counts(&mut self, counts: Counts) {
        self.set(BuiltIn::Waiting, counts.waiting.into());
        self.set(BuiltIn::Finished, counts.finished.into());
    }

    #[inline]
    pub fn set_throw(&mut self, throw: Throw) {
        self.set(BuiltIn::Move, throw.total);
        self.set(BuiltIn::Low, throw.low);
        self.set(BuiltIn::High, throw.high);
        self.set(BuiltIn::Doubles, throw.doubles.into());
    }
}
