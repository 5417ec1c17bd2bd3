//! A token's state: all that its future depends on, rivals and turns to miss aside.

use super::{ActionId, Input, Seat, Values, Variable};

/// A square, a seat and its variables, or else a question left open in mid-move.
///
/// It is a dense index, in ascending order of square, with the questions last. In a game that has nothing but squares
/// it is the square's own, so such a game pays nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(u32);

impl State {
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A move that has come as far as an optional rule, or a rule's deck.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The state in which the move began.
    pub origin: State,
    pub action: ActionId,
    /// Its place among the action's throws.
    pub throw: u32,
    pub inputs: Box<[Input]>,
}

/// What each [`State`] stands for.
#[derive(Debug, Default)]
pub(crate) struct States {
    pub packing: Packing,
    /// The states in which an action is chosen, which come before the questions.
    pub before_move: usize,
    /// Their squares, counted from the lowest, and the rest of them. While it is empty, every combination is a state.
    pub listed: Vec<(u32, Packed)>,
    /// By square and seat: what `each_turn` gives. Empty if no variable has it and there is one context.
    pub each_turn: Vec<Packed>,
    /// In ascending order of their origins.
    pub questions: Vec<Question>,
}

impl States {
    #[inline]
    pub fn question(&self, state: State) -> Option<&Question> {
        self.questions.get(state.index().checked_sub(self.before_move)?)
    }

    /// For a question, these are as they were when the move began.
    #[inline]
    pub fn parts(&self, state: State) -> (u32, Packed) {
        let State(index) = self.question(state).map_or(state, |question| question.origin);
        match self.packing.count() {
            1 => (index, Packed(0)),
            count if self.listed.is_empty() => (index / count, Packed(index % count)),
            _ => self.listed[index as usize],
        }
    }

    /// Out of line, so that games with nothing but squares keep their loops small.
    #[inline(never)]
    pub fn square(&self, state: State) -> u32 {
        self.parts(state).0
    }

    #[inline]
    pub fn find(&self, square: u32, packed: Packed) -> Option<State> {
        if self.listed.is_empty() {
            Some(State(square * self.packing.count() + packed.0))
        } else {
            self.listed.binary_search(&(square, packed)).ok().map(State::new)
        }
    }

    /// `packed` as a turn begins on this square.
    #[inline]
    pub fn refreshed(&self, square: u32, packed: Packed) -> Packed {
        if self.each_turn.is_empty() {
            return packed;
        }
        let place = (square * self.packing.seats) as usize + self.packing.seat(packed).index();
        self.packing.refreshed(packed, self.each_turn[place])
    }

    /// A seat's values as its turn begins on this square.
    pub fn refreshed_values(&self, square: u32, seat: Seat, values: &[i64]) -> Values {
        self.packing.values(self.refreshed(square, self.packing.pack(seat, values)))
    }

    /// The state as a turn begins on this square. Values that last between turns are listed for every square.
    #[inline]
    pub fn waiting(&self, square: u32, packed: Packed) -> State {
        self.find(square, self.refreshed(square, packed)).expect("these values were listed for every square")
    }
}

/// A seat and the values of its variables, as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Packed(pub u32);

#[derive(Clone, Copy, Debug)]
struct Digit {
    min: i64,
    radix: u32,
    stride: u32,
}

/// Mixed-radix numbers. The lowest digit is the context, then come the variables that each turn replaces, and the
/// highest is the seat.
#[derive(Clone, Debug)]
pub(crate) struct Packing {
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
