//! A figure from a sample, with its 95% interval.

use serde::Serialize;

/// Standard deviations that hold 95% of a normal distribution.
const Z_95: f64 = 1.959_963_984_540_054;

/// A sampled mean or share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    value: f64,
    interval: [f64; 2],
}

impl Estimate {
    /// With Wilson's interval, which is wider than it need be where some hits are fractions.
    pub(super) fn share(hits: f64, trials: u64) -> Self {
        let (share, trials, z_squared) = (hits / trials.max(1) as f64, trials as f64, Z_95 * Z_95);
        let reach = Z_95 * (trials * share * (1.0 - share) + z_squared / 4.0).sqrt();
        let [low, high] =
            [-reach, reach].map(|reach| (trials * share + z_squared / 2.0 + reach) / (trials + z_squared));
        Self { value: share, interval: [low.clamp(0.0, share), high.clamp(share, 1.0)] }
    }

    /// The figure itself.
    pub fn value(self) -> f64 {
        self.value
    }

    /// The ends of its 95% interval.
    pub fn interval(self) -> [f64; 2] {
        self.interval
    }
}

/// The sums from which the mean of some counts is estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sums {
    pub count: u64,
    total: u128,
    squares: u128,
}

impl Sums {
    pub fn add(&mut self, value: u64) {
        self.merge(Self { count: 1, total: value.into(), squares: u128::from(value).pow(2) });
    }

    pub fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.total += other.total;
        self.squares += other.squares;
    }

    /// With the normal interval, which needs two values.
    pub fn mean(self) -> Option<Estimate> {
        let (count, value) = (self.count as f64, self.total as f64 / self.count as f64);
        let reach = Z_95 * ((self.squares as f64 / count - value * value).max(0.0) / (count - 1.0)).sqrt();
        (self.count > 1).then_some(Estimate { value, interval: [(value - reach).max(0.0), value + reach] })
    }
}
