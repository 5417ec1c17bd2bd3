//! How a move ends for a token that is alone on the board.

use super::{Square, State};

/// How a token leaves the race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    Won,
    Out,
}

/// What a move leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Next {
    State(State),
    End(Ending),
}

impl Next {
    pub const WON: Self = Self::End(Ending::Won);
    pub const OUT: Self = Self::End(Ending::Out);

    #[inline]
    pub fn state(self) -> Option<State> {
        match self {
            Self::State(state) => Some(state),
            Self::End(_) => None,
        }
    }

    /// Its place in a vector that has a value for each of `states` states, then for a win, then for being out.
    #[inline]
    pub fn place(self, states: usize) -> usize {
        match self {
            Self::State(state) => state.index(),
            Self::End(ending) => states + ending as usize,
        }
    }
}

/// The rival that a rule has the mover change places with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Swap {
    Leader,
    Last,
}

impl Swap {
    pub const WORDS: [(&str, Self); 2] = [("leader", Self::Leader), ("last", Self::Last)];

    /// Whether `square` is nearer to this end of the field.
    pub(super) fn is_further(self, square: Square, than: Square) -> bool {
        if self == Self::Leader { square > than } else { square < than }
    }
}

/// A number that may be missing, in four bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MaybeIndex(u32);

impl MaybeIndex {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn of(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    #[inline]
    pub fn get(self) -> Option<u32> {
        self.0.checked_sub(1)
    }
}

/// What a move does beyond a lone token. Only a position reads it, and in most games it is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extra {
    /// The state before `each_turn` replaces anything, which is the token's if a capture earns it another move.
    pub(crate) onward: MaybeIndex,
    /// Counted from the lowest square.
    pub(crate) rival_to: MaybeIndex,
    /// The kind of card that was drawn.
    pub(crate) card: MaybeIndex,
    /// With several tokens: the place of the throw, or of the token's move that is chosen.
    pub(crate) pick: MaybeIndex,
}

impl Extra {
    #[inline]
    pub(crate) fn onward(self) -> Option<State> {
        self.onward.get().map(|index| State::new(index as usize))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outcome {
    pub next: Next,
    pub skip: u32,
    /// Whether the turn goes on.
    pub again: bool,
    pub swap: Option<Swap>,
    pub extra: Extra,
}

impl Outcome {
    /// An outcome that ends the turn and does nothing else.
    pub fn plain(next: Next) -> Self {
        Self { next, skip: 0, again: false, swap: None, extra: Extra::default() }
    }

    /// An outcome that leads on to this state within the turn, and does nothing else.
    pub fn onward(state: State) -> Self {
        Self { again: true, ..Self::plain(Next::State(state)) }
    }

    /// The turns that a lone player uses up: none while the turn goes on, and the missed ones too.
    pub fn turns(self) -> u32 {
        if self.again { 0 } else { 1 + self.skip }
    }
}
