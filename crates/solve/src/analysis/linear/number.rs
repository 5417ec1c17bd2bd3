//! The kinds of number that equations are solved in.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;

/// What elimination needs. It never subtracts.
pub trait Number: Clone + Send + Sync {
    /// A whole number up to 2⁵³, or for a [`Real`] any finite number.
    fn of(value: f64) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn inverse(&self) -> Self;

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self = self.plus(&a.times(b));
    }
}

/// A floating-point number.
pub(crate) trait Real: Number + PartialOrd {
    /// A bound on the relative error of one operation.
    fn rounding() -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    fn abs(&self) -> Self;
    fn to_f64(&self) -> f64;

    /// The numbers themselves, if they are the machine's own.
    fn as_floats(_: &[Self]) -> Option<&[f64]> {
        None
    }

    fn as_floats_mut(_: &mut [Self]) -> Option<&mut [f64]> {
        None
    }

    #[inline]
    fn scaled(&self, factor: f64) -> Self {
        self.times(&Self::of(factor))
    }
}

impl Number for f64 {
    #[inline]
    fn of(value: f64) -> Self {
        value
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn inverse(&self) -> Self {
        self.recip()
    }
}

impl Real for f64 {
    #[inline]
    fn rounding() -> Self {
        f64::EPSILON / 2.0
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        self / other
    }

    #[inline]
    fn abs(&self) -> Self {
        f64::abs(*self)
    }

    #[inline]
    fn to_f64(&self) -> f64 {
        *self
    }

    fn as_floats(values: &[Self]) -> Option<&[f64]> {
        Some(values)
    }

    fn as_floats_mut(values: &mut [Self]) -> Option<&mut [f64]> {
        Some(values)
    }
}

/// A float with enough bits to tell one turn apart in any length that an `f64` can hold, and no underflow.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(crate) struct Wide(FBig<HalfEven>);

impl Wide {
    const BITS: usize = 1152;
}

impl Number for Wide {
    fn of(value: f64) -> Self {
        Self(FBig::try_from(value).unwrap_or(FBig::ZERO).with_precision(Self::BITS).value())
    }

    fn plus(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0)
    }

    fn times(&self, other: &Self) -> Self {
        Self(&self.0 * &other.0)
    }

    fn inverse(&self) -> Self {
        Self::of(1.0).over(self)
    }
}

impl Real for Wide {
    fn rounding() -> Self {
        Self(FBig::from_parts(1.into(), 2 - Self::BITS as isize).with_precision(Self::BITS).value())
    }

    fn minus(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0)
    }

    fn over(&self, other: &Self) -> Self {
        Self(&self.0 / &other.0)
    }

    fn abs(&self) -> Self {
        Self(dashu_float::ops::Abs::abs(self.0.clone()))
    }

    fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }
}

/// The length of every prime that [`Modular`] takes.
pub(crate) const PRIME_BITS: usize = 61;

/// A whole number modulo a prime just below 2⁶¹, from which exact fractions are lifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modular<const PRIME: u64>(pub u64);

impl<const PRIME: u64> Modular<PRIME> {
    /// For a value below twice the prime.
    #[inline]
    fn reduced(value: u64) -> Self {
        Self(if value >= PRIME { value - PRIME } else { value })
    }
}

impl<const PRIME: u64> Number for Modular<PRIME> {
    #[inline]
    fn of(value: f64) -> Self {
        Self(value as u64)
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        Self::reduced(self.0 + other.0)
    }

    /// 2⁶¹ leaves a small remainder, so the high bits fold on to the low ones with no division.
    #[inline]
    fn times(&self, other: &Self) -> Self {
        let (low_bits, remainder) = ((1u64 << PRIME_BITS) - 1, (1u64 << PRIME_BITS) - PRIME);
        let product = u128::from(self.0) * u128::from(other.0);
        let folded =
            u128::from(product as u64 & low_bits) + u128::from((product >> PRIME_BITS) as u64) * u128::from(remainder);
        Self::reduced((folded as u64 & low_bits) + (folded >> PRIME_BITS) as u64 * remainder)
    }

    /// By Fermat's little theorem.
    fn inverse(&self) -> Self {
        (0..PRIME_BITS).rev().fold(Self(1), |power, bit| {
            let squared = power.times(&power);
            if (PRIME - 2) >> bit & 1 == 1 { squared.times(self) } else { squared }
        })
    }
}
