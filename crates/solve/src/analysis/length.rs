//! A distribution of lengths, solved or sampled, and the figures that are read off it.

use std::collections::BTreeMap;

/// The percentiles that are reported.
const PERCENTS: [u8; 9] = [1, 5, 10, 25, 50, 75, 90, 95, 99];
/// Sums that differ by less than this share are equal but for rounding.
const ROUNDING: f64 = 1e-13;

/// Lengths in ascending order, each with its weight: a chance or a count.
#[derive(Clone, Debug)]
pub struct Lengths {
    weights: Vec<(u64, f64)>,
    total: f64,
}

impl Lengths {
    /// `total` also covers whatever lies beyond the last weight.
    pub fn new(weights: impl IntoIterator<Item = (u64, f64)>, total: f64) -> Self {
        Self { weights: weights.into_iter().filter(|&(_, weight)| weight > 0.0).collect(), total }
    }

    /// The least length that this share of the games do not exceed.
    pub fn quantile(&self, share: f64) -> u64 {
        let mut short_by = self.total * share * (1.0 - ROUNDING);
        let reached = self.weights.iter().find(|(_, weight)| {
            short_by -= weight;
            short_by <= 0.0
        });
        reached.or(self.weights.last()).map_or(0, |&(length, _)| length)
    }

    pub fn shortest(&self) -> u64 {
        self.weights.first().map_or(0, |&(length, _)| length)
    }

    pub fn longest(&self) -> u64 {
        self.weights.last().map_or(0, |&(length, _)| length)
    }

    pub(crate) fn percentiles(&self) -> BTreeMap<u8, u64> {
        PERCENTS.into_iter().map(|percent| (percent, self.percentile(percent))).collect()
    }

    pub fn percentile(&self, percent: u8) -> u64 {
        self.quantile(f64::from(percent) / 100.0)
    }

    /// The least of the likeliest lengths.
    pub fn mode(&self) -> u64 {
        let most = self.weights.iter().map(|&(_, weight)| weight).fold(0.0, f64::max);
        self.weights.iter().find(|&&(_, weight)| weight >= most * (1.0 - ROUNDING)).map_or(0, |&(length, _)| length)
    }

    /// The share of the games whose length is in this range.
    pub fn share(&self, lengths: impl std::ops::RangeBounds<u64>) -> f64 {
        self.weights.iter().filter(|(length, _)| lengths.contains(length)).map(|(_, weight)| weight).sum::<f64>()
            / self.total
    }

    /// The mean and the standard deviation.
    pub(crate) fn moments(&self) -> (f64, f64) {
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            self.weights.iter().map(|&(length, weight)| value(length as f64) * weight).sum::<f64>() / self.total
        };
        let mean = mean_of(&|length| length);
        (mean, mean_of(&|length| (length - mean) * (length - mean)).sqrt())
    }
}
