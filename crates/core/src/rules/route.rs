//! Each seat numbers its own route. This is where the routes of two seats are the same places.

use super::ids::{Seat, Square};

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

/// One seat's squares, as another numbers them.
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
    #[inline]
    pub(super) fn new((first, last): (Square, Square), ring: Option<Ring>, pair: [Seat; 2], seats: usize) -> Self {
        let (shift, places) = ring.map_or((0, i64::MAX), |ring| {
            let shift = ring.entry(pair[1], seats) - ring.entry(pair[0], seats);
            (if shift < 0 { shift + ring.places() } else { shift }, ring.places())
        });
        Self { first: first.0, span: last.0.abs_diff(first.0), shift: shift as u64, places: places as u64 }
    }

    /// The viewer's number for one of the owner's squares, unless that is not on the viewer's route.
    #[inline]
    pub fn of(self, square: Square) -> Option<Square> {
        let along = square.0.wrapping_sub(self.first) as u64;
        let shifted = along.wrapping_add(self.shift);
        let seen = if shifted >= self.places { shifted - self.places } else { shifted };
        ((along <= self.span) & (seen <= self.span)).then_some(Square(self.first.wrapping_add(seen as i64)))
    }
}
