//! A test of fair dice that stays valid however long it runs and whenever it stops.
//!
//! The evidence is a likelihood ratio: the chance of the throws under a mixture of unfair dice, over their chance
//! under fair ones. With fair dice it is a martingale of mean 1, so by Ville's inequality it ever reaches `k` with
//! probability at most `1 / k`. A chi-squared test has no such bound on few throws, or when the throws themselves
//! decide how many there are.

use libm::lgamma;

/// How closely each family of unfair dice keeps to the fair one, as a Dirichlet concentration.
const CONCENTRATIONS: [f64; 4] = [3.0, 30.0, 150.0, 1000.0];

/// Counts of throws by bin, alone and after each bin.
#[derive(Clone, Debug)]
pub(crate) struct BinCounts {
    pub bins: Vec<u64>,
    pub after: Vec<Vec<u64>>,
    last: Option<usize>,
}

/// How dice are unfair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bias {
    /// The counts fit dice that are made by rounding.
    Rounding,
    /// This bin is the furthest from its share.
    Share(usize),
    /// The second bin follows the first too often or too seldom.
    Sequence(usize, usize),
}

impl BinCounts {
    pub fn new(bins: usize) -> Self {
        Self { bins: vec![0; bins], after: vec![vec![0; bins]; bins], last: None }
    }

    pub fn add(&mut self, bin: usize) {
        self.bins[bin] += 1;
        if let Some(last) = self.last.replace(bin) {
            self.after[last][bin] += 1;
        }
    }

    pub fn total(&self) -> u64 {
        self.bins.iter().sum()
    }

    /// The log of how much likelier the counts are under the `other` chances, if there are any.
    pub fn leaning(&self, chances: &[f64], other: Option<&[f64]>) -> f64 {
        let of_bin = |(&count, (other, fair)): (&u64, (&f64, &f64))| count as f64 * (other / fair).ln();
        other.map_or(f64::NEG_INFINITY, |other| self.bins.iter().zip(other.iter().zip(chances)).map(of_bin).sum())
    }

    /// The bias, if there is evidence that fair dice with these `chances` would give with at most this `risk`.
    /// `rounded` are the chances of dice made by rounding, a fault so common that it is looked for on its own.
    pub fn bias(&self, chances: &[f64], rounded: Option<&[f64]>, risk: f64) -> Option<Bias> {
        let by_share = CONCENTRATIONS.map(|closeness| log_ratio(&self.bins, chances, closeness));
        let by_sequence =
            CONCENTRATIONS.map(|closeness| self.after.iter().map(|row| log_ratio(row, chances, closeness)).sum());
        let by_rounding = self.leaning(chances, rounded);
        // The three tests' shares of the risk add up to 1.
        let is_damning = |logs: &[f64], share: f64| {
            logs.iter().map(|log| log.exp()).sum::<f64>() / logs.len() as f64 * share * risk >= 1.0
        };
        if is_damning(&[by_rounding], 0.4) && by_share.iter().all(|&log| log < by_rounding + 3.0) {
            return Some(Bias::Rounding);
        } else if is_damning(&by_share, 0.5) {
            return Some(Bias::Share(oddest(&self.bins, chances).0));
        }
        let rows = self.after.iter().enumerate().map(|(first, row)| (first, oddest(row, chances)));
        let (first, (second, _)) = rows.max_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b))?;
        is_damning(&by_sequence, 0.1).then_some(Bias::Sequence(first, second))
    }
}

/// The chance of each sum, from the least, of dice whose two end faces come half as often as the others.
pub(crate) fn rounded_sum(count: usize, sides: usize) -> Vec<f64> {
    let chance = |face: usize| if face == 0 || face == sides - 1 { 0.5 } else { 1.0 } / (sides - 1) as f64;
    (0..count).fold(vec![1.0], |sums, _| {
        let ways =
            |sum: usize| (0..sides).filter_map(|face| Some(sums.get(sum.checked_sub(face)?)? * chance(face))).sum();
        (0..sums.len() + sides - 1).map(ways).collect()
    })
}

/// The log of the chance of these counts under a Dirichlet mixture around `chances`, over that under `chances`.
fn log_ratio(counts: &[u64], chances: &[f64], concentration: f64) -> f64 {
    let rising = |base: f64, count: u64| lgamma(base + count as f64) - lgamma(base);
    let of_bin = |(&count, &chance): (&u64, &f64)| rising(concentration * chance, count) - count as f64 * chance.ln();
    counts.iter().zip(chances).map(of_bin).sum::<f64>() - rising(concentration, counts.iter().sum())
}

/// The bin that is the most standard deviations from its share, and how many.
fn oddest(counts: &[u64], chances: &[f64]) -> (usize, f64) {
    let total = counts.iter().sum::<u64>().max(1) as f64;
    let oddness = |(&count, &chance): (&u64, &f64)| (count as f64 - total * chance).abs() / (total * chance).sqrt();
    counts.iter().zip(chances).map(oddness).enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or((0, 0.0))
}

#[cfg(test)]
mod tests {
    use dicerace_core::play::Generator;

    use super::*;

    const FAIR: [f64; 6] = [1.0 / 6.0; 6];

    fn counts(throws: impl IntoIterator<Item = u64>) -> BinCounts {
        let mut counts = BinCounts::new(6);
        throws.into_iter().for_each(|throw| counts.add(throw as usize));
        counts
    }

    #[test]
    fn the_ratio_averages_one_over_every_fall_of_fair_dice() {
        let ratio = |fall: u64| log_ratio(&counts((0..4).map(|die| fall / 6u64.pow(die) % 6)).bins, &FAIR, 3.0).exp();
        let mean = (0..1296).map(ratio).sum::<f64>() / 1296.0;
        assert!((mean - 1.0).abs() < 1e-9, "{mean}");
    }

    #[test]
    fn fair_dice_are_accused_no_more_often_than_the_risk() {
        let mut generator = Generator::new(1);
        let accused = (0..2000).filter(|_| {
            counts((0..300).map(|_| generator.below(6))).bias(&FAIR, Some(&rounded_sum(1, 6)), 0.05).is_some()
        });
        assert!(accused.count() <= 100);
    }

    #[test]
    fn a_die_that_only_counts_is_caught_by_its_sequence() {
        assert!(matches!(counts((0..120).map(|throw| throw % 6)).bias(&FAIR, None, 1e-5), Some(Bias::Sequence(..))));
    }
}
