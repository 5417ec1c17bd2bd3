//! Seeded, exactly unbiased randomness.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A stream of random numbers. A seed gives the same stream on every machine and in every version.
///
/// ```
/// use dicerace::Generator;
///
/// let mut generator = Generator::new(1);
/// assert_eq!([generator.die(6), generator.die(6), generator.die(6)], [5, 5, 1]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    /// The stream that this seed names.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Throws one fair die, numbered from 1 to `sides`.
    ///
    /// # Panics
    ///
    /// If `sides` is 0.
    pub fn die(&mut self, sides: u64) -> u64 {
        assert!(sides > 0, "a die needs at least one side");
        self.below(sides) + 1
    }
}

#[doc(hidden)]
impl Generator {
    /// A stream that never overlaps this one.
    pub(crate) fn apart(&self) -> Self {
        let mut other = self.clone();
        other.0.jump();
        other
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Fills whole words of bytes.
    #[inline]
    pub fn fill(&mut self, bytes: &mut [u8]) {
        // A copy stays in registers.
        let mut stream = self.clone();
        bytes.as_chunks_mut::<8>().0.fill_with(|| stream.bits().to_le_bytes());
        *self = stream;
    }

    /// A number below `bound`, each exactly as likely, by Lemire's multiply and reject.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.bits()) * u128::from(bound);
            let fraction = product as u64;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// Whether `later` is this stream after some more draws.
    pub(super) fn leads_to(&self, later: &Self) -> bool {
        // Far more than anyone throws between two saves, and a few milliseconds' work.
        const MAX_DRAWS: usize = 1 << 22;
        let mut stream = self.clone();
        (0..MAX_DRAWS).any(|_| {
            let is_there = stream == *later;
            stream.bits();
            is_there
        })
    }

    /// The state in hexadecimal. It is text because JavaScript rounds large numbers.
    pub(super) fn state(&self) -> String {
        self.0.state().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub(super) fn from_state(text: &str) -> Option<Self> {
        let digits: Vec<u32> = text.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let bytes: Vec<u8> = digits.chunks_exact(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect();
        let seed: [u8; 32] = bytes.try_into().ok().filter(|seed| digits.len() == 64 && *seed != [0; 32])?;
        Some(Self(Xoshiro256PlusPlus::from_seed(seed)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_that_does_not_divide_the_range_is_still_fair() {
        // Without rejection, multiples of 3 would come half the time.
        let mut generator = Generator::new(7);
        let multiples = (0..30_000).filter(|_| generator.below(3 << 62).is_multiple_of(3)).count();
        assert!((9_600..10_400).contains(&multiples), "{multiples}");
    }
}
