//! The track: its ends, what happens at them and between tokens, and where the routes of two seats are the same places.

use super::{Seat, Square};

/// What happens to a token that goes past the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overshoot {
    /// It wins.
    #[default]
    Win,
    /// It stays where the hop began.
    Stay,
    /// It counts the rest backwards from the goal.
    Bounce,
    /// A rule must bring it back.
    Rules,
}

impl Overshoot {
    pub const WORDS: [(&str, Self); 4] =
        [("win", Self::Win), ("stay", Self::Stay), ("bounce", Self::Bounce), ("rules", Self::Rules)];
}

/// What happens when a move ends on another token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Occupied {
    /// Both stay.
    #[default]
    Share,
    /// The others go to the start.
    Bump,
    /// The others go to where the mover came from.
    Swap,
    /// The mover goes back to where it came from.
    Block,
}

impl Occupied {
    pub const WORDS: [(&str, Self); 4] =
        [("share", Self::Share), ("bump", Self::Bump), ("swap", Self::Swap), ("block", Self::Block)];
    /// What can happen on a token of one's own.
    pub const OWN_WORDS: [(&str, Self); 2] = [("share", Self::Share), ("block", Self::Block)];
}

/// A game's track. `lowest <= start < home <= goal` always holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub(super) lowest: Square,
    pub(super) start: Square,
    pub(super) goal: Square,
    pub(super) overshoot: Overshoot,
    pub(super) occupied: Occupied,
    pub(super) finishes_round: bool,
    pub(super) states_lowest: bool,
    pub(super) shared: Option<(Square, Square)>,
    pub(super) ring: Option<Ring>,
    pub(super) capture_again: bool,
    pub(super) tokens: usize,
    pub(super) own: Occupied,
    pub(super) wall: Option<usize>,
    pub(super) home: Square,
}

impl Board {
    pub const KEYS: [&str; 5] = ["goal", "start", "lowest", "overshoot", "occupied"];

    /// The square on which a token stops if it would go lower.
    pub fn lowest(&self) -> Square {
        self.lowest
    }

    /// Where tokens begin.
    pub fn start(&self) -> Square {
        self.start
    }

    /// The square that wins.
    pub fn goal(&self) -> Square {
        self.goal
    }

    /// What happens past the goal.
    pub fn overshoot(&self) -> Overshoot {
        self.overshoot
    }

    /// What happens on another token's square.
    pub fn occupied(&self) -> Occupied {
        self.occupied
    }

    /// Whether the later seats still take their turns once a token has reached the goal, so that several can tie.
    #[inline]
    pub fn finishes_round(&self) -> bool {
        self.finishes_round
    }

    /// How many tokens each seat has.
    #[inline]
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// A seat wins when all its tokens are here or beyond.
    pub fn home(&self) -> Square {
        self.home
    }

    /// The first and last square that seats have in common, unless the file leaves them all so.
    pub fn shared(&self) -> Option<(Square, Square)> {
        self.shared
    }

    /// The ring on which the shared squares lie, if they do.
    pub fn ring(&self) -> Option<Ring> {
        self.ring
    }

    /// Whether a move that bumps a token earns another.
    pub fn capture_again(&self) -> bool {
        self.capture_again
    }

    /// What happens on a token of one's own: [`Occupied::Share`] or [`Occupied::Block`].
    pub fn own(&self) -> Occupied {
        self.own
    }

    /// How many tokens of one rival stop a move, if any number does.
    pub fn wall(&self) -> Option<usize> {
        self.wall
    }

    pub(crate) fn is_shared(&self, square: Square) -> bool {
        self.shared.is_none_or(|(first, last)| (first..=last).contains(&square))
    }

    /// Whether tokens can meet on this square. Several never do on the start, or on a goal that all must reach.
    #[inline]
    pub fn is_meeting_square(&self, square: Square) -> bool {
        self.tokens == 1 || square != self.start && (square != self.goal || self.home < self.goal)
    }

    /// Whether a token keeps the others of its own seat off this square.
    #[inline]
    pub fn is_for_one(&self, square: Square) -> bool {
        self.own == Occupied::Block && self.is_meeting_square(square)
    }

    /// How `owner`'s squares lie along `viewer`'s route, in a game of this many seats.
    #[inline]
    pub fn view(&self, viewer: Seat, owner: Seat, seats: usize) -> RouteView {
        let (first, last) = self.shared.unwrap_or((self.lowest, self.goal));
        let (shift, places) = self.ring.map_or((0, i64::MAX), |ring| {
            let shift = ring.entry(owner, seats) - ring.entry(viewer, seats);
            (if shift < 0 { shift + ring.places() } else { shift }, ring.places())
        });
        RouteView { first: first.0, span: last.0.abs_diff(first.0), shift: shift as u64, places: places as u64 }
    }

    /// Whether a move can begin on this square: it is on the board and is not the goal.
    pub fn can_move_from(&self, square: Square) -> bool {
        (self.lowest..self.goal).contains(&square)
    }

    /// Whether the square is on the board, the goal included.
    pub fn contains(&self, square: Square) -> bool {
        (self.lowest..=self.goal).contains(&square)
    }

    /// Whether the file or a setting gave `lowest`, so that stopping there is intended.
    pub fn states_lowest(&self) -> bool {
        self.states_lowest
    }

    /// The number of squares on which a move can begin, which is also the goal's index.
    pub fn size(&self) -> u32 {
        self.index(self.goal)
    }

    /// The dense index of a square of the board, counted from `lowest`.
    pub fn index(&self, square: Square) -> u32 {
        (square.0 - self.lowest.0) as u32
    }

    pub fn square(&self, index: u32) -> Square {
        Square(self.lowest.0 + i64::from(index))
    }

    /// The squares on which a move can begin, in order.
    pub fn squares(&self) -> impl DoubleEndedIterator<Item = Square> + use<> {
        (self.lowest.0..self.goal.0).map(Square)
    }
}

/// The ring on which the shared squares lie. Seats join it at evenly spaced arms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ring {
    pub arms: u32,
    /// The places from one arm to the next.
    pub arm_length: u32,
}

impl Ring {
    pub fn places(self) -> i64 {
        i64::from(self.arms * self.arm_length)
    }

    /// The place of a seat's first shared square.
    #[inline]
    fn entry(self, seat: Seat, seats: usize) -> i64 {
        (seat.index() as u32 * self.arms / seats as u32 * self.arm_length).into()
    }
}

/// One seat's squares, as another numbers them. Each seat numbers its own route.
#[derive(Clone, Copy, Debug)]
pub struct RouteView {
    first: i64,
    /// From the first shared square to the last.
    span: u64,
    /// How far round the ring the owner is from the viewer.
    shift: u64,
    places: u64,
}

impl RouteView {
    /// The viewer's number for one of the owner's squares, unless that is not on the viewer's route.
    #[inline]
    pub fn of(self, square: Square) -> Option<Square> {
        let along = square.0.wrapping_sub(self.first) as u64;
        let shifted = along.wrapping_add(self.shift);
        let seen = if shifted >= self.places { shifted - self.places } else { shifted };
        ((along <= self.span) & (seen <= self.span)).then_some(Square(self.first.wrapping_add(seen as i64)))
    }
}
